//! One spelling for what people type in several.

use tacit_core::secrecy::disclosed;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn name(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).trim().nfc().collect()
}

/// Its time shows the vote's length and whether it is ASCII. Only if it is not does it show more.
pub fn vote(text: &str) -> Zeroizing<String> {
    let bytes = text.as_bytes();
    let ends_with = |end: &[u8]| {
        bytes.len() >= end.len()
            && disclosed(
                bytes.iter().rev().zip(end.iter().rev()).fold(0, |any, (a, b)| any | a ^ b) == 0,
            )
    };
    let newline =
        [&b"\r\n"[..], b"\n", b"\r"].into_iter().find(|end| ends_with(end)).map_or(0, <[u8]>::len);
    let line = &text[..text.len() - newline];
    if disclosed(bytes.iter().fold(0, |any, byte| any | byte) < 0x80) {
        return Zeroizing::new(line.to_owned());
    }
    // No form is over three times as long, and growing would leave a copy behind.
    let mut vote = Zeroizing::new(String::with_capacity(3 * line.len()));
    vote.extend(line.trim_start_matches(BYTE_ORDER_MARK).nfc());
    vote
}
