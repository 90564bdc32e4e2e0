use tacit_core::header;

use crate::{Profile, opening};

/// The length of a column's consistency hash.
pub const HASH_BYTES: usize = 18;

/// The sizes that a relation and a profile fix.
///
/// The VOLE has a row for each committed bit, padded to whole blocks of 128; then a block for
/// each of the d − 1 masks of QuickSilver; then 144 rows that mask the consistency hash.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(crate) profile: Profile,
    pub(crate) witness_blocks: usize,
    /// The degree d that all constraints are raised to.
    pub degree: usize,
}

impl Layout {
    /// The most committed bits, and the most constraints.
    pub const MAX_BITS: usize = 1 << 30;

    /// The length of every proof.
    pub fn proof_bytes(self) -> usize {
        let (profile_byte, iv) = (1, 16);
        let messages = self.profile.repetition_count() * self.column_bytes();
        header::BYTES + profile_byte + iv + messages + opening::encoded_bytes(self.profile)
    }

    /// The security level, 128 − log2 d, rounded down.
    pub fn security_bits(self) -> u32 {
        128 - self.degree.next_power_of_two().ilog2()
    }

    /// The blocks of a column that come before the consistency mask.
    pub(crate) fn hashed_blocks(self) -> usize {
        self.witness_blocks + self.degree - 1
    }

    /// The bytes of a column that the protocol uses.
    pub(crate) fn column_bytes(self) -> usize {
        16 * self.hashed_blocks() + HASH_BYTES
    }

    /// The bytes of the corrections: a column for each repetition after the first.
    pub(crate) fn correction_bytes(self) -> usize {
        (self.profile.repetition_count() - 1) * self.column_bytes()
    }

    /// The blocks of a column that are generated: whole tiles.
    pub(crate) fn column_blocks(self) -> usize {
        self.column_bytes().div_ceil(16).next_multiple_of(tacit_kernels::TILE_BLOCKS)
    }

    /// Whether the work outweighs waking other threads, which takes about as long as this many
    /// AES blocks.
    pub(crate) fn is_threaded(self) -> bool {
        self.column_blocks().saturating_mul(self.profile.leaves()) >= 1 << 20
    }
}
