use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_algebra::element;
use tacit_core::Error;

/// An element of BN254's scalar field. It prints and parses in decimal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Element(pub(crate) Fr);

impl Element {
    /// 0.
    pub const ZERO: Self = Self(Fr::ZERO);
    /// 1.
    pub const ONE: Self = Self(Fr::ONE);

    /// The element with these big-endian bytes, if they are below the modulus. Any 31 bytes are.
    pub fn from_be_bytes(bytes: &[u8]) -> Option<Self> {
        element::from_be_bytes(bytes).map(Self)
    }

    /// Its big-endian bytes.
    pub fn to_be_bytes(self) -> [u8; 32] {
        element::to_be_bytes(self.0).try_into().expect("an element has four limbs")
    }

    /// Its inverse, unless it is zero.
    pub fn inverse(self) -> Option<Self> {
        self.0.inverse().map(Self)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Element {
            fn from(value: $integer) -> Self {
                Self(value.into())
            }
        }
    )*};
}
from_integers!(u8, u16, u32, u64, u128, i32, i64, i128);

impl FromStr for Element {
    type Err = crate::Error;

    fn from_str(digits: &str) -> crate::Result<Self> {
        element::from_decimal(digits).map(Self).ok_or_else(|| {
            Error::input("an element is decimal digits, below the modulus of BN254's scalar field")
                .into()
        })
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&element::to_decimal(self.0))
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Element {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl Neg for Element {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
