//! The same work with AVX2 alone and with AVX-512, each beside peers that have the same instructions.

use std::path::Path;

use tacit_kernels::Kernels;

use super::{ratio, ring};
use crate::cases::{Kernel, RingStep, Subject, Work};
use crate::report::Target;
use crate::runner::Runner;

const CHAIN_ROWS: usize = 1 << 16;
/// As many as the trace of a ring signature has.
const HONK_ROWS: usize = 24_200;

/// The kernels of one column of limits.
#[derive(Clone, Copy)]
struct Column {
    kernels: &'static str,
    place: usize,
}

impl Column {
    fn row(self, name: &str) -> String {
        format!("{name}, {}", self.kernels)
    }

    fn speed_up(
        self,
        runner: &Runner<'_>,
        name: &str,
        limits: [f64; 2],
        [ours, theirs]: [(&str, &str); 2],
    ) -> Target {
        let [ours, theirs] = [ours, theirs].map(|(row, figure)| runner.median(row, figure));
        Target::speed_up(self.row(name), limits[self.place], ratio(theirs, ours))
    }
}

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let available = Vec::from_iter(Kernels::available().into_iter().map(Kernels::name));
    let columns = (0..).zip(["avx2", "avx512"]).filter(|(_, kernels)| available.contains(kernels));
    let mut targets = Vec::new();
    runner.peer(ring::UNIT, 1, &[&"blst-verify"]);
    runner.in_folder("rings", |runner, folder| {
        ring::time(
            runner,
            folder,
            ["qesa", "bls12-381"],
            log_keys(runner),
            &[RingStep::Build(1 << log_keys(runner))],
        );
        for (place, kernels) in columns {
            let column = Column { kernels, place };
            runner.kernels = Some(kernels);
            targets.extend(arithmetic(runner, column));
            targets.extend(pairing_systems(runner, column));
            targets.extend(ring_signature(runner, column, folder));
            targets.extend(range(runner, column));
        }
    });
    runner.kernels = None;
    runner.note(
        "Beside the avx2 rows, gnark 0.14 and gnark-crypto 0.22 have AVX-512 turned off. gnark always verifies with a key that it has prepared, and checks the subgroups of the proof, which Tacit does when it reads one. \
         V is one BLS verification by blst, on one thread. The range's targets are the times that a fresh command reports, against the crate's warm ones.",
    );
    targets
}

fn log_keys(runner: &Runner<'_>) -> u32 {
    if runner.settings.quick { 12 } else { 20 }
}

fn arithmetic(runner: &mut Runner<'_>, column: Column) -> Vec<Target> {
    let (threads, is_quick) = (runner.settings.threads, runner.settings.quick);
    let cases = [
        ("G1 MSM", Kernel::MsmG1, "msm-g1", 16, [2.3, 7.0]),
        ("G1 MSM", Kernel::MsmG1, "msm-g1", 20, [2.3, 7.0]),
        ("G2 MSM", Kernel::MsmG2, "msm-g2", 16, [2.0, 5.0]),
        ("NTT", Kernel::Ntt, "ntt", 20, [1.4, 3.0]),
    ];
    let cases = cases.into_iter().filter(|&(.., bits, _)| bits <= 16 || !is_quick);
    let targets = cases.map(|(title, kernel, peer, bits, limits)| {
        let (name, size) = (format!("{title}, 2^{bits}"), 1usize << bits);
        let (ours, theirs) = (column.row(&name), column.row(&name) + " (gnark-crypto)");
        runner.ours(&ours, threads, Work::Kernel(kernel, size));
        runner.peer(&theirs, threads, &[&"gnark-crypto", &peer, &size.to_string()]);
        column.speed_up(runner, &name, limits, [(&ours, "run_ms"), (&theirs, "run_ms")])
    });
    targets.collect()
}

fn pairing_systems(runner: &mut Runner<'_>, column: Column) -> Vec<Target> {
    let mut time = |name: &str, system, peer, rows: usize| {
        let (ours, theirs) = (column.row(name), column.row(name) + " (gnark)");
        let rows = if runner.settings.quick { rows / 16 } else { rows };
        runner.with_key(&ours, system, Subject::Squares(rows));
        runner.peer(&theirs, runner.settings.threads, &[&"gnark", &peer, &rows.to_string()]);
        (ours, theirs)
    };
    let (groth16, gnark) = time("Groth16, chain", "groth16", "chain", CHAIN_ROWS);
    let (honk, plonk) = time("Honk or PLONK, chain", "honk-kzg", "plonk-chain", HONK_ROWS);
    vec![
        column.speed_up(
            runner,
            "Groth16: prove",
            [2.0, 6.0],
            [(&groth16, "prove_ms"), (&gnark, "prove_ms")],
        ),
        column.speed_up(
            runner,
            "Groth16: verify with a new key",
            [1.2, 1.5],
            [(&groth16, "new_key_ms"), (&gnark, "verify_ms")],
        ),
        column.speed_up(
            runner,
            "Honk over KZG: verify",
            [1.2, 1.5],
            [(&honk, "verify_ms"), (&plonk, "verify_ms")],
        ),
    ]
}

fn ring_signature(runner: &mut Runner<'_>, column: Column, folder: &Path) -> [Target; 2] {
    let steps = [RingStep::Sign, RingStep::Command];
    let name = ring::time(runner, folder, ["qesa", "bls12-381"], log_keys(runner), &steps);
    [("one", [12.0, 6.0]), ("one, by the command", [16.0, 9.0])].map(|(step, limits)| {
        let time = runner.median(&column.row(&format!("{name}, {step}")), "verify_ms");
        let units = ratio(time, runner.median(ring::UNIT, "run_ms"));
        Target::at_most(
            column.row(&format!("ring: verify {step}")),
            limits[column.place],
            "V",
            units,
        )
    })
}

fn range(runner: &mut Runner<'_>, column: Column) -> [Target; 2] {
    let (ours, theirs) =
        (column.row("one range, whole command"), column.row("one range") + " (bulletproofs crate)");
    runner.ours(&ours, 1, Work::RangeCommands { count: 1, is_cold: false });
    runner.peer(&theirs, 1, &[&"bulletproofs", &"1"]);
    [("prove", [2.0, 3.0]), ("verify", [1.3, 2.0])].map(|(step, limits)| {
        let figures = [format!("reported_{step}_ms"), format!("{step}_ms")];
        column.speed_up(
            runner,
            &format!("range in a fresh process: {step}"),
            limits,
            [(&ours, &figures[0]), (&theirs, &figures[1])],
        )
    })
}
