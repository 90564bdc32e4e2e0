//! Steps of radix 3 around the walk, so that a domain need not double for a few rows more.
//!
//! With P(X) = Σ X^q·P_q(X³), a transform of three points takes the values of P at x, ζx and ζ²x to those of
//! X^q·P_q at x. Each P_q then moves to the odd coset of a third of the size, and the same step leads back.

use ark_ff::{Field, PrimeField};

use super::TASK;
use super::walk::Walk;
use crate::prime::field::{Lanes, MAX_LANES, Packed};
use crate::tasks;

/// The root of order `odd`·`order` whose power `odd` is `root`, which has this `order`, if the field has one.
pub fn root_of<F: PrimeField>(root: F, order: usize, odd: usize) -> Option<F> {
    let (mut cofactor, mut remainder) = ((-F::ONE).into_bigint(), 0);
    for limb in cofactor.as_mut().iter_mut().rev() {
        let dividend = remainder << 64 | u128::from(*limb);
        (*limb, remainder) = ((dividend / odd as u128) as u64, dividend % odd as u128);
    }
    let inverse = (0..odd).map(|times| times * order + 1).find(|sum| sum % odd == 0)? / odd;
    (remainder == 0).then(|| root.pow([inverse as u64]) * F::GENERATOR.pow(cofactor))
}

/// From values at the even powers of `half_step` to those at the odd ones. The walk divides by the whole size.
pub fn to_odd_coset<P: Packed>(
    lanes: &Lanes<P>,
    walk: &Walk<'_, P>,
    data: &mut [P],
    half_step: P::Scalar,
) {
    if data.len().is_power_of_two() {
        return walk.visit(data, 0);
    }
    let (third, step) = (data.len() / 3, half_step.square());
    let inverse = crate::KernelField::invert_vartime(&step);
    butterflies::<P, true>(lanes, data, P::Scalar::ONE, inverse);
    let cube = step * half_step;
    tasks::each(data.chunks_mut(third), |data| to_odd_coset(lanes, walk, data, cube));
    butterflies::<P, false>(lanes, data, half_step, step);
}

/// A transform of three points at each place j of the thirds, with the twiddle `first`·`step`^j.
fn butterflies<P: Packed, const IS_DOWN: bool>(
    lanes: &Lanes<P>,
    data: &mut [P],
    first: P::Scalar,
    step: P::Scalar,
) {
    let (third, piece) = (data.len() / 3, TASK / P::LANES / 4);
    let power = |exponent: usize| step.pow([exponent as u64]);
    let (cube_root, stride) = (lanes.splat(power(third * P::LANES)), lanes.splat(power(P::LANES)));
    let by_lane = lanes.load(&std::array::from_fn::<_, MAX_LANES, _>(|lane| first * power(lane)));
    let (low, rest) = data.split_at_mut(third);
    let (middle, high) = rest.split_at_mut(third);
    let parts = low.chunks_mut(piece).zip(middle.chunks_mut(piece)).zip(high.chunks_mut(piece));
    tasks::each(parts.enumerate(), |(task, ((low, middle), high))| {
        let start = lanes.splat(power(task * piece * P::LANES));
        lanes.enter(
            #[inline(always)]
            || {
                let mut twiddle = by_lane.mul(start);
                for ((a, b), c) in low.iter_mut().zip(middle).zip(high) {
                    let square = twiddle.square();
                    if !IS_DOWN {
                        (*b, *c) = (b.mul(twiddle), c.mul(square));
                    }
                    // ζ² is −1 − ζ.
                    let turned = b.sub_lazy(*c).mul(cube_root);
                    (*a, *b, *c) =
                        (a.add(*b).add(*c), a.sub(*c).add(turned), a.sub(*b).sub(turned));
                    if IS_DOWN {
                        (*b, *c) = (b.mul(twiddle), c.mul(square));
                    }
                    twiddle = twiddle.mul(stride);
                }
            },
        );
    });
}
