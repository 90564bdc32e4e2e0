//! Bytes and words. A string of bytes is the bits of its big-endian integer, as in [`Builder::hash_bytes`].

use super::{Bit, Builder, Element, Value};

impl Element {
    /// An input for each byte, as [`Builder::secret_bytes`] and [`Builder::public_bytes`] take them.
    pub fn each_byte(bytes: &[u8]) -> Vec<Self> {
        bytes.iter().map(|&byte| byte.into()).collect()
    }
}

impl Bit {
    /// Constant bytes.
    pub fn of_bytes(bytes: &[u8]) -> Vec<Self> {
        let bits = |&byte: &u8| (0..8).map(move |place| Self::constant(byte >> place & 1 == 1));
        bytes.iter().rev().flat_map(bits).collect()
    }
}

impl Builder {
    /// The next `count` inputs, each a byte: nine rows each.
    pub fn secret_bytes(&mut self, count: usize) -> Vec<Bit> {
        let values = Vec::from_iter((0..count).map(|_| self.secret_input()));
        self.join_bytes(&values)
    }

    /// The next `count` inputs, each a byte and a public value: nine rows each.
    pub fn public_bytes(&mut self, count: usize) -> Vec<Bit> {
        let values = Vec::from_iter((0..count).map(|_| self.public_input()));
        self.join_bytes(&values)
    }

    /// The string of these values, each of which is required to be below 256: nine rows each.
    pub fn join_bytes(&mut self, values: &[Value]) -> Vec<Bit> {
        values.iter().rev().flat_map(|value| self.to_bits(value, 8)).collect()
    }

    /// Each byte of a string, first to last, for free.
    pub fn split_bytes(&self, bytes: &[Bit]) -> Vec<Value> {
        self.expect(bytes.len().is_multiple_of(8), "a string is not whole bytes");
        bytes.chunks_exact(8).rev().map(|byte| self.from_bits(byte)).collect()
    }

    /// The XOR of two words of one width: a row for each bit.
    pub fn xor_words(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.bitwise(a, b, Self::xor)
    }

    /// The AND of two words of one width: a row for each bit.
    pub fn and_words(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.bitwise(a, b, Self::and)
    }

    /// One of two words of one width: a row for each bit.
    pub fn select_word(&mut self, condition: Bit, if_set: &[Bit], if_clear: &[Bit]) -> Vec<Bit> {
        self.bitwise(if_set, if_clear, |builder, if_set, if_clear| {
            let [condition, if_set, if_clear] =
                [condition, if_set, if_clear].map(|bit| builder.own(bit));
            let chosen = builder.inner.choose_bit(condition, if_set, if_clear);
            builder.issue_all(vec![chosen])[0]
        })
    }

    /// The one of `values` at `index`, which is required to be below their number. For many such choices among
    /// the same values, keep a [`Memory`](super::Memory).
    pub fn select_among(&mut self, index: &Value, values: &[Value]) -> Value {
        let memory = self.memory(values);
        self.read(&memory, index)
    }

    /// SHA-256 of the first `length` bytes of `message`. The length may be secret, and is required to be at most
    /// the message's. The cost is that of hashing it all.
    pub fn sha256_of_prefix(&mut self, message: &[Bit], length: &Value) -> Vec<Bit> {
        let bytes = Vec::from_iter(self.split_bytes(message).into_iter().map(|byte| byte.0));
        let words = self.inner.sha256_of_prefix(&bytes, &length.0);
        self.issue_all(words.into_iter().rev().flatten().collect())
    }

    fn bitwise(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        gate: impl Fn(&mut Self, Bit, Bit) -> Bit,
    ) -> Vec<Bit> {
        self.expect(a.len() == b.len(), "two words must have one width");
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }
}
