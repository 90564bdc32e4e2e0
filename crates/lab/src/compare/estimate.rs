//! What a system would take, from its constraints and from how fast this machine adds points.

use tacit::{Cost, Rates, Statement};

use super::method::Method;
use crate::cases::{Case, Kernel, Work};
use crate::report::{Row, Source, Summary};

/// Pricing a longer hash would itself take seconds, so its cost is scaled from this length.
const SAMPLE_BYTES: usize = 2048;
const PROBE_POINTS: usize = 1 << 13;
/// What the probe takes on the machine that the systems' rates were measured on.
const PROBE_MS: f64 = 6.0;

pub struct Estimate {
    constraints: f64,
    /// Whether that count is.
    is_exact: bool,
    pub setup_ms: f64,
    pub prove_ms: f64,
    pub peak_bytes: f64,
}

pub struct Estimator {
    sample: Statement,
    scale: f64,
    slowness: f64,
}

impl Estimator {
    pub fn new(statement: &Statement, threads: usize) -> Self {
        let probe = Case {
            work: Work::Kernel(Kernel::MsmG1, PROBE_POINTS),
            threads,
            runs: 3,
            patience: 0.2,
            deadline: None,
        };
        let probe_ms = probe
            .run()
            .ok()
            .and_then(|mut samples| Summary::of(samples.remove("run_ms")?))
            .map_or(PROBE_MS, |time| time.min);
        let (name, bits) = (statement.to_string(), statement.input_bits().iter().sum::<usize>());
        let shorter = name
            .split_once(':')
            .filter(|_| bits > 16 * SAMPLE_BYTES)
            .and_then(|(family, _)| Statement::built_in(&format!("{family}:{SAMPLE_BYTES}")).ok());
        let scale = shorter.as_ref().map_or(1.0, |_| bits as f64 / (8 * SAMPLE_BYTES) as f64);
        Self {
            sample: shorter.unwrap_or_else(|| statement.clone()),
            scale,
            slowness: probe_ms / PROBE_MS,
        }
    }

    /// Fails if the system cannot prove the statement.
    pub fn price(&self, method: &Method) -> tacit::Result<(Cost, Estimate)> {
        let cost = self.sample.cost(&method.options())?;
        let Rates { setup, prove, bytes, .. } = method.rates;
        let constraints = cost.constraints as f64 * self.scale;
        let [setup_ms, prove_ms] =
            [setup, prove].map(|rate| rate * constraints * self.slowness / 1e3);
        Ok((
            cost,
            Estimate {
                constraints,
                is_exact: self.scale == 1.0,
                setup_ms,
                prove_ms,
                peak_bytes: 1e7 + bytes * constraints,
            },
        ))
    }
}

impl Estimate {
    /// Gives a measured row the constraints if they are exact, and any other row all that is estimated.
    pub fn fill(&self, row: &mut Row) {
        let figures = [
            ("constraints", self.constraints),
            ("setup_ms", self.setup_ms),
            ("prove_ms", self.prove_ms),
            ("peak_rss_bytes", self.peak_bytes),
        ];
        let known =
            if row.source == Source::Estimate { figures.len() } else { usize::from(self.is_exact) };
        row.figures.extend(
            figures[..known]
                .iter()
                .filter(|(_, value)| *value > 0.0)
                .filter_map(|&(name, value)| Some((name.to_owned(), Summary::of(vec![value])?))),
        );
    }
}
