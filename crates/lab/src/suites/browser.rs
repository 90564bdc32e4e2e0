//! The npm package in Chromium, beside snarkjs.

use super::ratio;
use crate::cases::Work;
use crate::report::Source::{Peer, Tacit};
use crate::report::Target;
use crate::runner::Runner;

const VOLE: &str = "sha256:55, vole fast";
const GROTH16: &str = "circomlib's SHA-256, groth16";
const SNARKJS: &str = "circomlib's SHA-256 (snarkjs)";
const WHIR: &str = "passport, whir";
const NATIVE: &str = "passport, whir, by the command";

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    runner.note(
        "This suite needs peers/run. Times are whole calls from a page in Chromium, with the files in memory. A first call includes loading the code. \
         Each proof reads its key or program anew, and verifiers keep theirs. snarkjs 0.7.6 is given its witness. Downloads are the code alone, under gzip. \
         Memory is the tab's whole process in its first proof; later ones add messages that wait for the collector. bb.js 5.0.0 is not timed: it takes only the reference string that it downloads.",
    );
    let cores = tacit_core::threads::count();
    if let Some(prefix) = &runner.settings.circom {
        for (name, source, threads, case) in [
            (VOLE, Tacit, cores, "vole-fast"),
            ("sha256:55, vole fast, one thread", Tacit, 1, "vole-single"),
            ("sha256:55, vole small", Tacit, cores, "vole-small"),
            ("sha256:55, wrap client", Tacit, cores, "wrap"),
            (GROTH16, Tacit, cores, "groth16"),
            ("circomlib's SHA-256, groth16, one thread", Tacit, 1, "groth16-single"),
            (SNARKJS, Peer, cores, "snarkjs"),
        ] {
            runner.outside(name, source, threads, &[&"browser", &case, prefix]);
        }
    }
    if let Some(programs) = &runner.settings.programs {
        let folder = programs.join("passport");
        runner.outside(WHIR, Tacit, cores, &[&"browser", &"whir", &folder]);
        runner.ours(NATIVE, cores, Work::Program { folder, system: "whir".to_owned() });
    }
    let against =
        |peer, ours, figure| ratio(runner.median(peer, figure), runner.median(ours, figure));
    let amount = |row, figure, unit| ratio(runner.median(row, figure), Some(unit));
    vec![
        Target::speed_up("vole, against snarkjs", 100.0, against(SNARKJS, VOLE, "prove_ms")),
        Target::speed_up("groth16, proving", 5.0, against(SNARKJS, GROTH16, "prove_ms")),
        Target::speed_up("groth16, verifying", 1.5, against(SNARKJS, GROTH16, "verify_ms")),
        Target::at_most(
            "passport, against the command",
            12.0,
            "×",
            against(WHIR, NATIVE, "prove_ms"),
        ),
        Target::at_most("passport, memory", 400.0, "MB", amount(WHIR, "peak_rss_bytes", 1e6)),
        Target::at_most("download for vole", 231.0, "kB", amount(VOLE, "download_bytes", 1e3)),
    ]
}
