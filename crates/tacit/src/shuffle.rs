//! A verifiable mix: encrypted messages go in, and come out in an order that only the mixer knows.
//!
//! Through a chain of mixers, one honest mixer is enough to hide the order. Check every proof before
//! decrypting. It is for one party's list: where several send messages, one could copy another's and find it in
//! the result, so hold an [election](crate::election).
//!
//! ```
//! use tacit::shuffle::{Options, SecretKey};
//!
//! let secret_key = SecretKey::generate()?;
//! let (key, options) = (secret_key.public_key(), Options::new().context(b"list 7"));
//! let ballots = key.encrypt(&["yes", "no", "yes"])?;
//!
//! let (mixed, proof) = key.mix(&ballots, &options)?;
//! key.verify(&ballots, &mixed, &proof, &options)?;
//!
//! let mut votes: Vec<String> = secret_key.decrypt(&mixed)?.into_iter().flatten().collect();
//! votes.sort();
//! assert_eq!(votes, ["no", "yes", "yes"]);
//! # Ok::<(), tacit::Error>(())
//! ```

use std::fmt;

use tacit_dlog::shuffle;

use crate::Result;
use crate::context::context_options;
use crate::machine::chosen_kernels;

context_options!();

/// The key that decrypts. It is handled in constant time, wiped when dropped, and never printed.
pub struct SecretKey(shuffle::SecretKey);

/// The key that encrypts, mixes and verifies.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        self.encrypt_rows(messages, None)
    }

    /// Encrypts each message as a row that is as wide as a message of `max_bytes`; a longer one is refused. The
    /// list's size then says nothing of its messages.
    pub fn encrypt_padded(
        &self,
        messages: &[impl AsRef<str>],
        max_bytes: usize,
    ) -> Result<Ciphertexts> {
        self.encrypt_rows(messages, Some(max_bytes))
    }

    fn encrypt_rows(
        &self,
        messages: &[impl AsRef<str>],
        max_bytes: Option<usize>,
    ) -> Result<Ciphertexts> {
        let messages = Vec::from_iter(messages.iter().map(AsRef::as_ref));
        Ok(Ciphertexts(shuffle::encrypt(chosen_kernels()?, &self.0, &messages, max_bytes)?))
    }

    /// The messages of `input` in a secret order under fresh randomness, and the proof of that. The
    /// mixer's memory accesses depend on the order.
    pub fn mix(&self, input: &Ciphertexts, options: &Options) -> Result<(Ciphertexts, Vec<u8>)> {
        let (output, proof) =
            shuffle::mix(chosen_kernels()?, &self.0, &input.0, options.context.bytes()?)?;
        Ok((Ciphertexts(output), proof))
    }

    /// Checks that `output` holds just the messages of `input`.
    pub fn verify(
        &self,
        input: &Ciphertexts,
        output: &Ciphertexts,
        proof: &[u8],
        options: &Options,
    ) -> Result<()> {
        Ok(shuffle::verify(
            chosen_kernels()?,
            &self.0,
            [&input.0, &output.0],
            proof,
            options.context.bytes()?,
        )?)
    }
}

impl Ciphertexts {
    /// The rows of `lists` in order. They must differ, and have one key and one width. Mix them only if all are
    /// your own: another sender could copy a row to learn what it holds.
    pub fn join(lists: &[Self]) -> Result<Self> {
        Ok(Self(shuffle::List::join(&Vec::from_iter(lists.iter().map(|list| &list.0)))?))
    }

    /// Reads a file, and checks every point. A fault is bad input, whoever sent the file.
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
