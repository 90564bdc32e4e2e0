use std::sync::Arc;

use tacit_core::{Cause, Error};

/// Takes each line that a program prints.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// How a program is run.
#[derive(Clone)]
pub struct Run {
    /// What the limits on steps and memory are multiplied by.
    pub budget: u64,
    /// With none, what it prints is dropped, since that may be secret.
    pub log: Option<Log>,
}

impl Default for Run {
    fn default() -> Self {
        Self { budget: 1, log: None }
    }
}

/// The error for a program that has gone past its `limit` of `what`.
pub fn spent(limit: u64, what: &str) -> Error {
    Error::resources(format!("the program is over its limit of {limit} {what}"))
        .because(Cause::SpentBudget)
}
