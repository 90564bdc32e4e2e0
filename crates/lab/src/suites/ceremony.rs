//! Each step of a Groth16 ceremony, beside snarkjs on the same files.

use super::ratio;
use crate::cases::{CeremonyStep as Step, Work};
use crate::report::Target;
use crate::runner::Runner;

/// With the most of snarkjs's processor time that each may take.
const STEPS: [(&str, Step, f64); 4] = [
    ("new", Step::New, 0.1),
    ("contribute", Step::Contribute, 0.25),
    ("beacon", Step::Beacon, 0.25),
    ("verify", Step::Verify, 0.1),
];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let sizes: &[_] = match runner.settings.quick {
        true => &[("poseidon:3", 9, true)],
        false => &[
            ("sha256:9", 15, true),
            ("sha256:448", 18, true),
            ("sha256:55 --system wrap", 20, false),
        ],
    };
    let (threads, mut targets) = (runner.settings.threads, Vec::new());
    for &(statement, power, has_peer) in sizes {
        runner.in_folder(statement, |runner, folder| {
            let work = |step| Work::Ceremony(step, statement.to_owned(), folder.to_owned());
            runner.ours(&format!("2^{power}, making a .ptau"), threads, work(Step::Prepare(power)));
            for (name, step, limit) in STEPS {
                let (ours, theirs) =
                    (format!("2^{power}, {name}"), format!("2^{power}, {name} (snarkjs)"));
                runner.ours(&ours, threads, work(step));
                targets.push(if has_peer {
                    runner.peer(&theirs, threads, &[&"snarkjs-ceremony", &name, &folder]);
                    let share =
                        ratio(runner.median(&ours, "cpu_ms"), runner.median(&theirs, "cpu_ms"));
                    Target::at_most(
                        format!("{ours}: processor time, against snarkjs"),
                        limit,
                        "×",
                        share,
                    )
                } else {
                    Target::at_most(
                        format!("{ours}: memory"),
                        4.0,
                        "GB",
                        ratio(runner.median(&ours, "peak_rss_bytes"), Some(1e9)),
                    )
                });
            }
        });
    }
    runner.note(
        "Single runs of whole commands, on sha256:9, sha256:448 and the relayer's rows for sha256:55, with a prepared .ptau of just that power. \
         Tacit's times include building the rows, and checking the powers and the input. The peer is snarkjs 0.7.6.",
    );
    targets
}
