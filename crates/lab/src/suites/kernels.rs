//! MSM and NTT over BN254, each beside gnark-crypto's.

use super::ratio;
use crate::cases::{Kernel, Work};
use crate::report::Target;
use crate::runner::Runner;

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (threads, mut targets) = (runner.settings.threads, Vec::new());
    for (title, kernel, peer, bits, speed_up) in [
        ("G1 MSM", Kernel::MsmG1, "msm-g1", 16, Some(3.5)),
        ("G1 MSM", Kernel::MsmG1, "msm-g1", 20, Some(3.5)),
        ("G2 MSM", Kernel::MsmG2, "msm-g2", 16, None),
        ("NTT", Kernel::Ntt, "ntt", 16, None),
        ("NTT", Kernel::Ntt, "ntt", 20, Some(1.0)),
    ] {
        let (ours, size) = (format!("{title}, 2^{bits}"), 1usize << bits);
        let theirs = format!("{ours} (gnark-crypto)");
        if bits <= 16 || !runner.settings.quick {
            runner.ours(&ours, threads, Work::Kernel(kernel, size));
            runner.peer(&theirs, threads, &[&"gnark-crypto", &peer, &size.to_string()]);
        }
        let measured = ratio(runner.median(&theirs, "run_ms"), runner.median(&ours, "run_ms"));
        targets.extend(speed_up.map(|limit| {
            Target::speed_up(format!("{ours}, against gnark-crypto"), limit, measured)
        }));
    }
    runner.note("Times include converting from and to the form that files hold. An NTT's load is making its twiddles, and its output is in bit-reversed order on both sides.");
    targets
}
