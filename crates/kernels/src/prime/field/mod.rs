//! Field elements side by side in lanes.

mod inverse;
mod lanes;
mod narrow;
mod quadratic;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
pub mod vector;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod wide;

use ark_ff::{AdditiveGroup, BigInt, Field, Fp, Fp2, Fp2Config, MontBackend, MontConfig};
use bytemuck::Pod;
pub use lanes::Lanes;

/// The most lanes that any packing has.
pub const MAX_LANES: usize = 8;

/// One bit for each lane.
pub type Mask = u8;

type Prime<C, const N: usize> = Fp<MontBackend<C, N>, N>;

/// A field that the kernels work in: any prime field of four or six 64-bit limbs, or its
/// extension by √−1.
pub trait KernelField: Field {
    /// An element as files hold it: x·2^(64·limbs), little-endian, at any alignment.
    type Raw: Pod + Eq + Send + Sync;
    #[doc(hidden)]
    type Narrow: Packed<Scalar = Self, Isa = ()>;
    #[doc(hidden)]
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    type Short: Packed<Scalar = Self, Isa = vector::Short>;
    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    type Ifma: Packed<Scalar = Self, Isa = vector::Ifma>;

    /// The element as files hold it.
    fn to_raw(&self) -> Self::Raw;

    /// The element, if `raw` is below the modulus.
    fn from_raw(raw: &Self::Raw) -> Option<Self>;

    /// The element, for `raw` that is known to be below the modulus.
    fn from_reduced(raw: &Self::Raw) -> Self;

    /// The Montgomery radix of [`Self::Raw`].
    fn radix() -> Self;

    /// The inverse, or zero for zero.
    fn invert_vartime(&self) -> Self;
}

/// `LANES` field elements in Montgomery form. A value exists only where its instructions do.
///
/// Results are *reduced*, which need not mean below the modulus. A *lazy* result may only be
/// multiplied.
pub trait Packed: Copy + Send + Sync {
    type Scalar: KernelField;
    /// Proof that the processor has the instructions.
    type Isa: Copy + Send + Sync;
    const LANES: usize;

    /// The bits of `x.to_raw()` in a lane stand for x divided by this.
    fn radix_ratio() -> Self::Scalar;

    /// Runs `work`, compiled for the instructions if it is marked `#[inline(always)]`.
    fn enter<R>(isa: Self::Isa, work: impl FnOnce() -> R) -> R;

    /// The same bits in every lane.
    fn splat(isa: Self::Isa, raw: &Raw<Self>) -> Self;
    /// `K` values, with each lane's bits from its own place. Only `LANES` places are read.
    fn gather<const K: usize>(isa: Self::Isa, places: [&[Raw<Self>; K]; MAX_LANES]) -> [Self; K];
    /// The bits of each lane, below the modulus.
    fn scatter<const K: usize>(values: [Self; K], lanes: &mut [[Raw<Self>; K]; MAX_LANES]);
    /// Swaps lanes with positions, among `LANES` values.
    fn transpose(square: &mut [Self]);

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// `other` may hold any bits at all.
    fn mul(self, other: Self) -> Self;
    fn negate(self) -> Self;
    fn zero_lanes(self) -> Mask;
    /// These lanes from `other`, and the rest from `self`.
    fn blend(self, lanes: Mask, other: Self) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self.mul(self)
    }

    #[inline(always)]
    fn add_lazy(self, other: Self) -> Self {
        self.add(other)
    }

    #[inline(always)]
    fn sub_lazy(self, other: Self) -> Self {
        self.sub(other)
    }
}

pub type Raw<P> = <<P as Packed>::Scalar as KernelField>::Raw;

/// These are loops because `map` is not always inlined into a kernel.
#[inline(always)]
fn to_words<const N: usize>(bytes: &[[u8; 8]; N]) -> [u64; N] {
    let mut words = [0; N];
    for (word, bytes) in words.iter_mut().zip(bytes) {
        *word = u64::from_le_bytes(*bytes);
    }
    words
}

#[inline(always)]
fn to_bytes<const N: usize>(words: &[u64; N]) -> [[u8; 8]; N] {
    let mut bytes = [[0; 8]; N];
    for (bytes, word) in bytes.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
    bytes
}

macro_rules! prime_fields {
    ($($limbs:literal as $limbs_of_52:literal or $limbs_of_29:literal),*) => {$(
        impl<C: MontConfig<$limbs>> KernelField for Prime<C, $limbs> {
            type Raw = [[u8; 8]; $limbs];
            type Narrow = narrow::Narrow<C, $limbs>;
            #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
            type Short = wide::Wide<C, vector::Short, $limbs, $limbs_of_29>;
            #[cfg(target_arch = "x86_64")]
            type Ifma = wide::Wide<C, vector::Ifma, $limbs, $limbs_of_52>;

            #[inline(always)]
            fn to_raw(&self) -> Self::Raw {
                to_bytes(&self.0.0)
            }

            #[inline(always)]
            fn from_raw(raw: &Self::Raw) -> Option<Self> {
                let limbs = BigInt(to_words(raw));
                (limbs < C::MODULUS).then_some(Self::new_unchecked(limbs))
            }

            #[inline(always)]
            fn from_reduced(raw: &Self::Raw) -> Self {
                Self::new_unchecked(BigInt(to_words(raw)))
            }

            #[inline(always)]
            fn radix() -> Self {
                Self::new_unchecked(C::R2)
            }

            fn invert_vartime(&self) -> Self {
                // The inverse of x·R is short of two factors R.
                let (inverse, radix) = (inverse::modular(self.0.0, C::MODULUS.0, C::INV), Self::radix());
                Self::new_unchecked(BigInt(inverse)) * radix * radix
            }
        }
    )*};
}
prime_fields!(4 as 5 or 9, 6 as 8 or 14);

impl<C: Fp2Config<Fp: KernelField>> KernelField for Fp2<C> {
    type Raw = [<C::Fp as KernelField>::Raw; 2];
    type Narrow = quadratic::Quadratic<C, <C::Fp as KernelField>::Narrow>;
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    type Short = quadratic::Quadratic<C, <C::Fp as KernelField>::Short>;
    #[cfg(target_arch = "x86_64")]
    type Ifma = quadratic::Quadratic<C, <C::Fp as KernelField>::Ifma>;

    #[inline(always)]
    fn to_raw(&self) -> Self::Raw {
        [self.c0.to_raw(), self.c1.to_raw()]
    }

    #[inline(always)]
    fn from_raw([c0, c1]: &Self::Raw) -> Option<Self> {
        Some(Self::new(C::Fp::from_raw(c0)?, C::Fp::from_raw(c1)?))
    }

    #[inline(always)]
    fn from_reduced([c0, c1]: &Self::Raw) -> Self {
        Self::new(C::Fp::from_reduced(c0), C::Fp::from_reduced(c1))
    }

    fn radix() -> Self {
        Self::new(C::Fp::radix(), C::Fp::ZERO)
    }

    fn invert_vartime(&self) -> Self {
        let factor = self.norm().invert_vartime();
        Self::new(self.c0 * factor, -self.c1 * factor)
    }
}
