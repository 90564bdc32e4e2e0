//! Scalars as signed digits, which halves the buckets or table entries that a window needs.

use ark_ff::{BigInteger, PrimeField};

/// The widest window, whose digits still fit an `i16`.
pub const MAX_WIDTH: usize = 16;

/// The smaller of a scalar and its negation, and whether that is the negation.
#[inline]
pub fn magnitude<F: PrimeField>(scalar: &F::BigInt) -> (F::BigInt, bool) {
    let mut negation = F::MODULUS;
    negation.sub_with_borrow(scalar);
    // A comparison would stop at the first limb that differs.
    let is_negative = { negation }.sub_with_borrow(scalar);
    crate::words::replace_if(negation.as_mut(), !is_negative, scalar.as_ref());
    (negation, is_negative)
}

/// The windows of `width` bits that cover a magnitude of `bits` bits and its last carry.
pub fn windows(bits: usize, width: usize) -> usize {
    (bits + 2).div_ceil(width)
}

/// The digits of a magnitude, lowest first, each from −2^(width − 1) to just below 2^(width − 1).
#[inline]
pub fn digits(magnitude: &[u64], width: usize) -> impl Iterator<Item = i16> {
    let word = |index: usize| u128::from(magnitude.get(index).copied().unwrap_or(0));
    (0..).step_by(width).scan(0, move |carry, bit: usize| {
        let window =
            ((word(bit / 64) | word(bit / 64 + 1) << 64) >> (bit % 64)) as i32 & ((1 << width) - 1);
        let digit = window + *carry;
        *carry = (digit + (1 << (width - 1))) >> width;
        Some((digit - (*carry << width)) as i16)
    })
}
