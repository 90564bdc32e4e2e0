//! Keccak-f with its state committed every six rounds.
//!
//! A round has degree 2 and its inverse degree 3. Four rounds forward from one committed state
//! (degree 16) must meet two rounds backward from the next (degree 9). Every step is a bijection,
//! so they meet only if the second state is six rounds after the first.

use super::graph::{Graph, Id};
use crate::hashes::keccak::{
    LANES, RHO_PI, ROUND_CONSTANTS, ROUNDS, along_row, column_parities, rotate_left, rounds,
    theta_rho_pi,
};
use crate::words::Words;

/// All 25 lanes of the permutation, each committed.
pub fn permute_in_segments(graph: &mut Graph, mut state: Vec<Id>) -> Vec<Id> {
    for start in (0..ROUNDS).step_by(6) {
        let after_four = rounds(graph, state, start..start + 4, LANES);
        let forward = theta_rho_pi(graph, &after_four);

        let hint = rounds(graph, after_four, start + 4..start + 6, LANES);
        state = hint.into_iter().map(|lane| graph.commit_hint(lane)).collect();

        let before_last_chi = undo_chi_iota(graph, &state, start + 5);
        let after_five = undo_theta_rho_pi(graph, &before_last_chi);
        for (forward, backward) in
            forward.into_iter().zip(undo_chi_iota(graph, &after_five, start + 4))
        {
            graph.constrain_equal(forward, backward);
        }
    }
    state
}

/// χ's inverse on a row is x0 = y0 + ¬y1·(y2 + ¬y3·y4).
fn undo_chi_iota(graph: &mut Graph, state: &[Id], round: usize) -> Vec<Id> {
    let mut state = state.to_vec();
    let constant = graph.fixed(ROUND_CONSTANTS[round]);
    state[0] = graph.sum(state[0], constant);
    let undo = |lane| {
        let y = [0, 1, 2, 3, 4].map(|steps| state[along_row(lane, steps)]);
        let inner = graph.chi(&y[2], &y[3], &y[4]);
        graph.chi(&y[0], &y[1], &inner)
    };
    (0..LANES).map(undo).collect()
}

/// θ multiplies the column parities by P = 1 + X + X⁴Z, modulo X⁵ + 1 and Z⁶⁴ + 1. P has order
/// 192, and its powers P^(2^k) have three terms each, so seven cheap products give P^191.
fn undo_theta_rho_pi(graph: &mut Graph, moved: &[Id]) -> Vec<Id> {
    let state: Vec<Id> =
        RHO_PI.iter().map(|&(bits, place)| graph.rotate(moved[place], bits)).collect();
    let mixed_parities = column_parities(graph, &state);
    let mut parities = mixed_parities;
    for power in [1, 2, 4, 8, 16, 32, 128] {
        parities = [0, 1, 2, 3, 4].map(|x| {
            let rotated = rotate_left(graph, &parities[(x + power) % 5], power);
            graph.xor3(&parities[x], &parities[(x + 4 * power) % 5], &rotated)
        });
    }
    // θ added one word to all five lanes of a column, so its parity changed by that word.
    let added = [0, 1, 2, 3, 4].map(|x| graph.sum(parities[x], mixed_parities[x]));
    (0..LANES).map(|lane| graph.sum(state[lane], added[lane % 5])).collect()
}
