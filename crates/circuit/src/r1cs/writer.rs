//! Writes rows, and gives each distinct coefficient its index, in order of first appearance.

use ark_ff::PrimeField;
use foldhash::HashMap;
use tacit_kernels::reserved_vec;

use super::rows::{Rows, Term};

/// Integers up to this magnitude, and powers of two, are nearly all the coefficients of a hash.
const SMALL: i128 = 16;
const COMMON_INTEGERS: usize = 2 * SMALL as usize + 1 + 2 * i128::BITS as usize;

/// Writes rows a side at a time: A, B, C, then the next row's A.
pub struct RowWriter<F> {
    ends: Vec<[u32; 3]>,
    /// The sides of the row that is being written, and how many have ended.
    open: ([u32; 3], usize),
    pub(super) terms: Vec<Term>,
    coefficients: Vec<F>,
    index_of: HashMap<F, u32>,
    index_of_one: Option<u32>,
    index_of_integer: HashMap<i128, u32>,
    index_of_common: Box<[Option<u32>; COMMON_INTEGERS]>,
}

impl<F: PrimeField> Default for RowWriter<F> {
    fn default() -> Self {
        Self::with_room(0, 0)
    }
}

impl<F: PrimeField> RowWriter<F> {
    pub(super) fn with_room(rows: usize, terms: usize) -> Self {
        Self {
            ends: reserved_vec(rows),
            open: ([0; 3], 0),
            terms: reserved_vec(terms),
            coefficients: Vec::new(),
            index_of: HashMap::default(),
            index_of_one: None,
            index_of_integer: HashMap::default(),
            index_of_common: Box::new([None; COMMON_INTEGERS]),
        }
    }

    /// The index of a coefficient.
    #[inline]
    pub fn intern(&mut self, coefficient: F) -> u32 {
        match self.index_of_one {
            Some(index) if coefficient.is_one() => index,
            _ => {
                self.index_of.get(&coefficient).copied().unwrap_or_else(|| self.append(coefficient))
            }
        }
    }

    #[inline(never)]
    fn append(&mut self, coefficient: F) -> u32 {
        let index = self.coefficients.len() as u32;
        self.coefficients.push(coefficient);
        self.index_of.insert(coefficient, index);
        self.index_of_one = self.index_of_one.or(coefficient.is_one().then_some(index));
        index
    }

    /// Adds a term to the current side.
    #[inline]
    pub fn push(&mut self, term: Term) {
        self.terms.push(term);
    }

    /// Ends the current side.
    #[inline]
    pub fn end_side(&mut self) {
        let (ends, side) = &mut self.open;
        ends[*side] = self.terms.len() as u32;
        *side += 1;
        if *side == 3 {
            *side = 0;
            self.ends.push(*ends);
        }
    }

    /// The rows. With 2^32 terms or more they are not well formed.
    pub fn finish(mut self) -> Rows<'static, F> {
        self.ends.shrink_to_fit();
        self.terms.shrink_to_fit();
        Rows {
            ends: self.ends.into(),
            terms: self.terms.into(),
            coefficients: self.coefficients.into(),
        }
    }

    pub(super) fn side(&mut self, terms: impl Iterator<Item = (u32, F)>) {
        terms.for_each(|(wire, coefficient)| {
            let coefficient = self.intern(coefficient);
            self.push(Term { wire, coefficient });
        });
        self.end_side();
    }

    /// Adds a term to the current side, unless `integer` is zero.
    #[inline(always)]
    pub(super) fn push_integer(&mut self, wire: u32, integer: i128) {
        let magnitude = integer.unsigned_abs();
        let common = match integer {
            0 => return,
            _ if magnitude <= SMALL as u128 => Some((integer + SMALL) as usize),
            _ => (magnitude & (magnitude - 1) == 0).then(|| {
                2 * (SMALL as usize + magnitude.trailing_zeros() as usize)
                    + 1
                    + usize::from(integer < 0)
            }),
        };
        let known = common.and_then(|place| self.index_of_common[place]);
        let coefficient = known.unwrap_or_else(|| self.intern_integer(integer, common));
        self.push(Term { wire, coefficient });
    }

    #[inline(never)]
    fn intern_integer(&mut self, integer: i128, common: Option<usize>) -> u32 {
        let index = self
            .index_of_integer
            .get(&integer)
            .copied()
            .unwrap_or_else(|| self.intern(integer.into()));
        self.index_of_integer.insert(integer, index);
        common.into_iter().for_each(|place| self.index_of_common[place] = Some(index));
        index
    }
}
