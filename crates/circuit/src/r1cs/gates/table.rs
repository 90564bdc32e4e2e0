use std::sync::{Arc, OnceLock};

use ark_ff::PrimeField;
use foldhash::HashMap;

/// The cells of a gate, and the most columns of a table.
pub const CELLS: usize = 4;
/// The widest built-in table. All widths together have 4,094 rows, about as many as one block of SHA-256.
pub const CHUNK_BITS: usize = 11;

/// Rows that lookups may read.
pub struct Table<F> {
    /// The rows. Unused columns are zero.
    pub rows: Vec<[F; CELLS]>,
    by_key: OnceLock<HashMap<F, usize>>,
    all: OnceLock<HashMap<[F; CELLS], usize>>,
}

/// A table, which need not be made while only a witness is wanted.
#[derive(Clone)]
pub enum TableName<F> {
    /// The integers of so many bits.
    Range(usize),
    /// The integers of so many bits, each beside its [`spread`].
    Spread(usize),
    /// Any other.
    Given(Arc<Table<F>>),
}

/// The integer whose digits in base 4 are the bits of `value`.
pub fn spread(value: u64) -> u128 {
    (0..6).rfold(value.into(), |wide: u128, level| {
        let shift = 1 << level;
        (wide | wide << shift) & (u128::MAX / ((1 << shift) + 1))
    })
}

impl<F: PrimeField> Table<F> {
    /// The table with these rows.
    pub fn new(rows: Vec<[F; CELLS]>) -> Self {
        Self { rows, by_key: OnceLock::new(), all: OnceLock::new() }
    }

    /// Whether no two rows start alike.
    pub fn has_unique_keys(&self) -> bool {
        self.keys().len() == self.rows.len()
    }

    pub(super) fn row_of(&self, key: F) -> Option<[F; CELLS]> {
        Some(self.rows[*self.keys().get(&key)?])
    }

    pub(super) fn has(&self, row: &[F; CELLS]) -> bool {
        self.position(row).is_some()
    }

    pub(super) fn position(&self, row: &[F; CELLS]) -> Option<usize> {
        self.all.get_or_init(|| self.rows.iter().copied().zip(0..).collect()).get(row).copied()
    }

    fn keys(&self) -> &HashMap<F, usize> {
        self.by_key.get_or_init(|| self.rows.iter().map(|row| row[0]).zip(0..).collect())
    }
}

impl<F: PrimeField> TableName<F> {
    pub(super) fn rows(&self) -> usize {
        match self {
            &Self::Range(bits) | &Self::Spread(bits) => 1 << bits,
            Self::Given(table) => table.rows.len(),
        }
    }

    pub(super) fn table(&self) -> Arc<Table<F>> {
        let (bits, second): (usize, fn(u64) -> u128) = match self {
            &Self::Range(bits) => (bits, |_| 0),
            &Self::Spread(bits) => (bits, spread),
            Self::Given(table) => return table.clone(),
        };
        let row = |value: u64| [value.into(), second(value).into(), F::ZERO, F::ZERO];
        Arc::new(Table::new((0..1 << bits).map(row).collect()))
    }
}

impl<F: PartialEq> PartialEq for TableName<F> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Range(a), Self::Range(b)) | (Self::Spread(a), Self::Spread(b)) => a == b,
            (Self::Given(a), Self::Given(b)) => Arc::ptr_eq(a, b) || a.rows == b.rows,
            _ => false,
        }
    }
}
