//! Shows that Σ eq(τ, x)·(F(x) + ρ·g(x)) is ρ times the mask's own sum, for F the relations.
//!
//! A round's polynomial t leaves out the equality factor of its own variable and of those before. So
//! the claim is (1 − τ_i)·t(0) + τ_i·t(1), which gives the constant term, and the next claim is t(u_i).

use rayon::prelude::*;
use tacit_algebra::argument::{Coins, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;
use tacit_core::{Error, Result, progress};

use crate::polynomial::{Values, univariate};
use crate::prover::Session;
use crate::relations::{DEGREE, Relation};
use crate::{Scalar, mask};

/// The last point, and every column's value there.
pub fn prove(
    session: &mut Session<'_>,
    relations: &[Relation],
    columns: &[&[Scalar]],
    mask: &[Scalar],
    rounds: usize,
) -> Result<[Vec<Scalar>; 2]> {
    let (kernels, test_point) =
        (session.basis.kernels, session.prover.draw_many("test point", rounds));
    session.send_scalars("mask's sum", vec![mask::weighted_sum(mask, &test_point)]);
    let mask_weight = session.prover.draw("mask's weight");

    let (mut tables, mut point, mut folded) =
        (equality_tables(&test_point), Vec::new(), Vec::<Values>::new());
    progress::expect(1 << rounds);
    for round in 0..rounds {
        let current = if round == 0 {
            columns.to_vec()
        } else {
            folded.iter().map(|column| &column[..]).collect()
        };
        let weights = tables.pop().expect("each round has a table");
        let parts = relations.par_iter().map(|relation| {
            let values = relation.formula.on_lines(kernels, &current, relation.guard, &weights);
            interpolate(&values).map(|coefficient| coefficient * relation.weight)
        });
        let sums = parts.reduce(
            || [Scalar::ZERO; DEGREE + 1],
            |a, b| std::array::from_fn(|power| a[power] + b[power]),
        );
        if round == 0
            && session.cheats.is_none()
            && sums[0] != constant_term(Scalar::ZERO, test_point[0], &sums[1..])
        {
            return Err(Error::unsatisfied("the witness does not satisfy the circuit's gates"));
        }
        session.send_scalars(
            "round polynomial",
            sums[1..]
                .iter()
                .zip(mask::of_round(mask, round))
                .map(|(&sum, mask)| sum + mask_weight * mask)
                .collect(),
        );
        let u = session.prover.draw("round");
        folded = current.par_iter().map(|column| kernels.fold_pairs(column, u)).collect();
        point.push(u);
        progress::advance(weights.len());
    }
    Ok([point, folded.iter().map(|column| column.first().copied().unwrap_or_default()).collect()])
}

/// What is left to show: that F + `mask_weight`·g is `value` at `point`.
pub struct Reduced {
    pub point: Vec<Scalar>,
    pub value: Scalar,
    pub mask_weight: Scalar,
}

pub fn verify(verifier: &mut Verifier<'_, Bn254>, rounds: usize) -> Result<Reduced, Rejection> {
    let test_point = verifier.draw_many("test point", rounds);
    let mask_sum = verifier.receive_scalars("mask's sum", 1)?[0];
    let mask_weight = verifier.draw("mask's weight");
    let (mut value, mut point) = (mask_weight * mask_sum, Vec::new());
    for test in test_point {
        let higher = verifier.receive_scalars("round polynomial", DEGREE)?;
        let u = verifier.draw("round");
        value = constant_term(value, test, &higher) + u * univariate(&higher, u);
        point.push(u);
    }
    Ok(Reduced { point, value, mask_weight })
}

fn constant_term(claim: Scalar, test: Scalar, higher: &[Scalar]) -> Scalar {
    claim - test * higher.iter().copied().sum::<Scalar>()
}

/// The equality polynomial of the variables after each round's, from the last round to the first.
fn equality_tables(point: &[Scalar]) -> Vec<Vec<Scalar>> {
    let mut tables = vec![vec![Scalar::ONE]];
    for &coordinate in point[1..].iter().rev() {
        let shorter = tables[tables.len() - 1].par_iter().with_min_len(scalars::SCALARS_PER_TASK);
        let pairs = Vec::from_par_iter(shorter.map(|&weight| {
            let set = weight * coordinate;
            [weight - set, set]
        }));
        tables.push(pairs.into_flattened());
    }
    tables
}

/// The coefficients of the polynomial with these values at 0, 1, 2 and so on, by Newton's differences.
fn interpolate(values: &[Scalar]) -> [Scalar; DEGREE + 1] {
    let mut coefficients = [Scalar::ZERO; DEGREE + 1];
    coefficients[..values.len()].copy_from_slice(values);
    for order in 1..values.len() {
        let inverse = scalars::invert_vartime(Scalar::from_u64(order as u64));
        (order..values.len()).rev().for_each(|place| {
            coefficients[place] = (coefficients[place] - coefficients[place - 1]) * inverse
        });
    }
    for node in (1..values.len()).rev() {
        for place in node..values.len() - 1 {
            let higher = coefficients[place + 1];
            coefficients[place] -= higher * Scalar::from_u64(node as u64);
        }
    }
    coefficients
}
