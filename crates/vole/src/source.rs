//! The seeds that the VOLE matrix is made from, and the making of its pieces.

use std::ops::Range;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use tacit_core::progress;
use tacit_kernels::{Block, Kernels, SecretBuffer, helpers, wipe};

use crate::Layout;
use crate::matrix::MAX_CHUNK_BLOCKS;
use crate::profile::Repetition;

/// Repetition i draws its streams at tweak 2^31 + i, above the tweak of every tree node.
const FIRST_STREAM_TWEAK: u64 = 1 << 31;

/// What the matrix is made from.
pub struct Source<'a> {
    pub kernels: Kernels,
    pub layout: Layout,
    iv: Block,
    /// The seeds of each repetition. Seed j is at j ⊕ Δ_i, which puts the one that the verifier
    /// lacks at 0, where it enters no column.
    seeds: Vec<SecretBuffer<Block>>,
    /// Zero for the prover.
    delta: u128,
    /// The verifier's c_i, for each repetition after the first.
    corrections: Vec<&'a [u8]>,
}

impl<'a> Source<'a> {
    pub fn new(
        kernels: Kernels,
        layout: Layout,
        iv: Block,
        leaf_seeds: &[Block],
        delta: u128,
        corrections: Vec<&'a [u8]>,
    ) -> Self {
        let gather = |repetition: Repetition| {
            let mut seeds = SecretBuffer::zeroed(1 << repetition.depth);
            let hidden = repetition.hidden_seed(delta);
            for (place, seed) in seeds.iter_mut().enumerate() {
                *seed = leaf_seeds[layout.profile.leaf(repetition.index, place ^ hidden)];
            }
            seeds
        };
        Self {
            kernels,
            layout,
            iv,
            seeds: layout.profile.repetitions().map(gather).collect(),
            delta,
            corrections,
        }
    }

    fn base(&self, repetition: Repetition) -> Block {
        self.iv ^ Block::from_halves(0, FIRST_STREAM_TWEAK + repetition.index as u64)
    }

    /// Fills one repetition's `columns` from block `first` on, and for the prover `sum` with u_i.
    pub fn fill(
        &self,
        repetition: Repetition,
        first: usize,
        columns: &mut [Block],
        sum: &mut [Block],
    ) {
        let (stride, seeds) = (columns.len() / repetition.depth, &self.seeds[repetition.index]);
        self.kernels.fold_streams(sum, columns, stride, seeds, self.base(repetition), first as u64);
        self.correct(repetition, first, columns, sum);
    }

    /// Adds the repetition's correction to the verifier's columns, in the room of `sum`.
    fn correct(
        &self,
        repetition: Repetition,
        first: usize,
        columns: &mut [Block],
        sum: &mut [Block],
    ) {
        let stride = columns.len() / repetition.depth;
        if let Some(correction) =
            repetition.index.checked_sub(1).and_then(|index| self.corrections.get(index))
        {
            let aligned: &mut [u8] = cast_slice_mut(sum);
            let length = aligned.len().min(correction.len() - 16 * first);
            aligned[..length].copy_from_slice(&correction[16 * first..][..length]);
            for (bit, column) in (repetition.first_bit..).zip(columns.chunks_mut(stride)) {
                if self.delta >> bit & 1 == 1 {
                    self.kernels.xor_assign(&mut column[..sum.len()], sum);
                }
            }
        }
    }
}

/// The blocks of one repetition in one chunk, with the room for its columns and its sum, where those are kept.
pub type Piece<'a, 'b> =
    (Range<usize>, Repetition, Option<&'a mut [Block]>, Option<&'a mut &'b mut [u8]>);

impl Source<'_> {
    pub fn make(&self, stride: usize, (blocks, repetition, columns, place): Piece<'_, '_>) {
        let mut spare = None;
        let columns = columns
            .unwrap_or_else(|| spare.insert(SecretBuffer::zeroed(repetition.depth * stride)));
        let mut sum = [Block::ZERO; MAX_CHUNK_BLOCKS];
        self.fill(repetition, blocks.start, columns, &mut sum[..blocks.len()]);
        place.into_iter().for_each(|place| place.copy_from_slice(&cast_slice(&sum)[..place.len()]));
        wipe(&mut sum[..blocks.len()]);
        progress::advance(1);
    }

    /// As [`Self::make`] for each, with the helpers' share of the streams.
    pub fn make_with_helpers(&self, stride: usize, mut pieces: Vec<Piece<'_, '_>>) {
        // Its result is the sum, and then the columns.
        let task: helpers::Task = |job| {
            let [first, length, stride] = bytemuck::pod_read_unaligned::<[usize; 3]>(job[0]);
            let (base, seeds) = (bytemuck::pod_read_unaligned(job[1]), cast_slice(job[2]));
            let mut bytes =
                SecretBuffer::zeroed(16 * (length + seeds.len().ilog2() as usize * stride));
            let (sum, columns) = cast_slice_mut(&mut bytes).split_at_mut(length);
            Kernels::fastest().fold_streams(sum, columns, stride, seeds, base, first as u64);
            bytes
        };
        let heads = Vec::from_iter(pieces.iter().map(|&(ref blocks, repetition, ..)| {
            (
                [blocks.start, blocks.len(), stride],
                self.base(repetition),
                &self.seeds[repetition.index],
            )
        }));
        let jobs = heads
            .iter()
            .map(|(sizes, base, seeds)| vec![bytes_of(sizes), bytes_of(base), cast_slice(seeds)]);
        helpers::share(task, &Vec::from_iter(jobs), &mut |piece, bytes| {
            let (blocks, repetition, columns, place) = &mut pieces[piece];
            place.iter_mut().for_each(|place| place.copy_from_slice(&bytes[..place.len()]));
            if let Some(columns) = columns {
                columns.copy_from_slice(&cast_slice(bytes)[blocks.len()..]);
                let room = &mut [Block::ZERO; MAX_CHUNK_BLOCKS][..blocks.len()];
                self.correct(*repetition, blocks.start, columns, room);
            }
            progress::advance(1);
        });
    }
}
