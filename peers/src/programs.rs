//! Peers that are programs of their own, which `peers/run` builds.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::{Samples, sample, timed};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

pub fn go(program: &str, threads: &str, arguments: [&str; 3]) -> Result<Samples, Box<dyn Error>> {
    let mut command = Command::new(Path::new(FOLDER).join("target").join(program));
    Ok(serde_json::from_slice(&run(command.env("GOMAXPROCS", threads).args(arguments))?)?)
}

/// Tacit's package, as `crates/python/stage release` leaves it.
pub fn python(threads: &str, arguments: [&str; 3]) -> Result<Samples, Box<dyn Error>> {
    let (root, mut command) = (Path::new(FOLDER).join(".."), Command::new("python3"));
    command.env("PYTHONPATH", root.join("target/release/python")).env("RAYON_NUM_THREADS", threads);
    let script = root.join("crates/python/tests/measure.py");
    Ok(serde_json::from_slice(&run(command.arg(script).args(arguments))?)?)
}

/// Tacit's package or snarkjs, in Chromium.
pub fn browser(arguments: [&str; 3]) -> Result<Samples, Box<dyn Error>> {
    let script = Path::new(FOLDER).join("../crates/wasm/test/measure.js");
    Ok(serde_json::from_slice(&run(Command::new("node").arg(script).args(arguments))?)?)
}

/// The whole `snarkjs groth16 prove` command. It has no setting for threads, and takes every core.
pub fn snarkjs(runs: usize, key: &str, witness: &str) -> Result<Samples, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [verifying_key, proof, public] =
        ["key.json", "proof.json", "public.json"].map(|name| folder.path().join(name));
    let snarkjs = || Command::new(Path::new(FOLDER).join("snarkjs/node_modules/.bin/snarkjs"));
    run(snarkjs().args(["zkey", "export", "verificationkey", key]).arg(&verifying_key))?;
    Ok(sample(runs, || {
        let (proven, prove_ms) = timed(|| {
            run(snarkjs().args(["groth16", "prove", key, witness]).args([&proof, &public]))
        });
        let (verified, verify_ms) = timed(|| {
            run(snarkjs().args(["groth16", "verify"]).args([&verifying_key, &public, &proof]))
        });
        proven.and(verified).expect("snarkjs accepts its own proof");
        vec![("prove_ms", prove_ms), ("verify_ms", verify_ms)]
    }))
}

/// One step of a ceremony, on the files that Tacit's steps have left in `folder`.
pub fn snarkjs_ceremony(step: &str, folder: &str) -> Result<Samples, Box<dyn Error>> {
    let words = match step {
        "new" => "groth16 setup rows.r1cs pot.ptau theirs.zkey",
        "contribute" => "zkey contribute 0.zkey theirs.zkey -e=bench",
        "beacon" => "zkey beacon 1.zkey theirs.zkey 0102 10",
        _ => "zkey verify rows.r1cs pot.ptau 2.zkey",
    };
    let mut command = Command::new(Path::new(FOLDER).join("snarkjs/node_modules/.bin/snarkjs"));
    command.env("NODE_OPTIONS", "--max-old-space-size=8192").current_dir(folder);
    let (printed, run_ms) = timed(|| run(command.args(words.split(' '))));
    let usage = printed.and(Ok(getrusage(UsageWho::RUSAGE_CHILDREN)?))?;
    let cpu_ms = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3;
    let figures = [
        ("run_ms", run_ms),
        ("cpu_ms", cpu_ms),
        ("peak_rss_bytes", 1024.0 * usage.max_rss() as f64),
    ];
    Ok(figures.into_iter().map(|(name, value)| (name.to_owned(), vec![value])).collect())
}

/// The whole `provekit-cli prove` and `verify` commands, on a `program` that `provekit/prepare` has made keys for.
pub fn provekit(runs: usize, threads: &str, program: &str) -> Result<Samples, Box<dyn Error>> {
    let (installed, folder) = (Path::new(FOLDER).join("provekit/target"), tempfile::tempdir()?);
    let proof = folder.path().join("proof.np");
    let provekit = |arguments: [&str; 4]| {
        let mut command = Command::new(installed.join("bin/provekit-cli"));
        command.current_dir(installed.join(program));
        run(command
            .envs([("RAYON_NUM_THREADS", threads), ("RUST_LOG", "off")])
            .args(arguments)
            .arg(&proof))
    };
    whole_commands(
        runs,
        &proof,
        || provekit(["prove", "--prover", "prover.pkp", "--out"]),
        || provekit(["verify", "--verifier", "verifier.pkv", "--proof"]),
    )
}

/// The whole `bb prove` command, on the files in `program`. Its verifier has Aztec's ceremony built in,
/// so it takes no proof under a local reference string.
pub fn barretenberg(runs: usize, threads: &str, program: &str) -> Result<Samples, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let prove = || {
        let mut command = Command::new(Path::new(FOLDER).join("programs/target/bb"));
        command.current_dir(program).env("HARDWARE_CONCURRENCY", threads);
        run(command
            .args("prove -b program.json -w witness.gz -k vk -c ../crs -o".split(' '))
            .arg(folder.path()))
    };
    let mut samples = whole_commands(runs, &folder.path().join("proof"), prove, || Ok(Vec::new()))?;
    samples.remove("verify_ms");
    Ok(samples)
}

/// The whole `snarkjs groth16 fullprove` and `verify` commands, on the files in `program`.
pub fn snarkjs_fullprove(runs: usize, program: &str) -> Result<Samples, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [proof, public] = ["proof.json", "public.json"].map(|name| folder.path().join(name));
    let snarkjs = |words: &str, outputs: [&Path; 2]| {
        let mut command = Command::new(Path::new(FOLDER).join("snarkjs/node_modules/.bin/snarkjs"));
        run(command.current_dir(program).args(words.split(' ')).args(outputs))
    };
    whole_commands(
        runs,
        &proof,
        || snarkjs("groth16 fullprove input.json circuit.wasm circuit.zkey", [&proof, &public]),
        || snarkjs("groth16 verify verification_key.json", [&public, &proof]),
    )
}

/// The peak memory is that of the first child, which is the prover.
fn whole_commands(
    runs: usize,
    proof: &Path,
    prove: impl Fn() -> Result<Vec<u8>, Box<dyn Error>>,
    verify: impl Fn() -> Result<Vec<u8>, Box<dyn Error>>,
) -> Result<Samples, Box<dyn Error>> {
    prove()?;
    let peak_kib = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
    let mut samples = sample(runs, || {
        let ((proven, prove_ms), (verified, verify_ms)) = (timed(&prove), timed(&verify));
        proven.and(verified).expect("the peer accepts its own proof");
        vec![("prove_ms", prove_ms), ("verify_ms", verify_ms)]
    });
    samples.insert("peak_rss_bytes".to_owned(), vec![1024.0 * peak_kib as f64]);
    samples.insert("proof_bytes".to_owned(), vec![proof.metadata()?.len() as f64]);
    Ok(samples)
}

fn run(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let name = command.get_program().display().to_string();
    match command.output().map_err(|cause| format!("{name}: {cause}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => {
            Err(format!("{name}: {} {}", output.status, String::from_utf8_lossy(&output.stderr))
                .into())
        }
    }
}
