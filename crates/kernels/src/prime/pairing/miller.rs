//! The Miller loop of the optimal ate pairing (Vercauteren, 2010, §4), for a pair in each lane.
//!
//! A point (x, y) of the twist stands for (x·w², y·w³). The line through it of slope λ has the value
//! y_P − λ·x_P·w + (λx − y)·w³ at P. Any factor from Fq2 dies in the final exponentiation, so none is divided out.

use ark_bn254::{Config, Fq, Fq2, Fq12, G1Affine, G2Affine, g2};
use ark_ec::bn::BnConfig;
use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::Field;

use super::tower::{Complex, Dodecic, Tower};
use crate::prime::field::Packed;

/// The coefficients of y_P, of −x_P·w and of w³.
pub type Line<P> = [Complex<P>; 3];

/// X, Y and Z, for the point (X/Z, Y/Z).
type Homogeneous<P> = [Complex<P>; 3];

/// The signed digits of 6x + 2 below its first, highest first.
fn digits() -> impl Iterator<Item = i8> {
    Config::ATE_LOOP_COUNT.iter().rev().skip(1).copied()
}

/// The power q of both coordinates, as a point of the twist.
fn frobenius(point: &G2Affine) -> G2Affine {
    let conjugate = |value: Fq2| Fq2::new(value.c0, -value.c1);
    G2Affine::new_unchecked(
        conjugate(point.x) * Config::TWIST_MUL_BY_Q_X,
        conjugate(point.y) * Config::TWIST_MUL_BY_Q_Y,
    )
}

impl<P: Packed<Scalar = Fq>> Tower<P> {
    /// Every line of the loop, for a point of G2 in each lane. None is infinity, and the last fills the lanes.
    pub fn lines(&self, points: &[G2Affine]) -> Vec<Line<P>> {
        let load = |points: &[G2Affine]| {
            let filled = || (0..).map(|lane| points[(points.len() - 1).min(lane)]);
            [self.load(filled().map(|point| point.x)), self.load(filled().map(|point| point.y))]
        };
        let [x, y] = load(points);
        let three_b = self.load(std::iter::repeat(g2::Config::COEFF_B * Fq2::from(3)));
        let (mut point, mut lines) =
            ([x, y, self.load(std::iter::repeat(Fq2::ONE))], Vec::with_capacity(96));
        for digit in digits() {
            lines.push(self.double(&mut point, &three_b));
            if digit != 0 {
                lines.push(
                    self.add_point(&mut point, &[x, if digit > 0 { y } else { self.negate(&y) }]),
                );
            }
        }
        let once = Vec::from_iter(points.iter().map(frobenius));
        let minus_twice = Vec::from_iter(once.iter().map(|point| -frobenius(point)));
        lines.extend([once, minus_twice].map(|points| self.add_point(&mut point, &load(&points))));
        lines
    }

    /// The product of the loops of all lanes, for points of G1 with the lines of their partners.
    pub fn miller_loop(&self, groups: &[(&[G1Affine], &[Line<P>])]) -> Fq12 {
        // At (0, 0), in a spare lane, a line lies in a subfield and comes to nothing.
        let coordinates = Vec::from_iter(groups.iter().map(|(points, _)| {
            self.load(points.iter().map(|point| Fq2::new(point.y, -point.x))).0
        }));
        let mut next = 0..;
        let mut multiply = |f: &mut Dodecic<P>| {
            let step = next.next().expect("the range has no end");
            for ((_, lines), [y, minus_x]) in groups.iter().zip(&coordinates) {
                let [constant, linear, cubic] = &lines[step];
                *f = self.mul_by_line(
                    f,
                    [&self.scale(constant, y), &self.scale(linear, minus_x), cubic],
                );
            }
        };
        let mut f = self.splat(&Fq12::ONE);
        for digit in digits() {
            f = self.square_dodecic(&f);
            (0..=digit.unsigned_abs()).for_each(|_| multiply(&mut f));
        }
        (0..2).for_each(|_| multiply(&mut f));
        self.store(&f).reduce(|product, lane| product * lane).expect("there is a lane")
    }

    /// Doubles the point, and gives its tangent times 2YZ (Costello, Lange and Naehrig, 2010, §5).
    fn double(&self, point: &mut Homogeneous<P>, three_b: &Complex<P>) -> Line<P> {
        let twice = |value: &Complex<P>| self.add(value, value);
        let thrice = |value: &Complex<P>| self.add(&twice(value), value);
        let [x, y, z] = &*point;
        let (y_squared, twice_y) = (self.square(y), twice(y));
        let (run, rise) = (self.mul(&twice_y, z), thrice(&self.square(x)));
        let shift = self.mul(three_b, &self.square(z));
        let three_shifts = thrice(&shift);
        *point = [
            self.mul(&self.mul(&twice_y, x), &self.sub(&y_squared, &three_shifts)),
            self.sub(
                &self.square(&self.add(&y_squared, &three_shifts)),
                &thrice(&self.square(&twice(&shift))),
            ),
            self.mul(&twice(&y_squared), &twice(&run)),
        ];
        [run, rise, self.sub(&y_squared, &shift)]
    }

    /// Adds an affine point with another x, and gives their chord times its run.
    fn add_point(
        &self,
        point: &mut Homogeneous<P>,
        [other_x, other_y]: &[Complex<P>; 2],
    ) -> Line<P> {
        let [x, y, z] = &*point;
        let (run, rise) = (self.sub(x, &self.mul(other_x, z)), self.sub(y, &self.mul(other_y, z)));
        let run_squared = self.square(&run);
        let (run_cubed, scaled_x) = (self.mul(&run, &run_squared), self.mul(x, &run_squared));
        let sum_x = self.add(&run_cubed, &self.mul(z, &self.square(&rise)));
        let sum_x = self.sub(&self.sub(&sum_x, &scaled_x), &scaled_x);
        *point = [
            self.mul(&run, &sum_x),
            self.sub(&self.mul(&rise, &self.sub(&scaled_x, &sum_x)), &self.mul(y, &run_cubed)),
            self.mul(z, &run_cubed),
        ];
        [run, rise, self.sub(&self.mul(&rise, other_x), &self.mul(&run, other_y))]
    }
}
