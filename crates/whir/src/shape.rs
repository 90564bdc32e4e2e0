//! The parameters, and the sizes that follow from them and from a circuit's counts.

use tacit_core::header;

/// A level's polynomial is cut into 2 to this power of columns.
pub const FOLDED_BITS: usize = 3;
/// The bytes of a scalar, a salt or a digest.
pub const ENTRY_BYTES: usize = 32;
/// The random wires x₁ and x₂, and as many rows.
pub const BLINDERS: usize = 2;

/// Only tests vary these.
#[derive(Clone, Copy)]
pub struct Parameters {
    pub least_height: usize,
    /// The last level is the first whose columns are no higher.
    pub last_height: usize,
    pub most_columns: usize,
    pub pad_slots: usize,
    /// At least the queries of level 0.
    pub random_slots: usize,
    pub queries: [usize; 6],
    pub work_bits: u32,
}

impl Parameters {
    pub const STANDARD: Self = Self {
        least_height: 512,
        last_height: 512,
        most_columns: 20,
        pad_slots: 64,
        random_slots: 128,
        queries: [114, 57, 38, 29, 23, 19],
        work_bits: 17,
    };
}

/// The layout of a circuit's wires and rows.
#[derive(Clone, Copy)]
pub struct Shape {
    pub(crate) parameters: Parameters,
    /// n.
    pub(crate) row_bits: usize,
    /// h.
    pub(crate) height: usize,
    /// K₁ and K₂.
    pub(crate) columns: [usize; 2],
}

/// The sizes at one level.
#[derive(Clone, Copy)]
pub struct Level {
    pub number: usize,
    pub height: usize,
    /// The points of a codeword.
    pub length: usize,
    pub queries: usize,
    pub is_last: bool,
}

impl Shape {
    /// The layout of so many rows, first wires and second wires, which are within the limits on circuits.
    pub fn new(rows: usize, wires: [usize; 2]) -> Self {
        Self::under(Parameters::STANDARD, rows, wires)
    }

    pub(crate) fn under(parameters: Parameters, rows: usize, [first, second]: [usize; 2]) -> Self {
        let row_bits = (rows + BLINDERS).next_power_of_two().ilog2() as usize;
        let mut shape =
            Self { parameters, row_bits, height: parameters.least_height, columns: [0; 2] };
        loop {
            shape.columns =
                [first + BLINDERS, second].map(|wires| wires.div_ceil(shape.wire_slots()));
            if shape.wire_columns() <= parameters.most_columns {
                return shape;
            }
            shape.height *= 2;
        }
    }

    /// The length of a proof whose queries share as little as they can. Most are 3% to 8% shorter.
    pub fn most_proof_bytes(&self) -> usize {
        let padded_rounds = 2 * (self.row_bits + self.column_bits());
        let mut entries = self.trees(0).len() + padded_rounds + 3;
        for Level { number, height, length, queries, is_last } in self.levels() {
            entries += if is_last { height } else { 2 + 2 * FOLDED_BITS };
            // Each node on the paths has two children, and all that are not on the paths are sent.
            let nodes = |depth: u32| queries.min(1 << depth);
            let siblings: usize =
                (0..length.ilog2()).map(|depth| 2 * nodes(depth) - nodes(depth + 1)).sum();
            entries += self
                .trees(number)
                .iter()
                .map(|entries| queries * entries + siblings)
                .sum::<usize>();
        }
        header::BYTES + ENTRY_BYTES * entries + size_of::<u32>() * self.levels().count()
    }

    /// About the most memory that a prover takes, beside its rows and its witness.
    pub fn prover_bytes(&self, rows: usize) -> u64 {
        let slots = ((self.wire_columns() + 2) * self.height) as u64;
        // The codewords and the columns, and then either the rows' sides or level 1.
        5 * 32 * slots + 900 * self.height as u64 + (96 * rows as u64).max(40 * slots)
    }

    /// The wires in a column.
    pub(crate) fn wire_slots(&self) -> usize {
        self.height - self.parameters.pad_slots - self.parameters.random_slots
    }

    /// K.
    pub(crate) fn wire_columns(&self) -> usize {
        self.columns[0] + self.columns[1]
    }

    /// k.
    pub(crate) fn column_bits(&self) -> usize {
        self.wire_columns().next_power_of_two().ilog2() as usize
    }

    pub(crate) fn levels(&self) -> impl Iterator<Item = Level> + use<> {
        let (height, Parameters { last_height, queries, .. }) = (self.height, self.parameters);
        let level = move |number: usize| Level {
            number,
            height: height >> (FOLDED_BITS * number),
            length: (4 * height) >> number,
            queries: queries[number],
            is_last: height >> (FOLDED_BITS * number) <= last_height,
        };
        std::iter::successors(Some(level(0)), move |last| {
            (!last.is_last).then(|| level(last.number + 1))
        })
    }

    /// The entries in a leaf of each of a level's trees, the salt included.
    pub(crate) fn trees(&self, level: usize) -> Vec<usize> {
        match (level, self.columns) {
            (0, [first, 0]) => vec![first + 3],
            (0, [first, second]) => vec![first + 3, second + 1],
            _ => vec![1 << FOLDED_BITS],
        }
    }
}
