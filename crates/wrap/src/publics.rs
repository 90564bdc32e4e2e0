//! How what a proof is about becomes Groth16's public values.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, PrimeField};
use sha3::{Digest, Keccak256};
use tacit_circuit::Bits;

/// Public bits are packed this many to an element, low bit first.
pub const BITS_PER_PUBLIC: usize = 248;

/// The public values that a relation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PublicShape {
    /// This many bits.
    Bits(usize),
    /// This many field elements.
    Elements(usize),
}

impl PublicShape {
    /// The number of Groth16's public values, the context's included.
    pub fn elements(self) -> usize {
        1 + match self {
            Self::Bits(bits) => bits.div_ceil(BITS_PER_PUBLIC),
            Self::Elements(elements) => elements,
        }
    }
}

/// The top 248 bits of the context's Keccak-256, or zero for no context.
pub fn context_element(context: &[u8]) -> Fr {
    match context {
        [] => Fr::ZERO,
        _ => Fr::from_be_bytes_mod_order(&Keccak256::digest(context)[..BITS_PER_PUBLIC / 8]),
    }
}

/// Groth16's public values: the context's, then the packed `bits`, then `elements`.
pub fn public_elements(context: &[u8], bits: &Bits, elements: &[Fr]) -> Vec<Fr> {
    let packed = bits.as_bytes().chunks(BITS_PER_PUBLIC / 8).map(Fr::from_le_bytes_mod_order);
    [context_element(context)].into_iter().chain(packed).chain(elements.iter().copied()).collect()
}
