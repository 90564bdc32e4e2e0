use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::Gates;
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
    wires: fn(&Gates<Fr>, &Rows, &[Fr]) -> Result<Wires>,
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

    /// The wires of [`Self::r1cs`], from the circuit's `own`.
    pub(super) fn r1cs_wires(&self, own: Wires) -> Result<Wires> {
        match self.lowering {
            Some(lowering) => (lowering.wires)(&self.gates, &self.rows, &own),
            None => Ok(own),
        }
    }
}
