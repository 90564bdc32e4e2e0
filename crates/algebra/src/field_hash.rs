use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::{Arithmetic, mimc, poseidon, poseidon2};

/// A hash of one or more elements of BN254's scalar field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldHash {
    /// circomlib's Poseidon, chained beyond 16 inputs.
    Poseidon,
    /// The width-4 sponge of Noir and Barretenberg.
    Poseidon2,
    /// circomlib's MiMCSponge, with 220 rounds and key 0.
    Mimc,
}

impl FieldHash {
    /// Every function.
    pub const ALL: [Self; 3] = [Self::Poseidon, Self::Poseidon2, Self::Mimc];

    /// A message is read as big-endian elements of this many bytes; the last may be shorter.
    pub const ELEMENT_BYTES: usize = 31;

    /// The name of its statement.
    pub fn name(self) -> &'static str {
        match self {
            Self::Poseidon => "poseidon",
            Self::Poseidon2 => "poseidon2",
            Self::Mimc => "mimc",
        }
    }

    /// The hash.
    pub fn digest<A: Arithmetic<Fr>>(self, ops: &mut A, inputs: &[A::Value]) -> A::Value {
        match self {
            Self::Poseidon => poseidon::chain(ops, inputs),
            Self::Poseidon2 => poseidon2::hash(ops, inputs),
            Self::Mimc => mimc::sponge(ops, inputs, &Fr::ZERO.into(), 1).swap_remove(0),
        }
    }
}
