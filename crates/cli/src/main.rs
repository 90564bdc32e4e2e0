//! The `tacit` command: parse, call the library, print.

mod args;
mod commands;
mod draft;
mod faults;
mod input;
mod keys;
mod outcome;
mod output;
mod place;
mod progress;
mod set;
mod signals;
mod statement;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use tacit::{Error, ErrorKind};
use tacit_lab::phases::Phases;

use args::Args;
use commands::Session;
use outcome::Outcome;

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) if error.use_stderr() => return misused(&error),
        Err(help) => help.exit(),
    };
    #[cfg(unix)]
    faults::prepare(args.json);
    let shows_progress = std::io::stderr().is_terminal();
    let phases = if args.json || shows_progress { Phases::follow() } else { Phases::default() };
    let bar = shows_progress.then(|| progress::Bar::start(phases.clone()));
    let session = Session::new(&args, phases);
    let outcome = session.run(&args.command).unwrap_or_else(Outcome::failed);
    drop(bar);

    let printed = outcome.print(args.json, session.has_lent_standard_output());
    let failure = outcome.failure.or(printed.err());
    failure.map_or(ExitCode::SUCCESS, |error| complain(&error))
}

/// clap quotes arguments as they are.
fn misused(error: &clap::Error) -> ExitCode {
    for line in error.to_string().lines() {
        writeln!(std::io::stderr(), "{}", tacit_core::printable(line)).ok();
    }
    ExitCode::from(2)
}

fn complain(error: &Error) -> ExitCode {
    let (label, status) =
        if error.kind() == ErrorKind::Rejected { ("rejected", 1) } else { ("error", 2) };
    let help = error.help().map_or(String::new(), |help| format!("help: {help}\n"));
    // There is nowhere left to report a failure to report.
    write!(std::io::stderr(), "{label}: {error}\n{help}").ok();
    ExitCode::from(status)
}
