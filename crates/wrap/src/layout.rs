//! The sizes of a proof, and the cost of its verifier as a circuit.

use tacit_core::{Error, header};

use crate::oracle::RATE;
use crate::publics::PublicShape;
use ark_bn254::Fr;
use ark_ff::{Field, PrimeField};

/// The code's distance is one more. Half of it must be 128 columns.
const PARITY_COLUMNS: usize = 254;
/// A challenge element gives this many of its low bits.
pub const BITS_PER_CHALLENGE: usize = 240;
pub const FIELD_BITS: usize = 254;
const PERMUTATION_ROWS: usize = 555;
/// More matrix rows are never cheaper within the limit on constraints.
const MOST_MATRIX_ROWS: usize = 256;

/// What the size of a relation's proof and circuit follow from.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub committed: usize,
    pub degree: usize,
    pub products: usize,
    pub constraints: usize,
    pub publics: PublicShape,
}

/// The matrix that holds the witness, and all that follows from its shape.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(crate) size: Size,
    /// m.
    pub(crate) rows: usize,
    /// k, the columns of the witness itself.
    pub(crate) data_columns: usize,
    /// r.
    pub(crate) parity_columns: usize,
}

/// A part of the verifier's circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gadget {
    /// Its scope.
    pub name: &'static str,
    /// Its rows.
    pub rows: usize,
    /// Its private wires.
    pub wires: usize,
}

impl Layout {
    /// The layout with the smallest circuit.
    pub(crate) fn new(size: Size) -> Self {
        let layouts = (1..=MOST_MATRIX_ROWS).map(|rows| Self::with(size, rows, PARITY_COLUMNS));
        layouts.min_by_key(Self::circuit_rows).expect("the range is not empty")
    }

    pub(crate) fn with(size: Size, rows: usize, parity_columns: usize) -> Self {
        let data_columns = (size.committed + size.degree - 1).div_ceil(rows);
        Self { size, rows, data_columns, parity_columns }
    }

    /// n.
    pub(crate) fn columns(&self) -> usize {
        self.data_columns + self.parity_columns
    }

    /// A seed gives a commitment, and a value and a tag for each row.
    pub(crate) fn stream_length(&self) -> usize {
        2 * self.rows + 1
    }

    pub(crate) fn challenge_elements(&self) -> usize {
        self.columns().div_ceil(BITS_PER_CHALLENGE)
    }

    fn message_elements(&self) -> usize {
        2 * (self.rows + 1) * self.columns() + self.size.degree + 1
    }

    /// The field elements that the client commits to, masks aside.
    pub fn committed(&self) -> usize {
        self.size.committed
    }

    /// The length of the client's proof.
    pub fn proof_bytes(&self) -> usize {
        header::BYTES + 32 * self.message_elements() + self.columns().div_ceil(8)
    }

    /// The verifier's circuit, part by part.
    pub fn gadgets(&self) -> [Gadget; 7] {
        let size = self.size;
        let m = self.rows;
        let k = self.data_columns;
        let n = self.columns();
        let hashed = [1 + size.publics.elements(), 2 * n + m * (2 * n - k), size.degree, m * k, n];
        let blocks: usize = hashed.iter().map(|elements| elements.div_ceil(RATE)).sum();
        let hash = PERMUTATION_ROWS * (blocks + 4 + self.challenge_elements().div_ceil(RATE));
        let streams = PERMUTATION_ROWS * n * self.stream_length().div_ceil(RATE);
        let relation = size.products + size.constraints.saturating_sub(1) + size.degree;
        let (public_bits, packings) = match size.publics {
            PublicShape::Bits(bits) => (bits, size.publics.elements() - 1),
            PublicShape::Elements(_) => (0, 0),
        };
        // The bound p − 1 takes a row for each bit below its first, and a wire for each one there.
        let challenges = self.challenge_elements();
        let ones = ones_in_bound() - 1;
        [
            ("client's proof", 0, self.message_elements() + n),
            ("public bits", public_bits + packings, public_bits),
            ("streams", streams, streams),
            ("hash", hash, hash),
            ("columns", 4 * m * n - k, 4 * m * n - k),
            ("challenge bits", 2 * FIELD_BITS * challenges, (FIELD_BITS + ones) * challenges - n),
            ("relation", relation + 1, relation),
        ]
        .map(|(name, rows, wires)| Gadget { name, rows, wires })
    }

    /// The rows of the verifier's circuit.
    pub fn circuit_rows(&self) -> usize {
        self.gadgets().iter().map(|gadget| gadget.rows).sum()
    }

    /// Its wires.
    pub fn circuit_wires(&self) -> usize {
        let private: usize = self.gadgets().iter().map(|gadget| gadget.wires).sum();
        1 + self.size.publics.elements() + private
    }

    /// About the most memory that its setup takes: the rows twice, the points and their scalars.
    pub fn setup_bytes(&self) -> u64 {
        const BYTES_PER_ROW: u64 = 1250;
        BYTES_PER_ROW.saturating_mul(self.circuit_rows() as u64)
    }

    pub(crate) fn over_the_limit(&self) -> Error {
        Error::resources(format!(
            "wrapping this statement takes about {} rows and {} MB of memory; the limit is {} rows",
            self.circuit_rows(),
            self.setup_bytes().div_ceil(1_000_000),
            tacit_circuit::r1cs::MAX_ROWS
        ))
        .with_help("prove it directly with groth16, or off chain with vole")
    }
}

/// The ones among the bits of p − 1.
fn ones_in_bound() -> usize {
    (-Fr::ONE).into_bigint().0.iter().map(|limb| limb.count_ones() as usize).sum()
}
