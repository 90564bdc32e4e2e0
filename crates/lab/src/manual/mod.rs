//! The manual's page of benchmarks: for each job, a few cases of two whole runs.

mod jobs;

use tacit_core::{Error, Result};

use crate::format::{bytes, count, figure, time};
use crate::page::Dots;
use crate::report::{Report, Row, Source, SuiteReport, Target};

/// Something that a user does, with the cases that show its cost.
struct Job {
    heading: &'static str,
    /// What was timed.
    text: &'static str,
    /// Each line's label, its suite and its case.
    cases: &'static [(&'static str, &'static str, &'static str)],
    /// Each column's title and figure. The first time is plotted.
    columns: &'static [(&'static str, &'static str)],
    /// Those whose targets are about this job.
    suites: &'static [&'static str],
    /// Those of their own plots that the manual shows too.
    plots: &'static [&'static str],
}

/// The text of a page, and the plots that it links to.
#[derive(Default)]
pub struct Markdown {
    /// The text.
    pub text: String,
    /// Each plot's name in the folder `plots`, and its SVG.
    pub plots: Vec<(String, String)>,
}

/// The page, from a run with AVX-512 and one without it.
pub fn page(runs: [&Report; 2]) -> Result<Markdown> {
    of_jobs(jobs::JOBS, runs)
}

fn of_jobs(jobs: &[Job], runs: [&Report; 2]) -> Result<Markdown> {
    let [wide, narrow] = runs.map(|run| &run.method);
    if [&wide.kernels, &narrow.kernels] != ["avx512", "avx2"]
        || !wide.differs_in_kernels_alone(narrow)
    {
        return Err(Error::input(
            "give a run with avx512 kernels, and then the same run with avx2",
        ));
    }
    let mut page = Markdown::default();
    jobs.iter().try_for_each(|job| job.write(runs, &mut page)).and(Ok(page))
}

fn suite<'a>(run: &'a Report, name: &str) -> Result<&'a SuiteReport> {
    let suite = run.suites.iter().find(|suite| suite.name == name);
    suite.ok_or_else(|| Error::input(format!("the {} run lacks `{name}`", run.method.kernels)))
}

fn row<'a>(run: &'a Report, name: &str, case: &str) -> Result<&'a Row> {
    let mut rows = suite(run, name)?.rows.iter();
    rows.find(|row| row.label() == case && row.error.is_none()).ok_or_else(|| {
        Error::input(format!("the {} run of `{name}` lacks `{case}`", run.method.kernels))
    })
}

fn cell(name: &str, value: f64) -> String {
    match name.rsplit('_').next() {
        Some("ms") => time(value),
        Some("bytes") => bytes(value),
        _ => count(value.round() as usize),
    }
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", Vec::from_iter(cells).join(" | "))
}

/// Those that were not run do not count.
fn verdicts<'a>(targets: impl Iterator<Item = &'a Target>) -> Option<String> {
    let run = Vec::from_iter(targets.filter_map(|target| Some((target, target.measured?))));
    let missed = run.iter().filter(|(target, _)| target.met == Some(false));
    let missed = Vec::from_iter(missed.map(|(Target { name, unit, bound, limit, .. }, value)| {
        format!("{name} ({} {unit}, for {bound} {})", figure(*value), figure(*limit))
    }));
    let met = format!("Targets met: {} of {}.", run.len() - missed.len(), run.len());
    let rest =
        if missed.is_empty() { String::new() } else { format!(" Missed: {}.", missed.join("; ")) };
    (!run.is_empty()).then(|| format!("{met}{rest}\n\n"))
}

impl Markdown {
    fn add_plot(&mut self, title: &str, svg: Option<String>) -> Result<()> {
        let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase();
        let svg = svg.ok_or_else(|| Error::input(format!("nothing is plotted in `{title}`")))?;
        self.text += &format!("![{title}](plots/{name}.svg)\n");
        self.plots.push((name + ".svg", svg));
        Ok(())
    }
}

