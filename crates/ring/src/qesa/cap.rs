//! The public table of a ring. Each 16 leaves hash to one entry, and entry 4096·c + 64·i + j is
//! T\[c\]\[i\]\[j\]. A proof opens it with two selectors, which costs 128 variables and no hash.

use tacit_algebra::group::ScalarField;
use tacit_algebra::scalars::{self, Secrets};
use tacit_algebra::unreduced::Unreduced;
use tacit_core::{Error, Result};
use tacit_kernels::{ConstantTime, Kernels, tasks};

use super::hash::Hash;
use crate::groups::{self, Hashed};
use crate::integer;

/// The rows of a plane, and its columns.
pub const SIDE: usize = 64;
const PLANE: usize = SIDE * SIDE;
const FEWEST_PLANES: usize = 16;

pub struct Cap<F: ScalarField> {
    /// Those that are missing are zero.
    entries: Vec<F::BigInt>,
    /// For each plane with entries, the sum of those with each i + j.
    diagonals: Vec<Vec<ConstantTime<F>>>,
}

/// The leaves of one entry, from their bytes. Those that are missing are zero.
pub fn group<F: ScalarField>(bytes: &[u8]) -> [[ConstantTime<F>; 4]; 4] {
    let mut leaves = bytes
        .chunks(scalars::byte_length::<F>())
        .map(|leaf| ConstantTime::from_integer(&integer::from_be_bytes(leaf)));
    [(); 4].map(|()| [(); 4].map(|()| leaves.next().unwrap_or_default()))
}

/// The entries for `leaves`, big-endian. Those whose leaves have not changed are taken from `old`.
pub fn entries<F: ScalarField>(
    kernels: Kernels,
    hash: &Hash<F>,
    leaves: &[u8],
    old: Hashed<'_>,
) -> Vec<u8> {
    let permutation = hash.packed(kernels);
    let hash_each = |inputs: &[[F; 4]]| {
        let mut states = inputs.to_vec();
        permutation.permute(&mut states);
        Vec::from_iter(states.iter().zip(inputs).map(|(state, inputs)| state[0] + inputs[0]))
    };
    groups::entries(leaves, scalars::byte_length::<F>(), old, |groups| {
        let inputs = Vec::from_iter(
            groups.iter().flat_map(|leaves| group::<F>(leaves).map(|four| four.map(|leaf| leaf.0))),
        );
        hash_each(hash_each(&inputs).as_chunks().0)
    })
}

impl<F: ScalarField> Cap<F> {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let entries: Vec<F::BigInt> =
            bytes.chunks(scalars::byte_length::<F>()).map(integer::from_be_bytes).collect();
        if let Some(place) = entries.iter().position(|entry| *entry >= F::MODULUS) {
            return Err(Error::input(format!(
                "entry {place} of the ring's table is not below the field's modulus"
            )));
        }
        let diagonals = tasks::map(entries.chunks(PLANE), |plane| {
            let mut sums = [Unreduced::default(); 2 * SIDE - 1];
            plane.iter().enumerate().for_each(|(place, entry)| {
                sums[place / SIDE + place % SIDE].add_product(entry.as_ref(), &[1])
            });
            sums.iter().map(Unreduced::reduce).collect()
        });
        Ok(Self { diagonals, entries })
    }

    /// C.
    pub fn planes(&self) -> usize {
        self.diagonals.len().next_power_of_two().max(FEWEST_PLANES)
    }

    /// Σ_j T\[c\]\[i\]\[j\]·column_j for each c and i, in time independent of `columns`.
    pub fn times_columns(&self, columns: &[ConstantTime<F>]) -> Secrets<F> {
        let columns = zeroize::Zeroizing::new(Vec::from_iter(
            columns[..SIDE].iter().map(|column| column.to_integer()),
        ));
        let mut sums = scalars::zeros(self.planes() * SIDE);
        tasks::each(sums.chunks_mut(SIDE).zip(self.entries.chunks(PLANE)), |(sums, plane)| {
            for (result, row) in sums.iter_mut().zip(plane.chunks(SIDE)) {
                let mut sum = Unreduced::default();
                row.iter()
                    .zip(columns.iter())
                    .for_each(|(entry, column)| sum.add_product(entry.as_ref(), column.as_ref()));
                *result = sum.reduce();
            }
        });
        sums
    }

    /// Σ_c,i T\[c\]\[i\]\[j\]·row_(c,i) for each j.
    pub fn times_rows(&self, rows: &[ConstantTime<F>]) -> Vec<ConstantTime<F>> {
        let planes =
            tasks::map(self.entries.chunks(PLANE).zip(rows.chunks(SIDE)), |(plane, rows)| {
                let mut sums = [Unreduced::default(); SIDE];
                for (entries, weight) in
                    plane.chunks(SIDE).zip(rows.iter().map(|row| row.to_integer()))
                {
                    sums.iter_mut()
                        .zip(entries)
                        .for_each(|(sum, entry)| sum.add_product(entry.as_ref(), weight.as_ref()));
                }
                Vec::from_iter(sums.iter().map(Unreduced::reduce))
            });
        planes.into_iter().fold(vec![ConstantTime::ZERO; SIDE], |a, b| {
            a.into_iter().zip(b).map(|(a, b)| a + b).collect()
        })
    }

    /// Σ weight_c·T\[c\]\[i\]\[j\]·power_(i + j). It needs no pass over the table.
    pub fn on_powers(
        &self,
        weights: &[ConstantTime<F>],
        powers: &[ConstantTime<F>],
    ) -> ConstantTime<F> {
        self.diagonals
            .iter()
            .zip(weights)
            .map(|(sums, weight)| scalars::dot(sums, powers) * weight)
            .sum()
    }
}
