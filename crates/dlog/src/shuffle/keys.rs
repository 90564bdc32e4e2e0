//! ElGamal keys. The secret one only ever meets `curve25519-dalek`'s constant-time arithmetic.

use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use tacit_core::header::Kind;
use tacit_core::secrecy::{disclose, disclosed};
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, file, random};
use zeroize::Zeroizing;

/// The scalar x.
pub struct SecretKey(pub(super) Zeroizing<Scalar>);

/// The encoding of x·B, which is a point other than the identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(pub(crate) [u8; 32]);

fn key_file(kind: Kind, key: &[u8; 32]) -> Vec<u8> {
    let mut bytes = file::start(kind);
    bytes.extend_from_slice(key);
    file::seal(&mut bytes);
    bytes
}

fn read_key(bytes: &[u8], kind: Kind) -> Result<[u8; 32]> {
    let mut reader = file::unseal(bytes, kind)?;
    let key = reader.value("the key")?;
    reader.finish("the key").map(|()| key)
}

impl SecretKey {
    /// A new key.
    pub fn generate() -> Result<Self> {
        let bytes = random::hedged::<64>(&Transcript::new("tacit shuffle key 1"), &[])?;
        Ok(Self(Zeroizing::new(Scalar::from_bytes_mod_order_wide(&bytes))))
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = Zeroizing::new(read_key(bytes, Kind::ShuffleSecretKey)?);
        let scalar = Zeroizing::new(Scalar::from_canonical_bytes(*bytes).unwrap_or(Scalar::ZERO));
        if disclosed(*scalar == Scalar::ZERO) {
            return Err(Error::input("the key is zero, or not below the group's order"));
        }
        Ok(Self(scalar))
    }

    /// The key file.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(key_file(Kind::ShuffleSecretKey, self.0.as_bytes()))
    }

    /// Its public key.
    pub fn public_key(&self) -> PublicKey {
        let mut encoding = RistrettoPoint::mul_base(&self.0).compress().0;
        disclose(&mut encoding);
        PublicKey(encoding)
    }
}

impl PublicKey {
    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_encoding(read_key(bytes, Kind::ShufflePublicKey)?)
    }

    /// The key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        key_file(Kind::ShufflePublicKey, &self.0)
    }

    /// The identity would leave every message in the clear.
    pub(crate) fn from_encoding(encoding: [u8; 32]) -> Result<Self> {
        let is_valid = encoding != [0; 32] && CompressedRistretto(encoding).decompress().is_some();
        is_valid
            .then_some(Self(encoding))
            .ok_or_else(|| Error::input("the public key is the identity, or not in the group"))
    }
}
