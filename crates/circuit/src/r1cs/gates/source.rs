//! A circuit that is being lowered, as values of the builder that takes its new rows.

use std::cell::OnceCell;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};

use super::list::Gates;
use super::table::CELLS;
use crate::r1cs::{Builder, ConstraintSystem, Linear, Term};

pub struct Source<'a> {
    gates: &'a Gates<Fr>,
    system: &'a ConstraintSystem<'a, Fr>,
    witness: &'a [Fr],
    /// Each wire's number in the builder, if that keeps rows.
    numbers: Vec<u32>,
    /// Each coefficient's index there, once a row has brought it.
    coefficients: Vec<OnceCell<u32>>,
}

impl<'a> Source<'a> {
    /// Gives an empty `builder` the circuit's own wires.
    pub fn new(
        builder: &mut Builder<Fr>,
        gates: &'a Gates<Fr>,
        system: &'a ConstraintSystem<'a, Fr>,
        witness: &'a [Fr],
    ) -> Self {
        let (public, private) = witness[1..].split_at(system.publics);
        let mut numbers = vec![0];
        for &value in public {
            numbers.extend(builder.public(value).terms.first().map(|&(number, _)| number));
        }
        for (wires, scope) in system.scopes.wire_stretches(private.len()) {
            within(builder, scope, |builder| {
                for &value in &private[wires] {
                    let (number, _) = builder.allocate(value);
                    numbers.extend(builder.writer.is_some().then_some(number));
                }
            });
        }
        let coefficients = vec![OnceCell::new(); system.rows.coefficients.len()];
        Self { gates, system, witness, numbers, coefficients }
    }

    pub fn cell(&self, gate: usize, cell: usize) -> Linear<Fr> {
        self.sum(self.gates.cells(gate)[cell])
    }

    pub fn cells(&self, gate: usize) -> [Linear<Fr>; CELLS] {
        self.gates.cells(gate).map(|terms| self.sum(terms))
    }

    /// Adds a row that is no gate.
    pub fn copy_row(&self, builder: &mut Builder<Fr>, row: usize) {
        let Some(writer) = builder.next_row() else { return };
        for terms in self.system.rows.row(row) {
            writer.terms.reserve(terms.len());
            for term in terms {
                let coefficient = *self.coefficients[term.coefficient as usize]
                    .get_or_init(|| writer.intern(self.system.rows.coefficient(term)));
                writer.push(Term { wire: self.numbers[term.wire as usize], coefficient });
            }
            writer.end_side();
        }
    }

    /// Runs `gadget` in the scope of a gate.
    pub fn within<T>(
        &self,
        builder: &mut Builder<Fr>,
        gate: usize,
        gadget: impl FnOnce(&mut Builder<Fr>) -> T,
    ) -> T {
        let scope = self.system.scopes.of_row(self.gates.list[gate].row);
        within(builder, scope.unwrap_or_default(), gadget)
    }

    fn sum(&self, terms: &[Term]) -> Linear<Fr> {
        let rows = &self.system.rows;
        let mut sum = Linear::from(Fr::ZERO);
        sum.value = rows.sum(terms, |wire| if wire == 0 { Fr::ONE } else { self.witness[wire] });
        for term in terms {
            sum.is_constant &= term.wire == 0;
            match self.numbers.get(term.wire as usize) {
                Some(0) => sum.constant += rows.coefficient(term),
                Some(&number) => sum.terms.push((number, rows.coefficient(term))),
                None => (),
            }
        }
        sum
    }
}

/// Runs `gadget` in the scope with this path, which may be empty.
pub fn within<T>(
    builder: &mut Builder<Fr>,
    scope: &str,
    gadget: impl FnOnce(&mut Builder<Fr>) -> T,
) -> T {
    if scope.is_empty() { gadget(builder) } else { builder.scope(scope, gadget) }
}
