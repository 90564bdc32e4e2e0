//! Steps 9 and 10: a proof of work, and the positions that it pays for.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ark_bn254::Fr;
use ark_ff::{FftField, Field};
use tacit_core::threads;
use tacit_core::transcript::Transcript;
use tacit_kernels::{Block, Kernels, tasks};

use crate::Scalar;
use crate::shape::Level;

const NONCES_PER_STEP: usize = 256;

pub fn holds(work: &[u8; 32], nonce: &[u8], bits: u32) -> bool {
    let digest = blake3::keyed_hash(work, &[&[0; 16], nonce].concat());
    u32::from_le_bytes(digest.as_bytes().as_chunks().0[0]).trailing_zeros() >= bits
}

/// The least nonce that holds, however many threads search. If a prover's randomness repeats, so must its
/// whole proof: other positions in the same trees would show more than the random slots hide.
pub fn search(kernels: Kernels, work: &[u8; 32], bits: u32) -> u32 {
    let (next, least) = (AtomicU64::new(0), AtomicU64::new(u32::MAX.into()));
    tasks::each(0..threads::count(), |_| {
        let mut digests = [[Block::ZERO; 3]; NONCES_PER_STEP];
        loop {
            let first = next.fetch_add(NONCES_PER_STEP as u64, Relaxed);
            if first > least.load(Relaxed) {
                return;
            }
            kernels.hash_seeds(&mut digests, &[Block::ZERO; NONCES_PER_STEP], work, first as u32);
            if let Some(place) =
                digests.iter().position(|digest| digest[0].low().trailing_zeros() >= bits)
            {
                least.fetch_min(first + place as u64, Relaxed);
            }
        }
    });
    least.into_inner() as u32
}

/// A level's positions, in rising order and with no repeats.
pub fn positions(transcript: &mut Transcript, level: Level) -> Vec<usize> {
    let mut words = vec![0u32; level.queries];
    transcript.fill_challenge("positions", bytemuck::cast_slice_mut(&mut words));
    let mut positions = Vec::from_iter(words.iter().map(|&word| word as usize % level.length));
    positions.sort_unstable();
    positions.dedup();
    positions
}

/// ω to the power of each position with its bits reversed.
pub fn points(level: Level, positions: &[usize]) -> Vec<Scalar> {
    let omega =
        Fr::get_root_of_unity(level.length as u64).expect("the limits keep a level within 2^24");
    let mut roots = Vec::from_iter(
        std::iter::successors(Some(omega), |root| Some(root.square()))
            .take(level.length.ilog2() as usize),
    );
    roots.reverse();
    let point = |&position: &usize| {
        let factors = roots.iter().enumerate().filter(|(bit, _)| position >> bit & 1 == 1);
        factors.fold(Scalar::ONE, |point, (_, &root)| point * root)
    };
    positions.iter().map(point).collect()
}
