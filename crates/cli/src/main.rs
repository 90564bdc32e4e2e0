//! The `tacit` command: parse, call the library, print.

mod args;
mod batch;
mod claims;
mod commands;
mod draft;
mod faults;
mod input;
mod keys;
mod outcome;
mod output;
mod place;
mod progress;
mod proving;
mod relaying;
mod remedy;
mod session;
mod set;
mod signals;
mod subject;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use tacit::ErrorKind;
use tacit_lab::phases::Phases;

use args::{Args, Command};
use outcome::Outcome;
use session::Session;

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) if error.use_stderr() => return misused(&error),
        Err(help) => help.exit(),
    };
    #[cfg(unix)]
    faults::prepare(args.json);
    // A service's phases would pile up for ever.
    let is_service = matches!(args.command, Command::Relay(_));
    let shows_progress = std::io::stderr().is_terminal() && !is_service;
    let phases = if args.json && !is_service || shows_progress {
        Phases::follow()
    } else {
        Phases::default()
    };
    let session = Session::new(&args, phases.clone());
    let bar = shows_progress.then(|| progress::Bar::start(phases, session.progress.clone()));
    let mut outcome = commands::run(&session, &args.command).unwrap_or_else(Outcome::failed);
    drop(bar);

    let printed = outcome.print(args.json, session.has_lent_standard_output());
    let Some(error) = outcome.failure.or(printed.err()) else { return ExitCode::SUCCESS };
    remedy::complain(&error);
    ExitCode::from(if error.kind() == ErrorKind::Rejected { 1 } else { 2 })
}

/// clap quotes arguments as they are.
fn misused(error: &clap::Error) -> ExitCode {
    for line in error.to_string().lines() {
        writeln!(std::io::stderr(), "{}", tacit_core::printable(line)).ok();
    }
    ExitCode::from(2)
}
