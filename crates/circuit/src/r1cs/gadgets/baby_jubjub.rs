//! Baby Jubjub (EIP-2494), a·x² + y² = 1 + d·x²·y² over the proof's own field, and circomlib's EdDSA on it.
//!
//! a is a square and d is not, so no sum of points of the curve divides by zero.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, MontFp};
use tacit_algebra::FieldHash;

use super::Bit;
use crate::r1cs::{Builder, Linear};

const A: Fr = MontFp!("168700");
const D: Fr = MontFp!("168696");
/// The generator of the subgroup of prime order, which has an eighth of the points.
const BASE: [Fr; 2] = [
    MontFp!("5299619240641551281634865583518297030282874472190772894086521144482721001553"),
    MontFp!("16950150798460657717958625567821834550301663161624707787222815936182638968203"),
];
/// The order of that subgroup.
pub const BABY_JUBJUB_ORDER: Fr =
    MontFp!("2736030358979909402780800718157159386076813972158567259200215660948447373041");
const ORDER_BITS: usize = 251;

/// A point that the rows hold on the curve. It may be outside the subgroup.
#[derive(Clone)]
pub struct BabyJubjubPoint([Linear<Fr>; 2]);

impl BabyJubjubPoint {
    /// circomlib's `Base8`.
    pub fn generator() -> Self {
        Self(BASE.map(Linear::from))
    }

    /// x and y.
    pub fn coordinates(&self) -> &[Linear<Fr>; 2] {
        &self.0
    }

    /// The opposite point, at no cost.
    pub fn negated(&self) -> Self {
        Self([-self.0[0].clone(), self.0[1].clone()])
    }

    fn identity() -> Self {
        Self([Fr::ZERO, Fr::ONE].map(Linear::from))
    }
}

impl Builder<Fr> {
    /// Requires the coordinates to be a point: three rows.
    pub fn baby_jubjub_point(&mut self, [x, y]: [&Linear<Fr>; 2]) -> BabyJubjubPoint {
        let [xx, yy] = [x, y].map(|coordinate| self.product(coordinate, coordinate));
        self.enforce(&(xx.clone() * D), &yy, &(xx * A + &yy + -Fr::ONE));
        BabyJubjubPoint([x.clone(), y.clone()])
    }

    /// p + q: six rows, or none for constants.
    pub fn baby_jubjub_add(&mut self, p: &BabyJubjubPoint, q: &BabyJubjubPoint) -> BabyJubjubPoint {
        let ([px, py], [qx, qy]) = (&p.0, &q.0);
        let (first, second) = (self.product(px, qy), self.product(py, qx));
        let mixed = self.product(&(px.clone() * -A + py), &(qx.clone() + qy));
        let twist = self.product(&first, &second) * D;
        let fractions = [
            (first.clone() + &second, twist.clone() + Fr::ONE),
            (first * A + &mixed - &second, -twist + Fr::ONE),
        ];
        BabyJubjubPoint(fractions.map(|(dividend, divisor)| {
            match divisor.as_constant().and_then(|divisor| divisor.inverse()) {
                Some(inverse) => dividend * inverse,
                None => self.quotient(&dividend, &divisor),
            }
        }))
    }

    /// `point` times the integer with these bits. A bit takes six rows for a constant point, and else 14.
    pub fn baby_jubjub_multiply(
        &mut self,
        point: &BabyJubjubPoint,
        bits: &[Bit],
    ) -> BabyJubjubPoint {
        let identity = BabyJubjubPoint::identity();
        let (mut sum, mut power) = (identity.clone(), point.clone());
        for (place, &bit) in bits.iter().enumerate() {
            if place > 0 {
                power = self.baby_jubjub_add(&power, &power);
            }
            let term = [0, 1].map(|axis| self.select(bit, &power.0[axis], &identity.0[axis]));
            sum = self.baby_jubjub_add(&sum, &BabyJubjubPoint(term));
        }
        sum
    }

    /// Requires S·B = R + 8·Poseidon(R, key, message)·key, with S below the order and a key of large order.
    pub fn require_eddsa(
        &mut self,
        key: &BabyJubjubPoint,
        (nonce, response): (&BabyJubjubPoint, &Linear<Fr>),
        message: &Linear<Fr>,
    ) {
        let response = self.scope("response", |builder| {
            let bits = builder.to_bits(response, ORDER_BITS);
            builder.require_at_most(&bits, &(BABY_JUBJUB_ORDER - Fr::ONE).into());
            bits
        });
        let cleared = self.scope("key", |builder| {
            let cleared =
                (0..3).fold(key.clone(), |point, _| builder.baby_jubjub_add(&point, &point));
            builder.quotient(&Fr::ONE.into(), &cleared.0[0]);
            cleared
        });
        let hashed = [&nonce.0[..], &key.0, std::slice::from_ref(message)].concat();
        let challenge = FieldHash::Poseidon.digest(self, &hashed);
        let challenge = self.to_canonical_bits(&challenge);
        let left = self.baby_jubjub_multiply(&BabyJubjubPoint::generator(), &response);
        let multiple = self.baby_jubjub_multiply(&cleared, &challenge);
        let right = self.baby_jubjub_add(nonce, &multiple);
        self.scope("equation", |builder| {
            left.0.iter().zip(&right.0).for_each(|(left, right)| builder.enforce_equal(left, right))
        });
    }
}
