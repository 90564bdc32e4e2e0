//! Poseidon2 of width 4 over BN254's scalars, and the sponge of Noir and Barretenberg.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};

use crate::Arithmetic;
use crate::grain::Grain;

const FULL_ROUNDS: usize = 8;
const PARTIAL_ROUNDS: usize = 56;
const RATE: usize = 3;
const EXTERNAL_MATRIX: [[u8; 4]; 4] = [[5, 7, 1, 3], [4, 6, 1, 1], [1, 3, 5, 7], [1, 1, 4, 6]];

/// The authors draw diagonals for the internal matrix until its first eight powers have
/// irreducible minimal polynomials. This many draws fail first.
const REFUSED_DIAGONALS: usize = 4;

struct Constants {
    /// Four for each full round, and one for each partial round.
    rounds: Vec<Vec<Fr>>,
    /// The internal matrix is all ones, plus this diagonal.
    diagonal: [Fr; 4],
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let mut grain = Grain::new::<Fr>(4, FULL_ROUNDS, PARTIAL_ROUNDS);
    let counts =
        [[4; FULL_ROUNDS / 2].as_slice(), &[1; PARTIAL_ROUNDS], &[4; FULL_ROUNDS / 2]].concat();
    let rounds =
        counts.into_iter().map(|count| (0..count).map(|_| grain.element()).collect()).collect();
    let mut diagonals =
        std::iter::repeat_with(|| [(); 4].map(|()| grain.reduced_element::<Fr>() - Fr::ONE));
    Constants { rounds, diagonal: diagonals.nth(REFUSED_DIAGONALS).expect("the draws never end") }
});

/// The permutation.
pub fn permute<A: Arithmetic<Fr>>(ops: &mut A, state: [A::Value; 4]) -> [A::Value; 4] {
    let external = |state: &[A::Value; 4]| {
        EXTERNAL_MATRIX.map(|row| {
            state.iter().zip(row).fold(Fr::ZERO.into(), |sum: A::Value, (value, entry)| {
                sum + &(value.clone() * Fr::from(entry))
            })
        })
    };
    let mut state = external(&state);
    for constants in &CONSTANTS.rounds {
        for (value, &constant) in state.iter_mut().zip(constants) {
            *value = ops.fifth_power(&(value.clone() + constant));
        }
        state = if constants.len() == 4 {
            external(&state)
        } else {
            let sum = state[0].clone() + &state[1] + &state[2] + &state[3];
            std::array::from_fn(|i| state[i].clone() * CONSTANTS.diagonal[i] + &sum)
        };
    }
    state
}

/// The hash of one or more inputs. The capacity starts as their count times 2^64.
pub fn hash<A: Arithmetic<Fr>>(ops: &mut A, inputs: &[A::Value]) -> A::Value {
    let mut state =
        [Fr::ZERO, Fr::ZERO, Fr::ZERO, Fr::from((inputs.len() as u128) << 64)].map(A::Value::from);
    for block in inputs.chunks(RATE) {
        for (value, input) in state.iter_mut().zip(block) {
            *value = value.clone() + input;
        }
        state = permute(ops, state);
    }
    state[0].clone()
}
