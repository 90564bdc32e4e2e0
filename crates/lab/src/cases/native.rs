//! The hashes outside any proof: one hash of two 32-byte nodes, and a tree of them.

use std::hint::black_box;

use rayon::prelude::*;
use sha2::Digest;
use tacit::r1cs::{Element, ElementHash};
use tacit_core::Error;

use super::{Sampler, Samples};
use crate::timed;

const HASHES_PER_RUN: usize = 1000;

pub fn run(case: &Sampler, family: &str, leaves: usize) -> tacit::Result<Samples> {
    let of_elements = |hash: ElementHash| {
        measure(case, leaves, Element::from, |pair| hash.digest(pair).unwrap_or_default())
    };
    match family {
        "sha256" => of_bytes::<sha2::Sha256>(case, leaves),
        "sha3-256" => of_bytes::<sha3::Sha3_256>(case, leaves),
        "blake2s" => of_bytes::<blake2::Blake2s256>(case, leaves),
        "poseidon" => of_elements(ElementHash::Poseidon),
        "mimc" => of_elements(ElementHash::MimcSponge),
        _ => Err(Error::input(format!("{family} has no native case")).into()),
    }
}

fn of_bytes<D: Digest>(case: &Sampler, leaves: usize) -> tacit::Result<Samples> {
    measure(
        case,
        leaves,
        |index| [index as u8; 32],
        |pair| D::digest(pair.as_flattened()).as_chunks().0[0],
    )
}

fn measure<T: Copy + Send + Sync>(
    case: &Sampler,
    leaves: usize,
    leaf: impl Fn(u64) -> T,
    hash: impl Fn(&[T]) -> T + Sync,
) -> tacit::Result<Samples> {
    let leaves = Vec::from_iter((0..leaves as u64).map(leaf));
    case.sample(|| {
        let (_, chain_ms) = timed(|| {
            black_box((0..HASHES_PER_RUN).fold(leaves[0], |node, _| hash(&[node, leaves[1]])))
        });
        let above = |level: &[T]| Vec::from_par_iter(level.par_chunks(2).map(&hash));
        let (_, run_ms) = timed(|| {
            black_box((1..leaves.len().ilog2()).fold(above(&leaves), |level, _| above(&level)))
        });
        Ok(vec![("hash_us", 1e3 * chain_ms / HASHES_PER_RUN as f64), ("run_ms", run_ms)])
    })
}
