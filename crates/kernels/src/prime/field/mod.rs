//! Field elements side by side in lanes.

mod inverse;
mod lanes;
mod mask;
mod narrow;
mod quadratic;
mod row;
#[cfg(test)]
mod tests;
mod traits;
mod unrolled;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
pub mod vector;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod wide;

use ark_ff::{AdditiveGroup, BigInt, Fp2, Fp2Config, MontConfig};
pub use lanes::Lanes;
pub use mask::{MAX_LANES, Mask};
pub use quadratic::Quadratic;
pub use traits::{KernelField, Packed, Prime, Raw};
use traits::{one_by_one, to_bytes, to_words};

macro_rules! prime_fields {
    ($($limbs:literal as $limbs_of_52:literal or $limbs_of_29:literal),*) => {$(
        impl<C: MontConfig<$limbs>> KernelField for Prime<C, $limbs> {
            type Raw = [[u8; 8]; $limbs];
            type Narrow = narrow::Narrow<C, $limbs>;
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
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
                Self::new_unchecked(BigInt(inverse)).times(&radix).times(&radix)
            }
        }
    )*};
}
prime_fields!(4 as 5 or 9, 6 as 8 or 14);

impl<C: Fp2Config<Fp: KernelField>> KernelField for Fp2<C> {
    type Raw = [<C::Fp as KernelField>::Raw; 2];
    type Narrow = quadratic::Quadratic<C, <C::Fp as KernelField>::Narrow>;
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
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
