//! Many short sums of multiples, one in each lane, by Straus's shared doublings.
//!
//! Every window adds one entry of each point's table. The entry is found by a scan, and a zero digit
//! by a blend, so the scalars' lengths are all that steers a branch or an address.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Projective;
use ark_ff::{AdditiveGroup, BigInteger, PrimeField, Zero};
use bytemuck::Zeroable;

use super::jacobian::{Formulas, Jacobian};
use super::{Curve, Integer, Point, digits, from_affine, is_infinity, normalize};
use crate::prime::field::{Lanes, MAX_LANES, Mask, Packed};
use crate::{Kernels, SecretBuffer, tasks};

const WIDTH: usize = 5;
const ENTRIES: usize = 1 << (WIDTH - 1);
/// Enough for six limbs.
const MOST_WINDOWS: usize = 78;
/// The tables of this many points stay in the second-level cache.
pub const POINTS_PER_TASK: usize = 256;

/// Whether the scalars' lengths may steer the work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalars {
    Public,
    Secret,
}

impl Kernels {
    /// For each of `sums` outputs, the sum of its `terms` multiples, which `term(sum, index)` gives.
    pub fn short_sums_vartime<'a, C: Curve>(
        self,
        sums: usize,
        terms: usize,
        term: impl Fn(usize, usize) -> (&'a Point<C>, Integer<C>) + Sync,
    ) -> Vec<Point<C>> {
        let mut results = vec![Point::<C>::zeroed(); sums];
        let per_task =
            (POINTS_PER_TASK / terms.max(1)).min(sums.div_ceil(rayon::current_num_threads()));
        let per_task = per_task.max(1).next_multiple_of(MAX_LANES);
        tasks::each(results.chunks_mut(per_task).enumerate(), |(task, results)| {
            let term = |sum: usize, index| Some(term(task * per_task + sum, index));
            if with_lanes!(self, C::BaseField, |lanes| affine_sums::<C, _>(
                &lanes, results, terms, &term
            ))
            .is_none()
            {
                let by_buckets = (0..results.len()).map(|sum| {
                    let (points, scalars): (Vec<Point<C>>, Vec<_>) =
                        (0..terms).filter_map(|index| term(sum, index)).unzip();
                    self.msm_vartime::<C>(&points, &scalars)
                });
                results.copy_from_slice(&normalize(&Vec::from_iter(by_buckets)));
            }
        });
        results
    }

    /// The sum of [`Self::msm_vartime`], made faster for up to a hundred terms or so.
    #[inline(never)]
    pub fn sum_vartime<C: Curve>(
        self,
        points: &[Point<C>],
        scalars: &[Integer<C>],
    ) -> Projective<C> {
        assert_eq!(points.len(), scalars.len());
        // Each lane has doublings of its own, so lanes pay only between a few terms and those that fill buckets.
        let (count, cost) = (points.len(), self.cost_of_lanes());
        let kernels = if count <= cost + 2 { Self::PORTABLE } else { self };
        let is_short = count <= if cost == 1 { 32 } else { 400 / (cost * cost) };
        let by_lanes = is_short
            .then(|| {
                with_lanes!(kernels, C::BaseField, |lanes| short_sum::<C, _>(
                    &lanes, points, scalars
                ))
            })
            .flatten();
        by_lanes.unwrap_or_else(|| self.msm_vartime::<C>(points, scalars))
    }
}

/// A term of a sum, if it has one there.
type Terms<'a, 'b, C> = &'b dyn Fn(usize, usize) -> Option<(&'a Point<C>, Integer<C>)>;

/// One term of `LANES` sums.
#[derive(Clone, Copy)]
struct Column<P> {
    /// The points times 1 to 16.
    multiples: [[P; 2]; ENTRIES],
    /// For each window, the lanes with each bit of the digit's magnitude, and those that are negative.
    planes: [[Mask; WIDTH + 1]; MOST_WINDOWS],
    bits: usize,
}

/// `LANES` sums, and the lanes that no term has reached.
type Sums<P> = (Jacobian<P>, Mask);

