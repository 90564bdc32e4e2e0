//! Text files as people save them: UTF-8 or UTF-16, with or without a byte order mark, and with
//! any line ending.

use std::borrow::Cow;
use std::ops::Deref;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use zeroize::Zeroize;

use crate::{Error, Result};

/// rapidsnark fills its buffers with the first, and `copy a+b` on Windows ends a file with the second.
const PADDING: [char; 2] = ['\0', '\x1a'];

/// Decoded text. A copy made in decoding is wiped, since the text may be a secret.
pub struct Text<'a>(Cow<'a, str>);

impl<'a> Text<'a> {
    /// Decodes a file, dropping its byte order mark and any padding at its end.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        let (text, is_whole) = Self::decode_valid_part(bytes);
        let fault = match text.find('\0') {
            Some(offset) => Error::input(
                "the text has a NUL byte, as UTF-16 has when its byte order mark is missing",
            )
            .at_line(position(&text, offset).0),
            None if is_whole => return Ok(text),
            None => Error::input("this is not UTF-8 or UTF-16 text, or it is cut off")
                .at_line(position(&text, text.len()).0),
        };
        Err(fault.with_help("if the file is text, save it as UTF-8"))
    }

    /// As much text as a file starts with.
    pub fn decode_start(bytes: &'a [u8]) -> Self {
        Self::decode_valid_part(bytes).0
    }

    /// The text up to the first fault, and whether that is all of it.
    fn decode_valid_part(bytes: &'a [u8]) -> (Self, bool) {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let bytes = &bytes[mark..];
        if encoding == UTF_8 {
            let valid = str::from_utf8(bytes)
                .or_else(|fault| str::from_utf8(&bytes[..fault.valid_up_to()]));
            let valid = valid.unwrap_or_default();
            return (Self(valid.trim_end_matches(PADDING).into()), valid.len() == bytes.len());
        }
        // Growing the string would leave unwiped copies behind.
        let mut text = String::with_capacity(bytes.len() / 2 * 3 + 16);
        // A decoder of encoding_rs would bring the tables of every encoding into a browser's download.
        let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        text.extend(char::decode_utf16(units).map_while(Result::ok));
        let is_whole = 2 * text.encode_utf16().count() == bytes.len();
        text.truncate(text.trim_end_matches(PADDING).len());
        (Self(text.into()), is_whole)
    }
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
            b"a\xc3\xa9\0\0",
            b"a\xc3\xa9\x1a",
        ] {
            assert_eq!(&*Text::decode(bytes).unwrap(), "aé");
        }
        for bytes in [&b"a\xe9"[..], b"\xff\xfea", b"\xff\xfe\x00\xd8", b"a\0b\0"] {
            assert!(Text::decode(bytes).is_err());
        }
    }

    #[test]
    fn positions_count_every_line_ending_once() {
        assert_eq!(position("ab", 0), (1, 1));
        assert_eq!(position("a\nb\r\nc\réx", 9), (4, 2));
    }
}
