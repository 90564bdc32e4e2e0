//! Wrapping: what the client, the relayer and the contract each spend.

use std::path::PathBuf;

use tacit::{Options, Statement, System};

use super::{GNARK_MSM, ratio, time_gnark_msm};
use crate::cases::{Party, Subject, Work};
use crate::page::Plot;
use crate::report::{Source, Target};
use crate::runner::Runner;

const HASH: &str = "sha256:55";
const ONE_VALUE: &str = "contract, one value";
const SNARKJS: &str = "contract, one value (snarkjs)";
const BATCH: &str = "contract, batch of 16";
const BATCH_SIZE: usize = 16;
/// Each chain, with the paper's milliseconds and constraints for its SNARK.
const CHAINS: [(&str, f64, f64); 4] = [
    ("xor:100", 272.0, 86_080.0),
    ("and:100", 1794.0, 3_471_680.0),
    ("xor:1000", 324.0, 86_080.0),
    ("and:1000", 8003.0, 33_942_080.0),
];

/// The paper's rows by gadget.
const GADGETS: [(&str, f64); 6] = [
    ("rows for each bit: compute_d_delta", 128.0),
    ("rows for each bit: compute_masked_witness", 256.0),
    ("rows for each bit: compute_validation_aggregate", 16_512.0),
    ("fixed rows: combine", 2_097_152.0),
    ("fixed rows: compute_actual_validation", 16_384.0),
    ("fixed rows: the last check", 128.0),
];

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, is_quick) = (runner.settings.threads, runner.settings.quick);
    for &(name, prove_ms, constraints) in &CHAINS[..if is_quick { 2 } else { 4 }] {
        parties(runner, name, &Subject::Chain(name.to_owned()));
        runner.paper(
            &format!("{name}, relayer"),
            &[
                ("constraints", constraints),
                ("prove_ms", prove_ms),
                ("proof_bytes", 1055.0),
                ("gas", 208_967.0),
            ],
        );
    }
    runner.paper("gadgets", &GADGETS);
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
    let point = |name: &str| {
        Some((
            runner.median(&format!("{name}, setup"), "constraints")?,
            runner.median(&format!("{name}, relayer"), "prove_ms")?,
        ))
    };
    let mut series = [
        (
            "Tacit",
            Vec::from_iter(CHAINS.map(|chain| chain.0).into_iter().chain([HASH]).filter_map(point)),
        ),
        ("paper, other hardware", CHAINS.map(|(_, time, rows)| (rows, time)).to_vec()),
    ];
    series.iter_mut().for_each(|(_, points)| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    runner.suite.plots.push(Plot::new(
        "The relayer's time by constraints",
        ["rows", "prove (ms)"],
        series.map(|(name, points)| (name.to_owned(), points)),
    ));
    runner.note(
        "G is gnark-crypto's G1 MSM of 2^16 points. A client sends its proof and public file, and a relayer its calldata. Gas is from the embedded EVM; \
         the precompiles alone take 181,000, and 6,150 for each public value. The paper (Tsuda, 2025) used an Apple M1, and its gas is for no public values.",
    );
    targets(runner)
}

fn parties(runner: &mut Runner<'_>, name: &str, subject: &Subject) {
    runner.in_folder(name, |runner, folder| {
        for (party, role) in
            [(Party::Client, "client"), (Party::Setup, "setup"), (Party::Relayer, "relayer")]
        {
            runner.ours(
                &format!("{name}, {role}"),
                runner.settings.threads,
                Work::Wrap(party, subject.clone(), folder.to_owned()),
            );
        }
    });
    if let Ok(cost) = Statement::built_in(name)
        .and_then(|statement| statement.cost(&Options::new().system(System::Wrap)))
    {
        let names =
            Vec::from_iter(cost.scopes.iter().map(|scope| format!("gates: {}", scope.name)));
        runner.stated(
            name,
            Source::Tacit,
            &Vec::from_iter(
                names
                    .iter()
                    .zip(&cost.scopes)
                    .map(|(name, scope)| (&**name, scope.constraints as f64)),
            ),
        );
    }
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
        Target::at_most("sha256:55: client", 0.1, "G", ratio(of("client", "prove_ms"), unit)),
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
