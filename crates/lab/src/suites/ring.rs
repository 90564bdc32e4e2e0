//! The anonymous includer's signature, beside one BLS verification by `blst`.

use std::path::Path;

use super::ratio;
use crate::cases::RingStep as Step;
use crate::cases::Work;
use crate::report::Target;
use crate::runner::Runner;

pub const UNIT: &str = "BLS verification (blst)";

/// Times the steps in one ring, as rows that start with the returned name.
pub fn time(
    runner: &mut Runner<'_>,
    folder: &Path,
    [system, curve]: [&str; 2],
    log_keys: u32,
    steps: &[Step],
) -> String {
    let name = format!("{system}, {curve}, 2^{log_keys}");
    for &step in steps {
        let label = match step {
            Step::Build(_) => "build",
            Step::Load => "load",
            Step::Sign => "one",
            Step::Batch => "batch of 16",
            Step::Command => "one, by the command",
        };
        let work = Work::Ring {
            step,
            system: system.to_owned(),
            curve: curve.to_owned(),
            path: folder.join(&name),
        };
        runner.ours(
            &format!(
                "{name}, {label}{}",
                runner.kernels.map_or(String::new(), |kernels| format!(", {kernels}"))
            ),
            runner.settings.threads,
            work,
        );
    }
    name
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    runner.in_folder("rings", measure)
}

fn measure(runner: &mut Runner<'_>, folder: &Path) -> Vec<Target> {
    let is_quick = runner.settings.quick;
    let steps = |log_keys: u32| [Step::Build(1 << log_keys), Step::Load, Step::Sign, Step::Batch];
    runner.peer(UNIT, 1, &[&"blst-verify"]);
    let log_keys = if is_quick { 16 } else { 20 };
    time(runner, folder, ["qesa", "bls12-381"], log_keys, &steps(log_keys));
    if !is_quick {
        runner.kernels = Some("portable");
        time(runner, folder, ["qesa", "bls12-381"], 20, &[Step::Sign]);
        runner.kernels = None;
        time(runner, folder, ["qesa", "bls12-381"], 22, &steps(22));
        time(runner, folder, ["qesa", "bn254"], 20, &steps(20));
    }

    let median = |row: &str, figure| runner.median(&format!("qesa, bls12-381, {row}"), figure);
    let in_units = |name: &str, limit, row, figure| {
        Target::at_most(name, limit, "V", ratio(median(row, figure), runner.median(UNIT, "run_ms")))
    };
    let targets = vec![
        Target::at_most("signature, 2^22 keys", 1499.0, "B", median("2^22, one", "proof_bytes")),
        in_units("sign", 300.0, "2^20, one", "prove_ms"),
        in_units("verify one", 12.0, "2^20, one", "verify_ms"),
        in_units("verify one, portable", 25.0, "2^20, one, portable", "verify_ms"),
        in_units("verify 16", 50.0, "2^20, batch of 16", "verify_ms"),
        in_units("build", 3000.0, "2^20, build", "setup_ms"),
        Target::at_most(
            "build: memory",
            500.0,
            "MB",
            ratio(median("2^20, build", "peak_rss_bytes"), Some(1e6)),
        ),
        in_units("load ring and tables", 100.0, "2^20, load", "load_ms"),
    ];
    runner.paper(
        "UltraHonk with IPA, bn254",
        &[
            ("constraints", 55_554.0),
            ("prove_ms", 1549.0),
            ("verify_ms", 55.7),
            ("proof_bytes", 7744.0),
        ],
    );
    runner.note(
        "V is one BLS verification, on one thread. Signing includes finding the key in the ring. A batch has 16 proofs by one key. Phases of verifying overlap. \
         The paper (Londhe and Bagad) used an eight-core Xeon at 2.2 GHz.",
    );
    targets
}
