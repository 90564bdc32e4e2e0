//! The VOLE matrix: the prover's V, or the verifier's Q. It has 128 columns, and row x is the
//! field element v_x or q_x = v_x + u_x·Δ.
//!
//! It is made in chunks of rows, a column at a time. Chunks are kept up to a budget, and the rest
//! are made again from the seeds each time they are read.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use tacit_core::{memory, progress};
use tacit_kernels::{Block, Kernels, SecretBuffer, TILE_BLOCKS, TILE_ROWS, helpers};

use crate::source::Source;
use crate::{Layout, threads};

/// A chunk has up to 16,384 rows, 256 KiB, so that it stays in the second-level cache.
pub const MAX_CHUNK_BLOCKS: usize = 128;
/// The stream kernel is at its best on multiples of this.
const SPAN_BLOCKS: usize = 32;
/// What the stored chunks, u and the witness take together, unless the last two alone take more.
const WORKING_BYTES: usize = 208 << 20;
/// A matrix of up to this size is kept whole, if that takes only one part in so many of the free memory.
const LARGEST_KEPT_BYTES: u64 = 512 << 20;
const SHARE_OF_MEMORY: usize = 16;
/// Tasks are listed for this many chunks at a time.
const CHUNKS_AT_ONCE: usize = 256;
const WINDOW_TILES: usize = 8;

/// The most bytes of chunks that are kept. Keeping all saves a third of the time, and keeping some saves little.
pub fn budget(layout: Layout) -> usize {
    let (whole, bounded) =
        (whole_bytes(layout), WORKING_BYTES.saturating_sub(2 * layout.column_bytes()));
    let is_worth_keeping = (bounded as u64..=LARGEST_KEPT_BYTES).contains(&whole);
    if is_worth_keeping && memory::room_for(SHARE_OF_MEMORY, whole) == SHARE_OF_MEMORY {
        usize::MAX
    } else {
        bounded
    }
}

pub fn stored_bytes(layout: Layout) -> u64 {
    whole_bytes(layout).min(budget(layout) as u64)
}

fn whole_bytes(layout: Layout) -> u64 {
    128 * 16 * layout.column_blocks() as u64
}

/// Where the prover wants the sums of its streams.
pub struct Sums<'a> {
    /// The first repetition's.
    pub u: &'a mut [Block],
    /// Each later one's plus u, end to end.
    pub corrections: &'a mut [u8],
}

/// How the rows are cut into chunks.
#[derive(Clone, Copy)]
pub struct Chunks {
    total_blocks: usize,
    blocks: usize,
    /// From one column of a chunk to the next: an odd number of cache lines, so that the 128
    /// columns spread over the cache's sets.
    pub stride: usize,
}

impl Chunks {
    fn new(layout: Layout) -> Self {
        let total_blocks = layout.column_blocks();
        let even_share = total_blocks.div_ceil(total_blocks.div_ceil(MAX_CHUNK_BLOCKS));
        let blocks = even_share.next_multiple_of(SPAN_BLOCKS).min(total_blocks);
        Self { total_blocks, blocks, stride: blocks | TILE_BLOCKS }
    }

    pub fn count(self) -> usize {
        self.total_blocks.div_ceil(self.blocks)
    }

    /// The blocks of each column that a chunk holds.
    pub fn range(self, chunk: usize) -> Range<usize> {
        chunk * self.blocks..self.total_blocks.min((chunk + 1) * self.blocks)
    }

    fn size(self) -> usize {
        128 * self.stride
    }
}

pub struct Matrix<'a> {
    source: Source<'a>,
    pub chunks: Chunks,
    stored: SecretBuffer<Block>,
}

