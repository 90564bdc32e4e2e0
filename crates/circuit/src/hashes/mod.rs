//! The hashes on bits, each written once against [`Words`].

pub mod blake2s;
mod blake3;
mod framing;
pub mod keccak;
pub mod sha256;
mod word_function;

pub use framing::{Block, Framing};
pub use word_function::WordFunction;

use crate::words::Words;

/// A function from bytes to a digest that works a block at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashFunction {
    /// SHA-256.
    Sha256,
    /// SHA3-256.
    Sha3_256,
    /// Keccak-256, as Ethereum pads it.
    Keccak256,
    /// BLAKE2s-256, unkeyed.
    Blake2s,
    /// The bare permutation of 200 bytes: one block, no padding, and the whole state as digest.
    KeccakF,
}

impl HashFunction {
    /// Every function.
    pub const ALL: [Self; 5] =
        [Self::Sha256, Self::Sha3_256, Self::Keccak256, Self::Blake2s, Self::KeccakF];

    /// The name of its statement.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sha256 => "sha256",
            Self::Sha3_256 => "sha3-256",
            Self::Keccak256 => "keccak256",
            Self::Blake2s => "blake2s",
            Self::KeccakF => "keccak-f",
        }
    }

    /// The width of its words.
    pub fn word_bits(self) -> usize {
        match self {
            Self::Sha256 | Self::Blake2s => 32,
            Self::Sha3_256 | Self::Keccak256 | Self::KeccakF => 64,
        }
    }

    /// The bytes of message in one block.
    pub fn block_bytes(self) -> usize {
        match self {
            Self::Sha256 | Self::Blake2s => 64,
            Self::Sha3_256 | Self::Keccak256 => keccak::RATE_BYTES,
            Self::KeccakF => 8 * keccak::LANES,
        }
    }

    /// The bytes of the digest.
    pub fn digest_bytes(self) -> usize {
        if self == Self::KeccakF { self.block_bytes() } else { 32 }
    }

    /// The word that holds byte `index` of a block or digest, and the byte's lowest bit in it.
    pub fn byte_place(self, index: usize) -> (usize, usize) {
        let word_bytes = self.word_bits() / 8;
        let (word, byte) = (index / word_bytes, index % word_bytes);
        (word, 8 * if self == Self::Sha256 { word_bytes - 1 - byte } else { byte })
    }

    /// Packs bytes into words.
    pub fn to_words(self, bytes: &[u8]) -> Vec<u64> {
        let mut words = vec![0; (8 * bytes.len()).div_ceil(self.word_bits())];
        for (index, &byte) in bytes.iter().enumerate() {
            let (word, shift) = self.byte_place(index);
            words[word] |= u64::from(byte) << shift;
        }
        words
    }

    /// The state after one more block or, after the last, the digest's words.
    pub fn compress<W: Words>(
        self,
        ops: &mut W,
        state: &[W::Word],
        block: &[W::Word],
        parameters: &[W::Word],
        is_last: bool,
    ) -> Vec<W::Word> {
        match self {
            Self::Sha256 => sha256::compress(ops, state, block),
            Self::Blake2s => blake2s::compress(ops, state, block, parameters),
            Self::Sha3_256 | Self::Keccak256 | Self::KeccakF => {
                let wanted = if is_last { self.digest_bytes() / 8 } else { keccak::LANES };
                keccak::absorb(ops, state, block, wanted)
            }
        }
    }
}

/// A constant word for each value.
pub fn constants<W: Words>(ops: &mut W, values: &[u64], bits: usize) -> Vec<W::Word> {
    values.iter().map(|&value| ops.constant(value, bits)).collect()
}
