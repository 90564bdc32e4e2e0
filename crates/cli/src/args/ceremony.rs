use std::path::PathBuf;

use clap::Subcommand;
use tacit::{Setup, System};

use super::shared::{StatementArgs, systems};

#[derive(Subcommand)]
pub enum Ceremony {
    /// Start a ceremony; its first key has no secret
    New {
        #[command(flatten)]
        held: Held,
        /// Where to write the first .zkey
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
    /// Check the last key, and add a secret that is then forgotten
    Contribute(Step),
    /// Check the last key, and add a public value that nobody could foresee
    Beacon {
        #[command(flatten)]
        step: Step,
        /// The value, such as the hash of a block that was named in advance
        #[arg(long, value_name = "HEX", value_parser = bytes)]
        value: Box<[u8]>,
        /// Hash it 2^N times, for N from 10 to 63; up to 26, `verify` does so too
        #[arg(long, value_name = "N")]
        exponent: u8,
    },
    /// Check a key against its statement and its powers, and list its contributions
    Verify {
        #[command(flatten)]
        held: Held,
        /// The .zkey
        #[arg(long = "in", value_name = "FILE")]
        input: PathBuf,
        /// Hashes that contributors published, each of which the key must have
        #[arg(long, value_name = "HASH", num_args = 1.., value_parser = hash)]
        expect: Vec<[u8; 64]>,
        /// Accept a key that has had no secret contribution yet
        #[arg(long)]
        unfinished: bool,
    },
}

#[derive(clap::Args)]
pub struct Held {
    #[command(flatten)]
    pub statement: StatementArgs,
    #[arg(long, default_value = "groth16", help = systems(|system| system.setup() == Setup::PerStatement, "; a key for wrap is a relayer's"))]
    pub system: System,
    /// The powers of tau, prepared for phase 2 or not
    #[arg(long, value_name = "FILE")]
    pub ptau: PathBuf,
}

#[derive(clap::Args)]
pub struct Step {
    #[command(flatten)]
    pub held: Held,
    /// The last .zkey
    #[arg(long = "in", value_name = "FILE")]
    pub input: PathBuf,
    /// Where to write the next
    #[arg(long, value_name = "OUT")]
    pub out: PathBuf,
    /// What the key calls this contribution, in up to 64 characters
    #[arg(long, default_value = "", hide_default_value = true)]
    pub name: String,
}

fn bytes(text: &str) -> Result<Box<[u8]>, String> {
    tacit_core::hex::bytes(text)
        .map(|bytes| bytes[..].into())
        .map_err(|fault| format!("it {fault}"))
}

/// snarkjs prints a hash in groups of digits, on four lines.
fn hash(text: &str) -> Result<[u8; 64], String> {
    let bytes = bytes(&String::from_iter(text.split_whitespace()))?;
    bytes[..]
        .try_into()
        .map_err(|_| format!("a contribution's hash has 128 hex digits, not {}", 2 * bytes.len()))
}
