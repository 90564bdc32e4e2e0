//! A contribution's response hash, which its maker publishes. A record has BLAKE2b's state after all the powers, and
//! no library goes on from a state.

use std::array;

use crate::hashing::Hash;

const BLOCK_BYTES: usize = 128;
/// A block in the making, eight words of state, the bytes hashed and the bytes in that block, and a spare word.
pub type State = [u64; 27];

pub(crate) const IV: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];
/// Each round's order of the message's words, as hex digits.
const SCHEDULE: [u64; 10] = [
    0x0123456789abcdef,
    0xea489fd61c02b753,
    0xb8c052fdae367194,
    0x7931dcbe265a40f8,
    0x905724afe1bc683d,
    0x2c6a0b834d75fe19,
    0xc51fed4a0763928b,
    0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5,
    0xa2847615fb9e3cd0,
];

/// The digest of what `state` has had, and then `rest`, which is not empty.
pub fn finish(state: &State, rest: &[u8]) -> Hash {
    let waiting = &bytemuck::cast_slice(state)[..state[25].min(BLOCK_BYTES as u64) as usize];
    let (mut chain, mut length): ([u64; 8], _) =
        (array::from_fn(|place| state[16 + place]), state[24]);
    let bytes = [waiting, rest].concat();
    for (place, part) in bytes.chunks(BLOCK_BYTES).enumerate() {
        let mut block = [0; 16];
        bytemuck::bytes_of_mut(&mut block)[..part.len()].copy_from_slice(part);
        length = length.wrapping_add(part.len() as u64);
        compress(&mut chain, &block, length, (place + 1) * BLOCK_BYTES >= bytes.len());
    }
    bytemuck::cast(chain)
}

fn compress(chain: &mut [u64; 8], block: &[u64; 16], length: u64, is_last: bool) {
    let mut v: [u64; 16] = bytemuck::cast([*chain, IV]);
    v[12] ^= length;
    v[14] ^= if is_last { u64::MAX } else { 0 };
    for order in SCHEDULE.iter().cycle().take(12) {
        for step in 0..16 {
            // Two steps for each column, and then two for each diagonal.
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (step / 2 + step / 8 * row) % 4);
            let [first, second] = [[32, 24], [16, 63]][step % 2];
            v[a] = v[a]
                .wrapping_add(v[b])
                .wrapping_add(block[(order >> (60 - 4 * step) & 15) as usize]);
            v[d] = (v[d] ^ v[a]).rotate_right(first);
            v[c] = v[c].wrapping_add(v[d]);
            v[b] = (v[b] ^ v[c]).rotate_right(second);
        }
    }
    *chain = array::from_fn(|place| chain[place] ^ v[place] ^ v[place + 8]);
}
