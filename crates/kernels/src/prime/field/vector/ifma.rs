//! 52-bit limbs in 64-bit lanes, by AVX-512 IFMA.

use std::arch::x86_64::*;

use super::super::unrolled::for_each_limb;
use super::{EXACT_STEPS, Mask, Modulus, Table, Vector, first_lanes, propagate};

/// Enough for the product of two elements of eight limbs.
const COLUMNS: usize = 16;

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
        fn spread(&self, lane: usize) -> Self { Self(_mm512_set1_epi64(bytemuck::must_cast_ref::<_, [i64; 8]>(&self.0)[lane])) }
    }

    #[inline(always)]
    fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
        a: [&[Self; L]; K],
        b: [&[Self; L]; K],
    ) -> [Self; L] {
        a[0][0].enter(
            #[inline(always)]
            || {
                let mut columns = [a[0][0].splat(0); COLUMNS];
                for_each_limb!(k in K, at most 6, {
                    for i in 0..L {
                        for j in if IS_SQUARE { i + 1 } else { 0 }..L {
                            add_product(&mut columns, i + j, a[k][j], b[k][i]);
                        }
                    }
                });
                if IS_SQUARE {
                    for column in &mut columns[1..2 * L - 1] {
                        *column = column.add(*column);
                    }
                    for limbs in a {
                        for i in 0..L {
                            add_product(&mut columns, 2 * i, limbs[i], limbs[i]);
                        }
                    }
                }
                reduce::<M, L>(columns, L)
            },
        )
    }

    #[inline(always)]
    fn product_by_table<M: Modulus<L>, const L: usize>(
        a: &[Self; L],
        table: Table<'_, Self, L>,
    ) -> [Self; L] {
        a[0].enter(
            #[inline(always)]
            || {
                let mut columns = [a[0].splat(0); COLUMNS];
                for row in 0..L {
                    for limb in 0..L {
                        add_product(&mut columns, limb, a[row], table.entry(row, limb));
                    }
                }
                reduce::<M, L>(columns, EXACT_STEPS)
            },
        )
    }
}

#[inline(always)]
fn add_product(columns: &mut [Ifma; COLUMNS], column: usize, a: Ifma, b: Ifma) {
    columns[column] = columns[column].plus_low(a, b);
    columns[column + 1] = columns[column + 1].plus_high(a, b);
}

/// The columns over the radix to the power `steps`.
#[inline(always)]
fn reduce<M: Modulus<L>, const L: usize>(mut columns: [Ifma; COLUMNS], steps: usize) -> [Ifma; L] {
    let zero = columns[0].splat(0);
    // Folds can add 2^−52 of p, which a modulus just under a sixteenth of the radix has no room for.
    let may_fold = M::LIMBS[L - 1] + 1 < 1 << (Ifma::BITS - 4);
    for_each_limb!(i in L {
        if may_fold && i + EXACT_STEPS < steps {
            // A product reads only a limb's bits.
            let lowest = columns[i];
            columns[i + 1] = columns[i + 1].add(lowest.shift_right(Ifma::BITS));
            for j in 0..L {
                add_product(&mut columns, i + 1 + j, lowest, zero.splat(M::FOLD_LIMBS[j]));
            }
        } else if i < steps {
            let multiple = zero.plus_low(columns[i], zero.splat(M::INVERSE));
            // Adding the multiple of p rounds the lowest column up to a multiple of the radix.
            let carry = columns[i].add(zero.splat((1 << Ifma::BITS) - 1)).shift_right(Ifma::BITS);
            columns[i + 1] = columns[i + 1].add(carry).plus_high(multiple, zero.splat(M::LIMBS[0]));
            for j in 1..L {
                add_product(&mut columns, i + j, multiple, zero.splat(M::LIMBS[j]));
            }
        }
    });
    let mut limbs = [zero; L];
    for_each_limb!(i in L { limbs[i] = columns[steps + i] });
    propagate(limbs)
}
