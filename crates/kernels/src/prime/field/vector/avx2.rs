//! 29-bit limbs in 32-bit lanes, by AVX2.
//!
//! A product needs 64-bit lanes, so it takes the even lanes and then the odd ones.

use std::arch::x86_64::*;

use super::super::unrolled::for_each_limb;
use super::short_limbs::BITS;
use super::{Mask, Modulus, Table, Vector, by_halves, first_lanes};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2(pub(super) __m256i);

impl Avx2 {
    with_instructions! {
        fn expand(self, lanes: Mask) -> __m256i {
            let places = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
            _mm256_cmpeq_epi32(places, _mm256_and_si256(places, _mm256_set1_epi32(lanes.into())))
        }
    }
}

impl Vector for Avx2 {
    const BITS: usize = BITS as usize;
    const WORD_BITS: usize = 32;

    fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then(|| Self(bytemuck::Zeroable::zeroed()))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        #[inline]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only detection makes the first value.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        #[target_feature(enable = "avx2")]
        #[inline(never)]
        fn compiled<A, B, R>(a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
            work(a, b)
        }
        // SAFETY: only detection makes the first value.
        unsafe { compiled(a, b, work) }
    }

    #[inline(always)]
    fn moved<const L: usize>(limbs: &[Self; L]) -> [Self; L] {
        let mut copy = [limbs[0]; L];
        // SAFETY: each limb is behind a reference.
        for_each_limb!(i in L { copy[i] = unsafe { std::ptr::read_volatile(&limbs[i]) } });
        copy
    }

    with_instructions! {
        fn splat(self, limb: u64) -> Self { Self(_mm256_set1_epi32(limb as i32)) }
        fn load(self, words: &[[u8; 8]]) -> Self {
            Self(_mm256_maskload_epi32(words.as_ptr().cast(), self.expand(first_lanes(2 * words.len()))))
        }
        fn store(self, words: &mut [[u8; 8]]) {
            _mm256_maskstore_epi32(words.as_mut_ptr().cast(), self.expand(first_lanes(2 * words.len())), self.0)
        }
        fn transpose(rows: [Self; 8]) -> [Self; 8] {
            let (mut pairs, mut quads, mut columns) = (rows, rows, rows);
            for i in [0, 2, 4, 6] {
                pairs[i].0 = _mm256_unpacklo_epi32(rows[i].0, rows[i + 1].0);
                pairs[i + 1].0 = _mm256_unpackhi_epi32(rows[i].0, rows[i + 1].0);
            }
            for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
                quads[to].0 = _mm256_unpacklo_epi64(pairs[from].0, pairs[from + 2].0);
                quads[to + 1].0 = _mm256_unpackhi_epi64(pairs[from].0, pairs[from + 2].0);
            }
            for i in 0..4 {
                columns[i].0 = _mm256_permute2x128_si256::<0x20>(quads[i].0, quads[i + 4].0);
                columns[i + 4].0 = _mm256_permute2x128_si256::<0x31>(quads[i].0, quads[i + 4].0);
            }
            columns
        }
        fn add(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_epi32(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn shift_left(self, bits: usize) -> Self { Self(_mm256_sllv_epi32(self.0, self.splat(bits as u64).0)) }
        fn shift_right(self, bits: usize) -> Self { Self(_mm256_srlv_epi32(self.0, self.splat(bits as u64).0)) }
        fn carry(self) -> Self { Self(_mm256_srai_epi32::<BITS>(self.0)) }
        fn blend(self, lanes: Mask, other: Self) -> Self { Self(_mm256_blendv_epi8(self.0, other.0, self.expand(lanes))) }
        fn blend_by_sign(self, sign: Self, other: Self) -> Self {
            let (kept, other, sign) = (_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(other.0), _mm256_castsi256_ps(sign.0));
            Self(_mm256_castps_si256(_mm256_blendv_ps(kept, other, sign)))
        }
        fn spread(&self, lane: usize) -> Self { Self(_mm256_set1_epi32(bytemuck::must_cast_ref::<_, [i32; 8]>(&self.0)[lane])) }
        fn zero_lanes(self) -> Mask {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) as Mask
        }
    }

    #[inline(always)]
    fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
        a: [&[Self; L]; K],
        b: [&[Self; L]; K],
    ) -> [Self; L] {
        // SAFETY: a value proves AVX2.
        unsafe {
            if K == 1 {
                by_halves::product::<M, L, IS_SQUARE>(a[0], b[0])
            } else {
                by_halves::products::<M, L, K, IS_SQUARE>(a, b)
            }
        }
    }

    #[inline(always)]
    fn product_by_table<M: Modulus<L>, const L: usize>(
        a: &[Self; L],
        table: Table<'_, Self, L>,
    ) -> [Self; L] {
        // SAFETY: a value proves AVX2.
        unsafe { by_halves::product_by_table::<M, L>(a, table) }
    }
}
