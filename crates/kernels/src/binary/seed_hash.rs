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
    use crate::binary::blake3_lanes::{
        FIRST_BLOCK, KEYED, LAST_BLOCK, compress, start, transpose_words,
    };
    use crate::simd::{MAX_LANES, Simd};

    const INPUT_BYTES: u32 = 20;

    /// Word w of lane l works on seed `w * LANES + l` of a group.
    #[inline(always)]
    pub fn hash_seeds<S: Simd>(
        s: S,
        out: &mut [[Block; 3]],
        seeds: &[Block],
        key: &[u8; 32],
        first: u32,
    ) {
        let mut initial = start(s, key);
        initial[14] = s.splat_32(INPUT_BYTES);
        initial[15] = s.splat_32(KEYED | FIRST_BLOCK | LAST_BLOCK);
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
}
