//! The five studies' own tables and figures, with our measurements beside theirs.

mod exhibits;

use std::str::FromStr;

use crate::format;
use crate::page::table_svg;
use crate::report::{Report, Row, Source, SuiteReport};
use crate::suites::Suite;

/// A paper that Tacit implements.
#[derive(Clone, Copy)]
pub struct Study {
    name: &'static str,
    exhibits: &'static [Exhibit],
}

/// A table or a figure of a study.
struct Exhibit {
    /// The study's number for it, or its subject if it has none.
    number: &'static str,
    suite: &'static str,
    /// What a reader must know to compare the two sides.
    note: &'static str,
    contents: Contents,
}

enum Contents {
    Table {
        /// For one of the study's cases, the names of ours. One that ends in a comma is the start of names.
        cases: fn(&str) -> Option<Vec<String>>,
        /// One that ends in a space is the start of names.
        figures: &'static [&'static str],
    },
    /// The suite's plot whose title starts so.
    Figure(&'static str),
}

impl FromStr for Study {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || exhibits::STUDIES.map(|study| study.name).join(", ");
        let study = exhibits::STUDIES.into_iter().find(|study| study.name == name);
        study.ok_or_else(|| format!("the studies are: {}", names()))
    }
}

impl Study {
    /// Those that measure its cases.
    pub fn suites(&self) -> Vec<Suite> {
        let mut names = Vec::from_iter(self.exhibits.iter().map(|exhibit| exhibit.suite));
        names.dedup();
        names.into_iter().map(|name| name.parse().expect("it is a suite")).collect()
    }

    /// The name of a CSV file and of an SVG file for each table and figure.
    pub fn file_names(&self) -> Vec<String> {
        let names = |exhibit: &Exhibit| {
            ["csv", "svg"].map(|ending| format!("{}-{}.{ending}", self.name, exhibit.number))
        };
        self.exhibits.iter().flat_map(names).collect()
    }

    /// Their contents, from a run of its suites.
    pub fn files(&self, report: &Report) -> Vec<Vec<u8>> {
        let files = |exhibit: &Exhibit| {
            let suite = report.suites.iter().find(|suite| suite.name == exhibit.suite);
            exhibit.files(suite.expect("its suites have run"))
        };
        self.exhibits.iter().flat_map(files).collect()
    }
}

impl Exhibit {
    fn files(&self, suite: &SuiteReport) -> [Vec<u8>; 2] {
        let (mut lines, picture) = match self.contents {
            Contents::Table { cases, figures } => {
                let lines = |number| table(suite, cases, figures, number);
                (lines(|value| value.to_string()), table_svg(&lines(format::figure), self.note))
            }
            Contents::Figure(title) => {
                let plot = suite.plots.iter().find(|plot| plot.title.starts_with(title));
                let plot = plot.expect("the suite draws it");
                (plot.lines(), plot.svg())
            }
        };
        for (place, line) in lines.iter_mut().enumerate() {
            line.push(["note", self.note].get(place).copied().unwrap_or_default().to_owned());
        }
        [format::csv(&lines), picture.unwrap_or_default().into_bytes()]
    }
}

fn matches(name: &str, pattern: &str) -> bool {
    name == pattern || pattern.ends_with([',', ' ']) && name.starts_with(pattern)
}

/// A line for each figure of each pair of cases. A side that lacks the figure is blank.
fn table(
    suite: &SuiteReport,
    cases: fn(&str) -> Option<Vec<String>>,
    figures: &[&str],
    number: fn(f64) -> String,
) -> Vec<Vec<String>> {
    let titles = ["the study's case", "figure", "the study", "Tacit", "Tacit's case", "threads"];
    let mut lines = vec![titles.map(String::from).to_vec()];
    let rows = |source| suite.rows.iter().filter(move |row| row.source == source);
    let is_wanted = |name: &&String| figures.iter().any(|figure| matches(name, figure));
    let mut published = Vec::<(&str, Vec<&Row>)>::new();
    for row in rows(Source::Paper) {
        match published.iter_mut().find(|(name, _)| *name == row.name) {
            Some((_, same)) => same.push(row),
            None => published.push((&row.name, vec![row])),
        }
    }
    for (case, theirs) in published {
        let Some(names) = cases(case) else { continue };
        let is_named = |row: &&Row| names.iter().any(|name| matches(&row.name, name));
        let ours = Vec::from_iter(rows(Source::Tacit).filter(is_named));
        let found = theirs.iter().chain(&ours).flat_map(|row| row.figures.keys());
        for figure in std::collections::BTreeSet::from_iter(found.filter(is_wanted)) {
            let value = theirs.iter().find_map(|row| row.median(figure)).map(number);
            let start = [case.to_owned(), figure.clone(), value.unwrap_or_default()];
            let mut ends = Vec::from_iter(ours.iter().filter_map(|row| {
                Some([number(row.median(figure)?), row.name.clone(), row.threads.to_string()])
            }));
            ends.resize(ends.len().max(1), Default::default());
            lines.extend(ends.into_iter().map(|end| [start.clone(), end].concat()));
        }
    }
    lines
}
