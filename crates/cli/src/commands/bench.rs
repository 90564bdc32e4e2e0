use std::io::{IsTerminal, Write};

use serde_json::json;
use tacit_core::Error;
use tacit_lab::case::Case;
use tacit_lab::{Report, Settings, Suite};

use super::Session;
use crate::args::Bench;
use crate::files::{self, Output};
use crate::outcome::Outcome;

pub fn run(session: &Session, args: &Bench) -> tacit::Result<Outcome> {
    let settings = Settings {
        program: std::env::current_exe()
            .map_err(|cause| Error::input(format!("cannot find the tacit command: {cause}")))?,
        peers: args.peers.clone(),
        bristol_sha256: args.bristol_sha256.clone(),
        snarkjs_verifier: args.snarkjs_verifier.clone(),
        circom: args.circom.clone(),
        runs: args.runs.unwrap_or(if args.quick { 3 } else { 10 }) as usize,
        threads: session.thread_count(),
        quick: args.quick,
    };
    args.out.iter().try_for_each(|folder| files::create_folder(folder))?;

    let mut report = Report::new(settings.runs)?;
    for suite in if args.suites.is_empty() { &Suite::ALL[..] } else { &args.suites } {
        report.suites.push(suite.run(&settings, &show_on_status_line));
    }
    show_on_status_line("");

    let mut outcome = Outcome::text(report.to_string());
    let results = json!(report);
    let written = args.out.iter().try_for_each(|folder| {
        files::write_all(&[Output::public(
            &folder.join("results.json"),
            format!("{results:#}\n").as_bytes(),
        )])
    });
    let unfinished = (report.failures() > 0)
        .then(|| Error::input(format!("{} cases failed", report.failures())));
    outcome.failure = written.err().or(unfinished).map(Into::into);
    outcome.add(results);
    Ok(outcome)
}

pub fn run_case(case: &str) -> tacit::Result<Outcome> {
    let case: Case = serde_json::from_str(case).map_err(Error::input)?;
    Ok(Outcome::text(json!(case.run()?).to_string()))
}

fn show_on_status_line(case: &str) {
    const CLEAR_LINE: &str = "\r\x1b[K";
    if std::io::stderr().is_terminal() {
        write!(std::io::stderr(), "{CLEAR_LINE}{case}").ok();
    }
}
