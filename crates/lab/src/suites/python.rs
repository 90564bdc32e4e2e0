//! The Python package, beside the same calls of the library.

use super::ratio;
use crate::cases::Work;
use crate::report::{Source, Target};
use crate::runner::Runner;

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    runner.note(
        "This suite needs peers/run. Each side keeps its prover and its verifier, and goes from the secret's bytes to the proof's and back.",
    );
    runner.runs *= 100;
    let (threads, mut targets) = (runner.settings.threads, Vec::new());
    for (length, system) in [(55, "vole"), (2048, "vole"), (55, "whir")] {
        let [library, python] =
            ["Rust", "Python"].map(|side| format!("sha256:{length}, {system}, from {side}"));
        runner.ours(&library, threads, Work::Calls { length, system: system.to_owned() });
        runner.outside(&python, Source::Tacit, threads, &[&"python", &length.to_string(), &system]);
        targets.extend(["prove", "verify"].map(|step| {
            let [ours, base] =
                [&python, &library].map(|row| runner.median(row, &format!("{step}_ms")));
            Target::at_most(format!("{python}: {step}"), 1.05, "×", ratio(ours, base))
        }));
    }
    targets
}
