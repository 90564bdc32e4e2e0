//! The arguments of the relayer's service, and of its clients.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

const LONGEST_SECONDS: f64 = 1e9;

#[derive(clap::Args)]
pub struct Relay {
    /// A wrap proving key, whose clients' proofs are wrapped, or a Groth16 key, whose proofs are only gathered
    #[arg(value_name = "KEY", required = true)]
    pub keys: Vec<PathBuf>,
    /// The folder for its SQLite database
    #[arg(long, value_name = "DIR", required_unless_present = "store")]
    pub data: Option<PathBuf>,
    /// Keep everything in this PostgreSQL database instead; its password may be in PGPASSWORD
    #[arg(long, value_name = "postgres://…")]
    pub store: Option<String>,
    /// Only answer requests, or only wrap [default: both]
    #[arg(long)]
    pub role: Option<Role>,
    /// Any but a loopback address needs --token-file or --open
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8391")]
    pub listen: SocketAddr,
    /// Close a batch when it has this many proofs
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..))]
    pub batch: u16,
    /// Or when its oldest has waited this long
    #[arg(long, value_name = "SECONDS", default_value = "12", value_parser = seconds)]
    pub max_delay: Duration,
    /// Take a job from a worker that has been silent this long
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = some_seconds)]
    pub lease: Duration,
    /// Forget batches and finished jobs after this long [default: a week]
    #[arg(long, value_name = "SECONDS", default_value = "604800", hide_default_value = true, value_parser = some_seconds)]
    pub keep: Duration,
    /// Answer only those who show the token in this file
    #[arg(long, value_name = "FILE", help_heading = "Exposure")]
    pub token_file: Option<PathBuf>,
    /// Answer anyone
    #[arg(long, conflicts_with = "token_file", help_heading = "Exposure")]
    pub open: bool,
    /// Let pages of this origin call it, such as https://app.example; * is any
    #[arg(long, value_name = "ORIGIN", value_parser = origin, help_heading = "Exposure")]
    pub allow_origin: Vec<String>,
    /// Serve a proxy that has this public name, and take a client's address from its X-Forwarded-For
    #[arg(long, value_name = "HOST", help_heading = "Exposure")]
    pub behind_proxy: Vec<String>,
    /// Requests a second from each address
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    pub max_rate: u32,
    /// Open connections
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..), help_heading = "Limits")]
    pub max_connections: u16,
    /// The time to send a request's head, and again its body
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = some_seconds, help_heading = "Limits")]
    pub max_send_time: Duration,
    /// A job's size [default: the largest proof, in base64, and 64 kB]
    #[arg(long, value_name = "BYTES", help_heading = "Limits")]
    pub max_body: Option<usize>,
    /// The proofs that wait to be wrapped
    #[arg(long, value_name = "BYTES", default_value_t = 1_000_000_000, help_heading = "Limits")]
    pub max_queued: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Role {
    Api,
    Worker,
}

#[derive(clap::Args)]
pub struct RelayClient {
    /// Send the proof to this relayer, and write the Groth16 proof that it returns
    #[arg(long, value_name = "URL", conflicts_with = "batch")]
    pub relay: Option<String>,
    /// Check that under your own copy of the verifying key, and not the relayer's
    #[arg(long, value_name = "FILE", requires = "relay")]
    pub relay_key: Option<PathBuf>,
    /// The token that the relayer asks for
    #[arg(long, value_name = "FILE", requires = "relay")]
    pub relay_token_file: Option<PathBuf>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = some_seconds, requires = "relay")]
    pub relay_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected a number of seconds, up to {LONGEST_SECONDS}"))
}

fn some_seconds(text: &str) -> Result<Duration, String> {
    Some(seconds(text)?)
        .filter(|time| time.as_millis() >= 100)
        .ok_or_else(|| "expected at least 0.1 seconds".to_owned())
}

/// A browser sends no path, so one with a path would match nothing.
fn origin(text: &str) -> Result<String, String> {
    let origin = text.trim_end_matches('/');
    let is_origin =
        origin == "*" || origin.split_once("://").is_some_and(|(_, host)| !host.contains('/'));
    is_origin
        .then(|| origin.to_owned())
        .ok_or_else(|| "expected a scheme and a host, as in https://app.example".to_owned())
}
