//! AES-128 in CBC mode (FIPS 197), on bytes of bits.

use std::sync::LazyLock;

use ark_bn254::Fr;

use super::Bit;
use crate::r1cs::Builder;

/// Its bits, lowest first.
pub type Byte = [Bit; 8];
type Block = [Byte; 16];

pub(super) const ROUNDS: usize = 10;
/// What x^8 leaves in the field of bytes.
const REDUCTION: u8 = 0x1b;

/// The substitute of each byte: an affine map of its inverse.
pub(super) static S_BOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let powers = std::iter::successors(Some(1u8), |&power| Some(power ^ times_x(power)));
    let (powers, mut inverses) = (Vec::from_iter(powers.take(255)), [0u8; 256]);
    (0..255).for_each(|log| inverses[usize::from(powers[log])] = powers[(255 - log) % 255]);
    inverses.map(|inverse| (0..5).fold(0x63, |sum, turn| sum ^ inverse.rotate_left(turn)))
});

pub(super) fn times_x(byte: u8) -> u8 {
    (byte << 1) ^ ((byte >> 7) * REDUCTION)
}

/// The place so many `rows` further down the same column. Byte i of a block is in row i mod 4.
pub(super) fn below(place: usize, rows: usize) -> usize {
    place / 4 * 4 + (place + rows) % 4
}

struct Aes<'a> {
    builder: &'a mut Builder<Fr>,
    substitutes: [[Fr; 1]; 256],
}

impl Builder<Fr> {
    /// The encryption of whole blocks, with 35 rows for each S-box.
    pub fn aes128_cbc(&mut self, key: &Block, iv: &Block, blocks: &[Block]) -> Vec<Block> {
        let mut aes = Aes { builder: self, substitutes: S_BOX.map(|byte| [byte.into()]) };
        let (keys, mut last) = (aes.round_keys(key), *iv);
        let encrypt = |block: &Block| {
            let start =
                std::array::from_fn(|place| aes.xor(&[block[place], last[place], key[place]]));
            last = (1..=ROUNDS)
                .fold(start, |state, round| aes.round(&state, &keys[round], round < ROUNDS));
            last
        };
        blocks.iter().map(encrypt).collect()
    }
}

impl Aes<'_> {
    fn round_keys(&mut self, key: &Block) -> Vec<Block> {
        let (mut keys, mut constant) = (vec![*key], 1u8);
        for round in 0..ROUNDS {
            let mut key = keys[round];
            let mut word = [13, 14, 15, 12].map(|place| self.substitute(&key[place]));
            word[0] =
                std::array::from_fn(|place| word[0][place].inverted_if(constant >> place & 1 == 1));
            for (place, byte) in key.iter_mut().enumerate() {
                *byte = self.xor(&[*byte, word[place % 4]]);
                word[place % 4] = *byte;
            }
            keys.push(key);
            constant = times_x(constant);
        }
        keys
    }

    fn round(&mut self, state: &Block, key: &Block, mixes: bool) -> Block {
        let shifted: Block = std::array::from_fn(|place| self.substitute(&state[place * 5 % 16]));
        if !mixes {
            return std::array::from_fn(|place| self.xor(&[shifted[place], key[place]]));
        }
        let pairs: Block =
            std::array::from_fn(|place| self.xor(&[shifted[place], shifted[below(place, 1)]]));
        std::array::from_fn(|place| {
            let (pair, zero) = (pairs[place], Bit::constant(false));
            let moved = std::array::from_fn(|bit| if bit == 0 { zero } else { pair[bit - 1] });
            let reduced =
                std::array::from_fn(|bit| if REDUCTION >> bit & 1 == 1 { pair[7] } else { zero });
            self.xor(&[
                moved,
                reduced,
                shifted[below(place, 1)],
                pairs[below(place, 2)],
                key[place],
            ])
        })
    }

    fn xor(&mut self, bytes: &[Byte]) -> Byte {
        let zero = Bit::constant(false);
        std::array::from_fn(|place| {
            bytes[1..].chunks(2).fold(bytes[0][place], |sum, pair| {
                self.builder.xor3_bits(
                    sum,
                    pair[0][place],
                    pair.get(1).map_or(zero, |byte| byte[place]),
                )
            })
        })
    }

    fn substitute(&mut self, byte: &Byte) -> Byte {
        let [substitute] = self.builder.select_constants(byte, 4, &self.substitutes);
        self.builder.to_bits(&substitute, 8).try_into().expect("there are eight")
    }
}
