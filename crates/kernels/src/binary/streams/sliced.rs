//! Streams where there are no AES instructions: 128 keys at once, one in each bit of a vector.
//!
//! The state is a vector for each of its bits, so ShiftRows and the rotations of MixColumns cost nothing, and no
//! address depends on a key. All keys encrypt the same counter, and little of the first two rounds changes with it.

use std::array::from_fn;
use std::ops::{BitAnd, BitXor};

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::{Block, Kernels, SecretBuffer, TILE_BLOCKS, TILE_ROWS};

const KEYS: usize = 128;
/// What the S-box adds after its linear map. MixColumns leaves it as it is, so it goes in with the round keys.
const CONSTANT: u8 = 0x63;
const ROUND_CONSTANTS: [u8; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];

/// One bit under each key.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Slice(
    #[cfg(target_feature = "simd128")] std::arch::wasm32::v128,
    #[cfg(not(target_feature = "simd128"))] u128,
);

macro_rules! operator {
    ($operator:ident::$method:ident, $instruction:ident) => {
        impl $operator for Slice {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                #[cfg(target_feature = "simd128")]
                return Self(std::arch::wasm32::$instruction(self.0, other.0));
                #[cfg(not(target_feature = "simd128"))]
                Self(self.0.$method(other.0))
            }
        }
    };
}
operator!(BitXor::bitxor, v128_xor);
operator!(BitAnd::bitand, v128_and);

/// Lowest bit first.
type Byte = [Slice; 8];
/// Column by column.
type State = [Byte; 16];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cipher {
    round_keys: [State; 11],
    /// The last counter's state after the first SubBytes, the first round and the second SubBytes.
    early: [State; 3],
    later: [State; 2],
    /// Four outputs, as the columns that are transposed.
    outputs: [[Slice; TILE_BLOCKS]; 128],
}

#[inline(always)]
fn xor(a: &Byte, b: &Byte) -> Byte {
    from_fn(|bit| a[bit] ^ b[bit])
}

/// A public byte under every key.
fn spread(byte: u8) -> Byte {
    from_fn(|bit| bytemuck::cast([(byte >> bit & 1).wrapping_neg(); 16]))
}

/// The S-box without its constant, by the circuit of Boyar and Peralta (2010), whose names these are.
#[inline(never)]
fn substitute(out: &mut Byte, &[x7, x6, x5, x4, x3, x2, x1, x0]: &Byte) {
    // The linear layer into the tower field.
    let (y14, y13, y9, y8, t0) = (x3 ^ x5, x0 ^ x6, x0 ^ x3, x0 ^ x5, x1 ^ x2);
    let (y1, y12) = (t0 ^ x7, y13 ^ y14);
    let (y4, y2, y5, t1) = (y1 ^ x3, y1 ^ x0, y1 ^ x6, x4 ^ y12);
    let (y3, y15, y20) = (y5 ^ y8, t1 ^ x5, t1 ^ x1);
    let (y6, y10, y11) = (y15 ^ x7, y15 ^ t0, y20 ^ y9);
    let (y7, y17, y16) = (x7 ^ y11, y10 ^ y11, t0 ^ y11);

    // The norm, in GF(2^4).
    let (t2, t7, t12) = (y12 & y15, y13 & y16, y9 & y11);
    let (t14, t16) = (y14 & y17 ^ t12, y8 & y10 ^ t12);
    let t21 = y3 & y6 ^ t2 ^ t14 ^ y20;
    let t22 = y4 & x7 ^ t2 ^ t16 ^ y10 ^ y8;
    let t23 = y5 & y1 ^ t7 ^ t14 ^ y13 ^ y16;
    let t24 = y2 & y7 ^ t7 ^ t16 ^ x0 ^ y16;

    // Its inverse.
    let (t25, t26) = (t21 ^ t22, t21 & t23);
    let t27 = t24 ^ t26;
    let (t29, t33) = (t25 & t27 ^ t22, (t22 ^ t26) & (t23 ^ t24) ^ t24);
    let t36 = t24 & (t27 ^ t33);
    let (t37, t40) = (t36 ^ t23 ^ t33, t25 ^ t29 & (t27 ^ t36));
    let (t41, t42, t43, t44) = (t40 ^ t37, t29 ^ t33, t29 ^ t40, t33 ^ t37);
    let t45 = t42 ^ t41;

    // The products with both halves, and the linear layer out.
    let (z2, z3, z4, z5) = (t33 & x7, t43 & y16, t40 & y1, t29 & y7);
    let (z7, z10, z12, z16) = (t45 & y17, t37 & y3, t43 & y13, t45 & y14);
    let (t46, t48, t53) = (t42 & y9 ^ z16, z5 ^ t40 & y5, t44 & y15 ^ z3);
    let (t57, t58, t59) = (z2 ^ z12 ^ t53, z4 ^ t46, z3 ^ t42 & y11 ^ z7);
    let (t62, t63, t64) = (z7 ^ t41 & y10 ^ t58, t44 & y12 ^ z10 ^ t58, z4 ^ t59);
    let (t65, t66) = (t29 & y2 ^ t57 ^ t62, t37 & y6 ^ t63);
    let s3 = t53 ^ t66;
    *out = [
        t48 ^ t46 ^ t57,
        z12 ^ t48 ^ t62,
        z10 ^ t33 & y4 ^ t65,
        z2 ^ z5 ^ t66,
        s3,
        z16 ^ t41 & y8 ^ t64 ^ t65,
        t64 ^ s3,
        t59 ^ t63,
    ];
}

