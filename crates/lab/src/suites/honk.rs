//! The study's ring statement on Honk, beside QESA's and gnark's PLONK.

use std::path::Path;

use super::{GNARK_MSM, ratio, ring, time_gnark_msm};
use crate::case::{Subject, Work};
use crate::report::Target;
use crate::ring_cases::Step;
use crate::runner::Runner;

/// Each ring's system and curve, and its limits: gates, kB, and G to prove and to verify.
const RINGS: [([&str; 2], [f64; 4]); 3] = [
    (["honk-kzg", "bn254"], [40_000.0, 5.5, 3.0, 0.03]),
    (["honk-ipa", "bn254"], [40_000.0, 6.5, 7.0, 0.3]),
    (["honk-kzg", "bls12-381"], [131_072.0, 6.0, 8.0, 0.03]),
];
/// A trace has a few rows beside its gates.
const SPARE_ROWS: usize = 8;

fn with_key(runner: &mut Runner<'_>, folder: &Path, name: &str, subject: Subject) {
    let (key, threads) = (folder.join("key"), runner.settings.threads);
    runner.ours(
        &format!("{name}, setup"),
        threads,
        Work::Setup { subject: subject.clone(), system: "honk-kzg".to_owned(), key: key.clone() },
    );
    runner.ours(name, threads, Work::ProveWithKey { subject, key });
}

pub fn run(runner: &mut Runner<'_>) -> (Vec<Target>, Vec<String>) {
    let folder = match tempfile::tempdir() {
        Ok(folder) => folder,
        Err(cause) => {
            return (Vec::new(), vec![format!("There is no folder for the rings: {cause}")]);
        }
    };
    let (folder, is_quick, mut targets) = (folder.path(), runner.settings.quick, Vec::new());
    let log_keys = if is_quick { 12 } else { 20 };
    let steps = [Step::Build(1 << log_keys), Step::Load, Step::Sign];
    time_gnark_msm(runner);
    for (method, [gates, kilobytes, prove, verify]) in RINGS {
        let name = ring::time(runner, folder, method, log_keys, &steps);
        let of = |step: &str, figure| runner.median(&format!("{name}, {step}"), figure);
        let in_units = |figure| ratio(of("one", figure), runner.median(GNARK_MSM, "run_ms"));
        targets.extend([
            Target::at_most(format!("{name}: gates"), gates, "rows", of("build", "constraints")),
            Target::at_most(
                format!("{name}: signature"),
                kilobytes,
                "kB",
                ratio(of("one", "proof_bytes"), Some(1e3)),
            ),
            Target::at_most(format!("{name}: prove"), prove, "G", in_units("prove_ms")),
            Target::at_most(format!("{name}: verify"), verify, "G", in_units("verify_ms")),
        ]);
    }
    ring::time(runner, folder, ["qesa", "bls12-381"], log_keys, &steps);
    for (name, length) in [("sha256", 55), ("blake2s", 64), ("sha3-256", 64), ("poseidon2", 62)] {
        with_key(
            runner,
            folder,
            &format!("{name}:{length}"),
            Subject::Hash(format!("{name}:{length}"), length),
        );
    }
    if !is_quick {
        let gates = runner
            .median(&format!("honk-kzg, bn254, 2^{log_keys}, build"), "constraints")
            .map_or(1 << 15, |gates| gates as usize);
        with_key(runner, folder, "chain as long as the ring's trace", Subject::Squares(gates));
        runner.peer(
            "the same chain (gnark's PLONK)",
            runner.settings.threads,
            &[&"gnark", &"plonk-chain", &gates.to_string()],
        );
        with_key(runner, folder, "chain of 2^16", Subject::Squares((1 << 16) - SPARE_ROWS));
        runner.runs = runner.runs.min(3);
        with_key(runner, folder, "chain of 2^20", Subject::Squares((1 << 20) - SPARE_ROWS));
        let per_row = |log_rows: i32| {
            ratio(
                runner.median(&format!("chain of 2^{log_rows}"), "prove_ms"),
                Some(2f64.powi(log_rows)),
            )
        };
        targets.extend([
            Target::at_most(
                "2^20 rows against 2^16, per row",
                1.0,
                "×",
                ratio(per_row(20), per_row(16)),
            ),
            Target::at_most(
                "2^20 rows: memory",
                4.0,
                "GB",
                ratio(runner.median("chain of 2^20", "peak_rss_bytes"), Some(1e9)),
            ),
        ]);
    }
    (targets, vec!["Rows that name no system are honk-kzg. A signature has its key image and the list's signature beside the proof.".to_owned()])
}
