//! BFV ciphertexts for a homomorphic encryption library, with a proof that they are well formed and that their
//! messages are in a range.
//!
//! The library makes the keys, computes and decrypts. Tacit encrypts, since a library does not give out the noise
//! that a proof is about. It reads and writes Microsoft SEAL's files, and takes any other library's coefficients.
//!
//! ```no_run
//! use tacit::lattice::Options;
//! use tacit::lattice::bfv::{MessageRange, Parameters, PublicKey};
//!
//! let parameters = Parameters::from_seal(&std::fs::read("parameters.seal")?)?;
//! let key = PublicKey::from_seal(&parameters, &std::fs::read("public.seal")?)?;
//! let (range, options) = (MessageRange::new(0..=1).length(3), Options::new().context(b"alice"));
//!
//! let (ciphertexts, proof) = key.encrypt(&[[0, 1, 0]], &range, &options)?;
//! let file = ciphertexts[0].to_seal(&key)?;
//!
//! // The server verifies the bytes that SEAL will load.
//! key.verify(&[key.ciphertext_from_seal(&file)?], &proof, &range, &options)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::ops::RangeInclusive;

use tacit_core::Error;
use tacit_lattice::bfv::{self, seal};

use super::Options;
use crate::Result;

/// A batch is checked in parts of about this many residues, since each statement has a copy of its own.
const RESIDUES_AT_ONCE: usize = 1 << 23;

/// A ring and a plaintext modulus. They are within the homomorphic encryption standard's table.
#[derive(Clone, PartialEq, Eq)]
pub struct Parameters(bfv::Parameters);

/// The key that encrypts and verifies. It must come from the key's owner: a false one can show the messages.
#[derive(Clone)]
pub struct PublicKey {
    inner: bfv::PublicKey,
    seal_version: Option<seal::Version>,
}

/// c0 and c1.
#[derive(Clone, PartialEq, Eq)]
pub struct Ciphertext(bfv::Ciphertext);

/// What the verifier asks of each message. The default takes any plaintext, as centred residues.
///
/// It bounds **coefficients**. Nothing is proven of the slots of a batched plaintext.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MessageRange {
    interval: Option<[i64; 2]>,
    length: Option<usize>,
}

impl MessageRange {
    /// Each coefficient is one of `values`, which are no more than the plaintext modulus.
    pub fn new(values: RangeInclusive<i64>) -> Self {
        Self { interval: Some([*values.start(), *values.end()]), length: None }
    }

    /// That holds for the first `length` coefficients, and the rest are zero. The default is the degree.
    pub fn length(self, length: usize) -> Self {
        Self { length: Some(length), ..self }
    }

    fn under(&self, parameters: &bfv::Parameters) -> Result<bfv::MessageRange> {
        Ok(bfv::MessageRange::new(parameters, self.interval, self.length)?)
    }
}

impl Parameters {
    /// `primes` are those of a fresh ciphertext. `special_primes` are those that only keys have, and count toward
    /// the standard's limit. Each is below 2^62, and 1 modulo twice the degree.
    ///
    /// Fails outside the standard's table, and if a proven ciphertext could decrypt wrongly.
    pub fn new(
        degree: usize,
        primes: &[u64],
        special_primes: &[u64],
        plain_modulus: u64,
    ) -> Result<Self> {
        Ok(Self(bfv::Parameters::new(degree, primes, special_primes, plain_modulus)?))
    }

    /// Reads what SEAL's `EncryptionParameters::save` wrote.
    pub fn from_seal(file: &[u8]) -> Result<Self> {
        Ok(Self(seal::read_parameters(file)?))
    }

    /// The degree.
    pub fn degree(&self) -> usize {
        self.0.ring().degree()
    }

    /// The primes of a fresh ciphertext.
    pub fn primes(&self) -> Vec<u64> {
        self.0.ring().primes().collect()
    }

    /// The plaintext modulus.
    pub fn plain_modulus(&self) -> u64 {
        self.0.plain_modulus()
    }

    /// The values and the length that `range` stands for.
    pub fn resolve(&self, range: &MessageRange) -> Result<(RangeInclusive<i64>, usize)> {
        range.under(&self.0).map(|range| (range.least..=range.greatest, range.length))
    }

    /// The bits of noise budget that every proven ciphertext has. Plan with these, and not with an honest
    /// ciphertext's: senders can align their noise, so a sum of n costs log2 n bits, and failures reveal the key.
    pub fn noise_budget(&self, range: &MessageRange) -> Result<u32> {
        range.under(&self.0).map(|range| range.noise_budget)
    }

    /// The message in a file, which is a JSON array of integers in `range`. Wipe it after use.
    pub fn read_message(&self, range: &MessageRange, file: &[u8]) -> Result<Vec<i64>> {
        Ok(std::mem::take(&mut *range.under(&self.0)?.read(file)?))
    }
}

