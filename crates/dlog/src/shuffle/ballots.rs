//! Lines of text as rows of ciphertexts.
//!
//! A point carries 30 bytes in bytes 1 to 30 of its encoding, and their number in the low five bits
//! of byte 31. The other free bits count tries until the string is an encoding, as one in four is.
//!
//! Encrypting has no branch or address that depends on the bytes of a message, and only one copy depends on its length.

use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable, RistrettoPoint};
use group::GroupEncoding;
use rayon::prelude::*;
use tacit_algebra::group::Ristretto;
use tacit_core::random::Hedged;
use tacit_core::secrecy::{disclose, disclosed};
use tacit_core::{Error, Result};
use tacit_kernels::{Kernels, SecretBuffer, words};
use zeroize::Zeroizing;

use super::list::{MAX_MESSAGE_BYTES, PIECE_BYTES};
use super::{List, PublicKey, SecretKey};

/// All that some reader splits lines at: a ballot with one could be counted twice.
const LINE_ENDS: [char; 10] =
    ['\n', '\x0b', '\x0c', '\r', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];
/// All fail with probability 2^−212.
const TRIES: usize = 512;
/// So many are always made, whichever succeeds. One piece in 2^33 needs more.
const TRIES_AT_ONCE: usize = 80;
/// A table for the key pays from about this many ciphertexts on.
const MANY: usize = 32;

/// The encodings of r·B and M + r·key.
pub type Ciphertext = [[u8; 32]; 2];

/// Rows of ciphertexts, and the r of each.
pub struct Sealed {
    pub ciphertexts: Vec<Ciphertext>,
    pub randomness: Zeroizing<Vec<Scalar>>,
}

/// The ciphertexts in a row for messages of up to so many bytes.
pub fn width_for(bytes: usize) -> usize {
    bytes.div_ceil(PIECE_BYTES).max(1)
}

/// Encrypts each message as a row, padded to `max_bytes` or else to the longest.
pub fn encrypt(
    kernels: Kernels,
    key: &PublicKey,
    messages: &[&str],
    max_bytes: Option<usize>,
) -> Result<List> {
    let ciphertexts = seal(kernels, key, messages, max_bytes)?.ciphertexts;
    let mut file = List::start_file(key, messages.len(), ciphertexts.len() / messages.len());
    file.extend_from_slice(ciphertexts.as_flattened().as_flattened());
    List::from_bytes(kernels, file)
}

/// The same, for one who must prove that it knows the randomness.
pub fn seal(
    kernels: Kernels,
    key: &PublicKey,
    messages: &[&str],
    max_bytes: Option<usize>,
) -> Result<Sealed> {
    let limit = max_bytes.unwrap_or(MAX_MESSAGE_BYTES);
    if limit > MAX_MESSAGE_BYTES {
        let cause = format!("a message has at most {MAX_MESSAGE_BYTES} bytes, not {limit}");
        return Err(Error::input(cause));
    }
    if let Some(place) = messages.iter().position(|message| message.len() > limit) {
        return Err(refusal(messages[place], limit).at_line(place + 1));
    }
    let longest = max_bytes.or(messages.iter().map(|message| message.len()).max());
    let width = width_for(longest.unwrap_or(0));
    List::check_size(messages.len(), width)?;
    let mut strings = SecretBuffer::<[u8; 32]>::zeroed(messages.len() * width);
    for (line, (row, message)) in (1..).zip(strings.chunks_mut(width).zip(messages)) {
        let mut padded = Zeroizing::new(vec![0; width * PIECE_BYTES]);
        padded[..message.len()].copy_from_slice(message.as_bytes());
        if disclosed(has_barred_character(&padded, message.len())) {
            return Err(refusal(message, limit).at_line(line));
        }
        for (place, (string, piece)) in row.iter_mut().zip(padded.chunks(PIECE_BYTES)).enumerate() {
            string[1..31].copy_from_slice(piece);
            string[31] = message.len().saturating_sub(place * PIECE_BYTES).min(PIECE_BYTES) as u8;
        }
    }

    let mut statement = crate::transcript::<Ristretto>("tacit shuffle encryption 1", &key.0);
    statement.absorb_number("width", width);
    let mut randomness = SecretBuffer::<[u8; 64]>::zeroed(strings.len());
    Hedged::new(&statement, strings.as_flattened())?.fill(randomness.as_flattened_mut());
    let randomness =
        Zeroizing::new(Vec::from_iter(randomness.iter().map(Scalar::from_bytes_mod_order_wide)));

    let base =
        CompressedRistretto(key.0).decompress().expect("keys are checked when they are read");
    let table = (strings.len() >= MANY).then(|| RistrettoBasepointTable::create(&base));
    let ciphertexts = strings.par_iter().zip(&*randomness).map(|(string, r)| {
        let mask = table.as_ref().map_or_else(|| base * r, |table| table * r);
        let mut ciphertext = [RistrettoPoint::mul_base(r), embed(kernels, string)? + mask]
            .map(|point| point.compress().0);
        disclose(&mut ciphertext);
        Some(ciphertext)
    });
    let ciphertexts: Vec<_> = ciphertexts
        .collect::<Option<_>>()
        .ok_or_else(|| Error::input("a message has no encoding as points"))?;
    Ok(Sealed { ciphertexts, randomness })
}