impl Job {
    fn write(&self, [wide, narrow]: [&Report; 2], page: &mut Markdown) -> Result<()> {
        let is_time = |name: &str| name.ends_with("_ms");
        let &(what, plotted) =
            self.columns.iter().find(|(_, name)| is_time(name)).expect("a job takes time");
        let mut dots = Dots {
            title: format!("{}: {} (ms)", self.heading, what.to_lowercase()),
            kinds: ["Tacit", "Others", "Tacit without AVX-512"],
            cases: Vec::new(),
        };
        let titles =
            ["", "Threads"].into_iter().chain(self.columns.iter().map(|&(title, _)| title));
        let mut table = line(titles.map(String::from));
        table += &format!("|---|{}\n", "--:|".repeat(1 + self.columns.len()));
        for &(label, suite, case) in self.cases {
            let first = row(wide, suite, case)?;
            let is_ours = first.source == Source::Tacit;
            // WebAssembly has the same instructions in both runs.
            let has_kernels = is_ours && suite != "browser";
            let second = has_kernels.then(|| row(narrow, suite, case)).transpose()?;
            let setup = row(wide, suite, &crate::runner::setup_of(case)).ok();
            let cells = self.columns.iter().map(|&(_, name)| {
                let value =
                    first.median(name).or_else(|| setup?.median(name).filter(|_| !is_time(name)));
                let slower = second.and_then(|row| row.median(name)).filter(|_| is_time(name));
                let both = [
                    value.map(|value| cell(name, value)),
                    slower.map(|value| format!("({})", time(value))),
                ];
                Vec::from_iter(both.into_iter().flatten()).join(" ")
            });
            let threads = (first.source != Source::Paper).then(|| first.threads.to_string());
            table +=
                &line([label.to_owned(), threads.unwrap_or_default()].into_iter().chain(cells));
            let value = first.median(plotted);
            let values = [
                value.filter(|_| is_ours),
                value.filter(|_| !is_ours),
                second.and_then(|row| row.median(plotted)),
            ];
            dots.cases.push((label.replace('`', ""), values));
        }

        page.text += &format!("## {}\n\n{}\n\n{table}\n", self.heading, self.text);
        let suites =
            self.suites.iter().map(|name| suite(wide, name)).collect::<Result<Vec<_>>>()?;
        page.text.extend(verdicts(suites.iter().flat_map(|suite| &suite.targets)));
        if self.plots.is_empty() {
            page.add_plot(&dots.title, dots.svg())?;
        }
        for &title in self.plots {
            let plot =
                suites.iter().flat_map(|suite| &suite.plots).find(|plot| plot.title == title);
            page.add_plot(title, plot.and_then(|plot| plot.svg()))?;
        }
        page.text += "\n";
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const JOB: Job = Job {
        heading: "Sums",
        text: "Of two numbers.",
        cases: &[("Ours", "sums", "sum"), ("Theirs", "sums", "sum (peer)")],
        columns: &[("Rows", "constraints"), ("Prove", "prove_ms")],
        suites: &["sums"],
        plots: &[],
    };

    fn run(kernels: &str, prove_ms: f64, peer: &str) -> Report {
        let row = |name, source, figure: &str, median| {
            let summary = json!({ "median": median, "min": 0, "max": 0, "spread": 0, "runs": 1 });
            json!({ "name": name, "source": source, "threads": 2, "figures": { figure: summary } })
        };
        let rows = [
            row("sum, setup", "tacit", "constraints", 1234.0),
            row("sum", "tacit", "prove_ms", prove_ms),
            row(peer, "peer", "prove_ms", 2500.0),
        ];
        let targets = [("quick", Some(1.0)), ("small", Some(3.0)), ("unrun", None)]
            .map(|(name, measured)| Target::at_most(name, 2.0, "G", measured));
        let suite = json!({ "name": "sums", "rows": rows, "targets": targets, "notes": [], "plots": [], "flames": [] });
        let report = json!({
            "version": "", "build": "", "processor": "", "cores": 2, "threads": 2, "kernels": kernels,
            "runs": 1, "quick": false, "complete": true, "suites": [suite],
        });
        serde_json::from_value(report).unwrap()
    }

    #[test]
    fn a_job_has_both_runs_beside_its_peer_and_only_the_targets_that_ran() {
        let (wide, narrow) = (run("avx512", 10.0, "sum (peer)"), run("avx2", 30.0, "none"));
        let page = of_jobs(&[JOB], [&wide, &narrow]).unwrap();
        for line in [
            "| Ours | 2 | 1,234 | 10.0 ms (30.0 ms) |",
            "| Theirs | 2 |  | 2.50 s |",
            "Targets met: 1 of 2. Missed: small (3.00 G, for at most 2.00).",
            "![Sums: prove (ms)](plots/sums-prove-ms.svg)",
        ] {
            assert!(page.text.lines().any(|found| found == line), "{line} in {}", page.text);
        }
        assert!(page.plots[0].1.contains("Theirs"));

        let fault = |runs| of_jobs(&[JOB], runs).err().unwrap().to_string();
        assert!(fault([&narrow, &wide]).contains("avx512 kernels"));
        let without_peers = run("avx512", 10.0, "none");
        assert!(fault([&without_peers, &narrow]).contains("lacks `sum (peer)`"));
    }
}