impl PublicKey {
    /// The key (p0, p1) = (e − a·s, a). Each has its coefficients modulo the first of the ciphertext's primes, lowest
    /// power first, then those modulo the next, and so on. The noise budget holds if s is ternary and e within 21.
    pub fn new(parameters: &Parameters, residues: &[u64]) -> Result<Self> {
        Ok(Self {
            inner: bfv::PublicKey::new(&parameters.0, residues.to_vec())?,
            seal_version: None,
        })
    }

    /// Reads what SEAL's `PublicKey::save` wrote.
    pub fn from_seal(parameters: &Parameters, file: &[u8]) -> Result<Self> {
        let (inner, version) = seal::read_key(&parameters.0, file)?;
        Ok(Self { inner, seal_version: Some(version) })
    }

    /// Its parameters.
    pub fn parameters(&self) -> Parameters {
        Parameters(self.inner.parameters().clone())
    }

    /// The ciphertext with these residues of c0 and c1, in the same order as a key's.
    pub fn ciphertext(&self, residues: &[u64]) -> Result<Ciphertext> {
        Ok(Ciphertext(self.inner.ciphertext(residues.to_vec())?))
    }

    /// Reads what [`Ciphertext::to_seal`] wrote, and no other form, so that SEAL loads just what was proven.
    pub fn ciphertext_from_seal(&self, file: &[u8]) -> Result<Ciphertext> {
        Ok(Ciphertext(seal::read_ciphertext(&self.inner, self.seal_version()?, file)?))
    }

    /// A ciphertext for each message, and one proof for them all, in this order. A short message is padded with
    /// zeros. The time that proving takes depends on the messages and the noise.
    pub fn encrypt(
        &self,
        messages: &[impl AsRef<[i64]>],
        range: &MessageRange,
        options: &Options,
    ) -> Result<(Vec<Ciphertext>, Vec<u8>)> {
        tacit_core::threads::start()?;
        let range = range.under(self.inner.parameters())?;
        let messages = Vec::from_iter(messages.iter().map(AsRef::as_ref));
        let (ciphertexts, secret) = self.inner.encrypt(&range, &messages)?;
        let statement = self.inner.statement(&range, &Vec::from_iter(&ciphertexts))?;
        let proof = options.prove(&statement, &secret)?;
        Ok((ciphertexts.into_iter().map(Ciphertext).collect(), proof))
    }

    /// Checks that whoever made `proof` knew the bounded noise of every ciphertext, and its message in `range`.
    /// Unless the context names the sender, anyone can send the same ciphertext and proof again.
    pub fn verify(
        &self,
        ciphertexts: &[Ciphertext],
        proof: &[u8],
        range: &MessageRange,
        options: &Options,
    ) -> Result<()> {
        self.verify_batch(&[(ciphertexts, proof, options)], range)
    }

    /// Checks many proofs as one sum, each under options of its own, such as its sender's context. A rejection does
    /// not say which is false; [`Self::verify`] can.
    pub fn verify_batch(
        &self,
        batch: &[(&[Ciphertext], &[u8], &Options)],
        range: &MessageRange,
    ) -> Result<()> {
        let parameters = self.inner.parameters();
        let (range, ring) = (range.under(parameters)?, parameters.ring());
        let most_shared = batch.iter().map(|(ciphertexts, ..)| ciphertexts.len()).max();
        let most_shared = most_shared.ok_or_else(|| Error::input("the batch has no proofs"))?;
        let residues = most_shared.max(1).saturating_mul(2 * ring.degree() * ring.primes().len());
        batch.chunks(RESIDUES_AT_ONCE.div_ceil(residues)).try_for_each(|part| {
            let statements = part.iter().map(|(ciphertexts, ..)| {
                let ciphertexts =
                    Vec::from_iter(ciphertexts.iter().map(|ciphertext| &ciphertext.0));
                self.inner.statement(&range, &ciphertexts).map_err(Error::into_rejection)
            });
            let statements = statements.collect::<tacit_core::Result<Vec<_>>>()?;
            let claims = statements.iter().zip(part);
            Options::verify_each(&Vec::from_iter(
                claims.map(|(statement, &(_, proof, options))| (statement as _, proof, options)),
            ))
        })
    }

    fn seal_version(&self) -> Result<seal::Version> {
        Ok(self
            .seal_version
            .ok_or_else(|| Error::input("the key was not read from SEAL's file"))?)
    }
}

impl Ciphertext {
    /// The residues of c0 and c1, in the same order as a key's.
    pub fn residues(&self) -> &[u64] {
        self.0.residues()
    }

    /// The file that SEAL's `Ciphertext::load` takes, under a key that came from SEAL.
    pub fn to_seal(&self, key: &PublicKey) -> Result<Vec<u8>> {
        Ok(seal::write_ciphertext(&key.inner, key.seal_version()?, &self.0)?)
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Parameters({self})")
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({})", self.inner.parameters())
    }
}

impl fmt::Debug for Ciphertext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ciphertext(…)")
    }
}
