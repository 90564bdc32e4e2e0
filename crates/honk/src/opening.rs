//! From many multilinear evaluations to one root of one committed polynomial.
//!
//! 1. The columns are batched with a random one into F, and the shifted ones into G, so that A_0 = F + G/X.
//! 2. Gemini (Bootle, Chiesa, Hu and Orrù, 2022, §5) folds A_0 by each coordinate in turn.
//! 3. Each A_i is opened at −r^(2^i), from which its value at r^(2^i) follows, and the mask at r and 1/r.
//! 4. Shplonk (Boneh, Drake, Fisch and Gabizon, 2020, §4) joins all those claims in one quotient.

use rayon::prelude::*;
use tacit_algebra::argument::{Coins, Received, Rejection, Verifier};
use tacit_algebra::group::Bn254;
use tacit_algebra::scalars;

use crate::polynomial::{Opening, Values, combine, divide};
use crate::session::Session;
use crate::{Point, Scalar, mask};
use tacit_algebra::multilinear;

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
    let kernels = session.basis.kernels;
    let rounds = point.len();
    // It is zero at the point, so its value need not be sent.
    let mut random = session.sample(length);
    let at_row_zero = point.iter().fold(Scalar::ONE, |product, &u| product * (Scalar::ONE - u));
    let excess =
        multilinear::evaluate(kernels, &random, point) * scalars::invert_vartime(at_row_zero);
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
    let rounds = point.len();
    let [random, cross_terms] = verifier.receive_points("masks")?;
    let column_weights = verifier.draw_powers("columns' weights", plain.len() + shifted.len());

    let folds = verifier.receive_list("folds", rounds - 1)?;
    let r = verifier.draw("folds' point");
    let points = points(r, rounds);
    let r_inverse = points[points.len() - 1];

    let sent = verifier.receive_scalars("folds' values", rounds + 3)?;
    let weights = verifier.draw_powers("claims' weights", points.len());

    let [quotient] = verifier.receive_points("quotient")?;
    let z = verifier.draw("last point");
    if points.contains(&z) {
        return Err(Rejection::Equation);
    }

    let columns = plain.iter().chain(shifted).zip(&column_weights);
    let batched_value = columns.map(|(&(_, value), weight)| value * weight).sum();
    let mut values = unfold(batched_value, point, &points, &sent)?;
    values[2 * rounds + 3] = mask::last_value(point, mask_value, [r, r_inverse], &sent[rounds..]);

    // A_0(±r) is F(±r) ± G(±r)/r.
    let factors = over_distances(&weights, &points, z);
    let (plain_weights, shifted_weights) = column_weights.split_at(plain.len());
    add_columns(verifier, plain, plain_weights, factors[0] + factors[1]);
    add_columns(verifier, shifted, shifted_weights, (factors[0] - factors[1]) * r_inverse);
    let opened_twice = [random].into_iter().chain(folds).chain([mask, cross_terms]);
    for (commitment, pair) in opened_twice.zip(factors.chunks(2)) {
        verifier.add(commitment, pair[0] + pair[1]);
    }
    verifier.add(quotient, -Scalar::ONE);
    Ok([z, -scalars::dot(&values, &factors)])
}

/// The values at `points` that are `sent`, and each A_i(x) that follows from them, last first, by
/// A_(i+1)(x²) = (1 − u)·(A_i(x) + A_i(−x))/2 + u·(A_i(x) − A_i(−x))/2x.
fn unfold(
    last_fold: Scalar,
    point: &[Scalar],
    points: &[Scalar],
    sent: &[Scalar],
) -> Result<Vec<Scalar>, Rejection> {
    let mut values = vec![Scalar::ZERO; points.len()];
    sent_claims(point.len()).zip(sent).for_each(|(claim, &value)| values[claim] = value);
    let mut next = last_fold;
    for (round, &u) in point.iter().enumerate().rev() {
        let x = points[2 * round];
        let even = (Scalar::ONE - u) * x;
        if even + u == Scalar::ZERO {
            return Err(Rejection::Equation);
        }
        let at_minus_x = values[2 * round + 1];
        next = ((x + x) * next - at_minus_x * (even - u)) * scalars::invert_vartime(even + u);
        values[2 * round] = next;
    }
    Ok(values)
}

fn add_columns(
    verifier: &mut Verifier<'_, Bn254>,
    columns: Evaluations<'_>,
    weights: &[Scalar],
    factor: Scalar,
) {
    for (&(commitment, _), weight) in columns.iter().zip(weights) {
        match commitment {
            Commitment::Sent(point) => verifier.add(point, factor * weight),
            Commitment::Known(point) => verifier.sum().add_points(&[point], |_| factor * weight),
        }
    }
}
