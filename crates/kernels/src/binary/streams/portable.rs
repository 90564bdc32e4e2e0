//! Streams by the `aes` crate, which is bitsliced where the processor has no AES instructions.

use aes::Aes128Enc;
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};

use crate::{Block, Kernels, SecretBuffer};

fn fill(stream: &mut [Block], key: Block, base: Block, first: u64) {
    for (block, counter) in stream.iter_mut().zip(first..) {
        *block = base ^ Block::from_halves(counter, 0);
    }
    let blocks = Array::cast_slice_from_core_mut(bytemuck::cast_slice_mut::<_, [u8; 16]>(stream));
    Aes128Enc::new(&key.to_bytes().into()).encrypt_blocks(blocks);
}

pub fn expand_nodes(children: &mut [Block], parents: &[Block], first: u64, iv: Block) {
    for ((pair, &parent), number) in children.chunks_mut(2).zip(parents).zip(first..) {
        fill(pair, parent, iv ^ Block::from_halves(0, number), 0);
    }
}

pub fn fold_streams(
    sum: &mut [Block],
    columns: &mut [Block],
    stride: usize,
    seeds: &[Block],
    base: Block,
    first: u64,
) {
    let mut stream = SecretBuffer::zeroed(sum.len());
    sum.fill(Block::ZERO);
    for column in columns.chunks_mut(stride) {
        column[..stream.len()].fill(Block::ZERO);
    }
    for (index, &seed) in seeds.iter().enumerate() {
        fill(&mut stream, seed, base, first);
        Kernels::PORTABLE.xor_assign(sum, &stream);
        // A run of indices with bit t set is the difference of the running sums at its two ends.
        let flipped_bits = (index + 1).trailing_zeros() as usize + 1;
        for column in columns.chunks_mut(stride).take(flipped_bits) {
            Kernels::PORTABLE.xor_assign(&mut column[..sum.len()], sum);
        }
    }
}
