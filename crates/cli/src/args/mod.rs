pub mod ceremony;
mod commitments;
pub mod election;
pub mod lab;
pub mod lattice;
pub mod relay;
pub mod ring;
mod shared;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
pub use commitments::{Mix, Range, RangeArgs, RangeProve, RangeVerify, Shuffle};
pub use shared::{ClaimArgs, ContextArgs, ProgramArgs, StatementArgs, SystemArgs, context};
use shared::{as_key, systems};
use tacit::System;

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
    /// Make a Groth16 key that is safe if any one of its contributors is honest
    #[command(subcommand)]
    Ceremony(ceremony::Ceremony),
    /// Turn a client's wrap proof into a Groth16 proof; needs no secret
    #[command(mut_args = as_key)]
    Wrap(Wrap),
    /// Serve clients: check their proofs, wrap them, and gather them into calls for the contract
    Relay(relay::Relay),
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
    /// Hold an election that anyone can audit
    #[command(subcommand)]
    Election(election::Election),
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
    /// Write the manual's page of benchmarks from the results of a run with AVX-512 and one with AVX2
    #[command(hide = true)]
    BenchPage { avx512: PathBuf, avx2: PathBuf, page: PathBuf },
    /// Write shell completions and manual pages into a folder
    #[command(hide = true)]
    Manuals { folder: PathBuf },
    /// Run one case of a benchmark
    #[command(hide = true)]
    BenchCase { case: String },
}

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    pub statement: StatementArgs,
    /// A hash's message, a Bristol circuit's inputs as a JSON array of hex, Prover.toml, input.json or a witness; - is standard input
    #[arg(long, value_name = "FILE", required_unless_present = "batch", conflicts_with = "batch")]
    pub secret: Option<PathBuf>,
    /// Where to write the proof; a Groth16 proof named *.json is written as snarkjs's
    #[arg(long, value_name = "OUT", required_unless_present = "batch", conflicts_with = "batch")]
    pub proof: Option<PathBuf>,
    /// Where to write the public values, as JSON
    #[arg(long, value_name = "OUT", required_unless_present = "batch", conflicts_with = "batch")]
    pub public: Option<PathBuf>,
    /// Jobs in place of those, one a line: {"secret": PATH, "proof": PATH, "public": PATH, "context": HEX}
    #[arg(long, value_name = "FILE")]
    pub batch: Option<PathBuf>,
    #[command(flatten)]
    pub system: SystemArgs,
    #[command(flatten)]
    pub context: ContextArgs,
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    pub relay: relay::RelayClient,
}

#[derive(clap::Args)]
pub struct Wrap {
    #[command(flatten)]
    pub key: StatementArgs,
    /// The client's proof, from `prove --system wrap`
    #[arg(long, value_name = "FILE", required_unless_present = "batch", conflicts_with = "batch")]
    pub proof: Option<PathBuf>,
    /// The public values, as JSON
    #[arg(long, value_name = "FILE", required_unless_present = "batch", conflicts_with = "batch")]
    pub public: Option<PathBuf>,
    /// Where to write the wrapped proof; *.json is written as snarkjs's
    #[arg(long, value_name = "OUT", required_unless_present = "batch", conflicts_with = "batch")]
    pub out: Option<PathBuf>,
    /// Jobs in place of those, one a line: {"proof": PATH, "public": PATH, "out": PATH, "context": HEX}
    #[arg(long, value_name = "FILE")]
    pub batch: Option<PathBuf>,
    #[command(flatten)]
    pub context: ContextArgs,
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
    #[arg(long, default_value = "groth16", help = systems(|system| system.with_key().is_some(), "; a key for wrap is a relayer's"))]
    pub system: System,
    /// The folder for proving.key, verifying.key and, for Groth16, snarkjs's verification_key.json
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The powers of tau: for honk-kzg, or to check --zkey against
    #[arg(long, value_name = "FILE")]
    pub ptau: Option<PathBuf>,
    /// Import the last key of a ceremony on the statement; it needs --ptau
    #[arg(long, value_name = "FILE")]
    pub zkey: Option<PathBuf>,
    /// Import with no --ptau; the key's maker may have left out a row, so that false claims verify
    #[arg(long, requires = "zkey", conflicts_with = "ptau")]
    pub insecure_unverified_key: bool,
    /// A secret for the import's trial proof, which a .r1cs cannot make up
    #[arg(long, value_name = "FILE", requires = "zkey")]
    pub secret: Option<PathBuf>,
    #[command(flatten)]
    pub program: ProgramArgs,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("outputs").args(["r1cs", "wtns", "public"]).required(true).multiple(true)))]
#[command(group(clap::ArgGroup::new("source").args(["secret", "values"])))]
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
    /// The public file that `prove` wrote, in place of the secret
    #[arg(long, value_name = "FILE", conflicts_with_all = ["r1cs", "wtns"])]
    pub values: Option<PathBuf>,
    /// Where to write the public values as snarkjs takes them
    #[arg(long, value_name = "OUT", requires = "source")]
    pub public: Option<PathBuf>,
    #[command(flatten)]
    pub context: ContextArgs,
    /// Leave the context's public value out of the rows and the witness, for a key that has none
    #[arg(long, conflicts_with = "context")]
    pub no_context: bool,
    #[command(flatten)]
    pub program: ProgramArgs,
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
    #[command(flatten)]
    pub program: ProgramArgs,
}
