//! Keccak-f\[1600\] and its sponge, in the names of FIPS 202. Lane (x, y) has index x + 5y.

use std::ops::Range;

use crate::words::Words;

/// The rounds of one permutation.
pub const ROUNDS: usize = 24;
/// The lanes of the state.
pub const LANES: usize = 25;
/// The bytes of message in one block, for a 256-bit digest.
pub const RATE_BYTES: usize = 136;

/// The constants of ι, from the standard's shift register.
pub const ROUND_CONSTANTS: [u64; ROUNDS] = {
    let (mut constants, mut register, mut step) = ([0; ROUNDS], 1u8, 0);
    while step < 7 * ROUNDS {
        constants[step / 7] |= (register as u64 & 1) << ((1 << (step % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        step += 1;
    }
    constants
};

/// For each lane, how far ρ rotates it left and where π puts it.
pub const RHO_PI: [(usize, usize); LANES] = {
    let (mut moves, mut x, mut y, mut t) = ([(0, 0); LANES], 1, 0, 0);
    while t < 24 {
        let (to_x, to_y) = (y, (2 * x + 3 * y) % 5);
        moves[x + 5 * y] = ((t + 1) * (t + 2) / 2 % 64, to_x + 5 * to_y);
        (x, y, t) = (to_x, to_y, t + 1);
    }
    moves
};

/// The bytes that follow a message: `domain` is 0x06 for SHA-3 and 0x01 for Ethereum's Keccak.
pub fn padding(length: usize, domain: u8) -> Vec<u8> {
    let count = RATE_BYTES - length % RATE_BYTES;
    let mut padding = vec![0; count];
    padding[0] = domain;
    padding[count - 1] |= 0x80;
    padding
}

/// Adds a block to the state and permutes it, giving the first `wanted` lanes.
pub fn absorb<W: Words>(
    ops: &mut W,
    state: &[W::Word],
    block: &[W::Word],
    wanted: usize,
) -> Vec<W::Word> {
    let mut state = state.to_vec();
    for (lane, word) in state.iter_mut().zip(block) {
        *lane = ops.xor(lane, word);
    }
    match ops.keccak_f(&state) {
        Some(permuted) => permuted[..wanted].to_vec(),
        None => rounds(ops, state, 0..ROUNDS, wanted),
    }
}

/// The first `wanted` lanes after the rounds in `range`.
pub fn rounds<W: Words>(
    ops: &mut W,
    mut state: Vec<W::Word>,
    range: Range<usize>,
    wanted: usize,
) -> Vec<W::Word> {
    for round in range.clone() {
        let lanes = if round + 1 == range.end { wanted } else { LANES };
        let mixed = theta_rho_pi(ops, &state);
        state = (0..lanes).map(|lane| chi_iota(ops, &mixed, lane, round)).collect();
    }
    state
}

/// The linear part of a round.
pub fn theta_rho_pi<W: Words>(ops: &mut W, state: &[W::Word]) -> Vec<W::Word> {
    let parities = column_parities(ops, state);
    let mut moved = state.to_vec();
    for x in 0..5 {
        let rotated = rotate_left(ops, &parities[(x + 1) % 5], 1);
        let column = [0, 1, 2, 3, 4].map(|y| &state[x + 5 * y]);
        for (y, lane) in ops.xor3_each(column, &parities[(x + 4) % 5], &rotated).iter().enumerate()
        {
            let (bits, destination) = RHO_PI[x + 5 * y];
            moved[destination] = rotate_left(ops, lane, bits);
        }
    }
    moved
}

/// For each x, the XOR of its five lanes.
pub fn column_parities<W: Words>(ops: &mut W, state: &[W::Word]) -> [W::Word; 5] {
    [0, 1, 2, 3, 4].map(|x| {
        let three = ops.xor3(&state[x], &state[x + 5], &state[x + 10]);
        ops.xor3(&three, &state[x + 15], &state[x + 20])
    })
}

/// Rotates a lane towards its high end.
pub fn rotate_left<W: Words>(ops: &mut W, lane: &W::Word, bits: usize) -> W::Word {
    ops.rotate_right(lane, (64 - bits % 64) % 64)
}

/// The lane `steps` further along the row of `lane`.
pub fn along_row(lane: usize, steps: usize) -> usize {
    lane - lane % 5 + (lane + steps) % 5
}

/// The constant goes in before χ, so that each lane of the result is χ's own output.
fn chi_iota<W: Words>(ops: &mut W, state: &[W::Word], lane: usize, round: usize) -> W::Word {
    let constant = ops.constant(if lane == 0 { ROUND_CONSTANTS[round] } else { 0 }, 64);
    let first = ops.xor(&state[lane], &constant);
    ops.chi(&first, &state[along_row(lane, 1)], &state[along_row(lane, 2)])
}
