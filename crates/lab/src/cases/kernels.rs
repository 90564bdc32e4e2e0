//! The arithmetic kernels on their own.

use ark_bn254::{Fr, g1, g2};
use ark_ec::PrimeGroup;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tacit_core::Error;
use tacit_kernels::{Curve, Domain, FixedBase, Kernels, from_affine};

use crate::cases::{Sampler, Samples};
use crate::timed;

/// A kernel over BN254. Each takes its input as files or arkworks hold it, so its time includes
/// every conversion.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Kernel {
    MsmG1,
    MsmG2,
    Ntt,
}

impl Kernel {
    pub(super) fn run(self, case: &Sampler, size: usize) -> tacit::Result<Samples> {
        let kernels = Kernels::from_environment().map_err(Error::input)?;
        match self {
            Self::MsmG1 => msm::<g1::Config>(kernels, case, size),
            Self::MsmG2 => msm::<g2::Config>(kernels, case, size),
            Self::Ntt => ntt(kernels, case, size),
        }
    }
}

/// Values of full width, with no pattern that a kernel could use.
fn scalars(seed: u64, count: usize) -> Vec<Fr> {
    std::iter::successors(Some(Fr::from(seed).pow([1000])), |value| Some(value.square() + Fr::ONE))
        .take(count)
        .collect()
}

fn msm<C: Curve<ScalarField = Fr>>(
    kernels: Kernels,
    case: &Sampler,
    size: usize,
) -> tacit::Result<Samples> {
    let logarithms = scalars(3, size);
    let scalars = scalars(5, size);
    let generator = Projective::<C>::generator();
    let mut points = vec![from_affine(&Affine::<C>::identity()); size];
    FixedBase::new(kernels, generator, size).mul_vartime(&mut points, &logarithms);
    let expected = generator * logarithms.iter().zip(&scalars).map(|(a, b)| a * b).sum::<Fr>();
    case.sample(|| {
        let (sum, run_ms) = timed(|| {
            kernels.msm_vartime::<C>(
                &points,
                &Vec::from_par_iter(scalars.par_iter().map(|scalar| scalar.into_bigint())),
            )
        });
        checked(sum == expected, vec![("run_ms", run_ms)])
    })
}

fn ntt(kernels: Kernels, case: &Sampler, size: usize) -> tacit::Result<Samples> {
    let mut values = scalars(3, size);
    case.sample(|| {
        let (domain, load_ms) = timed(|| Domain::new(kernels, size));
        let domain = domain.ok_or_else(|| Error::input("the size is not a power of two"))?;
        // The values over a whole domain add up to its size times the constant coefficient.
        let expected = values[0] * Fr::from(size as u64);
        let ((), run_ms) = timed(|| domain.evaluate(&mut values));
        checked(
            values.iter().fold(Fr::ZERO, |sum, value| sum + value) == expected,
            vec![("load_ms", load_ms), ("run_ms", run_ms)],
        )
    })
}

fn checked<T>(is_right: bool, figures: T) -> tacit::Result<T> {
    if is_right { Ok(figures) } else { Err(Error::input("the kernel gave a wrong result").into()) }
}
