//! Noir and circom programs from their inputs to their proofs, beside Barretenberg, ProveKit and snarkjs.

use super::{GNARK_MSM, ratio, time_gnark_msm};
use crate::cases::Work;
use crate::report::Target;
use crate::runner::Runner;

const BESIDE_BARRETENBERG: [&str; 4] = ["sha256", "keccak", "ecdsa_p256", "passport"];
const BESIDE_PROVEKIT: [&str; 2] = ["merkle", "sha256"];
const CIRCOM: &str = "membership";

fn ours(program: &str, system: &str) -> String {
    format!("{program}, {system}")
}

fn theirs(program: &str, peer: &str) -> String {
    format!("{program} ({peer})")
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, Some(folder)) = (runner.settings.threads, runner.settings.programs.clone())
    else {
        runner.note("This suite's programs are not ours to ship. `peers/run programs` takes them from TACIT_DATA.");
        return Vec::new();
    };
    let work = |program: &str, system: &str| Work::Program {
        folder: folder.join(program),
        system: system.to_owned(),
    };
    time_gnark_msm(runner);
    runner.ours(&ours("merkle", "whir"), threads, work("merkle", "whir"));
    for program in BESIDE_PROVEKIT {
        runner.peer(
            &theirs(program, "ProveKit"),
            threads,
            &[&"provekit", &format!("noir-{program}")],
        );
    }
    for program in BESIDE_BARRETENBERG {
        for system in ["whir", "honk-kzg"] {
            runner.ours(&ours(program, system), threads, work(program, system));
        }
        runner.peer(
            &theirs(program, "Barretenberg"),
            threads,
            &[&"barretenberg", &folder.join(program)],
        );
    }
    runner.ours(&ours(CIRCOM, "groth16"), threads, work(CIRCOM, "groth16"));
    runner.peer(&theirs(CIRCOM, "snarkjs"), threads, &[&"snarkjs-fullprove", &folder.join(CIRCOM)]);
    if tacit::kernels().is_ok_and(|kernels| kernels == "avx512") {
        runner.kernels = Some("avx2");
        for (program, system) in
            [("passport", "whir"), ("passport", "honk-kzg"), (CIRCOM, "groth16")]
        {
            runner.ours(
                &format!("{}, avx2", ours(program, system)),
                threads,
                work(program, system),
            );
        }
        runner.kernels = None;
    }
    runner.note(
        "Every time is a whole command. Tacit, ProveKit 1.0.3 and snarkjs 0.7.6 start from the inputs, and Barretenberg 5.0.0 from nargo's witness, with its verifying key and a local reference string, under which its proofs are not verified. \
         G is gnark-crypto's G1 MSM of 2^16 points.",
    );
    targets(runner)
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let between = |row: &str, other: &str, figure| {
        ratio(runner.median(row, figure), runner.median(other, figure))
    };
    let speed_up = |program: &str, system: &str, peer: &str, times: f64| {
        let (ours, theirs) = (ours(program, system), theirs(program, peer));
        Target::speed_up(
            format!("{ours}: prove, against {peer}"),
            times,
            between(&theirs, &ours, "prove_ms"),
        )
    };
    let mut targets = Vec::new();
    for program in BESIDE_BARRETENBERG {
        let row = ours(program, "whir");
        let memory = between(&row, &theirs(program, "Barretenberg"), "peak_rss_bytes");
        targets.extend([
            speed_up(program, "whir", "Barretenberg", 6.0),
            Target::at_most(format!("{row}: memory, against Barretenberg"), 0.5, "×", memory),
            speed_up(program, "honk-kzg", "Barretenberg", 2.0),
        ]);
    }
    let passport = ours("passport", "whir");
    let time = ratio(runner.median(&passport, "prove_ms"), runner.median(GNARK_MSM, "run_ms"));
    let memory = ratio(runner.median(&passport, "peak_rss_bytes"), Some(1e6));
    targets.extend([
        Target::at_most(format!("{passport}: prove"), 2.5, "G", time),
        Target::at_most(format!("{passport}: memory"), 250.0, "MB", memory),
    ]);
    targets.extend(BESIDE_PROVEKIT.map(|program| speed_up(program, "whir", "ProveKit", 5.0)));
    targets.push(speed_up(CIRCOM, "groth16", "snarkjs", 10.0));
    targets
}
