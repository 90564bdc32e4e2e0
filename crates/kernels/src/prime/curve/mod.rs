//! Sums and multiples of points on short Weierstrass curves.

mod batch_affine;
mod bos_coster;
mod digits;
mod fixed_base;
mod jacobian;
mod msm;
mod secret;
mod shared;
mod single;
mod sparse;
mod straus;
mod table;
mod term;
mod term_lists;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ff::{Field, PrimeField, Zero};
use bytemuck::Zeroable;
pub use fixed_base::FixedBase;
pub use sparse::Multiples;
pub use table::MsmTable;

use super::field::{KernelField, Lanes, MAX_LANES, Packed, Raw};

/// A curve that the kernels work on.
pub trait Curve: SWCurveConfig<BaseField: KernelField> {}

impl<C: SWCurveConfig<BaseField: KernelField>> Curve for C {}

/// A point as files hold it: x then y in Montgomery form, or all zeros for infinity.
pub type Point<C> = [<<C as ark_ec::CurveConfig>::BaseField as KernelField>::Raw; 2];

/// A scalar as an integer below the group's order.
pub type Integer<C> = <<C as ark_ec::CurveConfig>::ScalarField as PrimeField>::BigInt;

/// A [`Point`], with coordinates in the Montgomery form of a packing.
type Entry<P> = [Raw<P>; 2];

/// The point as files hold it.
pub fn from_affine<C: Curve>(point: &Affine<C>) -> Point<C> {
    point.xy().map_or(Point::<C>::zeroed(), |(x, y)| [x.to_raw(), y.to_raw()])
}

/// The points as files hold them, by one inversion.
#[inline(never)]
pub fn normalize<C: Curve>(points: &[Projective<C>]) -> Vec<Point<C>> {
    let (mut prefixes, mut product) = (Vec::with_capacity(points.len()), C::BaseField::ONE);
    for point in points {
        prefixes.push(product);
        product *= if point.is_zero() { C::BaseField::ONE } else { point.z };
    }
    let mut inverse = product.invert_vartime();
    let mut affine = vec![Point::<C>::zeroed(); points.len()];
    for ((affine, point), prefix) in
        affine.iter_mut().zip(points).zip(prefixes).rev().filter(|((_, point), _)| !point.is_zero())
    {
        let (z_inverse, square) = (inverse * prefix, (inverse * prefix).square());
        (*affine, inverse) = (
            [(point.x * square).to_raw(), (point.y * square * z_inverse).to_raw()],
            inverse * point.z,
        );
    }
    affine
}

/// The point, if its coordinates are below the modulus. It may be off the curve.
pub fn to_affine<C: Curve>(point: &Point<C>) -> Option<Affine<C>> {
    if is_infinity(point) {
        return Some(Affine::identity());
    }
    Some(Affine::new_unchecked(
        C::BaseField::from_raw(&point[0])?,
        C::BaseField::from_raw(&point[1])?,
    ))
}

#[inline(always)]
fn is_infinity<R: Zeroable + Eq>([x, y]: &[R; 2]) -> bool {
    *y == R::zeroed() && *x == R::zeroed()
}

#[derive(Clone, Copy)]
enum Direction {
    Import,
    Export,
}

/// Sets `out[i]` to `point(i)` in the other form.
fn convert<'a, P: Packed>(
    lanes: &Lanes<P>,
    direction: Direction,
    out: &mut [Entry<P>],
    point: impl Fn(usize) -> &'a Entry<P>,
) {
    lanes.enter(
        #[inline(always)]
        || {
            let mut converted = [Entry::<P>::zeroed(); MAX_LANES];
            for (first, out) in (0..).step_by(P::LANES).zip(out.chunks_mut(P::LANES)) {
                let [x, y] = P::gather(
                    lanes.isa,
                    std::array::from_fn(|lane| {
                        point(first + lane.min(P::LANES - 1).min(out.len() - 1))
                    }),
                );
                let both = match direction {
                    Direction::Import => [lanes.import(x), lanes.import(y)],
                    Direction::Export => [lanes.export(x), lanes.export(y)],
                };
                P::scatter(both, &mut converted);
                out.copy_from_slice(&converted[..out.len()]);
            }
        },
    );
}
