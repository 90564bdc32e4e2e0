//! Poseidon2 of width 4 or 16, with one state in each lane. Its time does not depend on the states.

use super::field::{KernelField, Lanes, MAX_LANES, Packed};
use crate::{Kernels, tasks};

/// A task permutes this many vectors of states.
const VECTORS_PER_TASK: usize = 4;

/// The permutation with the S-box x^5, for one set of constants.
pub struct WidePoseidon2<F: KernelField, const WIDTH: usize> {
    kernels: Kernels,
    /// These are in the form of the kernels' packing.
    rounds: Vec<Vec<F::Raw>>,
    diagonal: [F::Raw; WIDTH],
}

impl<F: KernelField, const WIDTH: usize> WidePoseidon2<F, WIDTH> {
    /// A full round has `WIDTH` constants and a partial round one. The internal matrix is all ones,
    /// plus `diagonal`.
    pub fn new(kernels: Kernels, rounds: &[Vec<F>], diagonal: &[F; WIDTH]) -> Self {
        let ratio = with_lanes!(kernels, F, |lanes| lanes.radix_ratio());
        let raw = |constant: &F| (*constant * ratio).to_raw();
        let rounds = rounds.iter().map(|round| round.iter().map(raw).collect()).collect();
        Self { kernels, rounds, diagonal: diagonal.each_ref().map(raw) }
    }

    /// Permutes each state.
    #[inline(never)]
    pub fn permute(&self, states: &mut [[F; WIDTH]]) {
        with_lanes!(self.kernels, F, |lanes| self.permute_all(&lanes, states));
    }

    fn permute_all<P: Packed<Scalar = F>>(&self, lanes: &Lanes<P>, states: &mut [[F; WIDTH]]) {
        tasks::each(states.chunks_mut(VECTORS_PER_TASK * P::LANES), |states| {
            lanes.enter(
                #[inline(always)]
                || {
                    for states in states.chunks_mut(P::LANES) {
                        let (mut state, mut column) = ([lanes.zero; WIDTH], [F::ZERO; MAX_LANES]);
                        for (position, vector) in state.iter_mut().enumerate() {
                            column
                                .iter_mut()
                                .zip(&*states)
                                .for_each(|(to, from)| *to = from[position]);
                            *vector = lanes.load(&column);
                        }
                        self.rounds(lanes, &mut state);
                        for (position, &vector) in state.iter().enumerate() {
                            lanes.store(vector, &mut column);
                            states
                                .iter_mut()
                                .zip(&column)
                                .for_each(|(to, from)| to[position] = *from);
                        }
                    }
                },
            );
        });
    }

    #[inline(always)]
    fn rounds<P: Packed<Scalar = F>>(&self, lanes: &Lanes<P>, state: &mut [P; WIDTH]) {
        let mut diagonal = [lanes.zero; WIDTH];
        for (vector, entry) in diagonal.iter_mut().zip(&self.diagonal) {
            *vector = P::splat(lanes.isa, entry);
        }
        mix(lanes, state);
        for constants in &self.rounds {
            for (value, constant) in state.iter_mut().zip(constants) {
                let input = value.add(P::splat(lanes.isa, constant));
                *value = input.square().square().mul(input);
            }
            if constants.len() == WIDTH {
                mix(lanes, state);
                continue;
            }
            // The S-box's output comes last, so that the other additions need not wait for it.
            let mut sum = state[WIDTH - 1];
            for &value in state[..WIDTH - 1].iter().rev() {
                sum = sum.add(value);
            }
            for (value, &entry) in state.iter_mut().zip(&diagonal) {
                *value = value.mul(entry).add(sum);
            }
        }
    }
}

/// The external matrix: M4 on each group of four, and then, if there are more, each plus the sum of all.
fn mix<P: Packed, const WIDTH: usize>(lanes: &Lanes<P>, state: &mut [P; WIDTH]) {
    lanes.enter(
        #[inline(always)]
        || {
            for group in state.as_chunks_mut::<4>().0 {
                let [a, b, c, d] = *group;
                let (ab, cd) = (a.add(b), c.add(d));
                let (bbcd, abdd) = (b.add(b).add(cd), d.add(d).add(ab));
                let (twice_ab, twice_cd) = (ab.add(ab), cd.add(cd));
                let second = twice_ab.add(twice_ab).add(bbcd);
                let fourth = twice_cd.add(twice_cd).add(abdd);
                *group = [second.add(abdd), second, fourth.add(bbcd), fourth];
            }
            for place in 0..if WIDTH > 4 { 4 } else { 0 } {
                let mut sum = state[place];
                for &value in state[place..].iter().step_by(4).skip(1) {
                    sum = sum.add(value);
                }
                for value in state[place..].iter_mut().step_by(4) {
                    *value = value.add(sum);
                }
            }
        },
    );
}
