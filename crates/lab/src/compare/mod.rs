//! One statement under every system that fits it.

mod estimate;
mod page;

use estimate::{Estimate, Estimator};
use tacit::{Cost, Options, Profile, Statement, System};

use crate::cases::{Party, Subject, Work};
use crate::report::{Row, Source};
use crate::runner::{Observer, Runner, Settings, setup_of};

/// Every way to prove. Wrapping has two parties, and a line for each.
const METHODS: [(&str, System, Option<Profile>); 8] = [
    ("vole fast", System::Vole, Some(Profile::Fast)),
    ("vole small", System::Vole, Some(Profile::Small)),
    ("groth16", System::Groth16, None),
    (CLIENT, System::Wrap, None),
    (RELAYER, System::Wrap, None),
    ("qesa", System::Qesa, None),
    ("honk-kzg", System::HonkKzg, None),
    ("honk-ipa", System::HonkIpa, None),
];
const CLIENT: &str = "wrap client";
const RELAYER: &str = "wrap relayer";

/// What one system may take for its setup and a proof.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The time.
    pub seconds: f64,
    /// The memory.
    pub megabytes: f64,
}

/// What is compared.
pub struct Question<'a> {
    /// The statement's name, for people.
    pub name: &'a str,
    /// The statement, with its length.
    pub statement: &'a Statement,
    /// The same for the cases.
    pub subject: Subject,
    /// The secret's file, if the subject takes one.
    pub secret: &'a [u8],
    /// The limits.
    pub budget: Budget,
}

/// The answer.
pub struct Comparison {
    name: String,
    lines: Vec<Line>,
}

struct Line {
    name: &'static str,
    system: System,
    /// Of the statement, or of a shorter one if it is long.
    cost: Option<Cost>,
    /// The figures of the setup and of the proof together.
    row: Row,
    /// Why it was not measured.
    skipped: Option<String>,
}

impl Question<'_> {
    /// Measures each system that fits, in processes of its own.
    pub fn answer(&self, settings: &Settings, observer: &dyn Observer) -> Comparison {
        let mut runner = Runner::new(settings, "compare", observer);
        // An estimate is good to a factor of two or three.
        (runner.input, runner.patience, runner.deadline) =
            (self.secret, 0.3, Some(4.0 * self.budget.seconds + 1.0));
        self.run(&mut runner)
    }

    pub(crate) fn run(&self, runner: &mut Runner<'_>) -> Comparison {
        let (estimator, mut lines) =
            (Estimator::new(self.statement, runner.settings.threads), Vec::<Line>::new());
        runner.in_folder("wrap", |runner, folder| {
            for (name, system, profile) in METHODS {
                let options =
                    profile.into_iter().fold(Options::new().system(system), Options::profile);
                let priced = estimator.price(&options, name == RELAYER);
                let skipped = match &priced {
                    Err(error) => Some(error.to_string()),
                    Ok((_, estimate)) => self.excess(estimate),
                };
                let lacks_client = name == RELAYER && runner.median(CLIENT, "prove_ms").is_none();
                let skipped = skipped
                    .or(lacks_client.then(|| "there is no client's proof to wrap".to_owned()));
                if skipped.is_none() {
                    self.measure(runner, name, system, profile, folder);
                }
                let mut row = Row {
                    name: name.to_owned(),
                    source: Source::Tacit,
                    threads: runner.settings.threads,
                    figures: Default::default(),
                    error: None,
                };
                for part in
                    [setup_of(name), name.to_owned()].iter().filter_map(|name| runner.row(name))
                {
                    row.figures.extend(part.figures.clone());
                    row.error = row.error.or(part.error.clone());
                }
                if let Ok((_, estimate)) = &priced {
                    row.source = if skipped.is_some() { Source::Estimate } else { Source::Tacit };
                    estimate.fill(&mut row);
                }
                lines.push(Line {
                    name,
                    system,
                    cost: priced.ok().map(|(cost, _)| cost),
                    row,
                    skipped,
                });
            }
        });
        Comparison { name: self.name.to_owned(), lines }
    }

    fn excess(&self, estimate: &Estimate) -> Option<String> {
        let (Budget { seconds, megabytes }, figure) = (self.budget, crate::format::figure);
        let (time, memory) =
            ((estimate.setup_ms + estimate.prove_ms) / 1e3, estimate.peak_bytes / 1e6);
        match (time > seconds, memory > megabytes) {
            (true, _) => Some(format!(
                "it would take an estimated {} s, and the limit is {seconds}",
                figure(time)
            )),
            (_, true) => Some(format!(
                "it would take an estimated {} MB, and the limit is {megabytes}",
                figure(memory)
            )),
            _ => None,
        }
    }

    fn measure(
        &self,
        runner: &mut Runner<'_>,
        name: &str,
        system: System,
        profile: Option<Profile>,
        folder: &std::path::Path,
    ) {
        let (threads, subject) = (runner.settings.threads, self.subject.clone());
        let party = |party| Work::Wrap(party, self.subject.clone(), folder.to_owned());
        match system {
            System::Groth16 | System::HonkKzg => {
                runner.with_key(name, &system.to_string(), subject)
            }
            System::Wrap if name == CLIENT => runner.ours(name, threads, party(Party::Client)),
            System::Wrap => {
                runner.ours(&setup_of(name), threads, party(Party::Setup));
                if runner.median(&setup_of(name), "setup_ms").is_some() {
                    runner.ours(name, threads, party(Party::Relayer));
                }
            }
            _ => runner.ours(
                name,
                threads,
                Work::Prove {
                    subject,
                    system: system.to_string(),
                    profile: profile.map(|profile| profile.to_string()),
                },
            ),
        }
    }
}
