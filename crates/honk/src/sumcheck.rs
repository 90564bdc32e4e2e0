//! Shows that Σ eq(τ, x)·(F(x) + ρ·g(x)) is ρ times the mask's own sum, for F the relations. The mask g
//! is that of Libra (Xie, Zhang, Zhang, Papamanthou and Song, 2019), §4.1.

use rayon::prelude::*;
use tacit_algebra::argument::{Coins, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::sumcheck::{self, Round};
use tacit_core::{Error, Result};

use crate::column::DEGREE;
use crate::relations::Relation;
use crate::session::Session;
use crate::{Scalar, mask};

/// The last point, and every column's value there.
pub fn prove(
    session: &mut Session<'_>,
    relations: &[Relation],
    columns: &[&[Scalar]],
    mask: &[Scalar],
    rounds: usize,
) -> Result<[Vec<Scalar>; 2]> {
    let test_point = session.prover.draw_many("test point", rounds);
    session.send_scalars("mask's sum", vec![mask::weighted_sum(mask, &test_point)]);
    let mask_weight = session.prover.draw("mask's weight");
    let (kernels, conduct) = (session.basis.kernels, session.conduct);
    let message = |Round { index, columns, weights }: Round<'_, _>| {
        let parts = Vec::from_par_iter(relations.par_iter().map(|relation| {
            sumcheck::interpolate(&relation.formula.on_lines(
                kernels,
                columns,
                relation.guard,
                weights,
            ))
        }));
        let mut sums = [Scalar::ZERO; DEGREE + 1];
        for (part, relation) in parts.iter().zip(relations) {
            sums.iter_mut()
                .zip(part)
                .for_each(|(sum, coefficient)| *sum += relation.weight * coefficient);
        }
        let holds = || sums[0] == sumcheck::constant_term(Scalar::ZERO, test_point[0], &sums[1..]);
        if index == 0 && conduct.is_honest() && !holds() {
            return Err(Error::unsatisfied("the witness does not satisfy the circuit's gates"));
        }
        let masked = sums[1..].iter().zip(mask::of_round(mask, index));
        Ok(conduct.scalars(
            "round polynomial",
            masked.map(|(&sum, mask)| sum + mask_weight * mask).collect(),
        ))
    };
    sumcheck::prove(kernels, &mut session.prover, &test_point, columns, &message)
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
    let (point, value) = sumcheck::verify(verifier, &test_point, DEGREE, mask_weight * mask_sum)?;
    Ok(Reduced { point, value, mask_weight })
}
