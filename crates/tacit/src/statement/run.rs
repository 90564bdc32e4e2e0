use std::fmt;
use std::sync::Arc;

type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// How a Noir or circom program is run to find its witness. A verifier never runs one.
#[derive(Clone)]
#[cfg_attr(not(feature = "programs"), allow(dead_code, reason = "only programs are run"))]
pub struct Run {
    budget: u32,
    log: Option<Log>,
}

impl Run {
    /// The usual limits, and no logs.
    pub fn new() -> Self {
        Self { budget: 1, log: None }
    }

    /// Multiplies the limits on the program's steps and memory.
    pub fn budget(self, times: u32) -> Self {
        Self { budget: times, ..self }
    }

    /// Passes on each line of `println` or `log`. **They may show secrets.**
    pub fn logs(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Some(Arc::new(log)), ..self }
    }

    #[cfg(feature = "programs")]
    pub(crate) fn inner(&self) -> tacit_programs::Run {
        tacit_programs::Run { budget: self.budget.into(), log: self.log.clone() }
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Run(budget {})", self.budget)
    }
}
