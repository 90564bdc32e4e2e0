//! Range proofs on one thread, beside the `bulletproofs` and `tari_bulletproofs_plus` crates.

use super::ratio;
use crate::case::Work;
use crate::report::Target;
use crate::runner::Runner;

/// Each number of 64-bit values, with how many times as fast as `bulletproofs` proving and verifying
/// must be, and the most bytes.
const GOALS: [(usize, f64, f64, f64); 3] =
    [(1, 3.0, 2.0, 640.0), (32, 6.0, 4.0, 896.0), (512, 8.0, 5.0, 1152.0)];
const PEERS: [&str; 2] = ["bulletproofs", "tari_bulletproofs_plus"];
/// The header, and the byte that names the system.
const HEADER_BYTES: f64 = (tacit_core::header::BYTES + 1) as f64;
/// Cases with more bits than this take a second or more, and get at most three runs.
const SLOW_BITS: usize = 10_000;

fn row(system: &str, bits: u32, count: usize) -> String {
    format!("{bits} bits × {count}, {system}")
}

fn peer_row(peer: &str, count: usize) -> String {
    format!("64 bits × {count} ({peer} crate)")
}

fn command_row(count: usize, is_cold: bool) -> String {
    format!("64 bits × {count}, whole command{}", if is_cold { ", no cache" } else { "" })
}

fn time(runner: &mut Runner<'_>, system: &str, bits: u32, count: usize) {
    runner.runs =
        runner.settings.runs.min(if bits as usize * count > SLOW_BITS { 3 } else { usize::MAX });
    runner.ours(
        &row(system, bits, count),
        1,
        Work::Range { system: system.to_owned(), bits, count },
    );
}

pub fn run(runner: &mut Runner<'_>) -> (Vec<Target>, Vec<String>) {
    let is_quick = runner.settings.quick;
    for &(count, ..) in &GOALS[..if is_quick { 2 } else { 3 }] {
        time(runner, "digits", 64, count);
        PEERS
            .into_iter()
            .for_each(|peer| runner.peer(&peer_row(peer, count), 1, &[&peer, &count.to_string()]));
        for is_cold in [false, true] {
            runner.ours(&command_row(count, is_cold), 1, Work::RangeCommands { count, is_cold });
        }
    }
    let (widths, counts): (&[u32], &[usize]) =
        if is_quick { (&[60], &[1, 32]) } else { (&[60, 124, 252], &[1, 4, 32, 128, 512]) };
    for (&bits, &count) in
        widths.iter().flat_map(|bits| counts.iter().map(move |count| (bits, count)))
    {
        ["qesa", "qesa-short", "bulletproofs"]
            .into_iter()
            .for_each(|system| time(runner, system, bits, count));
    }
    (targets(runner), vec!["A whole command makes only the smallest tables. Its row's peak memory is that of the process that starts it.".to_owned()])
}

fn targets(runner: &Runner<'_>) -> Vec<Target> {
    let mut targets = Vec::new();
    let against = |ours: &str, peer: &str, count, step: &str, limit| {
        let figure = format!("{step}_ms");
        let measured =
            ratio(runner.median(&peer_row(peer, count), &figure), runner.median(ours, &figure));
        Target::speed_up(format!("{ours}: {step}, against {peer}"), limit, measured)
    };
    for (count, prove, verify, bytes) in GOALS {
        let ours = row("digits", 64, count);
        targets.extend([
            against(&ours, PEERS[0], count, "prove", prove),
            against(&ours, PEERS[1], count, "prove", 1.5),
            against(&ours, PEERS[0], count, "verify", verify),
            Target::at_most(
                format!("{ours}: proof, header aside"),
                bytes,
                "B",
                runner.median(&ours, "proof_bytes").map(|bytes| bytes - HEADER_BYTES),
            ),
        ]);
        for step in ["prove", "verify"] {
            let [warm, whole] = [&ours, &command_row(count, false)]
                .map(|row| runner.median(row, &format!("{step}_ms")));
            let allowance = warm.map_or(10.0, |warm| (warm / 2.0).max(10.0));
            targets.push(Target::at_most(
                format!("{ours}: what the {step} command adds"),
                allowance,
                "ms",
                whole.zip(warm).map(|(whole, warm)| whole - warm),
            ));
        }
    }
    for count in [1, 32] {
        targets.extend(
            ["prove", "verify"]
                .map(|step| against(&row("qesa", 60, count), PEERS[0], count, step, 1.5)),
        );
    }
    targets
}
