//! A report as a page, and as CSV.

use crate::format::{count, figure};
use crate::page::{Block, Page};
use crate::report::{Report, Row, Source, SuiteReport, Summary, Target};

/// The figures that a page shows, where a suite has them.
const COLUMNS: [(&str, &str); 19] = [
    ("input_bytes", "input B"),
    ("constraints", "rows"),
    ("setup_ms", "setup ms"),
    ("proving_key_bytes", "key MB"),
    ("verifying_key_bytes", "verifier's key B"),
    ("download_bytes", "download B"),
    ("first_ms", "first call ms"),
    ("load_ms", "load ms"),
    ("hash_us", "hash µs"),
    ("run_ms", "run ms"),
    ("prove_ms", "prove ms"),
    ("verify_ms", "verify ms"),
    ("new_key_ms", "with a new key, ms"),
    ("proof_bytes", "proof B"),
    ("sent_bytes", "sent B"),
    ("gas", "gas"),
    ("execution_gas", "execution gas"),
    ("cpu_ms", "CPU ms"),
    ("peak_rss_bytes", "peak MB"),
];

/// Figures that are named `prefix: part`, and the title of their table.
const BREAKDOWNS: [(&str, &str); 5] = [
    ("size: ", "variables by gadget"),
    ("gates: ", "gates by gadget"),
    ("bytes: ", "proof bytes by part"),
    ("prove: ", "proving, ms by phase"),
    ("verify: ", "verifying, ms by phase"),
];

pub fn is_time(name: &str) -> bool {
    name.ends_with("_ms")
        || name.ends_with("_us")
        || name.starts_with("prove: ")
        || name.starts_with("verify: ")
}

pub fn cell(name: &str, summary: &Summary) -> String {
    match name {
        "peak_rss_bytes" | "proving_key_bytes" => figure(summary.median / 1e6),
        "prove_ms" | "verify_ms" | "run_ms" if summary.runs > 1 => format!(
            "{} ±{:.0}%",
            figure(summary.median),
            100.0 * summary.spread / summary.median.max(1e-9)
        ),
        _ if is_time(name) => figure(summary.median),
        _ => count(summary.median.round() as usize),
    }
}

impl SuiteReport {
    /// The rows that have any of these figures.
    fn table(&self, title: &str, columns: &[(&str, &str)], is_main: bool) -> Option<Block> {
        let columns = Vec::from_iter(
            columns
                .iter()
                .filter(|(name, _)| self.rows.iter().any(|row| row.figures.contains_key(*name))),
        );
        let line = |row: &Row| {
            let cells = Vec::from_iter(columns.iter().map(|(name, _)| {
                row.figures.get(*name).map_or(String::new(), |summary| cell(name, summary))
            }));
            let threads = is_main.then(|| match row.source {
                _ if row.error.is_some() => "failed".to_owned(),
                Source::Tacit | Source::Peer => row.threads.to_string(),
                _ => String::new(),
            });
            (cells.iter().any(|cell| !cell.is_empty()) || is_main && row.error.is_some())
                .then(|| [row.label()].into_iter().chain(threads).chain(cells).collect())
        };
        let titles = [title]
            .into_iter()
            .chain(is_main.then_some("threads"))
            .chain(columns.iter().map(|(_, title)| *title));
        let rows = Vec::from_iter(
            [titles.map(String::from).collect()]
                .into_iter()
                .chain(self.rows.iter().filter_map(line)),
        );
        (rows.len() > 1).then_some(Block::Table(rows))
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Heading(self.name.clone())];
        blocks.extend(self.notes.iter().cloned().map(Block::Text));
        blocks.extend(self.plots.iter().cloned().map(Block::Plot));
        blocks.extend(self.table("case", &COLUMNS, true));
        blocks.extend(self.rows.iter().filter_map(|row| {
            Some(Block::Text(format!("{} failed: {}", row.name, row.error.as_ref()?)))
        }));
        for (prefix, title) in BREAKDOWNS {
            let names = std::collections::BTreeSet::from_iter(
                self.rows.iter().flat_map(|row| row.figures.keys()),
            );
            blocks.extend(
                self.table(
                    title,
                    &Vec::from_iter(
                        names
                            .into_iter()
                            .filter_map(|name| Some((&**name, name.strip_prefix(prefix)?))),
                    ),
                    false,
                ),
            );
        }
        blocks.extend(self.flames.iter().cloned().map(Block::Flame));
        let target = |Target { name, unit, bound, limit, measured, met }: &Target| {
            let measured =
                measured.map_or("not run".to_owned(), |value| format!("{} {unit}", figure(value)));
            vec![
                name.clone(),
                format!("{bound} {} {unit}", figure(*limit)),
                measured,
                met.map_or("", |met| if met { "met" } else { "missed" }).to_owned(),
            ]
        };
        let titles = ["target", "limit", "measured", "verdict"].map(String::from).to_vec();
        blocks.extend((!self.targets.is_empty()).then(|| {
            Block::Table([titles].into_iter().chain(self.targets.iter().map(target)).collect())
        }));
        blocks
    }
}

impl Report {
    /// Every suite, under a line on the method.
    pub fn page(&self) -> Page {
        let blocks = [Block::Text(self.method.summary())]
            .into_iter()
            .chain(self.suites.iter().flat_map(SuiteReport::blocks));
        Page { title: "Benchmarks".to_owned(), blocks: blocks.collect() }
    }

    /// A line for each figure, and one for each case that failed.
    pub fn csv(&self) -> Vec<u8> {
        let mut lines = vec![
            [
                "suite", "case", "source", "threads", "figure", "median", "min", "max", "spread",
                "runs", "error",
            ]
            .map(String::from)
            .to_vec(),
        ];
        for (suite, row) in self.rows() {
            let source = serde_json::json!(row.source).as_str().unwrap_or_default().to_owned();
            let start = vec![suite.to_owned(), row.name.clone(), source, row.threads.to_string()];
            lines.extend(row.error.iter().map(|error| {
                [start.clone(), vec![String::new(); 6], vec![error.clone()]].concat()
            }));
            lines.extend(row.figures.iter().map(
                |(name, &Summary { median, min, max, spread, runs })| {
                    let numbers =
                        [median, min, max, spread, runs as f64].map(|number| number.to_string());
                    [&start[..], std::slice::from_ref(name), &numbers, &[String::new()]].concat()
                },
            ));
        }
        crate::format::csv(&lines)
    }
}
