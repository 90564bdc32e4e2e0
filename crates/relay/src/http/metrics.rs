//! Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;

/// What this process has seen since it started.
#[derive(Default)]
pub struct Metrics(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    responses: BTreeMap<u16, u64>,
    admissions: u64,
    admission_time: Duration,
}

pub async fn count(State(metrics): State<Arc<Metrics>>, request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    *metrics.seen().responses.entry(response.status().as_u16()).or_default() += 1;
    response
}

impl Metrics {
    pub fn add_admission(&self, time: Duration) {
        let mut seen = self.seen();
        seen.admissions += 1;
        seen.admission_time += time;
    }

    /// With the store's `totals`.
    pub fn text(&self, totals: &BTreeMap<String, i64>) -> String {
        let (seen, total) =
            (self.seen(), |name: &str| totals.get(name).copied().unwrap_or(0) as f64);
        let one = |value| vec![(String::new(), value)];
        let summary = |sum, count| vec![("_sum".to_owned(), sum), ("_count".to_owned(), count)];
        let states = ["queued", "proving", "ready", "failed"]
            .map(|state| (format!("{{state=\"{state}\"}}"), total(state)));
        let responses = seen
            .responses
            .iter()
            .map(|(status, &count)| (format!("{{status=\"{status}\"}}"), count as f64));
        let families = [
            ("jobs", "gauge", "Jobs that are in no batch.", states.to_vec()),
            (
                "queued_bytes",
                "gauge",
                "Of the proofs that are not wrapped yet.",
                one(total("queued_bytes")),
            ),
            (
                "oldest_job_seconds",
                "gauge",
                "The wait of the oldest of those.",
                one(total("oldest_ms") / 1e3),
            ),
            (
                "batch_size",
                "summary",
                "Proofs in a batch.",
                summary(total("batched"), total("batches")),
            ),
            (
                "wrap_seconds",
                "summary",
                "A worker's time for a job.",
                summary(total("wrap_ms") / 1e3, total("wraps")),
            ),
            (
                "admission_seconds",
                "summary",
                "This process's time to verify and store a job.",
                summary(seen.admission_time.as_secs_f64(), seen.admissions as f64),
            ),
            ("responses_total", "counter", "This process's answers.", responses.collect()),
        ];
        let mut text = String::new();
        for (name, kind, help, samples) in families {
            text +=
                &format!("# HELP tacit_relay_{name} {help}\n# TYPE tacit_relay_{name} {kind}\n");
            text.extend(
                samples
                    .iter()
                    .map(|(suffix, value)| format!("tacit_relay_{name}{suffix} {value}\n")),
            );
        }
        text
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
