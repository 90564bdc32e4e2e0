//! Peers that are programs of their own, which `peers/run` builds.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};

use crate::{Samples, sample, timed};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

pub fn go(program: &str, threads: &str, arguments: [&str; 3]) -> Result<Samples, Box<dyn Error>> {
    let mut command = Command::new(Path::new(FOLDER).join("target").join(program));
    Ok(serde_json::from_slice(&run(command.env("GOMAXPROCS", threads).args(arguments))?)?)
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

/// The whole `provekit-cli prove` and `verify` commands, on SHA-256 of `length` bytes.
pub fn provekit(runs: usize, threads: &str, length: &str) -> Result<Samples, Box<dyn Error>> {
    let (installed, folder) = (Path::new(FOLDER).join("provekit/target"), tempfile::tempdir()?);
    let proof = folder.path().join("proof.np");
    let provekit = |arguments: [&str; 4]| {
        let mut command = Command::new(installed.join("bin/provekit-cli"));
        command.current_dir(installed.join(format!("sha256-{length}")));
        run(command
            .envs([("RAYON_NUM_THREADS", threads), ("RUST_LOG", "off")])
            .args(arguments)
            .arg(&proof))
    };
    let prove = || provekit(["prove", "--prover", "prover.pkp", "--out"]);
    prove()?;
    let peak_kib = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
    let mut samples = sample(runs, || {
        let (proven, prove_ms) = timed(prove);
        let (verified, verify_ms) =
            timed(|| provekit(["verify", "--verifier", "verifier.pkv", "--proof"]));
        proven.and(verified).expect("ProveKit accepts its own proof");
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
