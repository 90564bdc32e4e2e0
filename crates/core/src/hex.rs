//! Hexadecimal values, in either case and with or without `0x`. They may be secret, so no
//! branch depends on a digit's value and no error repeats one.

use zeroize::Zeroizing;

/// Why text is not the hex value that was wanted. The message continues the value's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum HexError {
    #[error("has no hex digits")]
    Empty,
    #[error("is not hex: digit {0} is not one of 0-9 and a-f")]
    Digit(usize),
    #[error("has an odd number of hex digits ({0}), so it is not whole bytes")]
    HalfByte(usize),
}

/// Reads whole bytes, in the order written.
pub fn bytes(text: &str) -> Result<Zeroizing<Vec<u8>>, HexError> {
    let digits = digits(text);
    let bytes = decode(digits)?;
    if digits.len().is_multiple_of(2) { Ok(bytes) } else { Err(HexError::HalfByte(digits.len())) }
}

/// Reads an integer of any number of digits into big-endian bytes.
pub fn integer(text: &str) -> Result<Zeroizing<Vec<u8>>, HexError> {
    match digits(text) {
        [] => Err(HexError::Empty),
        digits => decode(digits),
    }
}

fn digits(text: &str) -> &[u8] {
    let text = text.trim().as_bytes();
    match text {
        [zero, x, digits @ ..] if (x | 0x20) == b'x' && *zero == b'0' => digits,
        _ => text,
    }
}

fn decode(digits: &[u8]) -> Result<Zeroizing<Vec<u8>>, HexError> {
    let padded = Zeroizing::new([&b"0"[..digits.len() % 2], digits].concat());
    let mut bytes = Zeroizing::new(vec![0; padded.len() / 2]);
    let first_fault = || 1 + digits.iter().take_while(|digit| digit.is_ascii_hexdigit()).count();
    base16ct::mixed::decode(&padded[..], &mut bytes).map_err(|_| HexError::Digit(first_fault()))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_and_faults() {
        for text in ["01aB", "0x01ab", "0X01AB", " 01ab\t"] {
            assert_eq!(*bytes(text).unwrap(), [1, 0xab]);
        }
        assert_eq!(*integer("0x1ab").unwrap(), [1, 0xab]);
        assert_eq!(bytes("1ab"), Err(HexError::HalfByte(3)));
        assert_eq!(integer("0x"), Err(HexError::Empty));
        assert_eq!(integer("12g"), Err(HexError::Digit(3)));
    }
}
