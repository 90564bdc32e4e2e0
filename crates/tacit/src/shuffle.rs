//! A verifiable mix: encrypted messages go in, and come out in an order that only the mixer knows.
//!
//! Through a chain of mixers, one honest mixer is enough to hide the order. Check every proof before
//! decrypting.
//!
//! ```
//! use tacit::shuffle::SecretKey;
//!
//! let secret_key = SecretKey::generate()?;
//! let key = secret_key.public_key();
//! let ballots = key.encrypt(&["yes", "no", "yes"])?;
//!
//! let (mixed, proof) = key.mix(&ballots, b"election 7")?;
//! key.verify(&ballots, &mixed, &proof, b"election 7")?;
//!
//! let mut votes: Vec<String> = secret_key.decrypt(&mixed)?.into_iter().flatten().collect();
//! votes.sort();
//! assert_eq!(votes, ["no", "yes", "yes"]);
//! # Ok::<(), tacit::Error>(())
//! ```

use std::fmt;

use tacit_dlog::shuffle;

use crate::Result;
use crate::machine::chosen_kernels;

/// The key that decrypts. It is handled in constant time, wiped when dropped, and never printed.
pub struct SecretKey(shuffle::SecretKey);

/// The key that encrypts, mixes and verifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(shuffle::PublicKey);

/// One or more encrypted messages: rows of ElGamal ciphertexts on Ristretto, all of one width.
#[derive(Clone)]
pub struct Ciphertexts(shuffle::List);

impl SecretKey {
    /// A new key.
    pub fn generate() -> Result<Self> {
        Ok(Self(shuffle::SecretKey::generate()?))
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(shuffle::SecretKey::from_bytes(bytes)?))
    }

    /// The key file. Wipe it after use.
    pub fn to_bytes(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.to_bytes())
    }

    /// Its public key.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key())
    }

    /// Each row's message, or `None` for a row that holds no line of text. Anyone can make such a
    /// row, so it spoils no other.
    pub fn decrypt(&self, list: &Ciphertexts) -> Result<Vec<Option<String>>> {
        Ok(shuffle::decrypt(&self.0, &list.0)?)
    }
}

impl PublicKey {
    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(shuffle::PublicKey::from_bytes(bytes)?))
    }

    /// The key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Encrypts each message, which is one line of up to 65,536 bytes, as a row. A row has a
    /// ciphertext for each 30 bytes of the longest message.
    pub fn encrypt(&self, messages: &[impl AsRef<str>]) -> Result<Ciphertexts> {
        Ok(Ciphertexts(shuffle::encrypt(
            chosen_kernels()?,
            &self.0,
            &Vec::from_iter(messages.iter().map(AsRef::as_ref)),
        )?))
    }

    /// The same messages in a secret order under fresh randomness, and the proof of that. `context`
    /// binds the proof to its use. The mixer's memory accesses depend on the order.
    pub fn mix(&self, input: &Ciphertexts, context: &[u8]) -> Result<(Ciphertexts, Vec<u8>)> {
        let (output, proof) = shuffle::mix(chosen_kernels()?, &self.0, &input.0, context)?;
        Ok((Ciphertexts(output), proof))
    }

    /// Checks that `output` holds just the messages of `input`.
    pub fn verify(
        &self,
        input: &Ciphertexts,
        output: &Ciphertexts,
        proof: &[u8],
        context: &[u8],
    ) -> Result<()> {
        Ok(shuffle::verify(chosen_kernels()?, &self.0, [&input.0, &output.0], proof, context)?)
    }
}

impl Ciphertexts {
    /// Reads a file, and checks every point.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Ok(Self(shuffle::List::from_bytes(chosen_kernels()?, bytes.into())?))
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The number of messages.
    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// The ciphertexts in each row.
    pub fn width(&self) -> usize {
        self.0.width()
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(…)")
    }
}

impl fmt::Debug for Ciphertexts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ciphertexts({} rows of {})", self.rows(), self.width())
    }
}
