//! A trace, laid out in columns.

use std::sync::OnceLock;

use ark_bn254::Fr;
use foldhash::HashMap;
use rayon::prelude::*;
use tacit_algebra::scalars::SCALARS_PER_TASK;
use tacit_circuit::r1cs::gates::CELLS;
use tacit_core::{Result, memory};
use tracing::info_span;

use crate::column::{self, FIXED};
use crate::trace::{Gate, kind};
use crate::{BYTES_PER_ROW, Scalar, Shape, Trace};

/// What proofs of one statement share.
pub struct Circuit {
    /// Its gates and tables.
    pub trace: Trace,
    /// Its sizes.
    pub shape: Shape,
    /// The fixed columns, each without its last zeros.
    fixed: Vec<Vec<Scalar>>,
    digest: OnceLock<[u8; 32]>,
    table_rows: OnceLock<Vec<HashMap<[Fr; CELLS], u32>>>,
}

impl Trace {
    /// Its sizes.
    pub fn shape(&self) -> Shape {
        let has = |column| (1..=self.rows()).any(|row| self.entry(column, row) != Scalar::ZERO);
        let fixed = FIXED.rfold(0, |bits, column| {
            bits << 1 | u32::from(column::COPIES.contains(&column) || has(column))
        });
        Shape { rows: self.rows(), publics: self.publics, fixed }
    }

    fn rows(&self) -> usize {
        self.gates().max(self.table_rows()).max(1)
    }

    /// An active row of a fixed column, other than those of the copies.
    fn entry(&self, column: usize, row: usize) -> Scalar {
        if column >= column::TABLE_NUMBER {
            let number = self.table_ends.partition_point(|&end| end < row);
            return self.tables.get(number).map_or(Scalar::ZERO, |table| match column {
                column::TABLE_NUMBER => Scalar::from_u64(number as u64 + 1),
                _ => table[row - 1 + table.len() - self.table_ends[number]]
                    [column - column::TABLE.start]
                    .into(),
            });
        }
        let Some(&Gate { kind, selectors, .. }) = self.gates.get(row - 1) else {
            return Scalar::ZERO;
        };
        match (column, kind) {
            _ if column::SELECTORS.contains(&column) => {
                self.coefficients[selectors[column - column::SELECTORS.start] as usize].into()
            }
            (column::ARITHMETIC, kind::ARITHMETIC)
            | (column::LIMBS, kind::LIMBS)
            | (column::FULL_ROUND, kind::FULL_ROUND)
            | (column::PARTIAL_ROUND, kind::PARTIAL_ROUND) => Scalar::ONE,
            (column::ARITHMETIC, kind::CHAINED) => Scalar::ONE + Scalar::ONE,
            (column::LOOKUP, kind::LOOKUP..) => Scalar::from_u64((kind - kind::LOOKUP + 1).into()),
            _ => Scalar::ZERO,
        }
    }

    /// For each cell, the next in the cycle of those with its variable.
    fn copies(&self) -> Vec<u32> {
        let mut next = Vec::from_iter(0..(CELLS * (self.rows() + 1)) as u32);
        let mut first = vec![0; self.variables];
        for (cell, &variable) in (CELLS..)
            .zip(self.gates.iter().flat_map(|gate| &gate.cells))
            .filter(|(_, variable)| **variable != 0)
        {
            match first[variable as usize] {
                0 => first[variable as usize] = cell as u32,
                other => next.swap(cell, other as usize),
            }
        }
        next
    }
}

impl Circuit {
    /// Lays `trace` out, if a proof of it would fit in memory.
    pub fn new(trace: Trace) -> Result<Self> {
        let _phase = info_span!("columns").entered();
        let shape = trace.shape();
        memory::require(
            BYTES_PER_ROW * shape.rows as u64 + 40 * trace.variables as u64,
            &format!("a trace of {} rows", shape.rows),
        )?;
        let copies = trace.copies();
        let fixed = FIXED.map(|column| {
            let entry = |row: usize| match row {
                0 => Scalar::ZERO,
                _ if column::COPIES.contains(&column) => {
                    Scalar::from_u64(copies[CELLS * row + column - column::COPIES.start].into())
                }
                _ => trace.entry(column, row),
            };
            let last = if shape.has(column) {
                (1..=shape.rows).rfind(|&row| entry(row) != Scalar::ZERO)
            } else {
                None
            };
            (0..last.map_or(0, |row| row + 1))
                .into_par_iter()
                .with_min_len(SCALARS_PER_TASK)
                .map(entry)
                .collect()
        });
        Ok(Self {
            fixed: fixed.collect(),
            trace,
            shape,
            digest: OnceLock::new(),
            table_rows: OnceLock::new(),
        })
    }

    /// Binds all that decides which claims hold.
    pub fn digest(&self) -> [u8; 32] {
        // It is made outside the lock, since a thread that waits for its helpers may take up another proof.
        let digest = self.digest.get().copied().unwrap_or_else(|| self.trace.digest());
        *self.digest.get_or_init(|| digest)
    }

    pub(crate) fn fixed(&self, column: usize) -> &[Scalar] {
        &self.fixed[column - FIXED.start]
    }

    /// For each table, the row of the trace that has each of its rows.
    pub(crate) fn table_rows(&self) -> &[HashMap<[Fr; CELLS], u32>] {
        self.table_rows.get_or_init(|| {
            let mut rows = 1..;
            self.trace
                .tables
                .iter()
                .map(|table| table.iter().copied().zip(rows.by_ref()).collect())
                .collect()
        })
    }
}
