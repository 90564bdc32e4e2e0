//! The steps that count an election's votes, beside an MSM of `curve25519-dalek`.

use super::{DALEK_MSM, ratio, time_dalek_msm};
use crate::cases::{ElectionStep as Step, Work};
use crate::format::count;
use crate::report::Target;
use crate::runner::Runner;

const SIZES: [usize; 2] = [10_000, 1_000_000];
/// The last of each step has most to check.
const LIMITS: [(&str, f64); 3] = [("mix 3", 100.0), ("decrypt 3", 100.0), ("audit", 60.0)];

fn row(ballots: usize, step: &str) -> String {
    format!("{} ballots, {step}", count(ballots))
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    time_dalek_msm(runner);
    for &ballots in if runner.settings.quick { &[100][..] } else { &SIZES } {
        runner.in_folder(&ballots.to_string(), |runner, folder| {
            let work = |step| Work::Election(step, folder.to_owned());
            runner.ours(
                &row(ballots, "voting and closing"),
                runner.settings.threads,
                work(Step::Prepare(ballots)),
            );
            for (name, step) in [("mix", Step::Mix as fn(_) -> _), ("decrypt", Step::Decrypt)] {
                for (trustee, threads) in
                    (1..).zip([runner.settings.threads, runner.settings.threads, 1])
                {
                    runner.ours(
                        &row(ballots, &format!("{name} {trustee}")),
                        threads,
                        work(step(trustee)),
                    );
                }
            }
            runner.ours(&row(ballots, "audit"), 1, work(Step::Audit));
        });
    }
    runner.note("Single runs of whole commands, with an empty cache, for 3 of 5 trustees and votes of 30 bytes. Each checks all earlier steps. M is dalek's MSM.");
    let ([small, large], unit) = (SIZES, runner.median(DALEK_MSM, "run_ms"));
    let targets = LIMITS.into_iter().flat_map(|(step, limit)| {
        let [few, many] = SIZES.map(|ballots| runner.median(&row(ballots, step), "run_ms"));
        [
            Target::at_most(row(small, step), limit, "M", ratio(few, unit)),
            Target::at_most(
                row(large, step) + ", for each",
                1.2,
                "×",
                ratio(many, few.map(|time| time * (large / small) as f64)),
            ),
            Target::at_most(
                row(large, step) + ": memory",
                4.0,
                "GB",
                ratio(runner.median(&row(large, step), "peak_rss_bytes"), Some(1e9)),
            ),
        ]
    });
    targets.collect()
}
