//! Checks on many points at once, under random weights.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::short_weierstrass::Affine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::BigInt;
use tacit_algebra::points;
use tacit_core::bytes::Reader;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{Curve, Integer, Kernels, Point, from_affine};

use crate::{G1, G2};

/// The least prime factor of G2's cofactor is 10,069. So a sum with random 13-bit weights hides a
/// point outside the subgroup with probability 2^−13, and ten such sums with 2^−130.
const SUBGROUP_BITS: u32 = 13;
const SUBGROUP_ROUNDS: usize = 10;

/// Whether one scalar takes the first point of each pair to the second.
pub fn has_one_ratio(kernels: Kernels, [a, x_a]: [G1Affine; 2], [b, x_b]: [G2Affine; 2]) -> bool {
    kernels.pairings_cancel(&[(a, x_b), (-x_a, b)])
}

/// Independent weights of 128 bits, which nobody knew when the points were chosen.
pub fn weights(count: usize) -> Result<Vec<BigInt<4>>> {
    let mut halves = vec![[0u64; 2]; count];
    Hedged::new(&Transcript::new("tacit weights 1"), &[])?
        .fill(bytemuck::cast_slice_mut(&mut halves));
    Ok(halves.into_iter().map(|[low, high]| BigInt([low, high, 0, 0])).collect())
}

/// The inner product of `scalars` with the first so many `points`.
pub fn weighted<C: Curve>(
    kernels: Kernels,
    points: &[Point<C>],
    scalars: &[Integer<C>],
) -> Affine<C> {
    kernels.msm_vartime::<C>(&points[..scalars.len()], scalars).into_affine()
}

/// Whether points of G2's curve are all in its subgroup.
pub fn are_in_subgroup(kernels: Kernels, points: &[Point<G2>]) -> Result<bool> {
    for _ in 0..SUBGROUP_ROUNDS {
        let mut weights = weights(points.len())?;
        weights.iter_mut().for_each(|weight| *weight = (weight.0[0] % (1 << SUBGROUP_BITS)).into());
        if points::check(weighted::<G2>(kernels, points, &weights)).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads τ in G2. Anyone knows that of a ceremony with no contribution.
pub fn read_tau(reader: &mut Reader<'_>) -> Result<G2Affine> {
    let start = reader.clone();
    let tau = points::read(reader, "τ in G2")?;
    if [G2Affine::identity(), G2Affine::generator(), -G2Affine::generator()].contains(&tau) {
        return Err(start
            .error("τ is 0 or ±1, so anyone can forge proofs")
            .with_help("run `snarkjs powersoftau contribute`"));
    }
    Ok(tau)
}

/// Checks that `powers` of `name` are `first` times 1, τ, τ² and so on.
pub fn check_powers(
    kernels: Kernels,
    name: &str,
    powers: &[Point<G1>],
    first: G1Affine,
    tau: G2Affine,
) -> Result<()> {
    check_on_curve::<G1>(name, powers)?;
    let steps = neighbours(kernels, powers, first)?;
    one_tau(
        steps.is_some_and(|steps| has_one_ratio(kernels, steps, [G2Affine::generator(), tau])),
        name,
    )
}

/// The same for the powers in G2.
pub(crate) fn check_powers_in_g2(
    kernels: Kernels,
    powers: &[Point<G2>],
    tau: G1Affine,
) -> Result<()> {
    let name = "τ in G2";
    check_on_curve::<G2>(name, powers)?;
    if !are_in_subgroup(kernels, powers)? {
        return Err(corrupt(format!("a power of {name} {}", points::Fault::Subgroup)));
    }
    let steps = neighbours(kernels, powers, G2Affine::generator())?;
    one_tau(
        steps.is_some_and(|steps| has_one_ratio(kernels, [G1Affine::generator(), tau], steps)),
        name,
    )
}

pub(crate) fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the file is corrupt: {cause}"))
}

fn check_on_curve<C: Curve>(name: &str, powers: &[Point<C>]) -> Result<()> {
    let fault = points::first_off_curve::<C>(powers);
    fault.map_or(Ok(()), |(index, fault)| Err(corrupt(format!("power {index} of {name} {fault}"))))
}

/// Sums of all points but the last and of all but the first, under the same weights, if they start at `first`.
fn neighbours<C: Curve<ScalarField = ark_bn254::Fr>>(
    kernels: Kernels,
    powers: &[Point<C>],
    first: Affine<C>,
) -> Result<Option<[Affine<C>; 2]>> {
    let weights = weights(powers.len() - 1)?;
    Ok((powers[0] == from_affine(&first))
        .then(|| [0, 1].map(|start| weighted(kernels, &powers[start..], &weights))))
}

fn one_tau(holds: bool, name: &str) -> Result<()> {
    holds
        .then_some(())
        .ok_or_else(|| corrupt(format!("its points for {name} are not the powers of one τ")))
}
