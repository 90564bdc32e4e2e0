//! The commands on commitments and ciphertexts.

use std::path::PathBuf;

use clap::Subcommand;
use tacit::range::{Integer, System};

use super::shared::{ClaimArgs, ContextArgs};

#[derive(Subcommand)]
pub enum Range {
    /// Commit to values, and prove that they all lie in an interval
    Prove(RangeProve),
    /// Check such a proof against the commitments and the interval
    Verify(RangeVerify),
}

#[derive(clap::Args)]
pub struct RangeArgs {
    /// The interval from 0 to 2^N − 1, for N from 1 to 252
    #[arg(long, value_name = "N")]
    pub bits: Option<u32>,
    /// The least value, in place of --bits
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    pub min: Option<Integer>,
    /// The greatest value, in place of --bits
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    pub max: Option<Integer>,
    /// digits, qesa, qesa-short or bulletproofs [default: digits, or the proof's own when verifying]
    #[arg(long)]
    pub system: Option<System>,
    #[command(flatten)]
    pub context: ContextArgs,
}

#[derive(clap::Args)]
pub struct RangeProve {
    /// A JSON array of integers, or of {"value", "blinding"}; - is standard input
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    /// Where to write the proof
    #[arg(long, value_name = "OUT")]
    pub proof: PathBuf,
    /// Where to write the commitments, as JSON
    #[arg(long, value_name = "OUT")]
    pub public: PathBuf,
    /// Where to write the values with their blindings, which are secret; required unless the secret has every blinding
    #[arg(long, value_name = "OUT")]
    pub openings: Option<PathBuf>,
    #[command(flatten)]
    pub range: RangeArgs,
}

#[derive(clap::Args)]
pub struct RangeVerify {
    #[command(flatten)]
    pub claims: ClaimArgs,
    #[command(flatten)]
    pub range: RangeArgs,
}

#[derive(Subcommand)]
pub enum Shuffle {
    /// Make a pair of keys
    Keygen {
        /// Where to write the key that decrypts
        #[arg(long, value_name = "OUT")]
        secret_key: PathBuf,
        /// Where to write the key that encrypts
        #[arg(long, value_name = "OUT")]
        public_key: PathBuf,
    },
    /// Encrypt each line of a file
    Encrypt {
        /// The key
        #[arg(long, value_name = "FILE")]
        public_key: PathBuf,
        /// One message a line, empty lines included; - is standard input
        #[arg(long, value_name = "FILE")]
        messages: PathBuf,
        /// Pad every message to this many bytes, so that the list's size does not show the longest
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=tacit_dlog::shuffle::MAX_MESSAGE_BYTES as i64))]
        max_bytes: Option<u32>,
        /// Where to write the list of ciphertexts
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
    /// Put a list in a secret order under fresh randomness, and prove that nothing else changed
    Mix(Mix),
    /// Check the proof of a mix
    Verify(Mix),
    /// Decrypt a list, one message a line
    Decrypt {
        /// The key
        #[arg(long, value_name = "FILE")]
        secret_key: PathBuf,
        /// The list
        #[arg(long = "in", value_name = "FILE")]
        input: PathBuf,
        /// Where to write the messages
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Mix {
    /// The key that the lists are under
    #[arg(long, value_name = "FILE")]
    pub public_key: PathBuf,
    /// The list before the mix; verify takes several, for a proof that was made on joined lists
    #[arg(long = "in", value_name = "FILE", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The list after it
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The proof
    #[arg(long, value_name = "FILE")]
    pub proof: PathBuf,
    #[command(flatten)]
    pub context: ContextArgs,
}
