//! Sums of scalars times short integers, which take a quarter of a product each and one reduction in all.
//! They are linear, so a scalar's limbs stay in Montgomery form.

use ark_bn254::Fr;
use ark_ff::{BigInt, BigInteger, PrimeField};

use tacit_kernels::words::hidden;

use crate::Scalar;

/// A short integer's magnitude has at most this many bits.
const BITS: u32 = 48;
/// The most terms of one [`Sum`].
pub const MOST_TERMS: usize = 128;
const MODULUS: [u64; 4] = Fr::MODULUS.0;

/// `coefficient` as a short integer, or 0 if it is none.
pub fn integer(coefficient: Fr) -> i64 {
    let mut integer = coefficient.into_bigint();
    let is_negative = integer > Fr::MODULUS_MINUS_ONE_DIV_TWO;
    if is_negative {
        let positive = std::mem::replace(&mut integer, Fr::MODULUS);
        integer.sub_with_borrow(&positive);
    }
    let magnitude = if integer.num_bits() <= BITS { integer.0[0] as i64 } else { 0 };
    if is_negative { -magnitude } else { magnitude }
}

/// A sum in registers. For a negative factor it takes the value's complement, 2^256 − 1 − value.
pub struct Sum {
    low: [u64; 4],
    top: u64,
    /// The magnitudes of the negative factors.
    negative: u64,
}

impl Sum {
    /// A multiple of the modulus that outweighs any negative sum.
    pub const ZERO: Self = {
        const SHIFT: u32 = BITS + MOST_TERMS.ilog2();
        let [a, b, c, d] = MODULUS;
        let low = [
            a << SHIFT,
            b << SHIFT | a >> (64 - SHIFT),
            c << SHIFT | b >> (64 - SHIFT),
            d << SHIFT | c >> (64 - SHIFT),
        ];
        Self { low, top: d >> (64 - SHIFT), negative: 0 }
    };

    #[inline(always)]
    pub fn add(&mut self, factor: i64, value: &Scalar) {
        let (sign, magnitude) = ((factor >> 63) as u64, factor.unsigned_abs());
        self.top += add_product(&mut self.low, magnitude, sign, value);
        self.negative += magnitude & sign;
    }

    #[inline(always)]
    pub fn finish(mut self) -> Scalar {
        let mut carry = self.negative;
        for limb in &mut self.low {
            let overflows;
            (*limb, overflows) = limb.overflowing_add(carry);
            carry = overflows.into();
        }
        reduce(self.low, self.top + carry - self.negative)
    }
}

/// Adds `factor` times `value`, each limb of which is first XORed with `flip`, and gives the carry.
#[inline(always)]
fn add_product(sum: &mut [u64; 4], factor: u64, flip: u64, value: &Scalar) -> u64 {
    let mut carry = 0;
    for (sum, &limb) in sum.iter_mut().zip(&value.0.0.0) {
        // In plain sight, the limbs would be moved through vector registers, at twice the time.
        (*sum, carry) = (hidden(limb) ^ flip).carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// Adds `factor` times `value` to a sum in memory, whose `low` limbs need not be reduced.
#[inline(always)]
pub fn accumulate(low: &mut Scalar, top: &mut u64, factor: u64, value: &Scalar) {
    *top += add_product(&mut low.0.0.0, factor, 0, value);
    if *top >> 57 != 0 {
        *low = reduce(low.0.0.0, std::mem::take(top));
    }
}

/// Barrett's reduction, for a `top` limb below 2^58. The quotient is short by less than 2.
#[inline(always)]
pub fn reduce(mut limbs: [u64; 4], top: u64) -> Scalar {
    const RECIPROCAL: u128 = (1 << 125) / (MODULUS[3] as u128 + 1);
    let quotient = ((u128::from(top << 6 | limbs[3] >> 58) * RECIPROCAL) >> 67) as u64;
    const NEGATED: [u64; 4] = [!MODULUS[0] + 1, !MODULUS[1], !MODULUS[2], !MODULUS[3]];
    let mut carry = 0;
    for (limb, negated) in limbs.iter_mut().zip(NEGATED) {
        (*limb, carry) = negated.carrying_mul_add(quotient, *limb, carry);
    }
    // A sum is reduced from below twice the modulus.
    Scalar::from(Fr::new_unchecked(BigInt(limbs))) + Scalar::ZERO
}

#[cfg(test)]
mod tests {
    use ark_ff::Field;

    use super::*;

    #[test]
    fn sums_are_right_at_the_ends_of_their_ranges() {
        let largest = (1 << BITS) - 1;
        assert_eq!(
            [largest, -largest, largest + 1].map(|value| integer(value.into())),
            [largest, -largest, 0]
        );
        let highest = -Fr::new_unchecked(1u8.into());
        for value in
            (0..99).map(|power| Fr::from(7).pow([power])).chain([highest, -highest, 0.into()])
        {
            for factor in [1, -1, 12_345, largest, -largest] {
                let mut sum = Sum::ZERO;
                (0..MOST_TERMS).for_each(|_| sum.add(factor, &value.into()));
                assert_eq!(sum.finish().0, value * Fr::from(factor * MOST_TERMS as i64));
            }
            let (mut low, mut top) = (Scalar::ZERO, 0);
            (0..9000).for_each(|_| accumulate(&mut low, &mut top, largest as u64, &value.into()));
            assert_eq!(reduce(low.0.0.0, top).0, value * Fr::from(9000 * largest));
        }
    }
}
