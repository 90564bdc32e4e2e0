//! Lists of scalars, read as a multilinear polynomial's values or as a univariate one's coefficients.

use rayon::prelude::*;
use tacit_algebra::group::{Bn254, Sums};
use tacit_algebra::scalars::SCALARS_PER_TASK;
use tacit_kernels::{Formula, Kernels, SecretBuffer, normalize};

use crate::{Point, Scalar};

pub type Values = SecretBuffer<Scalar>;

/// A polynomial, and the multiple of the blinding generator in its commitment.
#[derive(Clone, Copy)]
pub struct Opening<'a>(pub &'a [Scalar], pub Scalar);

pub fn zeros(length: usize) -> Values {
    SecretBuffer::filled(length, Scalar::ZERO)
}

/// The value at `point`, and then the coefficients of the quotient by X − `point`.
pub fn divide(coefficients: &[Scalar], point: Scalar) -> Values {
    let mut result = zeros(coefficients.len());
    result.iter_mut().zip(coefficients).rfold(Scalar::ZERO, |higher, (result, coefficient)| {
        *result = higher * point + coefficient;
        *result
    });
    result
}

/// The weighted sum of at least one polynomial, and of their blindings.
pub fn combine(kernels: Kernels, terms: &[(Opening<'_>, Scalar)]) -> (Values, Scalar) {
    let mut terms = terms.to_vec();
    terms.sort_by_key(|(Opening(values, _), _)| std::cmp::Reverse(values.len()));
    let mut sum = zeros(terms[0].0.0.len());
    let mut start = 0;
    // Each stretch leaves out the polynomials that have ended.
    while start < sum.len() {
        let live = &terms[..terms.partition_point(|(Opening(values, _), _)| values.len() > start)];
        let end =
            (4 * start).max(SCALARS_PER_TASK).max(live[live.len() - 1].0.0.len()).min(sum.len());
        let formula = Formula::new(|all| {
            live.iter()
                .enumerate()
                .map(|(index, &(_, weight))| all.column(index) * weight)
                .reduce(|a, b| a + b)
                .expect("the longest is live")
        });
        let columns = Vec::from_iter(live.iter().map(|(Opening(values, _), _)| &values[start..]));
        sum[start..end].copy_from_slice(&formula.on_rows(kernels, &columns, end - start));
        start = end;
    }
    (sum, terms.iter().map(|&(Opening(_, blinding), weight)| blinding * weight).sum())
}

/// The points that commitments are sums of.
#[derive(Clone, Copy)]
pub struct Basis<'a> {
    pub kernels: Kernels,
    pub points: &'a [Point],
    /// KZG has none: there, a commitment is one more value that random coefficients hide.
    pub blinding: Option<&'a Point>,
}

impl Basis<'_> {
    pub fn commit(&self, polynomials: &[Opening<'_>]) -> Vec<Point> {
        let sums = polynomials.par_iter().map(|&Opening(values, blinding)| {
            let mut integers = SecretBuffer::filled(values.len(), Default::default());
            integers
                .par_iter_mut()
                .zip(values)
                .with_min_len(SCALARS_PER_TASK)
                .for_each(|(integer, value)| *integer = value.to_integer());
            let sum = Bn254::sum_vartime(self.kernels, &self.points[..values.len()], &integers);
            self.blinding.map_or(sum, |base| {
                sum + Bn254::sum_vartime(self.kernels, &[*base], &[blinding.to_integer()])
            })
        });
        normalize(&Vec::from_par_iter(sums))
    }
}
