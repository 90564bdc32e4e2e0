//! The two modes of Poseidon2: streams from seeds, and the hash behind every challenge.
//!
//! The last element of a state is its capacity. It starts as a tag, and is never output.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::machine::Machine;

pub const RATE: usize = 15;
/// The hash runs this many sponges side by side, to fill a vector.
const LANES: usize = 8;
const STREAM_TAG: u64 = 6;

/// What a hash is for. The numbers are its tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Statement = 1,
    Commitments = 2,
    Polynomial = 3,
    MaskedWitness = 4,
    Columns = 5,
}

fn state<M: Machine>(start: impl IntoIterator<Item = M::Value>, tag: u64) -> [M::Value; 16] {
    let mut start = start.into_iter();
    std::array::from_fn(|place| match place {
        RATE => Fr::from(tag).into(),
        _ => start.next().unwrap_or(Fr::ZERO.into()),
    })
}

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

/// Block i of `data` goes to sponge i mod 8. A last permutation joins their digests and `previous`.
pub fn hash<M: Machine>(
    machine: &mut M,
    round: Round,
    previous: &M::Value,
    data: &[&M::Value],
    count: usize,
) -> Vec<M::Value> {
    let tag = |lane: usize| round as u64 + ((lane as u64) << 8) + ((data.len() as u64) << 16);
    let mut sponges: [_; LANES] = std::array::from_fn(|lane| state::<M>([], tag(lane)));
    for blocks in data.chunks(LANES * RATE) {
        for (sponge, block) in sponges.iter_mut().zip(blocks.chunks(RATE)) {
            sponge.iter_mut().zip(block).for_each(|(value, &input)| *value = value.clone() + input);
        }
        machine.permute(&mut sponges[..blocks.len().div_ceil(RATE)]);
    }

    let mut outputs = Vec::from_iter((0..count.div_ceil(RATE) as u64).map(|counter| {
        let digests = sponges.iter().map(|sponge| sponge[0].clone());
        state::<M>(
            [previous.clone()].into_iter().chain(digests).chain([Fr::from(counter).into()]),
            tag(LANES),
        )
    }));
    machine.permute(&mut outputs);
    outputs.iter().flat_map(|output| &output[..RATE]).take(count).cloned().collect()
}
