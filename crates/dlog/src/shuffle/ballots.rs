//! Lines of text as rows of ciphertexts.
//!
//! A point carries 30 bytes in bytes 1 to 30 of its encoding, and their number in the low five bits
//! of byte 31. The other free bits count tries until the string is an encoding, as one in four is.

use curve25519_dalek::ristretto::CompressedRistretto;
use rayon::prelude::*;
use tacit_algebra::element;
use tacit_algebra::group::{Group, Ristretto};
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::{Error, Result};
use tacit_kernels::{Kernels, Point, SecretBuffer};
use zeroize::Zeroizing;

use super::list::{MAX_MESSAGE_BYTES, PIECE_BYTES};
use super::{List, PublicKey, SecretKey};

/// All that some reader splits lines at: a ballot with one could be counted twice.
const LINE_ENDS: [char; 10] =
    ['\n', '\x0b', '\x0c', '\r', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];
/// All fail with probability 2^−212.
const TRIES: usize = 512;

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
    let limit = max_bytes.unwrap_or(MAX_MESSAGE_BYTES);
    if limit > MAX_MESSAGE_BYTES {
        let cause = format!("a message has at most {MAX_MESSAGE_BYTES} bytes, not {limit}");
        return Err(Error::input(cause));
    }
    for (line, message) in (1..).zip(messages) {
        if message.len() > limit || message.contains(LINE_ENDS) {
            let cause = format!("a message must be one line of at most {limit} bytes");
            return Err(Error::input(cause).at_line(line));
        }
        // Nobody sees these, and they would make one vote count as another and mark it through any mix.
        let is_stray = |&mark: &char| mark == '\u{feff}' || mark.is_control() && mark != '\t';
        if let Some(mark) = message.chars().find(is_stray) {
            let name = if mark.is_control() { "control character" } else { "byte order mark" };
            let cause = format!("the message has a stray {name}, U+{:04X}", u32::from(mark));
            return Err(Error::input(cause).at_line(line));
        }
    }
    let longest = max_bytes.or(messages.iter().map(|message| message.len()).max());
    let width = width_for(longest.unwrap_or(0));
    List::check_size(messages.len(), width)?;
    let piece = |place: usize| {
        messages[place / width]
            .as_bytes()
            .chunks(PIECE_BYTES)
            .nth(place % width)
            .unwrap_or_default()
    };
    let points = embed(kernels, messages.len() * width, piece)?;

    let mut statement = crate::transcript::<Ristretto>("tacit shuffle encryption 1", &key.0);
    statement.absorb_number("width", width);
    let mut random = Hedged::new(&statement, bytemuck::cast_slice(&points))?;
    let randomness = Zeroizing::new(Vec::from_iter(
        points
            .iter()
            .map(|_| element::sample::<ark_curve25519::Fr>(|bytes| random.fill(bytes)).into()),
    ));
    let identity = Point::<Ristretto>::default();
    Ok(List::rerandomised(kernels, *key, width, &randomness, |place| {
        if place % 2 == 0 { &identity } else { &points[place / 2] }
    }))
}

fn embed<'a>(
    kernels: Kernels,
    count: usize,
    piece: impl Fn(usize) -> &'a [u8],
) -> Result<SecretBuffer<Point<Ristretto>>> {
    let mut points = SecretBuffer::zeroed(count);
    let mut pending = Vec::from_iter(0..count);
    for attempt in 0..TRIES {
        let mut candidates = Zeroizing::new(vec![[0; 32]; pending.len()]);
        for (candidate, piece) in
            candidates.iter_mut().zip(pending.iter().map(|&place| piece(place)))
        {
            candidate[1..][..piece.len()].copy_from_slice(piece);
            (candidate[0], candidate[31]) =
                ((attempt << 1) as u8, (attempt >> 7 << 5 | piece.len()) as u8);
        }
        let mut decoded = Ristretto::decode_each(kernels, candidates.as_flattened()).into_iter();
        pending
            .retain(|&place| decoded.next().flatten().map(|point| points[place] = point).is_none());
        if pending.is_empty() {
            return Ok(points);
        }
    }
    Err(Error::input("a message has no encoding as points"))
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
        let (mut message, mut has_ended) = (Vec::new(), false);
        for [first, second] in row.as_chunks().0.as_chunks().0 {
            let mut plain = (point(second) - point(first) * *key.0).compress().0;
            disclose(&mut plain);
            let (piece, padding) = plain[1..31].split_at_checked(usize::from(plain[31] & 31))?;
            if padding.iter().any(|&byte| byte != 0) || has_ended && !piece.is_empty() {
                return None;
            }
            message.extend_from_slice(piece);
            has_ended = !padding.is_empty();
        }
        String::from_utf8(message).ok().filter(|message| !message.contains(LINE_ENDS))
    });
    Ok(rows.collect())
}
