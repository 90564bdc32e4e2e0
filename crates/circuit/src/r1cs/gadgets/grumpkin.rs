//! Grumpkin, y² = x³ − 17 over the proof's own field. Its order is prime, and infinity is written (0, 0).
//!
//! Only [`Builder::grumpkin_add`] takes any two points. Each bare chord says why its ends differ in x.

use ark_bn254::Fr;
use ark_ec::{AdditiveGroup, CurveGroup};
use ark_ff::{Field, PrimeField};
use ark_grumpkin::{Affine, Projective};
use num_bigint::BigUint;
use tacit_algebra::Arithmetic;

use super::Bit;
use crate::r1cs::{Builder, Linear};

/// The bits of the group's order.
pub const GRUMPKIN_SCALAR_BITS: usize = 254;
const WINDOW: usize = 3;

type Coordinates = [Linear<Fr>; 2];

/// A point that the rows hold on the curve, or at (0, 0).
#[derive(Clone)]
pub struct GrumpkinPoint {
    coordinates: Coordinates,
    is_infinity: Bit,
}

impl GrumpkinPoint {
    /// The sum of no points.
    pub fn infinity() -> Self {
        Self { coordinates: [Fr::ZERO; 2].map(Linear::from), is_infinity: Bit::constant(true) }
    }

    /// The generator that Noir uses, whose x is 1.
    pub fn generator() -> Self {
        Self::finite([ark_grumpkin::G_GENERATOR_X, ark_grumpkin::G_GENERATOR_Y].map(Linear::from))
    }

    /// The constant point with these coordinates, if they are constants and on the curve.
    pub fn constant([x, y]: [&Linear<Fr>; 2]) -> Option<Self> {
        let [x, y] = [x.as_constant()?, y.as_constant()?];
        (y.square() == x.square() * x - Fr::from(17)).then(|| Self::finite([x.into(), y.into()]))
    }

    /// x and y.
    pub fn coordinates(&self) -> &Coordinates {
        &self.coordinates
    }

    /// The opposite point, at no cost.
    pub fn negated(&self) -> Self {
        let [x, y] = self.coordinates.clone();
        Self { coordinates: [x, -y], ..*self }
    }

    fn finite(coordinates: Coordinates) -> Self {
        Self { coordinates, is_infinity: Bit::constant(false) }
    }
}

impl Builder<Fr> {
    /// Requires the coordinates to be a point: six rows. No point has y = 0, and with it only x = 0 passes.
    pub fn grumpkin_point(&mut self, [x, y]: [&Linear<Fr>; 2]) -> GrumpkinPoint {
        GrumpkinPoint::constant([x, y]).unwrap_or_else(|| {
            let is_infinity = self.is_zero(y);
            let [xx, yy] = [x, y].map(|coordinate| self.product(coordinate, coordinate));
            self.enforce(&xx, x, &(self.pack(&[!is_infinity]) * Fr::from(17) + &yy));
            GrumpkinPoint { coordinates: [x.clone(), y.clone()], is_infinity }
        })
    }

    /// p + q: 21 rows.
    pub fn grumpkin_add(&mut self, p: &GrumpkinPoint, q: &GrumpkinPoint) -> GrumpkinPoint {
        if let Some((_, other)) = [(p, q), (q, p)]
            .into_iter()
            .find(|(point, _)| point.is_infinity.as_constant() == Some(true))
        {
            return other.clone();
        }
        let ([px, py], [qx, qy]) = (&p.coordinates, &q.coordinates);
        let (run, rise) = (qx.clone() - px, qy.clone() - py);
        let is_vertical = self.is_zero(&run);
        let tangent_rise = self.product(px, px) * Fr::from(3);
        // At infinity the slope is not used, and the flag keeps its divisor from zero.
        let tangent_run = self.pack(&[p.is_infinity]) + py + py;
        let rise = self.select(is_vertical, &tangent_rise, &rise);
        let run = self.select(is_vertical, &tangent_run, &run);
        let slope = self.scope("slope", |builder| builder.quotient(&rise, &run));
        let sum = self.reflected(&slope, &p.coordinates, qx);

        let is_mirrored = self.is_zero(&(py.clone() + qy));
        let is_infinity = self.and_bits(is_vertical, is_mirrored);
        let are_finite = self.and_bits(!p.is_infinity, !q.is_infinity);
        let is_ordinary = self.and_bits(are_finite, !is_infinity);
        let coordinates = [0, 1].map(|axis| {
            let only_q = self.product(&self.pack(&[p.is_infinity]), &q.coordinates[axis]);
            let only_p = self.product(&self.pack(&[q.is_infinity]), &p.coordinates[axis]);
            self.mul_add(&self.pack(&[is_ordinary]), &sum[axis], &(only_q + &only_p))
        });
        GrumpkinPoint { coordinates, is_infinity }
    }

