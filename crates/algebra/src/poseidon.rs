//! circomlib's Poseidon over BN254's scalars.

use std::sync::OnceLock;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::Arithmetic;
use crate::grain::Grain;

/// The most inputs of one call.
pub const MAX_INPUTS: usize = 16;

const FULL_ROUNDS: usize = 8;
/// For 1 to 16 inputs.
const PARTIAL_ROUNDS: [usize; MAX_INPUTS] =
    [56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68];

struct Constants {
    rounds: Vec<Fr>,
    matrix: Vec<Fr>,
}

impl Constants {
    fn derive(width: usize, partial_rounds: usize) -> Self {
        let mut grain = Grain::new::<Fr>(width, FULL_ROUNDS, partial_rounds);
        let rounds = (0..(FULL_ROUNDS + partial_rounds) * width).map(|_| grain.element()).collect();
        let [xs, ys] =
            [(); 2].map(|()| Vec::from_iter((0..width).map(|_| grain.reduced_element::<Fr>())));
        let mut matrix: Vec<Fr> = xs.iter().flat_map(|x| ys.iter().map(move |y| x + y)).collect();
        ark_ff::batch_inversion(&mut matrix);
        Self { rounds, matrix }
    }
}

/// The hash of 1 to 16 inputs.
pub fn hash<A: Arithmetic<Fr>>(ops: &mut A, inputs: &[A::Value]) -> A::Value {
    static CONSTANTS: [OnceLock<Constants>; MAX_INPUTS] = [const { OnceLock::new() }; MAX_INPUTS];
    let (width, partial_rounds) = (inputs.len() + 1, PARTIAL_ROUNDS[inputs.len() - 1]);
    let constants =
        CONSTANTS[inputs.len() - 1].get_or_init(|| Constants::derive(width, partial_rounds));

    let mut state = [&[Fr::ZERO.into()], inputs].concat();
    for (round, round_constants) in constants.rounds.chunks(width).enumerate() {
        let is_partial = (FULL_ROUNDS / 2..FULL_ROUNDS / 2 + partial_rounds).contains(&round);
        state = state
            .into_iter()
            .zip(round_constants)
            .map(|(value, &constant)| value + constant)
            .collect();
        for value in &mut state[..if is_partial { 1 } else { width }] {
            *value = ops.fifth_power(value);
        }
        let mix = |row: &[Fr]| {
            state.iter().zip(row).fold(Fr::ZERO.into(), |sum: A::Value, (value, &entry)| {
                sum + &(value.clone() * entry)
            })
        };
        state = constants.matrix.chunks(width).map(mix).collect();
    }
    state.swap_remove(0)
}

/// The hash of one or more inputs: the first 16, then the hash so far with each further 15.
pub fn chain<A: Arithmetic<Fr>>(ops: &mut A, inputs: &[A::Value]) -> A::Value {
    let (first, rest) = inputs.split_at(inputs.len().min(MAX_INPUTS));
    let start = hash(ops, first);
    rest.chunks(MAX_INPUTS - 1).fold(start, |so_far, next| hash(ops, &[&[so_far], next].concat()))
}
