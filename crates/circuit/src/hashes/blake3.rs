//! BLAKE3, unkeyed, for a 32-byte digest, in the names of its specification.

use super::sha256::IV;
use super::{blake2s, constants};
use crate::words::Words;

const BLOCK_BYTES: usize = 64;
const CHUNK_BYTES: usize = 1024;
const ROUNDS: usize = 7;
const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];

const CHUNK_START: u64 = 1;
const CHUNK_END: u64 = 2;
const PARENT: u64 = 4;
const ROOT: u64 = 8;

/// The digest of a message of `length` bytes, whose `words` are filled with zeros to whole blocks.
pub fn digest<W: Words>(ops: &mut W, words: &[W::Word], length: usize) -> Vec<W::Word> {
    subtree(ops, words, length, 0, ROOT)
}

fn subtree<W: Words>(
    ops: &mut W,
    words: &[W::Word],
    length: usize,
    chunk: usize,
    root: u64,
) -> Vec<W::Word> {
    let mut state = constants(ops, &IV, 32);
    if length > CHUNK_BYTES {
        let split = length.next_power_of_two() / 2;
        let (left, right) = words.split_at(split / 4);
        let left = subtree(ops, left, split, chunk, 0);
        let right = subtree(ops, right, length - split, chunk + split / CHUNK_BYTES, 0);
        return compress(
            ops,
            &state,
            &[left, right].concat(),
            [0, 0, BLOCK_BYTES as u64, PARENT | root],
        );
    }
    for (index, block) in words.chunks(16).enumerate() {
        let rest = length - index * BLOCK_BYTES;
        let start = if index == 0 { CHUNK_START } else { 0 };
        let end = if rest <= BLOCK_BYTES { CHUNK_END | root } else { 0 };
        let counter = chunk as u64;
        let parameters =
            [counter & 0xffff_ffff, counter >> 32, rest.min(BLOCK_BYTES) as u64, start | end];
        state = compress(ops, &state, block, parameters);
    }
    state
}

fn compress<W: Words>(
    ops: &mut W,
    state: &[W::Word],
    block: &[W::Word],
    parameters: [u64; 4],
) -> Vec<W::Word> {
    let mut v = [state, &constants(ops, &IV[..4], 32), &constants(ops, &parameters, 32)].concat();
    let mut order = std::array::from_fn(|place| place);
    for _ in 0..ROUNDS {
        blake2s::round(ops, &mut v, block, order);
        order = PERMUTATION.map(|place| order[place]);
    }
    (0..8).map(|index| ops.xor(&v[index], &v[index + 8])).collect()
}
