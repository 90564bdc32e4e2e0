//! Uncompressed points in files. Each reader accepts only a point of the prime-order group.

use ark_ec::short_weierstrass::Affine;
use rayon::prelude::*;
use tacit_core::Result;
use tacit_core::bytes::Reader;
use tacit_kernels::{Curve, Point, to_affine};

/// Why coordinates are not a point of the group. The message continues the point's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Fault {
    #[error("has a coordinate that is not below BN254's base modulus")]
    Coordinate,
    #[error("is not on the curve")]
    OffCurve,
    #[error("is outside the prime-order subgroup")]
    Subgroup,
}

/// The point, if it is in the group.
pub fn check<C: Curve>(point: Affine<C>) -> Result<Affine<C>, Fault> {
    match point.is_on_curve() {
        false => Err(Fault::OffCurve),
        true if point.is_in_correct_subgroup_assuming_on_curve() => Ok(point),
        true => Err(Fault::Subgroup),
    }
}

/// Reads a point called `name`.
pub fn read<C: Curve>(reader: &mut Reader<'_>, name: &str) -> Result<Affine<C>> {
    let start = reader.clone();
    let point = to_affine::<C>(&reader.value::<Point<C>>(name)?).ok_or(Fault::Coordinate);
    point.and_then(check).map_err(|fault| start.error(format!("{name} {fault}")))
}

/// The place of the first point that is not on the curve. It does not look at subgroups.
pub fn first_off_curve<C: Curve>(points: &[Point<C>]) -> Option<(usize, Fault)> {
    let fault = |point: &Point<C>| {
        to_affine::<C>(point).map_or(Some(Fault::Coordinate), |point| {
            (!point.is_on_curve()).then_some(Fault::OffCurve)
        })
    };
    points.par_iter().enumerate().find_map_first(|(index, point)| Some((index, fault(point)?)))
}
