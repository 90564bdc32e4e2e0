//! A·S = T under one modulus, with an interval for each polynomial of S.

use std::ops::RangeInclusive;

use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{Kernels, tasks};

use crate::matrix::{Matrix, Ring};
use crate::modulus::{Modulus, Wide, fill_uniform};
use crate::projection::{self, Projection};
use crate::proof::Protocol;
use crate::relation::{self, Relation, Run};

/// Trial division stops here, and takes this for q0.
const LARGEST_DIVISOR: u64 = 1 << 16;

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

/// τ. A false S passes a projection with probability 1/q0 at most, for q's least divisor q0.
pub fn projections_for(modulus: u128) -> usize {
    let mut candidates = [2].into_iter().chain((3..LARGEST_DIVISOR).step_by(2));
    let divisor = candidates.find(|&divisor| (modulus as u64).is_multiple_of(divisor));
    projection::count_for(divisor.unwrap_or(LARGEST_DIVISOR))
}

impl Statement {
    /// The statement, if the shapes agree.
    pub fn new(a: Matrix, t: Matrix, bounds: Vec<[i64; 2]>) -> Result<Self> {
        if a.ring != t.ring {
            return Err(Error::input("A and T differ in degree or modulus"));
        }
        relation::check_shapes(a.ring.degree, a.shape(), t.shape(), &bounds)?;
        Ok(Self { a, t, bounds, label: Vec::new() })
    }

    pub(crate) fn ring(&self) -> Ring {
        self.a.ring
    }

    /// S, from all its coefficients.
    pub(crate) fn secret(&self, coefficients: &[i64]) -> Matrix {
        Matrix::from_integers(self.ring(), [self.a.columns, self.t.columns], coefficients)
            .expect("a secret is checked first")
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
}

impl Relation for Statement {
    fn runs(&self) -> Vec<Run> {
        self.bounds.iter().map(|bound| (self.ring().degree, bound.map(i128::from))).collect()
    }

    fn check(&self, kernels: Kernels, secret: &[i64]) -> Result<()> {
        relation::check_bounds(self.ring().degree, &self.runs(), secret)?;
        if self.a.times(kernels, &self.secret(secret), self.largest()) != self.t {
            return Err(Error::unsatisfied("A·S is not T"));
        }
        Ok(())
    }

    fn protocol(&self, protocol: Protocol) -> Result<(&'static str, Option<&Statement>)> {
        Ok(match protocol {
            Protocol::Fast => ("tacit lattice fast 1", None),
            Protocol::Paper => ("tacit lattice paper 1", Some(self)),
        })
    }

    fn absorb_into(&self, transcript: &mut Transcript) {
        transcript.absorb("label", &self.label);
        transcript.absorb_number("degree", self.ring().degree);
        transcript.absorb("modulus", &self.ring().modulus().to_le_bytes());
        transcript.absorb("bounds", bytemuck::cast_slice(&self.bounds));
        self.a.absorb_into(transcript);
        self.t.absorb_into(transcript);
    }

    fn radix_bits(&self) -> RangeInclusive<u32> {
        4..=4
    }

    fn moduli(&self) -> Vec<Modulus> {
        vec![self.ring().modulus; projections_for(self.ring().modulus())]
    }

    fn project(&self, kernels: Kernels, seed: &[u8], moduli: &[Modulus]) -> Vec<Projection> {
        let Self { a, t, .. } = self;
        let (modulus, count) = (a.ring.modulus, moduli.len());
        // The Π_j lie side by side, so that they share one product.
        let mut weights = Matrix::build(a.ring, [t.rows, count * t.columns], |_, _, _| ());
        let length = t.columns * a.ring.degree;
        let parts =
            tasks::map(weights.coefficients.chunks_mut(length).enumerate(), |(place, part)| {
                let mut stream = projection::stream("tacit lattice projections 1", seed, place);
                fill_uniform(
                    part,
                    modulus.value,
                    |bytes| stream.fill(bytes),
                    |draw| modulus.centred(draw),
                );
                Wide::dot(part, &t.coefficients[place / count * length..])
            });
        let forms = a.adjoint().times(kernels, &weights, (modulus.value / 2) as u64);
        tasks::map(0..count, |projection| {
            let rows = forms.coefficients.chunks(length).skip(projection).step_by(count);
            let parts = parts[projection..].iter().step_by(count);
            Projection {
                modulus,
                form: Vec::from_iter(rows).concat(),
                target: modulus.divide(parts.fold(Wide::default(), |sum, &part| sum + part)).1,
            }
        })
    }

    fn product_bytes(&self, projections: usize) -> u64 {
        let columns = self.t.coefficients.len() + self.bounds.len() * self.ring().degree;
        // A transform has up to four elements of 32 bytes for each coefficient.
        136 * (self.a.coefficients.len() as u64 + projections as u64 * columns as u64)
    }
}
