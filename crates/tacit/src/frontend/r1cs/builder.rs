use std::cell::OnceCell;
use std::ops::{Add, Mul, Neg, Not, Sub};
use std::sync::atomic::{AtomicU32, Ordering};

use ark_bn254::Fr;
use tacit_circuit::r1cs::{self as inner, Built, Keep, Linear};
use tacit_core::{Error, printable};
use zeroize::Zeroizing;

use super::{Element, ElementHash};
use crate::Result;
use crate::boolean::Hash;
use crate::statement::Names;

/// Any integer of this many bits is below the modulus.
pub(super) const MAX_BITS: usize = 253;
const MAX_WORD_BITS: usize = 64;

/// A linear combination of a circuit's wires. Keep none beyond the run that made it.
#[derive(Clone)]
pub struct Value(pub(super) Linear<Fr>);

/// A wire that the rows hold to 0 or 1, or a constant. `!bit` is its inverse, and is free.
/// An integer is a list of bits, lowest first.
#[derive(Clone, Copy)]
pub struct Bit {
    bit: inner::Bit,
    /// The run that made it. In another, its wire need not be a bit.
    run: u32,
}

impl Bit {
    /// A constant.
    pub fn constant(value: bool) -> Self {
        Self { bit: inner::Bit::constant(value), run: 0 }
    }
}

/// Adds wires and rows to a circuit. Each method says what it costs.
///
/// No method fails: [`statement`](super::statement) reports the first misuse.
pub struct Builder {
    pub(super) inner: inner::Builder<Fr>,
    inputs: Zeroizing<Vec<Fr>>,
    inputs_used: usize,
    publics: usize,
    names: Names,
    pub(super) run: u32,
    misuse: OnceCell<Error>,
}

impl Builder {
    /// The result of `circuit`, with its names, whose runs cover all its inputs.
    pub(super) fn run(
        circuit: &dyn Fn(&mut Self),
        keep: Keep,
        inputs: &[Fr],
    ) -> Result<(Built<Fr>, Names)> {
        static NEXT_RUN: AtomicU32 = AtomicU32::new(1);
        let mut builder = Self {
            inner: inner::Builder::new(keep),
            inputs: inputs.to_vec().into(),
            inputs_used: 0,
            publics: 0,
            names: Names::default(),
            run: NEXT_RUN.fetch_add(1, Ordering::Relaxed),
            misuse: OnceCell::new(),
        };
        circuit(&mut builder);
        builder.name_the_rest("");
        if builder.names.publics.iter().all(String::is_empty) {
            builder.names.publics.clear();
        }
        match builder.misuse.into_inner() {
            Some(error) => Err(error.into()),
            None => Ok((builder.inner.finish()?, builder.names)),
        }
    }

    /// Puts what `gadget` adds in a scope called `name`, for costs and failures to name.
    pub fn scope<T>(&mut self, name: &str, gadget: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.inner.open_scope(name);
        let result = gadget(self);
        self.inner.close_scope(outer);
        result
    }

    /// Gives `name` to the inputs and public values that `part` adds, as `name[0]` and on if there are several.
    /// Errors, `tacit verify` and a key's contract show names, and [`Secret::named`](crate::Secret::named) takes them.
    pub fn named<T>(&mut self, name: &str, part: impl FnOnce(&mut Self) -> T) -> T {
        self.name_the_rest("");
        let runs = (self.names.inputs.len(), self.names.publics.len());
        let result = part(self);
        let is_new = !name.is_empty() && self.names.inputs.iter().all(|(other, _)| other != name);
        let is_flat = runs == (self.names.inputs.len(), self.names.publics.len());
        self.expect(is_new && is_flat, "a name is empty, is given twice, or has another inside it");
        self.name_the_rest(&printable(name));
        result
    }

    /// The next input, which only the prover sees.
    pub fn secret_input(&mut self) -> Value {
        let value = self.next_input();
        Value(self.inner.private(value))
    }

    /// The next input, as the next public value. The proof is bound to it even if no row reads it.
    pub fn public_input(&mut self) -> Value {
        let value = self.next_input();
        self.publics += 1;
        Value(self.inner.public(value))
    }

    /// Makes `value` the next public value: one row.
    pub fn output(&mut self, value: &Value) {
        self.publics += 1;
        self.inner.reveal(&value.0);
    }

