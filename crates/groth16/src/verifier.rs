use std::ops::Deref;
use std::sync::OnceLock;

use ark_bn254::{Bn254, Fq12, Fr, G1Projective};
use ark_ec::CurveGroup;
use ark_ec::pairing::{MillerLoopOutput, Pairing};
use ark_ff::{AdditiveGroup, Field, PrimeField, Zero};
use rayon::prelude::*;
use tacit_core::transcript::Transcript;
use tacit_kernels::{Kernels, from_affine};

use crate::{Proof, VerifyingKey};

/// The pairs that one thread takes through the Miller loop together.
const PAIRS_PER_TASK: usize = 8;

/// The part of a check that depends on no proof.
#[derive(Clone)]
struct Fixed {
    /// The Miller loop of β and of −α times the sum of the weights.
    alpha_beta: Fq12,
    gamma: <Bn254 as Pairing>::G2Prepared,
    delta: <Bn254 as Pairing>::G2Prepared,
}

/// A key that checks its later proofs faster than its first.
#[derive(Clone)]
pub struct Verifier {
    key: VerifyingKey,
    fixed: OnceLock<Fixed>,
}

impl From<VerifyingKey> for Verifier {
    fn from(key: VerifyingKey) -> Self {
        Self { key, fixed: OnceLock::new() }
    }
}

impl Deref for Verifier {
    type Target = VerifyingKey;

    fn deref(&self) -> &VerifyingKey {
        &self.key
    }
}

impl Verifier {
    /// Checks one proof.
    pub fn verify(&self, kernels: Kernels, publics: &[Fr], proof: &Proof) -> Result<(), Rejection> {
        let fixed = self.fixed.get_or_init(|| self.key.fixed(Fr::ONE));
        self.key.verify_sum(kernels, &[(publics, proof)], &[Fr::ONE], fixed)
    }
}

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
        let mut transcript = Transcript::new("tacit groth16 1");
        let mut key = Vec::new();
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
        self.verify_sum(kernels, batch, weights, &self.fixed(weights.iter().sum()))
    }

    fn fixed(&self, total_weight: Fr) -> Fixed {
        Fixed {
            alpha_beta: Bn254::miller_loop(-(self.alpha * total_weight), self.beta).0,
            gamma: self.gamma.into(),
            delta: self.delta.into(),
        }
    }

    fn verify_sum(
        &self,
        kernels: Kernels,
        batch: &[(&[Fr], &Proof)],
        weights: &[Fr],
        fixed: &Fixed,
    ) -> Result<(), Rejection> {
        assert_eq!(batch.len(), weights.len());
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
        let pair = |index: usize| match index.checked_sub(batch.len()) {
            None => (batch[index].1.a * weights[index], batch[index].1.b.into()),
            Some(0) => (-combination(kernels, &self.ic, &ic_weights), fixed.gamma.clone()),
            Some(_) => {
                let points = Vec::from_iter(batch.iter().map(|(_, proof)| proof.c));
                (-combination(kernels, &points, weights), fixed.delta.clone())
            }
        };
        let miller_loop = |indices: &[usize]| {
            let (left, right): (Vec<_>, Vec<_>) = indices.iter().copied().map(pair).unzip();
            Bn254::multi_miller_loop(G1Projective::normalize_batch(&left), right).0
        };
        let indices = Vec::from_iter(0..batch.len() + 2);
        let product = if indices.len() <= PAIRS_PER_TASK {
            miller_loop(&indices)
        } else {
            indices.par_chunks(PAIRS_PER_TASK).map(miller_loop).product()
        };
        let holds = Bn254::final_exponentiation(MillerLoopOutput(product * fixed.alpha_beta))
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