fn short_sum<C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    points: &[Point<C>],
    scalars: &[Integer<C>],
) -> Option<Projective<C>> {
    let term = |lane: usize, index: usize| {
        let place = index * P::LANES + lane;
        Some((points.get(place)?, scalars[place]))
    };
    let (sums, empty) = sums::<C, P>(
        &Formulas::new(lanes, C::COEFF_A),
        P::LANES,
        points.len().div_ceil(P::LANES),
        &term,
        Scalars::Public,
    )?[0];
    let mut coordinates = [[C::BaseField::ZERO; MAX_LANES]; 3];
    lanes.enter(
        #[inline(always)]
        || {
            for (value, scalars) in [sums.x, sums.y, sums.z].into_iter().zip(&mut coordinates) {
                lanes.store(value, scalars);
            }
        },
    );
    let [x, y, z] = coordinates;
    let mut reached = (0..P::LANES).filter(|lane| empty >> lane & 1 == 0);
    reached.try_fold(Projective::zero(), |total, lane| {
        (!z[lane].is_zero()).then(|| total + Projective::new_unchecked(x[lane], y[lane], z[lane]))
    })
}

fn affine_sums<C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    results: &mut [Point<C>],
    terms: usize,
    term: Terms<'_, '_, C>,
) -> Option<()> {
    let formulas = Formulas::new(lanes, C::COEFF_A);
    let infinity = Jacobian { x: lanes.zero, y: lanes.zero, z: lanes.one };
    let sums = sums::<C, P>(&formulas, results.len(), terms, term, Scalars::Public)?;
    let affine = formulas.normalize(&Vec::from_iter(
        sums.iter().map(|&(sums, empty)| sums.blend(empty, infinity)),
    ))?;
    lanes.enter(
        #[inline(always)]
        || {
            let mut points = [Point::<C>::zeroed(); MAX_LANES];
            for (results, &[x, y]) in results.chunks_mut(P::LANES).zip(&affine) {
                P::scatter([lanes.export(x), lanes.export(y)], &mut points);
                results.copy_from_slice(&points[..results.len()]);
            }
        },
    );
    Some(())
}

/// None if a point has a small order. A lane's Z is zero if it met its own next term.
pub fn sums<C: Curve, P: Packed<Scalar = C::BaseField>>(
    formulas: &Formulas<'_, P>,
    count: usize,
    terms: usize,
    term: Terms<'_, '_, C>,
    scalars: Scalars,
) -> Option<Vec<Sums<P>>> {
    let (lanes, vectors) = (formulas.lanes, count.div_ceil(P::LANES));
    let blank = Column {
        multiples: [[lanes.zero; 2]; ENTRIES],
        planes: [[0; WIDTH + 1]; MOST_WINDOWS],
        bits: 0,
    };
    let mut columns = SecretBuffer::filled(vectors * terms, blank);
    for (place, column) in columns.iter_mut().enumerate() {
        let (first, index) = (place / terms * P::LANES, place % terms);
        column.load::<C>(lanes, scalars, &|lane| {
            (first + lane < count).then(|| term(first + lane, index)).flatten()
        });
    }
    fill_multiples(
        formulas,
        &mut Vec::from_iter(columns.iter_mut().filter(|column| column.bits > 1)),
    )?;
    Some(
        (0..vectors)
            .map(|vector| accumulate(formulas, &columns[vector * terms..][..terms]))
            .collect(),
    )
}

impl<P: Packed> Column<P> {
    fn load<'a, C: Curve<BaseField = P::Scalar>>(
        &mut self,
        lanes: &Lanes<P>,
        scalars: Scalars,
        term: &dyn Fn(usize) -> Option<(&'a Point<C>, Integer<C>)>,
    ) {
        // A lane with nothing to add needs some point to make a table of.
        let filler = from_affine::<C>(&AffineRepr::generator());
        let mut places = [&filler; MAX_LANES];
        for (lane, place) in places.iter_mut().enumerate().take(P::LANES) {
            let Some((point, scalar)) = term(lane).filter(|(point, _)| !is_infinity(point)) else {
                continue;
            };
            let (magnitude, is_negative) = digits::magnitude::<C::ScalarField>(&scalar);
            let bits = if scalars == Scalars::Secret {
                C::ScalarField::MODULUS_BIT_SIZE - 1
            } else {
                magnitude.num_bits()
            } as usize;
            let windows = &mut self.planes[..digits::windows(bits, WIDTH)];
            for (planes, digit) in windows.iter_mut().zip(digits::digits(magnitude, WIDTH)) {
                let code =
                    digit.unsigned_abs() as u8 | u8::from(is_negative != (digit < 0)) << WIDTH;
                (0..)
                    .zip(planes)
                    .for_each(|(bit, plane): (u8, _)| *plane |= (code >> bit & 1) << lane);
            }
            (*place, self.bits) = (point, self.bits.max(bits));
        }
        lanes.enter(
            #[inline(always)]
            || {
                let [x, y] = P::gather(lanes.isa, places);
                self.multiples[0] = [lanes.import(x), lanes.import(y)];
            },
        );
    }

