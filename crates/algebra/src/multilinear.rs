//! Multilinear polynomials, as tables of their values on the hypercube.

use rayon::prelude::*;
use tacit_kernels::{ConstantTime, Kernels};

use crate::group::ScalarField;
use crate::scalars;

/// The multilinear polynomial at a point, whose first coordinate is the lowest bit of a row.
pub fn evaluate<F: ScalarField>(
    kernels: Kernels,
    values: &[ConstantTime<F>],
    point: &[ConstantTime<F>],
) -> ConstantTime<F> {
    let last = point[1..]
        .iter()
        .fold(kernels.fold_pairs(values, point[0]), |values, &u| kernels.fold_pairs(&values, u));
    last.first().copied().unwrap_or_default()
}

/// The equality polynomial of the variables after each round's, from the last round to the first.
pub fn equality_tables<F: ScalarField>(point: &[ConstantTime<F>]) -> Vec<Vec<ConstantTime<F>>> {
    let mut tables = vec![vec![ConstantTime::ONE]];
    for &coordinate in point[1..].iter().rev() {
        let shorter = tables[tables.len() - 1].par_iter().with_min_len(scalars::SCALARS_PER_TASK);
        let pairs = Vec::from_par_iter(shorter.map(|&weight| {
            let set = weight * coordinate;
            [weight - set, set]
        }));
        tables.push(pairs.into_flattened());
    }
    tables
}

/// eq(`point`, i) for each i, whose lowest bit goes with the first coordinate. It is for short points.
pub fn equality_table<F: ScalarField>(point: &[ConstantTime<F>]) -> Vec<ConstantTime<F>> {
    let mut table = Vec::with_capacity(1 << point.len());
    table.push(ConstantTime::ONE);
    for &coordinate in point {
        for index in 0..table.len() {
            let set = table[index] * coordinate;
            table[index] -= set;
            table.push(set);
        }
    }
    table
}
