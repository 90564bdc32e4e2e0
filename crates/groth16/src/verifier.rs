use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use ark_bn254::{Fq12, Fr, G1Affine};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use tacit_algebra::group::Sums;
use tacit_core::transcript::Transcript;
use tacit_kernels::pairing::{Lines, final_exponentiation, miller_loop};
use tacit_kernels::{Kernels, Point, from_affine, normalize, tasks, to_affine};

use crate::points::G1;
use crate::{Proof, VerifyingKey};

/// The part of a check that depends on no proof.
#[derive(Clone)]
struct Fixed {
    /// The Miller loop of −α and β.
    alpha_beta: Fq12,
    gamma: Lines,
    delta: Lines,
}

/// A key that checks its later proofs faster than its first.
#[derive(Clone)]
pub struct Verifier {
    key: VerifyingKey,
    fixed: OnceLock<Fixed>,
    was_used: Arc<AtomicBool>,
}

impl From<VerifyingKey> for Verifier {
    fn from(key: VerifyingKey) -> Self {
        Self { key, fixed: OnceLock::new(), was_used: Arc::default() }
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
        // One proof does not repay a loop of its own for α and β.
        if !self.was_used.swap(true, Ordering::Relaxed) {
            return self.key.verify(kernels, publics, proof);
        }
        let Fixed { alpha_beta, gamma, delta } = self.fixed.get_or_init(|| Fixed {
            alpha_beta: miller_loop(&[(-self.alpha, &Lines::new(&self.beta))]),
            gamma: Lines::new(&self.gamma),
            delta: Lines::new(&self.delta),
        });
        let scalars = self.ic_scalars(&[(publics, proof)], &[Fr::ONE])?;
        let (left, right) = tasks::join(
            || miller_loop(&[(proof.a, &Lines::new(&proof.b))]) * alpha_beta,
            || {
                miller_loop(&[
                    (-combination(kernels, &self.ic, &scalars), gamma),
                    (-proof.c, delta),
                ])
            },
        );
        verdict(left * right)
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
        let scalars = self.ic_scalars(&[(publics, proof)], &[Fr::ONE])?;
        let (left, right) = tasks::join(
            || {
                miller_loop(&[
                    (proof.a, &Lines::new(&proof.b)),
                    (-self.alpha, &Lines::new(&self.beta)),
                ])
            },
            || {
                let sum = combination(kernels, &self.ic, &scalars);
                miller_loop(&[
                    (-sum, &Lines::new(&self.gamma)),
                    (-proof.c, &Lines::new(&self.delta)),
                ])
            },
        );
        verdict(left * right)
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
        assert_eq!(batch.len(), weights.len());
        let scalars = self.ic_scalars(batch, weights)?;
        let a = Vec::from_iter(batch.iter().map(|(_, proof)| from_affine(&proof.a)));
        let c = Vec::from_iter(batch.iter().map(|(_, proof)| proof.c));
        let weighted = G1::short_sums_vartime(kernels, a.len(), 1, &|place, _| {
            (&a[place], weights[place].into_bigint())
        });
        let mut pairs =
            Vec::from_iter(weighted.iter().zip(batch).map(|(a, (_, proof))| (affine(a), proof.b)));
        pairs.extend([
            (-combination(kernels, &[self.alpha], &scalars[..1]), self.beta),
            (-combination(kernels, &self.ic, &scalars), self.gamma),
            (-combination(kernels, &c, weights), self.delta),
        ]);
        verdict(kernels.miller_loop(&pairs))
    }

    /// The weighted sum of the constant 1, and of each public value.
    fn ic_scalars(&self, batch: &[(&[Fr], &Proof)], weights: &[Fr]) -> Result<Vec<Fr>, Rejection> {
        let mut sums = vec![Fr::ZERO; self.ic.len()];
        for ((publics, _), weight) in batch.iter().zip(weights) {
            if publics.len() != self.publics() {
                return Err(Rejection::PublicCount {
                    found: publics.len(),
                    expected: self.publics(),
                });
            }
            let values = [&Fr::ONE].into_iter().chain(*publics);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * weight);
        }
        Ok(sums)
    }
}

fn verdict(miller_loops: Fq12) -> Result<(), Rejection> {
    (final_exponentiation(miller_loops) == Some(Fq12::ONE)).then_some(()).ok_or(Rejection::Pairing)
}

fn combination(kernels: Kernels, points: &[G1Affine], scalars: &[Fr]) -> G1Affine {
    let points = Vec::from_iter(points.iter().map(from_affine));
    let scalars = Vec::from_iter(scalars.iter().map(|scalar| scalar.into_bigint()));
    affine(&normalize(&[G1::sum_vartime(kernels, &points, &scalars)])[0])
}

fn affine(point: &Point<G1>) -> G1Affine {
    to_affine::<G1>(point).expect("the kernels' points are reduced")
}

pub(crate) fn absorb_publics(transcript: &mut Transcript, publics: &[Fr]) {
    transcript.absorb(
        "public values",
        bytemuck::cast_slice(&Vec::from_iter(publics.iter().map(|value| value.into_bigint().0))),
    );
}
