use std::ops::Range;

use super::{HashFunction, blake2s, constants, keccak, sha256};
use crate::words::Words;

/// All that is fixed about hashing a message of one length.
#[derive(Clone, Debug)]
pub struct Framing {
    /// The hash.
    pub function: HashFunction,
    /// The bytes of the message.
    pub length: usize,
    /// The state before the first block.
    pub initial_state: Vec<u64>,
    /// The bytes that follow the message and fill its last block.
    pub padding: Vec<u8>,
}

/// What one compression reads.
pub struct Block {
    /// The bytes of the message that start the block.
    pub message: Range<usize>,
    /// The block's words, with zeros in the message's place.
    pub padding: Vec<u64>,
    /// Public words that differ from block to block.
    pub parameters: Vec<u64>,
    /// Whether the digest follows.
    pub is_last: bool,
}

impl Framing {
    /// The standard's framing of `length` bytes, which for Keccak-f must be one block.
    pub fn new(function: HashFunction, length: usize) -> Self {
        let empty_sponge = || vec![0; keccak::LANES];
        let (initial_state, padding) = match function {
            HashFunction::Sha256 => (sha256::IV.to_vec(), sha256::padding(length)),
            HashFunction::Sha3_256 => (empty_sponge(), keccak::padding(length, 0x06)),
            HashFunction::Keccak256 => (empty_sponge(), keccak::padding(length, 0x01)),
            HashFunction::Blake2s => (blake2s::initial_state(), blake2s::padding(length)),
            HashFunction::KeccakF => {
                assert_eq!(length, function.block_bytes());
                (empty_sponge(), Vec::new())
            }
        };
        Self { function, length, initial_state, padding }
    }

    /// The number of compressions.
    pub fn block_count(&self) -> usize {
        (self.length + self.padding.len()) / self.function.block_bytes()
    }

    /// Block `index`.
    pub fn block(&self, index: usize) -> Block {
        let size = self.function.block_bytes();
        let (start, end) = (index * size, (index + 1) * size);
        let message = start.min(self.length)..end.min(self.length);
        let mut bytes = vec![0; message.len()];
        bytes.extend(
            &self.padding[start.saturating_sub(self.length)..end.saturating_sub(self.length)],
        );
        let is_last = index + 1 == self.block_count();
        let parameters = match self.function {
            HashFunction::Blake2s => blake2s::parameters(message.end, is_last),
            _ => Vec::new(),
        };
        Block { message, padding: self.function.to_words(&bytes), parameters, is_last }
    }
}

impl HashFunction {
    /// The digest of `message`, for a backend whose words are lists of bits. Both are whole bytes
    /// in order, each low bit first.
    pub fn digest_bits<B: Clone>(
        self,
        ops: &mut impl Words<Word = Vec<B>>,
        message: &[B],
    ) -> Vec<B> {
        let framing = Framing::new(self, message.len() / 8);
        let bits = self.word_bits();
        let mut state = constants(ops, &framing.initial_state, bits);
        for block in (0..framing.block_count()).map(|index| framing.block(index)) {
            let mut words = constants(ops, &block.padding, bits);
            for (index, byte) in
                message[8 * block.message.start..8 * block.message.end].chunks(8).enumerate()
            {
                let (word, shift) = self.byte_place(index);
                words[word][shift..shift + 8].clone_from_slice(byte);
            }
            let parameters = constants(ops, &block.parameters, bits);
            state = self.compress(ops, &state, &words, &parameters, block.is_last);
        }
        let places = (0..self.digest_bytes()).map(|index| self.byte_place(index));
        places.flat_map(|(word, shift)| state[word][shift..shift + 8].to_vec()).collect()
    }
}