    /// A private wire that `compute` fills from the values of `operands`. **Nothing constrains
    /// it**: a cheating prover puts there what it likes, unless your rows stop it.
    ///
    /// ```
    /// use tacit::{Secret, r1cs};
    ///
    /// let loose_wires = |is_constrained: bool| {
    ///     let statement = r1cs::statement(move |builder| {
    ///         let value = builder.public_input();
    ///         let square = builder.hint([&value], |[value]| value * value);
    ///         if is_constrained {
    ///             builder.require_product(&value, &value, &square);
    ///         }
    ///     })?;
    ///     statement.loose_wires(&Secret::elements(&[3.into()])).map(|wires| wires.len())
    /// };
    /// assert_eq!([loose_wires(false)?, loose_wires(true)?], [1, 0]);
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn hint<const N: usize>(
        &mut self,
        operands: [&Value; N],
        compute: impl FnOnce([Element; N]) -> Element,
    ) -> Value {
        Value(self.inner.private(compute(operands.map(|operand| Element(operand.0.value()))).0))
    }

    /// Requires a·b = c: one row.
    pub fn require_product(&mut self, a: &Value, b: &Value, c: &Value) {
        self.inner.enforce(&a.0, &b.0, &c.0);
    }

    /// Requires a = b: one row.
    pub fn require_equal(&mut self, a: &Value, b: &Value) {
        self.inner.enforce_equal(&a.0, &b.0);
    }

    /// Requires `bit` to be set: one row.
    pub fn require(&mut self, bit: Bit) {
        self.require_equal(&self.from_bits(&[bit]), &Element::ONE.into());
    }

    /// a·b: one row.
    pub fn mul(&mut self, a: &Value, b: &Value) -> Value {
        Value(self.inner.product(&a.0, &b.0))
    }

    /// The `count` bits of `value`, which is required to be below 2^count: `count` + 1 rows, for
    /// up to 253 bits.
    pub fn to_bits(&mut self, value: &Value, count: usize) -> Vec<Bit> {
        self.expect(count <= MAX_BITS, "a value splits into at most 253 bits");
        let bits = self.inner.to_bits(&value.0, count.min(MAX_BITS));
        self.issue_all(bits)
    }

    /// The integer with these bits, for free. Above 253 bits it wraps around the modulus.
    #[allow(clippy::wrong_self_convention, reason = "it mirrors `to_bits`")]
    pub fn from_bits(&self, bits: &[Bit]) -> Value {
        Value(self.inner.pack(&self.own_all(bits)))
    }

