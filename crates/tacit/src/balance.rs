//! Proofs that hidden inputs pay for hidden outputs and a public fee, so that no money was made.
//!
//! ```
//! use tacit::balance::{Balance, Options};
//! use tacit::range::Opening;
//!
//! let (coins, new) = ([Opening::new(70)?, Opening::new(50)?], [Opening::new(100)?, Opening::new(17)?]);
//! let (balance, options) = (Balance::new().fee(3), Options::new().context(b"transaction 42"));
//! let proof = balance.prove(&coins, &new, &options)?;
//!
//! let [spent, made] = [&coins, &new].map(|openings| openings.each_ref().map(Opening::commitment));
//! balance.verify(&spent, &made, &proof, &options)?;
//! assert!(Balance::new().fee(2).verify(&spent, &made, &proof, &options).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```

use tacit_core::Error;

use crate::Result;
pub use crate::quadratic::Options;
use crate::quadratic::{Equations, Linear};
use crate::range::{Commitment, Interval, Opening};

/// Within these, no sum comes near the group's order.
const MAX_BITS: u32 = 128;
const MAX_COINS: usize = 1024;

/// "The inputs add up to the outputs and the fee, and each output is a number of so many bits."
///
/// The inputs are not bounded again. **Accept as an input only a commitment that you have accepted as an output, or
/// made yourself, and only once.**
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Balance {
    bits: u32,
    fee: u128,
}

impl Balance {
    /// Outputs of 64 bits, and no fee.
    pub fn new() -> Self {
        Self { bits: 64, fee: 0 }
    }

    /// Each output is below 2 to this power, which is at most 128.
    pub fn bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    /// What the inputs have beyond the outputs.
    pub fn fee(self, fee: u128) -> Self {
        Self { fee, ..self }
    }

    /// The proof. The time that it takes depends on the values.
    pub fn prove(
        &self,
        inputs: &[Opening],
        outputs: &[Opening],
        options: &Options,
    ) -> Result<Vec<u8>> {
        let (equations, interval) = self.equations(inputs.len(), outputs.len(), Error::input)?;
        check_distinct(inputs.iter().map(Opening::commitment), Error::input)?;
        if let Some(index) = outputs.iter().position(|output| !interval.contains(output.value())) {
            return Err(Error::unsatisfied(format!("output {index} is outside {interval}")).into());
        }
        let total = |openings: &[Opening], start: u128| {
            openings.iter().try_fold(start.into(), |sum, opening| opening.value().plus(sum))
        };
        if total(inputs, 0) != total(outputs, self.fee) {
            return Err(
                Error::unsatisfied("the inputs do not add up to the outputs and the fee").into()
            );
        }
        Ok(equations.prove(&[inputs, outputs].concat(), &[], options)?.0)
    }

    /// Checks that whoever made `proof` could open all the commitments, to values that balance.
    pub fn verify(
        &self,
        inputs: &[Commitment],
        outputs: &[Commitment],
        proof: &[u8],
        options: &Options,
    ) -> Result<()> {
        let (equations, _) = self.equations(inputs.len(), outputs.len(), Error::rejected)?;
        check_distinct(inputs.iter().copied(), Error::rejected)?;
        equations.verify(&[inputs, outputs].concat(), proof, options)
    }

    fn equations(
        &self,
        inputs: usize,
        outputs: usize,
        refusal: fn(String) -> Error,
    ) -> Result<(Equations, Interval)> {
        if !(1..=MAX_BITS).contains(&self.bits) {
            let cause = format!("an output has from 1 to {MAX_BITS} bits, not {}", self.bits);
            return Err(Error::input(cause).into());
        }
        if !(1..=MAX_COINS).contains(&inputs) || outputs > MAX_COINS {
            return Err(refusal(format!(
                "a balance has from 1 to {MAX_COINS} inputs and up to as many outputs, not {inputs} and {outputs}"
            ))
            .into());
        }
        let (mut equations, interval) = (Equations::new(), Interval::bits(self.bits)?);
        let spent = (0..inputs).fold(Linear::default(), |sum, _| sum + &equations.committed());
        let paid = (0..outputs).fold(Linear::from(self.fee), |sum, _| {
            let output = equations.committed();
            equations.require_in(&output, &interval);
            sum + &output
        });
        equations.require_equal(&spent, &paid);
        Ok((equations, interval))
    }
}

/// A ledger that looks all the inputs up before it strikes any out would else pay twice for one.
fn check_distinct(
    inputs: impl Iterator<Item = Commitment>,
    refusal: fn(String) -> Error,
) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    let repeated = inputs.map(Commitment::to_bytes).position(|input| !seen.insert(input));
    repeated.map_or(Ok(()), |index| Err(refusal(format!("input {index} is spent twice")).into()))
}

impl Default for Balance {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn coins(values: &[i64]) -> (Vec<Opening>, Vec<Commitment>) {
        let openings = Vec::from_iter(values.iter().map(|&value| Opening::new(value).unwrap()));
        let commitments = openings.iter().map(Opening::commitment).collect();
        (openings, commitments)
    }

    #[test]
    fn a_proof_holds_only_for_its_coins_their_sides_and_its_terms() {
        let (balance, options) = (Balance::new().bits(8), Options::new());
        let ((inputs, spent), (outputs, made)) = (coins(&[255, 0]), coins(&[0, 255]));
        let proof = balance.prove(&inputs, &outputs, &options).unwrap();
        balance.verify(&spent, &made, &proof, &options).unwrap();
        let moved = [spent[1], made[0], made[1]];
        for (balance, inputs, outputs) in [
            (balance.fee(1), &spent[..], &made[..]),
            (balance.bits(9), &spent, &made),
            (balance, &made, &spent),
            (balance, &spent[..1], &moved),
            (balance, &[], &made),
        ] {
            let error = balance.verify(inputs, outputs, &proof, &options).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Rejected);
        }
    }

    #[test]
    fn a_coin_is_not_spent_twice() {
        let (balance, options, (coins, commitments)) =
            (Balance::new(), Options::new(), coins(&[70, 140]));
        let all = [0, 0, 1].map(|index| coins[index].clone());
        assert!(balance.prove(&all[..2], &all[2..], &options).is_err());
        let (equations, _) = balance.equations(2, 1, Error::input).unwrap();
        let (proof, _) = equations.prove(&all, &[], &options).unwrap();
        let error =
            balance.verify(&[commitments[0]; 2], &commitments[1..], &proof, &options).unwrap_err();
        assert_eq!(error.to_string(), "input 1 is spent twice");
    }

    #[test]
    fn negative_change_and_made_money_have_no_proof() {
        let (balance, options) = (Balance::new().bits(8).fee(3), Options::new());
        let (inputs, spent) = coins(&[120]);
        let (equations, _) = balance.equations(1, 2, Error::input).unwrap();
        for values in [[200, -83], [100, 18]] {
            let (outputs, made) = coins(&values);
            let error = balance.prove(&inputs, &outputs, &options).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsatisfied);
            let all = [&inputs[..], &outputs].concat();
            assert!(equations.prove(&all, &[], &options).is_err());

            // The cheat proves what is true of the same commitments.
            let mut weaker = Equations::new();
            let [input, first, second] = [(); 3].map(|()| weaker.committed());
            let fee = Linear::from(120 - values[0] - values[1]);
            weaker.require_equal(&input, &(first + &second + &fee));
            let (proof, _) = weaker.prove(&all, &[], &options).unwrap();
            assert!(balance.verify(&spent, &made, &proof, &options).is_err());
        }
    }
}
