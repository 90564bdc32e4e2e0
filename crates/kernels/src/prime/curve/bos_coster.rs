//! Many short sums with the same public scalars, by one addition chain (Bos and Coster, 1989).
//!
//! a·P + b·Q is (a − b)·P + b·(P + Q), so each addition shortens the largest scalar by the next. That needs no
//! table and few doublings. Every sum takes the same step at once, so the points stay affine.

use std::collections::BinaryHeap;
use std::ops::Range;

use ark_ff::BigInteger;
use bytemuck::Zeroable;

use super::msm::split;
use super::{Curve, Integer, Point, digits, is_infinity, shared};
use crate::prime::field::{Lanes, MAX_LANES, Packed};
use crate::{Kernels, tasks};

/// Fewer sums do not pay for an inversion at each step, and more fall out of the cache.
const FEWEST_SUMS: usize = 512;
const MOST_SUMS: usize = 2048;
/// With fewer terms, a chain is mostly doublings.
const FEWEST_TERMS: usize = 4;

type Terms<'a, 'b, C> = &'b (dyn Fn(usize, usize) -> (&'a Point<C>, Integer<C>) + Sync);

/// Adds one column of points to another, or to itself.
#[derive(Clone, Copy)]
struct Step {
    to: usize,
    from: usize,
}

impl Kernels {
    /// The sums of [`Self::short_sums_vartime`], for scalars that are public and mostly the same from one sum to
    /// the next. Sums that are not like enough of their neighbours are worked out `otherwise`.
    #[inline(never)]
    pub fn like_sums_vartime<C: Curve>(
        self,
        sums: usize,
        terms: usize,
        term: Terms<'_, '_, C>,
        otherwise: &(dyn Fn(Range<usize>) -> Vec<Point<C>> + Sync),
    ) -> Vec<Point<C>> {
        if let Some(parts) = shared::parts_for(sums * terms) {
            return shared::like_sums::<C>(parts.min(sums), [sums, terms], term);
        }
        // A fold has two of these at once, which keeps every thread at work.
        let parts = sums.div_ceil(MOST_SUMS).max(rayon::current_num_threads().div_ceil(2));
        if sums / parts < FEWEST_SUMS || terms < FEWEST_TERMS {
            return otherwise(0..sums);
        }
        let scalars = |sum: usize| (0..terms).map(move |index| term(sum, index).1);
        let parts = tasks::map(split(sums, parts), |part| {
            let middle = (part.start + part.end) / 2;
            let common = Vec::from_iter(scalars(middle));
            let is_like = |&sum: &usize| scalars(sum).eq(common.iter().copied());
            let like = middle - (part.start..middle).rev().take_while(is_like).count()
                ..middle + (middle..part.end).take_while(is_like).count();
            let point = |sum: usize, index: usize| term(like.start + sum, index).0;
            let chained = (like.len() >= FEWEST_SUMS).then(|| {
                with_lanes!(self, C::BaseField, |lanes| follow_chain::<C, _>(
                    &lanes,
                    like.len(),
                    &common,
                    &point
                ))
            });
            match chained.flatten() {
                Some(chained) => {
                    [otherwise(part.start..like.start), chained, otherwise(like.end..part.end)]
                        .concat()
                }
                None => otherwise(part),
            }
        });
        parts.concat()
    }
}

/// The steps, and the column that ends with the sum. A last column, past the terms, starts as infinity.
fn chain<I: BigInteger>(magnitudes: impl Iterator<Item = I>) -> (Vec<Step>, usize) {
    let mut scalars = Vec::from_iter(magnitudes.zip(0..));
    let total = scalars.len();
    scalars.retain(|(scalar, _)| !scalar.is_zero());
    let (mut scalars, mut steps) = (BinaryHeap::from(scalars), Vec::new());
    while let Some((mut largest, column)) = scalars.pop() {
        match scalars.peek() {
            Some(&(next, to)) if next > largest >> 2 => {
                largest.sub_with_borrow(&next);
                steps.push(Step { to, from: column });
            }
            // Halving is faster than subtracting a much smaller scalar.
            _ => {
                steps.extend(largest.is_odd().then_some(Step { to: total, from: column }));
                largest >>= 1;
                steps.extend((!largest.is_zero()).then_some(Step { to: column, from: column }));
            }
        }
        scalars.extend((!largest.is_zero()).then_some((largest, column)));
    }
    (steps, total)
}

