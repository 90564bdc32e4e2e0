//! Field arithmetic for secrets. arkworks's own branches on whether a result needs reducing.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use ark_ff::{MontConfig, PrimeField};
use bytemuck::{Pod, TransparentWrapper, Zeroable};

use super::field::{KernelField, Packed, Prime};

/// An element whose arithmetic has no branch or address that depends on it. Comparisons have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, TransparentWrapper)]
#[repr(transparent)]
pub struct ConstantTime<F>(pub F);

impl<F: KernelField + PrimeField> ConstantTime<F> {
    /// Zero.
    pub const ZERO: Self = Self(F::ZERO);
    /// One.
    pub const ONE: Self = Self(F::ONE);

    /// The element with this value.
    #[inline]
    pub fn from_u64(value: u64) -> Self {
        Self::from_limbs(F::radix().to_raw(), &[value])
    }

    /// The element for any integer that fits the field's limbs, reduced.
    #[inline]
    pub fn from_integer(integer: &F::BigInt) -> Self {
        Self::from_limbs(F::radix().to_raw(), integer.as_ref())
    }

    /// The integer below the modulus.
    #[inline]
    pub fn to_integer(self) -> F::BigInt {
        let raw = Self::from_limbs(self.0.to_raw(), &[1]).0.to_raw();
        let mut integer = F::BigInt::default();
        bytemuck::cast_slice_mut(integer.as_mut()).copy_from_slice(bytemuck::bytes_of(&raw));
        integer
    }

    /// `other` if `condition` is set, and else `self`.
    #[inline]
    pub fn replaced_if(self, condition: bool, other: Self) -> Self {
        Self::unpack(self.pack().blend(condition.into(), other.pack()))
    }

    /// The inverse, or zero for zero, as a power with a public exponent.
    pub fn inverse(self) -> Self {
        let exponent = (-F::from(2u64)).into_bigint();
        ark_ff::BitIteratorBE::without_leading_zeros(exponent)
            .fold(Self::ONE, |power, bit| if bit { power * power * self } else { power * power })
    }

    /// The Montgomery product of `factor` and an integer.
    #[inline]
    fn from_limbs(factor: F::Raw, limbs: &[u64]) -> Self {
        let mut raw = F::Raw::zeroed();
        bytemuck::bytes_of_mut(&mut raw)[..8 * limbs.len()]
            .copy_from_slice(bytemuck::cast_slice(limbs));
        Self::unpack(F::Narrow::splat((), &factor).mul(F::Narrow::splat((), &raw)))
    }

    #[inline(always)]
    fn pack(self) -> F::Narrow {
        self.0.to_narrow()
    }

    #[inline(always)]
    fn unpack(value: F::Narrow) -> Self {
        Self(F::from_narrow(value))
    }
}

#[allow(unsafe_code)]
// SAFETY: as for `Pod`.
unsafe impl<C: MontConfig<4>> Zeroable for ConstantTime<Prime<C, 4>> {}

/// Its bytes are its Montgomery form. Bytes from outside need [`KernelField::from_raw`], which checks them.
#[allow(unsafe_code)]
// SAFETY: it holds four words and a marker of no size. Bits above the modulus are wrong, and still defined.
unsafe impl<C: MontConfig<4>> Pod for ConstantTime<Prime<C, 4>> {}

impl<F> From<F> for ConstantTime<F> {
    #[inline(always)]
    fn from(element: F) -> Self {
        Self(element)
    }
}

impl<F: Copy + Default> zeroize::DefaultIsZeroes for ConstantTime<F> {}

macro_rules! operators {
    ($($operator:ident $method:ident, $assigning:ident $assign:ident;)*) => {$(
        impl<F: KernelField + PrimeField> $operator for ConstantTime<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::unpack(Packed::$method(self.pack(), other.pack()))
            }
        }

        impl<F: KernelField + PrimeField> $operator<&Self> for ConstantTime<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: &Self) -> Self {
                $operator::$method(self, *other)
            }
        }

        impl<F: KernelField + PrimeField> $operator<F> for ConstantTime<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: F) -> Self {
                $operator::$method(self, Self(other))
            }
        }

        impl<F: KernelField + PrimeField> $assigning for ConstantTime<F> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = $operator::$method(*self, other);
            }
        }
    )*};
}
operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
}

impl<F: KernelField + PrimeField> Neg for ConstantTime<F> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::unpack(self.pack().negate())
    }
}

impl<F: KernelField + PrimeField> std::iter::Sum for ConstantTime<F> {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}
