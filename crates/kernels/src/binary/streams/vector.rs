//! Streams by AES instructions, with one key schedule in each lane.

use crate::simd::{MAX_LANES, Simd};
use crate::{Block, wipe};

const ROUND_CONSTANTS: [u32; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];

/// Keys are expanded this many at a time, which keeps their schedules in the first-level cache.
const KEYS_AT_ONCE: usize = 64;

/// Entry r holds round key r of each key.
type Schedules = [[Block; KEYS_AT_ONCE]; 11];

#[repr(align(64))]
struct Aligned<T>(T);

#[inline(always)]
fn next_round_key<S: Simd>(s: S, key: S::Vector, constant: u32) -> S::Vector {
    const Z: u8 = 0x80;
    // With the rotated last word in every column, ShiftRows changes nothing.
    let rotated =
        s.shuffle_bytes(key, [13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12]);
    let key = s.xor(key, s.shuffle_bytes(key, [Z, Z, Z, Z, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]));
    let key = s.xor(key, s.zip_64(s.zero(), key)[0]);
    s.xor(key, s.aes_substitute(rotated, s.splat_32(constant)))
}

/// Expands up to `KEYS_AT_ONCE` keys, a round at a time so that their chains overlap.
#[inline(always)]
fn expand_keys<S: Simd>(s: S, schedules: &mut Schedules, keys: &[Block]) {
    schedules[0][..keys.len()].copy_from_slice(keys);
    for (round, constant) in ROUND_CONSTANTS.into_iter().enumerate() {
        for key in (0..keys.len().min(KEYS_AT_ONCE)).step_by(S::LANES) {
            let next = next_round_key(s, s.load(&schedules[round][key..]), constant);
            s.store(next, &mut schedules[round + 1][key..]);
        }
    }
}

#[inline(always)]
pub fn expand_nodes<S: Simd>(
    s: S,
    children: &mut [Block],
    parents: &[Block],
    first: u64,
    iv: Block,
) {
    let schedules = &mut Aligned([[Block::ZERO; KEYS_AT_ONCE]; 11]).0;
    let mut pairs = [Block::ZERO; 2 * KEYS_AT_ONCE];
    let mut counters = [Block::ZERO; KEYS_AT_ONCE];
    let batches = parents.chunks(KEYS_AT_ONCE).zip(children.chunks_mut(2 * KEYS_AT_ONCE));
    for ((parents, children), first) in batches.zip((first..).step_by(KEYS_AT_ONCE)) {
        for (counter, number) in counters.iter_mut().zip(first..) {
            *counter = iv ^ Block::from_halves(0, number);
        }
        expand_keys(s, schedules, parents);
        for key in (0..parents.len()).step_by(S::LANES) {
            let counter = s.load(&counters[key..]);
            for (child, counter) in [(0, counter), (1, s.xor(counter, s.splat(&Block::ONE)))] {
                let mut state = s.aes_first(counter, s.load(&schedules[0][key..]));
                for round_keys in &schedules[1..10] {
                    state = s.aes_middle(state, s.load(&round_keys[key..]));
                }
                state = s.aes_last(state, s.load(&schedules[10][key..]));
                s.scatter(state, &mut pairs[2 * key + child..], 2);
            }
        }
        children.copy_from_slice(&pairs[..children.len()]);
    }
    wipe(schedules);
    wipe(&mut pairs);
}

/// With P(m) the sum of the first m streams, column t is the sum of P(m) over the multiples m of
/// 2^t. So each P(m) goes into one column only, the count of m's trailing zeros, and a last pass
/// adds each column into the one below: two XORs for each AES block.
#[inline(always)]
pub fn fold_streams<S: Simd>(
    s: S,
    sum: &mut [Block],
    columns: &mut [Block],
    stride: usize,
    seeds: &[Block],
    base: Block,
    first: u64,
) {
    #[cfg(target_feature = "simd128")]
    if S::LANES == 1 {
        return super::sliced::fold_streams(sum, columns, stride, seeds, base, first);
    }
    let length = sum.len();
    sum.fill(Block::ZERO);
    for column in columns.chunks_mut(stride) {
        column[..length].fill(Block::ZERO);
    }

    let schedules = &mut Aligned([[Block::ZERO; KEYS_AT_ONCE]; 11]).0;
    for (batch, keys) in seeds.chunks(KEYS_AT_ONCE).enumerate() {
        expand_keys(s, schedules, keys);
        let batch =
            Batch { schedules, keys: keys.len(), done: batch * KEYS_AT_ONCE, base, first, stride };
        let mut at = 0;
        while at < length {
            at += match (length - at) / S::LANES {
                8.. => batch.fold_span::<S, 8>(s, sum, columns, at),
                4.. => batch.fold_span::<S, 4>(s, sum, columns, at),
                2.. => batch.fold_span::<S, 2>(s, sum, columns, at),
                _ => batch.fold_span::<S, 1>(s, sum, columns, at),
            };
        }
    }
    wipe(schedules);

    for at in (0..length).step_by(S::LANES) {
        let mut total = s.load(&sum[at..]);
        for column in columns.chunks_exact_mut(stride).rev() {
            total = s.xor(total, s.load(&column[at..]));
            s.store(total, &mut column[at..]);
        }
    }
}

struct Batch<'a> {
    schedules: &'a Schedules,
    keys: usize,
    /// How many streams earlier batches have folded.
    done: usize,
    base: Block,
    first: u64,
    stride: usize,
}

impl Batch<'_> {
    /// Folds `N` vectors of each stream, from block `at`. Returns the number of blocks.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
    fn fold_span<S: Simd, const N: usize>(
        &self,
        s: S,
        sum: &mut [Block],
        columns: &mut [Block],
        at: usize,
    ) -> usize {
        let sum = &mut sum[at..at + N * S::LANES];
        let (mut counters, mut running) = ([s.zero(); N], [s.zero(); N]);
        for i in 0..N {
            let mut lanes = [self.base; MAX_LANES];
            for lane in 0..S::LANES {
                lanes[lane] ^=
                    Block::from_halves(self.first + (at + i * S::LANES + lane) as u64, 0);
            }
            counters[i] = s.load(&lanes);
            running[i] = s.load(&sum[i * S::LANES..]);
        }

        for key in 0..self.keys.min(KEYS_AT_ONCE) {
            let mut states = counters;
            let round_key = s.splat(&self.schedules[0][key]);
            for i in 0..N {
                states[i] = s.aes_first(states[i], round_key);
            }
            for round in 1..10 {
                let round_key = s.splat(&self.schedules[round][key]);
                for i in 0..N {
                    states[i] = s.aes_middle(states[i], round_key);
                }
            }
            let round_key = s.splat(&self.schedules[10][key]);
            for i in 0..N {
                running[i] = s.xor(running[i], s.aes_last(states[i], round_key));
            }
            // The last running sum has no column: it is `sum`.
            let start = (self.done + key + 1).trailing_zeros() as usize * self.stride + at;
            if let Some(column) = columns.get_mut(start..start + N * S::LANES) {
                for i in 0..N {
                    let column = &mut column[i * S::LANES..];
                    s.store(s.xor(s.load(column), running[i]), column);
                }
            }
        }

        for i in 0..N {
            s.store(running[i], &mut sum[i * S::LANES..]);
        }
        N * S::LANES
    }
}
