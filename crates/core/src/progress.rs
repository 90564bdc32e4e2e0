//! Progress inside a phase. A phase is a `tracing` span; these events say how far it has come.

/// Announces that the current phase has `steps` more steps.
pub fn expect(steps: usize) {
    tracing::trace!(target: "tacit::progress", steps);
}

/// Reports `done` finished steps, from any thread.
pub fn advance(done: usize) {
    tracing::trace!(target: "tacit::progress", done);
}
