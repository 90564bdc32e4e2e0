//! W = Σ eq(r, row)·(C + λA + λ²B)[row]. The prover needs each entry, and the verifier one inner product.

use std::ops::Range;

use tacit_algebra::multilinear::equality_table;
use tacit_circuit::r1cs::Rows;
use tacit_core::threads;
use tacit_kernels::{Kernels, SecretBuffer, tasks};

use crate::circuit::Circuit;
use crate::products::Products;
use crate::shape::BLINDERS;
use crate::{Scalar, short};

/// Rows are taken in blocks of 2 to this power, whose sides fit in cache.
const BLOCK_BITS: usize = 9;

pub struct Weights<'a> {
    kernels: Kernels,
    circuit: &'a Circuit,
    /// eq(r, row) is the product of these, at the row's place in its block and at the block.
    low: Vec<Scalar>,
    high: Vec<Scalar>,
    /// Those of A, B and C.
    sides: [Scalar; 3],
}

impl<'a> Weights<'a> {
    pub fn new(kernels: Kernels, circuit: &'a Circuit, r: &[Scalar], lambda: Scalar) -> Self {
        let (low, high) = r.split_at(BLOCK_BITS.min(r.len()));
        let [low, mut high] = [low, high].map(equality_table);
        high.truncate((circuit.rows().len() + BLINDERS).div_ceil(low.len()));
        Self { kernels, circuit, low, high, sides: [lambda, lambda * lambda, Scalar::ONE] }
    }

    /// The inner product of W with a value for every wire, and for x₁ and x₂.
    pub fn dot(&self, wires: &[Scalar], blinders: [Scalar; 2]) -> Scalar {
        let (products, length) = (Products::new(self.circuit, wires, blinders), self.low.len());
        let sums = tasks::map(self.high.iter().enumerate(), |(block, &high)| {
            let mut sides = vec![Scalar::ZERO; 3 * length];
            products.fill(block * length, &mut sides);
            let sums = sides.chunks(length).map(|side| self.kernels.columns().dot(side, &self.low));
            high * sums.zip(self.sides).map(|(sum, weight)| sum * weight).sum::<Scalar>()
        });
        sums.into_iter().sum()
    }

    /// W on the wire slots of each column, end to end.
    pub fn columns(&self) -> SecretBuffer<Scalar> {
        let shape = &self.circuit.shape;
        let mut weights = SecretBuffer::zeroed(shape.wire_columns() * shape.wire_slots());
        let (first, second) = weights.split_at_mut(shape.columns[0] * shape.wire_slots());
        let [first_wires, second_wires] = self.circuit.wires();
        for side in 0..BLINDERS {
            let row = self.circuit.rows().len() + side;
            let equality = self.low[row % self.low.len()] * self.high[row / self.low.len()];
            first[first_wires.len() + side] = equality * self.sides[side];
        }
        // A task owns some wires, and reads every row that has one of them.
        let parts = [(first, first_wires), (second, second_wires)].into_iter().flat_map(
            |(weights, wires)| {
                let size = wires.len().div_ceil(threads::count()).max(1);
                (wires.start..).step_by(size).zip(weights[..wires.len()].chunks_mut(size))
            },
        );
        tasks::each(parts, |(first_wire, weights)| self.fill(first_wire as u32, weights));
        weights
    }

    fn fill(&self, first_wire: u32, weights: &mut [Scalar]) {
        let (rows, length) = (self.circuit.rows(), self.low.len());
        let mut tops = SecretBuffer::zeroed(weights.len());
        let tops = &mut tops[..weights.len()];
        let mut scaled = vec![Scalar::ZERO; 3 * length];
        for (first_row, &high) in (0..rows.len()).step_by(length).zip(&self.high) {
            let block = first_row..rows.len().min(first_row + length);
            if !reads_any(rows, &block, first_wire, weights.len() as u32) {
                continue;
            }
            for (scaled, side) in scaled.chunks_mut(length).zip(self.sides) {
                self.kernels.columns().scale(scaled, high * side, &self.low);
            }
            for row in block {
                for (side, terms) in rows.row(row).into_iter().enumerate() {
                    let weight = scaled[side * length + row - first_row];
                    let signed = [weight, -weight];
                    for term in terms {
                        let place = term.wire.wrapping_sub(first_wire) as usize;
                        let Some((low, top)) = weights.get_mut(place).zip(tops.get_mut(place))
                        else {
                            continue;
                        };
                        match self.circuit.short[term.coefficient as usize] {
                            0 => short::accumulate(low, top, 1, &(weight * rows.coefficient(term))),
                            factor => short::accumulate(
                                low,
                                top,
                                factor.unsigned_abs(),
                                &signed[usize::from(factor < 0)],
                            ),
                        }
                    }
                }
            }
        }
        for (low, &top) in weights.iter_mut().zip(&*tops) {
            *low = short::reduce(low.0.0.0, top);
        }
    }
}

/// Whether any row of `block` has one of `count` wires from `first` on.
fn reads_any(rows: &Rows<'_, ark_bn254::Fr>, block: &Range<usize>, first: u32, count: u32) -> bool {
    let end_before = |row: usize| row.checked_sub(1).map_or(0, |row| rows.ends[row][2] as usize);
    let terms = &rows.terms[end_before(block.start)..end_before(block.end)];
    terms.chunks(64).any(|terms| {
        terms.iter().fold(false, |any, term| any | (term.wire.wrapping_sub(first) < count))
    })
}
