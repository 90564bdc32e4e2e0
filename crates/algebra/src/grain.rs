//! The Grain shift register that Poseidon's authors draw their constants from.

use ark_ff::{BigInteger, PrimeField};

/// Bit i of the state is the register's bit i.
pub struct Grain(u128);

impl Grain {
    /// The register for a prime field, a power S-box and this shape of permutation.
    pub fn new<F: PrimeField>(width: usize, full_rounds: usize, partial_rounds: usize) -> Self {
        let fields = [
            (1, 2),
            (0, 4),
            (F::MODULUS_BIT_SIZE as usize, 12),
            (width, 12),
            (full_rounds, 10),
            (partial_rounds, 10),
            (usize::MAX, 30),
        ];
        let bits = fields
            .into_iter()
            .flat_map(|(value, bits)| (0..bits).rev().map(move |bit| value >> bit & 1));
        let mut grain =
            Self((0..).zip(bits).fold(0, |state, (place, bit)| state | (bit as u128) << place));
        for _ in 0..160 / 2 {
            grain.pair();
        }
        grain
    }

    /// The next draw below the modulus, skipping the others.
    pub fn element<F: PrimeField>(&mut self) -> F {
        std::iter::repeat_with(|| self.draw::<F>())
            .find_map(F::from_bigint)
            .expect("the draws never end")
    }

    /// The next draw, modulo the modulus.
    pub fn reduced_element<F: PrimeField>(&mut self) -> F {
        F::from_le_bytes_mod_order(&self.draw::<F>().to_bytes_le())
    }

    /// Bits come in pairs, and the second is kept when the first is set.
    fn draw<F: PrimeField>(&mut self) -> F::BigInt {
        let (mut integer, mut missing) = (F::BigInt::default(), F::MODULUS_BIT_SIZE as usize);
        while missing > 0 {
            let pair = self.pair();
            integer.as_mut()[(missing - 1) / 64] |= (pair >> 1 & pair) << ((missing - 1) % 64);
            missing -= pair as usize & 1;
        }
        integer
    }

    fn pair(&mut self) -> u64 {
        let new = [0, 13, 23, 38, 51, 62].iter().fold(0, |sum, tap| sum ^ self.0 >> tap) & 3;
        self.0 = self.0 >> 2 | new << 78;
        new as u64
    }
}
