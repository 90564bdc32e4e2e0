use ark_bn254::Fr;
use tacit_circuit::r1cs::Witness;
use tacit_circuit::r1cs::gates::Target;

use super::plonkish::Plonkish;
use super::run::Run;
use super::secret::Secret;
use crate::Result;

/// A compiled program, which gives each kind of system the rows that suit it.
pub trait Program: Send + Sync {
    fn publics(&self) -> usize;

    /// How many of the public values, at their end, are results.
    fn results(&self) -> usize;

    fn circuit(&self, target: Target) -> Result<Plonkish>;

    /// Runs it on a secret file.
    fn read_secret(&self, file: &[u8], run: &Run) -> Result<Secret>;

    /// The wires of [`Self::circuit`], before its gates are lowered.
    fn solve(&self, secret: &Secret, target: Target) -> Result<Witness<Fr>>;

    /// What a key holds of it.
    fn write(&self, description: &mut Vec<u8>);
}
