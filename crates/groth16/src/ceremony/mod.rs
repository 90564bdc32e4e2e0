//! The second phase of a ceremony (Bowe, Gabizon and Miers, 2017), in snarkjs's files.
//!
//! Relation:  a `.zkey` is the key of some rows under a `.ptau`'s τ, α and β, with γ = 1 and a δ that is the
//!            product of its contributors' secrets.
//! Messages:  each contributor draws x, multiplies δ by it, divides the points L and H by it, and adds a record.
//! Checks:    every point is in its group; the records lead from 1 to δ; random sums of the key's points are
//!            what the rows make of the powers; and the circuit's hash is that of the first key.
//! Soundness: a wrong point passes with probability 2^−128. The key is as good as its best contributor, if that
//!            one checked its input: it divides whatever it is handed.

mod circuit_hash;
mod equations;
mod file;
mod initial;
mod records;
#[cfg(test)]
mod tests;

use ark_bn254::{Fr, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::PrimeField;
pub use initial::Ceremony;
pub use records::{Chain, Contribution};
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::file::Bytes;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, ErrorKind, Result, random};
use tacit_kernels::{KernelField, Kernels};
use tacit_ptau::Powers;
use tacit_ptau::generator::Generator;
use tacit_ptau::hashing::Hash;
use tacit_ptau::record::Label;
use zeroize::Zeroizing;

use self::initial::{Initial, Lists};
use self::records::Records;
use crate::check::corrupt;
use crate::{ProvingKey, qap_rows};

/// A `.zkey`, with the rows that it has been checked against.
pub struct Import<'a>(&'a ProvingKey, &'a ConstraintSystem<'a, Fr>);

impl Import<'_> {
    /// Our key with those points and rows, which records `description`.
    pub fn with_rows(self, description: Vec<u8>) -> Result<ProvingKey> {
        self.0.with_rows(self.1, description)
    }
}

impl<'a> Ceremony<'a> {
    /// The `.zkey` before any contribution, and its circuit's hash.
    pub fn start(self) -> Result<(Vec<u8>, Hash)> {
        let powers = self.ptau.powers(self.kernels, domain_of(self.system))?;
        let initial = Initial::new(self, &powers)?;
        let hash = circuit_hash::of(self, &powers, initial.lists())?;
        let key =
            ProvingKey::read_zkey(Bytes::Owned(file::first(self.system, &powers, initial, &hash)?));
        // Only the Lagrange points have not been checked.
        let key =
            key.and_then(|key| self.check_points(&key, &powers).and(Ok(key))).map_err(|error| {
                match error.kind() {
                    ErrorKind::Resources => error,
                    _ => wrong_lagrange_point(),
                }
            });
        let Bytes::Owned(bytes) = self.ptau.named(key)?.into_bytes() else {
            unreachable!("it was made in memory")
        };
        Ok((bytes, hash))
    }

    /// Checks `key`, and gives the next `.zkey`. Its secret is the beacon's, if the label has one.
    pub fn contribute(self, key: &ProvingKey, label: Label) -> Result<(Vec<u8>, Chain)> {
        label.check()?;
        let mut records = self.check(key, |error| error)?;
        let seed = match &label.beacon {
            Some(beacon) => Zeroizing::new(records::seed_of(beacon)),
            None => {
                let mut statement = Transcript::new("tacit groth16 contribution 1");
                statement.absorb("records", &records.to_bytes());
                random::hedged::<32>(&statement, label.name.as_bytes())?
            }
        };
        let mut generator = Generator::new(&seed);
        let x = generator.scalar();
        let delta = (
            (key.head.delta_g1 * *x).into_affine(),
            (key.verifying_key().delta * *x).into_affine(),
        );
        records.push(&x, generator.point(), delta.0, label);
        let inverse = Zeroizing::new(x.invert_vartime().into_bigint());
        Ok((file::next(self.kernels, key, delta, &inverse, &records)?, records.into_chain()))
    }

    /// Checks all of `key`. A fault in its points or records is a rejection.
    pub fn verify(self, key: &ProvingKey) -> Result<Chain> {
        let reject = |error: Error| {
            if error.kind() == ErrorKind::Input { error.into_rejection() } else { error }
        };
        Ok(self.check(key, reject)?.into_chain())
    }

    /// Checks all of `key`, for an import.
    pub fn check_import(self, key: &'a ProvingKey) -> Result<(Import<'a>, Chain)> {
        let records = self.check(key, |error| error)?;
        Ok((Import(key, self.system), records.into_chain()))
    }

    /// Faults of a key that is for these rows and powers pass through `fault`. Cheap checks come first.
    fn check(self, key: &ProvingKey, fault: impl Fn(Error) -> Error) -> Result<Records> {
        self.ptau.require_power(domain_of(self.system).ilog2())?;
        check_shape(key, self.system)?;
        let ([_, alpha, beta], own) =
            (self.ptau.history(self.kernels)?.secrets.in_g1, key.verifying_key());
        if (own.alpha, key.head.beta_g1) != (alpha, beta) {
            return Err(Error::input("the key was made from another .ptau: its α and β differ"));
        }
        let mut records = Records::read(key)?;
        records.check(self.kernels, key).map_err(&fault)?;
        let powers = self.ptau.powers(self.kernels, domain_of(self.system))?;
        self.check_points(key, &powers).map_err(&fault)?;

        // A contributor signs this hash. Unchecked, it could be that of a circuit whose public wires are private here.
        let private = initial::private_points(self, &powers)?;
        if !equations::are_times_delta(self.kernels, key, &private)? {
            return self.ptau.named(Err(wrong_lagrange_point()));
        }
        if circuit_hash::of(self, &powers, Lists::of(key, &private))? != records.circuit_hash {
            return Err(fault(corrupt(
                "its circuit's hash is not that of the statement and the powers",
            )));
        }
        Ok(records)
    }

    fn check_points(self, key: &ProvingKey, powers: &Powers) -> Result<()> {
        key.check_fully(self.kernels)?;
        equations::check_wires(self.kernels, self.system, powers, key)?;
        equations::check_quotient(self.kernels, powers, key)
    }
}

/// As much of [`Ceremony::check_import`] as needs no powers. **It does not show that the points encode the rows.**
pub fn check_unverified_import<'a>(
    kernels: Kernels,
    system: &'a ConstraintSystem<'a, Fr>,
    key: &'a ProvingKey,
) -> Result<(Import<'a>, Chain)> {
    check_shape(key, system)?;
    let mut records = Records::read(key)?;
    records.check(kernels, key)?;
    key.check_fully(kernels)?;
    equations::check_empty_columns(system, key)?;
    Ok((Import(key, system), records.into_chain()))
}

fn check_shape(key: &ProvingKey, system: &ConstraintSystem<'_, Fr>) -> Result<()> {
    key.check_rows(system)?;
    let (found, expected) = (key.queries().quotient.len(), domain_of(system));
    if found != expected {
        return Err(corrupt(format!(
            "its domain has {found} points, and its rows take {expected}"
        )));
    }
    if key.verifying_key().gamma != G2Affine::generator() {
        return Err(corrupt("its γ is not 1"));
    }
    Ok(())
}

fn domain_of(system: &ConstraintSystem<'_, Fr>) -> usize {
    qap_rows(system.rows.len(), system.publics).next_power_of_two().max(2)
}

fn wrong_lagrange_point() -> Error {
    Error::input("the file is corrupt: its Lagrange points are not those of its powers").with_help(
        "use the file from before `snarkjs powersoftau prepare phase2`, or prepare it again",
    )
}
