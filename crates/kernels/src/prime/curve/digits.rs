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
pub fn digits(mut magnitude: impl BigInteger, width: usize) -> impl Iterator<Item = i16> {
    let (mut carry, width) = (0, width % 32);
    std::iter::repeat_with(move || {
        let words = magnitude.as_mut();
        let digit = (words[0] as i32 & ((1 << width) - 1)) + carry;
        for place in 0..words.len() {
            let above = words.get(place + 1).copied().unwrap_or(0);
            words[place] = ((u128::from(above) << 64 | u128::from(words[place])) >> width) as u64;
        }
        carry = (digit + (1 << (width - 1))) >> width;
        (digit - (carry << width)) as i16
    })
}

/// The same digits of many magnitudes, in a row of `stride` for each window. With half the radix added in every
/// window first, no digit waits for a carry.
pub fn write_rows<I: BigInteger>(
    rows: &mut [i16],
    stride: usize,
    magnitudes: &mut [I],
    width: usize,
) {
    let (windows, mut halves) = (rows.len() / stride, I::default());
    (1..windows)
        .map(|above| above * width - 1)
        .for_each(|bit| halves.as_mut()[bit / 64] |= 1 << (bit % 64));
    // Only a window that starts past the last limb can get a carry out of it.
    for (digit, magnitude) in rows[(windows - 1) * stride..].iter_mut().zip(&mut *magnitudes) {
        *digit = magnitude.add_with_carry(&halves).into();
    }
    for (window, row) in
        rows.chunks_exact_mut(stride).enumerate().take((64 * I::NUM_LIMBS).div_ceil(width))
    {
        // The last window takes the carry and is never negative.
        let half = if window + 1 < windows { 1 << (width - 1) } else { 0 };
        let byte = (window * width / 8).min(8 * I::NUM_LIMBS - 4);
        let shift = (window * width - 8 * byte) as u32;
        for (digit, magnitude) in row.iter_mut().zip(&*magnitudes) {
            let bytes: &[u8] = bytemuck::cast_slice(magnitude.as_ref());
            let bits = u32::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[byte..byte + 4]));
            *digit = ((bits >> shift & ((1 << width) - 1)) as i32 - half) as i16;
        }
    }
}
