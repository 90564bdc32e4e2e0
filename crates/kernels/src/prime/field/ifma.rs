//! Eight lanes of 52-bit limbs, by AVX-512 IFMA.
//!
//! The Montgomery radix 2^(52·L) is at least 16p. Reduced values are at most 2p and lazy ones at
//! most 4p, so any product is at most 2p with no final subtraction.

#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use ark_ff::MontConfig;

use super::{KernelField, MAX_LANES, Mask, Packed, Prime};
use crate::simd::x86::Avx512;

const BITS: usize = 52;
const MASK: u64 = (1 << BITS) - 1;

/// An element of `N` 64-bit words, in `L` limbs.
pub struct Ifma<C, const N: usize, const L: usize>([__m512i; L], PhantomData<C>);

impl<C, const N: usize, const L: usize> Clone for Ifma<C, N, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C, const N: usize, const L: usize> Copy for Ifma<C, N, L> {}

/// The limbs of `multiple` times an integer, for a small multiple.
#[inline(always)]
const fn to_limbs<const N: usize, const L: usize>(words: [u64; N], multiple: u64) -> [u64; L] {
    let (mut limbs, mut carry, mut limb) = ([0; L], 0, 0);
    while limb < L {
        let (word, shift) = (BITS * limb / 64, BITS * limb % 64);
        let above = if word + 1 < N { (words[word + 1] as u128) << 64 } else { 0 };
        carry += ((words[word] as u128 | above) >> shift) as u64 % (1 << BITS) * multiple;
        limbs[limb] = carry & MASK;
        (carry, limb) = (carry >> BITS, limb + 1);
    }
    limbs
}

/// Compiles each function with the instructions.
macro_rules! with_ifma {
    ($($function:item)*) => {$(
        #[target_feature(enable = "avx512f,avx512ifma")]
        #[inline]
        $function
    )*};
}

with_ifma! {
    fn constant(limb: u64) -> __m512i {
        _mm512_set1_epi64(limb as i64)
    }

    fn shift_right(words: __m512i, bits: usize) -> __m512i {
        _mm512_srlv_epi64(words, constant(bits as u64))
    }

    fn shift_left(words: __m512i, bits: usize) -> __m512i {
        _mm512_sllv_epi64(words, constant(bits as u64))
    }

    /// Propagates signed carries. The last limb keeps the sign.
    fn carry<const L: usize>(mut limbs: [__m512i; L]) -> [__m512i; L] {
        for i in 1..L {
            limbs[i] = _mm512_add_epi64(limbs[i], _mm512_srai_epi64::<52>(limbs[i - 1]));
            limbs[i - 1] = _mm512_and_si512(limbs[i - 1], constant(MASK));
        }
        limbs
    }

    fn sum<const L: usize>(mut a: [__m512i; L], b: [__m512i; L]) -> [__m512i; L] {
        for i in 0..L {
            a[i] = _mm512_add_epi64(a[i], b[i]);
        }
        a
    }

    fn difference<const L: usize>(mut a: [__m512i; L], b: [__m512i; L]) -> [__m512i; L] {
        for i in 0..L {
            a[i] = _mm512_sub_epi64(a[i], b[i]);
        }
        a
    }

    fn broadcast<const L: usize>(limbs: [u64; L]) -> [__m512i; L] {
        let mut vectors = [_mm512_setzero_si512(); L];
        for i in 0..L {
            vectors[i] = constant(limbs[i]);
        }
        vectors
    }

    fn blend<const L: usize>(mut a: [__m512i; L], lanes: Mask, b: [__m512i; L]) -> [__m512i; L] {
        for i in 0..L {
            a[i] = _mm512_mask_mov_epi64(a[i], lanes, b[i]);
        }
        a
    }

    /// `smaller` unless it is negative, and else `larger`, with carries propagated.
    fn least_not_negative<const L: usize>(smaller: [__m512i; L], larger: [__m512i; L]) -> [__m512i; L] {
        let smaller = carry(smaller);
        blend(smaller, _mm512_cmplt_epi64_mask(smaller[L - 1], _mm512_setzero_si512()), carry(larger))
    }

    /// From at most 2p to below p.
    fn canonical<const L: usize>(mut limbs: [__m512i; L], modulus: [u64; L]) -> [__m512i; L] {
        for _ in 0..2 {
            let smaller = carry(difference(limbs, broadcast(modulus)));
            limbs = blend(smaller, _mm512_cmplt_epi64_mask(smaller[L - 1], _mm512_setzero_si512()), limbs);
        }
        limbs
    }

    fn transpose(rows: [__m512i; 8]) -> [__m512i; 8] {
        let (mut pairs, mut quads, mut columns) = (rows, rows, rows);
        for i in [0, 2, 4, 6] {
            pairs[i] = _mm512_unpacklo_epi64(rows[i], rows[i + 1]);
            pairs[i + 1] = _mm512_unpackhi_epi64(rows[i], rows[i + 1]);
        }
        for i in [0, 1, 4, 5] {
            quads[i] = _mm512_shuffle_i64x2::<0b10_00_10_00>(pairs[i], pairs[i + 2]);
            quads[i + 2] = _mm512_shuffle_i64x2::<0b11_01_11_01>(pairs[i], pairs[i + 2]);
        }
        for i in 0..4 {
            columns[i] = _mm512_shuffle_i64x2::<0b10_00_10_00>(quads[i], quads[i + 4]);
            columns[i + 4] = _mm512_shuffle_i64x2::<0b11_01_11_01>(quads[i], quads[i + 4]);
        }
        columns
    }
}

