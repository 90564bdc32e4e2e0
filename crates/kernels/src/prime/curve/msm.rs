//! Multi-scalar multiplication, by Pippenger's buckets.
//!
//! Scalars are first sorted into ±1, small and full, and zeros dropped: a witness of bits then
//! costs one addition for each one in it.

use std::ops::Range;

use ark_ec::short_weierstrass::Projective;
use ark_ff::{BigInteger, Zero};
use zeroize::Zeroizing;

use super::digits::{self, MAX_WIDTH};
use super::single::{doubled, join_bits};
use super::term::Term;
use super::term_lists::TermLists;
use super::{Curve, Direction, Entry, Integer, Point, convert, is_infinity, shared};
use crate::prime::field::{Lanes, Packed};
use crate::{Kernels, SecretBuffer, tasks};

/// Points are copied into the kernel's form this many at a time, which bounds the memory.
const POINTS_AT_ONCE: usize = 1 << 21;
/// The scalars that one task classifies or cuts into digits.
const BLOCK: usize = 1024;
/// A task takes several windows if that is what gives it this many additions.
const ADDITIONS_PER_TASK: usize = 1 << 15;
const SMALL_BITS: u32 = 64;

impl Kernels {
    /// The sum of `scalars[i]` times `points[i]`, for scalars below the group's order. Points off
    /// the curve give a meaningless sum, and no panic.
    #[inline(never)]
    pub fn msm_vartime<C: Curve>(
        self,
        points: &[Point<C>],
        scalars: &[Integer<C>],
    ) -> Projective<C> {
        assert_eq!(points.len(), scalars.len());
        if let Some(parts) = shared::parts_for(points.len()) {
            return shared::msm::<C>(parts, points, scalars);
        }
        let pieces = points.chunks(POINTS_AT_ONCE).zip(scalars.chunks(POINTS_AT_ONCE));
        let classes = pieces.flat_map(|(points, scalars)| {
            classify::<C>(points, scalars).map(|class| (points, scalars, class))
        });
        let sums = classes.filter(|(.., class)| !class.indices.is_empty()).map(
            |(points, scalars, class)| {
                with_lanes!(self, C::BaseField, |lanes| Buckets::new::<C>(
                    &lanes, points, scalars, &class
                )
                .sum::<C>())
            },
        );
        sums.sum()
    }
}

/// The terms whose scalars are of about one size.
#[derive(Default)]
struct Class {
    indices: Zeroizing<Vec<u32>>,
    bits: usize,
}

fn classify<C: Curve>(points: &[Point<C>], scalars: &[Integer<C>]) -> [Class; 3] {
    let blocks = points.chunks(BLOCK).zip(scalars.chunks(BLOCK)).enumerate();
    let blocks = tasks::map(blocks, |(block, (points, scalars))| {
        let mut classes: [Class; 3] = Default::default();
        for (index, (point, scalar)) in (block * BLOCK..).zip(points.iter().zip(scalars)) {
            if !scalar.is_zero() && !is_infinity(point) {
                let bits = digits::magnitude::<C::ScalarField>(scalar).0.num_bits();
                let class = &mut classes[usize::from(bits > 1) + usize::from(bits > SMALL_BITS)];
                class.indices.push(index as u32);
                class.bits = class.bits.max(bits as usize);
            }
        }
        classes
    });
    [0, 1, 2].map(|size| {
        let mut indices = Zeroizing::new(Vec::with_capacity(
            blocks.iter().map(|block| block[size].indices.len()).sum(),
        ));
        blocks.iter().for_each(|block| indices.extend_from_slice(&block[size].indices));
        Class { indices, bits: blocks.iter().map(|block| block[size].bits).max().unwrap_or(0) }
    })
}

struct Buckets<'a, P: Packed> {
    lanes: &'a Lanes<P>,
    table: SecretBuffer<Entry<P>>,
    is_negated: SecretBuffer<bool>,
    /// For each block of scalars, a row of digits for each window.
    digits: SecretBuffer<i16>,
    block: usize,
    width: usize,
    windows: usize,
}

impl<'a, P: Packed> Buckets<'a, P> {
    fn new<C: Curve<BaseField = P::Scalar>>(
        lanes: &'a Lanes<P>,
        points: &[Point<C>],
        scalars: &[Integer<C>],
        class: &Class,
    ) -> Self {
        let count = class.indices.len();
        // A bucket costs about two additions and their bookkeeping, less the first term, which is free.
        let cost = |&width: &usize| digits::windows(class.bits, width) * (count + (1 << width));
        let width = (2..=MAX_WIDTH).min_by_key(cost).expect("the range is not empty");
        let windows = digits::windows(class.bits, width);
        let block = BLOCK.min(count);

        let mut table = SecretBuffer::zeroed(count);
        let mut is_negated = SecretBuffer::filled(count, false);
        let mut rows = SecretBuffer::zeroed(count.next_multiple_of(block) * windows);
        let outputs = table.chunks_mut(block).zip(is_negated.chunks_mut(block));
        let parts = outputs.zip(rows.chunks_mut(block * windows)).zip(class.indices.chunks(block));
        tasks::each(parts, |(((table, is_negated), rows), indices)| {
            convert(lanes, Direction::Import, table, |place| &points[indices[place] as usize]);
            let mut magnitudes = SecretBuffer::filled(indices.len(), Integer::<C>::default());
            for ((magnitude, is_negated), &index) in
                magnitudes.iter_mut().zip(is_negated).zip(indices)
            {
                (*magnitude, *is_negated) =
                    digits::magnitude::<C::ScalarField>(&scalars[index as usize]);
            }
            digits::write_rows(rows, block, &mut magnitudes, width);
        });
        Self { lanes, table, is_negated, digits: rows, block, width, windows }
    }

