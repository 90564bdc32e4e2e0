//! BLAKE3 of many short inputs at once, which the `blake3` crate does not offer.

use crate::Block;

kernels! {
    /// Sets `out[i]` to the first 48 bytes of BLAKE3, keyed with `key`, of `seeds[i]` followed by
    /// `first` + i as four little-endian bytes. The length is a multiple of 16.
    pub fn hash_seeds(out: &mut [[Block; 3]], seeds: &[Block], key: &[u8; 32], first: u32) {
        assert!(out.len() == seeds.len() && out.len().is_multiple_of(16));
    }
}

mod portable {
    use zeroize::Zeroizing;

    use crate::Block;

    pub fn hash_seeds(out: &mut [[Block; 3]], seeds: &[Block], key: &[u8; 32], first: u32) {
        let mut hasher = Zeroizing::new(blake3::Hasher::new_keyed(key));
        for (index, (out, seed)) in out.iter_mut().zip(seeds).enumerate() {
            let number = first.wrapping_add(index as u32);
            hasher.reset().update(&seed.to_bytes()).update(&number.to_le_bytes());
            Zeroizing::new(hasher.finalize_xof()).fill(bytemuck::bytes_of_mut(out));
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
mod vector {
    use crate::Block;
    use crate::simd::{MAX_LANES, Simd};

    const IV: [u32; 4] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a];
    const PERMUTATION: [usize; 16] = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
    const INPUT_BYTES: u32 = 20;
    /// The flags CHUNK_START, CHUNK_END, ROOT and KEYED_HASH.
    const WHOLE_KEYED_INPUT: u32 = 1 | 2 | 8 | 16;

    /// Word w of lane l works on seed `w * LANES + l` of a group.
    #[inline(always)]
    pub fn hash_seeds<S: Simd>(
        s: S,
        out: &mut [[Block; 3]],
        seeds: &[Block],
        key: &[u8; 32],
        first: u32,
    ) {
        let key: [u32; 8] = bytemuck::pod_read_unaligned(key);
        let mut initial = [s.zero(); 16];
        for (word, &value) in initial.iter_mut().zip(key.iter().chain(&IV)) {
            *word = s.splat_32(value);
        }
        initial[14] = s.splat_32(INPUT_BYTES);
        initial[15] = s.splat_32(WHOLE_KEYED_INPUT);
        let offsets: [Block; MAX_LANES] = std::array::from_fn(|lane| {
            bytemuck::cast([0, 1, 2, 3].map(|word| (word * S::LANES + lane) as u32))
        });
        let mut numbers = s.add_32(s.load(&offsets), s.splat_32(first));

        let group = 4 * S::LANES;
        for (out, seeds) in out.chunks_exact_mut(group).zip(seeds.chunks_exact(group)) {
            let mut loaded = [s.zero(); 4];
            for i in 0..4 {
                loaded[i] = s.load(&seeds[i * S::LANES..]);
            }
            let mut message = [s.zero(); 16];
            [message[0], message[1], message[2], message[3]] = transpose_words(s, loaded);
            message[4] = numbers;
            numbers = s.add_32(numbers, s.splat_32(group as u32));

            let state = compress(s, initial, message);
            for block in 0..3 {
                let mut words = [s.zero(); 4];
                for i in 0..4 {
                    let word = 4 * block + i;
                    words[i] = s.xor(
                        state[word],
                        if word < 8 { state[word + 8] } else { initial[word - 8] },
                    );
                }
                let blocks = transpose_words(s, words);
                for i in 0..4 {
                    s.scatter(
                        blocks[i],
                        &mut out.as_flattened_mut()[3 * i * S::LANES + block..],
                        3,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn transpose_words<S: Simd>(s: S, [a, b, c, d]: [S::Vector; 4]) -> [S::Vector; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (s.zip_32(a, b), s.zip_32(c, d));
        let [first, second] = s.zip_64(ab_low, cd_low);
        let [third, fourth] = s.zip_64(ab_high, cd_high);
        [first, second, third, fourth]
    }

    #[inline(always)]
    fn compress<S: Simd>(
        s: S,
        mut state: [S::Vector; 16],
        message: [S::Vector; 16],
    ) -> [S::Vector; 16] {
        // Spelled out, so that the message's eleven zero words cost nothing.
        let message = round(s, &mut state, message);
        let message = round(s, &mut state, message);
        let message = round(s, &mut state, message);
        let message = round(s, &mut state, message);
        let message = round(s, &mut state, message);
        let message = round(s, &mut state, message);
        round(s, &mut state, message);
        state
    }

    /// Returns the message as the next round reads it.
    #[inline(always)]
    fn round<S: Simd>(s: S, state: &mut [S::Vector; 16], m: [S::Vector; 16]) -> [S::Vector; 16] {
        for diagonal in 0..2 {
            for half in 0..2 {
                for i in 0..4 {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (i + row * diagonal) % 4);
                    let (first, second) = if half == 0 { (16, 12) } else { (8, 7) };
                    state[a] =
                        s.add_32(s.add_32(state[a], m[8 * diagonal + 2 * i + half]), state[b]);
                    state[d] = rotate_right(s, s.xor(state[d], state[a]), first);
                    state[c] = s.add_32(state[c], state[d]);
                    state[b] = rotate_right(s, s.xor(state[b], state[c]), second);
                }
            }
        }
        let mut next = m;
        for i in 0..16 {
            next[i] = m[PERMUTATION[i]];
        }
        next
    }

    #[inline(always)]
    fn rotate_right<S: Simd>(s: S, words: S::Vector, bits: i32) -> S::Vector {
        s.xor(s.shift_right_32(words, bits), s.shift_left_32(words, 32 - bits))
    }
}
