//! One Jacobian point in each lane, for chains of doublings that no inversion should hold up.
//!
//! The formulas are incomplete. Adding a point to itself or to its negation gives Z = 0, and Z then
//! stays zero, so one look at the end tells whether any step was wrong.

use ark_ff::Zero;

use crate::prime::field::{Lanes, Mask, Packed};

#[derive(Clone, Copy)]
pub struct Jacobian<P> {
    pub x: P,
    pub y: P,
    pub z: P,
}

/// A curve's formulas in one packing.
pub struct Formulas<'a, P: Packed> {
    pub lanes: &'a Lanes<P>,
    /// The coefficient a, unless it is zero.
    pub curve_a: Option<P>,
}

impl<P: Packed> Jacobian<P> {
    #[inline(always)]
    pub fn blend(self, lanes: Mask, other: Self) -> Self {
        Self {
            x: self.x.blend(lanes, other.x),
            y: self.y.blend(lanes, other.y),
            z: self.z.blend(lanes, other.z),
        }
    }

    /// The sum with an affine point: 11 products.
    #[inline(always)]
    pub fn plus(self, [x, y]: [P; 2]) -> Self {
        let (z_squared, y_z) = (self.z.square(), y.mul(self.z));
        let (run, rise) = (x.mul(z_squared).sub_lazy(self.x), y_z.mul(z_squared).sub_lazy(self.y));
        let (run_squared, rise_squared, z) = (run.square(), rise.square(), self.z.mul(run));
        let run_cubed = run.mul(run_squared);
        let scaled_x = self.x.mul(run_squared);
        let x = rise_squared.sub(run_cubed).sub(scaled_x.add(scaled_x));
        Self { x, y: rise.mul(scaled_x.sub_lazy(x)).sub(self.y.mul(run_cubed)), z }
    }
}

impl<'a, P: Packed> Formulas<'a, P> {
    pub fn new(lanes: &'a Lanes<P>, curve_a: P::Scalar) -> Self {
        Self { lanes, curve_a: (!curve_a.is_zero()).then(|| lanes.splat(curve_a)) }
    }

    /// Doubles `times` times: 7 products each, and one more to carry a·Z⁴ along.
    pub fn double(&self, point: &mut Jacobian<P>, times: usize) {
        self.lanes.enter(
            #[inline(always)]
            || {
                let Jacobian { mut x, mut y, mut z } = *point;
                let mut a_z4 = self.lanes.zero;
                if let Some(a) = self.curve_a {
                    a_z4 = a.mul(z.square().square());
                }
                for remaining in (0..times).rev() {
                    let (twice_y, x_squared) = (y.add_lazy(y), x.square());
                    let twice_y_squared = twice_y.mul(y);
                    z = twice_y.mul(z);
                    let slope = match self.curve_a {
                        Some(_) => x_squared.add(x_squared).add_lazy(x_squared.add(a_z4)),
                        None => x_squared.add(x_squared).add_lazy(x_squared),
                    };
                    let four_y_squared = twice_y_squared.add_lazy(twice_y_squared);
                    let scaled_x = x.mul(four_y_squared);
                    let eight_y4 = twice_y_squared.mul(four_y_squared);
                    x = slope.square().sub(scaled_x.add(scaled_x));
                    y = slope.mul(scaled_x.sub_lazy(x)).sub(eight_y4);
                    if self.curve_a.is_some() && remaining > 0 {
                        a_z4 = a_z4.mul(eight_y4.add_lazy(eight_y4));
                    }
                }
                *point = Jacobian { x, y, z };
            },
        );
    }

    /// The points in affine form, unless some Z is zero.
    pub fn normalize(&self, points: &[Jacobian<P>]) -> Option<Vec<[P; 2]>> {
        let mut inverses = Vec::from_iter(points.iter().map(|point| point.z));
        self.lanes.invert_each(&mut inverses)?;
        let mut affine = Vec::with_capacity(points.len());
        self.lanes.enter(
            #[inline(always)]
            || {
                for (point, &inverse) in points.iter().zip(&inverses) {
                    let square = inverse.square();
                    affine.push([point.x.mul(square), point.y.mul(inverse).mul(square)]);
                }
            },
        );
        Some(affine)
    }
}
