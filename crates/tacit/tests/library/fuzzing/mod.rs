//! A short run of each fuzz target, with the same changes every time.

pub mod seeds;
mod targets;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use targets::{TARGETS, Target};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");
const RUNS: u64 = 300;
/// These get a third as many, since each takes milliseconds.
const SLOW: [&str; 4] = ["subject", "balance", "lattice-statement", "kzg-ring"];

fn changed(seed: &[u8], random: &mut StdRng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    // Counts and lengths are mostly near the start.
    let reach = bytes.len().min([96, usize::MAX][random.random_range(0..2)]);
    let place = random.random_range(0..reach);
    let end = bytes.len().min(place + (1 << random.random_range(0..6)));
    match random.random_range(0..7) {
        0 => bytes[place] ^= 1 << random.random_range(0..8),
        1 => bytes[place] = bytes[place].wrapping_add([1, u8::MAX][random.random_range(0..2)]),
        2 => bytes[place..end].fill(0),
        3 => bytes[place..end].fill(u8::MAX),
        4 => drop(bytes.drain(place..end)),
        5 => drop(bytes.splice(place..place, seed[place..end].iter().copied())),
        _ => bytes.truncate(place),
    }
    bytes
}

fn run(target: &Target) {
    let seeds = (target.seeds)();
    for (index, seed) in seeds.iter().enumerate() {
        (target.run)(seed)
            .unwrap_or_else(|error| panic!("seed {index} of {}: {error}", target.name));
    }
    let is_refused = |run: &u64| {
        let bytes = changed(&seeds[*run as usize % seeds.len()], &mut StdRng::seed_from_u64(*run));
        let outcome = std::panic::catch_unwind(|| (target.run)(&bytes));
        outcome.unwrap_or_else(|_| panic!("{} on {}", target.name, hex::encode(&bytes))).is_err()
    };
    let runs = if SLOW.contains(&target.name) { RUNS / 3 } else { RUNS };
    let refused = (0..runs).filter(is_refused).count() as u64;
    assert!(refused > runs / 4, "{} refused only {refused} changes", target.name);
}

#[test]
fn parsers_survive_changed_samples() {
    TARGETS.iter().filter(|target| !target.needs_data).for_each(run);
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn parsers_survive_changed_public_files() {
    TARGETS.iter().filter(|target| target.needs_data).for_each(run);
}
