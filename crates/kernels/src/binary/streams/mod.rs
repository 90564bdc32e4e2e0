//! AES-128 streams under many keys.
//!
//! Block n of the stream of `key` at `base` is AES_key(`base` ⊕ n), with n in the low half.

mod portable;
#[cfg(any(test, target_feature = "simd128"))]
mod sliced;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod vector;

use crate::Block;
use crate::simd::MAX_LANES;

kernels! {
    /// Expands tree nodes numbered from `first`. A node's children are blocks 0 and 1 of its
    /// stream, at `iv` with the node's number added to the high half.
    pub fn expand_nodes(children: &mut [Block], parents: &[Block], first: u64, iv: Block) {
        assert_eq!(children.len(), 2 * parents.len());
    }

    /// Folds the streams of 2^k `seeds`, from block `first` on, for as many blocks as `sum` has
    /// (a multiple of 4). `sum` gets the XOR of all. Column t < k, which starts at
    /// `columns[t * stride]`, gets the XOR of those whose index has bit t set.
    pub fn fold_streams(
        sum: &mut [Block],
        columns: &mut [Block],
        stride: usize,
        seeds: &[Block],
        base: Block,
        first: u64,
    ) {
        assert!(seeds.len().is_power_of_two() && seeds.len() >= MAX_LANES);
        assert!(sum.len() <= stride && sum.len().is_multiple_of(MAX_LANES));
        assert_eq!(columns.len(), seeds.len().ilog2() as usize * stride);
    }
}
