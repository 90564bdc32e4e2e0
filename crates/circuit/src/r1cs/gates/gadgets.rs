use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::PrimeField;
use tacit_algebra::{Native, poseidon2};

use super::list::{Gate, Gates, Rule, convolution};
use super::table::{CELLS, Table, TableName};
use crate::r1cs::{Builder, Linear, MAX_ROWS, Term};

impl<F: PrimeField> Builder<F> {
    /// Requires `cells`, with zeros after them, to be a row of `table`: one gate.
    pub fn require_row(&mut self, table: &Arc<Table<F>>, cells: &[&Linear<F>]) {
        self.lookup(&TableName::Given(table.clone()), cells, [F::ZERO; 2]);
    }

    /// The rest of the row that starts with `key`, as far as `N` columns: one gate.
    pub fn look_up<const N: usize>(
        &mut self,
        table: &Arc<Table<F>>,
        key: &Linear<F>,
    ) -> [Linear<F>; N] {
        let row = table.row_of(key.value).unwrap_or_default();
        let values: [_; N] = std::array::from_fn(|column| self.private(row[column + 1]));
        self.require_row(table, &Vec::from_iter([key].into_iter().chain(&values)));
        values
    }

    pub(crate) fn lookup(&mut self, name: &TableName<F>, cells: &[&Linear<F>], steps: [F; 2]) {
        let Gates { names, tables, .. } = &mut self.gates;
        let known = names.iter().position(|known| known == name);
        if known.is_none() && self.writer.is_some() {
            names.push(name.clone());
            tables.push(name.table());
        }
        let table = known.unwrap_or(tables.len().saturating_sub(1));
        self.gate(Rule::Lookup { table, steps }, cells);
    }

    /// The first `columns` coefficients of the product of two polynomials with up to three: one gate
    /// each, and one more.
    pub(crate) fn limb_products(
        &mut self,
        a: &[Linear<F>],
        b: &[Linear<F>],
        columns: usize,
    ) -> Vec<Linear<F>> {
        let zero = Linear::from(F::ZERO);
        let factors = [a, b].map(|limbs| [0, 1, 2].map(|limb| limbs.get(limb).unwrap_or(&zero)));
        let [a, b] = factors.map(|limbs| limbs.map(Linear::value));
        let sums =
            Vec::from_iter((0..columns).map(|column| self.private(convolution(&a, &b, column))));
        // The product is symmetric, so the factors take turns and each gate is the next one's operand.
        for (column, sum) in sums.iter().enumerate() {
            self.gate(Rule::LimbProduct(column), &[&factors[column % 2][..], &[sum]].concat());
        }
        self.gate(Rule::Operand, &factors[columns % 2]);
        sums
    }

    pub(super) fn gate(&mut self, rule: Rule<F>, cells: &[&Linear<F>]) {
        let row = self.rows;
        self.rows += 1;
        let Some(writer) = self.writer.as_mut().filter(|_| row < MAX_ROWS) else { return };
        (0..3).for_each(|_| writer.end_side());
        let terms = &mut self.gates.terms;
        let mut ends = [0; CELLS];
        for (place, end) in ends.iter_mut().enumerate() {
            if let Some(cell) = cells.get(place) {
                cell.all_terms().for_each(|(wire, coefficient)| {
                    terms.push(Term { wire, coefficient: writer.intern(coefficient) })
                });
            }
            *end = terms.len() as u32;
        }
        self.gates.list.push(Gate { row, rule, ends });
    }
}

impl Builder<Fr> {
    /// The Poseidon2 sponge of width 4, at one gate a round.
    pub fn poseidon2_by_gates(&mut self, inputs: &[Linear<Fr>]) -> Linear<Fr> {
        poseidon2::sponge::<Self>(inputs, |state| self.permute_by_gates(state))
    }

    /// The Poseidon2 permutation of width 4, at one gate a round.
    pub fn permute_by_gates(&mut self, state: [Linear<Fr>; 4]) -> [Linear<Fr>; 4] {
        let mut state = poseidon2::NARROW.mix::<Self>(state, true);
        for (round, constants) in poseidon2::NARROW.rounds().iter().enumerate() {
            self.gate(Rule::Poseidon2(round), &state.each_ref());
            let values =
                poseidon2::NARROW.round(&mut Native, state.map(|cell| cell.value), constants);
            state = values.map(|value| self.private(value));
        }
        self.gate(Rule::Operand, &state.each_ref());
        state
    }
}
