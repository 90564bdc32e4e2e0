//! WHIR on SHA-256 and on chains of multiplications, beside ProveKit.

use super::{GNARK_MSM, ratio, time_gnark_msm};
use crate::cases::{SecretFile, Subject, Work};
use crate::report::Target;
use crate::runner::Runner;

const CHAIN: &str = "chain of 2^20";
const LONG_CHAIN: &str = "chain of 2^23";
/// Each case's limits: G to prove and to verify, kB of proof, and MB of memory.
const LIMITS: [(&str, [f64; 4]); 3] = [
    ("sha256:55", [0.06, 0.02, 105.0, 30.0]),
    ("sha256:2048", [1.8, 0.3, 190.0, 300.0]),
    (CHAIN, [3.0, 0.5, 195.0, 500.0]),
];
/// The lengths whose whole commands have limits, in G to prove and to verify.
const COMMAND_LIMITS: [(usize, [f64; 2]); 2] = [(55, [0.09, 0.04]), (2048, [2.4, 0.8])];
const PEER_LENGTHS: [usize; 2] = [128, 2048];

fn command(length: usize) -> String {
    format!("sha256:{length}, whole command")
}

fn peer(length: usize) -> String {
    format!("{} (ProveKit)", command(length))
}

fn with_avx2(name: &str) -> String {
    format!("{name}, avx2")
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, is_quick) = (runner.settings.threads, runner.settings.quick);
    let subjects =
        [Subject::hash("sha256", 55), Subject::hash("sha256", 2048), Subject::Squares(1 << 20)];
    let cases =
        Vec::from_iter(LIMITS.iter().zip(subjects).take(if is_quick { 1 } else { LIMITS.len() }));
    time_gnark_msm(runner);
    for ((name, _), subject) in &cases {
        runner.ours(name, threads, Work::Whir(subject.clone()));
    }
    for length in [55, 128, 2048].into_iter().filter(|&length| !is_quick || length < 2048) {
        let (statement, system) = (format!("sha256:{length}").into(), Some("whir".to_owned()));
        runner.ours(
            &command(length),
            threads,
            Work::Commands { statement, system, secret: SecretFile::Message(length) },
        );
        if PEER_LENGTHS.contains(&length) {
            runner.peer(&peer(length), threads, &[&"provekit", &format!("sha256-{length}")]);
        }
    }
    if !is_quick {
        runner.ours(LONG_CHAIN, threads, Work::Whir(Subject::Squares(1 << 23)));
    }
    if tacit::kernels().is_ok_and(|kernels| kernels == "avx512") {
        runner.kernels = Some("avx2");
        for ((name, _), subject) in cases {
            runner.ours(&with_avx2(name), threads, Work::Whir(subject));
        }
        runner.kernels = None;
    }
    runner.note(
        "G is gnark-crypto's G1 MSM of 2^16 points. Proving includes the witness, and both times include the circuit's digest. Only the whole commands include building a hash's rows. \
         ProveKit 1.0.3 proves a Noir program that calls its SHA-256 compression, from a key that it has prepared. Its proof's file is compressed.",
    );
    targets(runner)
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let of = |row: &str, figure| runner.median(row, figure);
    let in_g = |row: &str, figure| ratio(of(row, figure), of(GNARK_MSM, "run_ms"));
    let between = |row: &str, other: &str, figure| ratio(of(row, figure), of(other, figure));
    let mut targets = Vec::new();
    for (name, [prove, verify, kilobytes, megabytes]) in LIMITS {
        targets.extend([
            Target::at_most(format!("{name}: prove"), prove, "G", in_g(name, "prove_ms")),
            Target::at_most(format!("{name}: verify"), verify, "G", in_g(name, "verify_ms")),
            Target::at_most(
                format!("{name}: proof"),
                kilobytes,
                "kB",
                ratio(of(name, "proof_bytes"), Some(1e3)),
            ),
            Target::at_most(
                format!("{name}: memory"),
                megabytes,
                "MB",
                ratio(of(name, "peak_rss_bytes"), Some(1e6)),
            ),
            Target::at_most(
                format!("{name}: prove with avx2, against avx512"),
                3.0,
                "×",
                between(&with_avx2(name), name, "prove_ms"),
            ),
        ]);
    }
    for (length, [prove, verify]) in COMMAND_LIMITS {
        let name = command(length);
        targets.extend([
            Target::at_most(format!("{name}: prove"), prove, "G", in_g(&name, "prove_ms")),
            Target::at_most(format!("{name}: verify"), verify, "G", in_g(&name, "verify_ms")),
        ]);
    }
    let growth = ratio(between(LONG_CHAIN, CHAIN, "prove_ms"), Some(8.0));
    targets.push(Target::at_most("2^23 rows against 2^20, per row", 1.25, "×", growth));
    for length in PEER_LENGTHS {
        let (ours, theirs) = (command(length), peer(length));
        let name = |figure: &str| format!("sha256:{length}: {figure}, against ProveKit");
        targets.extend([
            Target::speed_up(name("prove"), 5.0, between(&theirs, &ours, "prove_ms")),
            Target::at_most(name("proof"), 1.0, "×", between(&ours, &theirs, "proof_bytes")),
            Target::at_most(name("memory"), 0.5, "×", between(&ours, &theirs, "peak_rss_bytes")),
        ]);
    }
    targets
}
