//! The benchmarks: one for each study, and some for what they share.

mod bfv;
mod browser;
mod ceremony;
mod election;
mod groth16;
mod hashes;
mod honk;
mod kernels;
mod lattice;
mod processors;
mod programs;
mod python;
mod range;
mod relay;
mod ring;
mod shuffle;
mod systems;
mod vole;
mod whir;
mod wrap;

use std::str::FromStr;

use crate::report::{SuiteReport, Target};
use crate::runner::{Observer, Runner};
use crate::{Method, Report, Settings};

/// A set of cases with their targets.
#[derive(Clone, Copy)]
pub struct Suite {
    name: &'static str,
    run: fn(&mut Runner<'_>) -> Vec<Target>,
}

macro_rules! suites {
    ($($name:ident),*) => {
        impl Suite {
            /// Every suite.
            pub const ALL: &[Self] = &[$(Self { name: stringify!($name), run: $name::run }),*];
        }
    };
}
suites!(
    systems, vole, wrap, relay, hashes, groth16, ceremony, range, shuffle, election, lattice, bfv,
    ring, honk, whir, programs, kernels, processors, browser, python
);

impl FromStr for Suite {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let suite = Self::ALL.iter().copied().find(|suite| suite.name == name);
        suite.ok_or_else(|| {
            format!(
                "the suites are: {}",
                Vec::from_iter(Self::ALL.iter().map(|suite| suite.name)).join(", ")
            )
        })
    }
}

/// Runs every case that `interrupted` lacks, if that was made in the same way. A case that fails stops no other.
pub fn run_suites(
    suites: &[Suite],
    settings: &Settings,
    interrupted: Option<Report>,
    observer: &dyn Observer,
) -> tacit::Result<Report> {
    let mut report = Report { method: Method::new(settings)?, complete: false, suites: Vec::new() };
    let mut earlier = interrupted
        .filter(|old| !old.complete && old.method == report.method)
        .map_or(Vec::new(), |old| old.suites);
    for suite in suites {
        let finished = earlier
            .iter()
            .position(|old| old.name == suite.name)
            .map_or(Vec::new(), |place| earlier.remove(place).rows);
        let save = |current: &SuiteReport| {
            observer.save(&Report {
                suites: [&report.suites, std::slice::from_ref(current), &earlier].concat(),
                ..report.clone()
            })
        };
        let mut runner = Runner {
            finished: &finished,
            save: &save,
            ..Runner::new(settings, suite.name, observer)
        };
        runner.suite.targets = (suite.run)(&mut runner);
        let suite = runner.suite;
        report.suites.push(suite);
    }
    Ok(Report { complete: true, ..report })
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

/// The row of M.
const DALEK_MSM: &str = "MSM of 10,000 (curve25519-dalek 4.1)";

fn time_dalek_msm(runner: &mut Runner<'_>) {
    runner.peer(DALEK_MSM, 1, &[&"dalek-msm", &"10000"]);
}

fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?)
}
