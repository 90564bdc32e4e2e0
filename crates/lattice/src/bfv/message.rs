//! What the verifier asks of a message, and the files that hold one.

use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, Result};
use zeroize::Zeroizing;

use super::Parameters;

/// The first `length` coefficients are from `least` to `greatest`, and the rest are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sentence names them")]
pub struct MessageRange {
    pub least: i64,
    pub greatest: i64,
    pub length: usize,
    /// The bits of noise that a server may add to any proven ciphertext.
    pub noise_budget: u32,
}

impl MessageRange {
    /// The range, if proven ciphertexts decrypt under it. By default it has the centred residues, and the degree.
    pub fn new(
        parameters: &Parameters,
        interval: Option<[i64; 2]>,
        length: Option<usize>,
    ) -> Result<Self> {
        let (modulus, degree) = (parameters.plain_modulus, parameters.ring.degree);
        let [least, greatest] =
            interval.unwrap_or([-((modulus / 2) as i64), ((modulus - 1) / 2) as i64]);
        let length = length.unwrap_or(degree);
        if least > greatest {
            return Err(Error::input(format!("the range from {least} to {greatest} is empty")));
        }
        if greatest.abs_diff(least) >= modulus {
            return Err(Error::input(format!(
                "the range from {least} to {greatest} has more values than the plaintext modulus {modulus} tells apart"
            )));
        }
        if length > degree {
            return Err(Error::input(format!("the length {length} is over the degree {degree}")));
        }
        let noise_budget =
            parameters.noise_budget(least.unsigned_abs().max(greatest.unsigned_abs()))?;
        Ok(Self { least, greatest, length, noise_budget })
    }

    /// Fails unless `message`, padded with zeros, is in the range.
    pub fn check(&self, message: &[i64]) -> Result<()> {
        self.check_length(message.len()).map_err(Error::input)?;
        match message.iter().position(|&value| !self.contains(value)) {
            Some(place) => Err(Error::unsatisfied(self.outside(place))),
            None => Ok(()),
        }
    }

    /// The message in a file, which is a JSON array of integers.
    pub fn read(&self, file: &[u8]) -> Result<Zeroizing<Vec<i64>>> {
        let text = Text::decode(file)?;
        let array = Json::parse(&text)?;
        let values = array.array("the message", self.length)?;
        self.check_length(values.len()).map_err(|cause| array.error(cause))?;
        let mut message = Zeroizing::new(Vec::with_capacity(values.len()));
        for (place, value) in values.into_iter().enumerate() {
            let integer = value.integer(&format!("value {place}"))?;
            message.push(integer.filter(|&integer| self.contains(integer)).ok_or_else(|| {
                value.error(self.outside(place)).with_help(
                    "prover and verifier can name another range, of no more values than the plaintext modulus",
                )
            })?);
        }
        Ok(message)
    }

    fn contains(&self, value: i64) -> bool {
        (self.least <= value) & (value <= self.greatest)
    }

    fn outside(&self, place: usize) -> String {
        format!("value {place} is outside the range from {} to {}", self.least, self.greatest)
    }

    fn check_length(&self, count: usize) -> Result<(), String> {
        let length = self.length;
        if count > length {
            Err(format!("the message has {count} values, and its length is {length}"))
        } else if count < length && !self.contains(0) {
            Err(format!(
                "the message has {count} values of {length}, and zeros to pad it are outside the range"
            ))
        } else {
            Ok(())
        }
    }
}
