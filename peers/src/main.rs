//! Times other libraries: `tacit-peers RUNS THREADS CASE…` prints each figure's samples as JSON.

mod faest;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// The same warm-up as Tacit's own cases get.
const WARM_UP: Duration = Duration::from_millis(50);

type Figures = Vec<(&'static str, f64)>;
type Samples = BTreeMap<&'static str, Vec<f64>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let samples = match arguments[..] {
        [runs, "1", "faest-128f"] => runs.parse().ok().map(faest::sign_and_verify),
        _ => None,
    };
    let Some(samples) = samples else {
        eprintln!("usage: tacit-peers RUNS THREADS CASE; start it through peers/run");
        return ExitCode::from(2);
    };
    println!("{}", serde_json::json!(samples));
    ExitCode::SUCCESS
}

fn sample(runs: usize, mut once: impl FnMut() -> Figures) -> Samples {
    let (start, mut samples) = (Instant::now(), Samples::new());
    while start.elapsed() < WARM_UP {
        once();
    }
    for (name, value) in (0..runs).flat_map(|_| once()) {
        samples.entry(name).or_default().push(value);
    }
    samples
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}
