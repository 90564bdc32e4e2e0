//! Random linear checks ⟨c, S⟩ = t modulo q, each of which a false S is unlikely to pass.

use ark_ff::{BigInt, BigInteger};
use tacit_algebra::group::ScalarField;
use tacit_algebra::scalars::{self, Secrets};
use tacit_algebra::unreduced::Unreduced;
use tacit_kernels::{ConstantTime, tasks};
use zeroize::Zeroizing;

use crate::decomposition::scalar;
use crate::modulus::{Modulus, Wide};

/// The sums of this many places stay in the first-level cache, while the forms pass by.
const PLACES_AT_ONCE: usize = 64;

/// c and t, as centred residues.
pub struct Projection {
    pub modulus: Modulus,
    pub form: Vec<i64>,
    pub target: i64,
}

/// τ, if a false S passes one in `divisor`. It is worked out on integers, so that every machine agrees.
pub fn count_for(divisor: u64) -> usize {
    let powers = std::iter::successors(Some(BigInt::<4>::one()), |power| {
        Some(power.mul_low(&divisor.into()))
    });
    powers.take_while(|power| power.num_bits() <= 129).count()
}

/// The bytes that part `index` of the projections is drawn from.
pub fn stream(context: &'static str, seed: &[u8], index: usize) -> blake3::OutputReader {
    let mut hasher = blake3::Hasher::new_derive_key(context);
    hasher.update(seed).update(&(index as u64).to_le_bytes()).finalize_xof()
}

/// For each projection, (⟨c, S⟩ − t)/q and a remainder that is zero if `secret` is a solution.
pub fn divide(projections: &[Projection], secret: &[i64]) -> Zeroizing<Vec<(i128, i64)>> {
    let mut divided = Zeroizing::new(vec![(0, 0); projections.len()]);
    tasks::each(divided.iter_mut().zip(projections), |(divided, projection)| {
        let Projection { modulus, form, target } = projection;
        *divided = modulus.divide(Wide::dot(form, secret) - i128::from(*target).into());
    });
    divided
}

/// Σ weight_j·c_j. Each sum is taken on integers and reduced once.
pub fn combine<F: ScalarField>(
    projections: &[Projection],
    weights: &[ConstantTime<F>],
) -> Secrets<F> {
    let integers = Vec::from_iter(weights.iter().map(|weight| weight.to_integer()));
    let least = projections
        .iter()
        .zip(weights)
        .map(|(projection, &weight)| weight * scalar::<F>(projection.modulus.centred(0).into()));
    let least = least.sum::<ConstantTime<F>>();
    let mut combined = scalars::zeros(projections[0].form.len());
    tasks::each(combined.chunks_mut(PLACES_AT_ONCE).enumerate(), |(part, combined)| {
        let mut sums = [Unreduced::default(); PLACES_AT_ONCE];
        for (Projection { modulus, form, .. }, integer) in projections.iter().zip(&integers) {
            for (sum, &coefficient) in sums.iter_mut().zip(&form[part * PLACES_AT_ONCE..]) {
                sum.add_product(integer.as_ref(), &[modulus.above_least(coefficient)]);
            }
        }
        combined.iter_mut().zip(&sums).for_each(|(to, sum)| *to = sum.reduce::<F>() + least);
    });
    combined
}
