//! Sums many lists of points at once. Buckets, their reduction and fixed-base multiples are all
//! such lists.
//!
//! Lists are sorted by length, so that step j adds a term to each of the first so many, and a sum
//! stays in its lane from first term to last. Long lists are cut up, and their parts summed in turn.

use bytemuck::Zeroable;

use super::batch_affine::BatchAffine;
use super::term::Term;
use super::{Entry, is_infinity};
use crate::SecretBuffer;
use crate::prime::field::{Lanes, Packed};

/// The sums that share an inversion.
const BATCH: usize = 2048;
const FEWEST_PIECES: usize = 512;
const LONGEST_PIECE: usize = 64;

/// Lists of terms, end to end. No term is infinity.
#[derive(Default)]
pub struct TermLists {
    pub terms: Vec<Term>,
    pub ends: Vec<u32>,
}

impl Drop for TermLists {
    fn drop(&mut self) {
        crate::wipe(&mut self.terms);
    }
}

/// Some terms, and where their sum goes.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    length: u32,
    /// An index among the results or, past them, among the partial sums.
    target: u32,
}

impl TermLists {
    /// Adds the list of those points of `table`, at `indices`, that are not infinity.
    pub fn push<R: Zeroable + Eq>(
        &mut self,
        table: &[[R; 2]],
        indices: impl Iterator<Item = usize>,
    ) {
        self.terms.extend(
            indices
                .filter(|&index| !is_infinity(&table[index]))
                .map(|index| Term::new(index, false)),
        );
        self.end_list();
    }

    pub fn end_list(&mut self) {
        self.ends.push(self.terms.len() as u32);
    }

    /// The sum of each list.
    #[inline(never)]
    pub fn sum<P: Packed>(
        &self,
        lanes: &Lanes<P>,
        curve_a: P::Scalar,
        table: &[Entry<P>],
    ) -> SecretBuffer<Entry<P>> {
        let most_pieces = self.ends.len() + self.terms.len() / self.longest_piece() as usize;
        let mut sums =
            BatchAffine::new(lanes, curve_a, BATCH.min(most_pieces).min(self.terms.len()));
        let mut results = SecretBuffer::zeroed(self.ends.len());
        self.sum_into(&mut sums, table, &mut results, &|list| list as u32);
        results
    }

    /// Shorter pieces keep a batch full when lists are few.
    fn longest_piece(&self) -> u32 {
        (self.terms.len() / FEWEST_PIECES).clamp(2, LONGEST_PIECE) as u32
    }

    #[inline(never)]
    fn sum_into<P: Packed>(
        &self,
        sums: &mut BatchAffine<'_, P>,
        table: &[Entry<P>],
        results: &mut [Entry<P>],
        target_of: &dyn Fn(usize) -> u32,
    ) {
        let longest = self.longest_piece();
        let (mut pieces, mut cut_lists) = (Vec::with_capacity(self.ends.len()), Vec::new());
        let (mut start, mut partial_count) = (0, 0);
        for (list, &end) in self.ends.iter().enumerate() {
            if end - start > longest {
                let first_partial = partial_count;
                for start in (start..end).step_by(longest as usize) {
                    pieces.push(Piece {
                        start,
                        length: longest.min(end - start),
                        target: (results.len() + partial_count) as u32,
                    });
                    partial_count += 1;
                }
                cut_lists.push((target_of(list), first_partial..partial_count));
            } else if end > start {
                pieces.push(Piece { start, length: end - start, target: target_of(list) });
            }
            start = end;
        }

        let mut partials = SecretBuffer::<Entry<P>>::zeroed(partial_count);
        let pieces = longest_first(&pieces);
        let mut terms = SecretBuffer::<Term>::zeroed(sums.capacity());
        // Batches of one size leave no small one at the end.
        let batches = pieces.len().div_ceil(sums.capacity().max(1)).max(1);
        for batch in pieces.chunks(pieces.len().div_ceil(batches).max(1)) {
            for step in 0..batch[0].length {
                let active = &batch[..batch.partition_point(|piece| piece.length > step)];
                let terms = &mut terms[..active.len()];
                for (term, piece) in terms.iter_mut().zip(active) {
                    *term = self.terms[(piece.start + step) as usize];
                }
                if step == 0 { sums.start(table, terms) } else { sums.add(table, terms) }
            }
            sums.drain(batch.len(), |index, point| {
                match (batch[index].target as usize).checked_sub(results.len()) {
                    None => results[batch[index].target as usize] = *point,
                    Some(partial) => partials[partial] = *point,
                }
            });
        }

        if !cut_lists.is_empty() {
            let mut next = Self::default();
            cut_lists.iter().for_each(|(_, parts)| next.push(&partials, parts.clone()));
            next.sum_into(sums, &partials, results, &|list| cut_lists[list].0);
        }
    }
}

fn longest_first(pieces: &[Piece]) -> Vec<Piece> {
    let mut next = [0; LONGEST_PIECE + 1];
    pieces.iter().for_each(|piece| next[piece.length as usize] += 1);
    next.iter_mut().rev().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = vec![Piece::default(); pieces.len()];
    for &piece in pieces {
        sorted[next[piece.length as usize]] = piece;
        next[piece.length as usize] += 1;
    }
    sorted
}
