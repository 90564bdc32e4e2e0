//! Carry-less products from integer multiplications, with no table and no branch.

use super::{TaggedBits, reduce_64};
use crate::Block;

/// Every fifth bit. An integer product of two such sparse values adds at most 13 ones in each
/// place, so its carries never reach the next place that matters.
const COMB: u128 = {
    let (mut comb, mut place) = (0, 0);
    while place < 128 {
        comb |= 1 << place;
        place += 5;
    }
    comb
};

#[inline]
fn clmul(a: u64, b: u64) -> u128 {
    let teeth =
        |value: u64| [0, 1, 2, 3, 4].map(|shift| u128::from(value & (COMB << shift) as u64));
    let (a, b) = (teeth(a), teeth(b));
    (0..5).fold(0, |product, place| {
        let terms = (0..5).fold(0, |sum, i| sum ^ (a[i] * b[(5 + place - i) % 5]));
        product | terms & COMB << place
    })
}

/// A sum of products before reduction, as Karatsuba's three terms.
#[derive(Default)]
struct Wide {
    low: u128,
    folded: u128,
    high: u128,
}

impl Wide {
    #[inline]
    fn plus_product(self, a: Block, b: Block) -> Self {
        Self {
            low: self.low ^ clmul(a.low(), b.low()),
            folded: self.folded ^ clmul(a.low() ^ a.high(), b.low() ^ b.high()),
            high: self.high ^ clmul(a.high(), b.high()),
        }
    }

    #[inline]
    fn reduce(self) -> Block {
        let middle = self.folded ^ self.low ^ self.high;
        let (low, high) = (self.low ^ middle << 64, self.high ^ middle >> 64);
        let high = high ^ high >> 127 ^ high >> 126 ^ high >> 121;
        Block::new(low ^ high ^ high << 1 ^ high << 2 ^ high << 7)
    }
}

pub fn mul(a: Block, b: Block) -> Block {
    Wide::default().plus_product(a, b).reduce()
}

pub fn mul_each(out: &mut [Block], a: &[Block], b: &[Block]) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = mul(a, b);
    }
}

pub fn scale(values: &mut [Block], factor: Block) {
    for value in values {
        *value = mul(*value, factor);
    }
}

pub fn dot(a: &[Block], b: &[Block]) -> Block {
    a.iter().zip(b).fold(Wide::default(), |sum, (&a, &b)| sum.plus_product(a, b)).reduce()
}

pub fn dot_64(a: &[Block], b: &[Block]) -> u64 {
    let products =
        a.iter().zip(b).map(|(a, b)| clmul(a.low(), b.low()) ^ clmul(a.high(), b.high()));
    reduce_64(products.fold(0, |sum, product| sum ^ product))
}

pub fn mul_tagged(out: &mut [Block], a: TaggedBits<'_>, b: TaggedBits<'_>, width: usize) {
    out.fill(Block::ZERO);
    for (tags, bits) in [(a.tags, b.bits), (b.tags, a.bits)] {
        for (index, tag) in tags.iter().enumerate() {
            out[index] ^= tag.times_bit(bits >> (index % width));
        }
    }
    for (i, a) in a.tags.chunks(width).enumerate() {
        for (j, b) in b.tags.chunks(width).enumerate() {
            for lane in 0..width {
                out[(i + j + 1) * width + lane] ^= mul(a[lane], b[lane]);
            }
        }
    }
}
