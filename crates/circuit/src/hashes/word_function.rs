use super::{blake2s, blake3, constants, keccak, sha256};
use crate::words::Words;

/// A function from words to words that a program may call by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordFunction {
    /// Of two words of so many bits.
    And(usize),
    /// Of two words of so many bits.
    Xor(usize),
    /// Of 16 words of message and 8 of state.
    Sha256Compression,
    /// Of 25 lanes.
    KeccakF,
    /// Of a message of so many bytes, as little-endian words.
    Blake2s(usize),
    /// Of a message of so many bytes, as little-endian words.
    Blake3(usize),
}

impl WordFunction {
    /// The width of its words.
    pub fn word_bits(self) -> usize {
        match self {
            Self::And(bits) | Self::Xor(bits) => bits,
            Self::KeccakF => 64,
            _ => 32,
        }
    }

    /// Whether its result is a digest, whose bytes are wanted one by one.
    pub fn gives_bytes(self) -> bool {
        matches!(self, Self::Blake2s(_) | Self::Blake3(_))
    }

    pub(crate) fn apply<W: Words>(self, ops: &mut W, words: &[W::Word]) -> Vec<W::Word> {
        let in_blocks = |ops: &mut W| {
            let mut words = words.to_vec();
            words.resize(words.len().max(1).next_multiple_of(16), ops.constant(0, 32));
            words
        };
        match self {
            Self::And(bits) => {
                let zero = ops.constant(0, bits);
                vec![ops.majority(&words[0], &words[1], &zero)]
            }
            Self::Xor(_) => vec![ops.xor(&words[0], &words[1])],
            Self::Sha256Compression => sha256::compress(ops, &words[16..], &words[..16]),
            Self::KeccakF => keccak::absorb(ops, words, &[], keccak::LANES),
            Self::Blake2s(length) => {
                let start = constants(ops, &blake2s::initial_state(), 32);
                in_blocks(ops).chunks(16).zip(1..).fold(start, |state, (block, count)| {
                    let parameters =
                        blake2s::parameters(length.min(64 * count), length <= 64 * count);
                    let parameters = constants(ops, &parameters, 32);
                    blake2s::compress(ops, &state, block, &parameters)
                })
            }
            Self::Blake3(length) => {
                let words = in_blocks(ops);
                blake3::digest(ops, &words, length)
            }
        }
    }
}
