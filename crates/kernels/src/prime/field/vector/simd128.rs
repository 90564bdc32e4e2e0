//! 29-bit limbs in two of WebAssembly's vectors. A product takes two lanes at a time.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::super::unrolled::for_each_limb;
use super::by_columns::{self, Limbs};
use super::short_limbs::BITS;
use super::{Mask, Modulus, Table, Vector};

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

    #[inline(always)]
    fn short_operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        self.operation(a, b, work)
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
        fn spread(&self, lane: usize) -> Self { Self([u32x4_splat(cast_slice(&self.0)[lane]); 2]) }
        fn zero_lanes(self) -> Mask {
            let [low, high] = self.with(self.splat(0), |a, b| u32x4_eq(a, b)).0;
            u32x4_bitmask(low) | u32x4_bitmask(high) << 4
        }
    }

    #[inline(never)]
    fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
        a: [&[Self; L]; K],
        b: [&[Self; L]; K],
    ) -> [Self; L] {
        by_pairs(
            #[inline(always)]
            |pair| {
                let (mut x, mut y) = ([[Pair::constant(0); L]; K], [[Pair::constant(0); L]; K]);
                for k in 0..K {
                    (x[k], y[k]) = (Pair::of(a[k], pair), Pair::of(b[k], pair));
                }
                by_columns::products::<Pair, M, L, K, IS_SQUARE>(&x, &y)
            },
        )
    }

    #[inline(never)]
    fn product_by_table<M: Modulus<L>, const L: usize>(
        a: &[Self; L],
        table: Table<'_, Self, L>,
    ) -> [Self; L] {
        by_pairs(
            #[inline(always)]
            |pair| {
                by_columns::product_by_table::<Pair, M, L>(
                    &Pair::of(a, pair),
                    #[inline(always)]
                    |row, limb| Pair(table.entry(row, limb).0[0]),
                )
            },
        )
    }
}

#[inline(always)]
fn by_pairs<const L: usize>(product: impl Fn(usize) -> [Pair; L]) -> [Simd128; L] {
    let mut result = [Simd128([u32x4_splat(0); 2]); L];
    for pair in 0..4 {
        let limbs = product(pair);
        for_each_limb!(i in L { cast_slice_mut(&mut result[i].0)[pair] = u64x2_extract_lane::<0>(limbs[i].0) });
    }
    result
}

/// Two factors, in the first two lanes of 32 bits.
#[derive(Clone, Copy)]
struct Pair(v128);

impl Pair {
    #[inline(always)]
    fn of<const L: usize>(element: &[Simd128; L], pair: usize) -> [Self; L] {
        let mut limbs = [Self::constant(0); L];
        for_each_limb!(i in L { limbs[i].0 = u64x2_splat(cast_slice(&element[i].0)[pair]) });
        limbs
    }
}

impl Limbs for Pair {
    type Sums = v128;

    inlined! {
        fn zero() -> v128 { u64x2_splat(0) }
        fn constant(value: i64) -> Self { Self(i32x4_splat(value as i32)) }
        fn doubled(self) -> Self { Self(i32x4_add(self.0, self.0)) }
        fn add(a: v128, b: v128) -> v128 { i64x2_add(a, b) }
        fn mul_add(sums: v128, a: Self, b: Self) -> v128 { i64x2_add(sums, i64x2_extmul_low_i32x4(a.0, b.0)) }
        fn carry(sums: v128, is_signed: bool) -> v128 {
            if is_signed { i64x2_shr(sums, BITS as u32) } else { u64x2_shr(sums, BITS as u32) }
        }
        fn low(sums: v128, mask: Self) -> Self { Self(v128_and(u32x4_shuffle::<0, 2, 0, 2>(sums, sums), mask.0)) }
        fn low_product(sums: v128, factor: Self, mask: Self) -> Self {
            Self::low(i64x2_extmul_low_i32x4(u32x4_shuffle::<0, 2, 0, 2>(sums, sums), factor.0), mask)
        }
    }
}
