//! Division by q, in time independent of what is divided.

use ark_ff::{BigInt, BigInteger};
use tacit_kernels::words::mask;

/// A signed integer of 256 bits, in two's complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wide(pub BigInt<4>);

impl zeroize::DefaultIsZeroes for Wide {}

impl From<i128> for Wide {
    #[inline]
    fn from(value: i128) -> Self {
        let sign = (value >> 127) as u64;
        Self(BigInt([value as u64, (value >> 64) as u64, sign, sign]))
    }
}

impl std::ops::Add for Wide {
    type Output = Self;

    #[inline]
    fn add(mut self, other: Self) -> Self {
        self.0.add_with_carry(&other.0);
        self
    }
}

impl std::ops::Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(mut self, other: Self) -> Self {
        self.0.sub_with_borrow(&other.0);
        self
    }
}

impl Wide {
    /// The inner product.
    pub fn dot(a: &[i64], b: &[i64]) -> Self {
        a.iter()
            .zip(b)
            .fold(Self::default(), |sum, (&a, &b)| sum + (i128::from(a) * i128::from(b)).into())
    }
}

/// Quotients are below 2 to this power in magnitude.
const QUOTIENT_BITS: u32 = 100;

/// A modulus from 2 to 2^64. Its residues are centred: from −⌊q/2⌋ to ⌈q/2⌉ − 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus {
    pub value: u128,
    /// Makes a dividend positive, and turns its least remainder into the centred one.
    offset: Wide,
    /// Möller and Granlund's reciprocal of q, once that is shifted to fill a word.
    reciprocal: u64,
}

impl Modulus {
    pub fn new(value: u128) -> Self {
        let shifted = value << ((value as u64).leading_zeros() % 64);
        let offset =
            Wide(Wide::from(value as i128).0 << QUOTIENT_BITS) + (value as i128 / 2).into();
        Self { value, offset, reciprocal: (u128::MAX / shifted) as u64 }
    }

    /// ⌈log2 q⌉.
    pub fn bits(&self) -> u32 {
        (self.value - 1).ilog2() + 1
    }

    /// The quotient, and the centred remainder.
    #[inline]
    pub fn divide(&self, dividend: Wide) -> (i128, i64) {
        let positive = (dividend + self.offset).0;
        let divisor = self.value as u64;
        let ([high, low], remainder) = if divisor == 0 {
            ([positive.0[2], positive.0[1]], positive.0[0])
        } else {
            let shift = divisor.leading_zeros();
            let spilled = |limb: usize| {
                ((u128::from(positive.0[limb]) << 64 | u128::from(positive.0[limb - 1])) << shift
                    >> 64) as u64
            };
            let (high, rest) = self.divide_words([spilled(2), spilled(1)], divisor << shift);
            let (low, rest) = self.divide_words([rest, positive.0[0] << shift], divisor << shift);
            ([high, low], rest >> shift)
        };
        let quotient = i128::from(high) << 64 | i128::from(low);
        (quotient.wrapping_sub(1 << QUOTIENT_BITS), self.centred(remainder))
    }

    /// The centred residue that is this far above the least.
    #[inline]
    pub fn centred(&self, above_least: u64) -> i64 {
        above_least.wrapping_sub((self.value / 2) as u64) as i64
    }

    /// The inverse of [`Self::centred`].
    #[inline]
    pub fn above_least(&self, centred: i64) -> u64 {
        (centred as u64).wrapping_add((self.value / 2) as u64)
    }

    /// The residue from 0 to q − 1, of a public one.
    pub fn natural(&self, centred: i64) -> u64 {
        (centred as u64).wrapping_add(if centred < 0 { self.value as u64 } else { 0 })
    }

    /// `high` is below the divisor, whose top bit is set.
    #[inline]
    fn divide_words(&self, [high, low]: [u64; 2], divisor: u64) -> (u64, u64) {
        let estimate = (u128::from(self.reciprocal) * u128::from(high))
            .wrapping_add(u128::from(high) << 64 | u128::from(low));
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = low.wrapping_sub(quotient.wrapping_mul(divisor));
        let is_over = rest > estimate as u64;
        let rest = rest.wrapping_add(divisor & mask(is_over));
        let is_under = rest >= divisor;
        (
            quotient.wrapping_sub(is_over.into()).wrapping_add(is_under.into()),
            rest.wrapping_sub(divisor & mask(is_under)),
        )
    }
}

/// Fills `values` with uniform integers below `count`, which is from 1 to 2^64. Only refused draws
/// steer a branch.
pub fn fill_uniform(
    values: &mut [i64],
    count: u128,
    mut random: impl FnMut(&mut [u8]),
    map: impl Fn(u64) -> i64,
) {
    let mask = (count.next_power_of_two() - 1) as u64;
    let size = (mask.count_ones() as usize).div_ceil(8).max(1);
    let mut bytes = zeroize::Zeroizing::new([0; 1024 + 8]);
    let mut filled = 0;
    while filled < values.len() {
        random(&mut bytes[..1024]);
        let draws = bytes.windows(8).step_by(size).take(1024 / size);
        let draws = draws.map(|word| u64::from_le_bytes(word.as_chunks().0[0]) & mask);
        for (value, draw) in
            values[filled..].iter_mut().zip(draws.filter(|&draw| u128::from(draw) < count))
        {
            (*value, filled) = (map(draw), filled + 1);
        }
    }
}