/// The mask of the words from `first` on, of `total`, that fit a vector.
#[inline(always)]
fn words_from(first: usize, total: usize) -> Mask {
    ((1u16 << (total - first).min(8)) - 1) as Mask
}

impl<C: MontConfig<N>, const N: usize, const L: usize> Ifma<C, N, L> {
    const P: [u64; L] = to_limbs(C::MODULUS.0, 1);
    const TWO_P: [u64; L] = to_limbs(C::MODULUS.0, 2);

    with_ifma! {
        fn product(a: [__m512i; L], b: [__m512i; L]) -> [__m512i; L] {
            let zero = _mm512_setzero_si512();
            let mut t = [zero; L];
            for i in 0..L {
                // High halves gather apart from low ones, which halves each chain of latencies.
                let mut high = [zero; L];
                for j in 0..L {
                    t[j] = _mm512_madd52lo_epu64(t[j], a[j], b[i]);
                    high[j] = _mm512_madd52hi_epu64(zero, a[j], b[i]);
                }
                let multiple = _mm512_madd52lo_epu64(zero, t[0], constant(C::INV & MASK));
                // Adding the multiple of p rounds the lowest limb up to a multiple of 2^52.
                let carried = _mm512_srli_epi64::<52>(_mm512_add_epi64(t[0], constant(MASK)));
                high[0] = _mm512_add_epi64(high[0], carried);
                for j in 0..L {
                    high[j] = _mm512_madd52hi_epu64(high[j], multiple, constant(Self::P[j]));
                }
                for j in 1..L {
                    t[j - 1] = _mm512_add_epi64(_mm512_madd52lo_epu64(t[j], multiple, constant(Self::P[j])), high[j - 1]);
                }
                t[L - 1] = high[L - 1];
            }
            carry(t)
        }

        fn load<const K: usize>(places: [&[[[u8; 8]; N]; K]; MAX_LANES]) -> [Self; K] {
            let zero = _mm512_setzero_si512();
            let mut words = [[zero; 8]; 2];
            for (half, first) in (0..K * N).step_by(8).enumerate() {
                for lane in 0..8 {
                    let source = places[lane].as_flattened()[first..].as_ptr().cast();
                    // SAFETY: the mask covers only words of this place.
                    words[half][lane] = unsafe { _mm512_maskz_loadu_epi64(words_from(first, K * N), source) };
                }
                words[half] = transpose(words[half]);
            }
            let mut values = [Self([zero; L], PhantomData); K];
            for k in 0..K {
                let words = &words.as_flattened()[k * N..][..N];
                for limb in 0..L {
                    let (word, shift) = (BITS * limb / 64, BITS * limb % 64);
                    let mut bits = shift_right(words[word], shift);
                    if shift + BITS > 64 && word + 1 < N {
                        bits = _mm512_or_si512(bits, shift_left(words[word + 1], 64 - shift));
                    }
                    values[k].0[limb] = _mm512_and_si512(bits, constant(MASK));
                }
            }
            values
        }

        fn store<const K: usize>(values: [Self; K], lanes: &mut [[[[u8; 8]; N]; K]; MAX_LANES]) {
            let mut words = [[_mm512_setzero_si512(); 8]; 2];
            for k in 0..K {
                let (limbs, words) = (canonical(values[k].0, Self::P), &mut words.as_flattened_mut()[k * N..][..N]);
                for limb in 0..L {
                    let (word, shift) = (BITS * limb / 64, BITS * limb % 64);
                    words[word] = _mm512_or_si512(words[word], shift_left(limbs[limb], shift));
                    if shift + BITS > 64 && word + 1 < N {
                        words[word + 1] = shift_right(limbs[limb], 64 - shift);
                    }
                }
            }
            for (half, first) in (0..K * N).step_by(8).enumerate() {
                let rows = transpose(words[half]);
                for lane in 0..8 {
                    let target = lanes[lane].as_flattened_mut()[first..].as_mut_ptr().cast();
                    // SAFETY: the mask covers only words of this lane.
                    unsafe { _mm512_mask_storeu_epi64(target, words_from(first, K * N), rows[lane]) };
                }
            }
        }
    }
}

