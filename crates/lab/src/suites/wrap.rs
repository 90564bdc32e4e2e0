//! Wrapping: what the client, the relayer and the contract each spend.

use std::path::PathBuf;

use tacit::{Options, Statement, System};

use super::{GNARK_MSM, ratio, time_gnark_msm};
use crate::case::{Party, Subject, Work};
use crate::report::{Row, Target};
use crate::runner::Runner;

const HASH: &str = "sha256:55";
const ONE_VALUE: &str = "contract, one value";
const SNARKJS: &str = "contract, one value (snarkjs)";
const BATCH: &str = "contract, batch of 16";
const BATCH_SIZE: usize = 16;
/// A relayer takes seconds, so it gets at most this many runs.
const RELAYER_RUNS: usize = 3;

pub fn run(runner: &mut Runner<'_>) -> (Vec<Target>, Vec<String>) {
    let (threads, is_quick) = (runner.settings.threads, runner.settings.quick);
    for name in &["xor:100", "and:100", "xor:1000", "and:1000"][..if is_quick { 2 } else { 4 }] {
        parties(runner, name, &Subject::Chain((*name).to_owned()));
    }
    if !is_quick {
        parties(runner, HASH, &Subject::Hash(HASH.to_owned(), 55));
        time_gnark_msm(runner);
    }
    let contract = |proofs| {
        Work::Wrap(
            Party::Contract(proofs),
            Subject::Hash("poseidon:62".to_owned(), 62),
            PathBuf::new(),
        )
    };
    runner.ours(ONE_VALUE, threads, contract(1));
    if let Some(folder) = &runner.settings.snarkjs_verifier {
        runner.ours(SNARKJS, threads, Work::ForeignContract(folder.clone()));
    }
    runner.ours(BATCH, threads, contract(BATCH_SIZE));
    let note = "G is gnark-crypto's G1 MSM of 2^16 points. A client sends its proof and public file, and a relayer its calldata.";
    (targets(runner), vec![note.to_owned()])
}

fn parties(runner: &mut Runner<'_>, name: &str, subject: &Subject) {
    let (threads, runs) = (runner.settings.threads, runner.runs);
    let folder = match tempfile::tempdir() {
        Ok(folder) => folder,
        Err(cause) => return runner.rows.push(Row::failed(name, threads, cause.to_string())),
    };
    for (party, role, most_runs) in [
        (Party::Client, "client", runs),
        (Party::Setup, "setup", 1),
        (Party::Relayer, "relayer", RELAYER_RUNS),
    ] {
        runner.runs = runs.min(most_runs);
        runner.ours(
            &format!("{name}, {role}"),
            threads,
            Work::Wrap(party, subject.clone(), folder.path().to_owned()),
        );
    }
    runner.runs = runs;
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let limits = [
        ("xor:100", 270_000),
        ("and:100", 270_000),
        ("xor:1000", 520_000),
        ("and:1000", 520_000),
        (HASH, 1 << 20),
    ];
    let rows = limits.map(|(name, limit)| {
        let cost = Statement::built_in(name)
            .and_then(|statement| statement.cost(&Options::new().system(System::Wrap)));
        Target::at_most(
            name,
            f64::from(limit),
            "rows",
            cost.ok().map(|cost| cost.constraints as f64),
        )
    });
    let of = |role: &str, figure| runner.median(&format!("{HASH}, {role}"), figure);
    let unit = runner.median(GNARK_MSM, "run_ms");
    let relayer =
        of("relayer", "load_ms").zip(of("relayer", "prove_ms")).map(|(load, prove)| load + prove);
    let proof = runner
        .median("and:100, relayer", "proof_bytes")
        .map(|bytes| bytes - tacit_core::header::BYTES as f64);
    let saved = runner
        .median(SNARKJS, "execution_gas")
        .zip(runner.median(ONE_VALUE, "execution_gas"))
        .map(|(theirs, ours)| theirs - ours);
    let others = [
        Target::at_most("sha256:55: client", 0.2, "G", ratio(of("client", "prove_ms"), unit)),
        Target::at_most(
            "sha256:55: client's memory",
            32.0,
            "MB",
            ratio(of("client", "peak_rss_bytes"), Some(1e6)),
        ),
        Target::at_most("sha256:55: relayer, with loading", 45.0, "G", ratio(relayer, unit)),
        Target::at_most(
            "sha256:55: relayer's memory",
            3.0,
            "GB",
            ratio(of("relayer", "peak_rss_bytes"), Some(1e9)),
        ),
        Target::at_most("wrapped proof, header aside", 128.0, "B", proof),
        Target::at_least("execution gas below snarkjs's", 1.0, "gas", saved),
        Target::at_most(
            "a proof in a batch of 16",
            80_000.0,
            "gas",
            ratio(runner.median(BATCH, "gas"), Some(BATCH_SIZE as f64)),
        ),
    ];
    rows.into_iter().chain(others).collect()
}
