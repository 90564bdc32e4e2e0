//! Integers as both languages' input files write them.

use num_bigint::{BigInt, BigUint, Sign};

/// Parsing takes the square of the length, and no input needs a tenth as many.
const MAX_DIGITS: usize = 4096;

/// Decimal digits, or hex after `0x`, with or without a minus sign. The fault never repeats the text.
pub fn parse(text: &str) -> Result<BigInt, &'static str> {
    let text = text.trim();
    let (sign, magnitude) =
        text.strip_prefix('-').map_or((Sign::Plus, text), |rest| (Sign::Minus, rest));
    let hex = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X"));
    let (digits, radix) = hex.map_or((magnitude, 10), |digits| (digits, 16));
    match digits.len() {
        _ if text.is_empty() => Err("is empty"),
        length if length > MAX_DIGITS => Err("has over 4096 digits"),
        _ => BigUint::parse_bytes(digits.as_bytes(), radix)
            .filter(|_| digits.chars().all(|digit| digit.is_digit(radix)))
            .map(|magnitude| BigInt::from_biguint(sign, magnitude))
            .ok_or("must be a whole number, in decimal digits or in hex after 0x"),
    }
}

/// The element that is congruent to `integer`.
pub fn reduce(integer: BigInt) -> ark_bn254::Fr {
    match integer.into_parts() {
        (Sign::Minus, magnitude) => -ark_bn254::Fr::from(magnitude),
        (_, magnitude) => magnitude.into(),
    }
}
