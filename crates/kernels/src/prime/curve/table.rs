//! Sums over fixed points. Each point is stored at every window's weight, so that all windows share
//! one set of buckets and no doubling is left.

use ark_ec::short_weierstrass::Projective;
use ark_ff::{BigInteger, PrimeField};
use bytemuck::Zeroable;

use super::digits::{self, MAX_WIDTH};
use super::jacobian::{Formulas, Jacobian};
use super::msm::{buckets_per_window, sums_by_bit};
use super::single::join_bits;
use super::term::Term;
use super::term_lists::TermLists;
use super::{Curve, Direction, Integer, Point, convert};
use crate::prime::field::{Lanes, MAX_LANES, Packed};
use crate::{Kernels, SecretBuffer, tasks};

const POINTS_PER_TASK: usize = 32;
/// Fewer additions than this are not worth another thread.
const ADDITIONS_PER_TASK: usize = 1 << 13;

/// Multiples of some points, for many sums over them.
pub struct MsmTable<C: Curve> {
    kernels: Kernels,
    width: usize,
    windows: usize,
    /// Each point times 2^(w·width) for each window w, in the form of the kernels' packing.
    entries: SecretBuffer<Point<C>>,
}

impl<C: Curve> MsmTable<C> {
    /// The table for `points`, none of which may have a small order.
    pub fn new(kernels: Kernels, points: &[Point<C>]) -> Self {
        // A round of an inner-product argument takes half of the points.
        let cost = |&width: &usize| Self::windows(width) * points.len() / 2 + (1 << width);
        let width = (2..=MAX_WIDTH).min_by_key(cost).expect("the range is not empty");
        Self::with_width(kernels, points, width)
    }

    /// The multiples that each point has in a table of `width` bits.
    pub fn windows(width: usize) -> usize {
        digits::windows(C::ScalarField::MODULUS_BIT_SIZE as usize - 1, width)
    }

    /// The table whose windows have `width` bits.
    #[inline(never)]
    pub fn with_width(kernels: Kernels, points: &[Point<C>], width: usize) -> Self {
        let windows = Self::windows(width);
        let mut entries = SecretBuffer::zeroed(points.len() * windows);
        let parts =
            entries.chunks_mut(POINTS_PER_TASK * windows).zip(points.chunks(POINTS_PER_TASK));
        tasks::each(parts, |(entries, points)| {
            with_lanes!(kernels, C::BaseField, |lanes| fill::<C, _>(
                &lanes, points, width, entries
            ));
        });
        Self { kernels, width, windows, entries }
    }

    /// Each point times 2^(w·width) for each window w, as files hold points.
    pub fn into_multiples(mut self) -> SecretBuffer<Point<C>> {
        self.convert(Direction::Export);
        self.entries
    }

    /// The table that has these multiples.
    pub fn from_multiples(kernels: Kernels, entries: SecretBuffer<Point<C>>, width: usize) -> Self {
        let mut table = Self { kernels, width, windows: Self::windows(width), entries };
        table.convert(Direction::Import);
        table
    }

    #[inline(never)]
    fn convert(&mut self, direction: Direction) {
        with_lanes!(self.kernels, C::BaseField, |lanes| {
            for entries in self.entries.chunks_mut(POINTS_PER_TASK * self.windows) {
                let copy = entries.to_vec();
                convert(&lanes, direction, entries, |index| &copy[index]);
            }
        });
    }

    /// For each list of scalars, the sum of the first so many points times them.
    pub fn sums_vartime(&self, lists: &[&[Integer<C>]]) -> Vec<Projective<C>> {
        let threads = rayon::current_num_threads();
        let additions = self.windows * lists.iter().map(|list| list.len()).sum::<usize>() / 2;
        if threads == 1 || additions < 2 * ADDITIONS_PER_TASK {
            return self.sums_from(0, lists);
        }
        tasks::map(lists, |list| {
            let size = list
                .len()
                .div_ceil(threads.div_ceil(lists.len()))
                .max(ADDITIONS_PER_TASK / self.windows);
            let sum = |(part, list)| self.sums_from(part * size, &[list])[0];
            tasks::map(list.chunks(size).enumerate(), sum).into_iter().sum()
        })
    }

    fn sums_from(&self, first: usize, lists: &[&[Integer<C>]]) -> Vec<Projective<C>> {
        let size = buckets_per_window(self.width);
        let count = lists.iter().map(|list| list.iter().filter(|scalar| !scalar.is_zero()).count());
        let mut rows = SecretBuffer::<i16>::zeroed(self.windows * count.sum::<usize>());
        let (mut ends, mut next_row) =
            (vec![0u32; lists.len() * size], rows.chunks_exact_mut(self.windows));
        for (counts, list) in ends.chunks_mut(size).zip(lists) {
            for (scalar, row) in list.iter().filter(|scalar| !scalar.is_zero()).zip(&mut next_row) {
                let (magnitude, _) = digits::magnitude::<C::ScalarField>(scalar);
                for (slot, digit) in row.iter_mut().zip(digits::digits(magnitude, self.width)) {
                    *slot = digit;
                    counts[usize::from(digit.unsigned_abs())] += 1;
                }
            }
            counts[0] = 0;
        }
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let (mut terms, mut next_row) =
            (vec![Term::default(); total as usize], rows.chunks_exact(self.windows));
        for (next, list) in ends.chunks_mut(size).zip(lists) {
            let used = (first..).zip(*list).filter(|(_, scalar)| !scalar.is_zero());
            for ((point, scalar), row) in used.zip(&mut next_row) {
                let (_, is_negative) = digits::magnitude::<C::ScalarField>(scalar);
                for (entry, &digit) in
                    (point * self.windows..).zip(row).filter(|&(_, &digit)| digit != 0)
                {
                    let next = &mut next[usize::from(digit.unsigned_abs())];
                    terms[*next as usize] = Term::new(entry, is_negative != (digit < 0));
                    *next += 1;
                }
            }
        }
        let by_bit = with_lanes!(self.kernels, C::BaseField, |lanes| {
            sums_by_bit::<C, _>(
                &lanes,
                &TermLists { terms, ends }.sum(&lanes, C::COEFF_A, &self.entries),
                self.width,
            )
        });
        by_bit.chunks(self.width).map(join_bits::<C>).collect()
    }
}

fn fill<C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    points: &[Point<C>],
    width: usize,
    entries: &mut [Point<C>],
) {
    let (formulas, windows) = (Formulas::new(lanes, C::COEFF_A), entries.len() / points.len());
    let mut shifted = Vec::new();
    for points in points.chunks(P::LANES) {
        let [x, y] =
            P::gather(lanes.isa, std::array::from_fn(|lane| &points[lane.min(points.len() - 1)]));
        let mut vector = Jacobian { x: lanes.import(x), y: lanes.import(y), z: lanes.one };
        shifted.push(vector);
        for _ in 1..windows {
            formulas.double(&mut vector, width);
            shifted.push(vector);
        }
    }
    let affine = formulas.normalize(&shifted).expect("no point has a small order");
    lanes.enter(
        #[inline(always)]
        || {
            let mut scattered = [Point::<C>::zeroed(); MAX_LANES];
            for (entries, affine) in
                entries.chunks_mut(P::LANES * windows).zip(affine.chunks(windows))
            {
                for (window, &vector) in affine.iter().enumerate() {
                    P::scatter(vector, &mut scattered);
                    entries[window..]
                        .iter_mut()
                        .step_by(windows)
                        .zip(scattered)
                        .for_each(|(entry, point)| *entry = point);
                }
            }
        },
    );
}
