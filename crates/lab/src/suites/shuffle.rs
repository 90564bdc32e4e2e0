//! Shuffles, beside an MSM of `curve25519-dalek`.

use super::{DALEK_MSM, ratio, time_dalek_msm};
use crate::cases::Work;
use crate::report::Target;
use crate::runner::Runner;

const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const PAPER_MS: [[f64; 2]; 3] = [[8.8e3, 4.4e3], [117e3, 56.1e3], [1009e3, 491e3]];

fn row(count: usize) -> String {
    format!("{} ciphertexts", crate::format::count(count))
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    time_dalek_msm(runner);
    for (&count, [prove, verify]) in
        SIZES[..if runner.settings.quick { 1 } else { 3 }].iter().zip(PAPER_MS)
    {
        runner.ours(&row(count), runner.settings.threads, Work::Shuffle(count));
        runner.paper(&row(count), &[("prove_ms", prove), ("verify_ms", verify)]);
    }

    let [small, _, large] = SIZES;
    let unit = runner.median(DALEK_MSM, "run_ms");
    let median = |count, figure| runner.median(&row(count), figure);
    let growth = |figure| {
        ratio(
            median(large, figure),
            median(small, figure).map(|time| time * (large / small) as f64),
        )
    };
    let targets = vec![
        Target::at_most("1,000: prove", 15.0, "M", ratio(median(small, "prove_ms"), unit)),
        Target::at_most("1,000: verify", 3.0, "M", ratio(median(small, "verify_ms"), unit)),
        Target::at_most("1,000: proof", 2.2, "kB", ratio(median(small, "proof_bytes"), Some(1e3))),
        Target::at_most(
            "100,000 against 1,000, per ciphertext: prove",
            1.1,
            "×",
            growth("prove_ms"),
        ),
        Target::at_most(
            "100,000 against 1,000, per ciphertext: verify",
            1.1,
            "×",
            growth("verify_ms"),
        ),
        Target::at_most(
            "100,000: memory",
            2.0,
            "GB",
            ratio(median(large, "peak_rss_bytes"), Some(1e9)),
        ),
    ];
    runner.note("M is dalek's MSM, on one thread. Loading is decoding both lists. The paper is that of the range proofs.");
    targets
}
