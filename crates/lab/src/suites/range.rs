//! Range proofs on one thread, beside the `bulletproofs` and `tari_bulletproofs_plus` crates.

use super::ratio;
use crate::cases::Work;
use crate::report::Target;
use crate::runner::Runner;

/// Each number of 64-bit values, with how many times as fast as `bulletproofs` proving and verifying
/// must be, and the most bytes.
const GOALS: [(usize, f64, f64, f64); 3] =
    [(1, 3.0, 2.0, 640.0), (32, 6.0, 4.0, 896.0), (512, 8.0, 5.0, 1152.0)];
const PEERS: [&str; 2] = ["bulletproofs", "tari_bulletproofs_plus"];
/// The header, and the byte that names the system.
const HEADER_BYTES: f64 = (tacit_core::header::BYTES + 1) as f64;
/// The paper's bits and values, and its seconds to prove and to verify in each of these systems.
const SYSTEMS: [&str; 3] = ["bulletproofs", "qesa", "qesa-short"];
const PAPER: [(u32, usize, [[f64; 2]; 3]); 13] = [
    (60, 1, [[0.26, 0.17], [0.16, 0.07], [0.15, 0.06]]),
    (60, 2, [[0.47, 0.29], [0.32, 0.15], [0.3, 0.1]]),
    (60, 32, [[7.4, 4.5], [5.1, 2.4], [4.6, 1.7]]),
    (60, 128, [[28.9, 17.9], [20.6, 9.4], [18.4, 6.7]]),
    (60, 512, [[116.0, 78.7], [82.3, 37.5], [73.8, 27.1]]),
    (124, 1, [[0.46, 0.29], [0.32, 0.15], [0.29, 0.11]]),
    (124, 32, [[14.9, 9.2], [10.4, 4.7], [9.3, 3.4]]),
    (124, 128, [[59.7, 36.8], [41.4, 18.9], [37.2, 13.5]]),
    (124, 512, [[238.0, 147.0], [165.0, 75.4], [149.0, 54.6]]),
    (252, 1, [[0.95, 0.59], [0.65, 0.3], [0.57, 0.22]]),
    (252, 32, [[30.2, 18.6], [20.8, 9.5], [18.9, 6.8]]),
    (252, 128, [[121.0, 74.3], [83.5, 37.8], [76.1, 27.4]]),
    (252, 512, [[484.0, 297.0], [358.0, 165.0], [302.0, 109.0]]),
];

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
    runner.ours(
        &row(system, bits, count),
        1,
        Work::Range { system: system.to_owned(), bits, count },
    );
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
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
    for &(bits, count, seconds) in &PAPER[..if is_quick { 3 } else { PAPER.len() }] {
        for (system, [prove, verify]) in SYSTEMS.into_iter().zip(seconds) {
            time(runner, system, bits, count);
            runner.paper(
                &row(system, bits, count),
                &[("prove_ms", 1e3 * prove), ("verify_ms", 1e3 * verify)],
            );
        }
    }
    runner.note(
        "The peers are the crates bulletproofs 5.0 and tari_bulletproofs_plus 0.5. The paper (Hoffmann, Klooß and Rupp, 2019) used one core of a Core i7-6600U and a slow library. \
         A whole command reads small tables from the cache and makes no others, and its row's peak memory is that of the process that starts it.",
    );
    targets(runner)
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
