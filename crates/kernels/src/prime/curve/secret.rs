//! Sums with secret scalars: Straus's method over every window, and complete formulas after it.

use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::{AdditiveGroup, PrimeField};

use super::jacobian::Formulas;
use super::straus::{self, POINTS_PER_TASK, Scalars};
use super::{Curve, Integer, Point};
use crate::prime::field::{KernelField, Lanes, MAX_LANES, Packed};
use crate::{ConstantTime, Kernels, SecretBuffer, tasks};

/// X, Y and Z, for the point (X/Z, Y/Z).
type Homogeneous<C> = [ConstantTime<<C as ark_ec::CurveConfig>::BaseField>; 3];

impl Kernels {
    /// The sum of `scalars[i]` times `points[i]`, with no branch or address that depends on a scalar.
    /// The curve has prime order, and the points are public, with no known relation among them.
    #[inline(never)]
    pub fn sum_in_constant_time<C: Curve<BaseField: PrimeField>>(
        self,
        points: &[Point<C>],
        scalars: &[Integer<C>],
    ) -> Point<C> {
        assert_eq!(points.len(), scalars.len());
        let count = points.len().div_ceil(POINTS_PER_TASK + MAX_LANES).max(1);
        let size = points.len().div_ceil(count).max(1).next_multiple_of(MAX_LANES);
        let mut sums = SecretBuffer::filled(count, identity::<C>());
        let parts = points.chunks(size).zip(scalars.chunks(size));
        tasks::each(sums.iter_mut().zip(parts), |(sum, (points, scalars))| {
            *sum = with_lanes!(self, C::BaseField, |lanes| part::<C, _>(&lanes, points, scalars));
        });
        let [x, y, z] = sums.iter().copied().fold(identity::<C>(), add::<C>);
        let inverse = z.inverse();
        [x, y].map(|coordinate| (coordinate * inverse).0.to_raw())
    }
}

fn part<C: Curve<BaseField: PrimeField>, P: Packed<Scalar = C::BaseField>>(
    lanes: &Lanes<P>,
    points: &[Point<C>],
    scalars: &[Integer<C>],
) -> Homogeneous<C> {
    let term = |lane: usize, index: usize| {
        Some((points.get(index * P::LANES + lane)?, scalars[index * P::LANES + lane]))
    };
    let sums = straus::sums::<C, P>(
        &Formulas::new(lanes, C::COEFF_A),
        P::LANES,
        points.len().div_ceil(P::LANES),
        &term,
        Scalars::Secret,
    );
    let (sums, empty) = sums.expect("no point has a small order")[0];
    let mut coordinates = [[C::BaseField::ZERO; MAX_LANES]; 3];
    lanes.enter(
        #[inline(always)]
        || {
            let x = sums.x.mul(sums.z);
            let z = sums.z.square().mul(sums.z);
            for (value, scalars) in [
                x.blend(empty, lanes.zero),
                sums.y.blend(empty, lanes.one),
                z.blend(empty, lanes.zero),
            ]
            .into_iter()
            .zip(&mut coordinates)
            {
                lanes.store(value, scalars);
            }
        },
    );
    (0..P::LANES)
        .map(|lane| coordinates.map(|scalars| ConstantTime(scalars[lane])))
        .fold(identity::<C>(), add::<C>)
}

fn identity<C: Curve<BaseField: PrimeField>>() -> Homogeneous<C> {
    [ConstantTime::ZERO, ConstantTime::ONE, ConstantTime::ZERO]
}

/// Bosma and Lenstra's addition law, which has no exception on a curve of odd order.
fn add<C: Curve<BaseField: PrimeField>>(
    [x1, y1, z1]: Homogeneous<C>,
    [x2, y2, z2]: Homogeneous<C>,
) -> Homogeneous<C> {
    let a = ConstantTime(<C as SWCurveConfig>::COEFF_A);
    let b = ConstantTime(C::COEFF_B);
    let ([xx, yy, zz], three_b) = ([x1 * x2, y1 * y2, z1 * z2], b + b + b);
    let [xy, xz, yz] = [x1 * y2 + x2 * y1, x1 * z2 + x2 * z1, y1 * z2 + y2 * z1];
    let (shift, a_zz) = (a * xz + three_b * zz, a * zz);
    let (first, second) = (a * (xx - a_zz) + three_b * xz, xx + xx + xx + a_zz);
    [
        xy * (yy - shift) - yz * first,
        second * first + (yy + shift) * (yy - shift),
        yz * (yy + shift) + xy * second,
    ]
}
