//! What the verifier is written against, so that one text gives the native check and the circuit.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use tacit_algebra::Arithmetic;

use crate::Rejection;

/// Computes in the field and makes checks. Only products and permutations have a cost.
pub trait Machine: Arithmetic<Fr> + Sized {
    /// Applies Poseidon2 to each state.
    fn permute(&mut self, states: &mut [[Self::Value; 16]]);

    /// The parity columns of the codeword that starts with `data`.
    fn parity(&mut self, data: &[Self::Value], columns: usize) -> Vec<Self::Value>;

    /// The `count` bits of `value`, which must have no more. The count is below the field's.
    fn split(&mut self, value: &Self::Value, count: usize) -> Result<Vec<Self::Value>, Rejection>;

    /// Requires `bits` to be the low bits of `value`, as an integer below the modulus.
    fn require_low_bits(
        &mut self,
        value: &Self::Value,
        bits: &[Self::Value],
    ) -> Result<(), Rejection>;

    /// Requires the two sides of the relation check to be equal.
    fn require_relation(
        &mut self,
        left: &Self::Value,
        right: &Self::Value,
    ) -> Result<(), Rejection>;

    /// Counts `work` towards a gadget.
    fn gadget<T>(&mut self, _name: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        work(self)
    }

    /// `count` challenges that follow from the `previous` one and `data`.
    fn challenges(
        &mut self,
        round: Round,
        previous: &Self::Value,
        data: &[&Self::Value],
        count: usize,
    ) -> Vec<Self::Value> {
        self.gadget("hash", |machine| hash(machine, round, previous, data, count))
    }

    /// One such challenge.
    fn challenge(
        &mut self,
        round: Round,
        previous: &Self::Value,
        data: &[&Self::Value],
    ) -> Self::Value {
        self.challenges(round, previous, data, 1).swap_remove(0)
    }

    /// The polynomial with these coefficients, highest first, at `point`.
    fn horner<'a>(
        &mut self,
        coefficients: impl IntoIterator<Item = &'a Self::Value>,
        point: &Self::Value,
    ) -> Self::Value
    where
        Self::Value: 'a,
    {
        let mut coefficients = coefficients.into_iter();
        let first = coefficients.next().map_or(Fr::ZERO.into(), Clone::clone);
        coefficients.fold(first, |sum, coefficient| self.mul_add(&sum, point, coefficient))
    }
}

pub const RATE: usize = 15;

/// The hash runs this many sponges side by side, to fill a vector.
pub const LANES: usize = 8;

/// What a hash is for. The numbers are its tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Statement = 1,
    Commitments = 2,
    Polynomial = 3,
    MaskedWitness = 4,
    Columns = 5,
}

/// The last element of a state is its capacity. It starts as a tag, and is never output.
pub fn state<M: Machine>(start: impl IntoIterator<Item = M::Value>, tag: u64) -> [M::Value; 16] {
    let mut start = start.into_iter();
    std::array::from_fn(|place| match place {
        RATE => Fr::from(tag).into(),
        _ => start.next().unwrap_or(Fr::ZERO.into()),
    })
}

/// Block i of `data` goes to sponge i mod 8. A last permutation joins their digests and `previous`.
fn hash<M: Machine>(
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
