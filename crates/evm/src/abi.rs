//! Calls as Solidity encodes them. The single entry point is snarkjs's, so its callers keep working.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use revm::primitives::keccak256;
use tacit_algebra::element::to_be_bytes;
use tacit_groth16::Proof;

/// The words of a proof.
pub const PROOF_WORDS: usize = 8;

/// A function of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// `verifyProof(a, b, c, publics)`.
    Single,
    /// `verifyDigest(a, b, c, digest)`.
    Digest,
    /// `verifyBatch(rows)`, where a row is a proof's words and then its public values.
    Batch,
}

impl Entry {
    /// The four bytes that start a call, for a key with `publics` public values.
    pub fn selector(self, publics: usize) -> [u8; 4] {
        const POINTS: &str = "uint256[2],uint256[2][2],uint256[2]";
        let signature = match self {
            // `uint256[0]` is not Solidity.
            Self::Single if publics == 0 => format!("verifyProof({POINTS})"),
            Self::Single => format!("verifyProof({POINTS},uint256[{publics}])"),
            Self::Digest => format!("verifyDigest({POINTS},bytes32)"),
            Self::Batch => format!("verifyBatch(uint256[{}][])", PROOF_WORDS + publics),
        };
        let [a, b, c, d, ..] = keccak256(signature).0;
        [a, b, c, d]
    }
}

/// A call of `verifyProof`.
pub fn single(publics: &[Fr], proof: &Proof) -> Vec<u8> {
    [Entry::Single.selector(publics.len()).to_vec(), row(publics, proof)].concat()
}

/// A call of `verifyBatch`, for proofs with `publics` public values each.
pub fn batch(publics: usize, claims: &[(&[Fr], &Proof)]) -> Vec<u8> {
    let head = [32, claims.len() as u64].map(|number| to_be_bytes(Fr::from(number)));
    let rows = claims.iter().map(|(values, proof)| row(values, proof));
    [Entry::Batch.selector(publics).to_vec()]
        .into_iter()
        .chain(head)
        .chain(rows)
        .flatten()
        .collect()
}

fn row(publics: &[Fr], proof: &Proof) -> Vec<u8> {
    [g1(&proof.a), g2(&proof.b), g1(&proof.c)]
        .into_iter()
        .chain(publics.iter().map(|&value| to_be_bytes(value)))
        .flatten()
        .collect()
}

/// A point as the precompiles take it: zeros for infinity.
pub(crate) fn g1(point: &G1Affine) -> Vec<u8> {
    let (x, y) = point.xy().unwrap_or_default();
    words([x, y])
}

/// The words of a point in G2, where the imaginary part comes first.
pub(crate) fn g2(point: &G2Affine) -> Vec<u8> {
    let (x, y) = point.xy().unwrap_or_default();
    words([x.c1, x.c0, y.c1, y.c0])
}

fn words<const N: usize>(coordinates: [Fq; N]) -> Vec<u8> {
    coordinates.into_iter().flat_map(to_be_bytes).collect()
}
