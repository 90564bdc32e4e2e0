//! The npm package in Chromium, beside snarkjs.

use super::ratio;
use crate::report::{Source, Target};
use crate::runner::Runner;

const VOLE: &str = "sha256:55, vole fast";
const GROTH16: &str = "circomlib's SHA-256, groth16";
const SNARKJS: [&str; 2] =
    ["circomlib's SHA-256 (snarkjs)", "circomlib's SHA-256 (snarkjs, one thread)"];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    runner.note(
        "This suite needs peers/run. Times are whole calls from a page in Chromium, with the files in memory; snarkjs 0.7.6 is given its witness. \
         A first call includes loading the code. Downloads are the code alone, under gzip. Tacit verifies Groth16 from the .zkey, and snarkjs from a parsed key.",
    );
    if let Some(prefix) = &runner.settings.circom {
        for (name, source, threads, case) in [
            (VOLE, Source::Tacit, 1, "vole-fast"),
            ("sha256:55, vole small", Source::Tacit, 1, "vole-small"),
            ("sha256:55, wrap client", Source::Tacit, 1, "wrap"),
            (GROTH16, Source::Tacit, 1, "groth16"),
            (SNARKJS[0], Source::Peer, tacit_core::threads::count(), "snarkjs"),
            (SNARKJS[1], Source::Peer, 1, "snarkjs-single"),
        ] {
            runner.outside(name, source, threads, &[&"browser", &case, prefix]);
        }
    }
    let against =
        |peer, ours| ratio(runner.median(peer, "prove_ms"), runner.median(ours, "prove_ms"));
    vec![
        Target::speed_up("vole, against snarkjs on every core", 30.0, against(SNARKJS[0], VOLE)),
        Target::speed_up(
            "groth16, against snarkjs on one thread",
            1.0,
            against(SNARKJS[1], GROTH16),
        ),
        Target::at_most(
            "download for vole",
            250.0,
            "kB",
            ratio(runner.median(VOLE, "download_bytes"), Some(1e3)),
        ),
    ]
}
