//! The operations that hashes are written against.

/// Arithmetic on words of 32 or 64 bits. The operands of one call have one width.
///
/// The compound operations exist because some backend does each for less than its parts.
pub trait Words: Sized {
    /// A word, or whatever stands for one.
    type Word: Clone;

    /// The low `bits` bits of `value`.
    fn constant(&mut self, value: u64, bits: usize) -> Self::Word;

    /// a ⊕ b.
    fn xor(&mut self, a: &Self::Word, b: &Self::Word) -> Self::Word;

    /// a ⊕ b ⊕ c.
    fn xor3(&mut self, a: &Self::Word, b: &Self::Word, c: &Self::Word) -> Self::Word {
        let both = self.xor(b, c);
        self.xor(a, &both)
    }

    /// a ⊕ b ⊕ c for each a.
    fn xor3_each<const N: usize>(
        &mut self,
        a: [&Self::Word; N],
        b: &Self::Word,
        c: &Self::Word,
    ) -> [Self::Word; N] {
        let both = self.xor(b, c);
        a.map(|a| self.xor(a, &both))
    }

    /// The bit of `if_set` where `condition` has a one, and of `if_clear` elsewhere.
    fn choose(
        &mut self,
        condition: &Self::Word,
        if_set: &Self::Word,
        if_clear: &Self::Word,
    ) -> Self::Word;

    /// The bit that at least two of the three have.
    fn majority(&mut self, a: &Self::Word, b: &Self::Word, c: &Self::Word) -> Self::Word;

    /// a ⊕ (¬b ∧ c).
    fn chi(&mut self, a: &Self::Word, b: &Self::Word, c: &Self::Word) -> Self::Word;

    /// The sum of one or more words, without its overflow.
    fn add(&mut self, operands: &[&Self::Word]) -> Self::Word;

    /// Two sums that share operands: `shared` + `first`, and `shared` + `second`.
    fn add_twice(
        &mut self,
        shared: &[&Self::Word],
        first: &Self::Word,
        second: &[&Self::Word],
    ) -> [Self::Word; 2] {
        let shared = self.add(shared);
        [self.add(&[&shared, first]), self.add(&[&[&shared], second].concat())]
    }

    /// Rotates towards the low end, by less than the width.
    fn rotate_right(&mut self, a: &Self::Word, bits: usize) -> Self::Word;

    /// Shifts towards the low end, by less than the width.
    fn shift_right(&mut self, a: &Self::Word, bits: usize) -> Self::Word;

    /// Keccak-f\[1600\] of 25 lanes, if it has a cheaper way than round by round.
    fn keccak_f(&mut self, _state: &[Self::Word]) -> Option<Vec<Self::Word>> {
        None
    }
}