/// None if a point is infinity, or meets itself or its negation.
fn follow_chain<'a, C: Curve, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    sums: usize,
    scalars: &[Integer<C>],
    point: &dyn Fn(usize, usize) -> &'a Point<C>,
) -> Option<Vec<Point<C>>> {
    let signed = Vec::from_iter(scalars.iter().map(digits::magnitude::<C::ScalarField>));
    let (steps, total) = chain(signed.iter().map(|&(magnitude, _)| magnitude));
    let mut columns = vec![Vec::new(); total + 1];
    for (index, (column, &(_, is_negative))) in columns.iter_mut().zip(&signed).enumerate() {
        let points = Vec::from_iter((0..sums).map(|sum| point(sum, index)));
        if points.iter().any(|point| is_infinity(point)) {
            return None;
        }
        column.reserve(sums.div_ceil(P::LANES));
        lanes.enter(
            #[inline(always)]
            || {
                for points in points.chunks(P::LANES) {
                    let places = std::array::from_fn(|lane| points[lane.min(points.len() - 1)]);
                    let [x, y] = P::gather(lanes.isa, places);
                    let y = lanes.import(y);
                    column.push([lanes.import(x), if is_negative { y.negate() } else { y }]);
                }
            },
        );
    }

    let curve_a = lanes.splat(C::COEFF_A);
    let mut slopes = vec![[lanes.zero; 2]; sums.div_ceil(P::LANES)];
    for Step { to, from } in steps {
        let mut target = std::mem::take(&mut columns[to]);
        if target.is_empty() {
            target.clone_from(&columns[from]);
        } else {
            let other = (to != from).then_some(&columns[from][..]);
            add(lanes, curve_a, &mut target, other, &mut slopes)?;
        }
        columns[to] = target;
    }

    let mut results = vec![Point::<C>::zeroed(); sums];
    lanes.enter(
        #[inline(always)]
        || {
            let mut points = [Point::<C>::zeroed(); MAX_LANES];
            for (results, &[x, y]) in results.chunks_mut(P::LANES).zip(&columns[total]) {
                P::scatter([lanes.export(x), lanes.export(y)], &mut points);
                results.copy_from_slice(&points[..results.len()]);
            }
        },
    );
    Some(results)
}

/// Adds each of `others` to its point, or else doubles that, with one inversion.
#[inline(never)]
fn add<P: Packed>(
    lanes: &Lanes<P>,
    curve_a: P,
    points: &mut [[P; 2]],
    others: Option<&[[P; 2]]>,
    slopes: &mut [[P; 2]],
) -> Option<()> {
    let product = lanes.enter(
        #[inline(always)]
        || {
            let mut product = lanes.one;
            for (place, (slope, &[x, y])) in slopes.iter_mut().zip(&*points).enumerate() {
                let (rise, run) = match others {
                    Some(others) => (others[place][1].sub_lazy(y), others[place][0].sub_lazy(x)),
                    None => {
                        let square = x.square();
                        (square.add(square).add(square).add(curve_a), y.add(y))
                    }
                };
                *slope = P::begin_division(rise, run, &mut product);
            }
            product
        },
    );
    let mut inverse = lanes.invert(product)?;
    lanes.enter(
        #[inline(always)]
        || {
            // Each stage has a loop of its own, so that neighbours' products overlap in the processor.
            for (part, (points, slopes)) in
                points.chunks_mut(16).zip(slopes.chunks_mut(16)).enumerate().rev()
            {
                for slope in slopes.iter_mut().rev() {
                    slope[0] = P::end_division(slope, &mut inverse);
                }
                for (place, (slope, &[x, _])) in (16 * part..).zip(slopes.iter_mut().zip(&*points))
                {
                    let other_x = others.map_or(x, |others| others[place][0]);
                    slope[1] = slope[0].square().sub(x.add(other_x));
                }
                for ([x, y], &[slope, sum_x]) in points.iter_mut().zip(&*slopes) {
                    (*x, *y) = (sum_x, slope.mul(x.sub_lazy(sum_x)).sub(*y));
                }
            }
        },
    );
    Some(())
}
