use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_algebra::{FieldHash, Native, element, mimc};
use tacit_circuit::r1cs::{Builder, Linear};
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

/// A hash of elements to an element, the same inside a circuit and out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElementHash {
    /// circomlib's Poseidon of 1 to 16 inputs: 240 rows for two. More are chained, as the hash of
    /// the hash so far and the next 15 or fewer.
    Poseidon,
    /// The width-4 Poseidon2 sponge of Noir and Barretenberg: 264 rows for every three inputs.
    Poseidon2,
    /// circomlib's MultiMiMC7 with key 0: 364 rows an input.
    Mimc7,
    /// circomlib's MiMCSponge with 220 rounds and key 0: 660 rows an input.
    MimcSponge,
}

impl ElementHash {
    /// The hash of `inputs`, unless there are none.
    ///
    /// ```
    /// use tacit::r1cs::ElementHash;
    ///
    /// let digest = ElementHash::Poseidon.digest(&[1.into(), 2.into()]).unwrap();
    /// assert!(digest.to_string().starts_with("78532001207760628786"));
    /// ```
    pub fn digest(self, inputs: &[Element]) -> Option<Element> {
        self.compute(&mut Native, &Vec::from_iter(inputs.iter().map(|input| input.0))).map(Element)
    }

    pub(super) fn constrain(
        self,
        builder: &mut Builder<Fr>,
        inputs: &[Linear<Fr>],
    ) -> Option<Linear<Fr>> {
        if self == Self::Poseidon2 && builder.prefers_gates && !inputs.is_empty() {
            return Some(builder.poseidon2_by_gates(inputs));
        }
        self.compute(builder, inputs)
    }

    fn compute<A: tacit_algebra::Arithmetic<Fr>>(
        self,
        ops: &mut A,
        inputs: &[A::Value],
    ) -> Option<A::Value> {
        (!inputs.is_empty()).then(|| match self {
            Self::Poseidon => FieldHash::Poseidon.digest(ops, inputs),
            Self::Poseidon2 => FieldHash::Poseidon2.digest(ops, inputs),
            Self::Mimc7 => mimc::mimc7_hash(ops, inputs, &Fr::ZERO.into()),
            Self::MimcSponge => FieldHash::Mimc.digest(ops, inputs),
        })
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
