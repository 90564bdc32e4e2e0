//! Finds false gates, and private values that rows and gates together do not pin down.

use ark_bn254::Fr;
use ark_ff::{Field, Zero};
use foldhash::HashMap;
use rayon::prelude::*;
use tacit_core::Result;

use super::{CELLS, Gates, Rule};
use crate::r1cs::ConstraintSystem;

impl Gates<Fr> {
    /// The rows and gates that do not hold, in order.
    pub fn false_rows(&self, system: &ConstraintSystem<'_, Fr>, witness: &[Fr]) -> Vec<usize> {
        let [a, b, c] = system.rows.evaluate(witness);
        let gates = (0..self.list.len())
            .filter(|&gate| !self.holds(&system.rows, gate, |wire| witness[wire]));
        let mut rows = Vec::from_iter(
            (0..a.len())
                .filter(|&row| a[row] * b[row] != c[row])
                .chain(gates.map(|gate| self.list[gate].row))
                .chain(self.false_accesses(&system.rows, witness)),
        );
        rows.sort_unstable();
        rows
    }

    /// Names the first row or gate that does not hold.
    pub fn check(&self, system: &ConstraintSystem<'_, Fr>, witness: &[Fr]) -> Result<()> {
        system.check_shape(witness)?;
        self.false_rows(system, witness)
            .first()
            .map_or(Ok(()), |&row| Err(system.scopes.failure(row, "")))
    }

    /// [`ConstraintSystem::loose_wires`], less those that a gate pins. It tries every change that a
    /// wire's first lookup allows. A wire that is in other gates only is tried with one change. Memory must have been lowered.
    pub fn loose_wires(
        &self,
        system: &ConstraintSystem<'_, Fr>,
        witness: &[Fr],
    ) -> Result<Vec<usize>> {
        assert!(!self.has_memory());
        self.check(system, witness)?;
        let mut readers = HashMap::<usize, Vec<usize>>::default();
        for gate in 0..self.list.len() {
            for term in self.cells(gate).into_iter().flatten() {
                readers
                    .entry(term.wire as usize)
                    .or_default()
                    .extend(gate.saturating_sub(1)..=gate);
            }
        }
        let is_loose = |&(wire, only_change): &(usize, Option<Fr>)| {
            let readers = readers.get(&wire).map_or(&[][..], Vec::as_slice);
            let changed = |change: Fr| {
                move |other: usize| {
                    if other == wire { witness[other] + change } else { witness[other] }
                }
            };
            // The row that a lookup reads moves along a line.
            let lines = Vec::from_iter(readers.iter().filter_map(|&gate| {
                let Rule::Lookup { table, .. } = self.list[gate].rule else { return None };
                let [start, end] = [Fr::zero(), Fr::ONE]
                    .map(|change| self.residues(&system.rows, gate, changed(change)));
                (start != end).then(|| {
                    (
                        &self.tables[table],
                        start,
                        std::array::from_fn::<_, CELLS, _>(|cell| end[cell] - start[cell]),
                    )
                })
            }));
            let is_unnoticed = |change: Fr| {
                !change.is_zero()
                    && lines.iter().rev().all(|(table, start, step)| {
                        table.has(&std::array::from_fn(|cell| {
                            if step[cell].is_zero() {
                                start[cell]
                            } else {
                                start[cell] + step[cell] * change
                            }
                        }))
                    })
                    && readers.iter().all(|&gate| self.holds(&system.rows, gate, changed(change)))
            };
            match (only_change, lines.first()) {
                (None, Some((table, start, step))) => {
                    let (cell, inverse) = (0..CELLS)
                        .find_map(|cell| Some((cell, step[cell].inverse()?)))
                        .expect("the row moves");
                    let on_line = table.rows.iter().filter(|row| {
                        (0..CELLS).all(|other| !step[other].is_zero() || row[other] == start[other])
                    });
                    on_line.into_iter().any(|row| is_unnoticed((row[cell] - start[cell]) * inverse))
                }
                _ => is_unnoticed(only_change.unwrap_or(Fr::ONE)),
            }
        };
        Ok(system.slack(witness)?.into_par_iter().filter(is_loose).map(|(wire, _)| wire).collect())
    }
}
