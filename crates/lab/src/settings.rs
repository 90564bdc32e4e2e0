use std::path::PathBuf;

/// How a benchmark is run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The `tacit` command, whose `bench-case` runs one case.
    pub program: PathBuf,
    /// Where cases leave keys and rings for those after them. It must outlast an interruption.
    pub folder: PathBuf,
    /// The program that times other libraries.
    pub peers: Option<PathBuf>,
    /// The SHA-256 compression circuit in Bristol Fashion, which is not ours to ship.
    pub bristol_sha256: Option<PathBuf>,
    /// A `.zkey` and its `.wtns`, without their extensions.
    pub circom: Option<PathBuf>,
    /// A folder of Noir and circom programs, each in its own with its inputs.
    pub programs: Option<PathBuf>,
    /// A folder with snarkjs's compiled contract and the arguments of a call.
    pub snarkjs_verifier: Option<PathBuf>,
    /// The timed runs of each case.
    pub runs: usize,
    /// The threads of the cases that are not about one thread.
    pub threads: usize,
    /// Whether to leave out the slow cases.
    pub quick: bool,
}
