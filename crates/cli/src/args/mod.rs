mod commitments;
pub mod lab;
pub mod lattice;
pub mod ring;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
pub use commitments::{Mix, Range, RangeArgs, RangeProve, RangeVerify, Shuffle};
use tacit::{Options, Profile, System};

/// Prove that you know a secret without showing it, and check such proofs.
#[derive(Parser)]
#[command(
    name = "tacit",
    version,
    after_help = "\
Exit status: 0 done or accepted, 1 proof rejected or equivocation found, 2 anything else.
TACIT_KERNELS=portable turns the processor's vector instructions off."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object in place of the text
    #[arg(long, global = true)]
    pub json: bool,
    /// Use at most this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<usize>,
    /// Let an output replace any file but an input, even a key or a secret
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Prove and verify a SHA-256 preimage, with no files needed
    Demo,
    /// Prove a statement with a secret
    Prove(Prove),
    /// Check a proof against a statement and its public values
    Verify(Verify),
    /// Make the keys for a statement, or import a ceremony's
    Setup(Setup),
    /// Turn a client's wrap proof into a Groth16 proof; needs no secret
    #[command(mut_args = as_key)]
    Wrap(Wrap),
    /// Write a statement or a witness as circom's files
    Export(Export),
    /// Say what a statement or a file is, and what a proof of it costs
    Inspect(Inspect),
    /// Verify Groth16 proofs on Ethereum
    #[command(subcommand)]
    Evm(Evm),
    /// Prove that committed values lie in an interval
    #[command(subcommand)]
    Range(Range),
    /// Encrypt messages, and mix them with a proof
    #[command(subcommand)]
    Shuffle(Shuffle),
    /// Encrypt with Ring-LWE, and prove that the ciphertext is well formed
    #[command(subcommand)]
    Lattice(lattice::Lattice),
    /// Sign as one of Ethereum's validators, without saying which
    #[command(subcommand)]
    Ring(ring::Ring),
    /// Measure a statement in every system that fits it
    Compare(lab::Compare),
    /// Regenerate the studies' tables on this machine
    Bench(lab::Bench),
    /// Write the manual's page of benchmarks from a run's results
    #[command(hide = true)]
    BenchPage { results: PathBuf, page: PathBuf },
    /// Write shell completions and manual pages into a folder
    #[command(hide = true)]
    Manuals { folder: PathBuf },
    /// Run one case of a benchmark
    #[command(hide = true)]
    BenchCase { case: String },
}

#[derive(clap::Args)]
pub struct StatementArgs {
    /// sha256:N, sha3-256:N, keccak256:N, blake2s:N, poseidon:N, poseidon2:N, mimc:N (N bytes;
    /// without :N, as many as the secret has), keccak-f, and:N, xor:N, a Bristol or .r1cs file, or
    /// a key: ours, a .zkey or a verification_key.json
    pub statement: PathBuf,
    /// The inputs of a Bristol circuit that are not secret, counted from 0
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = index)]
    pub public_inputs: Vec<usize>,
    /// Accept a Groth16 key that has had no contribution, under which anyone can forge proofs
    #[arg(long)]
    pub insecure_allow_uncontributed: bool,
}

#[derive(clap::Args)]
pub struct SystemArgs {
    /// vole, groth16, wrap, qesa, honk-kzg or honk-ipa [default: that of the key or the proof, or else vole]
    #[arg(long)]
    system: Option<System>,
    /// fast or small [default: fast, or the proof's own when verifying]
    #[arg(long)]
    profile: Option<Profile>,
}

#[derive(clap::Args)]
pub struct ContextArgs {
    /// Bytes that bind the proof to its use; prover and verifier must give the same
    #[arg(long, value_name = "HEX", value_parser = context)]
    context: Option<Box<[u8]>>,
}

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    pub statement: StatementArgs,
    /// A hash's message, a circuit's inputs as a JSON array of hex, or a .wtns; - is standard input
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    /// Where to write the proof; a Groth16 proof named *.json is written as snarkjs's
    #[arg(long, value_name = "OUT")]
    pub proof: PathBuf,
    /// Where to write the public values, as JSON
    #[arg(long, value_name = "OUT")]
    pub public: PathBuf,
    #[command(flatten)]
    pub system: SystemArgs,
    #[command(flatten)]
    pub context: ContextArgs,
}

#[derive(clap::Args)]
pub struct Wrap {
    #[command(flatten)]
    pub key: StatementArgs,
    /// The client's proof, from `prove --system wrap`
    #[arg(long, value_name = "FILE")]
    pub proof: PathBuf,
    /// The public values, as JSON
    #[arg(long, value_name = "FILE")]
    pub public: PathBuf,
    /// Where to write the wrapped proof; *.json is written as snarkjs's
    #[arg(long, value_name = "OUT")]
    pub out: PathBuf,
    #[command(flatten)]
    pub context: ContextArgs,
}

