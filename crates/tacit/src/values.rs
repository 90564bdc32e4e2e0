//! A circuit's input and output values: integers whose lowest bit is their first wire.

use tacit_circuit::Bits;
use tacit_core::json::Json;
use tacit_core::{Error, Result, hex};

/// Checks that there are as many `what` as the circuit has.
pub fn check_count(found: usize, expected: usize, what: &str) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let plural = if expected == 1 { "" } else { "s" };
    Err(Error::input(format!(
        "expected {expected} {what}{plural}, one for each that the circuit has, and found {found}"
    )))
}

/// Fits a big-endian integer called `name` to its width.
pub fn fit(integer: &[u8], bits: usize, name: &str) -> Result<Bits> {
    Bits::from_integer(integer, bits).ok_or_else(|| {
        let digits = bits.div_ceil(4);
        Error::input(format!(
            "{name} is too wide: expected at most {bits} bits ({digits} hex digits)"
        ))
    })
}

/// Reads a JSON array of `count` elements, each a `what`.
pub fn read_list<'a>(
    list: Json<'a>,
    name: &str,
    count: usize,
    what: &str,
) -> Result<Vec<Json<'a>>> {
    let elements = list.array(name)?;
    check_count(elements.len(), count, what).map_err(|error| list.error(error))?;
    Ok(elements)
}

/// Reads a value written in hex.
pub fn read(value: Json<'_>, bits: usize, name: &str) -> Result<Bits> {
    let integer = match value.number() {
        // One digit means the same in hex and in decimal.
        Some(digit) if digit.len() == 1 => hex::integer(digit),
        Some(_) => {
            let error =
                value.error(format!("{name} is a bare number, which could be decimal or hex"));
            return Err(error.with_help("write it as hex in quotes"));
        }
        None => hex::integer(&value.string(name)?),
    };
    let integer = integer.map_err(|fault| value.error(format!("{name} {fault}")))?;
    fit(&integer, bits, name).map_err(|error| value.error(error))
}

/// A value in hex, with one digit for every four bits.
pub fn write(value: &Bits) -> String {
    let digits = ::hex::encode(value.to_integer());
    digits[digits.len() - value.len().div_ceil(4)..].to_owned()
}
