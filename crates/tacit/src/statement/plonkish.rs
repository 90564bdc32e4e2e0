use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::{Gates, Target};
use tacit_circuit::r1cs::{ConstraintSystem, Witness};
use tacit_core::Result;

type Rows = ConstraintSystem<'static, Fr>;
type Wires = Witness<Fr>;

/// Rank-1 rows, with the lookups and other gates that lie beside them. It takes both to state a claim.
#[derive(Clone)]
pub struct Plonkish {
    pub rows: Arc<Rows>,
    pub gates: Arc<Gates<Fr>>,
    /// There is one just if there are gates. A program that makes none does not link it.
    lowering: Option<Lowering>,
}

#[derive(Clone, Copy)]
struct Lowering {
    rows: fn(&Gates<Fr>, &Rows) -> Result<Rows>,
    wires: fn(&Gates<Fr>, Target, &Rows, &[Fr]) -> Result<Wires>,
}

impl Plonkish {
    pub fn new(rows: Rows, gates: Gates<Fr>) -> Self {
        let lowering = Lowering { rows: Gates::lower, wires: Gates::lower_witness };
        Self {
            lowering: (!gates.list.is_empty()).then_some(lowering),
            rows: rows.into(),
            gates: gates.into(),
        }
    }

    pub fn of_rows(rows: Rows) -> Self {
        Self { rows: rows.into(), gates: Arc::default(), lowering: None }
    }

    pub(super) fn has_gates(&self) -> bool {
        self.lowering.is_some()
    }

    /// The whole circuit in rank-1 rows. Its own wires come first.
    pub(super) fn r1cs(&self) -> Result<Arc<Rows>> {
        self.lowering.map_or(Ok(self.rows.clone()), |lowering| {
            Ok((lowering.rows)(&self.gates, &self.rows)?.into())
        })
    }

    /// The whole circuit in Honk's gates. Its own wires come first.
    pub(super) fn without_memory(&self) -> Result<Self> {
        if !self.gates.has_memory() {
            return Ok(self.clone());
        }
        let built = self.gates.lower_memory(&self.rows)?;
        Ok(Self::new(built.system, built.gates))
    }

    /// The wires that `target` takes, from the circuit's `own`.
    pub(super) fn wires_for(&self, target: Target, own: Wires) -> Result<Wires> {
        match self.lowering {
            Some(lowering) if target != Target::Plonkish || self.gates.has_memory() => {
                (lowering.wires)(&self.gates, target, &self.rows, &own)
            }
            _ => Ok(own),
        }
    }
}
