//! Encryption, and the statement about it.

use std::sync::Arc;

use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tracing::info_span;
use zeroize::Zeroizing;

use super::{ERROR_BOUND, MessageRange, Parameters};
use crate::matrix::MAX_COEFFICIENTS;
use crate::modulus::fill_uniform;
use crate::rns::{Matrix, Operator, Statement};

/// The rows of S are u, e0, e1 and m.
const ROWS: usize = 4;

/// The rows (p0, 1, 0, Δ) and (p1, 0, 1, 0).
#[derive(Clone)]
pub struct PublicKey {
    pub(super) parameters: Parameters,
    a: Arc<Operator>,
}

/// c0 and c1, as a column.
pub type Ciphertext = Matrix;

impl PublicKey {
    /// The key with these residues of p0 and p1, by polynomial, prime and power.
    pub fn new(parameters: &Parameters, residues: Vec<u64>) -> Result<Self> {
        let (pair, scales) =
            (Matrix::new(&parameters.ring, [2, 1], residues)?, parameters.scales());
        let entry = |row, column, prime| match (row, column) {
            (_, 0) => pair.entry(row, 0, prime),
            (0, 1) | (1, 2) => &[1],
            (0, 3) => &scales[prime..=prime],
            _ => &[],
        };
        let a = Arc::new(Operator::of_entries(&parameters.ring, [2, ROWS], &entry));
        Ok(Self { parameters: parameters.clone(), a })
    }

    /// Its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The ciphertext with these residues, in the same order as a key's.
    pub fn ciphertext(&self, residues: Vec<u64>) -> Result<Ciphertext> {
        Matrix::new(&self.parameters.ring, [2, 1], residues)
    }

    /// A ciphertext for each message, and the coefficients of the S whose columns made them.
    pub fn encrypt(
        &self,
        range: &MessageRange,
        messages: &[&[i64]],
    ) -> Result<(Vec<Ciphertext>, Zeroizing<Vec<i64>>)> {
        let _phase = info_span!("encryption").entered();
        self.check_count(messages.len())?;
        let degree = self.parameters.ring.degree;
        let row = messages.len() * degree;
        let mut secret = Zeroizing::new(vec![0; ROWS * row]);
        let (noise, padded) = secret.split_at_mut((ROWS - 1) * row);
        for (padded, message) in padded.chunks_mut(degree).zip(messages) {
            range.check(message)?;
            padded[..message.len()].copy_from_slice(message);
        }
        let mut statement = Transcript::new("tacit bfv encryption 1");
        self.a.absorb_into(&mut statement);
        let mut random = Hedged::new(&statement, bytemuck::cast_slice(padded))?;
        let (u, errors) = noise.split_at_mut(row);
        fill_uniform(u, 3, |bytes| random.fill(bytes), |draw| draw as i64 - 1);
        random.fill(bytemuck::cast_slice_mut(errors));
        let count = |bits: i64| i64::from((bits & ((1 << ERROR_BOUND) - 1)).count_ones());
        errors.iter_mut().for_each(|bits| *bits = count(*bits) - count(*bits >> 32));
        Ok((self.ciphertexts_of(&secret)?, secret))
    }

    /// The columns of A·S.
    pub(crate) fn ciphertexts_of(&self, secret: &[i64]) -> Result<Vec<Ciphertext>> {
        let t = self.a.times(secret)?;
        let ciphertext = |column| Matrix {
            ring: t.ring.clone(),
            shape: [2, 1],
            residues: [t.polynomial(0, column), t.polynomial(1, column)].concat(),
        };
        Ok((0..t.shape[1]).map(ciphertext).collect())
    }

    /// The statement that the ciphertexts, in this order, are well formed and hold messages in `range`.
    pub fn statement(
        &self,
        range: &MessageRange,
        ciphertexts: &[&Ciphertext],
    ) -> Result<Statement> {
        let (ring, count) = (&self.parameters.ring, ciphertexts.len());
        self.check_count(count)?;
        for ciphertext in ciphertexts {
            if ciphertext.ring != *ring {
                return Err(Error::input("a ciphertext has other parameters than the key"));
            }
            // u = 0 is within the bounds. SEAL's evaluator throws if c1 is zero, or rounds to that.
            let prime = ring.primes[0].field.value;
            let is_an_error = |&residue: &u64| residue.min(prime - residue) <= ERROR_BOUND as u64;
            if ciphertext.entry(1, 0, 0).iter().all(is_an_error) {
                return Err(Error::input(
                    "a ciphertext's c1 is zero but for its error, so it hides nothing",
                ));
            }
        }
        let rows = (0..2).flat_map(|row| ciphertexts.iter().map(move |one| one.polynomial(row, 0)));
        let t = Matrix {
            ring: ring.clone(),
            shape: [2, count],
            residues: Vec::from_iter(rows).concat(),
        };
        let errors = [-ERROR_BOUND, ERROR_BOUND];
        let bounds = [[-1, 1], errors, errors, [range.least, range.greatest]];
        let bounds = bounds.map(|bound| vec![bound; count]).concat();
        let mut statement = Statement::new(self.a.clone(), t, bounds)?;
        statement.lengths[(ROWS - 1) * count..].fill(range.length);
        statement.label = [&b"bfv"[..], &self.parameters.plain_modulus.to_le_bytes()].concat();
        Ok(statement)
    }

    fn check_count(&self, count: usize) -> Result<()> {
        let most = MAX_COEFFICIENTS / ROWS / self.parameters.ring.degree;
        if !(1..=most).contains(&count) {
            return Err(Error::input(format!(
                "a proof has from 1 to {most} ciphertexts under this key, not {count}"
            )));
        }
        Ok(())
    }
}
