//! Turns 128 columns of bits into rows of 128 bits.

use crate::Block;

/// The blocks of each column that one call reads.
pub const TILE_BLOCKS: usize = 4;
/// The rows that one call writes.
pub const TILE_ROWS: usize = 128 * TILE_BLOCKS;

kernels! {
    /// Sets bit c of `rows[r]` to bit r of the column that starts at `columns[c * stride]`.
    pub fn transpose(rows: &mut [Block; TILE_ROWS], columns: &[Block], stride: usize) {
        assert!(columns.len() >= 127 * stride + TILE_BLOCKS);
    }
}

mod portable {
    use super::TILE_ROWS;
    use crate::Block;

    pub fn transpose(rows: &mut [Block; TILE_ROWS], columns: &[Block], stride: usize) {
        for (block, square) in rows.chunks_exact_mut(128).enumerate() {
            for (column, row) in square.iter_mut().enumerate() {
                *row = columns[column * stride + block];
            }
            // Swap the off-diagonal quarters of ever smaller squares.
            for size in [64, 32, 16, 8, 4, 2, 1] {
                let low_parts = u128::MAX / ((1 << size) + 1);
                for upper in (0..128).filter(|row| row & size == 0) {
                    let swapped =
                        (square[upper].bits() >> size ^ square[upper + size].bits()) & low_parts;
                    square[upper] ^= Block::new(swapped << size);
                    square[upper + size] ^= Block::new(swapped);
                }
            }
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
mod vector {
    use super::{TILE_BLOCKS, TILE_ROWS};
    use crate::Block;
    use crate::simd::{Simd, prefetch};

    const PREFETCH_TILES: usize = 2;

    /// Each lane transposes its own square: first 8×8 bits at a time, then 16×16 bytes.
    #[inline(always)]
    pub fn transpose<S: Simd>(
        s: S,
        rows: &mut [Block; TILE_ROWS],
        columns: &[Block],
        stride: usize,
    ) {
        // Byte b of `bytes[r][g]` holds columns 8g to 8g + 7 of row 8b + r.
        let mut bytes = [[s.zero(); 16]; 8];
        for block in (0..TILE_BLOCKS).step_by(S::LANES) {
            for group in 0..16 {
                let mut bits = [s.zero(); 8];
                for i in 0..8 {
                    let column = &columns[(8 * group + i) * stride + block..];
                    // Readers take tiles in order, in more streams than the processor follows by itself.
                    prefetch(column.as_ptr().wrapping_add(PREFETCH_TILES * TILE_BLOCKS));
                    bits[i] = s.load(column);
                }
                swap_quarters::<S, 4>(s, &mut bits, 0x0f0f_0f0f);
                swap_quarters::<S, 2>(s, &mut bits, 0x3333_3333);
                swap_quarters::<S, 1>(s, &mut bits, 0x5555_5555);
                for r in 0..8 {
                    bytes[r][group] = bits[r];
                }
            }
            for r in 0..8 {
                let transposed = riffle(s, riffle(s, riffle(s, riffle(s, bytes[r]))));
                for b in 0..16 {
                    s.scatter(transposed[b], &mut rows[128 * block + 8 * b + r..], 128);
                }
            }
        }
        bytes = [[s.zero(); 16]; 8];
        zeroize::optimization_barrier(&bytes);
    }

    #[inline(always)]
    fn swap_quarters<S: Simd, const SIZE: usize>(s: S, bits: &mut [S::Vector; 8], low_parts: u32) {
        for upper in 0..8 {
            if upper & SIZE == 0 {
                let differences =
                    s.xor(s.shift_right_32(bits[upper], SIZE as i32), bits[upper | SIZE]);
                let swapped = s.and(differences, s.splat_32(low_parts));
                bits[upper] = s.xor(bits[upper], s.shift_left_32(swapped, SIZE as i32));
                bits[upper | SIZE] = s.xor(bits[upper | SIZE], swapped);
            }
        }
    }

    /// Rotates the eight bits of each byte's address by one; four times over swaps their halves.
    #[inline(always)]
    fn riffle<S: Simd>(s: S, vectors: [S::Vector; 16]) -> [S::Vector; 16] {
        let mut out = vectors;
        for i in 0..8 {
            [out[2 * i], out[2 * i + 1]] = s.zip_8(vectors[i], vectors[i + 8]);
        }
        out
    }
}
