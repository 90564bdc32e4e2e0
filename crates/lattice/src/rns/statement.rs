//! A_l·S = T_l modulo each prime q_l, for one bounded S.
//!
//! A proof for each prime would not do: each could have a short S of its own, and their combination
//! modulo Q is not short. So S is committed once, and each prime gets its own projections.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result};
use tacit_kernels::{Kernels, filled_vec, tasks};

use super::operator::Form;
use super::{Matrix, Operator};
use crate::modulus::{Modulus, Wide, fill_uniform};
use crate::projection::{self, Projection};
use crate::proof::Protocol;
use crate::relation::{self, Relation, Run};

/// What a proof is about.
#[derive(Clone)]
pub struct Statement {
    pub(crate) a: Arc<Operator>,
    pub(crate) t: Matrix,
    /// The least and the greatest coefficient of each polynomial of S, row by row.
    pub(crate) bounds: Vec<[i64; 2]>,
    /// Each polynomial is zero from this power on.
    pub(crate) lengths: Vec<usize>,
    /// Whatever else the proof is bound to.
    pub(crate) label: Vec<u8>,
}

impl Statement {
    /// The statement, if the shapes agree.
    pub fn new(a: Arc<Operator>, t: Matrix, bounds: Vec<[i64; 2]>) -> Result<Self> {
        if a.ring != t.ring {
            return Err(Error::input("A and T differ in degree or primes"));
        }
        relation::check_shapes(a.ring.degree, a.shape, t.shape, &bounds)?;
        Ok(Self { lengths: vec![a.ring.degree; bounds.len()], a, t, bounds, label: Vec::new() })
    }

    /// With a uniform Π of T's shape, c = ĀᵀΠ and t = ⟨Π, T⟩.
    fn projection(&self, modulus: Modulus, mut stream: blake3::OutputReader) -> Projection {
        let ([rows, columns], degree) = (self.t.shape, self.t.ring.degree);
        let value = modulus.value as u64;
        let prime = self.t.ring.primes().position(|prime| prime == value).expect("it is one");
        let mut form = filled_vec(self.bounds.len() * degree, 0);
        let (mut weights, mut target) = (vec![0; rows * degree], Wide::default());
        for column in 0..columns {
            fill_uniform(
                &mut weights,
                modulus.value,
                |bytes| stream.fill(bytes),
                |draw| draw as i64,
            );
            for (row, weights) in weights.chunks(degree).enumerate() {
                target = target
                    + Wide::dot(weights, bytemuck::cast_slice(self.t.entry(row, column, prime)));
            }
            let product = self.a.apply(Form::Adjoint, prime, bytemuck::cast_slice(&weights));
            let entries = form.chunks_mut(degree).skip(column).step_by(columns);
            for (entry, residues) in entries.zip(product.chunks(degree)) {
                for (to, &residue) in entry.iter_mut().zip(residues) {
                    *to = residue as i64 - if residue > value / 2 { value as i64 } else { 0 };
                }
            }
        }
        Projection { modulus, form, target: modulus.divide(target).1 }
    }
}

impl Relation for Statement {
    fn runs(&self) -> Vec<Run> {
        let runs = self.bounds.iter().zip(&self.lengths).flat_map(|(bound, &length)| {
            [(length, bound.map(i128::from)), (self.a.ring.degree - length, [0, 0])]
        });
        runs.filter(|&(count, _)| count > 0).collect()
    }

    fn check(&self, _: Kernels, secret: &[i64]) -> Result<()> {
        relation::check_bounds(self.a.ring.degree, &self.runs(), secret)?;
        if self.a.times(secret)? != self.t {
            return Err(Error::unsatisfied("A·S is not T"));
        }
        Ok(())
    }

    fn protocol(&self, protocol: Protocol) -> Result<(&'static str, Option<&crate::Statement>)> {
        match protocol {
            Protocol::Fast => Ok(("tacit lattice primes 1", None)),
            Protocol::Paper => {
                Err(Error::input("the paper protocol takes one modulus, not a list of primes")
                    .with_help("use the fast protocol"))
            }
        }
    }

    fn absorb_into(&self, transcript: &mut Transcript) {
        transcript.absorb("label", &self.label);
        self.a.absorb_into(transcript);
        transcript.absorb("bounds", bytemuck::cast_slice(&self.bounds));
        let lengths = Vec::from_iter(self.lengths.iter().map(|&length| length as u64));
        transcript.absorb("lengths", bytemuck::cast_slice(&lengths));
        transcript.absorb("residues", bytemuck::cast_slice(&self.t.residues));
    }

    fn radix_bits(&self) -> RangeInclusive<u32> {
        1..=8
    }

    fn moduli(&self) -> Vec<Modulus> {
        let of_prime = |prime: u64| vec![Modulus::new(prime.into()); projection::count_for(prime)];
        self.a.ring.primes().flat_map(of_prime).collect()
    }

    fn project(&self, _: Kernels, seed: &[u8], moduli: &[Modulus]) -> Vec<Projection> {
        tasks::map(moduli.iter().enumerate(), |(index, &modulus)| {
            self.projection(
                modulus,
                projection::stream("tacit lattice primes' projections 1", seed, index),
            )
        })
    }

    fn product_bytes(&self, projections: usize) -> u64 {
        let form = (self.bounds.len() * self.a.ring.degree) as u64;
        8 * projections as u64 * form + 16 * self.t.residues.len() as u64
    }
}
