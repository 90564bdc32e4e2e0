//! The commands of an anonymous includer.

use std::path::PathBuf;

use clap::Subcommand;
use tacit::ring::{Curve, Slot, System};

/// Each slot takes about a tenth of a millisecond.
const MAX_SLOTS: u64 = 1 << 24;

#[derive(Subcommand)]
pub enum Ring {
    /// Make a ring from validators' public keys
    ///
    /// --force also accepts a Beacon API response that leaves out validators.
    Build(Build),
    /// Replace a ring's keys by a newer list
    ///
    /// --force lets over a tenth of the keys go, and accepts a Beacon API response that leaves out validators.
    Update(Update),
    /// Print the public key of a secret key
    Key {
        #[command(flatten)]
        key: Key,
        /// bls12-381 or bn254
        #[arg(long, default_value_t)]
        curve: Curve,
    },
    /// List the slots whose lottery a key wins
    Elect(Elect),
    /// Sign a list for a slot that the key has won
    ///
    /// --force also signs a second list for the slot, which is an equivocation.
    Sign(Sign),
    /// Check signatures of one slot, and fail for any key image that signed two lists
    Verify(Verify),
}

#[derive(clap::Args)]
pub struct Validators {
    /// A Beacon API response, deposit data, or one hex key a line; - is standard input. Repeat it to join files
    #[arg(long = "validators", value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    pub validators: Validators,
    /// Where to write the ring
    #[arg(long, value_name = "RING")]
    pub out: PathBuf,
    /// qesa, or for comparison with the study honk-ipa or honk-kzg
    #[arg(long, default_value_t)]
    pub system: System,
    /// Take the powers for honk-kzg from this ceremony
    #[arg(long, value_name = "FILE")]
    pub ptau: Option<PathBuf>,
    /// The keys' curve: bls12-381 or bn254
    #[arg(long, default_value_t)]
    pub curve: Curve,
}

#[derive(clap::Args)]
pub struct Update {
    /// The ring, which is replaced
    #[arg(long, value_name = "RING")]
    pub ring: PathBuf,
    #[command(flatten)]
    pub validators: Validators,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("source").args(["keystore", "secret_key"]).required(true)))]
pub struct Key {
    /// A keystore of EIP-2335
    #[arg(long, value_name = "FILE", requires = "password_file")]
    pub keystore: Option<PathBuf>,
    /// Its password; - is standard input
    #[arg(long, value_name = "FILE", requires = "keystore")]
    pub password_file: Option<PathBuf>,
    /// The key itself in hex, in place of a keystore; - is standard input
    #[arg(long, value_name = "FILE")]
    pub secret_key: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Round {
    /// The ring
    #[arg(long, value_name = "RING")]
    pub ring: PathBuf,
    /// The slot's number
    #[arg(long, value_name = "N")]
    pub slot: u64,
    /// The slot's RANDAO mix: that of the epoch two before its own
    #[arg(long, value_name = "HEX", value_parser = root)]
    randao: [u8; 32],
    /// The chain's genesis validators root [default: mainnet's]
    #[arg(long, value_name = "HEX", value_parser = root)]
    genesis: Option<[u8; 32]>,
}

#[derive(clap::Args)]
pub struct Elect {
    #[command(flatten)]
    pub round: Round,
    #[command(flatten)]
    pub key: Key,
    /// How many slots to try, from --slot on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=MAX_SLOTS))]
    pub count: u64,
}

#[derive(clap::Args)]
pub struct Sign {
    #[command(flatten)]
    pub round: Round,
    #[command(flatten)]
    pub key: Key,
    /// The list, as bytes
    #[arg(long, value_name = "FILE")]
    pub message: PathBuf,
    /// Where to write the signature
    #[arg(long, value_name = "OUT")]
    pub out: PathBuf,
    /// The record that stops a second list for one slot [default: the key's file, with .history added]
    #[arg(long, value_name = "FILE")]
    pub history: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    pub round: Round,
    /// A list. Repeat it with --signature for a batch
    #[arg(long, value_name = "FILE", required = true)]
    pub message: Vec<PathBuf>,
    /// Its signature
    #[arg(long, value_name = "FILE", required = true)]
    pub signature: Vec<PathBuf>,
}

impl Round {
    pub fn slot_numbered(&self, number: u64) -> Slot {
        self.genesis.into_iter().fold(Slot::new(number, self.randao), Slot::genesis)
    }
}

fn root(text: &str) -> Result<[u8; 32], String> {
    let bytes = tacit_core::hex::bytes(text).map_err(|fault| format!("it {fault}"))?;
    bytes[..].try_into().map_err(|_| format!("it has {} bytes, not 32", bytes.len()))
}
