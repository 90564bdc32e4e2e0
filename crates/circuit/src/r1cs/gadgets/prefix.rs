//! SHA-256 of the first bytes of a message, of which only the prover knows how many.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};

use super::Bit;
use crate::hashes::{WordFunction, sha256};
use crate::r1cs::{Builder, Linear};

const BLOCK: usize = 64;
/// The bytes that end the padding, and hold the length in bits.
const LENGTH_BYTES: usize = 8;

impl Builder<Fr> {
    /// The bits of the digest's eight words, for the first `length` of `bytes`. The length is required to be
    /// at most their number, and the caller must hold each below 256.
    pub fn sha256_of_prefix(&mut self, bytes: &[Linear<Fr>], length: &Linear<Fr>) -> Vec<Vec<Bit>> {
        let hashed = self.scope("length", |builder| builder.unary(length, bytes.len()));
        // Whether the length is above `place` less `back`.
        let is_within = |place: usize, back: usize| match place.checked_sub(back) {
            Some(place) => hashed.get(place).cloned().unwrap_or(Fr::ZERO.into()),
            None => Fr::ONE.into(),
        };
        let [count_low, count_high] = {
            let bits = self.to_bits(&(length.clone() * Fr::from(8)), 40);
            [self.pack(&bits[..32]), self.pack(&bits[32..])]
        };
        let mut state = Vec::from_iter(sha256::IV.map(|word| Linear::from(Fr::from(word))));
        let mut digest = vec![Linear::from(Fr::ZERO); 8];
        for start in (0..=bytes.len() + LENGTH_BYTES).step_by(BLOCK) {
            let is_last =
                is_within(start, LENGTH_BYTES + 1) - &is_within(start + BLOCK, LENGTH_BYTES + 1);
            let padded = Vec::from_iter((start..start + BLOCK).map(|place| {
                let marker = (is_within(place, 1) - &is_within(place, 0)) * Fr::from(0x80);
                match bytes.get(place) {
                    Some(byte) => self.product(&hashed[place], byte) + &marker,
                    None => marker,
                }
            }));
            let mut words = Vec::from_iter(padded.chunks(4).map(|word| self.join_bytes(word)));
            for (word, count) in words[14..].iter_mut().zip([&count_high, &count_low]) {
                *word = self.product(&is_last, count) + &*word;
            }
            state = self.compress_values(&[words, state].concat());
            for (sum, word) in digest.iter_mut().zip(&state) {
                *sum = self.product(&is_last, word) + &*sum;
            }
        }
        digest.iter().map(|word| self.to_bits(word, 32)).collect()
    }

    /// `count` wires, of which the first `value` are 1 and the rest 0.
    fn unary(&mut self, value: &Linear<Fr>, count: usize) -> Vec<Linear<Fr>> {
        let (mut last, mut sum) = (Linear::from(Fr::ONE), Linear::from(Fr::ZERO));
        let mut digits = Vec::new();
        for place in 0..count as u64 {
            let digit = self.private((Fr::from(place) < value.value).into());
            // It is 0, or the same as the one before.
            self.enforce(&digit, &(last - &digit), &Fr::ZERO.into());
            (last, sum) = (digit.clone(), sum + &digit);
            digits.push(digit);
        }
        self.enforce_equal(&sum, value);
        digits
    }

    fn compress_values(&mut self, words: &[Linear<Fr>]) -> Vec<Linear<Fr>> {
        if self.prefers_gates {
            return self.apply_by_lookups(WordFunction::Sha256Compression, words);
        }
        let words = Vec::from_iter(words.iter().map(|word| self.to_bits(word, 32)));
        self.apply_by_bits(WordFunction::Sha256Compression, &words)
            .iter()
            .map(|word| self.pack(word))
            .collect()
    }
}
