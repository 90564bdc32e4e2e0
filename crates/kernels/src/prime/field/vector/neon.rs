//! 29-bit limbs in two NEON vectors. A product takes four lanes at a time, by `smlal` and `smlal2`.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::super::unrolled::for_each_limb;
use super::by_columns::{self, Limbs};
use super::short_limbs::BITS;
use super::{Mask, Modulus, Table, Vector};

/// Every AArch64 processor has these instructions.
#[derive(Clone, Copy)]
pub struct Neon([int32x4_t; 2]);

impl Neon {
    #[inline(always)]
    fn with(self, other: Self, operation: impl Fn(int32x4_t, int32x4_t) -> int32x4_t) -> Self {
        Self([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }

    with_instructions! {
        fn chosen(self, mask: Self, other: Self) -> Self {
            Self([vbslq_s32(cast(mask.0[0]), other.0[0], self.0[0]), vbslq_s32(cast(mask.0[1]), other.0[1], self.0[1])])
        }
    }
}

/// Each lane's bit of a mask.
const PLACES: [i32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

impl Vector for Neon {
    const BITS: usize = BITS as usize;
    const WORD_BITS: usize = 32;

    fn detect() -> Option<Self> {
        Some(Self(cast([0i32; 8])))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        work(a, b)
    }

    #[inline(always)]
    fn load(self, words: &[[u8; 8]]) -> Self {
        let (mut vectors, count) = (self.splat(0).0, words.len().min(4));
        cast_slice_mut(&mut vectors)[..count].copy_from_slice(&words[..count]);
        Self(vectors)
    }

    #[inline(always)]
    fn store(self, words: &mut [[u8; 8]]) {
        let count = words.len().min(4);
        words[..count].copy_from_slice(&cast_slice(&self.0)[..count]);
    }

    with_instructions! {
        fn splat(self, limb: u64) -> Self { Self([vdupq_n_s32(limb as i32); 2]) }
        fn spread(&self, lane: usize) -> Self { Self([vdupq_n_s32(cast_slice(&self.0)[lane]); 2]) }
        fn transpose(rows: [Self; 8]) -> [Self; 8] {
            let mut columns = rows;
            for (from, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let row = |index: usize| rows[4 * from + index].0[half];
                let zip = |a, b| [vzip1q_s32(a, b), vzip2q_s32(a, b)];
                let (even, odd) = (zip(row(0), row(2)), zip(row(1), row(3)));
                for pair in 0..2 {
                    let [first, second] = zip(even[pair], odd[pair]);
                    columns[4 * half + 2 * pair].0[from] = first;
                    columns[4 * half + 2 * pair + 1].0[from] = second;
                }
            }
            columns
        }
        fn add(self, other: Self) -> Self { self.with(other, |a, b| vaddq_s32(a, b)) }
        fn sub(self, other: Self) -> Self { self.with(other, |a, b| vsubq_s32(a, b)) }
        fn and(self, other: Self) -> Self { self.with(other, |a, b| vandq_s32(a, b)) }
        fn or(self, other: Self) -> Self { self.with(other, |a, b| vorrq_s32(a, b)) }
        fn shift_left(self, bits: usize) -> Self { self.with(self.splat(bits as u64), |a, by| vshlq_s32(a, by)) }
        fn shift_right(self, bits: usize) -> Self {
            self.with(self.splat(bits as u64), |a, by| cast(vshlq_u32(cast(a), vnegq_s32(by))))
        }
        fn carry(self) -> Self { self.with(self, |a, _| vshrq_n_s32::<BITS>(a)) }
        fn blend(self, lanes: Mask, other: Self) -> Self {
            self.chosen(Self(cast(PLACES)).with(self.splat(lanes.into()), |a, b| cast(vtstq_s32(a, b))), other)
        }
        fn blend_by_sign(self, sign: Self, other: Self) -> Self { self.chosen(sign.with(sign, |a, _| cast(vcltzq_s32(a))), other) }
        fn zero_lanes(self) -> Mask {
            let [low, high] = self.with(Self(cast(PLACES)), |a, place| vandq_s32(cast(vceqzq_s32(a)), place)).0;
            vaddvq_s32(vorrq_s32(low, high)) as Mask
        }
    }

    #[inline(never)]
    fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
        a: [&[Self; L]; K],
        b: [&[Self; L]; K],
    ) -> [Self; L] {
        by_fours(
            #[inline(always)]
            |half| {
                let (mut x, mut y) = ([[Four::constant(0); L]; K], [[Four::constant(0); L]; K]);
                for k in 0..K {
                    (x[k], y[k]) = (Four::of(a[k], half), Four::of(b[k], half));
                }
                by_columns::products::<Four, M, L, K, IS_SQUARE>(&x, &y)
            },
        )
    }

    #[inline(never)]
    fn product_by_table<M: Modulus<L>, const L: usize>(
        a: &[Self; L],
        table: Table<'_, Self, L>,
    ) -> [Self; L] {
        by_fours(
            #[inline(always)]
            |half| {
                by_columns::product_by_table::<Four, M, L>(
                    &Four::of(a, half),
                    #[inline(always)]
                    |row, limb| Four(table.entry(row, limb).0[0]),
                )
            },
        )
    }
}

#[inline(always)]
fn by_fours<const L: usize>(product: impl Fn(usize) -> [Four; L]) -> [Neon; L] {
    let mut result = [Neon(cast([0i32; 8])); L];
    for half in 0..2 {
        let limbs = product(half);
        for_each_limb!(i in L { result[i].0[half] = limbs[i].0 });
    }
    result
}

/// One limb of four lanes.
#[derive(Clone, Copy)]
struct Four(int32x4_t);

impl Four {
    #[inline(always)]
    fn of<const L: usize>(element: &[Neon; L], half: usize) -> [Self; L] {
        let mut limbs = [Self::constant(0); L];
        for_each_limb!(i in L { limbs[i].0 = element[i].0[half] });
        limbs
    }
}

type Sums = [int64x2_t; 2];

impl Limbs for Four {
    type Sums = Sums;

    with_instructions! {
        fn zero() -> Sums { [vdupq_n_s64(0); 2] }
        fn constant(value: i64) -> Self { Self(vdupq_n_s32(value as i32)) }
        fn doubled(self) -> Self { Self(vaddq_s32(self.0, self.0)) }
        fn add(a: Sums, b: Sums) -> Sums { [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1])] }
        fn mul_add(sums: Sums, a: Self, b: Self) -> Sums {
            [vmlal_s32(sums[0], vget_low_s32(a.0), vget_low_s32(b.0)), vmlal_high_s32(sums[1], a.0, b.0)]
        }
        fn carry(sums: Sums, is_signed: bool) -> Sums {
            let shift = |sum| if is_signed { vshrq_n_s64::<BITS>(sum) } else { cast(vshrq_n_u64::<BITS>(cast(sum))) };
            [shift(sums[0]), shift(sums[1])]
        }
        fn low(sums: Sums, mask: Self) -> Self { Self(vandq_s32(vuzp1q_s32(cast(sums[0]), cast(sums[1])), mask.0)) }
        fn low_product(sums: Sums, factor: Self, mask: Self) -> Self {
            Self(vandq_s32(vmulq_s32(vuzp1q_s32(cast(sums[0]), cast(sums[1])), factor.0), mask.0))
        }
    }
}
