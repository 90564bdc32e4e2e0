//! The last challenge Δ, and the opening of every leaf that it does not hide.
//!
//! The opening ends the proof, but the verifier needs it first, so it does not pass through the
//! transcript. It is bound all the same: its nodes and commitments make up the absorbed digest of
//! the tree, its counter is hashed into Δ, and Δ is compared.

use tacit_kernels::{Block, Kernels};

use crate::tree::{Commitment, Tree};
use crate::{Profile, Rejection};

const COUNTERS_AT_ONCE: usize = 128;

pub fn encoded_bytes(profile: Profile) -> usize {
    16 * profile.opening_nodes() + 32 * profile.repetition_count() + 16 + 4
}

/// The counters from `first` on, each with the Δ that it gives.
pub fn candidates(
    kernels: Kernels,
    key: [u8; 32],
    first: u32,
) -> impl Iterator<Item = (u32, u128)> {
    (first..=u32::MAX).step_by(COUNTERS_AT_ONCE).flat_map(move |start| {
        let mut hashes = [[Block::ZERO; 3]; COUNTERS_AT_ONCE];
        kernels.hash_seeds(&mut hashes, &[Block::ZERO; COUNTERS_AT_ONCE], &key, start);
        (start..=u32::MAX).zip(hashes.map(|hash| hash[0].bits()))
    })
}

/// The nodes that open `delta`, if a proof may use it.
pub fn admit(profile: Profile, delta: u128) -> Result<Vec<usize>, Rejection> {
    if delta >> profile.index_bits() != 0 {
        return Err(Rejection::Grinding);
    }
    // The verifier divides by Δ.
    if delta == 0 {
        return Err(Rejection::ZeroChallenge);
    }
    let nodes = opened_nodes(profile, delta);
    if nodes.len() > profile.opening_nodes() {
        return Err(Rejection::TooManyNodes);
    }
    Ok(nodes)
}

/// The leaf that `delta` hides in each repetition.
pub fn hidden_leaves(profile: Profile, delta: u128) -> impl Iterator<Item = usize> {
    profile
        .repetitions()
        .map(move |repetition| profile.leaf(repetition.index, repetition.hidden_seed(delta)))
}

/// The siblings of the hidden paths that are not on one themselves, in increasing order.
pub fn opened_nodes(profile: Profile, delta: u128) -> Vec<usize> {
    // Numbered from 1, a node's parent is its half and its sibling differs in the lowest bit.
    let mut on_path = vec![0u64; (2 * profile.leaves()).div_ceil(64)];
    let mut path = Vec::with_capacity(256);
    for leaf in hidden_leaves(profile, delta) {
        let mut node = profile.leaves() + leaf;
        while node > 1 && on_path[node / 64] >> (node % 64) & 1 == 0 {
            on_path[node / 64] |= 1 << (node % 64);
            path.push(node);
            node /= 2;
        }
    }
    let siblings = path.into_iter().map(|node| node ^ 1);
    let mut opened: Vec<_> = siblings
        .filter(|node| on_path[node / 64] >> (node % 64) & 1 == 0)
        .map(|node| node - 1)
        .collect();
    opened.sort_unstable();
    opened
}

pub struct Opening {
    /// Each opened node, with its number.
    pub nodes: Vec<(usize, Block)>,
    /// Each hidden leaf, with its commitment.
    pub hidden: Vec<(usize, Commitment)>,
    pub delta: u128,
    pub counter: u32,
}

impl Opening {
    /// Two openings of one tree would reveal the witness, so this takes the tree.
    pub fn grind(kernels: Kernels, profile: Profile, key: [u8; 32], tree: Tree) -> Self {
        let (counter, delta) = candidates(kernels, key, 0)
            .find(|&(_, delta)| admit(profile, delta).is_ok())
            .expect("one counter in a few thousand is admitted, and there are 2^32");
        Self::at(profile, &tree, counter, delta)
    }

    pub fn at(profile: Profile, tree: &Tree, counter: u32, delta: u128) -> Self {
        let nodes =
            opened_nodes(profile, delta).into_iter().map(|node| (node, tree.node(node))).collect();
        let hidden =
            hidden_leaves(profile, delta).map(|leaf| (leaf, tree.commitment(leaf))).collect();
        Self { nodes, hidden, delta, counter }
    }

    pub fn encode(&self, profile: Profile, proof: &mut Vec<u8>) {
        let nodes = self.nodes.iter().map(|&(_, node)| node).chain(std::iter::repeat(Block::ZERO));
        let commitments = self.hidden.iter().flat_map(|&(_, commitment)| commitment);
        for block in nodes.take(profile.opening_nodes()).chain(commitments) {
            proof.extend(block.to_bytes());
        }
        proof.extend(self.delta.to_le_bytes());
        proof.extend(self.counter.to_le_bytes());
    }

    /// Reads exactly [`encoded_bytes`] bytes.
    pub fn decode(profile: Profile, bytes: &[u8]) -> Result<Self, Rejection> {
        assert_eq!(bytes.len(), encoded_bytes(profile));
        let (blocks, counter) = bytes.as_chunks::<16>();
        let (nodes, rest) = blocks.split_at(profile.opening_nodes());
        let (commitments, delta) = rest.as_chunks::<2>();
        let delta = u128::from_le_bytes(delta[0]);

        let numbers = admit(profile, delta)?;
        if nodes[numbers.len()..].iter().any(|padding| *padding != [0; 16]) {
            return Err(Rejection::Padding);
        }
        Ok(Self {
            nodes: numbers.into_iter().zip(nodes.iter().copied().map(Block::from_bytes)).collect(),
            hidden: hidden_leaves(profile, delta)
                .zip(commitments.iter().map(|pair| pair.map(Block::from_bytes)))
                .collect(),
            delta,
            counter: bytemuck::pod_read_unaligned(counter),
        })
    }
}
