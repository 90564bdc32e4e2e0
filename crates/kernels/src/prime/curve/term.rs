use bytemuck::{Pod, Zeroable};

/// A point of a table, or its negation.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Term(u32);

impl Term {
    #[inline(always)]
    pub fn new(index: usize, is_negated: bool) -> Self {
        Self((index as u32) << 1 | u32::from(is_negated))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}
