//! k = 2·(h mod R) + 1, for R = (r − 1)/2, in one way only.
//!
//! Bits spell a quotient from 0 to exactly B − 1, for B = ⌊q/R⌋, and k is odd and below r. So
//! (k − 1)/2 + R·quotient is below q, and cannot wrap. An h from B·R on has no proof; its chance is
//! below 2^−126.

use ark_ff::BigInteger;
use tacit_algebra::group::ScalarField;
use tacit_kernels::ConstantTime;

use super::program::{Expression, Recorder, by_powers_of_two};
use crate::integer;

pub struct Reduction<F: ScalarField> {
    /// R.
    divisor: F::BigInt,
    /// The bits with weights 1, 2, 4 and so on.
    low_bits: u32,
    /// The weight of the one further bit.
    top_weight: F::BigInt,
}

impl<F: ScalarField> Reduction<F> {
    /// For a group of this order.
    pub fn new(order: &[u64]) -> Self {
        let divisor = integer::resize::<F::BigInt>(order) >> 1;
        let shifts = (0..=F::MODULUS_BIT_SIZE - divisor.num_bits())
            .map(|shift| F::BigInt::from(1u8) << shift);
        let quotient = shifts.rfold(F::BigInt::default(), |quotient, bit| {
            if divisor.mul_low(&(quotient | bit)) <= F::MODULUS { quotient | bit } else { quotient }
        });
        let low_bits = integer::difference(quotient, &1u8.into()).num_bits() - 1;
        Self {
            divisor,
            low_bits,
            top_weight: integer::difference(quotient, &(F::BigInt::from(1u8) << low_bits)),
        }
    }

    /// k, in time independent of h. `take` gets the quotient's bits, top first.
    pub fn apply(&self, h: ConstantTime<F>, mut take: impl FnMut(bool)) -> F::BigInt {
        let mut rest = h.to_integer();
        for bit in (0..=self.low_bits).rev() {
            let fits = !integer::is_below(rest, &(self.divisor << bit));
            let part = if bit == self.low_bits {
                self.divisor.mul_low(&self.top_weight)
            } else {
                self.divisor << bit
            };
            rest = integer::select(fits, integer::difference(rest, &part), rest);
            take(fits);
        }
        rest << 1 | F::BigInt::from(1u8)
    }

    /// The form 2h − 2R·quotient + 1, which must equal k, and an honest prover's k.
    pub fn record<'a>(
        &self,
        recorder: &'a Recorder<'a, F>,
        h: Expression<'a, F>,
    ) -> (Expression<'a, F>, ConstantTime<F>) {
        let mut bits = Vec::new();
        let k = self.apply(recorder.hint("h", h.value()), |is_set| {
            bits.push(recorder.bit("quotient", is_set))
        });
        let top = bits.remove(0) * ConstantTime::from_integer(&self.top_weight);
        bits.reverse();
        let quotient = by_powers_of_two(&bits, 1).map_or(top, |low| low + top);
        let rest = h - quotient * ConstantTime::from_integer(&self.divisor);
        (rest + rest + recorder.one(), ConstantTime::from_integer(&k))
    }
}
