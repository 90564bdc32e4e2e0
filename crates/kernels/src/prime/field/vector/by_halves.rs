//! The Montgomery product in AVX2 alone: the even lanes, and then the odd ones.
//!
//! Sixteen registers hold one row of sums but no factors, so this goes a row at a time and reads
//! its factors from memory. Left to itself the compiler reorders the sums and spills them, which
//! takes 1.6 times as long.

use std::arch::asm;
use std::arch::x86_64::*;
use std::hint::black_box;
use std::marker::PhantomData;

use super::Modulus;
use super::short_limbs::{BITS, MASK, for_each_limb};

/// The modulus in the digits that take the fewest instructions.
struct Digits<M, const L: usize>(PhantomData<M>);

impl<M: Modulus<L>, const L: usize> Digits<M, L> {
    /// Negative digits cost an addition for each column, which only zeros repay.
    const ARE_SIGNED: bool = M::BALANCED[L / 2] == 0;
    /// There is no signed shift, so signed sums are raised by this much.
    const BIAS: i64 = if Self::ARE_SIGNED { 1 << 62 } else { 0 };
    const MAGNITUDES: [[u64; 4]; L] = {
        let (mut vectors, mut i) = ([[0; 4]; L], 0);
        while i < L {
            (vectors[i], i) = ([Self::at(i).unsigned_abs(); 4], i + 1);
        }
        vectors
    };

    #[inline(always)]
    const fn at(index: usize) -> i64 {
        if Self::ARE_SIGNED { M::BALANCED[index] } else { M::LIMBS[index] as i64 }
    }
}

/// See [`super::Vector::product`].
#[target_feature(enable = "avx2")]
#[inline(never)]
pub fn product<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: &[__m256i; L],
    b: &[__m256i; L],
) -> [__m256i; L] {
    let (mut odd_a, mut odd_b) = (*a, *b);
    for_each_limb!(i in L {
        (odd_a[i], odd_b[i]) = (_mm256_shuffle_epi32::<0xf5>(a[i]), _mm256_shuffle_epi32::<0xf5>(b[i]));
    });
    let odd_a = black_box(&odd_a);
    let digits = black_box(&Digits::<M, L>::MAGNITUDES);
    // SAFETY: this function has AVX2.
    let (even, odd) = unsafe {
        (
            half::<M, L, IS_SQUARE>(a, b, digits),
            half::<M, L, IS_SQUARE>(odd_a, if IS_SQUARE { odd_a } else { &odd_b }, digits),
        )
    };
    let mut limbs = [_mm256_setzero_si256(); L];
    for_each_limb!(i in L {
        let both = _mm256_blend_epi32::<0xaa>(even[i], _mm256_slli_epi64::<32>(odd[i]));
        limbs[i] = _mm256_and_si256(both, _mm256_set1_epi32(MASK as i32));
    });
    limbs
}

/// The product of the even lanes. Each limb still has its carry above it.
///
/// # Safety
/// The processor must have AVX2.
#[inline(always)]
unsafe fn half<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
    a: &[__m256i; L],
    b: &[__m256i; L],
    digits: &[[u64; 4]; L],
) -> [__m256i; L] {
    // SAFETY: the caller has AVX2.
    unsafe {
        // The carry into each column but the first brings part of the bias with it.
        let bias = Digits::<M, L>::BIAS;
        let fresh = _mm256_set1_epi64x(bias - (bias >> BITS));
        let mut sums = [fresh; L];
        sums[0] = _mm256_set1_epi64x(bias);
        for_each_limb!(i in L {
            let limb = pinned(b[i]);
            let doubled = _mm256_add_epi64(limb, limb);
            for_each_limb!(j in L {
                if !IS_SQUARE || j >= i {
                    let product = _mm256_mul_epu32(a[j], if IS_SQUARE && j > i { doubled } else { limb });
                    sums[j] = pinned(_mm256_add_epi64(sums[j], product));
                }
            });
            let multiple = _mm256_mul_epu32(sums[0], _mm256_set1_epi64x(M::INVERSE as i64));
            let multiple = pinned(_mm256_and_si256(multiple, _mm256_set1_epi64x(MASK)));
            for_each_limb!(j in L {
                let product = _mm256_mul_epu32(multiple, bytemuck::must_cast(digits[j]));
                sums[j] = match Digits::<M, L>::at(j) {
                    ..0 => pinned(_mm256_sub_epi64(sums[j], product)),
                    0 => sums[j],
                    1.. => pinned(_mm256_add_epi64(sums[j], product)),
                };
                if j == 1 {
                    sums[1] = pinned(_mm256_add_epi64(sums[1], _mm256_srli_epi64::<BITS>(sums[0])));
                }
            });
            for_each_limb!(j in L { sums[j] = if j + 1 < L { sums[(j + 1) % L] } else { fresh } });
        });
        for_each_limb!(j in L {
            if j > 0 {
                sums[j] = _mm256_add_epi64(sums[j], _mm256_srli_epi64::<BITS>(sums[j - 1]));
            }
        });
        sums
    }
}

/// The value, in a register at this point of the program.
#[target_feature(enable = "avx2")]
#[inline]
fn pinned(mut value: __m256i) -> __m256i {
    // SAFETY: there is no instruction.
    unsafe { asm!("/* {0} */", inout(ymm_reg) value, options(nostack, preserves_flags)) };
    value
}
