//! QuickSilver's check of constraints of degree d.
//!
//! Committed bit x is the polynomial w_x + v_x·Y, which the prover knows whole. The verifier knows
//! its value at Y = 1/Δ, which is e_x + q_x/Δ. Both evaluate the constraints, and add them with
//! random weights. If they hold, the sum has no constant term, so Δ^d times it has degree below d
//! in Δ. The prover sends those d coefficients, masked, before Δ is drawn.
//!
//! It is the check for polynomials of Yang, Sarkar, Weng and Wang (CCS 2021), §5.

mod gates;
mod schedule;
mod view;
mod weights;
mod words;

pub use gates::GateRelation;
use tacit_circuit::Bits;
use tacit_kernels::{Block, SecretBuffer};
pub use weights::Weights;

use crate::consistency::power;
use crate::matrix::Matrix;
use crate::{Claim, Relation};
use view::{Side, View};

/// The prover's a_0 to a_(d−1).
pub fn coefficients(
    claim: &Claim<'_>,
    v: &Matrix<'_>,
    u: &[Block],
    witness: &Bits,
    weights: &Weights,
) -> Vec<Block> {
    let view = View { side: Side::Prover, matrix: v, bits: witness, public: claim.public, weights };
    let mut coefficients = view.weighted_sum(claim.relation);
    coefficients.reverse();
    for (h, &v_mask) in masks(v).iter().enumerate() {
        coefficients[h] ^= v_mask;
        coefficients[h + 1] ^= u[v.layout().witness_blocks + h];
    }
    coefficients.to_vec()
}

/// The a_0 that the verifier's equation demands, given the others.
pub fn first_coefficient(
    claim: &Claim<'_>,
    q: &Matrix<'_>,
    delta: Block,
    masked_witness: &Bits,
    weights: &Weights,
    others: &[Block],
) -> Block {
    let kernels = q.kernels();
    let side = Side::Verifier { inverse_delta: kernels.invert(delta) };
    let sum = View { side, matrix: q, bits: masked_witness, public: claim.public, weights }
        .weighted_sum(claim.relation)[0];
    let at_delta = |terms: &[Block]| {
        terms.iter().rfold(Block::ZERO, |sum, &term| kernels.mul(sum, delta) ^ term)
    };
    let delta_to_the_degree = power(delta, q.layout().degree, Block::ONE, |a, b| kernels.mul(a, b));
    kernels.mul(sum, delta_to_the_degree)
        ^ at_delta(&masks(q))
        ^ kernels.mul(at_delta(others), delta)
}

/// Each mask's 128 rows as one element: the sum of θ^j times row j.
fn masks(matrix: &Matrix<'_>) -> SecretBuffer<Block> {
    let layout = matrix.layout();
    let mut rows = matrix.rows(None);
    let powers_of_theta: [Block; 128] = std::array::from_fn(|j| Block::new(1 << j));
    let mut masks = SecretBuffer::zeroed(layout.degree - 1);
    for (block, mask) in (layout.witness_blocks..).zip(masks.iter_mut()) {
        *mask = matrix.kernels().dot(rows.get(128 * block, 128), &powers_of_theta);
    }
    masks
}

impl View<'_> {
    /// The weighted sum of the constraints: its coefficients of Y^1 to Y^d, or its value.
    fn weighted_sum(self, relation: Relation<'_>) -> SecretBuffer<Block> {
        match relation {
            Relation::Gates(gates) => gates.weighted_sum(self),
            Relation::Hash(hash) => words::weighted_sum(hash, self),
        }
    }
}
