//! The benchmarks, one for each study.

mod vole;

use std::str::FromStr;

use crate::runner::Runner;
use crate::{Settings, SuiteReport};

/// A set of cases with their targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    /// VOLE-in-the-head, beside FAEST.
    Vole,
}

impl Suite {
    /// Every suite.
    pub const ALL: [Self; 1] = [Self::Vole];

    fn name(self) -> &'static str {
        match self {
            Self::Vole => "vole",
        }
    }

    /// Runs every case, calling `announce` with its name first. A case that fails stops no other.
    pub fn run(self, settings: &Settings, announce: &dyn Fn(&str)) -> SuiteReport {
        let mut runner = Runner { settings, rows: Vec::new(), announce };
        let (targets, notes) = match self {
            Self::Vole => vole::run(&mut runner),
        };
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

fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?)
}
