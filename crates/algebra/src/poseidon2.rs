//! Poseidon2 over BN254's scalars, and the sponge of Noir and Barretenberg.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};
use tacit_kernels::{Kernels, WidePoseidon2};

use crate::Arithmetic;
use crate::grain::Grain;

const FULL_ROUNDS: usize = 8;
const RATE: usize = 3;

/// The permutation of width 4.
pub static NARROW: LazyLock<Permutation<4>> = LazyLock::new(|| Permutation::new(56, 4));
/// The permutation of width 16.
pub static WIDE: LazyLock<Permutation<16>> = LazyLock::new(|| Permutation::new(57, 6));

/// The constants for one width, a multiple of four.
pub struct Permutation<const WIDTH: usize> {
    /// `WIDTH` for each full round, and one for each partial round.
    rounds: Vec<Vec<Fr>>,
    /// The internal matrix is all ones, plus this diagonal.
    diagonal: [Fr; WIDTH],
}

/// The constants of each round over any field, and the register that they came from.
pub fn round_constants<F: PrimeField>(width: usize, partial_rounds: usize) -> (Vec<Vec<F>>, Grain) {
    let mut grain = Grain::new::<F>(width, FULL_ROUNDS, partial_rounds);
    let half = [width; FULL_ROUNDS / 2];
    let counts = half.into_iter().chain(vec![1; partial_rounds]).chain(half);
    (counts.map(|count| (0..count).map(|_| grain.element()).collect()).collect(), grain)
}

impl<const WIDTH: usize> Permutation<WIDTH> {
    /// The authors draw diagonals for the internal matrix until its first 2·`WIDTH` powers have
    /// irreducible minimal polynomials. `refused_diagonals` draws fail first.
    fn new(partial_rounds: usize, refused_diagonals: usize) -> Self {
        let (rounds, mut grain) = round_constants(WIDTH, partial_rounds);
        let mut diagonals = std::iter::repeat_with(|| {
            [(); WIDTH].map(|()| grain.reduced_element::<Fr>() - Fr::ONE)
        });
        Self { rounds, diagonal: diagonals.nth(refused_diagonals).expect("the draws never end") }
    }

    /// The permuted state.
    pub fn permute<A: Arithmetic<Fr>>(
        &self,
        ops: &mut A,
        state: [A::Value; WIDTH],
    ) -> [A::Value; WIDTH] {
        let first = self.mix::<A>(state, true);
        self.rounds.iter().fold(first, |state, constants| self.round(ops, state, constants))
    }

    /// The constants of each round: `WIDTH` for a full one, and one for a partial one.
    pub fn rounds(&self) -> &[Vec<Fr>] {
        &self.rounds
    }

    /// The state after the round with these constants.
    pub fn round<A: Arithmetic<Fr>>(
        &self,
        ops: &mut A,
        mut state: [A::Value; WIDTH],
        constants: &[Fr],
    ) -> [A::Value; WIDTH] {
        for (value, &constant) in state.iter_mut().zip(constants) {
            *value = ops.fifth_power(&(value.clone() + constant));
        }
        self.mix::<A>(state, constants.len() == WIDTH)
    }

    /// The linear layer of a full round, which also comes before the first, or of a partial one.
    pub fn mix<A: Arithmetic<Fr>>(
        &self,
        state: [A::Value; WIDTH],
        is_full: bool,
    ) -> [A::Value; WIDTH] {
        if is_full {
            return external::<A, WIDTH>(state);
        }
        let (sum, mut diagonal) = (sum::<A>(state.iter()), self.diagonal.into_iter());
        state.map(|value| value * diagonal.next().expect("the widths are equal") + &sum)
    }

    /// This permutation, for many plain states at once.
    pub fn packed(&self, kernels: Kernels) -> WidePoseidon2<Fr, WIDTH> {
        WidePoseidon2::new(kernels, &self.rounds, &self.diagonal)
    }
}

/// The matrix with rows 5 7 1 3, 4 6 1 1, 1 3 5 7 and 1 1 4 6 on each group of four. If there are
/// several groups, the sum of all is then added to each.
fn external<A: Arithmetic<Fr>, const WIDTH: usize>(
    mut state: [A::Value; WIDTH],
) -> [A::Value; WIDTH] {
    let double = |value: &A::Value| value.clone() + value;
    for group in state.as_chunks_mut::<4>().0 {
        let [a, b, c, d] = &*group;
        let (ab, cd) = (a.clone() + b, c.clone() + d);
        let (bbcd, abdd) = (double(b) + &cd, double(d) + &ab);
        let (second, fourth) = (double(&double(&ab)) + &bbcd, double(&double(&cd)) + &abdd);
        *group = [abdd + &second, second, bbcd + &fourth, fourth];
    }
    if WIDTH == 4 {
        return state;
    }
    let sums = [0, 1, 2, 3].map(|place| sum::<A>(state[place..].iter().step_by(4)));
    std::array::from_fn(|place| sums[place % 4].clone() + &state[place])
}

fn sum<'a, A: Arithmetic<Fr, Value: 'a>>(values: impl Iterator<Item = &'a A::Value>) -> A::Value {
    values.fold(Fr::ZERO.into(), |sum, value| sum + value)
}

/// The hash of one or more inputs.
pub fn hash<A: Arithmetic<Fr>>(ops: &mut A, inputs: &[A::Value]) -> A::Value {
    sponge::<A>(inputs, |state| NARROW.permute(ops, state))
}

/// The sponge, for any way to compute the permutation.
pub fn sponge<A: Arithmetic<Fr>>(
    inputs: &[A::Value],
    mut permute: impl FnMut([A::Value; 4]) -> [A::Value; 4],
) -> A::Value {
    let mut state = [Fr::ZERO, Fr::ZERO, Fr::ZERO, capacity(inputs.len())].map(A::Value::from);
    for block in inputs.chunks(RATE) {
        for (value, input) in state.iter_mut().zip(block) {
            *value = value.clone() + input;
        }
        state = permute(state);
    }
    state[0].clone()
}

/// The last element of the sponge's first state, for so many inputs.
pub fn capacity(inputs: usize) -> Fr {
    Fr::from((inputs as u128) << 64)
}
