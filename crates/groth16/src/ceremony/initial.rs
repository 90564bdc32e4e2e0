//! The points of a key with γ = δ = 1: each column of the rows, times the Lagrange points.

use std::borrow::Cow;

use ark_bn254::{Fr, G1Affine};
use ark_ff::{BigInt, PrimeField};
use bytemuck::Zeroable;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::{Result, memory, progress};
use tacit_kernels::{Curve, Kernels, Point, from_affine};
use tacit_ptau::{Basis, Powers, Ptau};
use tracing::info_span;

use crate::ProvingKey;
use crate::points::{G1, G2};

/// Progress is reported after this many wires.
const WIRES_PER_STEP: usize = 1 << 15;
/// For a wire, in all five lists, and for a point of the domain, in all five bases.
const POINT_BYTES: u64 = 384;

/// What a ceremony is held on.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the types name them")]
pub struct Ceremony<'a> {
    pub kernels: Kernels,
    pub system: &'a ConstraintSystem<'a, Fr>,
    pub ptau: &'a Ptau,
}

pub struct Initial {
    publics: usize,
    pub a: Vec<Point<G1>>,
    pub b_g1: Vec<Point<G1>>,
    pub b_g2: Vec<Point<G2>>,
    /// β·A + α·B + C, for the public wires and then the private ones.
    combined: Vec<Point<G1>>,
    pub quotient: Vec<Point<G1>>,
}

/// The lists that the circuit's hash covers.
pub struct Lists<'a> {
    pub ic: Cow<'a, [Point<G1>]>,
    pub private: &'a [Point<G1>],
    pub a: &'a [Point<G1>],
    pub b_g1: &'a [Point<G1>],
    pub b_g2: &'a [Point<G2>],
}

/// The three matrices by column, with the rows that bind the public values.
struct Columns {
    /// Where each wire's entries in each matrix end.
    ends: Vec<usize>,
    /// A row, and an index among the coefficients.
    entries: Vec<[u32; 2]>,
    coefficients: Vec<BigInt<4>>,
}

impl Initial {
    pub fn new(ceremony: Ceremony<'_>, powers: &Powers) -> Result<Self> {
        let Ceremony { kernels, system, ptau } = ceremony;
        let (columns, plain) =
            (Columns::new(system, powers)?, ptau.basis(kernels, powers, Basis::Plain)?);
        Ok(Self {
            publics: system.publics,
            a: columns.times::<G1>(kernels, &[(0, &plain)]),
            b_g1: columns.times::<G1>(kernels, &[(1, &plain)]),
            b_g2: columns.times::<G2>(kernels, &[(1, &ptau.basis_in_g2(kernels, powers)?)]),
            combined: columns.combined(ceremony, powers, &plain)?,
            quotient: ptau.basis(kernels, powers, Basis::Odd)?,
        })
    }

    pub fn lists(&self) -> Lists<'_> {
        let (ic, private) = self.combined.split_at(self.publics + 1);
        Lists { ic: ic.into(), private, a: &self.a, b_g1: &self.b_g1, b_g2: &self.b_g2 }
    }
}

impl<'a> Lists<'a> {
    /// Those that `key` had when its points for the private wires were `private`.
    pub fn of(key: &'a ProvingKey, private: &'a [Point<G1>]) -> Self {
        let (queries, ic): (_, &[G1Affine]) = (key.queries(), &key.verifying_key().ic);
        Self {
            ic: ic.iter().map(from_affine).collect(),
            private,
            a: queries.a,
            b_g1: queries.b_g1,
            b_g2: queries.b_g2,
        }
    }
}

/// The only list of the circuit's hash that contributions change.
pub fn private_points(ceremony: Ceremony<'_>, powers: &Powers) -> Result<Vec<Point<G1>>> {
    let plain = ceremony.ptau.basis(ceremony.kernels, powers, Basis::Plain)?;
    let mut combined = Columns::new(ceremony.system, powers)?.combined(ceremony, powers, &plain)?;
    combined.drain(..=ceremony.system.publics);
    Ok(combined)
}

impl Columns {
    fn new(system: &ConstraintSystem<'_, Fr>, powers: &Powers) -> Result<Self> {
        let rows = &system.rows;
        let points = POINT_BYTES * (system.wires + powers.alpha.len()) as u64;
        memory::require(8 * rows.terms.len() as u64 + points, "this key's points")?;
        let mut coefficients =
            Vec::from_iter(rows.coefficients.iter().map(|coefficient| coefficient.into_bigint()));
        let one = coefficients.len() as u32;
        coefficients.push(BigInt::one());
        let each_entry = |visit: &mut dyn FnMut(usize, [u32; 2])| {
            for row in 0..rows.len() {
                for (side, terms) in rows.row(row).into_iter().enumerate() {
                    terms.iter().for_each(|term| {
                        visit(3 * term.wire as usize + side, [row as u32, term.coefficient])
                    });
                }
            }
            (0..=system.publics)
                .for_each(|wire| visit(3 * wire, [(rows.len() + wire) as u32, one]));
        };
        let mut ends = vec![0; 3 * system.wires];
        each_entry(&mut |column, _| ends[column] += 1);
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut entries = vec![[0; 2]; total];
        each_entry(&mut |column, entry| {
            entries[ends[column]] = entry;
            ends[column] += 1;
        });
        Ok(Self { ends, entries, coefficients })
    }

    fn combined(
        &self,
        Ceremony { kernels, ptau, .. }: Ceremony<'_>,
        powers: &Powers,
        plain: &[Point<G1>],
    ) -> Result<Vec<Point<G1>>> {
        let (beta, alpha) =
            (ptau.basis(kernels, powers, Basis::Beta)?, ptau.basis(kernels, powers, Basis::Alpha)?);
        Ok(self.times::<G1>(kernels, &[(0, &beta), (1, &alpha), (2, plain)]))
    }

    /// For each wire, the sum of its columns in some matrices, each times a basis.
    fn times<C: Curve<ScalarField = Fr>>(
        &self,
        kernels: Kernels,
        bases: &[(usize, &[Point<C>])],
    ) -> Vec<Point<C>> {
        let _phase = info_span!("points").entered();
        let mut sums = vec![Point::<C>::zeroed(); self.ends.len() / 3];
        progress::expect(sums.len());
        for (step, sums) in sums.chunks_mut(WIRES_PER_STEP).enumerate() {
            kernels.sparse_sums_vartime::<C>(sums, &|place, terms| {
                for &(side, basis) in bases {
                    let column = 3 * (step * WIRES_PER_STEP + place) + side;
                    let start = column.checked_sub(1).map_or(0, |previous| self.ends[previous]);
                    let term = |&[row, coefficient]: &[u32; 2]| {
                        (&basis[row as usize], self.coefficients[coefficient as usize])
                    };
                    terms.extend(self.entries[start..self.ends[column]].iter().map(term));
                }
            });
            progress::advance(sums.len());
        }
        sums
    }
}
