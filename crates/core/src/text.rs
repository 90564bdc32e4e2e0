//! Text files as people save them: UTF-8 or UTF-16, with or without a byte order mark, and with
//! any line ending.

use std::borrow::Cow;
use std::ops::Deref;

use zeroize::Zeroize;

use crate::{Error, Result, header};

/// Decoded text. A copy made in decoding is wiped, since the text may be a secret.
pub struct Text<'a>(Cow<'a, str>);

impl<'a> Text<'a> {
    /// Decodes a file, dropping its byte order mark.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        match bytes {
            [0xff, 0xfe, rest @ ..] => Self::from_utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => Self::from_utf16(rest, u16::from_be_bytes),
            _ => match str::from_utf8(bytes) {
                Ok(text) => Ok(Self(Cow::Borrowed(text.trim_start_matches('\u{feff}')))),
                Err(error) => Err(not_text(bytes, error.valid_up_to())),
            },
        }
    }

    fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Self> {
        let damaged = || Error::input("the file starts as UTF-16 text, but is damaged or cut off");
        let (pairs, []) = bytes.as_chunks() else {
            return Err(damaged());
        };
        // Growing the string would leave unwiped copies behind.
        let mut text = Self(Cow::Owned(String::with_capacity(3 * pairs.len())));
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.0.to_mut().push(character.map_err(|_| damaged())?);
        }
        Ok(text)
    }
}

fn not_text(bytes: &[u8], valid: usize) -> Error {
    if let Ok((kind, _)) = header::split(bytes) {
        return Error::input(format!("this is a {kind}, and text belongs here"))
            .with_help("check that the files are not swapped");
    }
    let (line, _) = position(str::from_utf8(&bytes[..valid]).unwrap_or_default(), valid);
    Error::input(format!("byte {valid} is not UTF-8 text"))
        .at_line(line)
        .with_help("if the file is text, save it as UTF-8")
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Drop for Text<'_> {
    fn drop(&mut self) {
        if let Cow::Owned(text) = &mut self.0 {
            text.zeroize();
        }
    }
}

/// The line and column, both from 1, of the byte at `offset`.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    (breaks + 1, line.chars().count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [
            &b"a\xc3\xa9"[..],
            b"\xef\xbb\xbfa\xc3\xa9",
            b"\xff\xfea\0\xe9\0",
            b"\xfe\xff\0a\0\xe9",
        ] {
            assert_eq!(&*Text::decode(bytes).unwrap(), "aé");
        }
        for bytes in [&b"a\xe9"[..], b"\xff\xfea", b"\xff\xfe\x00\xd8"] {
            assert!(Text::decode(bytes).is_err());
        }
    }

    #[test]
    fn positions_count_every_line_ending_once() {
        assert_eq!(position("ab", 0), (1, 1));
        assert_eq!(position("a\nb\r\nc\réx", 9), (4, 2));
    }
}
