//! Proofs of a statement, with a key or without.

use std::path::Path;

use tacit::{Options, Proof, Prover, ProvingKey, Secret, Statement, Verifier, evm};

use super::commands::{Commands, figure, report};
use super::{Figures, Sampler, Samples, SecretFile, Subject, failed, measured, message, once};
use crate::timed;

fn figures(mut figures: Figures, load_ms: f64, verify_ms: f64, proof: &Proof) -> Figures {
    figures.extend([
        ("load_ms", load_ms),
        ("verify_ms", verify_ms),
        ("proof_bytes", proof.as_bytes().len() as f64),
    ]);
    figures
}

pub fn prove(case: &Sampler, subject: &Subject, options: &Options) -> tacit::Result<Samples> {
    case.sample(|| {
        let (loaded, load_ms) = timed(|| subject.load());
        let (statement, secret) = loaded?;
        let ((proof, public), proving) =
            measured("prove_ms", || Prover::new(&statement, options)?.prove(&secret))?;
        let (verdict, verify_ms) =
            timed(|| Verifier::new(&statement, options)?.verify(&public, &proof));
        verdict.map(|()| figures(proving, load_ms, verify_ms, &proof))
    })
}

pub fn calls(case: &Sampler, length: usize, system: &str) -> tacit::Result<Samples> {
    let (statement, secret) = (Statement::built_in(&format!("sha256:{length}"))?, message(length));
    let prover = Prover::new(&statement, &Options::new().system(system.parse()?))?;
    let verifier = Verifier::new(&statement, &Options::new())?;
    case.sample(|| {
        let (made, prove_ms) = timed(|| prover.prove(&Secret::message(&secret)));
        let (proof, public) = made?;
        let (verdict, verify_ms) =
            timed(|| verifier.verify(&public, &Proof::from_bytes(proof.as_bytes())?));
        verdict.map(|()| vec![("prove_ms", prove_ms), ("verify_ms", verify_ms)])
    })
}

pub fn set_up(subject: &Subject, options: &Options, path: &Path) -> tacit::Result<Samples> {
    let (statement, _) = subject.load()?;
    let (key, mut figures) = measured("setup_ms", || tacit::setup(&statement, options))?;
    std::fs::write(path, key.as_bytes()).map_err(|cause| failed(path, &cause))?;
    let sizes = [
        ("constraints", key.cost().constraints),
        ("proving_key_bytes", key.as_bytes().len()),
        ("verifying_key_bytes", key.verifying_key().to_bytes().len()),
    ];
    figures.extend(sizes.map(|(name, size)| (name, size as f64)));
    Ok(once(figures))
}

pub fn prove_with_key(case: &Sampler, subject: &Subject, path: &Path) -> tacit::Result<Samples> {
    let kept = std::cell::OnceCell::new();
    let (statement, secret) = subject.load()?;
    let options = Options::new();
    case.sample(|| {
        let (key, load_ms) = timed(|| ProvingKey::map(path, &options));
        let key = key?;
        let prover = Prover::with_key(&key, &options)?;
        // A stored key does not hold the function of a circuit in Rust.
        let ((proof, public), mut proving) = measured("prove_ms", || match subject {
            Subject::Squares(_) => prover.prove(&statement.witness(&secret)?.0),
            _ => prover.prove(&secret),
        })?;
        // As a server would, and as the peers do, it keeps one verifying key.
        let verifying_key = kept.get_or_init(|| key.verifying_key());
        let verifier = Verifier::with_key(verifying_key, &options)?;
        let (verdict, verify_ms) = timed(|| verifier.verify(&public, &proof));
        let new_key = key.verifying_key();
        let (first, new_key_ms) =
            timed(|| Verifier::with_key(&new_key, &options)?.verify(&public, &proof));
        proving.push(("new_key_ms", first.map(|()| new_key_ms)?));
        // Not every key has a contract.
        proving.extend(
            evm::verify(verifying_key, &[(&public, &proof)], &options)
                .map(|gas| ("gas", gas.transaction as f64)),
        );
        verdict.map(|()| figures(proving, load_ms, verify_ms, &proof))
    })
}

