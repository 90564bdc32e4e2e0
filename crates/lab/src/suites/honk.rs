//! The study's ring statement on Honk, beside QESA's and gnark's PLONK.

use std::path::Path;

use super::{GNARK_MSM, ratio, ring, time_gnark_msm};
use crate::cases::RingStep as Step;
use crate::cases::{Subject, Work};
use crate::report::Target;
use crate::runner::Runner;

/// Each ring's system and curve, and its limits: gates, kB, and G to prove and to verify.
const RINGS: [([&str; 2], [f64; 4]); 3] = [
    (["honk-kzg", "bn254"], [40_000.0, 5.5, 3.0, 0.03]),
    (["honk-ipa", "bn254"], [40_000.0, 6.5, 7.0, 0.3]),
    (["honk-kzg", "bls12-381"], [131_072.0, 6.0, 8.0, 0.03]),
];
/// A trace has a few rows beside its gates.
const SPARE_ROWS: usize = 8;

/// The study's gates, milliseconds to prove with the witness and to verify, and bytes.
const PAPER: [(&str, [f64; 4]); 4] = [
    ("UltraHonk with KZG, bn254", [55_554.0, 699.0, 9.8, 6688.0]),
    ("UltraHonk with IPA, bn254", [55_554.0, 1549.0, 55.7, 7744.0]),
    ("Noir with Barretenberg, bls12-381", [411_284.0, 28_355.0, 64.9, 3456.0]),
    ("Noir with Provekit, bls12-381", [641_466.0, 6033.0, 92.5, 528_000.0]),
];
/// Its breakdowns for IPA, under our names.
const PAPER_PARTS: [(&str, f64); 14] = [
    ("gates: inputs", 3928.0),
    ("gates: public key", 21_508.0),
    ("gates: image's hash", 3288.0),
    ("gates: key image", 21_499.0),
    ("gates: leaf's hash", 3275.0),
    ("gates: path", 1601.0),
    ("prove: witness", 103.0),
    ("prove: commitments", 130.7),
    ("prove: sumcheck", 109.3),
    ("prove: opening", 146.3),
    ("prove: inner product", 868.2),
    ("verify: sumcheck", 2.5),
    ("verify: opening", 0.8),
    ("verify: msm", 55.7),
];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    runner.in_folder("rings", measure)
}

fn measure(runner: &mut Runner<'_>, folder: &Path) -> Vec<Target> {
    let (is_quick, mut targets) = (runner.settings.quick, Vec::new());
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
    runner.ours("whir, bls12-381, the proof alone", runner.settings.threads, Work::RingInWhir);
    for (name, figures) in PAPER {
        runner.paper(
            name,
            &Vec::from_iter(
                ["constraints", "prove_ms", "verify_ms", "proof_bytes"].into_iter().zip(figures),
            ),
        );
    }
    runner.paper(PAPER[1].0, &PAPER_PARTS);
    ring::time(runner, folder, ["qesa", "bls12-381"], log_keys, &steps);
    for (name, length) in [("sha256", 55), ("blake2s", 64), ("sha3-256", 64), ("poseidon2", 62)] {
        runner.with_key(
            &format!("{name}:{length}"),
            "honk-kzg",
            Subject::Hash(format!("{name}:{length}"), length),
        );
    }
    if !is_quick {
        let gates = runner
            .median(&format!("honk-kzg, bn254, 2^{log_keys}, build"), "constraints")
            .map_or(1 << 15, |gates| gates as usize);
        runner.with_key("chain as long as the ring's trace", "honk-kzg", Subject::Squares(gates));
        runner.peer(
            "the same chain (gnark's PLONK)",
            runner.settings.threads,
            &[&"gnark", &"plonk-chain", &gates.to_string()],
        );
        runner.with_key("chain of 2^16", "honk-kzg", Subject::Squares((1 << 16) - SPARE_ROWS));
        runner.with_key("chain of 2^20", "honk-kzg", Subject::Squares((1 << 20) - SPARE_ROWS));
        let per_row = |log_rows: i32| {
            ratio(
                runner.median(&format!("chain of 2^{log_rows}"), "prove_ms"),
                Some(2f64.powi(log_rows)),
            )
        };
        targets.extend([
            Target::at_most(
                "2^20 rows against 2^16, per row",
                1.1,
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
    runner.note(
        "G is gnark-crypto's G1 MSM of 2^16 points. Rows that name no system are honk-kzg. A signature has its key image and the list's signature beside the proof. \
         gnark 0.14's key is in memory, and its setup leaves out the powers. The paper (Londhe and Bagad) used an eight-core Xeon at 2.2 GHz, and no zero knowledge.",
    );
    targets
}