/// The place before ShiftRows of the byte that it leaves at `place`.
const fn source(place: usize) -> usize {
    (place + 4 * (place % 4)) % 16
}

/// ShiftRows, MixColumns and AddRoundKey, for one column.
#[inline(never)]
fn mix(out: &mut State, state: &State, key: &State, column: usize) {
    let places: [usize; 4] = from_fn(|row| 4 * (column % 4) + row);
    let rows = places.map(|place| &state[source(place)]);
    let tops: [Slice; 4] = from_fn(|row| rows[row][7] ^ rows[(row + 1) % 4][7]);
    // Each row becomes twice its sum with the next, plus the other three.
    let mut doubled = tops;
    macro_rules! bits {
        ($($bit:literal)*) => {$(
            let bits = rows.map(|row| row[$bit]);
            let pairs: [Slice; 4] = from_fn(|row| bits[row] ^ bits[(row + 1) % 4]);
            for row in 0..4 {
                let others = bits[(row + 1) % 4] ^ pairs[(row + 2) % 4];
                out[places[row]][$bit] = doubled[row] ^ others ^ key[places[row]][$bit];
                doubled[row] = if 0x1b >> ($bit + 1) & 1 == 1 { pairs[row] ^ tops[row] } else { pairs[row] };
            }
        )*};
    }
    bits!(0 1 2 3 4 5 6 7);
}

impl Cipher {
    /// `rows` is room to work in.
    fn expand(&mut self, keys: &[Block], rows: &mut [Block; TILE_ROWS]) {
        let columns: &mut [[Block; TILE_BLOCKS]] = bytemuck::cast_slice_mut(&mut self.outputs);
        columns.iter_mut().zip(keys).for_each(|(column, &key)| column[0] = key);
        Kernels::PORTABLE.transpose(rows, columns.as_flattened(), TILE_BLOCKS);
        self.round_keys[0].as_flattened_mut().copy_from_slice(cast_slice(&rows[..128]));
        for (round, constant) in ROUND_CONSTANTS.into_iter().enumerate() {
            let (done, rest) = self.round_keys.split_at_mut(round + 1);
            let (last, next) = (&done[round], &mut rest[0]);
            for row in 0..4 {
                substitute(&mut next[row], &last[12 + (row + 1) % 4]);
                let added = spread(CONSTANT ^ if row == 0 { constant } else { 0 });
                next[row] = xor(&xor(&next[row], &added), &last[row]);
            }
            (4..16).for_each(|place| next[place] = xor(&next[place - 4], &last[place]));
        }
        let constant = spread(CONSTANT);
        self.round_keys[1..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|byte| *byte = xor(byte, &constant));
    }