impl<'a> Matrix<'a> {
    /// Makes the chunks that fit `budget` bytes. The prover passes `sums`, which take a pass over the other
    /// chunks too.
    pub fn generate(source: Source<'a>, budget: usize, sums: Option<Sums<'_>>) -> Self {
        let (layout, chunks) = (source.layout, Chunks::new(source.layout));
        let stored_chunks = chunks.count().min(budget / (16 * chunks.size()));
        let mut stored = SecretBuffer::zeroed(stored_chunks * chunks.size());
        let chunk_count = if sums.is_some() { chunks.count() } else { stored_chunks };
        let Sums { u, corrections } = sums.unwrap_or(Sums { u: &mut [], corrections: &mut [] });
        let columns =
            [cast_slice_mut(u)].into_iter().chain(corrections.chunks_mut(layout.column_bytes()));
        let mut columns =
            Vec::from_iter(columns.map(|column| column.chunks_mut(16 * chunks.blocks)));
        let mut storage = stored.chunks_mut(chunks.size());

        progress::expect(chunk_count * layout.profile.repetition_count());
        for first in (0..chunk_count).step_by(CHUNKS_AT_ONCE) {
            let wave = first..chunk_count.min(first + CHUNKS_AT_ONCE);
            let pieces = |_| {
                Vec::from_iter(columns.iter_mut().map(|pieces| pieces.next().unwrap_or_default()))
            };
            let mut sums = Vec::from_iter(wave.clone().map(pieces));
            let mut tasks = Vec::new();
            for (chunk, sums) in wave.zip(&mut sums) {
                let (mut unclaimed, mut sums) = (storage.next(), sums.iter_mut());
                for repetition in layout.profile.repetitions() {
                    let columns = unclaimed
                        .as_mut()
                        .and_then(|rest| rest.split_off_mut(..repetition.depth * chunks.stride));
                    tasks.push((chunks.range(chunk), repetition, columns, sums.next()));
                }
            }
            if helpers::team_size().is_some() {
                source.make_with_helpers(chunks.stride, tasks);
            } else {
                threads::map(layout.is_threaded(), tasks, |piece| {
                    source.make(chunks.stride, piece)
                });
            }
            threads::map(layout.is_threaded(), sums, |mut sums| {
                let (u, others) = sums.split_first_mut().expect("there is a repetition");
                for other in others {
                    other.iter_mut().zip(u.iter()).for_each(|(byte, mask)| *byte ^= mask);
                }
            });
        }
        Self { source, chunks, stored }
    }

    pub fn kernels(&self) -> Kernels {
        self.source.kernels
    }

    pub fn layout(&self) -> Layout {
        self.source.layout
    }

    pub fn columns(&self) -> Columns<'_> {
        Columns { matrix: self, remade: [None, None] }
    }

    /// Reads rows, each multiplied by `factor` if there is one.
    pub fn rows(&self, factor: Option<Block>) -> Rows<'_> {
        let tiles = WINDOW_TILES.min(self.chunks.total_blocks / TILE_BLOCKS);
        Rows {
            columns: self.columns(),
            factor,
            window: SecretBuffer::zeroed(tiles * TILE_ROWS),
            held: 0..0,
        }
    }
}

/// Reads a matrix a chunk at a time.
pub struct Columns<'a> {
    matrix: &'a Matrix<'a>,
    /// The last even and odd chunks made again: a reader may step back across a boundary.
    remade: [Option<(usize, SecretBuffer<Block>)>; 2],
}

impl Columns<'_> {
    /// The 128 columns of a chunk, a stride apart.
    pub fn chunk(&mut self, chunk: usize) -> &[Block] {
        let Matrix { source, chunks, stored } = self.matrix;
        if let Some(columns) = stored.get(chunk * chunks.size()..(chunk + 1) * chunks.size()) {
            return columns;
        }
        let (held, columns) = self.remade[chunk % 2]
            .get_or_insert_with(|| (usize::MAX, SecretBuffer::zeroed(chunks.size())));
        if std::mem::replace(held, chunk) != chunk {
            let blocks = chunks.range(chunk);
            let mut sum = SecretBuffer::zeroed(blocks.len());
            for repetition in source.layout.profile.repetitions() {
                let columns = &mut columns[repetition.first_bit * chunks.stride..]
                    [..repetition.depth * chunks.stride];
                source.fill(repetition, blocks.start, columns, &mut sum);
            }
        }
        columns
    }
}

/// Reads a matrix as field elements, at its best when the rows come in order.
pub struct Rows<'a> {
    columns: Columns<'a>,
    factor: Option<Block>,
    window: SecretBuffer<Block>,
    held: Range<usize>,
}

impl Rows<'_> {
    /// Up to a tile's worth of rows, from `start`.
    #[inline]
    pub fn get(&mut self, start: usize, count: usize) -> &[Block] {
        if start < self.held.start || start + count > self.held.end {
            self.move_window(start / TILE_ROWS);
        }
        &self.window[start - self.held.start..][..count]
    }

    fn move_window(&mut self, first_tile: usize) {
        let kernels = self.columns.matrix.kernels();
        let chunks = self.columns.matrix.chunks;
        let (tiles, _) = self.window.as_chunks_mut::<TILE_ROWS>();
        let end_tile = (first_tile + tiles.len()).min(chunks.total_blocks / TILE_BLOCKS);
        // A read that runs off the window's end starts in its last tile, which need not be redone.
        let kept = usize::from(self.held.end == (first_tile + 1) * TILE_ROWS);
        if kept == 1 {
            let last = self.held.len() / TILE_ROWS - 1;
            tiles.copy_within(last..=last, 0);
        }
        for (tile, rows) in (first_tile..end_tile).zip(tiles).skip(kept) {
            let block = tile * TILE_BLOCKS;
            let columns = self.columns.chunk(block / chunks.blocks);
            kernels.transpose(rows, &columns[block % chunks.blocks..], chunks.stride);
            if let Some(factor) = self.factor {
                kernels.scale(rows, factor);
            }
        }
        self.held = first_tile * TILE_ROWS..end_tile * TILE_ROWS;
    }
}
