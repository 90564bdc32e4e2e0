//! Numbers cut into chunks by lookups. The wires are the number shifted down to each cut, so the
//! chunks themselves need no wires, and joining them needs no rows.

use ark_ff::PrimeField;

use crate::r1cs::gates::{CHUNK_BITS, TableName};
use crate::r1cs::{Builder, Linear};

/// 2^`bits`.
pub fn power_of_two<F: PrimeField>(bits: usize) -> F {
    F::from_bigint(F::BigInt::from(1u8) << bits as u32).expect("the power is below the modulus")
}

impl<F: PrimeField> Builder<F> {
    /// Requires `value` to be below 2^`bits`, which is below the modulus: a gate for every 11 bits.
    pub fn range_by_lookups(&mut self, value: &Linear<F>, bits: usize) {
        let widths = (0..bits).step_by(CHUNK_BITS).map(|start| CHUNK_BITS.min(bits - start));
        self.shifts(value, &Vec::from_iter(widths));
    }

    /// The chunks of `value`, lowest first, which must have no more bits than they do: a gate each.
    /// A width is from 1 to 11.
    pub fn chunks(&mut self, value: &Linear<F>, widths: &[usize]) -> Vec<Linear<F>> {
        let shifts = self.shifts(value, widths);
        let higher = |place: usize| {
            shifts
                .get(place + 1)
                .map_or(F::ZERO.into(), |next| next.clone() * power_of_two(widths[place]))
        };
        (0..widths.len()).map(|place| shifts[place].clone() - &higher(place)).collect()
    }

    /// The integer with these bytes, highest first, at no cost. From 32 bytes on it wraps around.
    pub fn join_bytes<'a>(&self, bytes: impl IntoIterator<Item = &'a Linear<F>>) -> Linear<F> {
        bytes
            .into_iter()
            .fold(F::ZERO.into(), |higher: Linear<F>, byte| higher * F::from(256u64) + byte)
    }

    fn shifts(&mut self, value: &Linear<F>, widths: &[usize]) -> Vec<Linear<F>> {
        assert!((1..F::MODULUS_BIT_SIZE as usize).contains(&widths.iter().sum()));
        let usual_step = power_of_two(CHUNK_BITS);
        let mut shifts = Vec::with_capacity(widths.len());
        shifts.push(value.clone());
        for (place, &width) in widths.iter().enumerate() {
            let mut step = F::ZERO;
            if place + 1 < widths.len() {
                let next = F::from_bigint(shifts[place].value.into_bigint() >> width as u32);
                shifts.push(self.private(next.expect("a shift makes it smaller")));
                step = if width == CHUNK_BITS { usual_step } else { power_of_two(width) };
            }
            self.lookup(&TableName::Range(width), &[&shifts[place]], [step, F::ZERO]);
        }
        shifts
    }
}
