//! Sumcheck (Lund, Fortnow, Karloff and Nisan, 1992) under an equality polynomial, which is left out of
//! each round as in Gruen, "Some improvements for the PIOP for ZeroCheck" (2024), §3.
//!
//! Relation:  Σ eq(τ, x)·F(x) over {0,1}^n is the claim, for F of degree d in each variable.
//! Messages:  in round i, all coefficients but the constant one of t(X) = Σ eq(τ_>i, x)·F(u_<i, X, x);
//!            then u_i.
//! Checks:    none. The claim is (1 − τ_i)·t(0) + τ_i·t(1), which gives the constant term, and the next
//!            claim is t(u_i). The caller checks the last one against F(u).
//! Soundness: error at most n·d/|F|.
//! Hiding:    none; the caller masks F.

use tacit_core::{Result, progress};
use tacit_kernels::{ConstantTime, Kernels, SecretBuffer, tasks};

use crate::group::ScalarField;
use crate::transcript::{Coins, Reader, Rejection, Writer};
use crate::{multilinear, scalars};

type Scalars<F> = Vec<ConstantTime<F>>;

/// What a prover makes a round's polynomial from.
pub struct Round<'a, F: ScalarField> {
    /// The variables that are bound so far.
    pub index: usize,
    /// The tables that F reads, with those variables bound.
    pub columns: &'a [&'a [ConstantTime<F>]],
    /// eq(τ_>i, x) for each x.
    pub weights: &'a [ConstantTime<F>],
}

/// The last point, and every column's value there. `message` gives a round's coefficients from X on.
pub fn prove<F: ScalarField>(
    kernels: Kernels,
    writer: &mut Writer<'_, F>,
    test_point: &[ConstantTime<F>],
    columns: &[&[ConstantTime<F>]],
    message: &dyn Fn(Round<'_, F>) -> Result<Scalars<F>>,
) -> Result<[Scalars<F>; 2]> {
    let mut folded = Vec::<SecretBuffer<_>>::new();
    let mut point = Vec::new();
    progress::expect(1 << test_point.len());
    for (index, weights) in multilinear::equality_tables(test_point).into_iter().rev().enumerate() {
        let bound = Vec::from_iter(folded.iter().map(|column| &column[..]));
        let columns = if index == 0 { columns } else { &bound };
        writer.send_scalars(
            "round polynomial",
            &message(Round { index, columns, weights: &weights })?,
        );
        let u = writer.draw("round");
        folded = tasks::map(columns, |column| kernels.fold_pairs(column, u));
        point.push(u);
        progress::advance(weights.len());
    }
    Ok([point, folded.iter().map(|column| column.first().copied().unwrap_or_default()).collect()])
}

/// The last point, and the value that F must have there.
pub fn verify<F: ScalarField>(
    reader: &mut Reader<'_, F>,
    test_point: &[ConstantTime<F>],
    degree: usize,
    mut claim: ConstantTime<F>,
) -> Result<(Scalars<F>, ConstantTime<F>), Rejection> {
    let mut point = Vec::new();
    for &test in test_point {
        let higher = reader.receive_scalars("round polynomial", degree)?;
        let u = reader.draw("round");
        claim = constant_term(claim, test, &higher) + u * scalars::horner(&higher, u);
        point.push(u);
    }
    Ok((point, claim))
}

/// t(0), for a round with this `claim`, coordinate of τ and `higher` coefficients.
pub fn constant_term<F: ScalarField>(
    claim: ConstantTime<F>,
    test: ConstantTime<F>,
    higher: &[ConstantTime<F>],
) -> ConstantTime<F> {
    claim - test * higher.iter().copied().sum::<ConstantTime<F>>()
}

/// The coefficients of the polynomial with these values at 0, 1, 2 and so on, by Newton's differences.
pub fn interpolate<F: ScalarField>(values: &[ConstantTime<F>]) -> Scalars<F> {
    let mut coefficients = values.to_vec();
    for order in 1..values.len() {
        let inverse = scalars::invert_vartime(ConstantTime::<F>::from_u64(order as u64));
        (order..values.len()).rev().for_each(|place| {
            coefficients[place] = (coefficients[place] - coefficients[place - 1]) * inverse
        });
    }
    for node in (1..values.len()).rev() {
        for place in node..values.len() - 1 {
            let higher = coefficients[place + 1];
            coefficients[place] -= higher * ConstantTime::<F>::from_u64(node as u64);
        }
    }
    coefficients
}
