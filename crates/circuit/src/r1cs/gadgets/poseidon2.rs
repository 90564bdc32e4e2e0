//! Poseidon2 in rank-1 rows with few terms.
//!
//! In the partial rounds every value is a sum over all the rounds before. A round's wire is the next S-box's
//! input, so that sum is written once, as this S-box's output, and not in each of the next one's three rows.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_algebra::Native;
use tacit_algebra::poseidon2::NARROW;

use crate::r1cs::{Builder, Linear};

const FULL_ROUNDS_EACH_SIDE: usize = 4;

/// What the S-box's output is multiplied by on its way to the next input, and the inverse of that.
static WEIGHT: LazyLock<[Fr; 2]> = LazyLock::new(|| {
    let [weight, ..] = NARROW.mix::<Native>([Fr::ONE, Fr::ZERO, Fr::ZERO, Fr::ZERO], false);
    [weight, weight.inverse().expect("the matrix has no zero")]
});

/// For the first wire and then each of the state's last three values: its part in every round's [`step`].
/// A later wire has the same parts, so many rounds later.
static RESPONSES: LazyLock<[Vec<[Fr; 4]>; 4]> = LazyLock::new(|| {
    std::array::from_fn(|source| {
        let [wire, rest @ ..]: [Fr; 4] = std::array::from_fn(|place| (place == source).into());
        let later = |&[_, rest @ ..]: &[Fr; 4]| Some(step(mix(rest), Fr::ZERO));
        std::iter::successors(Some(step(mix(rest), wire)), later)
            .take(NARROW.rounds().len())
            .collect()
    })
});

/// The linear layer, without the S-box's output.
fn mix([second, third, last]: [Fr; 3]) -> [Fr; 4] {
    NARROW.mix::<Native>([Fr::ZERO, second, third, last], false)
}

/// The S-box's output that makes `wire` the next input, and the rest of the next state.
fn step([first, second, third, last]: [Fr; 4], wire: Fr) -> [Fr; 4] {
    let output = (wire - first) * WEIGHT[1];
    [output, second + output, third + output, last + output]
}

impl Builder<Fr> {
    /// The Poseidon2 permutation of width 4, in 264 rows.
    pub fn permute_by_rows(&mut self, state: [Linear<Fr>; 4]) -> [Linear<Fr>; 4] {
        let (before, rest) = NARROW.rounds().split_at(FULL_ROUNDS_EACH_SIDE);
        let (partial, after) = rest.split_at(rest.len() - FULL_ROUNDS_EACH_SIDE);
        let state = NARROW.mix::<Self>(state, true);
        let state =
            before.iter().fold(state, |state, constants| NARROW.round(self, state, constants));
        let state = self.partial_rounds(state, partial);
        after.iter().fold(state, |state, constants| NARROW.round(self, state, constants))
    }

    fn partial_rounds(&mut self, state: [Linear<Fr>; 4], rounds: &[Vec<Fr>]) -> [Linear<Fr>; 4] {
        let [mut input, start @ ..] = state;
        let [of_wires, of_start @ ..] = &*RESPONSES;
        let sum = |wires: &[u32], round: usize, part: usize, value: Fr| {
            let terms =
                start.iter().zip(of_start).map(|(value, parts)| value.clone() * parts[round][part]);
            let mut sum = terms.fold(Linear::from(Fr::ZERO), |sum, term| sum + &term);
            let parts = of_wires[..=round].iter().rev().map(|parts| parts[part]);
            sum.terms.extend(wires.iter().copied().zip(parts));
            Linear { value, is_constant: false, ..sum }
        };
        let (mut rest, mut wires) = (start.each_ref().map(Linear::value), Vec::new());
        for (round, constants) in rounds.iter().enumerate() {
            let shifted = input + constants[0];
            let square = self.product(&shifted, &shifted);
            let fourth = self.product(&square, &square);
            let mixed = mix(rest);
            input = self.private(mixed[0] + WEIGHT[0] * fourth.value * shifted.value);
            wires.extend(input.terms.first().map(|&(wire, _)| wire));
            let [output, next @ ..] = step(mixed, input.value);
            self.enforce(&fourth, &shifted, &sum(&wires, round, 0, output));
            rest = next;
        }
        let [second, third, last] =
            [1, 2, 3].map(|part| sum(&wires, rounds.len() - 1, part, rest[part - 1]));
        [input, second, third, last]
    }
}
