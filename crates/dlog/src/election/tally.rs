//! The votes, from any quorum's parts.

use std::collections::BTreeMap;

use ark_ff::BigInt;
use curve25519_dalek::Scalar;
use tacit_algebra::group::{Group, Ristretto, Sums};
use tacit_kernels::Kernels;

use super::part::Part;
use super::proofs::integer;
use crate::shuffle::{List, read_row};

/// An election's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Each message with its count: the commonest first, and then by their bytes.
    pub votes: Vec<(String, usize)>,
    /// The ballots that hold no line of text, or too long a one.
    pub spoiled: usize,
}

pub fn count(kernels: Kernels, list: &List, max_bytes: usize, quorum: &[(usize, &Part)]) -> Tally {
    let numbers = Vec::from_iter(quorum.iter().map(|&(trustee, _)| Scalar::from(trustee as u64)));
    // Lagrange's weights at zero, negated.
    let weights = Vec::from_iter(numbers.iter().map(|own| {
        let others = numbers.iter().filter(|&other| other != own);
        integer(
            -others.clone().product::<Scalar>()
                * others.map(|other| other - own).product::<Scalar>().invert(),
        )
    }));
    let term = |ciphertext: usize, term: usize| match quorum.get(term) {
        Some((_, part)) => (&part[ciphertext], weights[term]),
        None => (&list.points[2 * ciphertext + 1], BigInt::one()),
    };
    let plain = Ristretto::encode(
        kernels,
        &Ristretto::short_sums_vartime(kernels, list.points.len() / 2, quorum.len() + 1, &term),
    );
    let (mut counts, mut spoiled) = (BTreeMap::new(), 0);
    for row in plain.as_chunks().0.chunks(list.width()) {
        match read_row(row.iter().copied()).filter(|message| message.len() <= max_bytes) {
            Some(message) => *counts.entry(message).or_insert(0) += 1,
            None => spoiled += 1,
        }
    }
    let mut votes = Vec::from_iter(counts);
    votes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Tally { votes, spoiled }
}