    /// The multiple for each lane's digit, and the lanes where that is zero.
    #[inline(always)]
    fn select(&self, window: usize) -> ([P; 2], Mask) {
        let (planes, [mut x, mut y]) = (self.planes[window], self.multiples[0]);
        for (magnitude, multiple) in (2..).zip(&self.multiples[1..]) {
            let mut lanes = Mask::MAX;
            for (bit, plane) in planes[..WIDTH].iter().enumerate() {
                lanes &= plane ^ (magnitude >> bit & 1u8).wrapping_sub(1);
            }
            (x, y) = (x.blend(lanes, multiple[0]), y.blend(lanes, multiple[1]));
        }
        (
            [x, y.blend(planes[WIDTH], y.negate())],
            !planes[..WIDTH].iter().fold(0, |any, plane| any | plane),
        )
    }
}

/// Doubles the length of every table four times, by affine additions that share an inversion.
fn fill_multiples<P: Packed>(
    formulas: &Formulas<'_, P>,
    columns: &mut [&mut Column<P>],
) -> Option<()> {
    let (lanes, mut inverses) = (formulas.lanes, Vec::with_capacity(columns.len() * ENTRIES / 2));
    for known in (0..WIDTH - 1).map(|level| 1 << level) {
        inverses.clear();
        lanes.enter(
            #[inline(always)]
            || {
                for column in columns.iter() {
                    let [x, y] = column.multiples[known - 1];
                    for [other_x, _] in &column.multiples[..known - 1] {
                        inverses.push(other_x.sub(x));
                    }
                    inverses.push(y.add(y));
                }
            },
        );
        lanes.invert_each(&mut inverses)?;
        lanes.enter(
            #[inline(always)]
            || {
                for (column, inverses) in columns.iter_mut().zip(inverses.chunks(known)) {
                    let [x, y] = column.multiples[known - 1];
                    for (entry, &inverse) in inverses.iter().enumerate() {
                        let [other_x, other_y] = column.multiples[entry];
                        let rise = if entry + 1 == known {
                            let square = x.square();
                            square
                                .add(square)
                                .add(square)
                                .add(formulas.curve_a.unwrap_or(lanes.zero))
                        } else {
                            other_y.sub_lazy(y)
                        };
                        let slope = rise.mul(inverse);
                        let sum_x = slope.square().sub(x.add(other_x));
                        column.multiples[known + entry] =
                            [sum_x, slope.mul(x.sub_lazy(sum_x)).sub(y)];
                    }
                }
            },
        );
    }
    Some(())
}

fn accumulate<P: Packed>(formulas: &Formulas<'_, P>, columns: &[Column<P>]) -> Sums<P> {
    let one = formulas.lanes.one;
    let (mut sums, mut empty) = (Jacobian { x: one, y: one, z: one }, Mask::MAX);
    let windows = |column: &Column<P>| digits::windows(column.bits, WIDTH);
    for window in (0..columns.iter().map(windows).max().unwrap_or(0)).rev() {
        formulas.lanes.enter(
            #[inline(always)]
            || {
                for column in columns {
                    if window < windows(column) {
                        let ([x, y], is_zero) = column.select(window);
                        sums = sums
                            .plus([x, y])
                            .blend(empty, Jacobian { x, y, z: one })
                            .blend(is_zero, sums);
                        empty &= is_zero;
                    }
                }
            },
        );
        if window > 0 {
            formulas.double(&mut sums, WIDTH);
        }
    }
    (sums, empty)
}
