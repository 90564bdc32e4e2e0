use rayon::prelude::*;
use tacit_core::Error;

use super::{Element, ElementHash};
use crate::Result;

const MAX_DEPTH: usize = 64;

/// The tree whose paths [`Builder::merkle_root`](super::Builder::merkle_root) checks.
///
/// **Leaves that are not given are zero**, and anyone can prove a path to one. So let a leaf be a hash, and
/// compute it in the circuit.
///
/// ```
/// use tacit::r1cs::{self, ElementHash, MerkleTree};
/// use tacit::Secret;
///
/// const HASH: ElementHash = ElementHash::Poseidon2;
/// let leaves = [7, 8, 9].map(|key| HASH.digest(&[key.into()]).unwrap());
/// let tree = MerkleTree::new(HASH, 20, &leaves)?;
///
/// let statement = r1cs::statement(|builder| {
///     let (key, position) = (builder.secret_input(), builder.secret_input());
///     let siblings = Vec::from_iter((0..20).map(|_| builder.secret_input()));
///     let (leaf, position) = (builder.hash(HASH, &[&key]), builder.to_bits(&position, 20));
///     let root = builder.merkle_root(HASH, &leaf, &position, &siblings);
///     builder.output(&root);
/// })?;
/// let secret = Secret::elements(&[vec![9.into(), 2.into()], tree.siblings(2).unwrap()].concat());
/// assert_eq!(statement.witness(&secret)?.1.element(0), Some(tree.root()));
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct MerkleTree {
    /// From the leaves up: the nodes above any given leaf, and the node above none.
    levels: Vec<(Vec<Element>, Element)>,
}

impl MerkleTree {
    /// The tree of 2^`depth` leaves that starts with these. The depth is at most 64.
    pub fn new(hash: ElementHash, depth: usize, leaves: &[Element]) -> Result<Self> {
        if depth > MAX_DEPTH || leaves.len() as u128 > 1 << depth {
            let cause = format!(
                "no tree of depth {depth}, up to {MAX_DEPTH}, has room for {} leaves",
                leaves.len()
            );
            return Err(Error::input(cause).into());
        }
        tacit_core::threads::start()?;
        let parent = |left, right| hash.digest(&[left, right]).expect("a pair is not empty");
        let levels =
            std::iter::successors(Some((leaves.to_vec(), Element::ZERO)), |(nodes, empty)| {
                let above =
                    nodes.par_chunks(2).map(|pair| parent(pair[0], *pair.get(1).unwrap_or(empty)));
                Some((above.collect(), parent(*empty, *empty)))
            });
        Ok(Self { levels: levels.take(depth + 1).collect() })
    }

    /// Its root.
    pub fn root(&self) -> Element {
        self.node(self.levels.len() - 1, 0)
    }

    /// The siblings above the given leaf at `index`, from the leaf up.
    pub fn siblings(&self, index: usize) -> Option<Vec<Element>> {
        let sibling = |level: usize| self.node(level, index.unbounded_shr(level as u32) ^ 1);
        (index < self.levels[0].0.len()).then(|| (0..self.levels.len() - 1).map(sibling).collect())
    }

    fn node(&self, level: usize, index: usize) -> Element {
        let (nodes, empty) = &self.levels[level];
        *nodes.get(index).unwrap_or(empty)
    }
}
