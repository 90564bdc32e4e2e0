//! The two curves whose coordinates are the proof's own elements.

use tacit_circuit::r1cs::{self as inner, GRUMPKIN_SCALAR_BITS};

use super::{Bit, Builder, Value};

/// A point of Grumpkin, Noir's embedded curve. Infinity is (0, 0). Keep none beyond the run that made it.
#[derive(Clone)]
pub struct GrumpkinPoint(inner::GrumpkinPoint);

/// A point of Baby Jubjub, circomlib's curve. It may lie outside the subgroup of prime order, which has an
/// eighth of the points. Keep none beyond the run that made it.
#[derive(Clone)]
pub struct BabyJubjubPoint(pub(super) inner::BabyJubjubPoint);

macro_rules! points {
    ($($point:ident: $generator:literal),*) => {$(
        impl $point {
            #[doc = $generator]
            pub fn generator() -> Self {
                Self(inner::$point::generator())
            }

            /// x and y.
            pub fn coordinates(&self) -> [Value; 2] {
                self.0.coordinates().clone().map(Value)
            }

            /// The opposite point, for free.
            pub fn negated(&self) -> Self {
                Self(self.0.negated())
            }
        }
    )*};
}
points!(GrumpkinPoint: "Noir's generator.", BabyJubjubPoint: "circomlib's `Base8`, which generates the subgroup.");

impl Builder {
    /// Requires (x, y) to be on the curve, or (0, 0): six rows.
    pub fn grumpkin_point(&mut self, x: &Value, y: &Value) -> GrumpkinPoint {
        GrumpkinPoint(self.inner.grumpkin_point([&x.0, &y.0]))
    }

    /// The sum of any two points: 21 rows.
    pub fn grumpkin_add(&mut self, p: &GrumpkinPoint, q: &GrumpkinPoint) -> GrumpkinPoint {
        GrumpkinPoint(self.inner.grumpkin_add(&p.0, &q.0))
    }

    /// `point` times a `scalar` of up to 254 bits, which is required to be below the curve's order. A bit takes
    /// about three rows for a constant point, and else nine.
    pub fn grumpkin_multiply(&mut self, point: &GrumpkinPoint, scalar: &[Bit]) -> GrumpkinPoint {
        self.expect(
            scalar.len() <= GRUMPKIN_SCALAR_BITS,
            "a scalar of Grumpkin has at most 254 bits",
        );
        let bits = self.own_all(&scalar[..scalar.len().min(GRUMPKIN_SCALAR_BITS)]);
        GrumpkinPoint(self.inner.grumpkin_multiply(&point.0, &bits))
    }

    /// Requires (x, y) to be on the curve: three rows.
    pub fn baby_jubjub_point(&mut self, x: &Value, y: &Value) -> BabyJubjubPoint {
        BabyJubjubPoint(self.inner.baby_jubjub_point([&x.0, &y.0]))
    }

    /// The sum of any two points: six rows.
    pub fn baby_jubjub_add(&mut self, p: &BabyJubjubPoint, q: &BabyJubjubPoint) -> BabyJubjubPoint {
        BabyJubjubPoint(self.inner.baby_jubjub_add(&p.0, &q.0))
    }

    /// `point` times a `scalar` of up to 251 bits, which is required to be below the subgroup's order, so that
    /// a key has one scalar. A bit takes about seven rows for a constant point, and else 15.
    pub fn baby_jubjub_multiply(
        &mut self,
        point: &BabyJubjubPoint,
        scalar: &[Bit],
    ) -> BabyJubjubPoint {
        let most = num_bigint::BigUint::from(inner::BABY_JUBJUB_ORDER) - 1u8;
        self.expect(
            scalar.len() as u64 <= most.bits(),
            "a scalar of Baby Jubjub has at most 251 bits",
        );
        let bits = self.own_all(&scalar[..scalar.len().min(most.bits() as usize)]);
        self.inner.require_at_most(&bits, &most);
        BabyJubjubPoint(self.inner.baby_jubjub_multiply(&point.0, &bits))
    }

    /// The 254 bits of any value, as the one integer below the modulus that it stands for: about 410 rows.
    pub fn to_all_bits(&mut self, value: &Value) -> Vec<Bit> {
        let bits = self.inner.to_canonical_bits(&value.0);
        self.issue_all(bits)
    }
}
