//! The sumcheck's mask, g(x) = a + Σ g_i(x_i), and the proof of its value at the last point.
//!
//! Its coefficients are those of one polynomial M, so its value v is their inner product with a public
//! P. That is half the constant term of M(X)·P(1/X) + M(1/X)·P(X), which is symmetric. So the prover
//! commits to S with M(X)·P(1/X) + M(1/X)·P(X) = 2v + X·S(X) + S(1/X)/X, and opens both at r and 1/r.

use tacit_algebra::scalars;

use crate::Scalar;
use crate::column::DEGREE;
use crate::polynomial::{Values, zeros};

/// Coefficients where P is zero. They hide M and S in their commitments and at r, and M at 1/r.
const SPARE_BELOW: usize = 4;
const SPARE_ABOVE: usize = 2;

pub fn length(rounds: usize) -> usize {
    SPARE_BELOW + 1 + DEGREE * rounds + SPARE_ABOVE
}

/// The coefficients of g_`round`, from that of x on.
pub fn of_round(mask: &[Scalar], round: usize) -> &[Scalar] {
    &mask[SPARE_BELOW + 1 + DEGREE * round..][..DEGREE]
}

/// The sum of g over the hypercube, under the equality polynomial of `point`.
pub fn weighted_sum(mask: &[Scalar], point: &[Scalar]) -> Scalar {
    let rounds = point
        .iter()
        .enumerate()
        .map(|(round, &weight)| weight * of_round(mask, round).iter().copied().sum::<Scalar>());
    mask[SPARE_BELOW] + rounds.sum::<Scalar>()
}

/// P.
fn powers(point: &[Scalar]) -> Vec<Scalar> {
    let start = [Scalar::ZERO; SPARE_BELOW].into_iter().chain([Scalar::ONE]);
    start.chain(point.iter().flat_map(|&u| scalars::geometric(u, u, DEGREE))).collect()
}

/// S.
pub fn cross_terms(mask: &[Scalar], point: &[Scalar]) -> Values {
    let powers = powers(point);
    let mut terms = zeros(mask.len() - 1);
    let lagged = |a: &[Scalar], b: &[Scalar], lag| {
        a.iter().skip(lag).zip(b).map(|(&a, b)| a * b).sum::<Scalar>()
    };
    (1..)
        .zip(terms.iter_mut())
        .for_each(|(lag, term)| *term = lagged(mask, &powers, lag) + lagged(&powers, mask, lag));
    terms
}

/// What S(1/r) must be for the mask to have `value` at `point`, given M(r), M(1/r) and S(r).
pub fn last_value(
    point: &[Scalar],
    value: Scalar,
    [r, inverse]: [Scalar; 2],
    sent: &[Scalar],
) -> Scalar {
    let powers = powers(point);
    r * (sent[0] * scalars::horner(&powers, inverse) + sent[1] * scalars::horner(&powers, r)
        - value
        - value
        - r * sent[2])
}