    /// Encrypts `counter` into one of the outputs. Only its `changed` bytes differ from the last counter's.
    fn encrypt(&mut self, counter: [u8; 16], changed: [bool; 16], output: usize) {
        let ([first, mixed, second], keys) = (&mut self.early, &self.round_keys);
        for place in (0..16).filter(|&place| changed[place]) {
            substitute(&mut first[place], &xor(&keys[0][place], &spread(counter[place])));
        }
        for column in (0..4).filter(|column| (0..4).any(|row| changed[source(4 * column + row)])) {
            mix(mixed, first, &keys[1], column);
            (4 * column..4 * column + 4)
                .for_each(|place| substitute(&mut second[place], &mixed[place]));
        }
        let [state, substituted] = &mut self.later;
        for (round, key) in keys.iter().enumerate().take(10).skip(2) {
            (0..4).for_each(|column| {
                mix(state, if round == 2 { second } else { substituted }, key, column)
            });
            substituted.iter_mut().zip(&*state).for_each(|(out, byte)| substitute(out, byte));
        }
        for (place, columns) in self.outputs.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let byte = xor(&substituted[source(place)], &keys[10][place]);
            columns
                .iter_mut()
                .zip(byte)
                .for_each(|(column, bit)| column[output % TILE_BLOCKS] = bit);
        }
    }
}

/// See [`Kernels::fold_streams`].
pub fn fold_streams(
    sum: &mut [Block],
    columns: &mut [Block],
    stride: usize,
    seeds: &[Block],
    base: Block,
    first: u64,
) {
    sum.fill(Block::ZERO);
    columns.chunks_mut(stride).for_each(|column| column[..sum.len()].fill(Block::ZERO));
    let mut room =
        (SecretBuffer::<Cipher>::zeroed(1), SecretBuffer::<[Block; TILE_ROWS]>::zeroed(1));
    let (cipher, rows) = (&mut room.0[0], &mut room.1[0]);
    for (batch, keys) in seeds.chunks(KEYS).enumerate() {
        cipher.expand(keys, rows);
        let mut last = None::<[u8; 16]>;
        for tile in (0..sum.len()).step_by(TILE_BLOCKS) {
            for at in tile..tile + TILE_BLOCKS {
                let counter = (base ^ Block::from_halves(first + at as u64, 0)).to_bytes();
                let changed =
                    from_fn(|place| last.is_none_or(|last| last[place] != counter[place]));
                cipher.encrypt(counter, changed, at);
                last = Some(counter);
            }
            Kernels::PORTABLE.transpose(rows, cast_slice(&cipher.outputs), TILE_BLOCKS);
            for (at, blocks) in (tile..).zip(rows.chunks_mut(KEYS)) {
                let mut blocks: &mut [Slice] = bytemuck::cast_slice_mut(&mut blocks[..keys.len()]);
                // The odd blocks have the index's next bit set. Adding up each pair drops that bit.
                for (bit, column) in columns.chunks_mut(stride).enumerate() {
                    let (half, mut odd) = (blocks.len() / 2, Slice::zeroed());
                    for pair in 0..half {
                        odd = odd ^ blocks[2 * pair + 1];
                        blocks[pair] = blocks[2 * pair] ^ blocks[2 * pair + 1];
                    }
                    let part = if (batch * KEYS) >> bit & 1 == 1 { blocks[0] } else { odd };
                    column[at] ^= bytemuck::cast(part);
                    blocks = &mut blocks[..half.max(1)];
                }
                sum[at] ^= bytemuck::cast(blocks[0]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_give_the_streams_of_aes() {
        let mut blocks = [Block::ZERO; 513];
        blake3::Hasher::new().finalize_xof().fill(bytemuck::cast_slice_mut(&mut blocks));
        for (depth, first) in [(2, 0), (7, 250), (9, 65_530)] {
            let (seeds, base) = (&blocks[..1 << depth], blocks[512]);
            let [mut ours, mut theirs] = [(); 2].map(|()| ([base; 12], vec![base; 16 * depth]));
            fold_streams(&mut ours.0, &mut ours.1, 16, seeds, base, first);
            Kernels::PORTABLE.fold_streams(&mut theirs.0, &mut theirs.1, 16, seeds, base, first);
            assert_eq!(ours, theirs);
        }
    }
}
