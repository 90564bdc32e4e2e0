//! 29-bit limbs in two of WebAssembly's vectors. A product takes two lanes at a time.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::short_limbs::{BITS, MASK, for_each_limb};
use super::{Mask, Modulus, Vector};

#[derive(Clone, Copy)]
pub struct Simd128([v128; 2]);

impl Simd128 {
    #[inline(always)]
    fn with(self, other: Self, operation: impl Fn(v128, v128) -> v128) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }

    #[inline(always)]
    fn chosen(self, mask: Self, other: Self) -> Self {
        Self([
            v128_bitselect(other.0[0], self.0[0], mask.0[0]),
            v128_bitselect(other.0[1], self.0[1], mask.0[1]),
        ])
    }
}

/// Implements methods that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) $(-> $result)? $body
    )*};
}

impl Vector for Simd128 {
    const BITS: usize = BITS as usize;
    const WORD_BITS: usize = 32;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// A download is smaller with calls, and engines compile it sooner.
    #[inline(never)]
    fn operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        work(a, b)
    }

    inlined! {
        fn detect() -> Option<Self> { Some(Self([u32x4_splat(0); 2])) }
        fn splat(self, limb: u64) -> Self { Self([u32x4_splat(limb as u32); 2]) }
        fn load(self, words: &[[u8; 8]]) -> Self {
            let mut vectors = self.splat(0).0;
            let count = words.len().min(4);
            cast_slice_mut(&mut vectors)[..count].copy_from_slice(&words[..count]);
            Self(vectors)
        }
        fn store(self, words: &mut [[u8; 8]]) {
            let count = words.len().min(4);
            words[..count].copy_from_slice(&cast_slice(&self.0)[..count]);
        }
        fn transpose(rows: [Self; 8]) -> [Self; 8] {
            let mut columns = rows;
            for (from, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let row = |index: usize| rows[4 * from + index].0[half];
                let zip = |a, b| [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)];
                let (upper, lower) = (zip(row(0), row(1)), zip(row(2), row(3)));
                for pair in 0..2 {
                    columns[4 * half + 2 * pair].0[from] = u64x2_shuffle::<0, 2>(upper[pair], lower[pair]);
                    columns[4 * half + 2 * pair + 1].0[from] = u64x2_shuffle::<1, 3>(upper[pair], lower[pair]);
                }
            }
            columns
        }
        fn add(self, other: Self) -> Self { self.with(other, |a, b| u32x4_add(a, b)) }
        fn sub(self, other: Self) -> Self { self.with(other, |a, b| u32x4_sub(a, b)) }
        fn and(self, other: Self) -> Self { self.with(other, |a, b| v128_and(a, b)) }
        fn or(self, other: Self) -> Self { self.with(other, |a, b| v128_or(a, b)) }
        fn shift_left(self, bits: usize) -> Self { self.with(self, |a, _| u32x4_shl(a, bits as u32)) }
        fn shift_right(self, bits: usize) -> Self { self.with(self, |a, _| u32x4_shr(a, bits as u32)) }
        fn carry(self) -> Self { self.with(self, |a, _| i32x4_shr(a, BITS as u32)) }
        fn blend(self, lanes: Mask, other: Self) -> Self {
            let places = Self(cast([1u32, 2, 4, 8, 16, 32, 64, 128]));
            self.chosen(places.with(places.and(self.splat(lanes.into())), |a, b| u32x4_eq(a, b)), other)
        }
        fn blend_by_sign(self, sign: Self, other: Self) -> Self { self.chosen(sign.with(sign, |a, _| i32x4_shr(a, 31)), other) }
        fn zero_lanes(self) -> Mask {
            let [low, high] = self.with(self.splat(0), |a, b| u32x4_eq(a, b)).0;
            u32x4_bitmask(low) | u32x4_bitmask(high) << 4
        }
    }

    #[inline(never)]
    fn product<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
        a: &[Self; L],
        b: &[Self; L],
    ) -> [Self; L] {
        let mut result = *a;
        for pair in 0..4 {
            let (mut x, mut y) = ([Pair(a[0].0[0]); L], [Pair(a[0].0[0]); L]);
            for_each_limb!(i in L {
                (x[i].0, y[i].0) = (u64x2_splat(cast_slice(&a[i].0)[pair]), u64x2_splat(cast_slice(&b[i].0)[pair]));
            });
            let product = montgomery::<M, L, IS_SQUARE>(x, y);
            for_each_limb!(i in L {
                cast_slice_mut(&mut result[i].0)[pair] = u64x2_extract_lane::<0>(product[i].factor().0);
            });
        }
        result
    }
}

/// Two sums of 64 bits, or two factors in the first two lanes of 32.
#[derive(Clone, Copy)]
struct Pair(v128);

impl Pair {
    inlined! {
        fn constant(self, value: i64) -> Self { Self(i32x4_splat(value as i32)) }
        fn plus(self, other: Self) -> Self { Self(i64x2_add(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(i64x2_extmul_low_i32x4(self.0, other.0)) }
        fn limb(self) -> Self { Self(v128_and(self.0, i64x2_splat(MASK))) }
        fn carry(self) -> Self { Self(i64x2_shr(self.0, BITS as u32)) }
        fn factor(self) -> Self { Self(u32x4_shuffle::<0, 2, 0, 2>(self.0, self.0)) }
    }
}

/// Works out a column at a time, so that one sum is live. It has at most 28 products below 2^58.
#[inline(always)]
#[allow(unused_assignments, reason = "the last column has no carry")]
fn montgomery<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: [Pair; L],
    b: [Pair; L],
) -> [Pair; L] {
    let zero = a[0].constant(0);
    let (mut multiples, mut result, mut carry) = ([zero; L], [zero; L], zero);
    for_each_limb!(i in L {
        let sum = column::<M, L, IS_SQUARE>(&a, &b, &multiples, i).plus(carry);
        multiples[i] = sum.factor().times(zero.constant(M::INVERSE as i64)).limb().factor();
        carry = sum.plus(multiples[i].times(zero.constant(M::BALANCED[0]))).carry();
    });
    for_each_limb!(i in L {
        let sum = column::<M, L, IS_SQUARE>(&a, &b, &multiples, L + i).plus(carry);
        (result[i], carry) = (sum.limb(), sum.carry());
    });
    result
}

/// A column of a·b plus the earlier multiples of the modulus.
#[inline(always)]
fn column<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: &[Pair; L],
    b: &[Pair; L],
    multiples: &[Pair; L],
    index: usize,
) -> Pair {
    let mut sum = a[0].constant(0);
    for_each_limb!(i in L {
        let j = index.wrapping_sub(i);
        if j < L && !(IS_SQUARE && i > j) {
            sum = sum.plus(a[i].times(if !IS_SQUARE { b[j] } else if i == j { a[j] } else { a[j].plus(a[j]) }));
        }
        if (1..L).contains(&j) && M::BALANCED[j] != 0 {
            sum = sum.plus(multiples[i].times(sum.constant(M::BALANCED[j])));
        }
    });
    sum
}
