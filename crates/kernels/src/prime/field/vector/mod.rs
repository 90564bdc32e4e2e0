//! Eight lanes of one limb, and their Montgomery product, in each instruction set.

#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

/// Implements methods that take a value, which is the proof that the instructions exist.
#[cfg(not(target_feature = "simd128"))]
macro_rules! with_instructions {
    ($(fn $name:ident($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) $(-> $result)? {
            // SAFETY: only detection makes the first value. Loads and stores are masked to their slices.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(not(target_arch = "x86_64"))]
mod by_columns;
#[cfg(target_arch = "x86_64")]
mod by_halves;
#[cfg(target_arch = "x86_64")]
mod ifma;
#[cfg(target_arch = "aarch64")]
mod neon;
mod short_limbs;
#[cfg(target_feature = "simd128")]
mod simd128;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2 as Short;
#[cfg(target_arch = "x86_64")]
pub use ifma::Ifma;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon as Short;
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128 as Short;

use super::Mask;

/// A modulus in the limbs of one radix.
///
/// Montgomery's step divides by the radix after two products in a row, and a processor waits for them. A *fold*
/// takes one: it multiplies the lowest limb by the radix's inverse. It leaves the sum larger, by up to the radix
/// times the modulus, so the last [`EXACT_STEPS`] are Montgomery's.
pub trait Modulus<const L: usize> {
    /// Limbs from 0 to the radix.
    const LIMBS: [u64; L];
    /// Minus its inverse, modulo the radix.
    const INVERSE: u64;
    /// The limbs of the radix's inverse.
    const FOLD_LIMBS: [u64; L];
    /// Whether the digits lie around zero. A prime near a power of two then has mostly zeros.
    const HAS_SIGNED_DIGITS: bool;
    /// [`Self::LIMBS`], in the form that takes the fewest instructions.
    const DIGITS: [i64; L];
    /// [`Self::FOLD_LIMBS`], in that form.
    const FOLD_DIGITS: [i64; L];
}

/// The steps of a reduction that are no folds. A product by a table takes no others.
const EXACT_STEPS: usize = 2;

/// A factor at the weight of each limb of another, as [`super::Packed::table_weights`] lays it out.
#[derive(Clone, Copy)]
pub struct Table<'a, V, const L: usize> {
    pub factor: &'a [V; L],
    pub weighted: &'a [V; L],
}

impl<V: Vector, const L: usize> Table<'_, V, L> {
    /// Limb `limb` of what the other factor's limb `row` is multiplied by, in every lane.
    #[inline(always)]
    fn entry(&self, row: usize, limb: usize) -> V {
        if row + 2 == L {
            self.factor[limb]
        } else {
            self.weighted[limb].spread(row.min(L - 2) % 8)
        }
    }
}

/// One limb of eight elements. A value exists only where its instructions do.
pub trait Vector: Copy + Send + Sync + 'static {
    /// The bits of a limb.
    const BITS: usize;
    /// The bits of a lane.
    const WORD_BITS: usize;

    /// Zeros, if the processor has the instructions.
    fn detect() -> Option<Self>;
    /// Runs `work`, compiled for the instructions if it is marked `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
    /// Runs one operation on elements, as a call if that is too long to repeat. Operands
    /// that a closure captured would be copied first, so they are passed beside it.
    #[inline(always)]
    fn operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        self.enter(
            #[inline(always)]
            || work(a, b),
        )
    }

    /// Runs a sum or a difference, as a call only where the size of the code matters most.
    #[inline(always)]
    fn short_operation<A, B, R>(self, a: &A, b: &B, work: impl FnOnce(&A, &B) -> R) -> R {
        self.enter(
            #[inline(always)]
            || work(a, b),
        )
    }

    fn splat(self, limb: u64) -> Self;
    /// As many words as fit, and zeros after them.
    fn load(self, words: &[[u8; 8]]) -> Self;
    fn store(self, words: &mut [[u8; 8]]);
    fn transpose(rows: [Self; 8]) -> [Self; 8];

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn shift_left(self, bits: usize) -> Self;
    fn shift_right(self, bits: usize) -> Self;
    /// What lies above a limb's bits, with its sign.
    fn carry(self) -> Self;
    fn blend(self, lanes: Mask, other: Self) -> Self;
    /// `other` in the lanes where `sign` is negative.
    fn blend_by_sign(self, sign: Self, other: Self) -> Self;
    fn zero_lanes(self) -> Mask;

    /// The same limbs, moved one by one. The compiler would move a call's whole result by another call.
    #[inline(always)]
    fn moved<const L: usize>(limbs: &[Self; L]) -> [Self; L] {
        *limbs
    }

    /// One lane, in all.
    fn spread(&self, lane: usize) -> Self;

    /// Σ a·b over the radix to the power L, with carries propagated. `IS_SQUARE` promises that a is b.
    fn products<M: Modulus<L>, const L: usize, const K: usize, const IS_SQUARE: bool>(
        a: [&[Self; L]; K],
        b: [&[Self; L]; K],
    ) -> [Self; L];

    /// The same for one product, from a table of its second factor.
    fn product_by_table<M: Modulus<L>, const L: usize>(
        a: &[Self; L],
        table: Table<'_, Self, L>,
    ) -> [Self; L];
}

/// Propagates signed carries. The last limb keeps the sign.
#[inline(always)]
pub fn propagate<V: Vector, const L: usize>(mut limbs: [V; L]) -> [V; L] {
    for i in 1..L {
        limbs[i] = limbs[i].add(limbs[i - 1].carry());
        limbs[i - 1] = limbs[i - 1].and(limbs[i].splat((1 << V::BITS) - 1));
    }
    limbs
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn first_lanes(count: usize) -> Mask {
    ((1u16 << count.min(8)) - 1) as Mask
}
