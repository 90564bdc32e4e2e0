//! Boolean statements in both profiles. Times are compared with F, one FAEST-128f signature.

use super::ratio;
use crate::cases::{SecretFile, Subject, Work};
use crate::report::Target;
use crate::runner::Runner;

const FAEST: &str = "FAEST-128f (faest crate)";
const COMMAND: &str = "sha256:55, whole command";
const MEGABYTE: &str = "sha256 of 1 MB, whole command";
const BATCH: &str = "sha256:55, each job of a batch";
/// Milliseconds to prove and to verify, and bytes. The paper's SHA-256 is one block.
const PAPER: [(&str, [f64; 3]); 6] = [
    ("sha256:55", [95.0, 51.0, 4_927_342.0]),
    ("keccak-f", [143.0, 74.0, 8_416_569.0]),
    ("xor:100", [0.279, 0.069, 21_361.0]),
    ("and:100", [0.477, 0.275, 42_491.0]),
    ("xor:1000", [0.790, 0.586, 21_319.0]),
    ("and:1000", [1.649, 1.082, 233_175.0]),
];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let settings = runner.settings;
    let hash = |family: &str, length| {
        let name =
            if family == "keccak-f" { family.to_owned() } else { format!("{family}:{length}") };
        (name.clone(), Subject::Hash(name, length))
    };
    let bristol = settings
        .bristol_sha256
        .clone()
        .map(|path| ("Bristol SHA-256".to_owned(), Subject::Bristol(path, 2)));
    let hashes = [("keccak-f", 200), ("sha256", 55), ("sha3-256", 64), ("blake2s", 64)]
        .map(|(family, length)| hash(family, length));
    let chains = ["xor:100", "and:100", "xor:1000", "and:1000"]
        .map(|name| (name.to_owned(), Subject::Chain(name.to_owned())));

    runner.peer(FAEST, 1, &[&"faest-128f"]);
    let mut prove = |(name, subject): (String, Subject), profiles: &[&str], threads| {
        for &profile in profiles {
            runner.ours(
                &format!("{name}, {profile}"),
                threads,
                Work::Prove {
                    subject: subject.clone(),
                    system: "vole".to_owned(),
                    profile: Some(profile.to_owned()),
                },
            );
            for (_, [prove, verify, bytes]) in
                PAPER.into_iter().filter(|&(same, _)| same == name && profile == "fast")
            {
                runner.paper(
                    &name,
                    &[("prove_ms", prove), ("verify_ms", verify), ("proof_bytes", bytes)],
                );
            }
        }
    };
    bristol.into_iter().chain(hashes).for_each(|subject| prove(subject, &["fast", "small"], 1));
    chains.into_iter().for_each(|subject| prove(subject, &["fast"], 1));
    prove(hash("sha256", 2048), &["fast", "small"], settings.threads);
    if !settings.quick {
        prove(hash("sha256", 65_536), &["fast"], settings.threads);
        let secret = SecretFile::Message(1 << 20);
        runner.ours(
            MEGABYTE,
            settings.threads,
            Work::Commands { statement: "sha256".into(), system: None, secret },
        );
    }
    runner.ours(
        COMMAND,
        settings.threads,
        Work::Commands {
            statement: "sha256:55".into(),
            system: None,
            secret: SecretFile::Message(55),
        },
    );
    runner.ours(BATCH, settings.threads, Work::Batch(if settings.quick { 100 } else { 1000 }));

    runner.with_key("sha256:55, groth16", "groth16", Subject::hash("sha256", 55));
    runner.paper("SHA-256 in circom", &[("prove_ms", 1473.0), ("proof_bytes", 821.0)]);
    runner.note("F is one FAEST-128f signature by the faest crate 0.3. The paper (Tsuda, 2025) used an Apple M1. The Bristol file, given by --bristol-sha256, is SCALE-MAMBA's compression function.");
    targets(runner)
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let in_f = |row, figure| ratio(runner.median(row, figure), runner.median(FAEST, "prove_ms"));
    let scaled = |row, figure, unit: f64| ratio(runner.median(row, figure), Some(unit));
    let mut targets = Vec::new();
    for (row, limit) in [
        ("Bristol SHA-256, fast", 2.0),
        ("keccak-f, fast", 3.5),
        ("sha256:55, small", 12.0),
        ("sha256:2048, fast", 30.0),
        (COMMAND, 6.0),
    ] {
        for (verb, figure) in [("prove", "prove_ms"), ("verify", "verify_ms")] {
            targets.push(Target::at_most(format!("{row}: {verb}"), limit, "F", in_f(row, figure)));
        }
    }
    for (verb, figure) in [("prove", "prove_ms"), ("verify", "verify_ms")] {
        let per_block = ratio(
            scaled("sha256:65536, fast", figure, 1025.0),
            scaled("sha256:2048, fast", figure, 33.0),
        );
        targets.push(Target::at_most(
            format!("sha256:65536 against 2048, per block: {verb}"),
            1.3,
            "×",
            per_block,
        ));
    }
    let shared_out = scaled("sha256:55, fast", "prove_ms", runner.settings.threads as f64);
    let overhead = ratio(runner.median(BATCH, "prove_ms"), shared_out);
    targets.push(Target::at_most(
        "a batch, against its proofs over the threads",
        1.3,
        "×",
        overhead,
    ));
    targets.push(Target::at_most(
        "Bristol SHA-256: load",
        10.0,
        "F",
        in_f("Bristol SHA-256, fast", "load_ms"),
    ));
    for (row, limit) in [
        ("Bristol SHA-256, fast", 52.0),
        ("Bristol SHA-256, small", 36.0),
        ("keccak-f, fast", 86.0),
        ("keccak-f, small", 21.0),
        ("sha256:55, small", 13.0),
    ] {
        targets.push(Target::at_most(
            format!("{row}: proof"),
            limit,
            "kB",
            scaled(row, "proof_bytes", 1e3),
        ));
    }
    for (verb, figure) in [("prove", "peak_rss_bytes"), ("verify", "verifier_peak_rss_bytes")] {
        let [peak, proof] = [figure, "proof_bytes"].map(|figure| scaled(MEGABYTE, figure, 1e6));
        let beyond = peak.zip(proof).map(|(peak, proof)| peak - proof);
        targets.push(Target::at_most(
            format!("sha256 of 1 MB: memory to {verb}, beyond the proof"),
            256.0,
            "MB",
            beyond,
        ));
    }
    for (row, limit) in [(COMMAND, 16.0), ("sha256:65536, fast", 1000.0)] {
        targets.push(Target::at_most(
            format!("{row}: memory"),
            limit,
            "MB",
            scaled(row, "peak_rss_bytes", 1e6),
        ));
    }
    targets
}
