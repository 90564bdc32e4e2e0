//! Checks that a key's points are what its rows make of the powers, with no Lagrange point.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInt, Field, PrimeField, Zero};
use bytemuck::Zeroable;
use rayon::prelude::*;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::{Result, progress};
use tacit_kernels::{Domain, Kernels, Point, bit_reverse, from_affine, to_affine};
use tacit_ptau::Powers;
use tacit_ptau::checks::{has_one_ratio, weighted, weights};
use tracing::info_span;

use crate::check::corrupt;
use crate::points::G1;
use crate::{ProvingKey, qap_rows, setup};

/// Weighs the wires, and compares each list's sum with the weighted polynomials at τ. B in G2 has been
/// compared with B in G1 already.
pub fn check_wires(
    kernels: Kernels,
    system: &ConstraintSystem<'_, Fr>,
    powers: &Powers,
    key: &ProvingKey,
) -> Result<()> {
    let _phase = info_span!("checking the wires").entered();
    progress::expect(9);
    let (queries, own, size) = (key.queries(), key.verifying_key(), powers.alpha.len());
    let weights = weights(system.wires)?;
    let scalars = elements(&weights);
    let mut sides = system.rows.evaluate(&scalars);
    sides[0].extend(&scalars[..=system.publics]);
    let domain = domain(kernels, size);
    let [a, b, c] = sides.map(|mut values| {
        values.resize(size, Fr::ZERO);
        bit_reverse(&mut values);
        domain.interpolate(&mut values);
        integers(&values)
    });
    let sum = |points: &[Point<G1>], scalars: &[BigInt<4>]| {
        progress::advance(1);
        weighted::<G1>(kernels, points, scalars)
    };
    for (name, points, coefficients) in [("A", queries.a, &a), ("B", queries.b_g1, &b)] {
        if sum(points, &weights) != sum(&powers.tau, coefficients) {
            return Err(corrupt(format!(
                "its points for {name} do not encode the statement's rows"
            )));
        }
    }
    let (public, private) = weights.split_at(own.ic.len());
    let ic = sum(&Vec::from_iter(own.ic.iter().map(from_affine)), public);
    let rest = sum(&powers.beta, &a) + sum(&powers.alpha, &b) + sum(&powers.tau, &c) - ic;
    let holds = is_times_delta(kernels, key, sum(queries.private, private), rest);
    holds.then_some(()).ok_or_else(|| {
        corrupt("its points for the public and private wires do not encode the statement's rows")
    })
}

/// The points H are n, and the quotients ρ·(X^n − 1) of honest proofs span only n − 1 sums of them. The last
/// sum Y must be one of three that help no forger, or a contributor would divide a planted point by its secret.
pub fn check_quotient(kernels: Kernels, powers: &Powers, key: &ProvingKey) -> Result<()> {
    let _phase = info_span!("checking the quotient").entered();
    let (points, size) = (key.queries().quotient, powers.alpha.len());
    let half_step =
        Domain::<Fr>::half_step(size).expect("the limits keep the domain within the field");
    let geometric = |first: Fr, step: Fr| {
        std::iter::successors(Some(first), move |power| Some(step * power)).take(size)
    };

    let rho = weights(size - 1)?;
    let shifted =
        elements(&rho).into_iter().chain([Fr::ZERO]).zip(geometric(-Fr::from(2), half_step));
    let mut values = Vec::from_iter(shifted.map(|(coefficient, shift)| coefficient * shift));
    domain(kernels, size).evaluate(&mut values);
    bit_reverse(&mut values);
    let expected = weighted::<G1>(kernels, &powers.tau[size..], &rho)
        - weighted::<G1>(kernels, &powers.tau, &rho);
    if !is_times_delta(kernels, key, weighted(kernels, points, &integers(&values)), expected) {
        return Err(corrupt("its points for the quotient are not those of the powers"));
    }

    let back = half_step.inverse().expect("a root of unity is not zero");
    let y = weighted::<G1>(
        kernels,
        points,
        &integers(&Vec::from_iter(geometric(back.double(), back.square()))),
    );
    let power = |index: usize| to_affine::<G1>(&powers.tau[index]).expect("the powers are checked");
    let below = (power(2 * size - 2) - power(size - 2)).into_affine();
    let is_harmless = kernels
        .pairings_cancel(&[(y, key.verifying_key().delta), (-below, powers.secrets.in_g2[0])])
        || is_times_delta(kernels, key, y, -power(size - 1).into_group())
        || y.is_zero();
    is_harmless
        .then_some(())
        .ok_or_else(|| corrupt("its points for the quotient hide a point that no proof needs"))
}

/// Whether `initial` are δ times the key's points for the private wires.
pub fn are_times_delta(kernels: Kernels, key: &ProvingKey, initial: &[Point<G1>]) -> Result<bool> {
    let weights = weights(initial.len())?;
    let [own, initial] =
        [key.queries().private, initial].map(|points| weighted::<G1>(kernels, points, &weights));
    Ok(is_times_delta(kernels, key, own, initial.into_group()))
}

/// Checks that a wire's points are at infinity just where its columns are empty.
pub fn check_empty_columns(system: &ConstraintSystem<'_, Fr>, key: &ProvingKey) -> Result<()> {
    let weights = elements(&weights(qap_rows(system.rows.len(), system.publics))?);
    let [a, b, c] = [0, 1, 2].map(|side| setup::column_sums(system, side, &weights));
    let (queries, is_infinity) =
        (key.queries(), |point: &Point<G1>| *point == Point::<G1>::zeroed());
    let fits = |wire: usize| {
        let private = wire.checked_sub(system.publics + 1).map(|place| &queries.private[place]);
        let is_unread = a[wire].is_zero() && b[wire].is_zero() && c[wire].is_zero();
        is_infinity(&queries.a[wire]) == (a[wire].is_zero() && private.is_some())
            && is_infinity(&queries.b_g1[wire]) == b[wire].is_zero()
            && private.is_none_or(|point| is_infinity(point) == is_unread)
    };
    let misfit = (0..system.wires).find(|&wire| !fits(wire));
    misfit.map_or(Ok(()), |wire| {
        Err(corrupt(format!("its points for wire {wire} do not fit the rows that read it")))
    })
}

fn is_times_delta(
    kernels: Kernels,
    key: &ProvingKey,
    point: G1Affine,
    multiple: G1Projective,
) -> bool {
    has_one_ratio(
        kernels,
        [point, multiple.into_affine()],
        [G2Affine::generator(), key.verifying_key().delta],
    )
}

fn domain(kernels: Kernels, size: usize) -> Domain<Fr> {
    Domain::new(kernels, size).expect("the limits keep the domain within the field")
}

fn elements(integers: &[BigInt<4>]) -> Vec<Fr> {
    integers.par_iter().map(|&integer| Fr::new(integer)).collect()
}

fn integers(elements: &[Fr]) -> Vec<BigInt<4>> {
    elements.par_iter().map(|element| element.into_bigint()).collect()
}
