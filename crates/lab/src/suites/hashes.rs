//! Five hashes inside Groth16 and outside it, as Kondyrev (2024) compares them.

use crate::cases::{Subject, Work};
use crate::page::Plot;
use crate::report::{Source, Target};
use crate::runner::{Runner, setup_of};

/// Each hash, with the milliseconds that the paper quotes for a tree of 2^20 leaves.
const HASHES: [(&str, f64); 5] = [
    ("sha256", 624.0),
    ("sha3-256", 439.0),
    ("blake2s", 222.0),
    ("poseidon", 22_600.0),
    ("mimc", 42_200.0),
];
/// The paper's proving times for 2 KB are "over" these.
const PAPER_PROVE_MS: [(&str, f64); 3] = [("sha256", 600e3), ("sha3-256", 60e3), ("blake2s", 20e3)];
const BLOCK_MS: f64 = 12e3;

/// Each plot's title, axis and figure, and whether the setup has that.
const PLOTS: [(&str, &str, &str, bool); 5] = [
    ("Constraints", "rows", "constraints", true),
    ("Setup time", "setup (ms)", "setup_ms", true),
    ("Proving time", "prove (ms)", "prove_ms", false),
    ("Proving key", "key (bytes)", "proving_key_bytes", true),
    ("Verifying key", "key (bytes)", "verifying_key_bytes", true),
];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let is_quick = runner.settings.quick;
    let (sizes, log_leaves) = if is_quick {
        (vec![32, 128, 512], 14)
    } else {
        (Vec::from_iter((5..=12).map(|log| 1 << log)), 20)
    };
    runner.note(
        "Groth16 proofs of a preimage. The paper (Kondyrev, 2024) used ZoKrates on a six-core Core i5-11600K, and gives its times for 2 KB as lower bounds. \
         A native case hashes two nodes of 32 bytes on one thread, and builds a whole tree on all. The paper quotes its trees' times from Grassi and others (2022).",
    );
    for (family, tree_ms) in HASHES {
        for &size in &sizes {
            runner.with_key(&format!("{family}:{size}"), "groth16", Subject::hash(family, size));
            for (_, prove_ms) in
                PAPER_PROVE_MS.into_iter().filter(|&(name, _)| (name, size) == (family, 2048))
            {
                runner.paper(&format!("{family}:{size}"), &[("prove_ms", prove_ms)]);
            }
        }
        within_a_block(runner, family, sizes[sizes.len() - 1]);
        runner.ours(
            &format!("{family}, native, 2^{log_leaves} leaves"),
            runner.settings.threads,
            Work::Native(family.to_owned(), 1 << log_leaves),
        );
        runner.paper(&format!("{family}, native, 2^20 leaves"), &[("run_ms", tree_ms)]);
    }
    runner.note("The largest input for a 12-second block is scaled from the longest that was proven. A full run proves one of about half that length to scale from.");
    for (title, axis, figure, is_setup) in PLOTS {
        let series =
            HASHES.map(|(family, _)| {
                let row = |size| {
                    if is_setup {
                        setup_of(&format!("{family}:{size}"))
                    } else {
                        format!("{family}:{size}")
                    }
                };
                (
                    family.to_owned(),
                    Vec::from_iter(sizes.iter().filter_map(|&size| {
                        Some((size as f64, runner.median(&row(size), figure)?))
                    })),
                )
            });
        runner.suite.plots.push(Plot::new(
            &format!("{title} by input size"),
            ["input (bytes)", axis],
            series,
        ));
    }
    Vec::new()
}

/// The input whose key can be loaded and used within a block's time.
fn within_a_block(runner: &mut Runner<'_>, family: &str, longest: usize) {
    let scaled = |runner: &Runner<'_>, name: &str, size: usize| {
        Some(
            size as f64 * BLOCK_MS
                / (runner.median(name, "load_ms")? + runner.median(name, "prove_ms")?),
        )
    };
    let Some(mut largest) = scaled(runner, &format!("{family}:{longest}"), longest) else { return };
    if !runner.settings.quick {
        let size = (largest / 2.0) as usize / 1024 * 1024;
        let name = format!("{family}:{size}");
        if size > longest {
            runner.with_key(&name, "groth16", Subject::hash(family, size));
        }
        largest = scaled(runner, &name, size).unwrap_or(largest);
    }
    runner.stated(
        &format!("{family}, largest in 12 s"),
        Source::Estimate,
        &[("input_bytes", largest), ("prove_ms", BLOCK_MS)],
    );
}
