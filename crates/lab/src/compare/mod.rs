//! One statement under every system that fits it.

mod estimate;
mod method;
mod page;

use estimate::{Estimate, Estimator};
use method::{Method, Role};
pub use page::Comparison;
use page::Line;
use tacit::Statement;

use crate::cases::{Party, Subject, Work};
use crate::report::{Row, Source};
use crate::runner::{Observer, Runner, setup_of};
use crate::settings::Settings;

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
    /// The statement, as the cases load it.
    pub subject: Subject,
    /// The secret's file, if the subject takes one.
    pub secret: &'a [u8],
    /// The limits.
    pub budget: Budget,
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
        let estimator = Estimator::new(self.statement, runner.settings.threads);
        let mut lines = Vec::<Line>::new();
        runner.in_folder("wrap", |runner, folder| {
            for method in Method::all() {
                let name = &*method.name;
                let priced = estimator.price(&method);
                let skipped = match &priced {
                    Err(error) => Some(error.to_string()),
                    Ok((_, estimate)) => self.excess(estimate),
                };
                let lacks_client = method.role == Role::Relayer
                    && lines.last().is_none_or(|client| client.measured("prove_ms").is_none());
                let skipped = skipped
                    .or(lacks_client.then(|| "there is no client's proof to wrap".to_owned()));
                if skipped.is_none() {
                    self.measure(runner, &method, folder);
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
                    name: method.name,
                    system: method.system,
                    role: method.role,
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
        let time = (estimate.setup_ms + estimate.prove_ms) / 1e3;
        let memory = estimate.peak_bytes / 1e6;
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

    fn measure(&self, runner: &mut Runner<'_>, method: &Method, folder: &std::path::Path) {
        let Method { name, system, profile, role, .. } = method;
        let (threads, subject) = (runner.settings.threads, self.subject.clone());
        let party = |party| Work::Wrap(party, self.subject.clone(), folder.to_owned());
        match role {
            Role::WithKey => runner.with_key(name, &system.to_string(), subject),
            Role::Client => runner.ours(name, threads, party(Party::Client)),
            Role::Relayer => {
                runner.ours(&setup_of(name), threads, party(Party::Setup));
                if runner.median(&setup_of(name), "setup_ms").is_some() {
                    runner.ours(name, threads, party(Party::Relayer));
                }
            }
            Role::WithoutKey => runner.ours(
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
