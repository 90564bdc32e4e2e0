//! What a benchmark found. This is also the form in which it is stored, resumed and compared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::Settings;
use crate::page::{Flame, Plot};

/// A whole run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    /// How it was made.
    #[serde(flatten)]
    pub method: Method,
    /// Whether the run reached its end.
    pub complete: bool,
    pub(crate) suites: Vec<SuiteReport>,
}

/// All that must be the same for a run to take over another's rows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Method {
    version: String,
    /// The program's length and time of writing.
    build: String,
    pub(crate) processor: String,
    cores: usize,
    pub(crate) threads: usize,
    pub(crate) kernels: String,
    runs: usize,
    quick: bool,
}

/// One suite's measurements, and its targets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SuiteReport {
    pub name: String,
    pub rows: Vec<Row>,
    pub targets: Vec<Target>,
    pub notes: Vec<String>,
    pub plots: Vec<Plot>,
    pub flames: Vec<Flame>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub source: Source,
    pub threads: usize,
    pub figures: BTreeMap<String, Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Tacit,
    Peer,
    /// Published, from other hardware.
    Paper,
    /// Worked out from other rows.
    Estimate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    /// Half the distance between the quartiles.
    pub spread: f64,
    pub runs: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub unit: String,
    /// "at most" or "at least".
    pub bound: String,
    pub limit: f64,
    /// Nothing if a case that it needs did not run.
    pub measured: Option<f64>,
    pub met: Option<bool>,
}

impl Method {
    /// That of a run with these settings, here and now.
    pub fn new(settings: &Settings) -> tacit::Result<Self> {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let build = std::fs::metadata(&settings.program).ok().and_then(|file| {
            Some(format!(
                "{}-{}",
                file.len(),
                file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs()
            ))
        });
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            build: build.unwrap_or_default(),
            processor: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            threads: settings.threads,
            kernels: tacit::kernels()?.to_owned(),
            runs: settings.runs,
            quick: settings.quick,
        })
    }

    pub(crate) fn differs_in_kernels_alone(&self, other: &Self) -> bool {
        *self == Self { kernels: self.kernels.clone(), ..other.clone() }
    }

    /// A sentence for the top of a page.
    pub fn summary(&self) -> String {
        let Self { processor, cores, threads, kernels, runs, .. } = self;
        format!(
            "{processor}, {threads} threads on {cores} cores, {kernels} kernels; medians of up to {runs} runs, ± half the distance between the quartiles."
        )
    }
}

impl Report {
    /// The number of cases that did not finish.
    pub fn failures(&self) -> usize {
        self.rows().filter(|(_, row)| row.error.is_some()).count()
    }

    /// Each row, with its suite's name.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&str, &Row)> {
        self.suites.iter().flat_map(|suite| suite.rows.iter().map(|row| (&*suite.name, row)))
    }
}

impl Row {
    pub fn median(&self, figure: &str) -> Option<f64> {
        Some(self.figures.get(figure)?.median)
    }

    /// Its name, and where it is from if it was not measured.
    pub fn label(&self) -> String {
        match self.source {
            Source::Tacit | Source::Peer => self.name.clone(),
            Source::Paper => format!("{} (paper, other hardware)", self.name),
            Source::Estimate => format!("{} (estimate)", self.name),
        }
    }
}

impl Summary {
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let &min = values.first()?;
        let &max = values.last()?;
        let runs = values.len();
        let quantile = |share: f64| {
            let place = share * (runs - 1) as f64;
            values[place as usize]
                + place.fract() * (values[place.ceil() as usize] - values[place as usize])
        };
        Some(Self {
            median: quantile(0.5),
            min,
            max,
            spread: (quantile(0.75) - quantile(0.25)) / 2.0,
            runs,
        })
    }
}

impl Target {
    pub fn at_most(name: impl Into<String>, limit: f64, unit: &str, measured: Option<f64>) -> Self {
        let met = measured.map(|measured| measured <= limit);
        Self {
            name: name.into(),
            unit: unit.to_owned(),
            bound: "at most".to_owned(),
            limit,
            measured,
            met,
        }
    }

    pub fn at_least(
        name: impl Into<String>,
        limit: f64,
        unit: &str,
        measured: Option<f64>,
    ) -> Self {
        Self {
            bound: "at least".to_owned(),
            met: measured.map(|measured| measured >= limit),
            ..Self::at_most(name, limit, unit, measured)
        }
    }

    /// A target of being `limit` times as fast as a peer.
    pub fn speed_up(name: impl Into<String>, limit: f64, measured: Option<f64>) -> Self {
        Self::at_least(name, limit, "×", measured)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_and_verdicts() {
        assert_eq!(
            Summary::of(vec![9.0, 1.0, 2.0, 4.0]),
            Some(Summary { median: 3.0, min: 1.0, max: 9.0, spread: 1.75, runs: 4 })
        );
        assert_eq!(Summary::of(vec![]), None);
        let verdicts = [Some(2.0), Some(2.1), None]
            .map(|measured| Target::at_most("t", 2.0, "F", measured).met);
        assert_eq!(verdicts, [Some(true), Some(false), None]);
    }
}
