//! The Montgomery product in AVX2 alone: the even lanes, and then the odd ones.
//!
//! Sixteen registers hold one row of sums but no factors, so this goes a row at a time and reads
//! its factors from memory. Left to itself the compiler reorders the sums and spills them, which
//! takes 1.6 times as long.

use std::arch::asm;
use std::arch::x86_64::*;
use std::hint::black_box;
use std::marker::PhantomData;

use super::super::unrolled::for_each_limb;
use super::avx2::Avx2;
use super::short_limbs::{BITS, MASK};
use super::{EXACT_STEPS, Modulus, Table};
use crate::words::hidden;

/// The running sums of the even lanes, from the lowest column that has not been cleared.
struct Sums<'a, M, const L: usize> {
    columns: [__m256i; L],
    /// The magnitudes of the modulus's digits, and of those for a fold.
    magnitudes: &'a [[[u64; 4]; L]; 2],
    modulus: PhantomData<M>,
}

/// [`products`] of one pair, whose addresses then pass in registers.
#[target_feature(enable = "avx2")]
#[inline(never)]
pub fn product<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: &[Avx2; L],
    b: &[Avx2; L],
) -> [Avx2; L] {
    // SAFETY: this function has AVX2.
    unsafe { both_halves::<M, L, 1, IS_SQUARE>([a], [b]) }
}

/// See [`super::Vector::products`].
#[target_feature(enable = "avx2")]
#[inline(never)]
pub fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
    a: [&[Avx2; L]; K],
    b: [&[Avx2; L]; K],
) -> [Avx2; L] {
    // SAFETY: this function has AVX2.
    unsafe { both_halves::<M, L, K, IS_SQUARE>(a, b) }
}

/// See [`super::Vector::product_by_table`].
#[target_feature(enable = "avx2")]
#[inline(never)]
pub fn product_by_table<M: Modulus<L>, const L: usize>(
    a: &[Avx2; L],
    table: Table<'_, Avx2, L>,
) -> [Avx2; L] {
    let mut halves = [[a[0].0; L]; 2];
    for (is_odd, half) in [false, true].into_iter().zip(&mut halves) {
        // SAFETY: this function has AVX2.
        unsafe {
            let mut sums = Sums::<M, L>::new();
            for_each_limb!(row in L {
                let limb = pinned(if is_odd { odd_lanes(a[row].0) } else { a[row].0 });
                for_each_limb!(j in L { sums.add(j, table.entry(row, j).0, limb) });
            });
            for _ in 0..EXACT_STEPS {
                sums.reduce(false);
            }
            *half = sums.carried();
        }
    }
    // SAFETY: this function has AVX2.
    unsafe { merged(&halves[0], &halves[1]) }
}

/// # Safety
/// The processor must have AVX2, here and in all that follows.
#[inline(always)]
unsafe fn both_halves<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
    a: [&[Avx2; L]; K],
    b: [&[Avx2; L]; K],
) -> [Avx2; L] {
    // SAFETY: the caller has AVX2.
    unsafe {
        let mut odd = [[_mm256_setzero_si256(); L].map(Avx2); K];
        for k in 0..K {
            for_each_limb!(i in L { odd[k][i].0 = odd_lanes(a[k][i].0) });
        }
        let (mut halves, mut a) = ([[_mm256_setzero_si256(); L]; 2], a);
        // A loop, since both halves side by side would outgrow the cache of decoded instructions.
        for (shift, half_result) in halves.iter_mut().enumerate().take(hidden(2) as usize) {
            *half_result = half::<M, L, K, IS_SQUARE>(a, b, _mm256_set1_epi64x(32 * shift as i64));
            a = odd.each_ref();
        }
        merged(&halves[0], &halves[1])
    }
}

/// The even lanes of `a`, times those of `b` after a `shift`. Each limb still has its carry above it.
#[inline(always)]
unsafe fn half<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
    a: [&[Avx2; L]; K],
    b: [&[Avx2; L]; K],
    shift: __m256i,
) -> [__m256i; L] {
    // SAFETY: the caller has AVX2.
    unsafe {
        let mut sums = Sums::<M, L>::new();
        for_each_limb!(i in L {
            for k in 0..K {
                let limb = pinned(if IS_SQUARE { a[k][i].0 } else { _mm256_srlv_epi64(b[k][i].0, shift) });
                let doubled = _mm256_add_epi64(limb, limb);
                for_each_limb!(j in L {
                    if !IS_SQUARE || j >= i {
                        sums.add(j, a[k][j].0, if IS_SQUARE && j > i { doubled } else { limb });
                    }
                });
            }
            sums.reduce(i + EXACT_STEPS < L);
        });
        sums.carried()
    }
}

