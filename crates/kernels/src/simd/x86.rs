//! x86-64 with one, two and four lanes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Simd, by_intrinsics, load_and_store};
use crate::Block;

/// The operations that differ between the widths only in their intrinsics' names.
macro_rules! operations {
    (
        $xor:ident, $and:ident, $add:ident, $left:ident, $right:ident,
        $shuffle:ident, $clmul:ident, $aes:ident, $aes_last:ident,
        $($zip:ident: $low:ident $high:ident),*
    ) => {
        load_and_store!();

        by_intrinsics! {
            fn xor(a: Self::Vector, b: Self::Vector) -> Self::Vector { $xor(a, b) }
            fn and(a: Self::Vector, b: Self::Vector) -> Self::Vector { $and(a, b) }
            fn add_32(a: Self::Vector, b: Self::Vector) -> Self::Vector { $add(a, b) }
            fn shift_left_32(a: Self::Vector, bits: i32) -> Self::Vector {
                $left(a, _mm_cvtsi32_si128(bits))
            }
            fn shift_right_32(a: Self::Vector, bits: i32) -> Self::Vector {
                $right(a, _mm_cvtsi32_si128(bits))
            }
            $(fn $zip(a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
                [$low(a, b), $high(a, b)]
            })*
            fn clmul_low(a: Self::Vector, b: Self::Vector) -> Self::Vector { $clmul::<0x00>(a, b) }
            fn clmul_high(a: Self::Vector, b: Self::Vector) -> Self::Vector { $clmul::<0x11>(a, b) }
            fn aes_first(state: Self::Vector, key: Self::Vector) -> Self::Vector { $xor(state, key) }
            fn aes_middle(state: Self::Vector, key: Self::Vector) -> Self::Vector { $aes(state, key) }
            fn aes_last(state: Self::Vector, key: Self::Vector) -> Self::Vector { $aes_last(state, key) }
            fn aes_substitute(state: Self::Vector, key: Self::Vector) -> Self::Vector {
                $aes_last(state, key)
            }
        }

        #[inline(always)]
        fn shuffle_bytes(self, a: Self::Vector, order: [u8; 16]) -> Self::Vector {
            let order = self.splat(&Block::from_bytes(order));
            // SAFETY: `self` proves that the processor has this instruction.
            unsafe { $shuffle(a, order) }
        }
    };
}

/// AES-NI and PCLMULQDQ: nearly every processor since 2011.
#[derive(Clone, Copy, Debug)]
pub struct AesNi(());

impl AesNi {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("aes")
            && is_x86_feature_detected!("pclmulqdq")
            && is_x86_feature_detected!("sse4.1");
        present.then_some(Self(()))
    }
}

impl Simd for AesNi {
    type Vector = __m128i;
    const LANES: usize = 1;

    by_intrinsics! {
        fn splat(block: &Block) -> __m128i { _mm_set_epi64x(block.high() as i64, block.low() as i64) }
        fn mask(bits: u64) -> __m128i {
            // Were the mask visibly 0 or −1, the compiler could turn it into a branch.
            _mm_set1_epi64x(std::hint::black_box(-((bits & 1) as i64)))
        }
    }

    operations! {
        _mm_xor_si128, _mm_and_si128, _mm_add_epi32, _mm_sll_epi32, _mm_srl_epi32,
        _mm_shuffle_epi8, _mm_clmulepi64_si128, _mm_aesenc_si128, _mm_aesenclast_si128,
        zip_8: _mm_unpacklo_epi8 _mm_unpackhi_epi8,
        zip_32: _mm_unpacklo_epi32 _mm_unpackhi_epi32,
        zip_64: _mm_unpacklo_epi64 _mm_unpackhi_epi64
    }
}

/// AVX2 with VAES and VPCLMULQDQ: Zen 3, Alder Lake and later.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = AesNi::detect().is_some()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("vaes")
            && is_x86_feature_detected!("vpclmulqdq");
        present.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type Vector = __m256i;
    const LANES: usize = 2;

    by_intrinsics! {
        fn splat(block: &Block) -> __m256i { _mm256_broadcastsi128_si256(cast(*block)) }
        fn mask(bits: u64) -> __m256i {
            let places = _mm256_setr_epi64x(1, 1, 2, 2);
            _mm256_cmpeq_epi64(_mm256_and_si256(_mm256_set1_epi64x(bits as i64), places), places)
        }
    }

    operations! {
        _mm256_xor_si256, _mm256_and_si256, _mm256_add_epi32, _mm256_sll_epi32, _mm256_srl_epi32,
        _mm256_shuffle_epi8, _mm256_clmulepi64_epi128, _mm256_aesenc_epi128, _mm256_aesenclast_epi128,
        zip_8: _mm256_unpacklo_epi8 _mm256_unpackhi_epi8,
        zip_32: _mm256_unpacklo_epi32 _mm256_unpackhi_epi32,
        zip_64: _mm256_unpacklo_epi64 _mm256_unpackhi_epi64
    }
}

/// AVX-512 with VAES, VPCLMULQDQ and IFMA: Zen 4, Ice Lake and later.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512ifma");
        present.then_some(Self(()))
    }
}

impl Simd for Avx512 {
    type Vector = __m512i;
    const LANES: usize = 4;

    by_intrinsics! {
        fn splat(block: &Block) -> __m512i { _mm512_broadcast_i32x4(cast(*block)) }
        fn mask(bits: u64) -> __m512i {
            let to_sign = _mm512_setr_epi64(63, 63, 62, 62, 61, 61, 60, 60);
            _mm512_srai_epi64::<63>(_mm512_sllv_epi64(_mm512_set1_epi64(bits as i64), to_sign))
        }
    }

    operations! {
        _mm512_xor_si512, _mm512_and_si512, _mm512_add_epi32, _mm512_sll_epi32, _mm512_srl_epi32,
        _mm512_shuffle_epi8, _mm512_clmulepi64_epi128, _mm512_aesenc_epi128, _mm512_aesenclast_epi128,
        zip_8: _mm512_unpacklo_epi8 _mm512_unpackhi_epi8,
        zip_32: _mm512_unpacklo_epi32 _mm512_unpackhi_epi32,
        zip_64: _mm512_unpacklo_epi64 _mm512_unpackhi_epi64
    }
}
