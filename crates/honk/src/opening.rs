//! From many multilinear evaluations to one root of one committed polynomial.
//!
//! The columns are batched with a random one into F, and those that are shifted into G, so that
//! A_0 = F + G/X. Gemini folds A_0 by each coordinate in turn, and opens A_i at both ±r^(2^i). Shplonk
//! joins those claims and the mask's.

use rayon::prelude::*;
use tacit_algebra::argument::{Coins, Received, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;

use crate::polynomial::{Opening, Values, combine, divide, multilinear};
use crate::prover::Session;
use crate::{Point, Scalar, mask};

/// A committed polynomial that is zero at a point.
pub struct Root {
    pub coefficients: Values,
    pub blinding: Scalar,
    pub point: Scalar,
}

/// r, −r, r², −r² and so on, and then r and 1/r for each of the mask's two polynomials.
fn points(r: Scalar, rounds: usize) -> Vec<Scalar> {
    let squares = std::iter::successors(Some(r), |&power| Some(power * power)).take(rounds);
    squares
        .flat_map(|power| [power, -power])
        .chain([r, scalars::invert_vartime(r)].repeat(2))
        .collect()
}

/// The claims whose values are sent. The verifier derives the others.
fn sent_claims(rounds: usize) -> impl Iterator<Item = usize> {
    (1..2 * rounds).step_by(2).chain(2 * rounds..2 * rounds + 3)
}

/// Each weight over the distance from its claim's point to z. A distance of zero has a negligible chance.
fn over_distances(weights: &[Scalar], points: &[Scalar], z: Scalar) -> Vec<Scalar> {
    let mut inverses = Vec::from_iter(points.iter().map(|&point| z - point));
    scalars::invert_each_vartime(&mut inverses);
    inverses.into_iter().zip(weights).map(|(inverse, weight)| inverse * weight).collect()
}

pub fn prove(
    session: &mut Session<'_>,
    [plain, shifted]: [&[Opening<'_>]; 2],
    mask: Opening<'_>,
    point: &[Scalar],
    length: usize,
) -> Root {
    let (kernels, rounds) = (session.basis.kernels, point.len());
    // It is zero at the point, so its value need not be sent.
    let mut random = session.sample(length);
    let at_row_zero = point.iter().fold(Scalar::ONE, |product, &u| product * (Scalar::ONE - u));
    let excess = multilinear(kernels, &random, point) * scalars::invert_vartime(at_row_zero);
    random[0] -= excess;
    let masks = session.commit("masks", vec![random, mask::cross_terms(mask.0, point)]);
    let [random, cross_terms] = [0, 1].map(|index| masks[index].opening());

    let weights = session.prover.draw_powers("columns' weights", plain.len() + shifted.len());
    let weighted = |columns: &[_], weights: &[Scalar]| {
        Vec::from_iter(columns.iter().copied().zip(weights.iter().copied()))
    };
    let f = combine(kernels, &[weighted(plain, &weights), vec![(random, Scalar::ONE)]].concat());
    let g = combine(kernels, &weighted(shifted, &weights[plain.len()..]));
    let [f, g] = [&f, &g].map(|(values, blinding)| Opening(values, *blinding));
    let (first, _) = combine(kernels, &[(f, Scalar::ONE), (Opening(&g.0[1..], g.1), Scalar::ONE)]);
    let mut folds: Vec<Values> = Vec::new();
    for &u in &point[..rounds - 1] {
        folds.push(kernels.fold_pairs(folds.last().unwrap_or(&first), u));
    }
    let folds = session.commit("folds", folds);

    let points = points(session.prover.draw("folds' point"), rounds);
    let inverse = points[points.len() - 1];
    let halves =
        [inverse, -inverse].map(|weight| combine(kernels, &[(f, Scalar::ONE), (g, weight)]));
    let halves = halves.iter().map(|(values, blinding)| Opening(values, *blinding));
    let twice = folds
        .iter()
        .map(|fold| fold.opening())
        .chain([mask, cross_terms])
        .flat_map(|opening| [opening; 2]);
    let claims = Vec::from_iter(halves.chain(twice));
    let divided = Vec::from_par_iter(
        claims
            .par_iter()
            .zip(&points)
            .with_max_len(1)
            .map(|(claim, &point)| divide(claim.0, point)),
    );
    session.send_scalars(
        "folds' values",
        sent_claims(rounds).map(|claim| divided[claim][0]).collect(),
    );

    let weights = session.prover.draw_powers("claims' weights", claims.len());
    let quotients =
        Vec::from_iter(divided.iter().map(|divided| Opening(&divided[1..], Scalar::ZERO)));
    let quotient =
        session.commit("quotient", vec![combine(kernels, &weighted(&quotients, &weights)).0]);
    let z = session.prover.draw("last point");
    let factors = over_distances(&weights, &points, z);
    let (mut coefficients, blinding) = combine(
        kernels,
        &[weighted(&claims, &factors), vec![(quotient[0].opening(), -Scalar::ONE)]].concat(),
    );
    coefficients[0] -=
        divided.iter().zip(&factors).map(|(divided, factor)| divided[0] * factor).sum();
    Root { coefficients, blinding, point: z }
}

/// A commitment in the proof, or in the key.
#[derive(Clone, Copy)]
pub enum Commitment {
    Sent(Received),
    Known(Point),
}

/// Commitments, each with the value that its polynomial is said to have.
pub type Evaluations<'a> = &'a [(Commitment, Scalar)];

/// Leaves the commitment to the [`Root`] in the verifier's check, but for a constant term. Returns the
/// root and that term.
pub fn verify(
    verifier: &mut Verifier<'_, Bn254>,
    [plain, shifted]: [Evaluations<'_>; 2],
    (mask, mask_value): (Received, Scalar),
    point: &[Scalar],
) -> Result<[Scalar; 2], Rejection> {
    let ([random, cross_terms], rounds) = (verifier.receive_points("masks")?, point.len());
    let column_weights = verifier.draw_powers("columns' weights", plain.len() + shifted.len());
    let folds = verifier.receive_list("folds", rounds - 1)?;
    let points = points(verifier.draw("folds' point"), rounds);
    let (sent, inverse) =
        (verifier.receive_scalars("folds' values", rounds + 3)?, points[points.len() - 1]);
    let weights = verifier.draw_powers("claims' weights", points.len());
    let [quotient] = verifier.receive_points("quotient")?;
    let z = verifier.draw("last point");

    // A_(i+1)(x²) = (1 − u)·(A_i(x) + A_i(−x))/2 + u·(A_i(x) − A_i(−x))/2x gives each A_i(x), last first.
    let mut values = vec![Scalar::ZERO; points.len()];
    sent_claims(rounds).zip(&sent).for_each(|(claim, &value)| values[claim] = value);
    let mut next: Scalar = plain
        .iter()
        .chain(shifted)
        .zip(&column_weights)
        .map(|(&(_, value), weight)| value * weight)
        .sum();
    for (round, &u) in point.iter().enumerate().rev() {
        let (x, even) = (points[2 * round], (Scalar::ONE - u) * points[2 * round]);
        if even + u == Scalar::ZERO {
            return Err(Rejection::Equation);
        }
        next = ((x + x) * next - values[2 * round + 1] * (even - u))
            * scalars::invert_vartime(even + u);
        values[2 * round] = next;
    }
    values[2 * rounds + 3] =
        mask::last_value(point, mask_value, [points[0], inverse], &sent[rounds..]);
    if points.contains(&z) {
        return Err(Rejection::Equation);
    }

    let factors = over_distances(&weights, &points, z);
    let (of_f, of_g) = (factors[0] + factors[1], (factors[0] - factors[1]) * inverse);
    let columns = plain
        .iter()
        .map(|column| (column.0, of_f))
        .chain(shifted.iter().map(|column| (column.0, of_g)));
    for ((commitment, factor), weight) in columns.zip(column_weights) {
        match commitment {
            Commitment::Sent(point) => verifier.add(point, factor * weight),
            Commitment::Known(point) => verifier.sum().add_points(&[point], |_| factor * weight),
        }
    }
    for (point, pair) in
        [random].into_iter().chain(folds).chain([mask, cross_terms]).zip(factors.chunks(2))
    {
        verifier.add(point, pair[0] + pair[1]);
    }
    verifier.add(quotient, -Scalar::ONE);
    Ok([z, -scalars::dot(&values, &factors)])
}
