//! The verifier. It meets the messages in the prover's order, and rebuilds those left out.

use tacit_circuit::Bits;
use tacit_core::header::{self, Kind};
use tacit_core::transcript::{FramingError, ProofReader};
use tacit_kernels::{Block, Kernels};
use tracing::info_span;

use crate::consistency::{ColumnHash, HASH_BYTES};
use crate::matrix::{self, Matrix};
use crate::opening::{self, Opening};
use crate::quicksilver::{self, Weights};
use crate::source::Source;
use crate::tree::Tree;
use crate::{Claim, Profile, Rejection};

/// The profile that a proof says it has.
pub fn read_profile(proof: &[u8]) -> Result<Profile, Rejection> {
    let body = header::body(proof, Kind::VoleProof)?;
    let &number = body.first().ok_or(FramingError::Truncated("header"))?;
    Profile::ALL
        .into_iter()
        .find(|&profile| profile as u8 == number)
        .ok_or(Rejection::UnknownProfile(number))
}

/// Checks a proof of `claim`. The caller has checked the relation's size.
pub fn verify(kernels: Kernels, claim: &Claim<'_>, proof: &[u8]) -> Result<(), Rejection> {
    let replay = replay(kernels, claim, proof, matrix::budget(claim.layout()))?;
    let _phase = info_span!("opening").entered();
    let Opening { counter, delta, .. } = replay.opening;
    if opening::candidates(kernels, replay.key, counter).next() != Some((counter, delta)) {
        return Err(Rejection::Challenge);
    }
    Ok(())
}

/// A transcript run to its end.
pub(crate) struct Replay {
    pub opening: Opening,
    /// The key that Δ must come from.
    pub key: [u8; 32],
}

pub(crate) fn replay(
    kernels: Kernels,
    claim: &Claim<'_>,
    proof: &[u8],
    budget: usize,
) -> Result<Replay, Rejection> {
    let layout = claim.layout();
    let profile = claim.profile;
    let found = read_profile(proof)?;
    if found != profile {
        return Err(Rejection::Profile { found: found.name(), expected: profile.name() });
    }
    if proof.len() != layout.proof_bytes() {
        return Err(Rejection::Length {
            found: proof.len(),
            expected: layout.proof_bytes(),
            profile: profile.name(),
        });
    }
    let (messages, opening) = proof.split_at(proof.len() - opening::encoded_bytes(profile));
    let opening = Opening::decode(profile, opening)?;
    let mut proof = ProofReader::new(claim.transcript(), &messages[header::BYTES + 1..]);

    let phase = info_span!("seed tree").entered();
    let iv = Block::from_prefix(proof.receive("iv", 16)?);
    let (seeds, commitments) =
        Tree::grow(kernels, profile, iv, &opening.nodes).seeds_and_digest(&opening.hidden);
    proof.absorb("commitments", &commitments);
    drop(phase);

    let phase = info_span!("vole").entered();
    let corrections = proof.receive("corrections", layout.correction_bytes())?;
    let source = Source::new(
        kernels,
        layout,
        iv,
        &seeds,
        opening.delta,
        corrections.chunks(layout.column_bytes()).collect(),
    );
    drop(seeds);
    let q = Matrix::generate(source, budget, None);
    drop(phase);

    let phase = info_span!("consistency").entered();
    let mut hashes = ColumnHash::draw(&mut proof, kernels, layout).of_matrix(&q);
    let hash_of_u = proof.receive("hash of u", HASH_BYTES)?;
    for (_, hash) in
        hashes.iter_mut().enumerate().filter(|(column, _)| opening.delta >> column & 1 == 1)
    {
        hash.iter_mut().zip(hash_of_u).for_each(|(byte, other)| *byte ^= other);
    }
    proof.absorb("hashes of V", hashes.as_flattened());
    drop(phase);

    let _phase = info_span!("quicksilver").entered();
    let masked_witness =
        Bits::from_bytes(proof.receive("masked witness", 16 * layout.witness_blocks)?);
    let weights = Weights::draw(&mut proof);
    let others: Vec<_> = proof
        .receive("coefficients", 16 * (layout.degree - 1))?
        .chunks(16)
        .map(Block::from_prefix)
        .collect();
    let first = quicksilver::first_coefficient(
        claim,
        &q,
        Block::new(opening.delta),
        &masked_witness,
        &weights,
        &others,
    );
    proof.absorb("first coefficient", &first.to_bytes());
    drop(q);

    let key = proof.challenge("delta");
    proof.finish()?;
    Ok(Replay { opening, key })
}
