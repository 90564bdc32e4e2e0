//! A circuit's input and output values: integers whose lowest bit is their first wire.

use tacit_circuit::Bits;
use tacit_core::json::Json;
use tacit_core::{Error, Result, hex};

/// A list is counted up to this many values too many, for the error to say how many it has.
pub const SPARE_VALUES: usize = 1 << 12;
/// What a text file may have beyond its values: white space, and fields that are not read.
pub const SPARE_BYTES: u64 = 1 << 20;

/// The longest file of `count` values with so many `digits` in all, in UTF-16 and deeply indented.
pub fn max_file_bytes(count: usize, digits: usize) -> u64 {
    SPARE_BYTES + 2 * (32 * count as u64 + digits as u64)
}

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
    let elements = list.array(name, count + SPARE_VALUES)?;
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
        None => {
            let text = value.string(name)?;
            let digits = text.trim().as_bytes();
            if let [b'0', b'b' | b'B', rest @ ..] = digits
                && !rest.is_empty()
                && rest.iter().all(|digit| matches!(digit, b'0' | b'1'))
                && digits.len() != bits.div_ceil(4)
            {
                let error =
                    value.error(format!("{name} starts with 0b, so it could be binary or hex"));
                return Err(error.with_help("write it as hex, after 0x"));
            }
            hex::integer(&text)
        }
    };
    let integer = integer.map_err(|fault| value.error(format!("{name} {fault}")))?;
    fit(&integer, bits, name).map_err(|error| value.error(error))
}

/// A value in hex, with one digit for every four bits.
pub fn write(value: &Bits) -> String {
    let digits = ::hex::encode(value.to_integer());
    digits[digits.len() - value.len().div_ceil(4)..].to_owned()
}
