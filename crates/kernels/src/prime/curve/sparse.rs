//! A sparse matrix times a vector of points.
//!
//! A tiny multiple is the point listed so many times. Larger ones share their doublings, a few to a lane or
//! many by buckets, and their sum joins the list.

use ark_ff::BigInteger;

use super::term::Term;
use super::term_lists::TermLists;
use super::{Curve, Direction, Integer, Point, convert, digits, is_infinity, normalize};
use crate::prime::field::{Lanes, Packed};
use crate::{Kernels, tasks};

const SUMS_PER_TASK: usize = 2048;
const MOST_REPEATS: u64 = 5;
const TERMS_PER_LANE: usize = 8;
/// From so many large multiples on, buckets are cheaper than lanes.
const FEWEST_FOR_BUCKETS: usize = 200;

/// Points with their scalars.
pub type Multiples<'a, C> = Vec<(&'a Point<C>, Integer<C>)>;

/// Points to add, each with the sum that it belongs to.
struct Addends<C: Curve> {
    points: Vec<Point<C>>,
    terms: Vec<(usize, Term)>,
}

impl Kernels {
    /// Sets each of `sums` to the sum of the multiples that `terms` appends for its index. Every point is in the group.
    #[inline(never)]
    pub fn sparse_sums_vartime<'a, C: Curve>(
        self,
        sums: &mut [Point<C>],
        terms: &(dyn Fn(usize, &mut Multiples<'a, C>) + Sync),
    ) {
        tasks::each(sums.chunks_mut(SUMS_PER_TASK).enumerate(), |(task, sums)| {
            let mut addends = Addends::<C> { points: Vec::new(), terms: Vec::new() };
            let (mut pieces, mut multiples) = (Vec::new(), Vec::new());
            for sum in 0..sums.len() {
                multiples.clear();
                terms(task * SUMS_PER_TASK + sum, &mut multiples);
                multiples.retain(|(point, scalar)| !addends.take_tiny(sum, point, scalar));
                if multiples.len() >= FEWEST_FOR_BUCKETS {
                    let (points, scalars): (Vec<Point<C>>, Vec<_>) =
                        multiples.iter().copied().unzip();
                    addends.push(
                        sum,
                        &normalize(&[self.msm_vartime::<C>(&points, &scalars)])[0],
                        false,
                        1,
                    );
                } else {
                    multiples.sort_by_key(|(_, scalar)| bits::<C>(scalar));
                    pieces.extend(
                        multiples.rchunks(TERMS_PER_LANE).map(|piece| (sum, piece.to_vec())),
                    );
                }
            }
            // Lanes take as long as the longest among them.
            pieces.sort_by_cached_key(|(_, piece)| {
                (piece.len(), bits::<C>(&piece[piece.len() - 1].1))
            });
            for alike in pieces.chunk_by(|a, b| a.1.len() == b.1.len()) {
                let term = |piece: usize, index: usize| alike[piece].1[index];
                let points = self.short_sums_vartime::<C>(alike.len(), alike[0].1.len(), term);
                alike
                    .iter()
                    .zip(&points)
                    .for_each(|((sum, _), point)| addends.push(*sum, point, false, 1));
            }
            with_lanes!(self, C::BaseField, |lanes| addends.add_up(&lanes, sums));
        });
    }
}

fn bits<C: Curve>(scalar: &Integer<C>) -> u32 {
    digits::magnitude::<C::ScalarField>(scalar).0.num_bits()
}

impl<C: Curve> Addends<C> {
    fn push(&mut self, sum: usize, point: &Point<C>, is_negated: bool, times: usize) {
        if !is_infinity(point) {
            self.terms.extend(std::iter::repeat_n(
                (sum, Term::new(self.points.len(), is_negated)),
                times,
            ));
            self.points.push(*point);
        }
    }

    fn take_tiny(&mut self, sum: usize, point: &Point<C>, scalar: &Integer<C>) -> bool {
        let (magnitude, is_negated) = digits::magnitude::<C::ScalarField>(scalar);
        let is_tiny = magnitude <= MOST_REPEATS.into();
        if is_tiny {
            self.push(sum, point, is_negated, magnitude.as_ref()[0] as usize);
        }
        is_tiny
    }

    fn add_up<P: Packed<Scalar = C::BaseField>>(mut self, lanes: &Lanes<P>, sums: &mut [Point<C>]) {
        let mut table = self.points.clone();
        convert(lanes, Direction::Import, &mut table, |index| &self.points[index]);
        self.terms.sort_by_key(|&(sum, _)| sum);
        let ends =
            (0..sums.len()).map(|sum| self.terms.partition_point(|term| term.0 <= sum) as u32);
        let lists = TermLists {
            terms: self.terms.iter().map(|term| term.1).collect(),
            ends: ends.collect(),
        };
        let results = lists.sum(lanes, C::COEFF_A, &table);
        convert(lanes, Direction::Export, sums, |index| &results[index]);
    }
}
