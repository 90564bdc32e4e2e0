//! What the relayer's service adds to the work itself.

use super::ratio;
use crate::cases::{RelayStep as Step, Work};
use crate::report::Target;
use crate::runner::Runner;

const BARE: &str = "wrapping, bare loop";
const SERVED: &str = "wrapping, service";
const ONE_WORKER: &str = "wrapping, one worker";
const TWO_WORKERS: &str = "wrapping, two workers";
const ADMISSION: &str = "admitting direct proofs";
const HASHES: [(&str, usize); 2] = [("poseidon:62", 62), ("sha256:32", 32)];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, is_quick) = (runner.settings.threads, runner.settings.quick);
    let (wraps, proofs) = if is_quick { (1, 200) } else { (8, 10_000) };
    let mut cases = vec![
        ("wrapping, setup", threads, Step::Setup),
        (BARE, threads, Step::BareWrapping(wraps)),
        (SERVED, threads, Step::Wrapping(wraps, 1)),
        (ADMISSION, threads, Step::Admission(proofs)),
    ];
    if !is_quick {
        cases.extend([
            (ONE_WORKER, 1, Step::Wrapping(wraps, 1)),
            (TWO_WORKERS, 2, Step::Wrapping(wraps, 2)),
        ]);
    }
    let batch = |name| format!("{name}, a claim in a batch of 16");
    runner.in_folder("keys", |runner, folder| {
        for (name, threads, step) in cases {
            runner.ours(name, threads, Work::Relay(step, folder.to_owned()));
        }
        for (name, length) in HASHES {
            runner.ours(
                &batch(name),
                threads,
                Work::Relay(Step::Gas(name.to_owned(), length), folder.to_owned()),
            );
        }
    });
    runner.note(
        "Single runs on SQLite, in milliseconds for each job: 8 wraps of and:100, and 10,000 direct proofs from 32 senders that share the \
         service's cores. Bare verifying reads and checks each proof on all threads. The peak of admitting is the service's own.",
    );
    let of = |name: &str, figure| runner.median(name, figure);
    let admitted = |bare| ratio(of(ADMISSION, bare), of(ADMISSION, "run_ms"));
    let mut targets = vec![
        Target::speed_up(
            "wrapping through the service, against the bare loop",
            0.9,
            ratio(of(BARE, "run_ms"), of(SERVED, "run_ms")),
        ),
        Target::speed_up(
            "two workers, against one",
            1.8,
            ratio(of(ONE_WORKER, "run_ms"), of(TWO_WORKERS, "run_ms")),
        ),
        Target::speed_up("admitting, against verifying one by one", 0.7, admitted("verify_ms")),
        Target::speed_up("admitting, against verifying in sums of 32", 0.7, admitted("in_sums_ms")),
        Target::at_most(
            "memory after all jobs, against a fifth of them",
            1.1,
            "×",
            ratio(of(ADMISSION, "peak_rss_bytes"), of(ADMISSION, "early_peak_bytes")),
        ),
    ];
    targets.extend(
        HASHES.map(|(name, _)| {
            Target::at_most(batch(name), 70_000.0, "gas", of(&batch(name), "gas"))
        }),
    );
    targets
}
