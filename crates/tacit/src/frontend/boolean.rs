//! Statements of your own, as circuits of XOR and AND gates.
//!
//! An integer is a list of bits, lowest first. XOR and NOT are free; each AND adds two bytes to a
//! proof. Gates on constants are folded away, and so are gates that no output needs.
//!
//! ```
//! use tacit::boolean::Builder;
//! use tacit::{Options, Secret};
//!
//! // I know a number below this public limit.
//! let mut builder = Builder::new();
//! let (number, limit) = (builder.secret_input(8), builder.public_input(8));
//! let is_below = builder.less_than(&number, &limit);
//! builder.output(&[is_below]);
//! let statement = builder.finish()?;
//!
//! let (_, public) = tacit::prove(&statement, &Secret::inputs([[17], [18]]), &Options::new())?;
//! assert_eq!(public.output(0), Some(vec![1]));
//! # Ok::<(), tacit::Error>(())
//! ```

use std::sync::atomic::{AtomicU32, Ordering};

use tacit_circuit::boolean::{self as inner, Input};
use tacit_circuit::hashes::HashFunction;
use tacit_circuit::words::Words;
use tacit_core::Error;

use crate::{Result, Statement};

/// A wire of one [`Builder`]'s circuit, or a constant. `!bit` is its inverse.
#[derive(Clone, Copy, Debug)]
pub struct Bit {
    bit: inner::Bit,
    builder: u32,
}

impl Bit {
    /// A constant, which any builder takes.
    pub fn constant(value: bool) -> Self {
        Self { bit: inner::Bit::constant(value), builder: 0 }
    }

    /// The low `bits` bits of a constant integer.
    pub fn constants(value: u128, bits: usize) -> Vec<Self> {
        (0..bits).map(|place| Self::constant(place < 128 && value >> place & 1 == 1)).collect()
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self { bit: !self.bit, ..self }
    }
}

/// A hash on bytes that circuits can compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hash {
    /// SHA-256.
    Sha256,
    /// SHA3-256.
    Sha3_256,
    /// Keccak-256, as Ethereum pads it.
    Keccak256,
    /// BLAKE2s-256, unkeyed.
    Blake2s,
}

impl Hash {
    /// The digest of `parts` end to end, where each is a big-endian integer of whole bytes.
    pub(crate) fn of_integers<B: Copy>(
        self,
        ops: &mut impl Words<Word = Vec<B>>,
        parts: &[Vec<B>],
    ) -> Vec<B> {
        let reversed = |bits: &[B]| Vec::from_iter(bits.chunks_exact(8).rev().flatten().copied());
        reversed(
            &self
                .function()
                .digest_bits(ops, &Vec::from_iter(parts.iter().flat_map(|part| reversed(part)))),
        )
    }

    pub(crate) fn function(self) -> HashFunction {
        match self {
            Self::Sha256 => HashFunction::Sha256,
            Self::Sha3_256 => HashFunction::Sha3_256,
            Self::Keccak256 => HashFunction::Keccak256,
            Self::Blake2s => HashFunction::Blake2s,
        }
    }
}

/// Builds the statement "I know inputs that give these outputs".
///
/// No method but [`Self::finish`] fails: it reports the first misuse.
pub struct Builder {
    inner: inner::Builder,
    id: u32,
    misuse: Option<Error>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Builder(…)")
    }
}

