//! BLAKE3 of each row of a table, for the leaves and nodes of Merkle trees.

kernels! {
    /// Sets `out[i]` to BLAKE3, keyed with `key`, of entry i·`stride` of each column in turn. There are
    /// from 1 to 32 columns.
    pub fn hash_rows(out: &mut [[u8; 32]], columns: &[&[[u8; 32]]], stride: usize, key: &[u8; 32]) {
        assert!((1..=32).contains(&columns.len()));
    }
}

mod portable {
    pub fn hash_rows(out: &mut [[u8; 32]], columns: &[&[[u8; 32]]], stride: usize, key: &[u8; 32]) {
        let mut row = [[0; 32]; 32];
        for (index, out) in out.iter_mut().enumerate() {
            row.iter_mut().zip(columns).for_each(|(entry, column)| *entry = column[index * stride]);
            *out = blake3::keyed_hash(key, row[..columns.len()].as_flattened()).into();
        }
        crate::wipe(&mut row);
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
mod vector {
    use crate::Block;
    use crate::binary::blake3_lanes::{
        FIRST_BLOCK, KEYED, LAST_BLOCK, compress, start, transpose_words,
    };
    use crate::simd::{MAX_LANES, Simd};

    /// Word w of lane l works on row `w * LANES + l` of a group. A short group repeats its last row.
    #[inline(always)]
    pub fn hash_rows<S: Simd>(
        s: S,
        out: &mut [[u8; 32]],
        columns: &[&[[u8; 32]]],
        stride: usize,
        key: &[u8; 32],
    ) {
        let (initial, group) = (start(s, key), 4 * S::LANES);
        let last_block = (columns.len() - 1) / 2;
        for (first, out) in (0..).step_by(group).zip(out.chunks_mut(group)) {
            let mut state = initial;
            for (block, pair) in columns.chunks(2).enumerate() {
                let mut message = [s.zero(); 16];
                for (column, words) in pair.iter().zip(message.as_chunks_mut().0) {
                    let mut entries = [&column[first * stride]; 4 * MAX_LANES];
                    for row in 1..group {
                        entries[row] = &column[(first + row.min(out.len() - 1)) * stride];
                    }
                    *words = load_words(s, &entries);
                }
                let ends = (FIRST_BLOCK * u32::from(block == 0))
                    | (LAST_BLOCK * u32::from(block == last_block));
                state[14] = s.splat_32(32 * pair.len() as u32);
                state[15] = s.splat_32(KEYED | ends);
                let compressed = compress(s, state, message);
                for word in 0..8 {
                    state[word] = s.xor(compressed[word], compressed[word + 8]);
                }
            }

            let mut digests = [Block::ZERO; 8 * MAX_LANES];
            for half in 0..2 {
                let blocks = transpose_words(s, state.as_chunks().0[half]);
                for i in 0..4 {
                    s.scatter(blocks[i], &mut digests[2 * i * S::LANES + half..], 2);
                }
            }
            out.copy_from_slice(&bytemuck::cast_slice(&digests)[..out.len()]);
        }
    }

    #[inline(always)]
    fn load_words<S: Simd>(s: S, entries: &[&[u8; 32]; 4 * MAX_LANES]) -> [S::Vector; 8] {
        let mut words = [s.zero(); 8];
        for half in 0..2 {
            let mut loaded = [s.zero(); 4];
            for i in 0..4 {
                let mut blocks = [Block::ZERO; MAX_LANES];
                for lane in 0..S::LANES {
                    blocks[lane] =
                        Block::from_bytes(entries[i * S::LANES + lane].as_chunks().0[half]);
                }
                loaded[i] = s.load(&blocks);
            }
            words.as_chunks_mut().0[half] = transpose_words(s, loaded);
        }
        words
    }
}