#[derive(clap::Args)]
pub struct ClaimArgs {
    /// The proof; repeat it, with --public, for a batch
    #[arg(long, value_name = "FILE", required = true)]
    pub proof: Vec<PathBuf>,
    /// The public values, as JSON
    #[arg(long, value_name = "FILE", required = true)]
    pub public: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Evm {
    /// Write a Solidity verifier for a key
    #[command(mut_args = as_key)]
    Contract {
        #[command(flatten)]
        key: StatementArgs,
        /// Where to write the source
        #[arg(long, value_name = "OUT.sol")]
        out: PathBuf,
    },
    /// Print the contract's call for a proof, or for a batch, in hex
    #[command(mut_args = as_key)]
    Calldata(EvmCall),
    /// Run the contract on a proof in an embedded EVM, and report its gas
    #[command(mut_args = as_key)]
    Verify(EvmCall),
}

#[derive(clap::Args)]
pub struct EvmCall {
    #[command(flatten)]
    pub key: StatementArgs,
    #[command(flatten)]
    pub claims: ClaimArgs,
    #[command(flatten)]
    pub context: ContextArgs,
}

#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    pub statement: StatementArgs,
    #[command(flatten)]
    pub claims: ClaimArgs,
    #[command(flatten)]
    pub system: SystemArgs,
    #[command(flatten)]
    pub context: ContextArgs,
}

#[derive(clap::Args)]
pub struct Setup {
    #[command(flatten)]
    pub statement: StatementArgs,
    /// groth16, honk-kzg, or wrap for a relayer's key
    #[arg(long, default_value = "groth16")]
    pub system: System,
    /// The folder for proving.key, verifying.key and, for Groth16, snarkjs's verification_key.json
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Take the powers for honk-kzg from this ceremony
    #[arg(long, value_name = "FILE", conflicts_with = "zkey")]
    pub ptau: Option<PathBuf>,
    /// Import this key from a snarkjs ceremony on the exported statement
    #[arg(long, value_name = "FILE")]
    pub zkey: Option<PathBuf>,
    /// A secret for the import's trial proof, which a .r1cs cannot make up
    #[arg(long, value_name = "FILE", requires = "zkey")]
    pub secret: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("outputs").args(["r1cs", "wtns", "public"]).required(true).multiple(true)))]
pub struct Export {
    #[command(flatten)]
    pub statement: StatementArgs,
    /// groth16 for the statement's own rows, or wrap for the relayer's
    #[arg(long, default_value = "groth16")]
    pub system: System,
    /// Where to write the constraints
    #[arg(long, value_name = "OUT")]
    pub r1cs: Option<PathBuf>,
    /// The secret, as for `prove`
    #[arg(long, value_name = "FILE")]
    pub secret: Option<PathBuf>,
    /// Where to write the witness, which is secret
    #[arg(long, value_name = "OUT", requires = "secret")]
    pub wtns: Option<PathBuf>,
    /// Where to write the public values as snarkjs takes them
    #[arg(long, value_name = "OUT", requires = "secret")]
    pub public: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Inspect {
    /// Also write the cost as a page, with a flame graph
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Also look for private values that the rows do not pin down under this secret
    #[arg(long, value_name = "FILE")]
    pub secret: Option<PathBuf>,
    #[command(flatten)]
    pub statement: StatementArgs,
    #[command(flatten)]
    pub system: SystemArgs,
}

impl SystemArgs {
    pub fn options(&self) -> Options {
        let options = self.system.into_iter().fold(Options::new(), Options::system);
        self.profile.into_iter().fold(options, Options::profile)
    }
}

impl ContextArgs {
    pub fn bytes(&self) -> Option<&[u8]> {
        self.context.as_deref()
    }

    /// `options` of any module, after `with_context` if there is one.
    pub fn added_to<T>(&self, options: T, with_context: fn(T, &[u8]) -> T) -> T {
        self.bytes().into_iter().fold(options, with_context)
    }
}

/// Words [`StatementArgs`] for a command that takes only a key.
fn as_key(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "statement" => argument
            .value_name("KEY")
            .help("A key from `tacit setup`, a .zkey or a verification_key.json"),
        "public_inputs" => argument.hide(true),
        _ => argument,
    }
}

fn index(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|_| "expected numbers from 0, separated by commas".to_owned())
}

fn context(text: &str) -> Result<Box<[u8]>, String> {
    match tacit_core::hex::bytes(text) {
        Ok(bytes) if bytes.is_empty() => {
            Err("the context is empty, as from a variable that is not set; to bind nothing, leave it out".to_owned())
        }
        Ok(bytes) => Ok(bytes[..].into()),
        Err(fault) => Err(format!("the context {fault}")),
    }
}