    /// Whether both are set: one row.
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        Bit { bit: self.inner.and_bits(self.own(a), self.own(b)), run: self.run }
    }

    /// Whether either is set: one row.
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    /// Whether exactly one is set: one row.
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        Bit { bit: self.inner.xor_bits(self.own(a), self.own(b)), run: self.run }
    }

    /// The sum of words of one width, up to 64 bits, without its overflow: a row for each bit that
    /// the whole sum can have.
    pub fn add_words(&mut self, words: &[&[Bit]]) -> Vec<Bit> {
        let width = words.first().map_or(0, |word| word.len());
        let is_sound =
            (1..=MAX_WORD_BITS).contains(&width) && words.iter().all(|word| word.len() == width);
        self.expect(is_sound, "the words of a sum must have one width, from 1 to 64 bits");
        if !is_sound {
            return vec![Bit::constant(false); width];
        }
        let words: Vec<_> = words.iter().map(|word| self.own_all(word)).collect();
        let bits = self.inner.add_words(&Vec::from_iter(words.iter().map(Vec::as_slice)), 0);
        self.issue_all(bits)
    }

    /// Whether two values are equal: three rows.
    pub fn equal(&mut self, a: &Value, b: &Value) -> Bit {
        Bit { bit: self.inner.is_zero(&(a - b).0), run: self.run }
    }

    /// Whether `a` is below `b`: two rows more than the wider has bits, for up to 252 bits.
    pub fn less_than(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        self.expect(a.len().max(b.len()) < MAX_BITS, "a comparison takes at most 252 bits");
        let [a, b] =
            [a, b].map(|integer| self.own_all(&integer[..integer.len().min(MAX_BITS - 1)]));
        Bit { bit: self.inner.less_than(&a, &b), run: self.run }
    }

    /// One of two values: one row.
    pub fn select(&mut self, condition: Bit, if_set: &Value, if_clear: &Value) -> Value {
        Value(self.inner.select(self.own(condition), &if_set.0, &if_clear.0))
    }

    /// The hash of one or more values.
    pub fn hash(&mut self, hash: ElementHash, inputs: &[&Value]) -> Value {
        self.expect(!inputs.is_empty(), "a hash of elements needs at least one");
        let inputs: Vec<_> = inputs.iter().map(|input| input.0.clone()).collect();
        hash.constrain(&mut self.inner, &inputs).map_or(Element::ZERO.into(), Value)
    }

    /// The 256-bit digest of `parts` end to end. Each part, like the digest, is whole bytes read as
    /// a big-endian integer. A block takes about 17,600 rows for SHA-256, 21,000 for BLAKE2s and
    /// 92,000 for Keccak.
    pub fn hash_bytes(&mut self, hash: Hash, parts: &[&[Bit]]) -> Vec<Bit> {
        self.expect(
            parts.iter().all(|part| part.len().is_multiple_of(8)),
            "a part of a hashed message is not whole bytes",
        );
        let parts: Vec<_> = parts.iter().map(|part| self.own_all(part)).collect();
        if self.inner.prefers_gates {
            let bytes = Vec::from_iter(
                parts
                    .iter()
                    .flat_map(|part| part.chunks_exact(8).rev())
                    .map(|byte| self.inner.pack(byte)),
            );
            let digest = self.inner.digest_by_lookups(hash.function(), &bytes);
            let bits = digest.iter().rev().flat_map(|byte| self.inner.to_bits(byte, 8)).collect();
            return self.issue_all(bits);
        }
        let bits = hash.of_integers(&mut self.inner, &parts);
        self.issue_all(bits)
    }

    /// The root above `leaf` in a binary tree: one row and one hash for each level. `siblings` go
    /// up from the leaf, and `index` is the leaf's position, with a bit for each of them.
    pub fn merkle_root(
        &mut self,
        hash: ElementHash,
        leaf: &Value,
        index: &[Bit],
        siblings: &[Value],
    ) -> Value {
        self.expect(
            index.len() == siblings.len(),
            "a Merkle path needs one bit of index for each sibling",
        );
        let path = self.own_all(index).into_iter().zip(siblings.iter().map(|sibling| &sibling.0));
        Value(self.inner.merkle_root(&leaf.0, path, |builder, pair| {
            hash.constrain(builder, pair).expect("a pair is not empty")
        }))
    }

    fn name_the_rest(&mut self, name: &str) {
        let Names { inputs, publics } = &mut self.names;
        let new_inputs = self.inputs_used - inputs.iter().map(|(_, length)| length).sum::<usize>();
        inputs.extend((new_inputs > 0).then(|| (name.to_owned(), new_inputs)));
        let count = self.publics - publics.len();
        let indexed = |index| {
            if count == 1 || name.is_empty() { name.to_owned() } else { format!("{name}[{index}]") }
        };
        publics.extend((0..count).map(indexed));
    }

    fn next_input(&mut self) -> Fr {
        self.inputs_used += 1;
        self.inputs.get(self.inputs_used - 1).copied().unwrap_or_default()
    }

    pub(super) fn expect(&self, holds: bool, fault: &str) {
        if !holds {
            self.misuse.get_or_init(|| Error::input(fault));
        }
    }

    pub(super) fn own(&self, bit: Bit) -> inner::Bit {
        self.expect(
            bit.run == self.run || bit.bit.as_constant().is_some(),
            "a bit comes from another circuit or run",
        );
        bit.bit
    }

    pub(super) fn own_all(&self, bits: &[Bit]) -> Vec<inner::Bit> {
        bits.iter().map(|&bit| self.own(bit)).collect()
    }

    pub(super) fn issue_all(&self, bits: Vec<inner::Bit>) -> Vec<Bit> {
        bits.into_iter().map(|bit| Bit { bit, run: self.run }).collect()
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self { bit: !self.bit, ..self }
    }
}

impl From<Element> for Value {
    fn from(constant: Element) -> Self {
        Self(constant.0.into())
    }
}

/// Each operator takes its left side by value or by reference.
macro_rules! operators {
    ($($operator:ident<$right:ty> $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator<$right> for Value {
            type Output = Value;

            fn $method(self, $b: $right) -> Value {
                let $a = self.0;
                Value($result)
            }
        }

        impl $operator<$right> for &Value {
            type Output = Value;

            fn $method(self, other: $right) -> Value {
                self.clone().$method(other)
            }
        }
    )*};
}
operators! {
    Add<&Value> add |a, b| a.add(&b.0);
    Sub<&Value> sub |a, b| a.sub(&b.0);
    Add<Element> add |a, b| a.add(b.0);
    Sub<Element> sub |a, b| a.add(-b.0);
    Mul<Element> mul |a, b| a.mul(b.0);
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
