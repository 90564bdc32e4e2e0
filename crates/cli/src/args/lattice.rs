//! The commands on Ring-LWE ciphertexts.

use std::path::PathBuf;

use clap::Subcommand;
use tacit::lattice::bfv::MessageRange;
use tacit::lattice::{Curve, Options, Parameters, Protocol};

use super::shared::context;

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
    /// The bytes to encrypt or, for SEAL, a JSON array of integers; - is standard input. Repeat it with --out for ciphertexts that share a proof
    #[arg(long, value_name = "FILE", required = true)]
    pub message: Vec<PathBuf>,
    /// Where to write the ciphertext
    #[arg(long, value_name = "OUT", required = true)]
    pub out: Vec<PathBuf>,
    /// Where to write the proof
    #[arg(long, value_name = "OUT")]
    pub proof: PathBuf,
    /// Encrypt under a key whose parameters `keygen` would refuse
    #[arg(long, conflicts_with = "parameters")]
    pub insecure_parameters: bool,
    #[command(flatten)]
    pub seal: SealArgs,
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
    pub seal: SealArgs,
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
    /// Bytes that bind the proof to its use, such as its sender's name; prover and verifier must give the same.
    /// A batch may have one for each --proof
    #[arg(long, value_name = "HEX", value_parser = context)]
    pub context: Vec<Box<[u8]>>,
}

#[derive(clap::Args)]
pub struct SealArgs {
    /// SEAL's saved BFV parameters. The key and the ciphertexts are then SEAL's too
    #[arg(long = "seal-parameters", value_name = "FILE")]
    pub parameters: Option<PathBuf>,
    /// The least coefficient of a message. Nothing is proven of a batched plaintext's slots [default: −⌊t/2⌋]
    #[arg(long, value_name = "A", allow_negative_numbers = true, requires_all = ["parameters", "max"])]
    min: Option<i64>,
    /// The greatest [default: ⌈t/2⌉ − 1]
    #[arg(long, value_name = "B", allow_negative_numbers = true, requires_all = ["parameters", "min"])]
    max: Option<i64>,
    /// A message is zero from this coefficient on [default: the degree]
    #[arg(long, value_name = "N", requires = "parameters")]
    length: Option<usize>,
}

impl Method {
    /// One for each context, or one with none.
    pub fn options(&self) -> Vec<Options> {
        let options = self.curve.into_iter().fold(Options::new(), Options::curve);
        let options = self.protocol.into_iter().fold(options, Options::protocol);
        match &self.context[..] {
            [] => vec![options],
            contexts => contexts.iter().map(|context| options.clone().context(context)).collect(),
        }
    }
}

impl SealArgs {
    pub fn range(&self) -> MessageRange {
        let range = self.min.zip(self.max).map(|(min, max)| MessageRange::new(min..=max));
        self.length.into_iter().fold(range.unwrap_or_default(), MessageRange::length)
    }
}
