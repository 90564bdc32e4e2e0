use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
use tacit_algebra::{Native, poseidon2};

use super::table::{CELLS, Table, TableName};
use crate::r1cs::{Rows, Term};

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
    /// The cells are an index and a value, in the memory of this number. Honk has no such gate.
    Memory(usize, Access),
}

/// What a gate does with a memory. All its cells come first, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The memory has one more cell, which starts with the value.
    Cell,
    /// The index has a cell, which holds the value.
    Read,
    /// The index has a cell, which holds the value from here on.
    Write,
}

/// A gate, and the row that stands for it.
#[derive(Clone)]
pub struct Gate<F> {
    /// The row.
    pub row: usize,
    /// What it requires.
    pub rule: Rule<F>,
    /// Where the terms of each cell end.
    pub(super) ends: [u32; CELLS],
}

/// The gates of a system. A gate that reads another comes right before it.
#[derive(Clone, Default)]
pub struct Gates<F> {
    /// The gates.
    pub list: Vec<Gate<F>>,
    /// The tables.
    pub tables: Vec<Arc<Table<F>>>,
    pub(super) names: Vec<TableName<F>>,
    pub(super) memories: usize,
    /// Their coefficients are the rows'.
    pub(crate) terms: Vec<Term>,
}

impl<F: PrimeField> Gates<F> {
    /// Whether any gate is about a memory.
    pub fn has_memory(&self) -> bool {
        self.memories > 0
    }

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
        let sum = |terms: &[Term]| rows.sum(terms, &wire);
        let own = self.cells(gate).map(sum);
        let next = || self.cells(gate + 1).map(sum);
        match self.list[gate].rule {
            Rule::Lookup { steps, .. } if steps == [Fr::ZERO; 2] => own,
            Rule::Lookup { steps, .. } => {
                let next = next();
                [own[0] - steps[0] * next[0], own[1] - steps[1] * next[1], own[2], own[3]]
            }
            Rule::LimbProduct(column) => [own[LIMBS] - convolution(&own, &next(), column); CELLS],
            Rule::Poseidon2(round) => {
                let state =
                    poseidon2::NARROW.round(&mut Native, own, &poseidon2::NARROW.rounds()[round]);
                let next = next();
                std::array::from_fn(|cell| state[cell] - next[cell])
            }
            Rule::Operand | Rule::Memory(..) => [Fr::ZERO; CELLS],
        }
    }

    /// Whether a gate holds for these values of the wires. An access to memory cannot be judged alone, and passes.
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

pub(super) fn convolution<F: Field>(a: &[F], b: &[F], column: usize) -> F {
    limb_pairs(column).map(|(i, j)| a[i] * b[j]).sum()
}