/// Whether the first `length` bytes of UTF-8 text have a line end, a byte order mark, or a control character
/// other than the tab.
fn has_barred_character(text: &[u8], length: usize) -> bool {
    let (mut window, mut found) = (0u32, 0);
    for (place, &byte) in text.iter().enumerate() {
        window = window << 8 & 0xff_ff00 | u32::from(byte);
        let is_control =
            (byte < 0x20) & (byte != b'\t') | (byte == 0x7f) | (window & 0xffe0 == 0xc280);
        let is_other = (window & !1 == 0xe2_80a8) | (window == 0xef_bbbf);
        found |= words::mask(is_control | is_other) & words::mask(place < length);
    }
    found != 0
}

/// Nobody sees a stray character, and it would make one vote count as another and mark it through any mix.
fn refusal(message: &str, limit: usize) -> Error {
    let is_one_line = message.len() <= limit && !message.contains(LINE_ENDS);
    let is_stray = |mark: &char| has_barred_character(mark.to_string().as_bytes(), mark.len_utf8());
    Error::input(match message.chars().find(is_stray).filter(|_| is_one_line) {
        Some(mark) => {
            let name = if mark.is_control() { "control character" } else { "byte order mark" };
            format!("the message has a stray {name}, U+{:04X}", u32::from(mark))
        }
        None => format!("a message must be one line of at most {limit} bytes"),
    })
}

/// The point of the first try at which `string` is an encoding.
fn embed(kernels: Kernels, string: &[u8; 32]) -> Option<RistrettoPoint> {
    (0..TRIES).step_by(TRIES_AT_ONCE).find_map(|first| {
        let mut candidates = SecretBuffer::filled(TRIES_AT_ONCE.min(TRIES - first), *string);
        for (attempt, candidate) in (first..).zip(candidates.iter_mut()) {
            candidate[0] = (attempt << 1) as u8;
            candidate[31] |= (attempt >> 7 << 5) as u8;
        }
        // An odd number is no encoding.
        let mut chosen = Zeroizing::new([1u64, 0, 0, 0]);
        for (&candidate, &is_encoding) in
            candidates.iter().zip(Ristretto::are_encodings(kernels, &candidates).iter()).rev()
        {
            words::replace_if(&mut *chosen, is_encoding, &bytemuck::cast::<_, [u64; 4]>(candidate));
        }
        let point = RistrettoPoint::from_bytes(&bytemuck::cast(*chosen));
        disclosed(point.is_some().into()).then(|| point.unwrap_or(RistrettoPoint::default()))
    })
}

/// Each row's message, or none if no line of text encrypts to it. Anyone can make such a row.
pub fn decrypt(key: &SecretKey, list: &List) -> Result<Vec<Option<String>>> {
    if key.public_key() != list.key {
        return Err(Error::input("the list is encrypted under another key"));
    }
    let point = |encoding: &[u8; 32]| {
        CompressedRistretto(*encoding)
            .decompress()
            .expect("a list's points are checked when it is read")
    };
    let rows = list.encodings().par_chunks(64 * list.width).map(|row| {
        read_row(row.as_chunks().0.as_chunks().0.iter().map(|[first, second]| {
            let mut plain = (point(second) - point(first) * *key.0).compress().0;
            disclose(&mut plain);
            plain
        }))
    });
    Ok(rows.collect())
}

/// The line of text in the encodings of a row's decrypted points, if they hold one.
pub fn read_row(points: impl Iterator<Item = [u8; 32]>) -> Option<String> {
    let (mut message, mut has_ended) = (Vec::new(), false);
    for plain in points {
        let (piece, padding) = plain[1..31].split_at_checked(usize::from(plain[31] & 31))?;
        if padding.iter().any(|&byte| byte != 0) || has_ended && !piece.is_empty() {
            return None;
        }
        message.extend_from_slice(piece);
        has_ended = !padding.is_empty();
    }
    String::from_utf8(message).ok().filter(|message| !message.contains(LINE_ENDS))
}

#[cfg(test)]
mod tests {
    use tacit_algebra::group::Group;

    use super::*;

    #[test]
    fn just_the_barred_characters_are_found() {
        for mark in ('\0'..='\u{10fff}').chain(['\u{e2028}', char::MAX]) {
            let is_barred = LINE_ENDS.contains(&mark)
                || mark == '\u{feff}'
                || mark.is_control() && mark != '\t';
            for text in [format!("{mark}"), format!("é{mark}€")] {
                let padded = [text.as_bytes(), &[0; 2]].concat();
                assert_eq!(has_barred_character(&padded, text.len()), is_barred, "{mark:?}");
            }
        }
    }

    #[test]
    fn the_test_in_constant_time_agrees_with_decoding() {
        let mut strings = vec![[0; 32]; 500];
        blake3::Hasher::new().finalize_xof().fill(strings[1..].as_flattened_mut());
        strings.iter_mut().for_each(|string| Ristretto::shape_candidate(string));
        // −1, whose y is zero.
        strings[1] = [0xff; 32];
        (strings[1][0], strings[1][31]) = (0xec, 0x7f);
        let expected = Vec::from_iter(
            strings.iter().map(|&string| CompressedRistretto(string).decompress().is_some()),
        );
        for kernels in Kernels::available() {
            assert_eq!(*Ristretto::are_encodings(kernels, &strings), expected);
        }
    }
}
