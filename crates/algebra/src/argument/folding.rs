//! The folding engine. A round replaces a vector of points by a combination of its two halves.
//!
//! Working out the new points costs a whole multiplication for each. So the prover only multiplies
//! weights on the old ones, and takes its sums over those. After a few rounds, each new point is one
//! short sum, and most have the same scalars. The verifier never folds points at all.

use tacit_kernels::{ConstantTime, Point};

use crate::generators::{Generators, Side, Sum};
use crate::group::{Group, Scalar, ScalarField};
use crate::scalars::{self, Secrets};

/// Points are worked out once this many stand for each.
const DELAY: usize = 16;
/// A sum in constant time has no buckets, so each of its terms costs more than folding it does.
const DELAY_FOR_SECRETS: usize = 2;
/// That does not pay for a vector shorter than this, or than the second if it has a table.
const SHORTEST_FOLDED: usize = 8;
const SHORTEST_FOLDED_WITH_TABLE: usize = 32;

/// The factors of the low half and of the high half in one round.
pub type Fold<F> = [ConstantTime<F>; 2];

/// A vector of points while it is being folded.
pub struct Basis<'a, G: Group> {
    generators: &'a Generators<G>,
    stored: Stored<G>,
    /// Point i is the sum of the stored points whose place is i modulo the length, times these.
    weights: Vec<Scalar<G>>,
    length: usize,
}

enum Stored<G: Group> {
    Generators(Side),
    Points(Vec<Point<G>>),
}

impl<'a, G: Group> Basis<'a, G> {
    /// The start of a vector of generators, each times its weight, which is not zero.
    pub fn scaled(generators: &'a Generators<G>, side: Side, weights: Vec<Scalar<G>>) -> Self {
        // Only among points can a sum leave out half of them without looking at its scalars.
        let stored = if generators.is_for_secrets() {
            Stored::Points((0..weights.len()).map(|index| *generators.point(side, index)).collect())
        } else {
            Stored::Generators(side)
        };
        Self { generators, stored, length: weights.len(), weights }
    }

    /// Any points.
    pub fn of_points(generators: &'a Generators<G>, points: Vec<Point<G>>) -> Self {
        let length = points.len();
        Self {
            generators,
            stored: Stored::Points(points),
            weights: vec![ConstantTime::ONE; length],
            length,
        }
    }

    /// Adds to `sum` the inner product of `scalars` with the points from `start` on.
    pub fn add_to(&self, sum: &mut Sum<G>, start: usize, scalars: &[Scalar<G>]) {
        match &self.stored {
            &Stored::Generators(side) => sum.add_run(side, self.weights.len(), |place| {
                let scalar = scalars.get((place % self.length).wrapping_sub(start));
                scalar.map_or(ConstantTime::ZERO, |&scalar| scalar * self.weights[place])
            }),
            Stored::Points(points) => {
                for (points, weights) in
                    points.chunks(self.length).zip(self.weights.chunks(self.length))
                {
                    sum.add_points(&points[start..][..scalars.len()], |index| {
                        scalars[index] * weights[start + index]
                    });
                }
            }
        }
    }

    /// Adds to `sum` a multiple of one point.
    pub fn add_at(&self, sum: &mut Sum<G>, index: usize, scalar: Scalar<G>) {
        for place in (index..self.weights.len()).step_by(self.length) {
            match &self.stored {
                &Stored::Generators(side) => sum.add_at(side, place, scalar * self.weights[place]),
                Stored::Points(points) => {
                    sum.add_points(&points[place..=place], |_| scalar * self.weights[place])
                }
            }
        }
    }

    /// One round, with factors that are not zero.
    pub fn fold(&mut self, factors: Fold<G::ScalarField>) {
        let half = self.length / 2;
        scalars::update(&mut self.weights, |place, weight| weight * factors[place / half % 2]);
        self.length = half;
        let has_table = matches!(self.stored, Stored::Generators(_)) && self.generators.has_table();
        let delay = if self.generators.is_for_secrets() { DELAY_FOR_SECRETS } else { DELAY };
        if self.weights.len() >= delay * half
            && half >= if has_table { SHORTEST_FOLDED_WITH_TABLE } else { SHORTEST_FOLDED }
        {
            self.work_out(if factors[0] == ConstantTime::ONE {
                0
            } else {
                self.weights.len() - half
            });
        }
    }

    /// Each sum is taken relative to its weight from `pivot` on, which stays a weight. That saves a
    /// term, and keeps a short challenge short.
    fn work_out(&mut self, pivot: usize) {
        let kept = self.weights[pivot..][..self.length].to_vec();
        let mut inverses = kept.clone();
        scalars::invert_each_vartime(&mut inverses);
        let term = |index: usize, block: usize| {
            let place = block * self.length + index;
            let point = match &self.stored {
                &Stored::Generators(side) => self.generators.point(side, place),
                Stored::Points(points) => &points[place],
            };
            (point, (self.weights[place] * inverses[index]).to_integer())
        };
        self.stored = Stored::Points(G::like_sums_vartime(
            self.generators.kernels,
            self.length,
            self.weights.len() / self.length,
            &term,
        ));
        self.weights = kept;
    }
}

/// One round of folding, on scalars.
pub fn fold_scalars<F: ScalarField>(
    vector: &[ConstantTime<F>],
    [low, high]: Fold<F>,
) -> Secrets<F> {
    let half = vector.len() / 2;
    scalars::tabulate(half, |index| vector[index] * low + vector[half + index] * high)
}

/// For the verifier: the coefficient of each first point in the inner product of `last` with the
/// points that these rounds leave.
pub fn folded_coefficients<F: ScalarField>(
    rounds: impl DoubleEndedIterator<Item = Fold<F>>,
    last: &[ConstantTime<F>],
) -> Secrets<F> {
    rounds.rfold(last.to_vec().into(), |shorter: Secrets<F>, factors| {
        let half = shorter.len();
        scalars::tabulate(2 * half, |place| match factors[place / half] {
            factor if factor == ConstantTime::ONE => shorter[place % half],
            factor => shorter[place % half] * factor,
        })
    })
}
