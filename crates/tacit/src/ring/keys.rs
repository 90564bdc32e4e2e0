use std::fmt;
use std::io::Read;

use tacit_ring::KeyCurve;

use crate::Result;
use crate::machine::chosen_kernels;
use crate::named::named;

/// The curve of a ring's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Curve {
    /// That of Ethereum's validators.
    #[default]
    Bls12_381,
    /// The study's stand-in, for comparison.
    Bn254,
}
named!(Curve, "curve", Bls12_381 = "bls12-381", Bn254 = "bn254");

/// A validator's key. It is handled in constant time, wiped when dropped, and never printed.
pub struct SecretKey {
    pub(super) inner: tacit_ring::SecretKey,
    pub(super) is_from_keystore: bool,
}

/// Public keys, in order. Their encoding is checked, but not that they are on the curve: nobody can
/// sign for one that is not.
#[derive(Clone)]
pub struct Validators(pub(super) tacit_ring::Validators);

impl Curve {
    fn inner(self) -> KeyCurve {
        match self {
            Self::Bls12_381 => KeyCurve::Bls12_381,
            Self::Bn254 => KeyCurve::Bn254,
        }
    }
}

impl SecretKey {
    /// The key with these 32 big-endian bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self { inner: tacit_ring::SecretKey::from_bytes(bytes)?, is_from_keystore: false })
    }

    /// Decrypts a keystore of EIP-2335. The password is normalised as the standard says.
    ///
    /// ```no_run
    /// let key = tacit::ring::SecretKey::from_keystore(&std::fs::read("keystore.json")?, "password")?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_keystore(keystore: &[u8], password: &str) -> Result<Self> {
        let inner = tacit_ring::keystore::decrypt(chosen_kernels()?, keystore, password)?;
        Ok(Self { inner, is_from_keystore: true })
    }

    /// Its compressed public key.
    pub fn public_key(&self, curve: Curve) -> Result<Vec<u8>> {
        Ok(self.inner.public_key(chosen_kernels()?, curve.inner())?)
    }
}

impl Validators {
    /// No keys.
    pub fn new(curve: Curve) -> Self {
        Self(tacit_ring::Validators::new(curve.inner()))
    }

    /// Adds a compressed public key.
    pub fn push(&mut self, key: &[u8]) -> Result<()> {
        Ok(self.0.push(key)?)
    }

    /// Adds the keys of a Beacon API response, of deposit data, or of a list with one in hex on each
    /// line. It is read as a stream.
    ///
    /// All responses count as pages of one, which gives its active validators in the order of their indices.
    /// An optimistic response is refused, and so is a ring from pages that leave out an index.
    ///
    /// ```no_run
    /// use tacit::ring::{Curve, Validators};
    ///
    /// let mut validators = Validators::new(Curve::Bls12_381);
    /// validators.extend_from_reader(std::fs::File::open("validators.json")?)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn extend_from_reader(&mut self, mut file: impl Read) -> Result<()> {
        Ok(self.0.read(&mut file)?)
    }

    /// Lets the responses leave out validators, as one that is filtered by status does.
    pub fn allow_partial_responses(&mut self) {
        self.0.may_be_partial = true;
    }

    /// How many keys repeat an earlier one, or its negation. Such keys share one key image.
    pub fn duplicates(&self) -> usize {
        self.0.duplicates()
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(…)")
    }
}

impl fmt::Debug for Validators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Validators({})", self.0.count())
    }
}