/// Implements methods of [`Packed`] that take a value or the token.
macro_rules! with_instructions {
    ($(fn $name:ident $(<const $generic:ident>)? ($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $generic: usize>)? ($($arguments)*) $(-> $result)? {
            // SAFETY: only detecting the features creates the token, and only it creates values.
            unsafe { $body }
        }
    )*};
}

impl<C: MontConfig<N>, const N: usize, const L: usize> Packed for Ifma<C, N, L>
where
    Prime<C, N>: KernelField<Raw = [[u8; 8]; N]>,
{
    type Scalar = Prime<C, N>;
    type Isa = Avx512;
    const LANES: usize = 8;

    fn radix_ratio() -> Self::Scalar {
        Self::Scalar::from(1u64 << (BITS * L - 64 * N))
    }

    #[inline(always)]
    fn enter<R>(_: Avx512, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512ifma")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only detecting the features creates the token.
        unsafe { compiled(work) }
    }

    with_instructions! {
        fn splat(_: Avx512, raw: &[[u8; 8]; N]) -> Self {
            Self(broadcast(to_limbs(raw.map(u64::from_le_bytes), 1)), PhantomData)
        }

        fn gather<const K>(_: Avx512, places: [&[[[u8; 8]; N]; K]; MAX_LANES]) -> [Self; K] {
            Self::load(places)
        }

        fn scatter<const K>(values: [Self; K], lanes: &mut [[[[u8; 8]; N]; K]; MAX_LANES]) {
            const { assert!(K > 0, "a value is the proof of the instructions") };
            Self::store(values, lanes);
        }

        fn transpose(square: &mut [Self]) {
            let square = &mut square[..8];
            for limb in 0..L {
                let mut rows = [square[0].0[limb]; 8];
                for i in 0..8 {
                    rows[i] = square[i].0[limb];
                }
                for (value, column) in square.iter_mut().zip(transpose(rows)) {
                    value.0[limb] = column;
                }
            }
        }

        fn add(self, other: Self) -> Self {
            let sum = sum(self.0, other.0);
            Self(least_not_negative(difference(sum, broadcast(Self::TWO_P)), sum), PhantomData)
        }

        fn sub(self, other: Self) -> Self {
            let difference = difference(self.0, other.0);
            Self(least_not_negative(difference, sum(difference, broadcast(Self::TWO_P))), PhantomData)
        }

        fn add_lazy(self, other: Self) -> Self {
            Self(carry(sum(self.0, other.0)), PhantomData)
        }

        fn sub_lazy(self, other: Self) -> Self {
            Self(carry(sum(difference(self.0, other.0), broadcast(Self::TWO_P))), PhantomData)
        }

        fn mul(self, other: Self) -> Self {
            Self(Self::product(self.0, other.0), PhantomData)
        }

        fn negate(self) -> Self {
            Self(carry(difference(broadcast(Self::TWO_P), self.0)), PhantomData)
        }

        fn zero_lanes(self) -> Mask {
            let mut lanes = Mask::MAX;
            for limb in canonical(self.0, Self::P) {
                lanes &= _mm512_testn_epi64_mask(limb, limb);
            }
            lanes
        }

        fn blend(self, lanes: Mask, other: Self) -> Self {
            Self(blend(self.0, lanes, other.0), PhantomData)
        }
    }
}
