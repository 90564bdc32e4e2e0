use std::fmt;
use std::sync::{Arc, OnceLock};

use tacit_core::Error;
use tacit_lattice::encryption;

use super::Options;
use crate::Result;
use crate::machine::chosen_kernels;

const STATEMENTS_AT_ONCE: usize = 128;

/// The ring and the noise of a key. The default has degree 1,024, modulus 32,779 and bound 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters(encryption::Parameters);

/// The key that decrypts. It is handled in constant time, wiped when dropped, and never printed.
pub struct SecretKey(encryption::SecretKey);

/// The key that encrypts and verifies.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey(encryption::PublicKey);

/// One encrypted message. It shows whether that has the greatest length, and nothing more of it.
#[derive(Clone)]
pub struct Ciphertext {
    inner: encryption::Ciphertext,
    /// The digest of the key under which it was made here, or its proof was accepted. Clones share it.
    proven_under: Arc<OnceLock<[u8; 32]>>,
}

impl Parameters {
    /// The degree is 1,024, 2,048 or 4,096, and the modulus is odd. Noise is uniform from −`bound` to
    /// `bound` − 1.
    ///
    /// Fails outside the homomorphic encryption standard's table, and if a proven ciphertext could
    /// decrypt wrongly.
    pub fn new(degree: usize, modulus: u64, bound: u32) -> Result<Self> {
        let parameters = Self::insecure(degree, modulus, bound)?;
        parameters.check_security().and(Ok(parameters))
    }

    /// Any parameters under which most messages decrypt, with a degree that is a power of two from 8.
    /// **They may hide neither the message nor the key.** For tests and comparisons only.
    pub fn insecure(degree: usize, modulus: u64, bound: u32) -> Result<Self> {
        Ok(Self(encryption::Parameters::new(degree, modulus, bound)?))
    }

    /// Fails with the reason if [`Self::new`] would refuse them.
    pub fn check_security(&self) -> Result<()> {
        Ok(self.0.check_security()?)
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
        Self::new(1024, 32779, 2).expect("they are secure")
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

    /// The message of a ciphertext that [`PublicKey::verify`] has accepted or [`PublicKey::encrypt`] has
    /// made. Any other is refused, since what a malformed one decrypts to reveals the key.
    pub fn decrypt(&self, ciphertext: &Ciphertext) -> Result<Vec<u8>> {
        ciphertext.inner.check_key(self.0.public_key())?;
        if ciphertext.proven_under.get() != Some(&self.0.public_key().digest()) {
            let error = Error::input("the ciphertext's proof has not been verified");
            return Err(error
                .with_help("verify it first; only one of your own may be decrypted unproven")
                .into());
        }
        self.decrypt_unproven(ciphertext)
    }

    /// The message of a ciphertext that you made yourself, and that nobody else could have changed.
    pub fn decrypt_unproven(&self, ciphertext: &Ciphertext) -> Result<Vec<u8>> {
        Ok(std::mem::take(&mut *self.0.decrypt(chosen_kernels()?, &ciphertext.inner)?))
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
        if !options.allows_insecure_parameters {
            self.parameters().check_security()?;
        }
        let (ciphertexts, secret) = self
            .0
            .encrypt(chosen_kernels()?, &Vec::from_iter(messages.iter().map(AsRef::as_ref)))?;
        let proof = options.prove(&self.0.statement(&ciphertexts)?, &secret)?;
        let proven_under = Arc::new(OnceLock::from(self.0.digest()));
        let own = |inner| Ciphertext { inner, proven_under: proven_under.clone() };
        Ok((ciphertexts.into_iter().map(own).collect(), proof))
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
                Vec::from_iter(ciphertexts.iter().map(|ciphertext| ciphertext.inner.clone()));
            self.0.statement(&ciphertexts).map_err(Error::into_rejection)
        });
        let statements = statements.collect::<tacit_core::Result<Vec<_>>>()?;
        options.verify(&Vec::from_iter(
            statements
                .iter()
                .map(|statement| statement as _)
                .zip(batch.iter().map(|&(_, proof)| proof)),
        ))?;
        let digest = self.0.digest();
        for ciphertext in batch.iter().flat_map(|&(ciphertexts, _)| ciphertexts) {
            ciphertext.proven_under.get_or_init(|| digest);
        }
        Ok(())
    }
}

impl Ciphertext {
    /// Reads a file that must be for `key`. A fault is bad input, whoever sent the file.
    pub fn from_bytes(bytes: &[u8], key: &PublicKey) -> Result<Self> {
        let inner = encryption::Ciphertext::from_bytes(bytes)?;
        inner.check_key(&key.0)?;
        Ok(Self { inner, proven_under: Arc::default() })
    }

    /// The bytes to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.inner.to_bytes()
    }
}

impl PartialEq for Ciphertext {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Eq for Ciphertext {}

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
