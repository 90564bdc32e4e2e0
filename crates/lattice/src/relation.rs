//! What a proof needs to know of A·S = T, whether that is under one modulus or under several primes.

use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::Kernels;

use crate::matrix::MAX_COEFFICIENTS;
use crate::modulus::Modulus;
use crate::projection::Projection;
use crate::proof::Protocol;
use crate::statement::Statement;

// The protocols' equations hold over the integers because no side can reach a group's order, which
// is at least 2^252. A side is a sum of residues times bounded values, and a multiple of q as large.
const _: () = assert!(u64::BITS + i64::BITS + MAX_COEFFICIENTS.ilog2() + 3 < 252);

/// So many coefficients of S in a row, with their least and their greatest value.
pub type Run = (usize, [i128; 2]);

/// A statement. Its S has at most `MAX_COEFFICIENTS`, each of 64 bits.
pub trait Relation: Sync {
    /// The intervals of all coefficients of S, in order.
    fn runs(&self) -> Vec<Run>;
    /// Fails unless these coefficients solve it.
    fn check(&self, kernels: Kernels, secret: &[i64]) -> Result<()>;
    /// The label of a proof's transcript, and the statement if the paper's protocol can take it.
    fn protocol(&self, protocol: Protocol) -> Result<(&'static str, Option<&Statement>)>;
    /// Absorbs all of it. The label fixes the radix, and the rest the lengths.
    fn absorb_into(&self, transcript: &mut Transcript);
    /// The bits of each radix that the fast protocol may take.
    fn radix_bits(&self) -> std::ops::RangeInclusive<u32>;
    /// The modulus of each projection. A false S passes them all with a chance of 2^−129 at most.
    fn moduli(&self) -> Vec<Modulus>;
    /// A uniform projection for each of `moduli`.
    fn project(&self, kernels: Kernels, seed: &[u8], moduli: &[Modulus]) -> Vec<Projection>;
    /// About the memory that multiplying by A takes, for so many projections.
    fn product_bytes(&self, projections: usize) -> u64;
}

/// Fails unless A, T and the intervals of S fit together.
pub fn check_shapes(
    degree: usize,
    [a_rows, a_columns]: [usize; 2],
    [t_rows, t_columns]: [usize; 2],
    bounds: &[[i64; 2]],
) -> Result<()> {
    let entries = a_columns.saturating_mul(t_columns);
    Err(Error::input(if a_rows != t_rows {
        format!("A has {a_rows} rows, and T has {t_rows}")
    } else if entries.saturating_mul(degree) > MAX_COEFFICIENTS {
        format!("S would have over {MAX_COEFFICIENTS} coefficients")
    } else if bounds.len() != entries {
        format!("S has {entries} polynomials, and there are {} bounds", bounds.len())
    } else if let Some(place) = bounds.iter().position(|[least, greatest]| least > greatest) {
        format!("bound {place} is empty")
    } else {
        return Ok(());
    }))
}

/// Fails unless `secret` is as long as the runs, and within them.
pub fn check_bounds(degree: usize, runs: &[Run], secret: &[i64]) -> Result<()> {
    let length = runs.iter().map(|&(count, _)| count).sum::<usize>();
    if secret.len() != length {
        return Err(Error::input(format!("S has {length} coefficients, not {}", secret.len())));
    }
    runs.iter().try_fold(0, |start, &(count, [least, greatest])| {
        let values = secret[start..][..count].iter().map(|&value| i128::from(value));
        if values.fold(false, |is_outside, value| is_outside | (value < least) | (value > greatest))
        {
            return Err(Error::unsatisfied(format!(
                "polynomial {} of S has a coefficient outside [{least}, {greatest}]",
                start / degree
            )));
        }
        Ok(start + count)
    })?;
    Ok(())
}
