//! BFV ciphertexts at SEAL's default parameters, beside an MSM of `curve25519-dalek`.

use super::lattice::{UNIT, time_unit};
use super::ratio;
use crate::cases::Work;
use crate::format::count;
use crate::report::Target;
use crate::runner::Runner;

/// Each degree, with the most that proving and verifying may take, and the most kilobytes.
const GOALS: [(usize, Option<[f64; 3]>); 4] = [
    (4096, Some([7.0, 1.0, 1.5])),
    (8192, Some([14.0, 2.0, 1.5])),
    (16_384, None),
    (32_768, Some([57.0, 8.0, 1.7])),
];
/// Greco's milliseconds to prove and to verify.
const GRECO: [(usize, f64, f64); 4] =
    [(4096, 3470.0, 5.0), (8192, 8980.0, 4.0), (16_384, 29_400.0, 7.0), (32_768, 102_000.0, 14.0)];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, mut targets) = (runner.settings.threads, Vec::new());
    time_unit(runner);
    runner.patience *= 4.0;
    for &(degree, goal) in &GOALS[..if runner.settings.quick { 1 } else { 4 }] {
        let [one, all] =
            ["", ", all threads"].map(|case| format!("degree {}{case}", count(degree)));
        runner.ours(&one, 1, Work::Bfv(degree));
        runner.ours(&all, threads, Work::Bfv(degree));
        let Some([prove, verify, size]) = goal else { continue };
        for (step, limit) in [("prove", prove), ("verify", verify)] {
            let [alone, together] =
                [&one, &all].map(|row| runner.median(row, &format!("{step}_ms")));
            let units = ratio(alone, runner.median(UNIT, "run_ms"));
            targets.push(Target::at_most(format!("{one}: {step}"), limit, "M", units));
            targets.push(Target::speed_up(format!("{all}: {step}"), 1.7, ratio(alone, together)));
        }
        let kilobytes = ratio(runner.median(&one, "proof_bytes"), Some(1e3));
        targets.push(Target::at_most(format!("{one}: proof"), size, "kB", kilobytes));
        if degree == 32_768 {
            let megabytes = ratio(runner.median(&all, "peak_rss_bytes"), Some(1e6));
            targets.push(Target::at_most(format!("{all}: memory"), 500.0, "MB", megabytes));
        }
    }
    for (degree, prove, verify) in GRECO {
        let name = format!("Greco, degree {}", count(degree));
        runner.paper(&name, &[("prove_ms", prove), ("verify_ms", verify)]);
    }
    runner.note(
        "M is dalek's MSM. The primes are SEAL's defaults, the plaintext modulus is 65,537, and a message fills the polynomial. Proving includes encrypting. \
         Greco's figures are for encryption under the secret key, with as many primes of 54 to 59 bits, on a 12-core M2 and after a trusted setup. It verifies far faster.",
    );
    targets
}
