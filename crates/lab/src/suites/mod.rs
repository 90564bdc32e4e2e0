//! The benchmarks, one for each study.

mod groth16;
mod honk;
mod kernels;
mod lattice;
mod range;
mod ring;
mod shuffle;
mod vole;
mod wrap;

use std::str::FromStr;

use crate::runner::Runner;
use crate::{Settings, SuiteReport};

/// A set of cases with their targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    /// VOLE-in-the-head, beside FAEST.
    Vole,
    /// Groth16, beside gnark, arkworks and snarkjs.
    Groth16,
    /// Wrapping, party by party, and gas beside snarkjs's verifier.
    Wrap,
    /// Range proofs, beside Bulletproofs and Bulletproofs+.
    Range,
    /// Shuffles.
    Shuffle,
    /// Ring-LWE ciphertexts.
    Lattice,
    /// The anonymous includer's signature.
    Ring,
    /// The study's ring statement on Honk, beside gnark's PLONK.
    Honk,
    /// MSM and NTT, beside gnark-crypto.
    Kernels,
}

impl Suite {
    /// Every suite.
    pub const ALL: [Self; 9] = [
        Self::Vole,
        Self::Groth16,
        Self::Wrap,
        Self::Range,
        Self::Shuffle,
        Self::Lattice,
        Self::Ring,
        Self::Honk,
        Self::Kernels,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Vole => "vole",
            Self::Groth16 => "groth16",
            Self::Wrap => "wrap",
            Self::Range => "range",
            Self::Shuffle => "shuffle",
            Self::Lattice => "lattice",
            Self::Ring => "ring",
            Self::Honk => "honk",
            Self::Kernels => "kernels",
        }
    }

    /// Runs every case, calling `announce` with its name first. A case that fails stops no other.
    pub fn run(self, settings: &Settings, announce: &dyn Fn(&str)) -> SuiteReport {
        let mut runner = Runner {
            settings,
            rows: Vec::new(),
            announce,
            runs: settings.runs,
            is_portable: false,
        };
        let (targets, mut notes) = match self {
            Self::Vole => vole::run(&mut runner),
            Self::Groth16 => groth16::run(&mut runner),
            Self::Wrap => wrap::run(&mut runner),
            Self::Range => range::run(&mut runner),
            Self::Shuffle => shuffle::run(&mut runner),
            Self::Lattice => lattice::run(&mut runner),
            Self::Ring => ring::run(&mut runner),
            Self::Honk => honk::run(&mut runner),
            Self::Kernels => kernels::run(&mut runner),
        };
        notes.extend(
            settings
                .peers
                .is_none()
                .then(|| "To time the peers too, start the run with peers/run.".to_owned()),
        );
        SuiteReport { name: self.name(), rows: runner.rows, targets, notes }
    }
}

impl FromStr for Suite {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let suite = Self::ALL.into_iter().find(|suite| suite.name() == name);
        suite.ok_or_else(|| format!("the suites are: {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// The row of G, the unit of several targets.
const GNARK_MSM: &str = "G1 MSM, 2^16 (gnark-crypto)";

fn time_gnark_msm(runner: &mut Runner<'_>) {
    runner.peer(
        GNARK_MSM,
        runner.settings.threads,
        &[&"gnark-crypto", &"msm-g1", &(1 << 16).to_string()],
    );
}

fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?)
}
