use zeroize::Zeroize;

/// A string of bits, packed low bit first, with its spare bits clear. It is wiped when dropped,
/// and no branch or address depends on its contents.
#[derive(Clone, PartialEq, Eq)]
pub struct Bits {
    /// One word longer than needed, so that an unaligned run is always two words.
    words: Vec<u64>,
    length: usize,
}

impl Bits {
    /// `length` zeros.
    pub fn zeros(length: usize) -> Self {
        Self { words: vec![0; length / 64 + 2], length }
    }

    /// The bits of `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut bits = Self::zeros(8 * bytes.len());
        bytemuck::cast_slice_mut(&mut bits.words)[..bytes.len()].copy_from_slice(bytes);
        bits
    }

    /// Packs bytes that are each 0 or 1.
    pub fn pack(values: &[u8]) -> Self {
        let mut bits = Self::zeros(values.len());
        for (word, values) in bits.words.iter_mut().zip(values.chunks(64)) {
            *word =
                (0..).zip(values).fold(0, |word, (place, &value)| word | u64::from(value) << place);
        }
        bits
    }

    /// The `width` bits of a big-endian integer, lowest first, or `None` if it needs more.
    pub fn from_integer(big_endian: &[u8], width: usize) -> Option<Self> {
        let mut bits = Self::zeros(width);
        let mut overflow = 0;
        for (index, &byte) in big_endian.iter().rev().enumerate() {
            let fitting = width.saturating_sub(8 * index).min(8);
            overflow |= u16::from(byte) >> fitting;
            bits.xor_at((8 * index).min(width), fitting, byte.into());
        }
        (overflow == 0).then_some(bits)
    }

    /// The big-endian bytes of the integer whose lowest bit is the first.
    pub fn to_integer(&self) -> Vec<u8> {
        self.as_bytes().iter().rev().copied().collect()
    }

    /// Joins strings end to end.
    pub fn concat<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mut whole = Self::zeros(parts.clone().map(Self::len).sum());
        let mut start = 0;
        for part in parts {
            whole.xor_run(start, part, 0, part.length);
            start += part.length;
        }
        whole
    }

    /// The `length` bits from `start`.
    pub fn slice(&self, start: usize, length: usize) -> Self {
        let mut part = Self::zeros(length);
        part.xor_run(0, self, start, length);
        part
    }

    /// The number of bits.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no bits.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The packed bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length.div_ceil(8)]
    }

    /// The `count` bits from `start`, up to 64.
    #[inline]
    pub fn get(&self, start: usize, count: usize) -> u64 {
        debug_assert!(start + count <= self.length);
        let pair =
            u128::from(self.words[start / 64]) | u128::from(self.words[start / 64 + 1]) << 64;
        (pair >> (start % 64)) as u64 & low_mask(count)
    }

    /// Adds the low `count` bits of `value` to the bits from `start`.
    #[inline]
    pub fn xor_at(&mut self, start: usize, count: usize, value: u64) {
        debug_assert!(start + count <= self.length);
        let pair = u128::from(value & low_mask(count)) << (start % 64);
        self.words[start / 64] ^= pair as u64;
        self.words[start / 64 + 1] ^= (pair >> 64) as u64;
    }

    fn xor_run(&mut self, start: usize, source: &Self, source_start: usize, length: usize) {
        for offset in (0..length).step_by(64) {
            let count = (length - offset).min(64);
            self.xor_at(start + offset, count, source.get(source_start + offset, count));
        }
    }
}

impl Drop for Bits {
    fn drop(&mut self) {
        self.words.as_mut_slice().zeroize();
    }
}

impl std::fmt::Debug for Bits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bits", self.length)
    }
}

/// A word with its low `count` bits set, for a count up to 64.
#[inline]
pub fn low_mask(count: usize) -> u64 {
    ((1u128 << count) - 1) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_must_fit_their_width() {
        assert_eq!(Bits::from_integer(&[0, 0, 1, 2], 9).unwrap().as_bytes(), [2, 1]);
        assert_eq!(Bits::from_integer(&[3], 17).unwrap().to_integer(), [0, 0, 3]);
        assert_eq!(Bits::from_integer(&[2, 0], 9), None);
        assert_eq!(Bits::from_integer(&[1, 0], 8), None);
    }

    #[test]
    fn slices_at_any_offset_join_back_together() {
        let whole = Bits::from_bytes(&(0..40u8).map(|n| n.wrapping_mul(73)).collect::<Vec<_>>());
        for cut in 0..=320 {
            let parts = [whole.slice(0, cut), whole.slice(cut, 320 - cut)];
            assert_eq!(Bits::concat(parts.iter()), whole);
        }
    }
}
