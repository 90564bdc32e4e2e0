//! FAEST's universal hash of a column, which shows that all repetitions were corrected to one u.
//!
//! The column's last 144 bits are a mask. With y0 and y1 the Horner sums of the rest, as 128-bit
//! blocks at s and as 64-bit blocks at t, the hash is the first 144 bits of
//! (r0·y0 + r1·y1 ‖ r2·y0 + r3·y1), plus the mask. It is linear, so it commutes with q = v + u·Δ.

use std::ops::Range;

use tacit_core::progress;
use tacit_core::transcript::Transcript;
use tacit_kernels::{Block, Kernels, SecretBuffer};

pub use crate::layout::HASH_BYTES;
use crate::matrix::{MAX_CHUNK_BLOCKS, Matrix};
use crate::{Layout, threads};

pub type Hash = [u8; HASH_BYTES];

/// What some blocks of a column add to its hash: y0, y1, and the two blocks of the mask.
type Sums = [Block; 4];

pub struct ColumnHash {
    kernels: Kernels,
    layout: Layout,
    r: [Block; 4],
    s: Block,
    t: u64,
    /// The Horner weights of the last blocks before the mask.
    s_powers: [Block; MAX_CHUNK_BLOCKS],
    t_powers: [Block; MAX_CHUNK_BLOCKS],
}

impl ColumnHash {
    pub fn draw(transcript: &mut Transcript, kernels: Kernels, layout: Layout) -> Self {
        let key: [u8; 88] = transcript.challenge("consistency key");
        let [r @ .., s]: [Block; 5] = bytemuck::pod_read_unaligned(&key[..80]);
        let t = bytemuck::pod_read_unaligned(&key[80..]);
        let mut s_powers = [Block::ZERO; MAX_CHUNK_BLOCKS];
        let mut t_powers = [Block::ZERO; MAX_CHUNK_BLOCKS];
        let (mut s_power, mut t_power) = (Block::ONE, 1);
        for index in (0..MAX_CHUNK_BLOCKS).rev().take(layout.hashed_blocks()) {
            let next_t_power = kernels.mul_64(t_power, t);
            (s_powers[index], t_powers[index]) =
                (s_power, Block::from_halves(next_t_power, t_power));
            (s_power, t_power) = (kernels.mul(s_power, s), kernels.mul_64(next_t_power, t));
        }
        Self { kernels, layout, r, s, t, s_powers, t_powers }
    }

    /// The hash of one whole column.
    pub fn of_column(&self, column: &[Block]) -> Hash {
        let mut sums = SecretBuffer::zeroed(1);
        for (start, piece) in (0..).step_by(MAX_CHUNK_BLOCKS).zip(column.chunks(MAX_CHUNK_BLOCKS)) {
            self.add_piece(&mut sums, piece, piece.len(), start..start + piece.len());
        }
        self.finish(sums[0])
    }

    /// The hash of each of a matrix's 128 columns.
    pub fn of_matrix(&self, matrix: &Matrix<'_>) -> Vec<Hash> {
        let chunks = matrix.chunks;
        let is_threaded = self.layout.is_threaded();
        progress::expect(chunks.count());
        let parts =
            threads::map(is_threaded, threads::ranges(is_threaded, chunks.count()), |run| {
                let mut sums = SecretBuffer::zeroed(128);
                let mut columns = matrix.columns();
                for chunk in run {
                    self.add_piece(
                        &mut sums,
                        columns.chunk(chunk),
                        chunks.stride,
                        chunks.range(chunk),
                    );
                    progress::advance(1);
                }
                sums
            });
        let total = |column: usize| {
            std::array::from_fn(|i| {
                parts
                    .iter()
                    .fold(Block::ZERO, |sum, part: &SecretBuffer<Sums>| sum ^ part[column][i])
            })
        };
        (0..128).map(|column| self.finish(total(column))).collect()
    }

    /// Adds `blocks` of some columns, a stride apart, to their sums.
    fn add_piece(&self, sums: &mut [Sums], columns: &[Block], stride: usize, blocks: Range<usize>) {
        let kernels = self.kernels;
        let mask_start = self.layout.hashed_blocks();
        let hashed = mask_start.min(blocks.end).saturating_sub(blocks.start);
        let blocks_after = mask_start.saturating_sub(blocks.end);
        let s_shift = power(self.s, blocks_after, Block::ONE, |a, b| kernels.mul(a, b));
        let t_shift = power(self.t, 2 * blocks_after, 1, |a, b| kernels.mul_64(a, b));
        let s_powers = &self.s_powers[MAX_CHUNK_BLOCKS - hashed..];
        let t_powers = &self.t_powers[MAX_CHUNK_BLOCKS - hashed..];

        for ([y0, y1, mask @ ..], column) in sums.iter_mut().zip(columns.chunks(stride)) {
            *y0 ^= kernels.mul(kernels.dot(&column[..hashed], s_powers), s_shift);
            *y1 ^= Block::from_halves(
                kernels.mul_64(kernels.dot_64(&column[..hashed], t_powers), t_shift),
                0,
            );
            for (block, mask) in (mask_start..).zip(mask) {
                if blocks.contains(&block) {
                    *mask = column[block - blocks.start];
                }
            }
        }
    }

    fn finish(&self, [y0, y1, mask @ ..]: Sums) -> Hash {
        let halves =
            [0, 1].map(|half| self.kernels.dot(&[y0, y1], &self.r[2 * half..][..2]) ^ mask[half]);
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&halves)[..HASH_BYTES])
    }
}

/// Square and multiply, for a public exponent.
pub fn power<T: Copy>(base: T, exponent: usize, one: T, mul: impl Fn(T, T) -> T) -> T {
    (0..usize::BITS - exponent.leading_zeros()).rev().fold(one, |result, bit| {
        let squared = mul(result, result);
        if exponent >> bit & 1 == 1 { mul(squared, base) } else { squared }
    })
}
