//! circomlib's MiMC7 and MiMCSponge over BN254's scalars.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, PrimeField};
use sha3::{Digest, Keccak256};

use crate::Arithmetic;

static MIMC7: LazyLock<Vec<Fr>> = LazyLock::new(|| constants("mimc", 91));
static SPONGE: LazyLock<Vec<Fr>> =
    LazyLock::new(|| [constants("mimcsponge", 219), vec![Fr::ZERO]].concat());

/// Zero, then the chain of Keccak-256 hashes of the seed from its second link on.
fn constants(seed: &str, count: usize) -> Vec<Fr> {
    let links =
        std::iter::successors(Some(Keccak256::digest(seed)), |link| Some(Keccak256::digest(link)));
    [Fr::ZERO]
        .into_iter()
        .chain(links.skip(1).map(|link| Fr::from_be_bytes_mod_order(&link)))
        .take(count)
        .collect()
}

/// The MiMC7 cipher, whose known answers test the rounds.
pub fn mimc7<A: Arithmetic<Fr>>(ops: &mut A, x: &A::Value, key: &A::Value) -> A::Value {
    mimc7_rounds_plus(ops, x, key, key)
}

/// The rounds of MiMC7, plus `addend`.
fn mimc7_rounds_plus<A: Arithmetic<Fr>>(
    ops: &mut A,
    x: &A::Value,
    key: &A::Value,
    addend: &A::Value,
) -> A::Value {
    MIMC7.iter().enumerate().fold(x.clone(), |x, (round, &constant)| {
        let base = x + key + constant;
        let square = ops.mul(&base, &base);
        let fourth = ops.mul(&square, &square);
        let sixth = ops.mul(&fourth, &square);
        if round + 1 < MIMC7.len() {
            ops.mul(&sixth, &base)
        } else {
            ops.mul_add(&sixth, &base, addend)
        }
    })
}

/// MiMC7 as a hash of any number of inputs.
pub fn mimc7_hash<A: Arithmetic<Fr>>(ops: &mut A, inputs: &[A::Value], key: &A::Value) -> A::Value {
    inputs.iter().fold(key.clone(), |so_far, input| {
        mimc7_rounds_plus(ops, input, &so_far, &(so_far.clone() + &so_far + input))
    })
}

/// The Feistel permutation under MiMCSponge.
pub fn feistel<A: Arithmetic<Fr>>(
    ops: &mut A,
    halves: [A::Value; 2],
    key: &A::Value,
) -> [A::Value; 2] {
    let [left, right] = SPONGE.iter().fold(halves, |[left, right], &constant| {
        let base = left.clone() + key + constant;
        let square = ops.mul(&base, &base);
        let fourth = ops.mul(&square, &square);
        [ops.mul_add(&fourth, &base, &right), left]
    });
    // The last round does not swap.
    [right, left]
}

/// The first `outputs` outputs of MiMCSponge.
pub fn sponge<A: Arithmetic<Fr>>(
    ops: &mut A,
    inputs: &[A::Value],
    key: &A::Value,
    outputs: usize,
) -> Vec<A::Value> {
    let empty = [Fr::ZERO; 2].map(A::Value::from);
    let mut state =
        inputs.iter().fold(empty, |[left, right], input| feistel(ops, [left + input, right], key));
    let squeeze = |output| {
        if output > 0 {
            state = feistel(ops, state.clone(), key);
        }
        state[0].clone()
    };
    (0..outputs).map(squeeze).collect()
}
