//! The commands on Ring-LWE ciphertexts.

use std::path::PathBuf;

use clap::Subcommand;
use tacit::lattice::{Curve, Options, Parameters, Protocol};

use super::shared::ContextArgs;

#[derive(Subcommand)]
pub enum Lattice {
    /// Make a pair of keys
    Keygen(Keygen),
    /// Encrypt a message, and prove that the ciphertext is well formed
    Encrypt(Encrypt),
    /// Check such a proof
    Verify(Verify),
    /// Check the proof of a ciphertext, and then decrypt it
    Decrypt(Decrypt),
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("assurance").args(["proof", "unproven"]).required(true)))]
pub struct Decrypt {
    /// The key
    #[arg(long, value_name = "FILE")]
    pub secret_key: PathBuf,
    /// The ciphertext. Repeat it with --out for all that share a proof, in their order
    #[arg(long = "in", value_name = "FILE", required = true)]
    pub input: Vec<PathBuf>,
    /// The proof. Give one for each --in if they are separate
    #[arg(long, value_name = "FILE")]
    pub proof: Vec<PathBuf>,
    /// Decrypt with no proof. Only for your own ciphertexts: what a stranger's decrypts to reveals the key
    #[arg(long, conflicts_with_all = ["curve", "protocol", "context"])]
    pub unproven: bool,
    /// Where to write the message
    #[arg(long, value_name = "OUT", required = true)]
    pub out: Vec<PathBuf>,
    #[command(flatten)]
    pub method: Method,
}

#[derive(clap::Args)]
pub struct Keygen {
    /// Where to write the key that decrypts
    #[arg(long, value_name = "OUT")]
    pub secret_key: PathBuf,
    /// Where to write the key that encrypts
    #[arg(long, value_name = "OUT")]
    pub public_key: PathBuf,
    /// 1024, 2048 or 4096; a message has at most D/8 bytes
    #[arg(long, value_name = "D", default_value_t = Parameters::default().degree())]
    pub degree: usize,
    /// An odd number of up to 64 bits
    #[arg(long, value_name = "Q", default_value_t = Parameters::default().modulus())]
    pub modulus: u64,
    /// Noise is from −B to B − 1
    #[arg(long, value_name = "B", default_value_t = Parameters::default().bound())]
    pub bound: u32,
    /// Accept parameters that may hide neither messages nor the key. For tests and comparisons only
    #[arg(long)]
    pub insecure_parameters: bool,
}

#[derive(clap::Args)]
pub struct Encrypt {
    /// The key
    #[arg(long, value_name = "FILE")]
    pub public_key: PathBuf,
    /// The bytes to encrypt; - is standard input. Repeat it with --out for ciphertexts that share a proof
    #[arg(long, value_name = "FILE", required = true)]
    pub message: Vec<PathBuf>,
    /// Where to write the ciphertext
    #[arg(long, value_name = "OUT", required = true)]
    pub out: Vec<PathBuf>,
    /// Where to write the proof
    #[arg(long, value_name = "OUT")]
    pub proof: PathBuf,
    /// Encrypt under a key whose parameters `keygen` would refuse
    #[arg(long)]
    pub insecure_parameters: bool,
    #[command(flatten)]
    pub method: Method,
}

#[derive(clap::Args)]
pub struct Verify {
    /// The key
    #[arg(long, value_name = "FILE")]
    pub public_key: PathBuf,
    /// The ciphertext. Repeat it for all that share a proof, in their order
    #[arg(long = "in", value_name = "FILE", required = true)]
    pub input: Vec<PathBuf>,
    /// The proof. Give one for each --in to check separate proofs as a batch
    #[arg(long, value_name = "FILE", required = true)]
    pub proof: Vec<PathBuf>,
    #[command(flatten)]
    pub method: Method,
}

#[derive(clap::Args)]
pub struct Method {
    /// ristretto or secp256k1 [default: ristretto, or the proof's own when verifying]
    #[arg(long)]
    curve: Option<Curve>,
    /// fast or paper [default: fast, or the proof's own when verifying]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    pub context: ContextArgs,
}

impl Method {
    pub fn options(&self) -> Options {
        let options = self
            .curve
            .into_iter()
            .fold(self.context.added_to(Options::new(), Options::context), Options::curve);
        self.protocol.into_iter().fold(options, Options::protocol)
    }
}
