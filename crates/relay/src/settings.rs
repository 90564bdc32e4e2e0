use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use crate::network::Token;

/// What one process of the service does.
pub struct Settings {
    /// Its store.
    pub store: Location,
    /// Unless it only works.
    pub api: Option<Api>,
    /// Whether it wraps proofs.
    pub is_worker: bool,
    /// Those of the worker, and as many again for verifying.
    pub threads: usize,
    /// The proofs that fill a batch.
    pub batch: usize,
    /// The longest that a proof waits for others.
    pub max_delay: Duration,
    /// A worker that is silent for so long loses its job.
    pub lease: Duration,
    /// How long finished jobs and batches last.
    pub keep: Duration,
}

/// Where the jobs are kept.
pub enum Location {
    /// The folder of an SQLite database.
    Folder(PathBuf),
    /// PostgreSQL's URL, which may hold a password.
    Postgres(String),
}

/// Who may ask, and how much.
pub struct Api {
    /// Its address.
    pub listen: SocketAddr,
    /// What every request but a check of health must show.
    pub token: Option<Token>,
    /// The public names of a proxy before it. With any, a request is from the last address of its `X-Forwarded-For`.
    pub proxies: Vec<String>,
    /// The pages that may call it.
    pub origins: Vec<String>,
    /// For each address.
    pub requests_per_second: u32,
    /// The most that are open at once.
    pub connections: usize,
    /// The time for a request's head, and again for its body.
    pub send_time: Duration,
    /// In place of what the keys need.
    pub body_bytes: Option<usize>,
    /// Of the proofs that wait to be wrapped.
    pub queue_bytes: u64,
}
