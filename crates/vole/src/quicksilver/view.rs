use tacit_circuit::Bits;
use tacit_kernels::Block;

use super::weights::Weights;
use crate::matrix::{Matrix, Rows};

/// Who evaluates the constraints.
#[derive(Clone, Copy)]
pub enum Side {
    /// Holds each wire as a polynomial in Y.
    Prover,
    /// Holds each wire as one field element.
    Verifier { inverse_delta: Block },
}

/// One side's view of the committed bits.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub side: Side,
    pub matrix: &'a Matrix<'a>,
    /// The prover's w, or the verifier's e.
    pub bits: &'a Bits,
    pub public: &'a Bits,
    pub weights: &'a Weights,
}

impl<'a> View<'a> {
    /// The rows v_x, or q_x/Δ.
    pub fn rows(&self) -> Rows<'a> {
        self.matrix.rows(match self.side {
            Side::Prover => None,
            Side::Verifier { inverse_delta } => Some(inverse_delta),
        })
    }

    /// The planes that a word of this degree takes.
    pub fn planes(&self, degree: usize) -> usize {
        match self.side {
            Side::Prover => degree,
            Side::Verifier { .. } => 1,
        }
    }
}
