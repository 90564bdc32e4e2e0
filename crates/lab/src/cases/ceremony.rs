//! The steps of a Groth16 ceremony, as whole commands on files in one folder.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tacit_kernels::Kernels;
use tacit_ptau::{Layout, insecure_ptau};

use super::commands::{Commands, figure, report};
use super::{Samples, failed, once};

/// Each step's input is the one before's output.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the commands' names")]
pub enum Step {
    /// Writes `pot.ptau` of this power, and the statement's `rows.r1cs`.
    Prepare(u32),
    New,
    Contribute,
    Beacon,
    Verify,
}

impl Step {
    /// The `statement` may be followed by options.
    pub(super) fn run(
        self,
        threads: usize,
        statement: &str,
        folder: &Path,
    ) -> tacit::Result<Samples> {
        let (commands, ptau) = (Commands::new(threads, false)?, folder.join("pot.ptau"));
        let (words, files): (_, &[_]) = match self {
            Self::Prepare(power) => {
                let file = insecure_ptau(Kernels::fastest(), power, Layout::Prepared)?;
                std::fs::write(&ptau, file).map_err(|cause| failed(&ptau, &cause))?;
                commands
                    .run(&format!("export {statement} --r1cs"), &[&folder.join("rows.r1cs")])?;
                return Ok(Samples::new());
            }
            Self::New => ("new", &[("--out", 0)]),
            Self::Contribute => ("contribute", &[("--in", 0), ("--out", 1)]),
            Self::Beacon => ("beacon --value 0102 --exponent 10", &[("--in", 1), ("--out", 2)]),
            Self::Verify => ("verify", &[("--in", 2)]),
        };
        let keys = files
            .iter()
            .flat_map(|(option, step)| [option.into(), folder.join(format!("{step}.zkey"))]);
        let paths = Vec::from_iter([ptau].into_iter().chain(keys));
        let line = format!("ceremony {words} {statement} --force --json --ptau");
        let (printed, run_ms) =
            commands.run(&line, &Vec::from_iter(paths.iter().map(|path| &**path)))?;
        let report = report(&printed)?;
        Ok(once(vec![
            ("run_ms", run_ms),
            ("cpu_ms", figure(&report, "cpu_ms")?),
            ("peak_rss_bytes", figure(&report, "peak_rss_bytes")?),
        ]))
    }
}
