//! The commands that measure.

use std::path::PathBuf;

use tacit_lab::Suite;

use super::shared::{ProgramArgs, StatementArgs};

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    pub statement: StatementArgs,
    /// The secret, as for `prove`
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    /// Also write the table, a plot and flame graphs as one page
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Also write the figures as CSV
    #[arg(long, value_name = "OUT")]
    pub csv: Option<PathBuf>,
    /// Skip a system whose setup and proof would take longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub time_limit: u32,
    /// Skip a system that would take more memory than this
    #[arg(long, value_name = "MB", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..))]
    pub memory_limit: u32,
    #[command(flatten)]
    pub program: ProgramArgs,
}

#[derive(clap::Args)]
pub struct Bench {
    /// systems, vole, wrap, relay, hashes, groth16, ceremony, range, shuffle, election, lattice, bfv, ring, honk, whir, programs, kernels, processors, browser or python [default: all]
    #[arg(value_name = "SUITE")]
    pub suites: Vec<Suite>,
    /// Write this study's tables and figures as CSV and SVG, with ours beside theirs: vole, hashes, qesa, lattice or zkfocil
    #[arg(long, value_name = "NAME", requires = "out", conflicts_with = "suites")]
    pub study: Option<tacit_lab::Study>,
    /// Leave out the slow cases, and make 3 runs
    #[arg(long)]
    pub quick: bool,
    /// Timed runs of each case; a slow one gets fewer [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
    /// Also write results.json, results.csv and report.html to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Report what got worse since this results.json
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// The program that times other libraries; peers/run builds it and passes it
    #[arg(long, value_name = "PROGRAM", hide = true)]
    pub peers: Option<PathBuf>,
    /// Also time this Bristol Fashion file of the SHA-256 compression function
    #[arg(long, value_name = "FILE")]
    pub bristol_sha256: Option<PathBuf>,
    /// Also time the whole command on PREFIX.zkey and PREFIX.wtns; peers/run passes circomlib's SHA-256
    #[arg(long, value_name = "PREFIX", hide = true)]
    pub circom: Option<PathBuf>,
    /// The programs of the suite of that name; peers/run makes this folder and passes it
    #[arg(long, value_name = "DIR", hide = true)]
    pub programs: Option<PathBuf>,
    /// Also measure the gas of snarkjs's compiled contract; peers/run makes this folder and passes it
    #[arg(long, value_name = "DIR", hide = true)]
    pub snarkjs_verifier: Option<PathBuf>,
}
