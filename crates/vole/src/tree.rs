//! One GGM tree of seeds for all repetitions.
//!
//! Nodes are numbered as a heap: node α has children 2α + 1 and 2α + 2, and with L leaves, leaf p
//! is node L − 1 + p. A leaf hashes to a seed and a commitment.

use tacit_kernels::{Block, Kernels, SecretBuffer};

use crate::Profile;

/// Leaves are hashed this many at a time, which gives BLAKE3 enough commitments for its vectors.
const LEAVES_AT_ONCE: usize = 1024;

/// What binds the prover to a leaf without showing its seed.
pub type Commitment = [Block; 2];

pub struct Tree {
    kernels: Kernels,
    profile: Profile,
    leaf_key: [u8; 32],
    nodes: SecretBuffer<Block>,
}

impl Tree {
    /// Grows the tree below the `known` nodes, given in increasing order. The prover knows the
    /// root. For the verifier, nodes on hidden paths come out as meaningless public values.
    pub fn grow(kernels: Kernels, profile: Profile, iv: Block, known: &[(usize, Block)]) -> Self {
        let first_leaf = profile.leaves() - 1;
        let mut nodes = SecretBuffer::zeroed(2 * first_leaf + 1);
        let mut known = known.iter().peekable();
        let mut level = 0..1;
        while level.start < nodes.len() {
            while let Some(&(index, node)) = known.next_if(|(index, _)| *index < level.end) {
                nodes[index] = node;
            }
            if level.start < first_leaf {
                let (above, below) = nodes.split_at_mut(level.end);
                let parents = &above[level.start..level.end.min(first_leaf)];
                kernels.expand_nodes(
                    &mut below[..2 * parents.len()],
                    parents,
                    level.start as u64,
                    iv,
                );
            }
            level = level.end..2 * level.end + 1;
        }
        let leaf_key = bytemuck::cast([*b"tacit vole leaf ", iv.to_bytes()]);
        Self { kernels, profile, leaf_key, nodes }
    }

    pub fn node(&self, index: usize) -> Block {
        self.nodes[index]
    }

    /// The commitment of one leaf.
    pub fn commitment(&self, leaf: usize) -> Commitment {
        let mut hashes = SecretBuffer::zeroed(16);
        self.hash_leaves(&mut hashes, leaf - leaf % 16);
        let [_, commitment @ ..] = hashes[leaf % 16];
        commitment
    }

    /// The seed of each leaf, and the hash of all commitments, with the `hidden` ones as given.
    pub fn seeds_and_digest(
        &self,
        hidden: &[(usize, Commitment)],
    ) -> (SecretBuffer<Block>, [u8; 32]) {
        let mut seeds = SecretBuffer::zeroed(self.profile.leaves());
        let mut hasher = blake3::Hasher::new_derive_key("tacit vole commitments 1");
        let mut hashes = SecretBuffer::<[Block; 3]>::zeroed(LEAVES_AT_ONCE);
        let mut commitments = vec![Commitment::default(); LEAVES_AT_ONCE];
        for (first, seeds) in
            (0..).step_by(LEAVES_AT_ONCE).zip(seeds.chunks_exact_mut(LEAVES_AT_ONCE))
        {
            self.hash_leaves(&mut hashes, first);
            for ((seed, commitment), hash) in
                seeds.iter_mut().zip(&mut commitments).zip(hashes.iter())
            {
                (*seed, *commitment) = (hash[0], [hash[1], hash[2]]);
            }
            for &(leaf, commitment) in
                hidden.iter().filter(|(leaf, _)| leaf / LEAVES_AT_ONCE == first / LEAVES_AT_ONCE)
            {
                commitments[leaf - first] = commitment;
            }
            hasher.update(bytemuck::cast_slice(&commitments));
        }
        (seeds, hasher.finalize().into())
    }

    fn hash_leaves(&self, hashes: &mut [[Block; 3]], first: usize) {
        let leaves = &self.nodes[self.profile.leaves() - 1 + first..][..hashes.len()];
        self.kernels.hash_seeds(hashes, leaves, &self.leaf_key, first as u32);
    }
}
