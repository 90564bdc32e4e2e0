//! Many multiples of one point, each a sum of one table entry for each window.

use ark_ec::CurveGroup;
use ark_ec::short_weierstrass::Projective;
use ark_ff::{AdditiveGroup, PrimeField, Zero};

use super::digits::{self, MAX_WIDTH};
use super::term::Term;
use super::term_lists::TermLists;
use super::{Curve, Direction, Point, convert, from_affine};
use crate::prime::field::{Lanes, Packed};
use crate::{Kernels, SecretBuffer, tasks};

/// A wider window's table would fall out of cache.
const WIDEST: usize = MAX_WIDTH - 2;
const SCALARS_PER_TASK: usize = 2048;

/// A table of multiples of a point of prime order.
pub struct FixedBase<C: Curve> {
    kernels: Kernels,
    width: usize,
    /// For each window w, the multiples 1 to 2^(width − 1) of 2^(w·width) times the point, in the
    /// form of the kernels' packing.
    table: SecretBuffer<Point<C>>,
}

impl<C: Curve> FixedBase<C> {
    /// The table that is cheapest for about `uses` multiples of `base`, which is not infinity.
    #[inline(never)]
    pub fn new(kernels: Kernels, base: Projective<C>, uses: usize) -> Self {
        assert!(!base.is_zero());
        let cost = |&width: &usize| Self::windows(width) * (uses + (1 << width));
        let width = (2..=WIDEST).min_by_key(cost).expect("the range is not empty");
        let next_window =
            |base: &Projective<C>| Some((0..width).fold(*base, |point, _| point.double()));
        let bases: Vec<_> =
            std::iter::successors(Some(base), next_window).take(Self::windows(width)).collect();

        let mut table = SecretBuffer::zeroed(bases.len() << (width - 1));
        tasks::each(table.chunks_mut(1 << (width - 1)).zip(bases), |(row, base)| {
            with_lanes!(kernels, C::BaseField, |lanes| fill_row(&lanes, row, base));
        });
        Self { kernels, width, table }
    }

    /// Sets `out[i]` to `scalars[i]` times the point.
    #[inline(never)]
    pub fn mul_vartime(&self, out: &mut [Point<C>], scalars: &[C::ScalarField]) {
        assert_eq!(out.len(), scalars.len());
        let windows = Self::windows(self.width);
        let parts = out.chunks_mut(SCALARS_PER_TASK).zip(scalars.chunks(SCALARS_PER_TASK));
        tasks::each(parts, |(out, scalars)| {
            let mut lists = TermLists::default();
            lists.terms.reserve(windows * scalars.len());
            for scalar in scalars {
                let (magnitude, is_negative) =
                    digits::magnitude::<C::ScalarField>(&scalar.into_bigint());
                let digits = (0..windows)
                    .zip(digits::digits(magnitude, self.width))
                    .filter(|&(_, digit)| digit != 0);
                lists.terms.extend(digits.map(|(window, digit)| {
                    Term::new(
                        (window << (self.width - 1)) + usize::from(digit.unsigned_abs()) - 1,
                        is_negative != (digit < 0),
                    )
                }));
                lists.end_list();
            }
            with_lanes!(self.kernels, C::BaseField, |lanes| {
                let sums = lists.sum(&lanes, C::COEFF_A, &self.table);
                convert(&lanes, Direction::Export, out, |index| &sums[index]);
            });
        });
    }

    fn windows(width: usize) -> usize {
        digits::windows(C::ScalarField::MODULUS_BIT_SIZE as usize - 1, width)
    }
}

/// Sets `row[i]` to i + 1 times `base`, as a small multiple plus a multiple of a stride.
fn fill_row<C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    row: &mut [Point<C>],
    base: Projective<C>,
) {
    let stride = 1 << (row.len().ilog2() / 2);
    let multiples =
        |first, step| std::iter::successors(Some(first), move |&point| Some(point + step));
    let mut parts: Vec<Projective<C>> = multiples(base, base).take(stride).collect();
    parts.extend(multiples(Projective::zero(), parts[stride - 1]).take(row.len() / stride));
    let parts: Vec<_> = Projective::normalize_batch(&parts).iter().map(from_affine).collect();
    let mut table = parts.clone();
    convert(lanes, Direction::Import, &mut table, |index| &parts[index]);

    let mut lists = TermLists::default();
    (0..row.len()).for_each(|index| {
        lists.push(&table, [index % stride, stride + index / stride].into_iter())
    });
    row.copy_from_slice(&lists.sum(lanes, C::COEFF_A, &table));
}