    /// `point` times the integer with up to 254 `bits`, which is required to be below the group's order, so
    /// that a multiple has one scalar. A bit takes two rows for a constant point, and else eight.
    pub fn grumpkin_multiply(&mut self, point: &GrumpkinPoint, bits: &[Bit]) -> GrumpkinPoint {
        assert!(bits.len() <= GRUMPKIN_SCALAR_BITS);
        let length =
            bits.iter().rposition(|bit| bit.as_constant() != Some(false)).map_or(0, |top| top + 1);
        let mut bits = bits[..length].to_vec();
        bits.resize(length.max(WINDOW + 1), Bit::constant(false));
        let order: BigUint = ark_grumpkin::Fr::MODULUS.into();
        self.scope("scalar", |builder| builder.require_at_most(&bits, &(order - 1u8)));
        match GrumpkinPoint::constant(point.coordinates.each_ref()) {
            Some(GrumpkinPoint { coordinates: [x, y], .. }) => {
                self.multiply_constant(Affine::new_unchecked(x.value, y.value).into(), &bits)
            }
            None => self.multiply_secret(point, &bits),
        }
    }

    /// Window i adds (digit + 2)·8^i times the base, and the last takes all the twos off again. Below the last,
    /// the sum so far is less than any entry, and both together are below the order.
    fn multiply_constant(&mut self, mut base: Projective, bits: &[Bit]) -> GrumpkinPoint {
        let last = (bits.len() - 1) / WINDOW;
        let (mut entries, mut twos) = (Vec::new(), Projective::ZERO);
        for window in 0..=last {
            let first = if window == last { -twos } else { base.double() };
            entries.extend(
                std::iter::successors(Some(first), |&entry| Some(entry + base)).take(1 << WINDOW),
            );
            twos += first;
            base = (0..WINDOW).fold(base, |base, _| base.double());
        }
        let entries =
            Projective::normalize_batch(&entries).into_iter().map(|entry| [entry.x, entry.y]);
        let entries = Vec::from_iter(entries);
        let mut chosen = Vec::from_iter(bits.chunks(WINDOW).zip(entries.chunks(1 << WINDOW)).map(
            |(digit, entries)| {
                self.select_constants(digit, digit.len().min(2), &entries[..1 << digit.len()])
            },
        ));
        let top = chosen.pop().expect("there are two windows or more");
        let low =
            chosen.into_iter().reduce(|sum, entry| self.chord(&sum, &entry)).expect("one is left");
        self.grumpkin_add(&GrumpkinPoint::finite(low), &GrumpkinPoint::finite(top))
    }

    /// Bit i + 1 adds or subtracts 2^i·P. The sum so far is an odd multiple below 2^i in magnitude, and both
    /// together are below 2^253. With the top power, that makes the next odd multiple of P.
    fn multiply_secret(&mut self, point: &GrumpkinPoint, bits: &[Bit]) -> GrumpkinPoint {
        let (flag, generator) =
            (self.pack(&[point.is_infinity]), GrumpkinPoint::generator().coordinates);
        let base =
            [0, 1].map(|axis| flag.clone() * generator[axis].value + &point.coordinates[axis]);
        let (mut power, mut sum) = (base.clone(), None);
        for &bit in &bits[1..] {
            let sign = self.pack(&[bit]) * Fr::from(2) + -Fr::ONE;
            let term = [power[0].clone(), self.product(&sign, &power[1])];
            sum = Some(sum.map_or(term.clone(), |sum| self.chord(&sum, &term)));
            let rise = self.product(&power[0], &power[0]) * Fr::from(3);
            let slope = self.quotient(&rise, &(power[1].clone() * Fr::from(2)));
            power = self.reflected(&slope, &power, &power[0]);
        }
        let sum = GrumpkinPoint::finite(sum.expect("there are two bits or more"));
        let odd = self.grumpkin_add(&sum, &GrumpkinPoint::finite(power));
        let excess = self.unless(bits[0], &GrumpkinPoint::finite(base));
        let multiple = self.grumpkin_add(&odd, &excess.negated());
        self.unless(point.is_infinity, &multiple)
    }

    /// Infinity if `condition` is set, and else `point`.
    fn unless(&mut self, condition: Bit, point: &GrumpkinPoint) -> GrumpkinPoint {
        let keeps = self.pack(&[!condition]);
        GrumpkinPoint {
            coordinates: point
                .coordinates
                .each_ref()
                .map(|coordinate| self.product(&keeps, coordinate)),
            is_infinity: !self.and_bits(!condition, !point.is_infinity),
        }
    }

    fn chord(&mut self, p: &Coordinates, q: &Coordinates) -> Coordinates {
        let slope = self.quotient(&(q[1].clone() - &p[1]), &(q[0].clone() - &p[0]));
        self.reflected(&slope, p, &q[0])
    }

    /// The opposite of the third point on the line through a point, which also meets the curve at `other_x`.
    fn reflected(
        &mut self,
        slope: &Linear<Fr>,
        [x, y]: &Coordinates,
        other_x: &Linear<Fr>,
    ) -> Coordinates {
        let third = self.mul_add(slope, slope, &-(x.clone() + other_x));
        let height = self.mul_add(slope, &(x.clone() - &third), &-y.clone());
        [third, height]
    }
}
