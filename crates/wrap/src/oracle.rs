//! Streams from seeds, by Poseidon2.

use ark_bn254::Fr;

use crate::machine::{Machine, state};
pub use crate::machine::{RATE, Round};

const STREAM_TAG: u64 = 6;

/// The states, not yet permuted, whose outputs make the first `length` elements of a stream.
pub fn stream_states<M: Machine>(
    [seed, salt]: [&M::Value; 2],
    index: M::Value,
    length: usize,
) -> impl Iterator<Item = [M::Value; 16]> {
    (0..length.div_ceil(RATE) as u64).map(move |counter| {
        state::<M>(
            [seed.clone(), salt.clone(), index.clone(), Fr::from(counter).into()],
            STREAM_TAG,
        )
    })
}

/// What one seed gives, from its permuted states.
pub struct Stream<'a, V>(pub &'a [[V; 16]]);

impl<'a, V> Stream<'a, V> {
    pub fn commitment(&self) -> &'a V {
        self.element(0)
    }

    /// R in a row.
    pub fn value(&self, row: usize) -> &'a V {
        self.element(1 + row)
    }

    /// T in one of `rows` rows.
    pub fn tag(&self, row: usize, rows: usize) -> &'a V {
        self.element(1 + rows + row)
    }

    fn element(&self, index: usize) -> &'a V {
        &self.0[index / RATE][index % RATE]
    }
}
