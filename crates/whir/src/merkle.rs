//! Merkle trees over codewords. Node 1 is the root, node i has children 2i and 2i + 1, and leaf t of N is
//! node N + t.

use std::sync::LazyLock;

use ark_bn254::Fr;
use bytemuck::TransparentWrapper;
use tacit_kernels::{Domain, KernelField, Kernels, SecretBuffer, tasks};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::Scalar;

/// A digest, a salt or a scalar's little-endian bytes.
pub type Entry = [u8; 32];

const NODES_PER_TASK: usize = 512;

static LEAF_KEY: LazyLock<Entry> = LazyLock::new(|| blake3::derive_key("tacit whir leaf 1", &[]));
static NODE_KEY: LazyLock<Entry> = LazyLock::new(|| blake3::derive_key("tacit whir node 1", &[]));

pub type Codewords = SecretBuffer<<Fr as KernelField>::Raw>;

pub struct Tree {
    codewords: Codewords,
    /// The key of the stream of salts, if the leaves have any.
    salts: Option<Zeroizing<Entry>>,
    nodes: SecretBuffer<Entry>,
}

/// The codewords of `columns`, end to end.
pub fn encode(domain: &Domain<Fr>, columns: &[&[Scalar]], length: usize) -> Codewords {
    let _phase = info_span!("encode").entered();
    domain.encode(&Vec::from_iter(columns.iter().map(|column| Scalar::peel_slice(column))), length)
}

impl Tree {
    pub fn new(
        kernels: Kernels,
        codewords: Codewords,
        length: usize,
        salts: Option<Zeroizing<Entry>>,
    ) -> Self {
        let _phase = info_span!("hash").entered();
        let mut nodes = SecretBuffer::zeroed(2 * length);
        let entries: &[Entry] = bytemuck::cast_slice(&codewords);
        tasks::each(
            (0..).step_by(NODES_PER_TASK).zip(nodes[length..].chunks_mut(NODES_PER_TASK)),
            |(first, digests)| {
                let mut salted = [[0; 32]; NODES_PER_TASK];
                let salts =
                    salts.as_ref().map(|key| salt(key, first, &mut salted[..digests.len()]));
                let columns =
                    salts.into_iter().chain(entries.chunks(length).map(|column| &column[first..]));
                kernels.hash_rows(digests, &Vec::from_iter(columns), 1, &LEAF_KEY);
                tacit_kernels::wipe(&mut salted);
            },
        );
        for width in (0..length.ilog2()).rev().map(|depth| 1 << depth) {
            let (parents, children) = nodes[width..4 * width].split_at_mut(width);
            let parts = parents.chunks_mut(NODES_PER_TASK).zip(children.chunks(2 * NODES_PER_TASK));
            tasks::each(parts, |(parents, children)| {
                kernels.hash_rows(parents, &[children, &children[1..]], 2, &NODE_KEY)
            });
        }
        Self { codewords, salts, nodes }
    }

    pub fn root(&self) -> Entry {
        self.nodes[1]
    }

    /// The leaves at these rising positions, and their paths.
    pub fn open(&self, positions: &[usize]) -> [Vec<Entry>; 2] {
        let (length, mut leaves) = (self.nodes.len() / 2, Vec::new());
        let entries: &[Entry] = bytemuck::cast_slice(&self.codewords);
        for &position in positions {
            leaves.extend(self.salts.as_ref().map(|key| salt(key, position, &mut [[0; 32]])[0]));
            leaves.extend(entries[position..].iter().step_by(length));
        }
        [leaves, siblings(length, positions).into_iter().map(|node| self.nodes[node]).collect()]
    }
}

fn salt<'a>(key: &Entry, first: usize, salts: &'a mut [Entry]) -> &'a [Entry] {
    let mut stream = Zeroizing::new(Zeroizing::new(blake3::Hasher::new_keyed(key)).finalize_xof());
    stream.set_position((first * size_of::<Entry>()) as u64);
    stream.fill(salts.as_flattened_mut());
    salts
}

/// The nodes that the leaves at these rising positions need beside them, layer by layer.
pub fn siblings(length: usize, positions: &[usize]) -> Vec<usize> {
    let (mut layer, mut siblings) =
        (Vec::from_iter(positions.iter().map(|position| length + position)), Vec::new());
    for _ in 0..length.ilog2() {
        let families = || layer.chunk_by(|left, right| left / 2 == right / 2);
        siblings.extend(families().filter(|known| known.len() == 1).map(|known| known[0] ^ 1));
        layer = families().map(|known| known[0] / 2).collect();
    }
    siblings
}

/// The root above `leaves` of equal size at these rising positions, given as many `paths` as [`siblings`].
pub fn root(length: usize, positions: &[usize], leaves: &[u8], paths: &[u8]) -> Entry {
    let digests = leaves
        .chunks(leaves.len() / positions.len())
        .map(|leaf| blake3::keyed_hash(&LEAF_KEY, leaf).into());
    let mut layer: Vec<(usize, Entry)> = positions.iter().copied().zip(digests).collect();
    let mut paths = paths.as_chunks().0.iter();
    for _ in 0..length.ilog2() {
        let parents = layer.chunk_by(|left, right| left.0 / 2 == right.0 / 2).map(|known| {
            let (node, digest) = known[0];
            let mut children = [digest; 2];
            children[1 - node % 2] = *known
                .get(1)
                .map(|(_, right)| right)
                .or_else(|| paths.next())
                .expect("they were counted");
            (node / 2, blake3::keyed_hash(&NODE_KEY, children.as_flattened()).into())
        });
        layer = parents.collect();
    }
    layer[0].1
}
