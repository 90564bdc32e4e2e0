//! Times other libraries: `tacit-peers RUNS THREADS CASE…` prints each figure's samples as JSON.

mod arkworks;
mod bls;
mod faest;
mod powers;
mod programs;
mod ristretto;

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// The warm-up that Tacit's own cases get.
const WARM_UP: Duration = Duration::from_millis(50);

type Figures = Vec<(&'static str, f64)>;
type Samples = BTreeMap<String, Vec<f64>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match measure(&arguments) {
        Ok(samples) => {
            println!("{}", serde_json::json!(samples));
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::from(2)
        }
    }
}

fn write(path: &str, bytes: Vec<u8>) -> Result<Samples, Box<dyn Error>> {
    Ok(std::fs::write(path, bytes).map(|()| Samples::new())?)
}

fn measure(arguments: &[&str]) -> Result<Samples, Box<dyn Error>> {
    match *arguments {
        [runs, "1", "faest-128f"] => Ok(faest::sign_and_verify(runs.parse()?)),
        [runs, threads, "ark-groth16", rows] => {
            rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
            arkworks::chain(runs.parse()?, rows.parse()?)
        }
        [runs, threads, program @ ("gnark" | "gnark-crypto"), case, size] => {
            programs::go(program, threads, [runs, case, size])
        }
        [runs, "1", "bulletproofs", count] => {
            Ok(ristretto::bulletproofs(runs.parse()?, count.parse()?))
        }
        [runs, "1", "tari_bulletproofs_plus", count] => {
            ristretto::bulletproofs_plus(runs.parse()?, count.parse()?)
        }
        [runs, "1", "dalek-msm", count] => Ok(ristretto::msm(runs.parse()?, count.parse()?)),
        [runs, "1", "blst-verify"] => Ok(bls::verify(runs.parse()?)),
        [runs, _, "browser", case, prefix] => programs::browser([runs, case, prefix]),
        [runs, threads, "python", length, system] => {
            programs::python(threads, [runs, length, system])
        }
        [runs, threads, "provekit", program] => programs::provekit(runs.parse()?, threads, program),
        [runs, threads, "barretenberg", program] => {
            programs::barretenberg(runs.parse()?, threads, program)
        }
        [runs, _, "snarkjs-fullprove", program] => {
            programs::snarkjs_fullprove(runs.parse()?, program)
        }
        [_, _, "snarkjs-ceremony", step, folder] => programs::snarkjs_ceremony(step, folder),
        [runs, _, "snarkjs", key, witness] => programs::snarkjs(runs.parse()?, key, witness),
        ["reference-string", path] => write(path, powers::reference_string()),
        ["ptau", power, path] => write(path, powers::ptau(power.parse()?)),
        _ => Err("usage: tacit-peers RUNS THREADS CASE; start it through peers/run".into()),
    }
}

fn sample(runs: usize, mut once: impl FnMut() -> Figures) -> Samples {
    let (start, mut samples) = (Instant::now(), Samples::new());
    while start.elapsed() < WARM_UP {
        once();
    }
    for (name, value) in (0..runs).flat_map(|_| once()) {
        samples.entry(name.to_owned()).or_default().push(value);
    }
    samples
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}
