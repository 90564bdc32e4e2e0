use ark_bn254::{Bn254, Fr, G1Projective};
use ark_ec::CurveGroup;
use ark_ec::pairing::{MillerLoopOutput, Pairing};
use ark_ff::{AdditiveGroup, Field, PrimeField, Zero};
use rayon::prelude::*;
use tacit_core::transcript::Transcript;
use tacit_kernels::{Kernels, from_affine};

use crate::{Proof, VerifyingKey};

/// The pairs that one thread takes through the Miller loop together.
const PAIRS_PER_TASK: usize = 8;

/// Why the verifier refused a well-formed proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Rejection {
    #[error("there are {found} public values, and the key takes exactly {expected}")]
    PublicCount { found: usize, expected: usize },
    #[error("the proof does not hold for this key and these public values")]
    Pairing,
}

impl From<Rejection> for tacit_core::Error {
    fn from(rejection: Rejection) -> Self {
        Self::rejected(rejection)
    }
}

impl VerifyingKey {
    /// Checks one proof, in four pairings.
    pub fn verify(&self, kernels: Kernels, publics: &[Fr], proof: &Proof) -> Result<(), Rejection> {
        self.verify_weighted(kernels, &[(publics, proof)], &[Fr::ONE])
    }

    /// Checks n proofs in n + 3 pairings.
    pub fn verify_batch(
        &self,
        kernels: Kernels,
        batch: &[(&[Fr], &Proof)],
    ) -> Result<(), Rejection> {
        self.verify_weighted(kernels, batch, &self.weights(batch))
    }

    /// For each equation 128 bits, hashed from the key and the whole batch, so that errors cannot be
    /// made to cancel.
    pub fn weights(&self, batch: &[(&[Fr], &Proof)]) -> Vec<Fr> {
        let mut transcript = self.transcript();
        for (publics, proof) in batch {
            absorb_publics(&mut transcript, publics);
            transcript.absorb("proof", &proof.to_bytes());
        }
        batch.iter().map(|_| u128::from_le_bytes(transcript.challenge("weight")).into()).collect()
    }

    /// A transcript that has absorbed the key.
    pub(crate) fn transcript(&self) -> Transcript {
        let (mut transcript, mut key) = (Transcript::new("tacit groth16 1"), Vec::new());
        self.write(&mut key);
        transcript.absorb("key", &key);
        transcript
    }

    /// Checks the sum of the equations, which is sound only under [`Self::weights`].
    pub fn verify_weighted(
        &self,
        kernels: Kernels,
        batch: &[(&[Fr], &Proof)],
        weights: &[Fr],
    ) -> Result<(), Rejection> {
        let mut ic_weights = vec![Fr::ZERO; self.ic.len()];
        for ((publics, _), weight) in batch.iter().zip(weights) {
            if publics.len() != self.publics() {
                return Err(Rejection::PublicCount {
                    found: publics.len(),
                    expected: self.publics(),
                });
            }
            ic_weights
                .iter_mut()
                .zip([&Fr::ONE].into_iter().chain(*publics))
                .for_each(|(sum, value)| *sum += value * weight);
        }
        let proofs = || batch.iter().map(|(_, proof)| proof);
        let mut left: Vec<_> =
            proofs().zip(weights).map(|(proof, &weight)| proof.a * weight).collect();
        left.push(-(self.alpha * ic_weights[0]));
        left.push(-combination(kernels, &self.ic, &ic_weights));
        left.push(-combination(kernels, &Vec::from_iter(proofs().map(|proof| proof.c)), weights));
        let left = G1Projective::normalize_batch(&left);
        let right: Vec<_> =
            proofs().map(|proof| proof.b).chain([self.beta, self.gamma, self.delta]).collect();

        let product = if left.len() <= PAIRS_PER_TASK {
            Bn254::multi_miller_loop(left, right).0
        } else {
            let tasks = left.par_chunks(PAIRS_PER_TASK).zip(right.par_chunks(PAIRS_PER_TASK));
            tasks.map(|(left, right)| Bn254::multi_miller_loop(left, right).0).product()
        };
        let holds = Bn254::final_exponentiation(MillerLoopOutput(product))
            .is_some_and(|result| result.is_zero());
        if holds { Ok(()) } else { Err(Rejection::Pairing) }
    }
}

/// Buckets pay only from a few points on.
fn combination(kernels: Kernels, points: &[ark_bn254::G1Affine], scalars: &[Fr]) -> G1Projective {
    match points.len() {
        ..8 => points.iter().zip(scalars).map(|(&point, &scalar)| point * scalar).sum(),
        _ => kernels.msm_vartime(
            &Vec::from_iter(points.iter().map(from_affine)),
            &Vec::from_iter(scalars.iter().map(|scalar| scalar.into_bigint())),
        ),
    }
}

pub(crate) fn absorb_publics(transcript: &mut Transcript, publics: &[Fr]) {
    transcript.absorb(
        "public values",
        bytemuck::cast_slice(&Vec::from_iter(publics.iter().map(|value| value.into_bigint().0))),
    );
}