    fn sum<C: Curve<BaseField = P::Scalar>>(&self) -> Projective<C> {
        let (count, threads) = (self.table.len(), rayon::current_num_threads());
        let together = (ADDITIONS_PER_TASK / count).clamp(1, self.windows.div_ceil(threads));
        let groups = split(self.windows, self.windows.div_ceil(together).next_multiple_of(threads));
        let blocks = count.div_ceil(self.block);
        let slices = split(blocks, threads.div_ceil(groups.len()));

        let window_sums = tasks::map(&groups, |windows| {
            let sums = tasks::map(&slices, |blocks| {
                self.sum_windows::<C>(windows.clone(), blocks.clone())
            });
            sums.into_iter().sum::<Projective<C>>()
        });
        let sums = groups.iter().zip(window_sums);
        sums.rfold(Projective::zero(), |total, (windows, sum)| {
            doubled(total, windows.len() * self.width) + sum
        })
    }

    /// The part of the sum from some windows and blocks, as if the first window were the lowest.
    fn sum_windows<C: Curve<BaseField = P::Scalar>>(
        &self,
        windows: Range<usize>,
        blocks: Range<usize>,
    ) -> Projective<C> {
        let buckets = self.sort(windows, blocks).sum(self.lanes, C::COEFF_A, &self.table);

        join_bits::<C>(&sums_by_bit::<C, P>(self.lanes, &buckets, self.width))
    }

    /// A counting sort of the terms by window and bucket.
    fn sort(&self, windows: Range<usize>, blocks: Range<usize>) -> TermLists {
        let size = buckets_per_window(self.width);
        let rows = |window: usize| {
            blocks.clone().map(move |block| {
                let points = block * self.block..self.table.len().min((block + 1) * self.block);
                (
                    &self.digits[(block * self.windows + window) * self.block..][..points.len()],
                    points,
                )
            })
        };

        let mut ends = vec![0u32; windows.len() * size];
        for (window, counts) in windows.clone().zip(ends.chunks_mut(size)) {
            rows(window).for_each(|(digits, _)| {
                digits.iter().for_each(|digit| counts[usize::from(digit.unsigned_abs())] += 1)
            });
            counts[0] = 0;
        }
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut terms = vec![Term::default(); total as usize];
        for (window, next) in windows.zip(ends.chunks_mut(size)) {
            for (digits, points) in rows(window) {
                for ((&digit, &is_negated), index) in
                    digits.iter().zip(&self.is_negated[points.clone()]).zip(points)
                {
                    if digit != 0 {
                        let next = &mut next[usize::from(digit.unsigned_abs())];
                        terms[*next as usize] = Term::new(index, is_negated != (digit < 0));
                        *next += 1;
                    }
                }
            }
        }
        TermLists { terms, ends }
    }
}

/// One for each magnitude of digit. The one for zero stays empty.
pub fn buckets_per_window(width: usize) -> usize {
    (1 << (width - 1)) + 1
}

/// For each window of `buckets` and each bit of a digit, the sum of the buckets with that bit.
pub fn sums_by_bit<C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    buckets: &[Entry<P>],
    width: usize,
) -> SecretBuffer<Point<C>> {
    // Bucket m counts m times. As a grid, its row and column each stand for half of m's bits.
    let (size, low_bits) = (buckets_per_window(width), width / 2);
    let (columns, rows) = (1 << low_bits, size.div_ceil(1 << low_bits));
    let mut lists = TermLists::default();
    for first in (0..buckets.len()).step_by(size) {
        (0..columns).for_each(|column| {
            lists.push(buckets, (first + column..first + size).step_by(columns))
        });
        (0..rows).for_each(|row| {
            lists.push(buckets, first + row * columns..first + size.min((row + 1) * columns))
        });
    }
    let lines = lists.sum(lanes, C::COEFF_A, buckets);

    let mut lists = TermLists::default();
    for first in (0..lines.len()).step_by(columns + rows) {
        for (first, count, bits) in
            [(first, columns, low_bits), (first + columns, rows, width - low_bits)]
        {
            (0..bits).for_each(|bit| {
                lists.push(
                    &lines,
                    (0..count).filter(|line| line >> bit & 1 == 1).map(|line| first + line),
                )
            });
        }
    }
    let by_bit = lists.sum(lanes, C::COEFF_A, &lines);

    let mut exported = SecretBuffer::zeroed(by_bit.len());
    convert(lanes, Direction::Export, &mut exported, |bit| &by_bit[bit]);
    exported
}

/// Cuts `0..count` into up to `parts` even ranges.
pub fn split(count: usize, parts: usize) -> Vec<Range<usize>> {
    let parts = parts.min(count);
    (0..parts).map(|part| count * part / parts..count * (part + 1) / parts).collect()
}
