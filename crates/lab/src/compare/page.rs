//! A comparison as a page, and as JSON.

use serde_json::{Map, Value, json};
use tacit::{Cost, System};

use super::method::Role;
use crate::format::{bytes, count, rounded, time};
use crate::page::{Block, Flame, Page, Plot};
use crate::report::{Row, Source};

/// A need's key and words, with the best line for it and the reason.
type Advice<'a> = (&'static str, &'static str, Option<(&'a Line, String)>);
type Format = fn(f64) -> String;

const FIGURES: [(&str, &str, Format); 11] = [
    ("setup_ms", "setup", time),
    ("load_ms", "load", time),
    ("prove_ms", "prove", time),
    ("verify_ms", "verify", time),
    ("proof_bytes", "proof", bytes),
    ("proving_key_bytes", "proving key", bytes),
    ("verifying_key_bytes", "verifying key", bytes),
    ("peak_rss_bytes", "peak memory", bytes),
    ("cpu_ms", "CPU time", time),
    ("constraints", "constraints", |value| count(value as usize)),
    ("gas", "gas", |value| count(value as usize)),
];

/// The answer.
pub struct Comparison {
    pub(super) name: String,
    pub(super) lines: Vec<Line>,
}

pub struct Line {
    pub name: String,
    pub system: System,
    pub role: Role,
    /// Of the statement, or of a shorter one if it is long.
    pub cost: Option<Cost>,
    /// The figures of the setup and of the proof together.
    pub row: Row,
    /// Why it was not measured.
    pub skipped: Option<String>,
}

impl Line {
    /// A figure that was measured.
    pub fn measured(&self, figure: &str) -> Option<f64> {
        self.row.median(figure).filter(|_| self.skipped.is_none() && self.row.error.is_none())
    }

    /// A client's proof is checked with no key.
    fn has_trusted_setup(&self) -> bool {
        self.role != Role::Client && self.cost.as_ref().is_some_and(|cost| cost.trusted_setup)
    }

    fn fields(&self) -> Map<String, Value> {
        let numbers = self.row.figures.iter().map(|(name, summary)| {
            (
                name.clone(),
                if name.ends_with("_ms") {
                    json!(rounded(summary.median))
                } else {
                    json!(summary.median.round() as u64)
                },
            )
        });
        let mut fields = Map::from_iter(numbers);
        if self.skipped.is_some() && !fields.is_empty() {
            fields = Map::from_iter([("estimate".to_owned(), fields.into())]);
        }
        let cost = self.cost.as_ref();
        let facts = [
            ("system", json!(self.system.to_string())),
            (
                "profile",
                json!(cost.and_then(|cost| cost.profile).map(|profile| profile.to_string())),
            ),
            ("zero_knowledge", json!(cost.map(|cost| cost.zero_knowledge))),
            ("security_bits", json!(cost.map(|cost| cost.security_bits))),
            ("trusted_setup", json!(cost.map(|_| self.has_trusted_setup()))),
            ("post_quantum", json!(self.system.is_post_quantum())),
            ("accepted", json!(self.measured("verify_ms").map(|_| true))),
            ("skipped", json!(self.skipped)),
            ("error", json!(self.row.error)),
        ];
        fields.extend(
            facts
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| (name.to_owned(), value)),
        );
        fields
    }
}

impl Comparison {
    /// Whether any system gave a proof.
    pub fn has_a_proof(&self) -> bool {
        self.lines.iter().any(|line| line.measured("prove_ms").is_some())
    }