pub fn commands(
    case: &Sampler,
    statement: &Path,
    system: Option<&str>,
    secret: &SecretFile,
) -> tacit::Result<Samples> {
    let commands = Commands::new(case.threads, false)?;
    let whole = |path: &Path| {
        std::path::absolute(path)
            .ok()
            .filter(|path| path.exists())
            .unwrap_or_else(|| path.to_owned())
    };
    let (statement, secret) = match secret {
        SecretFile::Given(path) => (whole(statement), whole(path)),
        &SecretFile::Message(length) => commands
            .write("secret", &message(length))
            .map(|()| (statement.to_owned(), "secret".into()))?,
    };
    let system = system.map_or(String::new(), |system| format!("--system {system} "));
    prove_and_verify(
        case,
        &commands,
        (&format!("{system}--secret"), &[&secret, &statement]),
        &statement,
    )
}

pub fn program(case: &Sampler, folder: &Path, system: &str) -> tacit::Result<Samples> {
    let commands = Commands::new(case.threads, false)?;
    let folder = std::path::absolute(folder).map_err(|cause| super::failed(folder, &cause))?;
    let [artifact, inputs, key, module, json] =
        ["program.json", "Prover.toml", "circuit.zkey", "circuit.wasm", "input.json"]
            .map(|name| folder.join(name));
    if key.exists() {
        return prove_and_verify(
            case,
            &commands,
            ("--program", &[&module, "--secret".as_ref(), &json, &key]),
            &key,
        );
    }
    let [proving, verifying]: [&Path; 2] =
        if system.parse::<tacit::System>()?.without_key().is_some() {
            [&artifact; 2]
        } else {
            commands.run(&format!("setup --system {system} --out keys"), &[&artifact])?;
            ["keys/proving.key", "keys/verifying.key"].map(Path::new)
        };
    prove_and_verify(
        case,
        &commands,
        (&format!("--system {system} --secret"), &[&inputs, proving]),
        verifying,
    )
}

/// The prover's command ends in these `words` and `paths`.
fn prove_and_verify(
    case: &Sampler,
    commands: &Commands,
    (words, paths): (&str, &[&Path]),
    verifiers_subject: &Path,
) -> tacit::Result<Samples> {
    let prove = |flags: &str| {
        commands.run(&format!("prove --proof proof --public public {flags}{words}"), paths)
    };
    let verify = |flags: &str| {
        commands.run(&format!("verify {flags}--proof proof --public public"), &[verifiers_subject])
    };
    let mut samples =
        case.sample(|| Ok(vec![("prove_ms", prove("")?.1), ("verify_ms", verify("")?.1)]))?;
    let proving = report(&prove("--json ")?.0)?;
    for name in ["proof_bytes", "peak_rss_bytes", "constraints"] {
        samples.extend(proving[name].as_f64().map(|value| (name.to_owned(), vec![value])));
    }
    let verifying = report(&verify("--json ")?.0)?;
    samples
        .insert("verifier_peak_rss_bytes".to_owned(), vec![figure(&verifying, "peak_rss_bytes")?]);
    Ok(samples)
}

pub fn batch(case: &Sampler, jobs: usize) -> tacit::Result<Samples> {
    case.sample(|| {
        let commands = Commands::new(case.threads, false)?;
        let job = |job| {
            format!(
                "{{\"secret\": \"secret\", \"proof\": \"{job}\", \"public\": \"{job}.json\"}}\n"
            )
        };
        commands.write("jobs", String::from_iter((0..jobs).map(job)).as_bytes())?;
        commands.write("secret", &message(55))?;
        Ok(vec![("prove_ms", commands.time("prove sha256:55 --batch jobs")? / jobs as f64)])
    })
}
