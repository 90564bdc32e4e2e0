//! F(a) = Poseidon2(a)₀ + a₀, on four elements. Without the a₀, inverting would give collisions.

use std::ops::{Add, Sub};

use tacit_algebra::group::ScalarField;
use tacit_algebra::{poseidon2, scalars};
use tacit_kernels::{ConstantTime, Kernels, WidePoseidon2};

use super::program::{Expression, Recorder};

const PARTIAL_ROUNDS: usize = 56;

pub struct Hash<F> {
    rounds: Vec<Vec<F>>,
    /// The internal matrix is all ones, plus this diagonal.
    diagonal: [u8; 4],
}

/// The matrix with rows 5 7 1 3, 4 6 1 1, 1 3 5 7 and 1 1 4 6.
fn mix<V: Copy + Add<Output = V>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (ab, cd) = (a + b, c + d);
    let (bbcd, abdd) = (b + b + cd, d + d + ab);
    let (second, fourth) = (times(ab, 4) + bbcd, times(cd, 4) + abdd);
    [second + abdd, second, fourth + bbcd, fourth]
}

/// Its inverse.
fn unmix<F: ScalarField>(
    [first, second, third, fourth]: [Expression<'_, F>; 4],
) -> [Expression<'_, F>; 4] {
    let half = scalars::invert_vartime(ConstantTime::<F>::from_u64(2));
    let (abdd, bbcd) = (first - second, third - fourth);
    let (ab, cd) = ((second - bbcd) * (half * half), (fourth - abdd) * (half * half));
    let (b, d) = ((bbcd - cd) * half, (abdd - ab) * half);
    [ab - b, b, cd - d, d]
}

/// A multiple by additions alone.
fn times<V: Copy + Add<Output = V>>(value: V, factor: u8) -> V {
    (0..factor.ilog2())
        .rfold(value, |sum, bit| if factor >> bit & 1 == 1 { sum + sum + value } else { sum + sum })
}

impl<F: ScalarField> Hash<F> {
    pub fn new(diagonal: [u8; 4]) -> Self {
        Self { rounds: poseidon2::round_constants(4, PARTIAL_ROUNDS).0, diagonal }
    }

    /// F, in time independent of the inputs.
    pub fn of(&self, inputs: [ConstantTime<F>; 4]) -> ConstantTime<F> {
        let power = |value: ConstantTime<F>, constant: F| {
            let (value, square) = (value + constant, (value + constant) * (value + constant));
            square * square * value
        };
        let mixed = mix(inputs);
        self.later_rounds(
            std::array::from_fn(|place| power(mixed[place], self.rounds[0][place])),
            power,
        ) + inputs[0]
    }

    /// The permutation, for many states at once.
    pub fn packed(&self, kernels: Kernels) -> WidePoseidon2<F, 4> {
        WidePoseidon2::new(kernels, &self.rounds, &self.diagonal.map(F::from))
    }

    /// The inputs, as linear forms in the first round's variables, and the output, as a quadratic form.
    /// Each S-box has three variables.
    pub fn record<'a>(
        &self,
        recorder: &'a Recorder<'a, F>,
        inputs: [ConstantTime<F>; 4],
    ) -> ([Expression<'a, F>; 4], Expression<'a, F>) {
        let power = |a: Expression<'a, F>| {
            let square = recorder.variable("a2", a.value() * a.value());
            let fourth = recorder.variable("a4", square.value() * square.value());
            recorder.require("a2", a * a - square);
            recorder.require("a4", square * square - fourth);
            a * fourth
        };
        let mixed = mix(inputs.map(|input| recorder.hint("input", input)));
        let first: [_; 4] = std::array::from_fn(|place| {
            recorder.variable("a", mixed[place] + self.rounds[0][place])
        });
        let inputs = unmix(std::array::from_fn(|place| {
            first[place].sub(ConstantTime(self.rounds[0][place]))
        }));
        let output = self.later_rounds(first.map(power), |form, constant| {
            let a = recorder.variable("a", form.value() + constant);
            recorder.require("a", a - ConstantTime(constant) - form);
            power(a)
        });
        (inputs, output + inputs[0])
    }

    /// The first output, from the first round's S-boxes on.
    fn later_rounds<V: Copy + Add<Output = V>>(
        &self,
        state: [V; 4],
        power: impl Fn(V, F) -> V,
    ) -> V {
        let last = self.rounds[1..].iter().fold(mix(state), |mut state, constants| {
            state
                .iter_mut()
                .zip(constants)
                .for_each(|(value, &constant)| *value = power(*value, constant));
            if constants.len() == state.len() {
                return mix(state);
            }
            let sum = state[0] + state[1] + state[2] + state[3];
            std::array::from_fn(|place| times(state[place], self.diagonal[place]) + sum)
        });
        last[0]
    }
}