    /// The causes of the systems that were tried and failed.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| line.row.error.as_deref())
    }

    fn least(
        &self,
        allows: impl Fn(&Line) -> bool,
        figure: impl Fn(&Line) -> Option<f64>,
    ) -> Option<(&Line, f64)> {
        self.lines
            .iter()
            .filter(|line| allows(line))
            .filter_map(|line| Some((line, figure(line)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn advice(&self) -> [Advice<'_>; 4] {
        let of = |name: &'static str| move |line: &Line| line.measured(name);
        let with =
            |line: &Line, name, format: Format| line.measured(name).map_or(String::new(), format);
        let phone = self.least(
            |line| line.role != Role::Relayer,
            |line| Some(line.measured("load_ms").unwrap_or(0.0) + line.measured("prove_ms")?),
        );
        let phone = phone.map(|(line, least)| {
            let key = line
                .measured("proving_key_bytes")
                .map_or("no key".to_owned(), |size| format!("a key of {}", bytes(size)));
            (
                line,
                format!(
                    "{} to load and prove, in {} and with {key}",
                    time(least),
                    with(line, "peak_rss_bytes", bytes)
                ),
            )
        });
        let chain = self
            .least(|_| true, of("gas"))
            .map(|(line, gas)| (line, format!("{} gas", count(gas as usize))));
        // Of two proofs of one size, the first needs no relayer.
        let size = self.least(|_| true, of("proof_bytes")).map(|(line, size)| (line, bytes(size)));
        let open =
            self.least(|line| !line.has_trusted_setup(), of("proof_bytes")).map(|(line, size)| {
                let fastest = self
                    .least(|line| !line.has_trusted_setup(), of("prove_ms"))
                    .filter(|(other, _)| other.name != line.name);
                let fastest = fastest.map_or(String::new(), |(other, least)| {
                    format!("; {} proves fastest, in {}", other.name, time(least))
                });
                (line, format!("the smallest, at {}{fastest}", bytes(size)))
            });
        [
            ("phone", "For a phone", phone),
            ("chain", "For a chain", chain),
            ("size", "For size", size),
            ("no_trusted_setup", "With no trusted setup", open),
        ]
    }

    /// A column for each system that can prove the statement.
    fn table(&self, figures: &[(&str, &str, Format)], lines: &[&Line]) -> Vec<Vec<String>> {
        let row = |title: &str, cell: &dyn Fn(&Line) -> Option<String>| {
            Vec::from_iter(
                [title.to_owned()]
                    .into_iter()
                    .chain(lines.iter().map(|line| cell(line).unwrap_or_else(|| "-".to_owned()))),
            )
        };
        let yes_or_no = |holds| Some(if holds { "yes" } else { "no" }.to_owned());
        let figures = figures.iter().map(|&(name, title, format)| {
            row(title, &|line| match line.row.median(name) {
                None if name == "prove_ms" && line.row.error.is_some() => Some("failed".to_owned()),
                value => value.map(|value| {
                    format!(
                        "{}{}",
                        if line.row.source == Source::Estimate { "~" } else { "" },
                        format(value)
                    )
                }),
            })
        });
        let facts = [
            row("zero knowledge", &|line| yes_or_no(line.cost.as_ref()?.zero_knowledge)),
            row("security", &|line| Some(format!("{} bits", line.cost.as_ref()?.security_bits))),
            row("trusted setup", &|line| yes_or_no(line.has_trusted_setup())),
            row("resists quantum", &|line| yes_or_no(line.system.is_post_quantum())),
        ];
        [row("", &|line| Some(line.name.to_owned()))]
            .into_iter()
            .chain(figures)
            .chain(facts)
            .collect()
    }

    /// The main figures of the systems that were measured.
    pub fn small_table(&self) -> String {
        let figures = FIGURES.into_iter().filter(|(name, ..)| {
            ["setup_ms", "prove_ms", "verify_ms", "proof_bytes", "gas"].contains(name)
        });
        crate::format::table(&self.table(
            &Vec::from_iter(figures),
            &Vec::from_iter(self.lines.iter().filter(|line| line.skipped.is_none())),
        ))
    }

    /// The table, the advice, and what was left out.
    pub(crate) fn verdict(&self) -> Vec<Block> {
        let advice = self.advice().map(|(_, need, best)| {
            format!(
                "{need}: {}",
                best.map_or("none of those measured".to_owned(), |(line, reason)| format!(
                    "{}, {reason}",
                    line.name
                ))
            )
        });
        let skipped = self.lines.iter().filter_map(|line| {
            Some(format!("{} was skipped: {}", line.name, line.skipped.as_ref()?))
        });
        let failed = self
            .lines
            .iter()
            .filter_map(|line| Some(format!("{} failed: {}", line.name, line.row.error.as_ref()?)));
        let mut left_out = Vec::from_iter(skipped.chain(failed));
        left_out.extend(
            self.lines
                .iter()
                .any(|line| line.row.source == Source::Estimate)
                .then(|| "~ marks an estimate, not a measurement".to_owned()),
        );
        let table = self
            .table(&FIGURES, &Vec::from_iter(self.lines.iter().filter(|line| line.cost.is_some())));
        [Block::Table(table), Block::Lines(advice.to_vec())]
            .into_iter()
            .chain((!left_out.is_empty()).then_some(Block::Lines(left_out)))
            .collect()
    }

    pub(crate) fn plot(&self) -> Plot {
        let point = |line: &Line| {
            Some((
                line.name.to_owned(),
                vec![(line.measured("proof_bytes")?, line.measured("prove_ms")?)],
            ))
        };
        Plot::new(
            "Proving time against proof size",
            ["proof (bytes)", "prove (ms)"],
            self.lines.iter().filter_map(point),
        )
    }

    pub(crate) fn flames(&self) -> impl Iterator<Item = Flame> {
        let priced = self
            .lines
            .iter()
            .filter(|line| ["groth16", "wrap relayer", "honk-ipa"].contains(&&*line.name));
        // A long hash was priced by a shorter one.
        let exact = priced.filter_map(|line| {
            Some((
                line,
                line.cost.as_ref().filter(|cost| {
                    line.row.median("constraints") == Some(cost.constraints as f64)
                })?,
            ))
        });
        exact.map(|(line, cost)| {
            Flame::new(format!("Constraints of {} in {}", self.name, line.name), &cost.scopes)
        })
    }

    /// All of it.
    pub fn page(&self, method: &crate::Method) -> Page {
        let start = Block::Text(format!(
            "{}, on {}, {} threads, {} kernels",
            self.name, method.processor, method.threads, method.kernels
        ));
        let blocks = [start]
            .into_iter()
            .chain(self.verdict())
            .chain([Block::Plot(self.plot())])
            .chain(self.flames().map(Block::Flame));
        Page { title: format!("Which system for {}?", self.name), blocks: blocks.collect() }
    }

    /// A line for each figure.
    pub fn csv(&self) -> Vec<u8> {
        let lines = self.lines.iter().flat_map(|line| {
            let source = if line.skipped.is_some() { "estimate" } else { "measured" };
            line.row.figures.iter().map(move |(name, summary)| {
                [&self.name, &line.name, source, name, &summary.median.to_string()]
                    .map(String::from)
                    .to_vec()
            })
        });
        crate::format::csv(&Vec::from_iter(
            [["statement", "system", "source", "figure", "median"].map(String::from).to_vec()]
                .into_iter()
                .chain(lines),
        ))
    }

    /// `rows`, with an object for each system, and `best`. A system's second line is inside its first.
    pub fn json(&self) -> Value {
        let rows = self.lines.chunk_by(|a, b| a.system == b.system).map(|lines| {
            let mut fields = lines[0].fields();
            fields.extend(lines.get(1).map(|second| {
                (
                    if second.role == Role::Relayer { "relayer" } else { "small" }.to_owned(),
                    second.fields().into(),
                )
            }));
            fields
        });
        let best = self.advice().into_iter().filter_map(|(need, _, best)| {
            Some((need.to_owned(), json!(best?.0.system.to_string())))
        });
        json!({ "statement": self.name, "rows": Vec::from_iter(rows), "best": Map::from_iter(best) })
    }
}
