//! Ciphertexts. A file has the header, the parameters, the key's fingerprint, a byte that is 1 for a
//! message of full length, and then u and v.
//!
//! A shorter message is followed by the byte 1 and by zeros, so that its length stays hidden.

use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, file};
use tacit_kernels::Kernels;
use tracing::info_span;
use zeroize::Zeroizing;

use super::{Parameters, PublicKey, SecretKey};
use crate::matrix::{MAX_COEFFICIENTS, Matrix};
use crate::statement::Statement;

/// The rows of S are r, e1, e2 and M.
const MESSAGE_ROW: usize = 3;

/// u and v.
#[derive(Clone, PartialEq, Eq)]
pub struct Ciphertext {
    parameters: Parameters,
    fingerprint: [u8; 8],
    is_full: bool,
    pair: Matrix,
}

impl Ciphertext {
    /// Reads a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = file::open(bytes, Kind::LatticeCiphertext)?;
        let parameters = Parameters::read(&mut reader)?;
        let fingerprint = reader.value("the key's fingerprint")?;
        let error = reader.error("the padding flag is neither 0 nor 1");
        let is_full = *[false, true]
            .get(usize::from(reader.value::<u8>("the padding flag")?))
            .ok_or(error)?;
        let pair = parameters.read_pair(&mut reader, ["u", "v"])?;
        reader.finish("the last coefficient").map(|()| Self {
            parameters,
            fingerprint,
            is_full,
            pair,
        })
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Kind::LatticeCiphertext.header().to_vec();
        self.parameters.write(&mut bytes);
        bytes.put(&self.fingerprint);
        bytes.push(self.is_full.into());
        self.parameters.write_pair(&mut bytes, &self.pair);
        bytes
    }

    /// Fails unless it claims to be under `key`.
    pub fn check_key(&self, key: &PublicKey) -> Result<()> {
        if self.parameters != key.parameters {
            return Err(Error::input(format!(
                "the ciphertext has other parameters than the key: {}, against {}",
                self.parameters, key.parameters
            )));
        }
        if self.fingerprint != key.fingerprint() {
            return Err(Error::input("the ciphertext is under another key"));
        }
        Ok(())
    }
}

impl PublicKey {
    /// Fails if `message` is too long.
    pub fn check_message(&self, message: &[u8]) -> Result<()> {
        let length = message.len();
        let capacity = self.parameters.capacity();
        if length > capacity {
            return Err(Error::input(format!(
                "the message is too long: it has {length} bytes, and this key takes at most {capacity}"
            )));
        }
        Ok(())
    }

    /// A ciphertext for each message, and the coefficients of the S whose columns made them.
    pub fn encrypt(
        &self,
        kernels: Kernels,
        messages: &[&[u8]],
    ) -> Result<(Vec<Ciphertext>, Zeroizing<Vec<i64>>)> {
        let _phase = info_span!("encryption").entered();
        let parameters = self.parameters;
        self.check_count(messages.len())?;
        let mut padded = Zeroizing::new(vec![0; messages.len() * parameters.capacity()]);
        for (padded, message) in padded.chunks_mut(parameters.capacity()).zip(messages) {
            self.check_message(message)?;
            padded.iter_mut().zip(message.iter().chain(&[1])).for_each(|(to, from)| *to = *from);
        }
        let mut statement = Transcript::new("tacit lattice encryption 1");
        self.pair.absorb_into(&mut statement);
        let mut random = Hedged::new(&statement, &padded)?;
        let s = Matrix::build(
            parameters.ring,
            [MESSAGE_ROW + 1, messages.len()],
            |row, column, entry| match row {
                MESSAGE_ROW => (column * entry.len()..)
                    .zip(entry)
                    .for_each(|(bit, to)| *to = (padded[bit / 8] >> (bit % 8) & 1).into()),
                _ => parameters.fill_noise(&mut random, entry),
            },
        );
        let t = self.matrix().times(kernels, &s, parameters.bound.into());
        let fingerprint = self.fingerprint();
        let ciphertexts = messages.iter().enumerate().map(|(column, message)| Ciphertext {
            parameters,
            fingerprint,
            is_full: message.len() == parameters.capacity(),
            pair: Matrix::build(parameters.ring, [2, 1], |row, _, entry| {
                entry.copy_from_slice(t.entry(row, column))
            }),
        });
        Ok((ciphertexts.collect(), s.coefficients))
    }

    /// The statement that the ciphertexts, in this order, are well formed.
    pub fn statement(&self, ciphertexts: &[Ciphertext]) -> Result<Statement> {
        self.check_count(ciphertexts.len())?;
        ciphertexts.iter().try_for_each(|ciphertext| ciphertext.check_key(self))?;
        let t =
            Matrix::build(self.parameters.ring, [2, ciphertexts.len()], |row, column, entry| {
                entry.copy_from_slice(ciphertexts[column].pair.entry(row, 0))
            });
        let mut bounds = vec![self.parameters.noise_bounds(); MESSAGE_ROW * ciphertexts.len()];
        bounds.extend(ciphertexts.iter().map(|_| [0, 1]));
        let label = b"encryption"
            .iter()
            .copied()
            .chain(ciphertexts.iter().map(|ciphertext| ciphertext.is_full.into()));
        Ok(Statement { label: label.collect(), ..Statement::new(self.matrix(), t, bounds)? })
    }

    fn check_count(&self, count: usize) -> Result<()> {
        let most = MAX_COEFFICIENTS / (MESSAGE_ROW + 1) / self.parameters.ring.degree;
        if !(1..=most).contains(&count) {
            return Err(Error::input(format!(
                "a proof has from 1 to {most} ciphertexts under this key, not {count}"
            )));
        }
        Ok(())
    }

    /// The rows (2a, 2, 0, 0) and (2t, 0, 2, 1).
    fn matrix(&self) -> Matrix {
        let ring = self.parameters.ring;
        let twice = |value: i64| ring.modulus.divide((2 * i128::from(value)).into()).1;
        Matrix::build(ring, [2, MESSAGE_ROW + 1], |row, column, entry| match (row, column) {
            (_, 0) => entry
                .iter_mut()
                .zip(self.pair.entry(row, 0))
                .for_each(|(to, &from)| *to = twice(from)),
            (0, 1) | (1, 2) => entry[0] = twice(1),
            (1, MESSAGE_ROW) => entry[0] = 1,
            _ => (),
        })
    }
}

impl SecretKey {
    /// The message. Only removing its padding takes variable time.
    pub fn decrypt(&self, kernels: Kernels, ciphertext: &Ciphertext) -> Result<Zeroizing<Vec<u8>>> {
        ciphertext.check_key(self.public_key())?;
        let Parameters { ring, bound } = ciphertext.parameters;
        let masks = Matrix::from_integers(ring, [1, 1], ciphertext.pair.entry(0, 0))?.times(
            kernels,
            &self.s,
            bound.into(),
        );
        let mut message = Zeroizing::new(vec![0; ciphertext.parameters.capacity()]);
        for (bit, (&v, &mask)) in
            ciphertext.pair.entry(1, 0).iter().zip(masks.coefficients.iter()).enumerate()
        {
            let noisy = ring.modulus.divide((i128::from(v) - i128::from(mask)).into()).1;
            message[bit / 8] |= (noisy as u8 & 1) << (bit % 8);
        }
        disclose(&mut message);
        if !ciphertext.is_full {
            let end = message.iter().rposition(|&byte| byte != 0).filter(|&end| message[end] == 1);
            message.truncate(end.ok_or_else(|| {
                Error::input("the ciphertext does not decrypt to a padded message")
            })?);
        }
        Ok(message)
    }
}