impl<M: Modulus<L>, const L: usize> Sums<'_, M, L> {
    /// There is no signed shift, so signed sums are raised by this much.
    const BIAS: i64 = if M::HAS_SIGNED_DIGITS { 1 << 62 } else { 0 };
    /// The carry into each column but the first brings part of the bias with it.
    const FRESH: i64 = Self::BIAS - (Self::BIAS >> BITS);
    const MAGNITUDES: [[[u64; 4]; L]; 2] = {
        let (mut vectors, mut i) = ([[[0; 4]; L]; 2], 0);
        while i < L {
            vectors[0][i] = [M::DIGITS[i].unsigned_abs(); 4];
            (vectors[1][i], i) = ([M::FOLD_DIGITS[i].unsigned_abs(); 4], i + 1);
        }
        vectors
    };

    #[inline(always)]
    unsafe fn new() -> Self {
        // SAFETY: the caller has AVX2.
        let mut columns = [unsafe { _mm256_set1_epi64x(Self::FRESH) }; L];
        // SAFETY: as above.
        columns[0] = unsafe { _mm256_set1_epi64x(Self::BIAS) };
        Self { columns, magnitudes: black_box(&Self::MAGNITUDES), modulus: PhantomData }
    }

    #[inline(always)]
    unsafe fn add(&mut self, column: usize, a: __m256i, b: __m256i) {
        // SAFETY: the caller has AVX2.
        self.columns[column] =
            unsafe { pinned(_mm256_add_epi64(self.columns[column], _mm256_mul_epu32(a, b))) };
    }

    /// Divides by the radix, by a fold or by Montgomery's step.
    #[inline(always)]
    unsafe fn reduce(&mut self, is_fold: bool) {
        // SAFETY: the caller has AVX2.
        unsafe {
            let mut multiple = self.columns[0];
            if !is_fold {
                multiple = _mm256_mul_epu32(multiple, _mm256_set1_epi64x(M::INVERSE as i64));
            }
            let multiple = pinned(_mm256_and_si256(multiple, _mm256_set1_epi64x(MASK)));
            if is_fold {
                self.drop_lowest();
            }
            for_each_limb!(j in L {
                let product = _mm256_mul_epu32(multiple, bytemuck::must_cast(self.magnitudes[usize::from(is_fold)][j]));
                self.columns[j] = match if is_fold { M::FOLD_DIGITS[j] } else { M::DIGITS[j] } {
                    ..0 => pinned(_mm256_sub_epi64(self.columns[j], product)),
                    0 => self.columns[j],
                    1.. => pinned(_mm256_add_epi64(self.columns[j], product)),
                };
            });
            if !is_fold {
                self.drop_lowest();
            }
        }
    }

    #[inline(always)]
    unsafe fn drop_lowest(&mut self) {
        let sums = &mut self.columns;
        // SAFETY: the caller has AVX2.
        unsafe {
            sums[1] = pinned(_mm256_add_epi64(sums[1], _mm256_srli_epi64::<BITS>(sums[0])));
            let fresh = _mm256_set1_epi64x(Self::FRESH);
            for_each_limb!(j in L { sums[j] = if j + 1 < L { sums[(j + 1) % L] } else { fresh } });
        }
    }

    #[inline(always)]
    unsafe fn carried(self) -> [__m256i; L] {
        let mut sums = self.columns;
        for_each_limb!(j in L {
            if j > 0 {
                // SAFETY: the caller has AVX2.
                sums[j] = unsafe { _mm256_add_epi64(sums[j], _mm256_srli_epi64::<BITS>(sums[j - 1])) };
            }
        });
        sums
    }
}

#[inline(always)]
unsafe fn odd_lanes(limb: __m256i) -> __m256i {
    // SAFETY: the caller has AVX2.
    unsafe { _mm256_shuffle_epi32::<0xf5>(limb) }
}

#[inline(always)]
unsafe fn merged<const L: usize>(even: &[__m256i; L], odd: &[__m256i; L]) -> [Avx2; L] {
    let mut limbs = [Avx2(even[0]); L];
    for_each_limb!(i in L {
        // SAFETY: the caller has AVX2.
        limbs[i].0 = unsafe {
            let both = _mm256_blend_epi32::<0xaa>(even[i], _mm256_slli_epi64::<32>(odd[i]));
            _mm256_and_si256(both, _mm256_set1_epi32(MASK as i32))
        };
    });
    limbs
}

/// The value, in a register at this point of the program.
#[target_feature(enable = "avx2")]
#[inline]
fn pinned(mut value: __m256i) -> __m256i {
    // SAFETY: there is no instruction.
    unsafe { asm!("/* {0} */", inout(ymm_reg) value, options(nostack, preserves_flags)) };
    value
}
