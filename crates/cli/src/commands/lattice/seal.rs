//! BFV, under a key of SEAL's.

use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::json;
use tacit::lattice::Options;
use tacit::lattice::bfv::{Ciphertext, MessageRange, Parameters, PublicKey};
use tacit_core::format::Format;
use tacit_lab::format::count;
use zeroize::Zeroizing;

use super::scheme::{Claim, Scheme};
use crate::args::lattice::SealArgs;
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::Content;

/// Two polynomials of the largest degree, modulo 32 primes, and their headers.
const MAX_FILE_BYTES: u64 = (16 << 20) + (1 << 17);
const MAX_MESSAGE_BYTES: u64 = 4 << 20;

pub struct Seal {
    key: PublicKey,
    range: MessageRange,
    values: RangeInclusive<i64>,
    length: usize,
    noise_budget: u32,
}

impl Seal {
    pub fn load(args: &SealArgs, parameters: &Path, key: &Path) -> tacit::Result<Self> {
        let file = input::read(parameters, MAX_FILE_BYTES, "parameters")?;
        let parameters =
            Parameters::from_seal(&file).map_err(|error| error.in_file(input::name(parameters)))?;
        let range = args.range();
        let (values, length) = parameters.resolve(&range)?;
        let file = Input::open(key)?.read(MAX_FILE_BYTES, "key")?;
        let key = PublicKey::from_seal(&parameters, &file)
            .map_err(|error| error.in_file(input::name(key)))?;
        Ok(Self { key, range, values, length, noise_budget: parameters.noise_budget(&range)? })
    }
}

impl Scheme for Seal {
    type Message = Vec<i64>;
    type Ciphertext = Ciphertext;
    const CONTENT: Content = Content::Of(Format::SealCiphertext);
    const MAX_CIPHERTEXT_BYTES: u64 = MAX_FILE_BYTES;

    fn read_message(&self, path: &Path) -> tacit::Result<Zeroizing<Vec<i64>>> {
        let file = Input::open(path)?.read(MAX_MESSAGE_BYTES, "message")?;
        let message = self.key.parameters().read_message(&self.range, &file);
        message.map(Zeroizing::new).map_err(|error| error.in_file(input::name(path)))
    }

    fn encrypt(
        &self,
        messages: &[Zeroizing<Vec<i64>>],
        options: Options,
    ) -> tacit::Result<(Vec<Vec<u8>>, Vec<u8>)> {
        let (ciphertexts, proof) = self.key.encrypt(messages, &self.range, &options)?;
        let files = ciphertexts.into_iter().map(|ciphertext| ciphertext.to_seal(&self.key));
        Ok((files.collect::<tacit::Result<_>>()?, proof))
    }

    fn ciphertext(&self, file: &[u8]) -> tacit::Result<Ciphertext> {
        self.key.ciphertext_from_seal(file)
    }

    fn verify(&self, batch: &[Claim<'_, Ciphertext>]) -> tacit::Result<()> {
        self.key.verify_batch(batch, &self.range)
    }

    fn parameters(&self) -> String {
        self.key.parameters().to_string()
    }

    fn add_facts(&self, outcome: &mut Outcome) {
        let (min, max, length) = (self.values.start(), self.values.end(), self.length);
        let rest = if length < self.key.parameters().degree() { ", and then zeros" } else { "" };
        outcome.add_fact("coefficients", &format!("{} from {min} to {max}{rest}", count(length)));
        outcome.add_fact("noise budget", &format!("at least {} bits", self.noise_budget));
        outcome.add(json!({
            "parameters": super::WITHIN_THE_TABLE,
            "min": min,
            "max": max,
            "length": length,
            "noise_budget_bits": self.noise_budget,
        }));
    }
}
