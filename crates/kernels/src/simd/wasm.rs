//! WebAssembly's SIMD128, which has neither AES nor carry-less products.
//!
//! AES's S-box is an inversion in GF(2^4)², by lookups in vectors of 16 bytes (Hamburg, 2009). No
//! address depends on the data. Between rounds the state stays in that field's coordinates.

use std::arch::wasm32::*;

use bytemuck::{cast, must_cast};

use super::{Simd, load_and_store, tower};
use crate::Block;

/// The module was compiled for SIMD128, so the engine that runs it has that.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

const CONSTANT: v128 = must_cast([tower::CONSTANT; 16]);
const SUBSTITUTED: [[v128; 2]; 3] = must_cast(tower::SUBSTITUTED);
const EVERY_FOURTH_BIT: [v128; 4] = must_cast([[0x11u8; 16], [0x22; 16], [0x44; 16], [0x88; 16]]);

/// The sum of two tables' entries.
#[inline(always)]
fn combine([first, second]: [v128; 2], [a, b]: [v128; 2]) -> v128 {
    v128_xor(i8x16_swizzle(first, a), i8x16_swizzle(second, b))
}

/// Each byte of a column takes the value of the one so many rows below it.
#[inline(always)]
fn rotate_rows(state: v128, rows: u32) -> v128 {
    v128_or(u32x4_shr(state, 8 * rows), u32x4_shl(state, 32 - 8 * rows))
}

#[inline(always)]
fn nibbles(bytes: v128) -> [v128; 2] {
    [v128_and(bytes, u8x16_splat(15)), v128_and(u16x8_shr(bytes, 4), u8x16_splat(15))]
}

#[inline(always)]
fn to_tower(bytes: v128) -> v128 {
    combine(cast(tower::INTO), nibbles(bytes))
}

/// ShiftRows, and then the two nibbles that each byte's inverse is a sum of lookups by.
#[inline(always)]
fn invert(state: v128) -> [v128; 2] {
    let [k, i] = nibbles(i8x16_shuffle::<0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11>(
        state, state,
    ));
    let j = v128_xor(i, k);
    let shared = i8x16_swizzle(cast(tower::SCALED_INVERSE), k);
    let inverse = cast(tower::INVERSE);
    let half = |own, other| {
        v128_xor(i8x16_swizzle(inverse, v128_xor(i8x16_swizzle(inverse, own), shared)), other)
    };
    [half(i, j), half(j, i)]
}

/// The carry-less products of the first two 32-bit lanes. A product of every fourth bit adds at most
/// eight ones in a place, so its carries never reach the next place that matters.
#[inline(always)]
fn clmul_32(a: v128, b: v128) -> v128 {
    let teeth = |value| EVERY_FOURTH_BIT.map(|comb| v128_and(value, comb));
    let (a, b, mut product) = (teeth(a), teeth(b), u64x2_splat(0));
    for place in 0..4 {
        let term = |i: usize| u64x2_extmul_low_u32x4(a[i], b[(4 + place - i) % 4]);
        let sum = v128_xor(v128_xor(term(0), term(1)), v128_xor(term(2), term(3)));
        product = v128_or(product, v128_and(sum, EVERY_FOURTH_BIT[place]));
    }
    product
}

impl Simd for Simd128 {
    type Vector = v128;
    const LANES: usize = 1;

    load_and_store!();

    #[inline(always)]
    fn splat(self, block: &Block) -> v128 {
        cast(*block)
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> v128 {
        // Were the mask visibly 0 or −1, the compiler could turn it into a branch.
        u64x2_splat(std::hint::black_box((bits & 1).wrapping_neg()))
    }

    #[inline(always)]
    fn xor(self, a: v128, b: v128) -> v128 {
        v128_xor(a, b)
    }

    #[inline(always)]
    fn and(self, a: v128, b: v128) -> v128 {
        v128_and(a, b)
    }

    #[inline(always)]
    fn add_32(self, a: v128, b: v128) -> v128 {
        u32x4_add(a, b)
    }

    #[inline(always)]
    fn shift_left_32(self, a: v128, bits: i32) -> v128 {
        u32x4_shl(a, bits as u32)
    }

    #[inline(always)]
    fn shift_right_32(self, a: v128, bits: i32) -> v128 {
        u32x4_shr(a, bits as u32)
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: v128, order: [u8; 16]) -> v128 {
        i8x16_swizzle(a, cast(order))
    }

    #[inline(always)]
    fn zip_8(self, a: v128, b: v128) -> [v128; 2] {
        [
            i8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            i8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
        ]
    }

    #[inline(always)]
    fn zip_32(self, a: v128, b: v128) -> [v128; 2] {
        [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)]
    }

    #[inline(always)]
    fn zip_64(self, a: v128, b: v128) -> [v128; 2] {
        [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)]
    }

    /// Karatsuba's three products of 32 bits.
    #[inline]
    fn clmul_low(self, a: v128, b: v128) -> v128 {
        let folded = |value| v128_xor(value, u64x2_shr(value, 32));
        let ends = clmul_32(a, b);
        let middle = v128_xor(
            clmul_32(folded(a), folded(b)),
            v128_xor(ends, u64x2_shuffle::<1, 0>(ends, ends)),
        );
        v128_xor(ends, u32x4_shuffle::<4, 0, 1, 4>(middle, u64x2_splat(0)))
    }

    #[inline(always)]
    fn clmul_high(self, a: v128, b: v128) -> v128 {
        self.clmul_low(u64x2_shuffle::<1, 1>(a, a), u64x2_shuffle::<1, 1>(b, b))
    }

    #[inline(always)]
    fn overflow_of_high(self, a: v128) -> v128 {
        let high = u64x2_shuffle::<1, 1>(a, a);
        let kept = v128_xor(
            v128_xor(high, u64x2_shl(high, 1)),
            v128_xor(u64x2_shl(high, 2), u64x2_shl(high, 7)),
        );
        let carried =
            v128_xor(u64x2_shr(high, 63), v128_xor(u64x2_shr(high, 62), u64x2_shr(high, 57)));
        u64x2_shuffle::<0, 2>(kept, carried)
    }

    #[inline(always)]
    fn aes_first(self, state: v128, key: v128) -> v128 {
        to_tower(v128_xor(state, key))
    }

    /// MixColumns leaves the S-box's constant as it is, so that goes in with the key.
    #[inline(always)]
    fn aes_middle(self, state: v128, key: v128) -> v128 {
        let inverse = invert(state);
        let (once, twice) = (combine(SUBSTITUTED[0], inverse), combine(SUBSTITUTED[1], inverse));
        let next = rotate_rows(once, 1);
        let pair = v128_xor(once, next);
        let opposite = u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(pair, pair);
        let others = v128_xor(v128_xor(next, opposite), self.aes_first(CONSTANT, key));
        v128_xor(v128_xor(twice, rotate_rows(twice, 1)), others)
    }

    #[inline(always)]
    fn aes_last(self, state: v128, key: v128) -> v128 {
        v128_xor(combine(SUBSTITUTED[2], invert(state)), v128_xor(key, CONSTANT))
    }

    #[inline(always)]
    fn aes_substitute(self, state: v128, key: v128) -> v128 {
        self.aes_last(to_tower(state), key)
    }
}
