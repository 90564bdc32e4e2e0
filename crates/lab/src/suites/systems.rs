//! One statement under every system, as `tacit compare` measures it.

use tacit::Statement;

use crate::cases::Subject;
use crate::compare::{Budget, Question};
use crate::report::Target;
use crate::runner::Runner;

pub fn run(runner: &mut Runner<'_>) -> Vec<Target> {
    let (name, seconds) = ("sha256:55", if runner.settings.quick { 3.0 } else { 120.0 });
    runner.note("SHA-256 of 55 bytes under every system. Without a key, proving and verifying include building the circuit.");
    if let Ok(statement) = Statement::built_in(name) {
        let question = Question {
            name,
            statement: &statement,
            subject: Subject::hash("sha256", 55),
            secret: &[],
            budget: Budget { seconds, megabytes: 4000.0 },
        };
        let comparison = question.run(runner);
        runner.suite.plots.push(comparison.plot());
        runner.suite.flames.extend(comparison.flames());
    }
    Vec::new()
}
