//! 52-bit limbs in 64-bit lanes, by AVX-512 IFMA.

use std::arch::x86_64::*;

use super::{Mask, Modulus, Vector, first_lanes, propagate};

#[derive(Clone, Copy)]
pub struct Ifma(__m512i);

impl Ifma {
    with_instructions! {
        fn plus_low(self, a: Self, b: Self) -> Self { Self(_mm512_madd52lo_epu64(self.0, a.0, b.0)) }
        fn plus_high(self, a: Self, b: Self) -> Self { Self(_mm512_madd52hi_epu64(self.0, a.0, b.0)) }
    }
}

impl Vector for Ifma {
    const BITS: usize = 52;
    const WORD_BITS: usize = 64;

    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma");
        present.then(|| Self(bytemuck::Zeroable::zeroed()))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512ifma")]
        #[inline]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only detection makes the first value.
        unsafe { compiled(work) }
    }

    with_instructions! {
        fn splat(self, limb: u64) -> Self { Self(_mm512_set1_epi64(limb as i64)) }
        fn load(self, words: &[[u8; 8]]) -> Self {
            Self(_mm512_maskz_loadu_epi64(first_lanes(words.len()), words.as_ptr().cast()))
        }
        fn store(self, words: &mut [[u8; 8]]) {
            _mm512_mask_storeu_epi64(words.as_mut_ptr().cast(), first_lanes(words.len()), self.0)
        }
        fn transpose(rows: [Self; 8]) -> [Self; 8] {
            let (mut pairs, mut quads, mut columns) = (rows, rows, rows);
            for i in [0, 2, 4, 6] {
                pairs[i].0 = _mm512_unpacklo_epi64(rows[i].0, rows[i + 1].0);
                pairs[i + 1].0 = _mm512_unpackhi_epi64(rows[i].0, rows[i + 1].0);
            }
            for i in [0, 1, 4, 5] {
                quads[i].0 = _mm512_shuffle_i64x2::<0b10_00_10_00>(pairs[i].0, pairs[i + 2].0);
                quads[i + 2].0 = _mm512_shuffle_i64x2::<0b11_01_11_01>(pairs[i].0, pairs[i + 2].0);
            }
            for i in 0..4 {
                columns[i].0 = _mm512_shuffle_i64x2::<0b10_00_10_00>(quads[i].0, quads[i + 4].0);
                columns[i + 4].0 = _mm512_shuffle_i64x2::<0b11_01_11_01>(quads[i].0, quads[i + 4].0);
            }
            columns
        }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn shift_left(self, bits: usize) -> Self { Self(_mm512_sllv_epi64(self.0, self.splat(bits as u64).0)) }
        fn shift_right(self, bits: usize) -> Self { Self(_mm512_srlv_epi64(self.0, self.splat(bits as u64).0)) }
        fn carry(self) -> Self { Self(_mm512_srai_epi64::<52>(self.0)) }
        fn blend(self, lanes: Mask, other: Self) -> Self { Self(_mm512_mask_mov_epi64(self.0, lanes, other.0)) }
        fn blend_by_sign(self, sign: Self, other: Self) -> Self {
            self.blend(_mm512_cmplt_epi64_mask(sign.0, _mm512_setzero_si512()), other)
        }
        fn zero_lanes(self) -> Mask { _mm512_testn_epi64_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn product<M: Modulus<L>, const L: usize, const IS_SQUARE: bool>(
        a: &[Self; L],
        b: &[Self; L],
    ) -> [Self; L] {
        a[0].enter(
            #[inline(always)]
            || {
                let zero = a[0].splat(0);
                let mask = a[0].splat((1 << Self::BITS) - 1);
                let mut t = [zero; L];
                for i in 0..L {
                    // High halves gather apart from low ones, which halves each chain of latencies.
                    let mut high = [zero; L];
                    for j in 0..L {
                        (t[j], high[j]) = (t[j].plus_low(a[j], b[i]), zero.plus_high(a[j], b[i]));
                    }
                    let multiple = zero.plus_low(t[0], zero.splat(M::INVERSE));
                    // Adding the multiple of p rounds the lowest limb up to a multiple of 2^52.
                    high[0] = high[0].add(t[0].add(mask).shift_right(Self::BITS));
                    for j in 0..L {
                        high[j] = high[j].plus_high(multiple, zero.splat(M::LIMBS[j]));
                    }
                    for j in 1..L {
                        t[j - 1] =
                            t[j].plus_low(multiple, zero.splat(M::LIMBS[j])).add(high[j - 1]);
                    }
                    t[L - 1] = high[L - 1];
                }
                propagate(t)
            },
        )
    }
}
