//! The place of each column among all of them.

use std::ops::Range;

/// The prover commits to these.
pub const WIRES: Range<usize> = 0..4;
/// How often each row of a table is read, times the table's number.
pub const MULTIPLICITY: usize = 4;
/// The running product of the copy constraints.
pub const PRODUCT: usize = 5;
/// The running sum of the lookups.
pub const SUM: usize = 6;
pub const WITNESS: Range<usize> = 0..7;

/// Each of those, a row further on.
pub const fn next(column: usize) -> usize {
    WITNESS.end + column
}

/// The circuit fixes these. Each kind of gate reads the six selectors in its own way.
pub const SELECTORS: Range<usize> = 14..20;
/// 1 for an arithmetic gate, and 2 for one that hands its sum on to the next row.
pub const ARITHMETIC: usize = 20;
pub const LIMBS: usize = 21;
pub const FULL_ROUND: usize = 22;
pub const PARTIAL_ROUND: usize = 23;
/// The number of the table that a row reads, from 1.
pub const LOOKUP: usize = 24;
/// The next cell with the same variable. Wire j of row i is cell 4i + j.
pub const COPIES: Range<usize> = 25..29;
pub const TABLE_NUMBER: usize = 29;
pub const TABLE: Range<usize> = 30..34;
pub const FIXED: Range<usize> = 14..34;

/// The verifier works these out. This one is 1 on the rows with gates or tables.
pub const ACTIVE: usize = 34;
/// 1 on the first such row, and on the row after the last.
pub const ENDS: usize = 35;
/// An active row's first cell.
pub const FIRST_CELL: usize = 36;
pub const PUBLIC: usize = 37;

pub const COUNT: usize = 38;

/// The highest degree of a relation: that of the copies, and of a round of Poseidon2.
pub const DEGREE: usize = 6;

/// An arithmetic gate's selectors after those of its wires. In a lookup they scale the next row's.
pub const PRODUCT_SELECTOR: usize = 4;

pub const CONSTANT_SELECTOR: usize = 5;
