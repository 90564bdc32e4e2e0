//! Groth16 on hashes and on a chain of multiplications, beside gnark, arkworks and snarkjs.

use tacit::{Options, Statement, System};

use super::{GNARK_MSM, ratio, time_gnark_msm};
use crate::cases::{SecretFile, Subject, Work};
use crate::report::Target;
use crate::runner::{Runner, setup_of};

const CHAIN_ROWS: usize = 1 << 16;
const CHAIN: &str = "chain of 2^16";
const GNARK_CHAIN: &str = "chain of 2^16 (gnark)";
const PORTABLE_CHAIN: &str = "chain of 2^16, portable";
const ARKWORKS_CHAIN: &str = "chain of 2^16 (ark-groth16)";
const LONG_CHAIN: &str = "chain of 2^23";
const GNARK_SHA256: &str = "SHA-256 of 64 B (gnark)";
const CIRCOM: &str = "circom key, whole command";
const SNARKJS: &str = "circom key, whole command (snarkjs)";

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (settings, threads) = (runner.settings, runner.settings.threads);
    let hash = |runner: &mut Runner<'_>, family: &str, length| {
        let name = format!("{family}:{length}");
        runner.with_key(&name, "groth16", Subject::Hash(name.clone(), length));
    };

    runner.with_key(CHAIN, "groth16", Subject::Squares(CHAIN_ROWS));
    runner.peer(GNARK_CHAIN, threads, &[&"gnark", &"chain", &CHAIN_ROWS.to_string()]);
    for (family, length) in
        [("poseidon", 62), ("sha256", 55), ("sha256", 64), ("blake2s", 64), ("sha3-256", 64)]
    {
        hash(runner, family, length);
    }
    if let Some(prefix) = &settings.circom {
        let [key, witness] =
            ["zkey", "wtns"].map(|extension| prefix.with_added_extension(extension));
        runner.ours(
            CIRCOM,
            threads,
            Work::Commands {
                statement: key.clone(),
                system: None,
                secret: SecretFile::Given(witness.clone()),
            },
        );
        runner.peer(SNARKJS, threads, &[&"snarkjs", &key, &witness]);
    }
    if !settings.quick {
        runner.peer(GNARK_SHA256, threads, &[&"gnark", &"sha256", &"64"]);
        hash(runner, "sha256", 2048);
        time_gnark_msm(runner);
        runner.kernels = Some("portable");
        runner.with_key(PORTABLE_CHAIN, "groth16", Subject::Squares(CHAIN_ROWS));
        runner.peer(ARKWORKS_CHAIN, threads, &[&"ark-groth16", &CHAIN_ROWS.to_string()]);
        runner.kernels = None;
        runner.with_key(LONG_CHAIN, "groth16", Subject::Squares(1 << 23));
    }
    runner.note(
        "G is gnark-crypto 0.22's G1 MSM of 2^16 points. The peers are gnark 0.14, ark-groth16 0.6 with its assembly, and snarkjs 0.7.6. \
         Tacit's proving includes the witness, a check of every row and verifying the proof. Every verifier keeps its key between runs. The keys of gnark and arkworks are in memory beforehand, and so is arkworks's witness. \
         A chain of exactly 2^16 rows costs Tacit a domain of 9·2^13 and arkworks one of 2^17, for the rows that bind the public values, and gnark one of 2^16.",
    );
    targets(runner)
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let rows = |statement: &str, scope: &str| {
        let cost = Statement::built_in(statement)
            .and_then(|statement| statement.cost(&Options::new().system(System::Groth16)))
            .ok()?;
        Some(
            cost.scopes
                .iter()
                .filter(|candidate| candidate.name.starts_with(scope))
                .map(|scope| scope.constraints as f64)
                .sum(),
        )
    };
    let median = |row: &str, figure| runner.median(row, figure);
    let loaded_and_proven = |row| Some(median(row, "load_ms")? + median(row, "prove_ms")?);
    let peak = |row: &str, unit: f64| ratio(median(row, "peak_rss_bytes"), Some(unit));
    let against = |peer, ours| ratio(median(peer, "prove_ms"), ours);
    let setup_against =
        |peer, ours| ratio(median(peer, "setup_ms"), median(&setup_of(ours), "setup_ms"));
    vec![
        Target::at_most("sha256:55", 18_500.0, "rows", rows("sha256:55", "")),
        Target::at_most("sha3-256:64", 93_500.0, "rows", rows("sha3-256:64", "")),
        Target::at_most("blake2s:64", 21_500.0, "rows", rows("blake2s:64", "")),
        Target::at_most("Poseidon of 2 inputs", 240.0, "rows", rows("poseidon:62", "poseidon")),
        Target::speed_up(
            "chain: prove, against gnark",
            2.0,
            against(GNARK_CHAIN, median(CHAIN, "prove_ms")),
        ),
        Target::speed_up("chain: setup, against gnark", 2.0, setup_against(GNARK_CHAIN, CHAIN)),
        Target::speed_up(
            "sha256:64: load and prove, against gnark",
            20.0,
            against(GNARK_SHA256, loaded_and_proven("sha256:64")),
        ),
        Target::at_most(
            "sha256:2048: load and prove",
            12.0,
            "G",
            ratio(loaded_and_proven("sha256:2048"), median(GNARK_MSM, "run_ms")),
        ),
        Target::at_most(
            "sha256:2048: load, against prove",
            0.1,
            "×",
            ratio(median("sha256:2048", "load_ms"), median("sha256:2048", "prove_ms")),
        ),
        Target::at_most("sha256:2048: memory", 300.0, "MB", peak("sha256:2048", 1e6)),
        Target::speed_up(
            "circom key: prove, against snarkjs",
            10.0,
            against(SNARKJS, median(CIRCOM, "prove_ms")),
        ),
        Target::speed_up(
            "portable chain: prove, against ark-groth16",
            1.0,
            against(ARKWORKS_CHAIN, median(PORTABLE_CHAIN, "prove_ms")),
        ),
        Target::speed_up(
            "portable chain: setup, against ark-groth16",
            1.0,
            setup_against(ARKWORKS_CHAIN, PORTABLE_CHAIN),
        ),
        Target::at_most("2^23 rows: memory of setup", 12.0, "GB", peak(&setup_of(LONG_CHAIN), 1e9)),
        Target::at_most("2^23 rows: memory of proof", 12.0, "GB", peak(LONG_CHAIN, 1e9)),
    ]
}
