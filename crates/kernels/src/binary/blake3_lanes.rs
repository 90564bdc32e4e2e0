//! BLAKE3's compression function, with an input of its own in each 32-bit word of a vector.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#![allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use crate::simd::Simd;

const IV: [u32; 4] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a];
const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
/// The flag CHUNK_START.
pub const FIRST_BLOCK: u32 = 1;
/// CHUNK_END and ROOT: no input here is longer than a chunk.
pub const LAST_BLOCK: u32 = 2 | 8;
/// KEYED_HASH.
pub const KEYED: u32 = 16;

/// The state for a first block, but for its length and flags.
#[inline(always)]
pub fn start<S: Simd>(s: S, key: &[u8; 32]) -> [S::Vector; 16] {
    let key: [u32; 8] = bytemuck::pod_read_unaligned(key);
    let mut state = [s.zero(); 16];
    for (word, &value) in state.iter_mut().zip(key.iter().chain(&IV)) {
        *word = s.splat_32(value);
    }
    state
}

#[inline(always)]
pub fn transpose_words<S: Simd>(s: S, [a, b, c, d]: [S::Vector; 4]) -> [S::Vector; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (s.zip_32(a, b), s.zip_32(c, d));
    let [first, second] = s.zip_64(ab_low, cd_low);
    let [third, fourth] = s.zip_64(ab_high, cd_high);
    [first, second, third, fourth]
}

#[inline(always)]
pub fn compress<S: Simd>(
    s: S,
    mut state: [S::Vector; 16],
    message: [S::Vector; 16],
) -> [S::Vector; 16] {
    // Spelled out, so that a message's zero words cost nothing.
    let message = round(s, &mut state, message);
    let message = round(s, &mut state, message);
    let message = round(s, &mut state, message);
    let message = round(s, &mut state, message);
    let message = round(s, &mut state, message);
    let message = round(s, &mut state, message);
    round(s, &mut state, message);
    state
}

/// Returns the message as the next round reads it.
#[inline(always)]
fn round<S: Simd>(s: S, state: &mut [S::Vector; 16], m: [S::Vector; 16]) -> [S::Vector; 16] {
    for diagonal in 0..2 {
        for half in 0..2 {
            for i in 0..4 {
                let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (i + row * diagonal) % 4);
                let (first, second) = if half == 0 { (16, 12) } else { (8, 7) };
                state[a] = s.add_32(s.add_32(state[a], m[8 * diagonal + 2 * i + half]), state[b]);
                state[d] = rotate_right(s, s.xor(state[d], state[a]), first);
                state[c] = s.add_32(state[c], state[d]);
                state[b] = rotate_right(s, s.xor(state[b], state[c]), second);
            }
        }
    }
    let mut next = m;
    for i in 0..16 {
        next[i] = m[PERMUTATION[i]];
    }
    next
}

#[inline(always)]
fn rotate_right<S: Simd>(s: S, words: S::Vector, bits: i32) -> S::Vector {
    s.xor(s.shift_right_32(words, bits), s.shift_left_32(words, 32 - bits))
}
