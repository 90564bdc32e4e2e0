//! The arguments that several commands have.

use std::path::{Path, PathBuf};

use tacit::{Options, Profile, System};

#[derive(clap::Args)]
pub struct StatementArgs {
    /// sha256:N, sha3-256:N, keccak256:N, blake2s:N, poseidon:N, poseidon2:N, mimc:N (N bytes;
    /// without :N, as many as the secret has), keccak-f, and:N, xor:N, a Noir program (.json), a Bristol
    /// or .r1cs file, or a key: ours, a .zkey or a verification_key.json
    pub statement: PathBuf,
    /// The inputs of a Bristol circuit that are not secret, counted from 0
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = index)]
    pub public_inputs: Vec<usize>,
    /// Accept a Groth16 key that has had no contribution, under which anyone can forge proofs
    #[arg(long)]
    pub insecure_allow_uncontributed: bool,
}

#[derive(clap::Args)]
pub struct ProgramArgs {
    /// circom's witness calculator (.wasm); the secret is then its input.json
    #[arg(long, value_name = "FILE")]
    pub program: Option<PathBuf>,
    /// Print what a Noir or circom program logs, which may be secret
    #[arg(long)]
    pub show_logs: bool,
    /// Multiply the limits on a program's steps and memory
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub budget: u32,
}

#[derive(clap::Args)]
pub struct SystemArgs {
    #[arg(long, help = systems(|_| true, " [default: that of the key or the proof, or else vole for bits and whir for field elements]"))]
    pub system: Option<System>,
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
pub struct ClaimArgs {
    /// The proof; repeat it, with --public, for a batch
    #[arg(long, value_name = "FILE", required_unless_present = "batch")]
    pub proof: Vec<PathBuf>,
    /// The public values, as JSON
    #[arg(long, value_name = "FILE", required_unless_present = "batch")]
    pub public: Vec<PathBuf>,
    /// Jobs in place of those, one a line: {"proof": PATH, "public": PATH, "context": HEX}
    #[arg(long, value_name = "FILE", conflicts_with_all = ["proof", "public"])]
    pub batch: Option<PathBuf>,
}

impl StatementArgs {
    /// For a key that another argument names.
    pub fn key(path: &Path) -> Self {
        Self {
            statement: path.to_owned(),
            public_inputs: Vec::new(),
            insecure_allow_uncontributed: false,
        }
    }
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
pub fn as_key(argument: clap::Arg) -> clap::Arg {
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

pub fn context(text: &str) -> Result<Box<[u8]>, String> {
    match tacit_core::hex::bytes(text) {
        Ok(bytes) if bytes.is_empty() => {
            Err("the context is empty, as from a variable that is not set; to bind nothing, leave it out".to_owned())
        }
        Ok(bytes) => Ok(bytes[..].into()),
        Err(fault) => Err(format!("the context {fault}")),
    }
}

/// The help of a `--system` that takes those that are `fit`.
pub fn systems(fit: fn(&System) -> bool, rest: &str) -> String {
    let names =
        Vec::from_iter(System::ALL.iter().copied().filter(fit).map(|system| system.to_string()));
    format!("One of {}{rest}", names.join(", "))
}
