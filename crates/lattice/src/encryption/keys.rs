//! Keys. A file has the parameters and then a and t, and a secret key's has s after them.

use tacit_core::bytes::{Reader, Writer};
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclosed;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, file};
use tacit_kernels::Kernels;
use zeroize::Zeroizing;

use super::Parameters;
use crate::matrix::Matrix;
use crate::modulus::fill_uniform;

/// a and t.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    pub(super) parameters: Parameters,
    pub(super) pair: Matrix,
}

/// s, with its public key.
pub struct SecretKey {
    public: PublicKey,
    pub(super) s: Matrix,
}

impl PublicKey {
    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = file::unseal(bytes, Kind::LatticePublicKey)?;
        let key = Self::read(&mut reader)?;
        reader.finish("the key").map(|()| key)
    }

    /// The key file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.start(Kind::LatticePublicKey);
        file::seal(&mut bytes);
        bytes
    }

    /// Its parameters.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// Tells the key from others that were not made to collide with it. Proofs bind the whole key.
    pub(super) fn fingerprint(&self) -> [u8; 8] {
        self.digest().as_chunks().0[0]
    }

    /// Tells the key from all others.
    pub fn digest(&self) -> [u8; 32] {
        blake3::hash(&self.to_bytes()).into()
    }

    fn start(&self, kind: Kind) -> Vec<u8> {
        let mut bytes = file::start(kind);
        self.parameters.write(&mut bytes);
        self.parameters.write_pair(&mut bytes, &self.pair);
        bytes
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let parameters = Parameters::read(reader)?;
        Ok(Self { parameters, pair: parameters.read_pair(reader, ["a", "t"])? })
    }
}

impl SecretKey {
    /// A new key.
    pub fn generate(kernels: Kernels, parameters: Parameters) -> Result<Self> {
        let ring = parameters.ring;
        let mut random = Hedged::new(&Transcript::new("tacit lattice key 1"), &[])?;
        let a_and_one = Matrix::build(ring, [1, 2], |_, column, entry| match column {
            0 => fill_uniform(
                entry,
                ring.modulus(),
                |bytes| random.fill(bytes),
                |draw| ring.modulus.centred(draw),
            ),
            _ => entry[0] = 1,
        });
        let s_and_e =
            Matrix::build(ring, [2, 1], |_, _, entry| parameters.fill_noise(&mut random, entry));
        let t = a_and_one.times(kernels, &s_and_e, parameters.bound.into());
        let pair = Matrix::build(ring, [2, 1], |row, _, entry| {
            entry.copy_from_slice([&a_and_one, &t][row].entry(0, 0))
        });
        Ok(Self {
            public: PublicKey { parameters, pair },
            s: Matrix::from_integers(ring, [1, 1], s_and_e.entry(0, 0))?,
        })
    }

    /// Reads a key file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = file::unseal(bytes, Kind::LatticeSecretKey)?;
        let public = PublicKey::read(&mut reader)?;
        let ring = public.parameters.ring;
        let [least, greatest] = public.parameters.noise_bounds();
        let words = reader.items::<[u8; 8]>(ring.degree, "the secret")?;
        reader.finish("the key")?;
        let s = Matrix::build(ring, [1, 1], |_, _, s| {
            s.iter_mut().zip(words).for_each(|(to, word)| *to = i64::from_le_bytes(*word))
        });
        let is_outside = |any, &value| any | (value < least) | (value > greatest);
        if disclosed(s.coefficients.iter().fold(false, is_outside)) {
            return Err(Error::input("the secret has a coefficient outside its bound"));
        }
        Ok(Self { public, s })
    }

    /// The key file.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(self.public.start(Kind::LatticeSecretKey));
        bytes.put(&self.s.coefficients);
        file::seal(&mut bytes);
        bytes
    }

    /// Its public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }
}
