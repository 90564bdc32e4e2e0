use std::fmt;

use tacit_core::Error;
use tacit_lattice::encryption;

use super::Options;
use crate::Result;
use crate::machine::chosen_kernels;

const STATEMENTS_AT_ONCE: usize = 128;

/// The ring and the noise of a key. The default has degree 1,024, modulus 8,191 and bound 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters(encryption::Parameters);

/// The key that decrypts. It is handled in constant time, wiped when dropped, and never printed.
pub struct SecretKey(encryption::SecretKey);

/// The key that encrypts and verifies.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey(encryption::PublicKey);

/// One encrypted message. It shows whether that has the greatest length, and nothing more of it.
#[derive(Clone, PartialEq, Eq)]
pub struct Ciphertext(encryption::Ciphertext);

impl Parameters {
    /// The degree is a power of two from 8 to 4,096, and the modulus is odd. Noise is uniform from
    /// −`bound` to `bound` − 1. Parameters under which most messages would not decrypt are refused;
    /// **weak ones are not**.
    pub fn new(degree: usize, modulus: u64, bound: u32) -> Result<Self> {
        Ok(Self(encryption::Parameters::new(degree, modulus, bound)?))
    }

    /// The degree. A message has at most an eighth as many bytes.
    pub fn degree(&self) -> usize {
        self.0.ring().degree()
    }

    /// The modulus.
    pub fn modulus(&self) -> u64 {
        self.0.ring().modulus() as u64
    }

    /// The bound of the noise.
    pub fn bound(&self) -> u32 {
        self.0.bound()
    }

    /// An estimate of the chance that an honest ciphertext decrypts wrongly.
    pub fn failure_rate(&self) -> f64 {
        self.0.failure_rate()
    }
}

impl Default for Parameters {
    fn default() -> Self {
        Self::new(1024, 8191, 4).expect("they are within the limits")
    }
}

impl SecretKey {
    /// A new key.
    pub fn generate(parameters: Parameters) -> Result<Self> {
        Ok(Self(encryption::SecretKey::generate(chosen_kernels()?, parameters.0)?))
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(encryption::SecretKey::from_bytes(bytes)?))
    }

    /// The key file. Wipe it after use.
    pub fn to_bytes(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.to_bytes())
    }

    /// Its public key.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().clone())
    }

    /// The message. Verify first: what a malformed ciphertext decrypts to can reveal the key.
    pub fn decrypt(&self, ciphertext: &Ciphertext) -> Result<Vec<u8>> {
        Ok(std::mem::take(&mut *self.0.decrypt(chosen_kernels()?, &ciphertext.0)?))
    }
}

impl PublicKey {
    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(encryption::PublicKey::from_bytes(bytes)?))
    }

    /// The key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Its parameters.
    pub fn parameters(&self) -> Parameters {
        Parameters(self.0.parameters())
    }

    /// A ciphertext for each message, and one proof for them all, in this order.
    ///
    /// The time that proving takes depends on the messages and the noise.
    pub fn encrypt(
        &self,
        messages: &[impl AsRef<[u8]>],
        options: &Options,
    ) -> Result<(Vec<Ciphertext>, Vec<u8>)> {
        let (ciphertexts, secret) = self
            .0
            .encrypt(chosen_kernels()?, &Vec::from_iter(messages.iter().map(AsRef::as_ref)))?;
        let proof = options.prove(&self.0.statement(&ciphertexts)?, &secret)?;
        Ok((ciphertexts.into_iter().map(Ciphertext).collect(), proof))
    }

    /// Checks that whoever made `proof` knew the bits and the bounded noise of every ciphertext.
    pub fn verify(
        &self,
        ciphertexts: &[Ciphertext],
        proof: &[u8],
        options: &Options,
    ) -> Result<()> {
        self.verify_batch(&[(ciphertexts, proof)], options)
    }

    /// Checks many proofs as one sum. A rejection does not say which is false; [`Self::verify`] can.
    pub fn verify_batch(&self, batch: &[(&[Ciphertext], &[u8])], options: &Options) -> Result<()> {
        // Each statement has its own copy of the key.
        if batch.len() > STATEMENTS_AT_ONCE {
            return batch
                .chunks(STATEMENTS_AT_ONCE)
                .try_for_each(|part| self.verify_batch(part, options));
        }
        let statements = batch.iter().map(|(ciphertexts, _)| {
            let ciphertexts =
                Vec::from_iter(ciphertexts.iter().map(|ciphertext| ciphertext.0.clone()));
            self.0.statement(&ciphertexts).map_err(Error::into_rejection)
        });
        let statements = statements.collect::<tacit_core::Result<Vec<_>>>()?;
        options
            .verify(&Vec::from_iter(statements.iter().zip(batch.iter().map(|&(_, proof)| proof))))
    }
}

impl Ciphertext {
    /// Reads a file that must be for `key`. A fault is bad input, whoever sent the file.
    pub fn from_bytes(bytes: &[u8], key: &PublicKey) -> Result<Self> {
        let ciphertext = encryption::Ciphertext::from_bytes(bytes)?;
        ciphertext.check_key(&key.0)?;
        Ok(Self(ciphertext))
    }

    /// The bytes to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(…)")
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({})", self.parameters())
    }
}

impl fmt::Debug for Ciphertext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ciphertext(…)")
    }
}
