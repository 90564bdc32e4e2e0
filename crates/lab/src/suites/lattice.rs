//! Ring-LWE ciphertexts, beside an MSM of `curve25519-dalek`.

use super::ratio;
use crate::cases::Work;
use crate::report::Target;
use crate::runner::Runner;

pub const UNIT: &str = "MSM of 2^15 (curve25519-dalek 4.1)";
/// Each protocol and curve, with the most that proving and verifying may take, and the most kilobytes.
const GOALS: [(&str, &str, [f64; 3]); 4] = [
    ("fast", "ristretto", [2.5, 0.3, 1.2]),
    ("fast", "secp256k1", [3.0, 0.35, 1.25]),
    ("paper", "ristretto", [50.0, 5.0, 1.4]),
    ("paper", "secp256k1", [50.0, 5.0, 1.4]),
];
/// The study's steps are under our names for them. Its rounds of folding are summed.
const PAPER_FIGURES: [&str; 10] = [
    "prove_ms",
    "verify_ms",
    "proof_bytes",
    "challenge_bytes",
    "prove: encryption",
    "prove: commitments",
    "prove: linear form",
    "prove: inner product",
    "verify: linear form",
    "verify: msm",
];
const PAPER: [(&str, [f64; 10]); 4] = [
    (
        "Curve25519, 1 thread",
        [34.6e3, 23.7e3, 30.6e6, 3.05e6, 1.36, 535.0, 9140.0, 24951.0, 8905.0, 14876.0],
    ),
    (
        "Curve25519, 6 threads",
        [8.2e3, 5.2e3, 30.6e6, 3.05e6, 1.36, 564.0, 2090.0, 5546.0, 2105.0, 3114.0],
    ),
    (
        "secp256k1, 1 thread",
        [70e3, 47e3, 6.13e6, 3.05e6, 1.18, 702.0, 25900.0, 38108.0, 25602.0, 16609.0],
    ),
    (
        "secp256k1, 6 threads",
        [14.9e3, 9.7e3, 6.13e6, 3.05e6, 1.18, 807.0, 5360.0, 9543.0, 5382.0, 4321.0],
    ),
];
const SHARED: usize = 16;

pub fn time_unit(runner: &mut Runner<'_>) {
    runner.peer(UNIT, 1, &[&"dalek-msm", &(1 << 15).to_string()]);
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, mut targets) = (runner.settings.threads, Vec::new());
    time_unit(runner);
    let work = |protocol: &str, curve: &str, count| Work::Lattice {
        curve: curve.to_owned(),
        protocol: protocol.to_owned(),
        count,
    };
    for &(protocol, curve, [prove, verify, size]) in
        &GOALS[..if runner.settings.quick { 2 } else { 4 }]
    {
        let [one, all, warm, cold] =
            ["", ", all threads", ", whole command", ", whole command, no cache"]
                .map(|case| format!("{protocol}, {curve}{case}"));
        runner.ours(&one, 1, work(protocol, curve, 1));
        runner.ours(&all, threads, work(protocol, curve, 1));
        for (name, is_cold) in [(&warm, false), (&cold, true)] {
            runner.ours(
                name,
                1,
                Work::LatticeCommands {
                    curve: curve.to_owned(),
                    protocol: protocol.to_owned(),
                    is_cold,
                },
            );
        }

        let unit = runner.median(UNIT, "run_ms");
        for (step, limit) in [("prove", prove), ("verify", verify)] {
            let [alone, together] =
                [&one, &all].map(|row| runner.median(row, &format!("{step}_ms")));
            targets.push(Target::at_most(format!("{one}: {step}"), limit, "M", ratio(alone, unit)));
            targets.push(Target::speed_up(format!("{all}: {step}"), 1.7, ratio(alone, together)));
        }
        targets.push(Target::at_most(
            format!("{one}: proof"),
            size,
            "kB",
            ratio(runner.median(&one, "proof_bytes"), Some(1e3)),
        ));
        if protocol == "fast" {
            targets.push(Target::at_most(
                format!("{warm}: verify"),
                1.5,
                "M",
                ratio(runner.median(&warm, "verify_ms"), unit),
            ));
            targets.push(Target::at_most(
                format!("{all}: memory"),
                200.0,
                "MB",
                ratio(runner.median(&all, "peak_rss_bytes"), Some(1e6)),
            ));
        }
    }
    if !runner.settings.quick {
        runner.ours(
            &format!("fast, ristretto, {SHARED} ciphertexts"),
            threads,
            work("fast", "ristretto", SHARED),
        );
    }
    for (name, values) in PAPER {
        runner.paper(name, &Vec::from_iter(PAPER_FIGURES.into_iter().zip(values)));
    }
    runner.note(
        "M is dalek's MSM. Proving includes encrypting, and what is sent is the ciphertext and the proof. A command with no cache also makes the generators. \
         The study ran the paper protocol interactively on a six-core Core i7 at 2.6 GHz, and sent megabytes.",
    );
    targets
}
