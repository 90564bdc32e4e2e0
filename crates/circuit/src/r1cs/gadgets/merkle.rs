use ark_ff::PrimeField;

use super::Bit;
use crate::r1cs::{Builder, Linear};

impl<F: PrimeField> Builder<F> {
    /// The root above `leaf`: one row and one `hash` for each level. The path goes up from the
    /// leaf, and each bit says that the sibling is on the left.
    pub fn merkle_root<'a>(
        &mut self,
        leaf: &Linear<F>,
        path: impl IntoIterator<Item = (Bit, &'a Linear<F>)>,
        mut hash: impl FnMut(&mut Self, &[Linear<F>]) -> Linear<F>,
    ) -> Linear<F> {
        path.into_iter().fold(leaf.clone(), |node, (is_right, sibling)| {
            let left = self.select(is_right, sibling, &node);
            let right = node + sibling - &left;
            hash(self, &[left, right])
        })
    }
}
