//! Leaves are hashed 16 at a time, so that an update can keep the groups that have not changed.

use ark_ff::{BigInteger, PrimeField};
use tacit_kernels::tasks;

/// The leaves under an entry.
pub const GROUP: usize = 16;
const GROUPS_PER_TASK: usize = 256;

/// The leaves of a ring, and what they were hashed into, which starts with an entry for each group.
pub type Hashed<'a> = [&'a [u8]; 2];

/// The big-endian entry of each group of leaves of `leaf_bytes`. `hash` gets the groups that `old` lacks.
pub fn entries<F: PrimeField>(
    leaves: &[u8],
    leaf_bytes: usize,
    [old_leaves, old_entries]: Hashed<'_>,
    hash: impl Fn(&[&[u8]]) -> Vec<F> + Sync,
) -> Vec<u8> {
    let size = size_of::<F::BigInt>();
    let mut entries = vec![0; leaves.len().div_ceil(GROUP * leaf_bytes) * size];
    tasks::each(entries.chunks_mut(GROUPS_PER_TASK * size).enumerate(), |(task, entries)| {
        let (mut changed, mut groups) = (Vec::new(), Vec::new());
        for (index, entry) in (task * GROUPS_PER_TASK..).zip(entries.chunks_mut(size)) {
            let [new, old] = [leaves, old_leaves]
                .map(|leaves| leaves.chunks(GROUP * leaf_bytes).nth(index).unwrap_or_default());
            if new == old {
                entry.copy_from_slice(&old_entries[index * size..][..size]);
            } else {
                changed.push(entry);
                groups.push(new);
            }
        }
        changed
            .into_iter()
            .zip(hash(&groups))
            .for_each(|(entry, node)| entry.copy_from_slice(&node.into_bigint().to_bytes_be()));
    });
    entries
}
