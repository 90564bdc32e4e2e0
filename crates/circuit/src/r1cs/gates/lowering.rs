//! Gates as rank-1 rows, for the systems that lack them.
//!
//! The circuit keeps its wires and their numbers, and each gate's empty row becomes rows that say what
//! the gate does, on further wires. The rows of memories come last.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use tacit_algebra::poseidon2;
use tacit_core::{Result, memory};
use tacit_kernels::tasks;

use super::challenged::ChallengedSystem;
use super::list::{Access, Gates, LIMBS, Rule, limb_pairs};
use super::logup::LogUp;
use super::source::{Source, within};
use super::table::CELLS;
use super::{memory_rows, selection};
use crate::r1cs::{Builder, Built, ConstraintSystem, Keep, Linear, Witness, check_limits};

/// Second wires lengthen a proof by about 40 kB, which is not worth it to save these few rows.
const ROWS_WORTH_A_CHALLENGE: usize = 2048;

/// Room for so many terms in each row that a gate adds spares most of the copying.
const TERMS_OF_A_ROW: usize = 4;

/// What a system can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Rank-1 rows alone.
    R1cs,
    /// Rows, lookups and Honk's other gates.
    Plonkish,
    /// Rank-1 rows that may read challenges.
    Challenged,
}

impl Gates<Fr> {
    /// Rows that hold just when `system` and these gates do.
    pub fn lower(
        &self,
        system: &ConstraintSystem<'_, Fr>,
    ) -> Result<ConstraintSystem<'static, Fr>> {
        Ok(self.rows_for(Target::R1cs, system)?.0.system)
    }

    /// The same circuit with no gates but Honk's.
    pub fn lower_memory(&self, system: &ConstraintSystem<'_, Fr>) -> Result<Built<Fr>> {
        Ok(self.rows_for(Target::Plonkish, system)?.0)
    }

    /// Rows that hold for random challenges just when `system` and these gates do.
    pub fn lower_with_challenges(
        &self,
        system: &ConstraintSystem<'_, Fr>,
    ) -> Result<ChallengedSystem> {
        let (built, logup) = self.rows_for(Target::Challenged, system)?;
        Ok(match logup {
            Some(logup) => logup.number_last(built.system),
            None => std::sync::Arc::new(built.system).into(),
        })
    }

    /// The wires of the rows for `target`, before any challenge, from a `witness` of `system`. It names the
    /// first false row or gate.
    pub fn lower_witness(
        &self,
        target: Target,
        system: &ConstraintSystem<'_, Fr>,
        witness: &[Fr],
    ) -> Result<Witness<Fr>> {
        system.check_shape(witness)?;
        let builder = Builder::new(Keep::Witness(self.check_size(target, system, 40)?));
        let (lowered, check) = tasks::join(
            || self.run(target, system, witness, builder),
            || self.check(system, witness),
        );
        Ok(check.and(lowered)?.0.witness)
    }

    fn rows_for(
        &self,
        target: Target,
        system: &ConstraintSystem<'_, Fr>,
    ) -> Result<(Built<Fr>, Option<LogUp>)> {
        let added = self.check_size(target, system, 200)? - system.wires;
        let terms = system.rows.terms.len() + self.terms.len() + TERMS_OF_A_ROW * added;
        let builder = Builder::with_room(system.rows.len() + added, terms);
        self.run(target, system, &vec![Fr::ZERO; system.wires], builder)
    }

    /// The rows that lookups and memories take with no challenge.
    fn plain_rows(&self) -> [usize; 2] {
        let bits = self.list.iter().map(|gate| match gate.rule {
            Rule::Lookup { table, .. } => selection::bits(&self.names[table]),
            _ => 0,
        });
        let memories =
            self.usages().iter().map(memory_rows::most_rows).fold(0, usize::saturating_add);
        [bits.fold(0, usize::saturating_add), memories]
    }

    fn logup(&self, target: Target) -> Option<LogUp> {
        let [lookups, memories] = self.plain_rows();
        let is_worth_it = lookups.saturating_add(memories) > ROWS_WORTH_A_CHALLENGE;
        (target == Target::Challenged && is_worth_it).then(|| LogUp::plan(self))
    }

    /// A bound on the wires, if the rows are within the limit and fit in memory at `bytes` each.
    fn check_size(
        &self,
        target: Target,
        system: &ConstraintSystem<'_, Fr>,
        bytes: u64,
    ) -> Result<usize> {
        let [lookups, memories] = self.plain_rows();
        let rows = match self.logup(target) {
            Some(logup) => logup.table_rows(),
            None if target == Target::Plonkish => memories.saturating_mul(2),
            None => lookups.saturating_add(memories),
        };
        check_limits(rows, 0)?;
        let of_gate = |rule| match rule {
            Rule::Poseidon2(_) => 16,
            Rule::Memory(_, Access::Cell) => 3,
            _ => CELLS + 1,
        };
        let added = rows + self.list.iter().map(|gate| of_gate(gate.rule)).sum::<usize>();
        let needed = bytes * (added + system.rows.len()) as u64 + 50 * system.wires as u64;
        memory::require(needed, "these gates as rank-1 rows").and(Ok(system.wires + added))
    }

    pub(super) fn run(
        &self,
        target: Target,
        system: &ConstraintSystem<'_, Fr>,
        witness: &[Fr],
        mut builder: Builder<Fr>,
    ) -> Result<(Built<Fr>, Option<LogUp>)> {
        builder.prefers_gates = target == Target::Plonkish;
        let source = Source::new(&mut builder, self, system, witness);
        let mut logup = self.logup(target);
        let mut gates = self.list.iter().enumerate().peekable();
        for (rows, scope) in system.scopes.row_stretches(system.rows.len()) {
            within(&mut builder, scope, |builder| {
                for row in rows {
                    match (gates.next_if(|(_, gate)| gate.row == row), target) {
                        (None, _) => source.copy_row(builder, row),
                        (Some((gate, _)), Target::Plonkish) => {
                            self.copy_gate(builder, &source, gate)
                        }
                        (Some((gate, _)), _) => {
                            self.lower_gate(builder, &source, gate, logup.as_mut())
                        }
                    }
                }
            });
        }
        for usage in self.usages() {
            match &mut logup {
                Some(logup) => logup.memory(&mut builder, &source, &usage),
                None => memory_rows::lower(&mut builder, &source, &usage),
            }
        }
        if let Some(logup) = &mut logup {
            builder.scope("tables", |builder| logup.close_tables(builder));
        }
        Ok((builder.finish()?, logup))
    }

    fn copy_gate(&self, builder: &mut Builder<Fr>, source: &Source<'_>, gate: usize) {
        let cells = source.cells(gate);
        match self.list[gate].rule {
            Rule::Lookup { table, steps } => {
                builder.lookup(&self.names[table], &cells.each_ref(), steps)
            }
            Rule::Memory(..) => (),
            rule => builder.gate(rule, &cells.each_ref()),
        }
    }

    fn lower_gate(
        &self,
        builder: &mut Builder<Fr>,
        source: &Source<'_>,
        gate: usize,
        logup: Option<&mut LogUp>,
    ) {
        match self.list[gate].rule {
            Rule::Lookup { table, steps } => {
                let mut cells = source.cells(gate);
                for (cell, step) in
                    steps.into_iter().enumerate().filter(|&(_, step)| step != Fr::ZERO)
                {
                    cells[cell] = source.cell(gate + 1, cell) * -step + &cells[cell];
                }
                match logup {
                    Some(logup) => logup.look_up(builder, table, &cells),
                    None => selection::require_row(builder, &self.names[table], &cells),
                }
            }
            Rule::LimbProduct(column) => {
                let [own, next] = [gate, gate + 1].map(|gate| source.cells(gate));
                let products = limb_pairs(column).map(|(i, j)| builder.product(&own[i], &next[j]));
                let sum = products.fold(Linear::from(Fr::ZERO), |sum, product| sum + &product);
                builder.enforce_equal(&sum, &own[LIMBS]);
            }
            Rule::Poseidon2(round) => {
                let constants = &poseidon2::NARROW.rounds()[round];
                let state = poseidon2::NARROW.round(builder, source.cells(gate), constants);
                for (state, next) in state.iter().zip(&source.cells(gate + 1)) {
                    builder.enforce_equal(state, next);
                }
            }
            Rule::Operand | Rule::Memory(..) => (),
        }
    }
}
