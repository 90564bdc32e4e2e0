use std::fmt;
use std::str::FromStr;

use ark_ff::{BigInt, BigInteger};
use tacit_core::Error;
use tacit_dlog::RistrettoScalar as Scalar;

use crate::Result;

/// The bits of the widest range. The group's order is a little over 2 to this power.
pub(crate) const MAX_BITS: u32 = 252;

/// The most values in one proof, times the bits of their interval.
pub(crate) const MAX_TOTAL_BITS: usize = 1 << 20;

/// An integer whose magnitude is below 2^253. A commitment holds it modulo the group's order.
///
/// It parses from decimal, or from hex after `0x`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Integer(
    /// In two's complement.
    BigInt<4>,
);

impl Integer {
    pub(crate) fn from_magnitude(magnitude: BigInt<4>) -> Self {
        Self(magnitude)
    }

    /// The integer itself, unless it is negative.
    pub(crate) fn natural(self) -> Option<BigInt<4>> {
        (!self.is_negative()).then_some(self.0)
    }

    pub(crate) fn to_scalar(self) -> Scalar {
        let negated = Self::default().minus(self);
        Scalar::from_integer(&self.0)
            .replaced_if(self.is_negative(), -Scalar::from_integer(&negated.0))
    }

    /// The sum, unless it is too large.
    pub(crate) fn plus(mut self, other: Self) -> Option<Self> {
        self.0.add_with_carry(&other.0);
        (self.magnitude().num_bits() <= MAX_BITS + 1).then_some(self)
    }

    /// The product, unless it is too large.
    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let (low, high) = self.magnitude().mul(&other.magnitude());
        (high.is_zero() && low.num_bits() <= MAX_BITS + 1).then(|| Self(self.0.mul_low(&other.0)))
    }

    fn magnitude(self) -> BigInt<4> {
        self.natural().unwrap_or(Self::default().minus(self).0)
    }

    fn minus(mut self, other: Self) -> Self {
        self.0.sub_with_borrow(&other.0);
        self
    }

    fn is_negative(self) -> bool {
        self.0.get_bit(255)
    }
}

impl From<i128> for Integer {
    fn from(value: i128) -> Self {
        let sign = (value >> 127) as u64;
        Self(BigInt([value as u64, (value >> 64) as u64, sign, sign]))
    }
}

impl From<u128> for Integer {
    fn from(value: u128) -> Self {
        Self(BigInt([value as u64, (value >> 64) as u64, 0, 0]))
    }
}

macro_rules! from_smaller {
    ($($smaller:ty),*) => {$(
        impl From<$smaller> for Integer {
            fn from(value: $smaller) -> Self {
                i128::from(value).into()
            }
        }
    )*};
}
from_smaller!(u8, u16, u32, u64, i32, i64);

impl FromStr for Integer {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(parse(text).map_err(|fault| Error::input(format!("the value {fault}")))?)
    }
}

/// The integer, or what is wrong with the text, which may be secret.
pub(crate) fn parse(text: &str) -> std::result::Result<Integer, &'static str> {
    const NOT_AN_INTEGER: &str = "is not an integer: write it in decimal, or in hex after 0x";
    let (text, is_negative) =
        text.trim().strip_prefix('-').map_or((text.trim(), false), |magnitude| (magnitude, true));
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (digits, 16),
        _ => (text, 10),
    };
    let mut magnitude = BigInt::<4>::zero();
    for digit in digits.chars() {
        let overflow;
        (magnitude, overflow) = magnitude.mul(&radix.into());
        let carried =
            magnitude.add_with_carry(&digit.to_digit(radix).ok_or(NOT_AN_INTEGER)?.into());
        if carried || !overflow.is_zero() || magnitude.num_bits() > MAX_BITS + 1 {
            let is_all_digits = digits.chars().all(|digit| digit.is_digit(radix));
            return Err(if is_all_digits {
                "is too large: its magnitude must be below 2^253"
            } else {
                NOT_AN_INTEGER
            });
        }
    }
    match (digits.is_empty(), is_negative) {
        (true, _) => Err(NOT_AN_INTEGER),
        (_, true) => Ok(Integer::default().minus(Integer(magnitude))),
        _ => Ok(Integer(magnitude)),
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(!self.is_negative(), "", &self.magnitude().to_string())
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The integers from a minimum to a maximum, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub(crate) minimum: Integer,
    pub(crate) width: BigInt<4>,
}

impl Interval {
    /// From 0 to 2^`bits` − 1, for 1 to 252 bits.
    pub fn bits(bits: u32) -> Result<Self> {
        if !(1..=MAX_BITS).contains(&bits) {
            return Err(
                Error::input(format!("a range has from 1 to {MAX_BITS} bits, not {bits}")).into()
            );
        }
        Ok(Self { minimum: Integer::default(), width: BigInt([u64::MAX; 4]) >> (256 - bits) })
    }

    /// From `minimum` to `maximum`, which must be less than 2^252 apart.
    pub fn new(minimum: impl Into<Integer>, maximum: impl Into<Integer>) -> Result<Self> {
        let (minimum, maximum) = (minimum.into(), maximum.into());
        match maximum.minus(minimum).natural() {
            None => Err(Error::input(format!(
                "the minimum, {minimum}, is above the maximum, {maximum}"
            ))
            .into()),
            Some(width) if width.num_bits() > MAX_BITS => Err(Error::input(format!(
                "the ends of a range must be less than 2^{MAX_BITS} apart"
            ))
            .into()),
            Some(width) => Ok(Self { minimum, width }),
        }
    }

    /// The most values that one proof can show to lie in it.
    pub fn max_values(&self) -> usize {
        MAX_TOTAL_BITS / self.width.num_bits().max(1) as usize
    }

    /// Whether `value` lies in it.
    pub fn contains(&self, value: Integer) -> bool {
        let mut room = self.width;
        !room.sub_with_borrow(&value.minus(self.minimum).0)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut maximum = self.minimum;
        maximum.0.add_with_carry(&self.width);
        write!(f, "[{}, {maximum}]", self.minimum)
    }
}
