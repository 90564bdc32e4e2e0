use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::Gates;
use tacit_circuit::r1cs::{ConstraintSystem, Witness};

use super::secret::{Secret, Solver, needs_witness};
use crate::Result;

/// Rank-1 rows, with the lookups and other gates that lie beside them. It takes both to state a claim.
#[derive(Clone)]
pub struct Plonkish {
    pub rows: Arc<ConstraintSystem<'static, Fr>>,
    pub gates: Arc<Gates<Fr>>,
}

/// An arithmetic circuit and, if its front end has one, the way to its witness.
pub struct Arithmetic {
    pub plonkish: Plonkish,
    pub solver: Option<Box<dyn Solver>>,
}

impl Arithmetic {
    pub fn has_gates(&self) -> bool {
        !self.plonkish.gates.list.is_empty()
    }

    /// The whole circuit in rank-1 rows. Its own wires come first.
    pub fn r1cs(&self) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        let Plonkish { rows, gates } = &self.plonkish;
        Ok(if self.has_gates() { gates.lower(rows)?.into() } else { rows.clone() })
    }

    /// The circuit's own wires, without those that lowering its gates adds.
    pub fn wires(&self, secret: &Secret) -> Result<Witness<Fr>> {
        let Some(given) = secret.as_wires() else {
            return self.solver.as_ref().ok_or_else(needs_witness)?.solve(secret);
        };
        let count = if self.has_gates() { self.plonkish.rows.wires } else { given.len() };
        Ok(given[..count.min(given.len())].to_vec().into())
    }
}

/// It gives the wires of [`Arithmetic::r1cs`].
impl Solver for Arithmetic {
    fn solve(&self, secret: &Secret) -> Result<Witness<Fr>> {
        let Plonkish { rows, gates } = &self.plonkish;
        let wires = self.wires(secret)?;
        Ok(if self.has_gates() { gates.lower_witness(rows, &wires)? } else { wires })
    }
}
