//! A·S = T, with an interval for each polynomial of S.

use tacit_algebra::group::Group;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::Kernels;

use crate::matrix::{MAX_COEFFICIENTS, Matrix, Ring};

// The protocols' equations hold over the integers because no side can reach a group's order, which
// is at least 2^252. A side is a sum of residues times bounded values, and a multiple of q as large.
const _: () = assert!(u64::BITS + i64::BITS + MAX_COEFFICIENTS.ilog2() + 3 < 252);

/// What a proof is about.
#[derive(Clone)]
pub struct Statement {
    pub(crate) a: Matrix,
    pub(crate) t: Matrix,
    /// The least and the greatest coefficient of each polynomial of S, row by row.
    pub(crate) bounds: Vec<[i64; 2]>,
    /// Whatever else the proof is bound to.
    pub(crate) label: Vec<u8>,
}

impl Statement {
    /// The statement, if the shapes agree.
    pub fn new(a: Matrix, t: Matrix, bounds: Vec<[i64; 2]>) -> Result<Self> {
        let entries = a.columns * t.columns;
        let fault = if a.ring != t.ring {
            "A and T differ in degree or modulus".to_owned()
        } else if a.rows != t.rows {
            format!("A has {} rows, and T has {}", a.rows, t.rows)
        } else if entries * a.ring.degree > MAX_COEFFICIENTS {
            format!("S would have over {MAX_COEFFICIENTS} coefficients")
        } else if bounds.len() != entries {
            format!("S has {entries} polynomials, and there are {} bounds", bounds.len())
        } else if let Some(place) = bounds.iter().position(|[least, greatest]| least > greatest) {
            format!("bound {place} is empty")
        } else {
            return Ok(Self { a, t, bounds, label: Vec::new() });
        };
        Err(Error::input(fault))
    }

    pub(crate) fn ring(&self) -> Ring {
        self.a.ring
    }

    /// S, if these coefficients solve the statement.
    pub(crate) fn solution(&self, kernels: Kernels, secret: &[i64]) -> Result<Matrix> {
        let s = Matrix::from_integers(self.ring(), [self.a.columns, self.t.columns], secret)?;
        for (place, (entry, [least, greatest])) in
            secret.chunks(self.ring().degree).zip(&self.bounds).enumerate()
        {
            if entry
                .iter()
                .fold(false, |is_outside, value| is_outside | (value < least) | (value > greatest))
            {
                return Err(Error::unsatisfied(format!(
                    "polynomial {place} of S has a coefficient outside [{least}, {greatest}]"
                )));
            }
        }
        if self.a.times(kernels, &s, self.largest()) != self.t {
            return Err(Error::unsatisfied("A·S is not T"));
        }
        Ok(s)
    }

    /// The greatest magnitude in S.
    pub(crate) fn largest(&self) -> u64 {
        self.magnitudes().max().unwrap_or(0)
    }

    /// The greatest magnitude in each polynomial of S.
    pub(crate) fn magnitudes(&self) -> impl Iterator<Item = u64> + Clone {
        self.bounds
            .iter()
            .map(|[least, greatest]| least.unsigned_abs().max(greatest.unsigned_abs()))
    }

    /// The number of coefficients and the interval of each polynomial of S.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (usize, [i128; 2])> {
        self.bounds.iter().map(|bound| (self.ring().degree, bound.map(i128::from)))
    }

    /// All that precedes the first challenge. `protocol` fixes the radix, and the rest the lengths.
    pub(crate) fn transcript<G: Group>(
        &self,
        protocol: &'static str,
        context: &[u8],
    ) -> Transcript {
        let mut transcript = tacit_dlog::transcript::<G>(protocol, context);
        transcript.absorb("label", &self.label);
        transcript.absorb_number("degree", self.ring().degree);
        transcript.absorb("modulus", &self.ring().modulus().to_le_bytes());
        transcript.absorb("bounds", bytemuck::cast_slice(&self.bounds));
        self.a.absorb_into(&mut transcript);
        self.t.absorb_into(&mut transcript);
        transcript
    }
}
