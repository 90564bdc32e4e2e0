use serde_json::json;
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_lab::Method;
use tacit_lab::cases::Subject;
use tacit_lab::compare::{Budget, Question};

use super::bench::{Status, settings, temporary_folder};
use crate::args::lab::Compare;
use crate::input;
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;

const RUNS: usize = 5;

pub fn run(session: &Session, args: &Compare) -> tacit::Result<Outcome> {
    let outputs = session.outputs(
        &[
            ("--html", args.html.as_deref(), Content::Of(Format::Report)),
            ("--csv", args.csv.as_deref(), Content::Of(Format::Figures)),
        ],
        &[
            ("the secret", Some(&args.secret)),
            ("the statement", args.statement.file()),
            args.program.input(),
        ],
    )?;
    let path = &args.statement.statement;
    if path.as_os_str() == "-" || path.exists() && !path.is_file() {
        return Err(args.statement.blame(Error::input(
            "each system reads the statement anew, so it must be an ordinary file",
        )));
    }
    let statement = args.statement.load_statement()?;
    let secrets = args.program.secrets(&tacit::Subject::Statement(statement.clone()))?;
    let mut secret = secrets.read_file(&args.secret)?;
    let checked = secrets.parse(&secret).and_then(|parsed| {
        if args.program.program.is_some() {
            secret = parsed.to_wtns()?.into();
        }
        // Only a witness can be false.
        statement.output_bits().is_empty().then(|| statement.witness(&parsed)).transpose()?;
        statement.fitted_to(&parsed)
    });
    let statement = checked.map_err(|error| error.in_file(input::name(&args.secret)))?;

    let folder = temporary_folder()?;
    let name = args.statement.name(&statement);
    let settings = settings(folder.path(), RUNS)?;
    let budget = Budget { seconds: args.time_limit.into(), megabytes: args.memory_limit.into() };
    let subject = Subject::Given(
        if name == input::name(path) { path.clone() } else { name.clone().into() },
        args.statement.public_inputs.clone(),
    );
    let comparison =
        Question { name: &name, statement: &statement, subject, secret: &secret, budget }
            .answer(&settings, &Status::default());
    let method = Method::new(&settings)?;
    let mut outcome = Outcome::default();
    let (page, csv) = (comparison.page(&method), comparison.csv());
    let written = outputs.write(&[page.html().as_bytes(), &csv]);

    let cause = comparison.errors().next().unwrap_or("raise --time-limit or --memory-limit");
    outcome.failure = written
        .err()
        .or((!comparison.has_a_proof())
            .then(|| Error::input(format!("no system gave a proof: {cause}"))))
        .map(Into::into);
    outcome.text = page.text();
    outcome.add(comparison.json());
    outcome.add(json!({ "threads": settings.threads, "kernels": tacit::kernels()? }));
    Ok(outcome)
}
