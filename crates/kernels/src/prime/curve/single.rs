//! Chains of doublings on one point, which no lane can share. They use the kernels' scalar products.

use ark_ec::short_weierstrass::Projective;
use ark_ff::Zero;

use super::jacobian::{Formulas, Jacobian};
use super::{Curve, Point, is_infinity, to_affine};
use crate::prime::field::{KernelField, Lanes, Packed};

type Narrow<C> = <<C as ark_ec::CurveConfig>::BaseField as KernelField>::Narrow;

/// The point times 2^`times`.
pub fn doubled<C: Curve>(point: Projective<C>, times: usize) -> Projective<C> {
    if point.is_zero() {
        return point;
    }
    let mut single = from_projective(&point);
    Formulas::new(&Lanes::new(()), C::COEFF_A).double(&mut single, times);
    to_projective(&single)
}

/// The sum of 2^i times point i.
pub fn join_bits<C: Curve>(by_bit: &[Point<C>]) -> Projective<C> {
    let lanes = Lanes::<Narrow<C>>::new(());
    let formulas = Formulas::new(&lanes, C::COEFF_A);
    let mut total = Jacobian { x: lanes.one, y: lanes.one, z: lanes.zero };
    for point in by_bit.iter().rev() {
        if total.z.zero_lanes() == 0 {
            formulas.double(&mut total, 1);
        }
        if is_infinity(point) {
            continue;
        }
        let sum = total.plus(point.each_ref().map(|raw| Narrow::<C>::splat((), raw)));
        total = match sum.z.zero_lanes() {
            0 => sum,
            // The formula fails on infinity and on equal x coordinates, and arkworks's does not.
            _ => from_projective(
                &(to_projective::<C>(&total)
                    + to_affine::<C>(point).expect("lanes come out below the modulus")),
            ),
        };
    }
    to_projective(&total)
}

fn from_projective<C: Curve>(point: &Projective<C>) -> Jacobian<Narrow<C>> {
    Jacobian { x: point.x.to_narrow(), y: point.y.to_narrow(), z: point.z.to_narrow() }
}

fn to_projective<C: Curve>(point: &Jacobian<Narrow<C>>) -> Projective<C> {
    let [x, y, z] = [point.x, point.y, point.z].map(C::BaseField::from_narrow);
    Projective::new_unchecked(x, y, z)
}
