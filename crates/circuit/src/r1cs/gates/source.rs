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
        let mut keep =
            |wire: Linear<Fr>| numbers.extend(wire.terms.first().map(|&(number, _)| number));
        public.iter().for_each(|&value| keep(builder.public(value)));
        for (wire, &value) in private.iter().enumerate() {
            keep(within(
                builder,
                || system.scopes.of_private_wire(wire),
                |builder| builder.private(value),
            ));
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
        within(
            builder,
            || self.system.scopes.of_row(row),
            |builder| {
                let Some(writer) = builder.next_row() else { return };
                for terms in self.system.rows.row(row) {
                    for term in terms {
                        let coefficient = *self.coefficients[term.coefficient as usize]
                            .get_or_init(|| writer.intern(self.system.rows.coefficient(term)));
                        writer.push(Term { wire: self.numbers[term.wire as usize], coefficient });
                    }
                    writer.end_side();
                }
            },
        );
    }

    /// Runs `gadget` in the scope of a gate.
    pub fn within<T>(
        &self,
        builder: &mut Builder<Fr>,
        gate: usize,
        gadget: impl FnOnce(&mut Builder<Fr>) -> T,
    ) -> T {
        within(builder, || self.system.scopes.of_row(self.gates.list[gate].row), gadget)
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

fn within<'a, T>(
    builder: &mut Builder<Fr>,
    scope: impl FnOnce() -> Option<&'a str>,
    gadget: impl FnOnce(&mut Builder<Fr>) -> T,
) -> T {
    match builder.writer.is_some().then(scope).flatten() {
        Some(scope) => builder.scope(scope, gadget),
        None => gadget(builder),
    }
}
