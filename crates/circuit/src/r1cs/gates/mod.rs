//! Gates that no rank-1 row can express, and that only Honk proves.
//!
//! A gate has four cells, each a linear combination, and may read the cells of the next gate.
//! It also takes an empty row, so that rows and gates share their numbers and scopes.

mod checker;
mod table;

use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
pub use table::{CHUNK_BITS, Table, TableName, spread};
use tacit_algebra::{Native, poseidon2};

use super::{Builder, Linear, Rows, Term};

/// The cells of a gate, and the most columns of a table.
pub const CELLS: usize = 4;
/// The limbs that one gate multiplies by as many others.
pub const LIMBS: usize = 3;

/// What a gate requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule<F> {
    /// The cells are a row of a table, after each of the first two loses its step times the next gate's.
    Lookup {
        /// The table's place.
        table: usize,
        /// With powers of two here, a run of gates cuts a number into chunks.
        steps: [F; 2],
    },
    /// The last cell is Σ a_i·b_j over i + j = this, for a the first three cells and b the next gate's.
    LimbProduct(usize),
    /// The next gate's cells are this one's, after this round of Poseidon2.
    Poseidon2(usize),
    /// Nothing. Its cells are there for the gate before to read.
    Operand,
}

/// A gate, and the row that stands for it.
#[derive(Clone)]
pub struct Gate<F> {
    /// The row.
    pub row: usize,
    /// What it requires.
    pub rule: Rule<F>,
    /// Where the terms of each cell end.
    ends: [u32; CELLS],
}

/// The gates of a system. A gate that reads another comes right before it.
#[derive(Clone, Default)]
pub struct Gates<F> {
    /// The gates.
    pub list: Vec<Gate<F>>,
    /// The tables.
    pub tables: Vec<Arc<Table<F>>>,
    names: Vec<TableName<F>>,
    /// Their coefficients are the rows'.
    pub(super) terms: Vec<Term>,
}

impl<F: PrimeField> Gates<F> {
    /// The terms of each cell of a gate.
    pub fn cells(&self, gate: usize) -> [&[Term]; CELLS] {
        let mut start =
            gate.checked_sub(1).map_or(0, |previous| self.list[previous].ends[CELLS - 1]);
        self.list[gate]
            .ends
            .map(|end| &self.terms[std::mem::replace(&mut start, end) as usize..end as usize])
    }
}

impl Gates<Fr> {
    /// The row that a lookup reads, or else differences that must be zero, for these values of the wires.
    pub(super) fn residues(
        &self,
        rows: &Rows<'_, Fr>,
        gate: usize,
        wire: impl Fn(usize) -> Fr,
    ) -> [Fr; CELLS] {
        let sum = |terms: &[Term]| {
            terms.iter().map(|term| wire(term.wire as usize) * rows.coefficient(term)).sum::<Fr>()
        };
        let (own, next) = (self.cells(gate).map(sum), || self.cells(gate + 1).map(sum));
        match self.list[gate].rule {
            Rule::Lookup { steps, .. } if steps == [Fr::ZERO; 2] => own,
            Rule::Lookup { steps, .. } => {
                let next = next();
                [own[0] - steps[0] * next[0], own[1] - steps[1] * next[1], own[2], own[3]]
            }
            Rule::LimbProduct(column) => [own[LIMBS] - convolution(&own, &next(), column); CELLS],
            Rule::Poseidon2(round) => {
                let (state, next) = (
                    poseidon2::NARROW.round(&mut Native, own, &poseidon2::NARROW.rounds()[round]),
                    next(),
                );
                std::array::from_fn(|cell| state[cell] - next[cell])
            }
            Rule::Operand => [Fr::ZERO; CELLS],
        }
    }

    /// Whether a gate holds for these values of the wires.
    pub fn holds(&self, rows: &Rows<'_, Fr>, gate: usize, wire: impl Fn(usize) -> Fr) -> bool {
        let residues = self.residues(rows, gate, wire);
        match self.list[gate].rule {
            Rule::Lookup { table, .. } => self.tables[table].has(&residues),
            _ => residues == [Fr::ZERO; CELLS],
        }
    }
}

/// The places i and j of the limbs whose product is in `column`.
pub fn limb_pairs(column: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..LIMBS).filter_map(move |i| Some((i, column.checked_sub(i).filter(|&j| j < LIMBS)?)))
}

fn convolution<F: Field>(a: &[F], b: &[F], column: usize) -> F {
    limb_pairs(column).map(|(i, j)| a[i] * b[j]).sum()
}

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

    pub(super) fn lookup(&mut self, name: &TableName<F>, cells: &[&Linear<F>], steps: [F; 2]) {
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
    pub(super) fn limb_products(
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

    fn gate(&mut self, rule: Rule<F>, cells: &[&Linear<F>]) {
        let row = self.rows;
        self.enforce(&F::ZERO.into(), &F::ZERO.into(), &F::ZERO.into());
        let Some(writer) = self.writer.as_mut().filter(|_| row < super::MAX_ROWS) else { return };
        let terms = &mut self.gates.terms;
        let ends =
            std::array::from_fn(|cell| {
                let cell = cells.get(cell).into_iter().flat_map(|cell| cell.all_terms());
                terms.extend(cell.map(|(wire, coefficient)| Term {
                    wire,
                    coefficient: writer.intern(coefficient),
                }));
                terms.len() as u32
            });
        self.gates.list.push(Gate { row, rule, ends });
    }
}

impl Builder<Fr> {
    /// The Poseidon2 sponge of width 4, at one gate a round.
    pub fn poseidon2_by_gates(&mut self, inputs: &[Linear<Fr>]) -> Linear<Fr> {
        poseidon2::sponge::<Self>(inputs, |state| {
            let mut state = poseidon2::NARROW.mix::<Self>(state, true);
            for (round, constants) in poseidon2::NARROW.rounds().iter().enumerate() {
                self.gate(Rule::Poseidon2(round), &state.each_ref());
                let values =
                    poseidon2::NARROW.round(&mut Native, state.map(|cell| cell.value), constants);
                state = values.map(|value| self.private(value));
            }
            self.gate(Rule::Operand, &state.each_ref());
            state
        })
    }
}