impl Builder {
    /// An empty circuit.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        Self {
            inner: inner::Builder::default(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            misuse: None,
        }
    }

    /// The next input, which only the prover sees.
    pub fn secret_input(&mut self, bits: usize) -> Vec<Bit> {
        self.input(Input { bits, is_public: false })
    }

    /// The next input, which the verifier sees too.
    pub fn public_input(&mut self, bits: usize) -> Vec<Bit> {
        self.input(Input { bits, is_public: true })
    }

    /// Makes an integer the next output. The verifier sees outputs, and must check their values.
    pub fn output(&mut self, integer: &[Bit]) {
        self.require(!integer.is_empty(), "an output has no bits");
        let bits = self.own_all(integer, integer.len());
        self.inner.output(&bits);
    }

    /// Whether exactly one of the two is set.
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (self.own(a), self.own(b));
        Bit { bit: self.inner.xor_bits(a, b), builder: self.id }
    }

    /// Whether both are set.
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (self.own(a), self.own(b));
        Bit { bit: self.inner.and_bits(a, b), builder: self.id }
    }

    /// Whether either is set.
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    /// One of two integers, as wide as the wider.
    pub fn select(&mut self, condition: Bit, if_set: &[Bit], if_clear: &[Bit]) -> Vec<Bit> {
        let condition = self.own(condition);
        let [if_set, if_clear] = self.widen(if_set, if_clear);
        let chosen = if_set
            .into_iter()
            .zip(if_clear)
            .map(|(a, b)| self.inner.choose_bit(condition, a, b))
            .collect();
        self.issue(chosen)
    }

    /// The sum of two integers, one bit wider than the wider. Drop that bit to wrap around.
    pub fn add(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        let [a, b] = self.widen(a, b);
        let (mut sum, carry) = self.inner.add_with_carry(&a, &b, inner::Bit::ZERO);
        sum.push(carry);
        self.issue(sum)
    }

    /// Whether two integers are equal.
    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let [a, b] = self.widen(a, b);
        let bit = a.into_iter().zip(b).fold(inner::Bit::ONE, |so_far, (a, b)| {
            let differs = self.inner.xor_bits(a, b);
            self.inner.and_bits(so_far, !differs)
        });
        Bit { bit, builder: self.id }
    }

    /// Whether `a` is below `b`, as unsigned integers.
    pub fn less_than(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let [a, b] = self.widen(a, b);
        let bit = a
            .into_iter()
            .zip(b)
            .fold(inner::Bit::ZERO, |borrow, (a, b)| self.inner.majority_bit(!a, b, borrow));
        Bit { bit, builder: self.id }
    }

    /// The 256-bit digest of `parts` end to end. Each part, like the digest, is whole bytes read as
    /// a big-endian integer, so inputs and outputs appear just as the standards print them.
    pub fn hash_bytes(&mut self, hash: Hash, parts: &[&[Bit]]) -> Vec<Bit> {
        self.require(
            parts.iter().all(|part| part.len().is_multiple_of(8)),
            "a part of a hashed message is not whole bytes",
        );
        let parts: Vec<_> = parts.iter().map(|part| self.own_all(part, part.len())).collect();
        let digest = hash.of_integers(&mut self.inner, &parts);
        self.issue(digest)
    }

    /// The statement.
    pub fn finish(self) -> Result<Statement> {
        match self.misuse {
            Some(error) => Err(error.into()),
            None => Statement::boolean("Boolean circuit".to_owned(), self.inner.finish()?),
        }
    }

    fn input(&mut self, input: Input) -> Vec<Bit> {
        self.require(input.bits > 0, "an input has no bits");
        let bits = self.inner.input(input);
        self.issue(bits)
    }

    fn require(&mut self, holds: bool, fault: &str) {
        if !holds {
            self.misuse.get_or_insert_with(|| Error::input(fault));
        }
    }

    fn own(&mut self, bit: Bit) -> inner::Bit {
        let is_ours = bit.builder == self.id || bit.bit.wire() == 0;
        self.require(is_ours, "a bit comes from another builder");
        if is_ours { bit.bit } else { inner::Bit::ZERO }
    }

    fn own_all(&mut self, integer: &[Bit], width: usize) -> Vec<inner::Bit> {
        (0..width)
            .map(|place| integer.get(place).map_or(inner::Bit::ZERO, |&bit| self.own(bit)))
            .collect()
    }

    fn widen(&mut self, a: &[Bit], b: &[Bit]) -> [Vec<inner::Bit>; 2] {
        [a, b].map(|integer| self.own_all(integer, a.len().max(b.len())))
    }

    fn issue(&self, bits: Vec<inner::Bit>) -> Vec<Bit> {
        bits.into_iter().map(|bit| Bit { bit, builder: self.id }).collect()
    }
}
