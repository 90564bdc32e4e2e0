//! The columns that follow from a witness alone.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Zero};
use rayon::prelude::*;
use tacit_algebra::scalars::{self, SCALARS_PER_TASK};
use tacit_circuit::r1cs::gates::CELLS;
use tacit_core::{Error, Result};
use tacit_kernels::SecretBuffer;
use zeroize::Zeroizing;

use crate::column::{CONSTANT_SELECTOR, PRODUCT_SELECTOR};
use crate::polynomial::{Values, zeros};
use crate::trace::{Gate, kind};
use crate::{Circuit, Scalar, Trace, column};

/// The wires, and the multiplicities if there are lookups.
pub struct Assignment {
    pub columns: Vec<Values>,
    /// The first arithmetic gate or lookup that does not hold.
    pub failure: Option<Error>,
}

impl Trace {
    fn selectors(&self, gate: &Gate) -> [Fr; 6] {
        gate.selectors.map(|place| self.coefficients[place as usize])
    }

    /// The value of every variable, and the first arithmetic gate that does not hold.
    fn solve(&self, witness: &[Fr]) -> (SecretBuffer<Fr>, Option<usize>) {
        let mut values = SecretBuffer::filled(self.variables, Fr::ZERO);
        let mut next = self.wires as u32;
        let mut failure = None;
        values[1..self.wires].copy_from_slice(&witness[1..]);
        let arithmetic = self
            .gates
            .iter()
            .enumerate()
            .skip(self.publics)
            .filter(|(_, gate)| matches!(gate.kind, kind::ARITHMETIC | kind::CHAINED));
        for (index, gate) in arithmetic {
            let cells = gate.cells.map(|cell| values[cell as usize]);
            let selectors = self.selectors(gate);
            let factors = (0..CELLS)
                .filter(|&cell| gate.selectors[cell] != 0)
                .map(|cell| selectors[cell] * cells[cell]);
            let sum = factors.sum::<Fr>()
                + selectors[PRODUCT_SELECTOR] * cells[0] * cells[1]
                + selectors[CONSTANT_SELECTOR];
            if (gate.kind == kind::CHAINED || gate.cells.contains(&next))
                && (next as usize) < self.variables
            {
                values[next as usize] = sum;
                next += 1;
            } else if !sum.is_zero() {
                failure = failure.or(Some(index));
            }
        }
        (values, failure)
    }
}

impl Circuit {
    pub(crate) fn assign(&self, witness: &[Fr]) -> Result<Assignment> {
        let trace = &self.trace;
        tacit_circuit::r1cs::check_shape(witness, trace.wires)?;
        let (values, failure) = trace.solve(witness);
        let mut failure = failure.map(|gate| trace.failure(gate, ""));
        let mut columns = Vec::from_iter(column::WIRES.map(|wire| {
            let mut column = zeros(self.shape.length());
            scalars::update(&mut column[1..=trace.gates()], |gate, _| {
                values[trace.gates[gate].cells[wire] as usize].into()
            });
            column
        }));
        if self.shape.has(column::LOOKUP) {
            let (multiplicities, missing) = self.count_lookups(&columns);
            failure = failure
                .or(missing
                    .map(|gate| trace.failure(gate, ": its values are not a row of the table")));
            columns.push(multiplicities);
        }
        Ok(Assignment { columns, failure })
    }

    /// The multiplicities, and the first lookup that is in no table.
    fn count_lookups(&self, wires: &[Values]) -> (Values, Option<usize>) {
        let trace = &self.trace;
        let tables = self.table_rows();
        let found = trace.gates.par_iter().enumerate().with_min_len(SCALARS_PER_TASK).map(
            |(index, gate)| {
                let Some(table) = gate.kind.checked_sub(kind::LOOKUP) else { return Some(0) };
                let selectors = trace.selectors(gate);
                let read = |cell: usize| {
                    selectors[cell] * wires[cell][index + 1].0
                        + selectors
                            .get(CELLS + cell)
                            .map_or(Fr::ZERO, |step| wires[cell][index + 2].0 * step)
                };
                tables[table as usize].get(&std::array::from_fn(read)).copied()
            },
        );
        let found = Zeroizing::new(Vec::from_par_iter(found));
        let mut counts = Zeroizing::new(vec![0u64; trace.table_rows() + 1]);
        for (row, gate) in found.iter().zip(&trace.gates) {
            counts[row.unwrap_or(0) as usize] +=
                u64::from((gate.kind + 1).saturating_sub(kind::LOOKUP));
        }
        let mut column = zeros(self.shape.length());
        scalars::update(&mut column[1..counts.len()], |row, _| Scalar::from_u64(counts[row + 1]));
        (column, found.iter().position(Option::is_none))
    }
}
