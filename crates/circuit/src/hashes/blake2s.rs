//! The BLAKE2s compression function of RFC 7693, unkeyed, for a 32-byte digest.

use super::sha256::IV;
use crate::words::Words;

const SIGMA: [[usize; 16]; 10] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
    [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
    [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
    [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
    [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
    [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
    [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
    [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
    [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
];

/// Depth 1, fanout 1, no key and 32 bytes of digest.
const PARAMETER_BLOCK: u64 = 0x0101_0020;

/// The state before the first block.
pub fn initial_state() -> Vec<u64> {
    let mut state = IV.to_vec();
    state[0] ^= PARAMETER_BLOCK;
    state
}

/// The zeros that fill the last block. An empty message takes one block.
pub fn padding(length: usize) -> Vec<u8> {
    vec![0; length.max(1).next_multiple_of(64) - length]
}

/// A block's two counter words and its final flag.
pub fn parameters(bytes_so_far: usize, is_last: bool) -> Vec<u64> {
    let counter = bytes_so_far as u64;
    vec![counter & 0xffff_ffff, counter >> 32, if is_last { 0xffff_ffff } else { 0 }]
}

/// The next state, from 8 words of state, 16 of message and 3 of [`parameters`].
pub fn compress<W: Words>(
    ops: &mut W,
    state: &[W::Word],
    block: &[W::Word],
    parameters: &[W::Word],
) -> Vec<W::Word> {
    let mut v = state.to_vec();
    v.extend(IV.map(|word| ops.constant(word, 32)));
    for (word, parameter) in v[12..].iter_mut().zip(parameters) {
        *word = ops.xor(word, parameter);
    }
    for order in SIGMA {
        round(ops, &mut v, block, order);
    }
    (0..8).map(|index| ops.xor3(&state[index], &v[index], &v[index + 8])).collect()
}

/// Mixes in the words of `block`, taken in this order. BLAKE3 has the same round.
pub(super) fn round<W: Words>(
    ops: &mut W,
    v: &mut [W::Word],
    block: &[W::Word],
    order: [usize; 16],
) {
    for step in 0..8 {
        // Four columns, then four diagonals.
        let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (step + row * (step / 4)) % 4);
        for (half, [first, second]) in [[16, 12], [8, 7]].into_iter().enumerate() {
            v[a] = ops.add(&[&v[a], &v[b], &block[order[2 * step + half]]]);
            v[d] = xor_and_rotate(ops, &v[d], &v[a], first);
            v[c] = ops.add(&[&v[c], &v[d]]);
            v[b] = xor_and_rotate(ops, &v[b], &v[c], second);
        }
    }
}

fn xor_and_rotate<W: Words>(ops: &mut W, a: &W::Word, b: &W::Word, bits: usize) -> W::Word {
    let sum = ops.xor(a, b);
    ops.rotate_right(&sum, bits)
}
