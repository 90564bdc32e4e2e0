//! Calls as Solidity encodes them. The single entry point is snarkjs's, so its callers keep working.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use revm::primitives::keccak256;
use tacit_algebra::element::to_be_bytes;
use tacit_groth16::Proof;

/// The words of a proof.
pub const PROOF_WORDS: usize = 8;

/// What a function of the contract takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `verifyProof(a, b, c, publics)`.
    Single,
    /// `verifyDigest(a, b, c, digest)`.
    Digest,
    /// `verifyBatch(rows)`, where a row is a proof's words and then its public values.
    Batch,
}

/// A function of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What it takes.
    pub form: Form,
    /// The statement's public values.
    pub publics: usize,
    /// Whether a context follows them.
    pub has_context: bool,
}

impl Entry {
    /// The public values, with any context.
    pub fn values(self) -> usize {
        self.publics + usize::from(self.has_context)
    }

    /// Its name, and the type and name of each parameter.
    pub(crate) fn signature(self) -> (String, Vec<(String, &'static str)>) {
        let points = [("uint256[2]", "a"), ("uint256[2][2]", "b"), ("uint256[2]", "c")];
        let mut parameters = Vec::from(points.map(|(kind, name)| (kind.to_owned(), name)));
        let name = match self.form {
            Form::Single => {
                // `uint256[0]` is not Solidity.
                parameters.extend(
                    (self.publics > 0).then(|| (format!("uint256[{}]", self.publics), "publics")),
                );
                "verifyProof"
            }
            Form::Digest => {
                parameters.push(("bytes32".to_owned(), "digest"));
                "verifyDigest"
            }
            Form::Batch => {
                parameters = vec![(format!("uint256[{}][]", PROOF_WORDS + self.values()), "rows")];
                "verifyBatch"
            }
        };
        parameters.extend(
            (self.has_context && self.form != Form::Batch)
                .then(|| ("uint256".to_owned(), "context")),
        );
        (format!("{name}{}", if self.has_context { "InContext" } else { "" }), parameters)
    }

    /// The four bytes that start a call.
    pub fn selector(self) -> [u8; 4] {
        let (name, parameters) = self.signature();
        let types = Vec::from_iter(parameters.into_iter().map(|(kind, _)| kind)).join(",");
        let [a, b, c, d, ..] = keccak256(format!("{name}({types})")).0;
        [a, b, c, d]
    }
}

/// A call of `verifyProof`, or of its twin if the last of `values` is a context.
pub fn single(values: &[Fr], has_context: bool, proof: &Proof) -> Vec<u8> {
    let entry =
        Entry { form: Form::Single, publics: values.len() - usize::from(has_context), has_context };
    [entry.selector().to_vec(), row(values, proof)].concat()
}

/// A call of `verifyBatch` or its twin, for proofs with so many `values` each.
pub fn batch(values: usize, has_context: bool, claims: &[(&[Fr], &Proof)]) -> Vec<u8> {
    let rows = claims.iter().flat_map(|(values, proof)| row(values, proof));
    batch_head(values, has_context, claims.len()).into_iter().chain(rows).collect()
}

/// What comes before the rows of such a call.
pub fn batch_head(values: usize, has_context: bool, rows: usize) -> Vec<u8> {
    let entry =
        Entry { form: Form::Batch, publics: values - usize::from(has_context), has_context };
    let [offset, count] = [32, rows as u64].map(|number| to_be_bytes(Fr::from(number)));
    [entry.selector().to_vec(), offset, count].concat()
}

/// A proof's words, and then its public values.
pub fn row(publics: &[Fr], proof: &Proof) -> Vec<u8> {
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
