use tacit_circuit::r1cs::circom;

use crate::statement::Plonkish;
use crate::{Result, Statement};

impl Statement {
    /// "I know a satisfying witness", for the bytes of a circom `.r1cs` file over BN254.
    pub fn from_r1cs(file: &[u8]) -> Result<Self> {
        tacit_core::threads::start()?;
        Ok(Self::arithmetic(Plonkish::of_rows(circom::read_r1cs(file)?), None))
    }
}
