//! The study's tree: BLAKE2s of each x, and Poseidon2 of each pair above. A node with no key under it
//! is zero, except inside the last group of 16. A file holds the levels from those groups up.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use blake2::{Blake2s256, Digest};
use tacit_algebra::{element, poseidon2, scalars};
use tacit_core::Result;
use tacit_core::bytes::Reader;
use tacit_kernels::{Kernels, WidePoseidon2};

use crate::groups::{self, GROUP, Hashed};
use crate::validators::MAX_KEYS;

/// Every ring has this depth, so one circuit and one key serve it as it grows.
pub const DEPTH: usize = MAX_KEYS.ilog2() as usize;
const GROUP_DEPTH: usize = GROUP.ilog2() as usize;

/// The stored levels, lowest first.
pub struct Tree(Vec<Vec<Fr>>);

fn parents(permutation: &WidePoseidon2<Fr, 4>, nodes: &[Fr]) -> Vec<Fr> {
    let capacity = poseidon2::capacity(2);
    let mut states = Vec::from_iter(
        nodes
            .chunks(2)
            .map(|pair| [pair[0], pair.get(1).copied().unwrap_or_default(), Fr::ZERO, capacity]),
    );
    permutation.permute(&mut states);
    states.into_iter().map(|state| state[0]).collect()
}

/// The hashes of a group's keys, as little-endian integers.
fn lowest_level(group: &[u8], leaf_bytes: usize) -> [Fr; GROUP] {
    let mut hashes =
        group.chunks(leaf_bytes).map(|x| scalars::reduce::<Fr>(&Blake2s256::digest(x)).0);
    [(); GROUP].map(|()| hashes.next().unwrap_or_default())
}

/// The bytes of the tree over `leaves`.
pub fn hash_leaves(kernels: Kernels, leaves: &[u8], leaf_bytes: usize, old: Hashed<'_>) -> Vec<u8> {
    let permutation = poseidon2::NARROW.packed(kernels);
    let mut bytes = groups::entries(leaves, leaf_bytes, old, |groups| {
        let nodes = Vec::from_iter(groups.iter().flat_map(|group| lowest_level(group, leaf_bytes)));
        (0..GROUP_DEPTH).fold(nodes, |nodes, _| parents(&permutation, &nodes))
    });
    let mut level = Vec::from_iter(
        bytes.chunks(32).map(|node| element::from_be_bytes(node).expect("old nodes were checked")),
    );
    for _ in GROUP_DEPTH..DEPTH {
        level = parents(&permutation, &level);
        bytes.extend(level.iter().copied().flat_map(element::to_be_bytes));
    }
    bytes
}

impl Tree {
    /// Reads the tree of `count` keys.
    pub fn read(count: usize, reader: &mut Reader<'_>) -> Result<Self> {
        let levels = (GROUP_DEPTH..=DEPTH).map(|height| {
            let start = reader.clone();
            let nodes = reader.items::<[u8; 32]>(count.div_ceil(1 << height), "the tree")?;
            let level = nodes
                .iter()
                .map(|node| ark_ff::PrimeField::from_bigint(crate::integer::from_be_bytes(node)));
            level
                .collect::<Option<_>>()
                .ok_or_else(|| start.error("a node of the tree is not below the field's modulus"))
        });
        Ok(Self(levels.collect::<Result<_>>()?))
    }

    pub fn root(&self) -> Fr {
        self.0[DEPTH - GROUP_DEPTH][0]
    }

    /// The siblings from the leaf at `position` up.
    pub fn path(
        &self,
        kernels: Kernels,
        leaves: &[u8],
        leaf_bytes: usize,
        position: usize,
    ) -> [Fr; DEPTH] {
        let group = leaves.chunks(GROUP * leaf_bytes).nth(position / GROUP).unwrap_or_default();
        let permutation = poseidon2::NARROW.packed(kernels);
        let mut nodes = lowest_level(group, leaf_bytes).to_vec();
        std::array::from_fn(|height| match height.checked_sub(GROUP_DEPTH) {
            Some(level) => self.0[level].get(position >> height ^ 1).copied().unwrap_or_default(),
            None => {
                let sibling = nodes[(position % GROUP) >> height ^ 1];
                nodes = parents(&permutation, &nodes);
                sibling
            }
        })
    }
}
