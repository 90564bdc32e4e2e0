//! The systematic Reed–Solomon code across columns: column j ≥ k is Σ xᵢ/(j − i).

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use bytemuck::TransparentWrapper;
use tacit_algebra::Arithmetic;
use tacit_kernels::{Domain, Kernels};
use zeroize::Zeroizing;

use crate::Scalar;

/// The data is convolved this many columns at a time, in transforms of twice the size.
const BLOCK: usize = 256;

/// 1/d at place d, and zero at place 0.
fn reciprocals(count: usize) -> Vec<Fr> {
    let mut reciprocals = Vec::from_iter((0..count as u64).map(Fr::from));
    ark_ff::batch_inversion(&mut reciprocals);
    reciprocals
}

/// The parity columns, by the definition.
pub fn parity_by_sums<A: Arithmetic<Fr>>(data: &[A::Value], columns: usize) -> Vec<A::Value> {
    let reciprocals = reciprocals(data.len() + columns);
    let column = |j: usize| {
        let terms = data.iter().enumerate().map(|(i, value)| value.clone() * reciprocals[j - i]);
        terms.fold(Fr::ZERO.into(), |sum: A::Value, term| sum + &term)
    };
    (data.len()..data.len() + columns).map(column).collect()
}

/// The code of one size, as a convolution.
pub struct Encoder {
    domain: Domain<Fr>,
    /// For each block of the data, the transform of the reciprocals that it meets.
    filters: Vec<[Fr; 2 * BLOCK]>,
    parity_columns: usize,
}

impl Encoder {
    pub fn new(kernels: Kernels, data_columns: usize, parity_columns: usize) -> Self {
        assert!(parity_columns <= BLOCK, "more would wrap around the transform");
        let domain = Domain::new(kernels, 2 * BLOCK).expect("the field has these roots");
        let reciprocals = reciprocals(data_columns + parity_columns);
        // Tap t of the block at `start` joins its column i to parity column i + t − BLOCK.
        let filters = (0..data_columns).step_by(BLOCK).map(|start| {
            let mut filter = std::array::from_fn(|tap| {
                let distance = (data_columns + tap).checked_sub(start + BLOCK);
                distance.and_then(|distance| reciprocals.get(distance).copied()).unwrap_or_default()
            });
            domain.evaluate(&mut filter);
            filter
        });
        Self { filters: filters.collect(), domain, parity_columns }
    }

    /// The parity columns, in time independent of `data`.
    pub fn parity(&self, data: &[Scalar]) -> Zeroizing<Vec<Scalar>> {
        let [mut sum, mut block] = [(); 2].map(|()| Zeroizing::new(vec![Scalar::ZERO; 2 * BLOCK]));
        for (data, filter) in data.chunks(BLOCK).zip(&self.filters) {
            block[..data.len()].copy_from_slice(data);
            block[data.len()..].fill(Scalar::ZERO);
            self.domain.evaluate(Scalar::peel_slice_mut(&mut block));
            for ((sum, &value), &tap) in sum.iter_mut().zip(block.iter()).zip(filter) {
                *sum += value * tap;
            }
        }
        self.domain.interpolate(Scalar::peel_slice_mut(&mut sum));
        Zeroizing::new(sum[BLOCK..][..self.parity_columns].to_vec())
    }
}
