//! What a benchmark found, as JSON and as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::format::{count, figure, table};

/// The figures that the text shows, where a suite has them.
const COLUMNS: [(&str, &str); 13] = [
    ("constraints", "rows"),
    ("setup_ms", "setup ms"),
    ("proving_key_bytes", "key MB"),
    ("load_ms", "load ms"),
    ("run_ms", "run ms"),
    ("prove_ms", "prove ms"),
    ("verify_ms", "verify ms"),
    ("proof_bytes", "proof B"),
    ("sent_bytes", "sent B"),
    ("gas", "gas"),
    ("execution_gas", "execution gas"),
    ("cpu_ms", "CPU ms"),
    ("peak_rss_bytes", "peak MB"),
];

/// A whole run.
#[derive(Serialize)]
pub struct Report {
    processor: String,
    cores: usize,
    kernels: &'static str,
    runs: usize,
    /// Each suite that ran.
    pub suites: Vec<SuiteReport>,
}

/// One suite's measurements, and its targets.
#[derive(Serialize)]
pub struct SuiteReport {
    pub(crate) name: &'static str,
    pub(crate) rows: Vec<Row>,
    pub(crate) targets: Vec<Target>,
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub threads: usize,
    pub figures: BTreeMap<String, Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

#[derive(Serialize)]
pub struct Target {
    name: String,
    unit: &'static str,
    /// "at most" or "at least".
    bound: &'static str,
    limit: f64,
    /// Nothing if a case that it needs did not run.
    measured: Option<f64>,
    met: Option<bool>,
}

impl Report {
    /// A report on this machine, with no suites yet.
    pub fn new(runs: usize) -> tacit::Result<Self> {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let processor =
            system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned();
        Ok(Self {
            processor,
            cores: crate::usage::default_threads(),
            kernels: tacit::kernels()?,
            runs,
            suites: Vec::new(),
        })
    }

    /// The number of cases that did not finish.
    pub fn failures(&self) -> usize {
        self.suites.iter().flat_map(|suite| &suite.rows).filter(|row| row.error.is_some()).count()
    }
}

impl Row {
    pub fn failed(name: &str, threads: usize, cause: String) -> Self {
        Self { name: name.to_owned(), threads, figures: BTreeMap::new(), error: Some(cause) }
    }

    fn cell(&self, key: &str) -> String {
        self.figures.get(key).map_or(String::new(), |summary| match key {
            "peak_rss_bytes" | "proving_key_bytes" => figure(summary.median / 1e6),
            _ if key.ends_with("_ms") => figure(summary.median),
            _ => count(summary.median as usize),
        })
    }
}

impl Summary {
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (&min, &max) = (values.first()?, values.last()?);
        Some(Self {
            median: values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]),
            min,
            max,
        })
    }
}

impl Target {
    pub fn at_most(
        name: impl Into<String>,
        limit: f64,
        unit: &'static str,
        measured: Option<f64>,
    ) -> Self {
        let met = measured.map(|measured| measured <= limit);
        Self { name: name.into(), unit, bound: "at most", limit, measured, met }
    }

    /// A target of being `limit` times as fast as a peer.
    pub fn speed_up(name: impl Into<String>, limit: f64, measured: Option<f64>) -> Self {
        Self::at_least(name, limit, "×", measured)
    }

    pub fn at_least(
        name: impl Into<String>,
        limit: f64,
        unit: &'static str,
        measured: Option<f64>,
    ) -> Self {
        let met = measured.map(|measured| measured >= limit);
        Self { name: name.into(), unit, bound: "at least", limit, measured, met }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { processor, cores, kernels, runs, suites } = self;
        writeln!(f, "{processor}, {cores} cores, {kernels} kernels; medians of {runs} runs")?;
        suites.iter().try_for_each(|suite| write!(f, "\n{suite}"))
    }
}

impl SuiteReport {
    /// A table for each breakdown, whose figures are named `breakdown: part`.
    fn phases(&self) -> String {
        let tables = [
            ("size", "variables"),
            ("gates", "by gadget"),
            ("prove", "ms by phase"),
            ("verify", "ms by phase"),
        ]
        .into_iter()
        .filter_map(|(step, unit)| {
            let prefix = format!("{step}: ");
            let is_phase = |key: &&String| key.starts_with(&prefix);
            let keys = BTreeSet::from_iter(
                self.rows.iter().flat_map(|row| row.figures.keys().filter(is_phase)),
            );
            let titles = keys.iter().map(|key| key[prefix.len()..].to_owned());
            let mut rows =
                vec![Vec::from_iter([format!("{step}, {unit}")].into_iter().chain(titles))];
            for row in self.rows.iter().filter(|row| row.figures.keys().any(|key| is_phase(&key))) {
                let cells = keys.iter().map(|key| {
                    row.figures.get(*key).map_or(String::new(), |time| figure(time.median))
                });
                rows.push([row.name.clone()].into_iter().chain(cells).collect());
            }
            (rows.len() > 1).then(|| table(&rows) + "\n")
        });
        tables.collect()
    }
}

impl fmt::Display for SuiteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = COLUMNS
            .iter()
            .filter(|(key, _)| self.rows.iter().any(|row| row.figures.contains_key(*key)));
        let titles =
            [self.name, "threads"].into_iter().chain(columns.clone().map(|(_, title)| *title));
        let mut rows = vec![titles.map(String::from).collect()];
        for row in &self.rows {
            let cells = columns.clone().map(|(key, _)| row.cell(key));
            rows.push(
                [row.name.clone(), row.threads.to_string()].into_iter().chain(cells).collect(),
            );
        }
        writeln!(f, "{}", table(&rows))?;

        write!(f, "{}", self.phases())?;

        let mut rows = vec![["target", "limit", "measured", ""].map(String::from).to_vec()];
        for Target { name, unit, bound, limit, measured, met } in &self.targets {
            let measured =
                measured.map_or("not run".to_owned(), |value| format!("{} {unit}", figure(value)));
            let verdict = met.map_or("", |met| if met { "met" } else { "missed" });
            rows.push(vec![
                name.clone(),
                format!("{bound} {} {unit}", figure(*limit)),
                measured,
                verdict.to_owned(),
            ]);
        }
        write!(f, "{}", table(&rows))?;

        let failures = self
            .rows
            .iter()
            .filter_map(|row| Some(format!("{} failed: {}", row.name, row.error.as_ref()?)));
        self.notes.iter().cloned().chain(failures).try_for_each(|note| writeln!(f, "{note}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_and_verdicts() {
        assert_eq!(
            Summary::of(vec![9.0, 1.0, 2.0, 4.0]),
            Some(Summary { median: 3.0, min: 1.0, max: 9.0 })
        );
        assert_eq!(Summary::of(vec![]), None);
        let verdicts = [Some(2.0), Some(2.1), None]
            .map(|measured| Target::at_most("t", 2.0, "F", measured).met);
        assert_eq!(verdicts, [Some(true), Some(false), None]);
    }
}
