//! Follows the library's `tracing` spans, for timings and progress bars.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tracing::field::{Field, Visit};
use tracing::span::Id;
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

/// The time spent in each phase so far, and how far the current one has come.
#[derive(Clone, Default)]
pub struct Phases(Arc<Mutex<State>>);

/// The phase that is running.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Its name, or nothing between phases.
    pub phase: &'static str,
    /// Its finished steps.
    pub done: u64,
    /// All its steps, or zero if it does not count them.
    pub steps: u64,
}

#[derive(Default)]
struct State {
    milliseconds: Vec<(&'static str, f64)>,
    progress: Progress,
}

impl Phases {
    /// Starts to follow this process, unless something else does already.
    pub fn follow() -> Self {
        let phases = Self::default();
        tracing::subscriber::set_global_default(Registry::default().with(phases.clone())).ok();
        phases
    }

    /// The milliseconds of each phase since the last call, in order of first appearance.
    pub fn take(&self) -> Vec<(&'static str, f64)> {
        std::mem::take(&mut self.state().milliseconds)
    }

    /// The phases since the last call as a case's figures, each named for its `step` and its phase.
    pub(crate) fn figures(&self, step: &str) -> Vec<(String, f64)> {
        self.take()
            .into_iter()
            .map(|(phase, milliseconds)| (format!("{step}: {phase}"), milliseconds))
            .collect()
    }

    /// The phase that is running.
    pub fn progress(&self) -> Progress {
        self.state().progress
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Phases {
    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id) {
            span.extensions_mut().replace(Instant::now());
            self.state().progress = Progress { phase: span.name(), ..Progress::default() };
        }
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let Some(start) = span.extensions_mut().remove::<Instant>() else { return };
        let (elapsed, mut state) = (start.elapsed().as_secs_f64() * 1e3, self.state());
        state.progress = Progress::default();
        match state.milliseconds.iter_mut().find(|(name, _)| *name == span.name()) {
            Some((_, total)) => *total += elapsed,
            None => state.milliseconds.push((span.name(), elapsed)),
        }
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if event.metadata().target() == "tacit::progress" {
            event.record(&mut self.state().progress);
        }
    }
}

impl Visit for Progress {
    fn record_u64(&mut self, field: &Field, value: u64) {
        *if field.name() == "steps" { &mut self.steps } else { &mut self.done } += value;
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}
