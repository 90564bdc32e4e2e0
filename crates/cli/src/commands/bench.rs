use std::cell::Cell;
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::text::Text;
use tacit_lab::cases::Case;
use tacit_lab::manual::{self, Markdown};
use tacit_lab::{Observer, Report, Settings, Suite};

use crate::args::lab::Bench;
use crate::input;
use crate::outcome::Outcome;
use crate::output::{Content, Folder, Force, Outputs};
use crate::session::Session;
use tacit_core::file::unwritable;

const MAX_RESULTS_BYTES: u64 = 1 << 28;
const OUTPUTS: [(&str, Format); 3] = [
    ("results.json", Format::BenchResults),
    ("results.csv", Format::Figures),
    ("report.html", Format::Report),
];
const CLEAR_LINE: &str = "\r\x1b[K";
/// Where the manual's page stops being written by hand.
const GENERATED: &str = "<!-- The rest is generated. -->\n";

/// Shows each case on standard error, and keeps the results so far in a file.
#[derive(Default)]
pub struct Status {
    started: Cell<usize>,
    results: Option<Outputs>,
}

impl Observer for Status {
    fn announce(&self, suite: &str, case: &str) {
        let line =
            format!("[{}] {suite}: {case}", self.started.replace(self.started.get() + 1) + 1);
        let shown = match (std::io::stderr().is_terminal(), &self.results) {
            (true, _) => format!("{CLEAR_LINE}{line}"),
            (false, Some(_)) => line + "\n",
            (false, None) => String::new(),
        };
        write!(std::io::stderr(), "{shown}").ok();
    }

    fn save(&self, report: &Report) {
        // The last write reports a failure, with the results still on standard output.
        if let Some(results) = &self.results {
            results.write(&[json!(report).to_string().as_bytes()]).ok();
        }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        if std::io::stderr().is_terminal() {
            write!(std::io::stderr(), "{CLEAR_LINE}").ok();
        }
    }
}

/// The settings of a run that shares `folder` among its cases.
pub fn settings(folder: &Path, runs: usize) -> tacit::Result<Settings> {
    let program = std::env::current_exe()
        .map_err(|cause| Error::input(format!("cannot find the tacit command: {cause}")))?;
    Ok(Settings {
        program,
        folder: folder.to_owned(),
        runs,
        threads: tacit_core::threads::count(),
        ..Settings::default()
    })
}

pub fn temporary_folder() -> tacit::Result<tempfile::TempDir> {
    Ok(tempfile::tempdir()
        .map_err(|cause| Error::input(format!("cannot make a temporary folder: {cause}")))?)
}

/// Creates `folder`, and keeps other runs out of it until the result is dropped.
fn claim(folder: &Path) -> tacit::Result<Option<File>> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| unwritable(&cause).in_file(input::name(folder)))?;
    // A case that a killed run was just starting holds the lock for a moment.
    let lock = |handle: &File| {
        handle.try_lock().or_else(|_| {
            std::thread::sleep(std::time::Duration::from_millis(500));
            handle.try_lock()
        })
    };
    // Not every system locks a folder.
    match File::open(folder).map(|handle| (lock(&handle), handle)) {
        Ok((Err(std::fs::TryLockError::WouldBlock), _)) => {
            Err(Error::input("another benchmark is writing here")
                .in_file(input::name(folder))
                .into())
        }
        other => Ok(other.ok().map(|(_, handle)| handle)),
    }
}

fn read_report(path: &Path) -> tacit::Result<Report> {
    let parse = |bytes: &[u8]| {
        let refuse =
            |cause| Error::input(format!("this is not the results.json of a benchmark: {cause}"));
        serde_json::from_str(&Text::decode(bytes)?).map_err(refuse)
    };
    Ok(parse(&input::read(path, MAX_RESULTS_BYTES, "file")?)
        .map_err(|error| error.in_file(input::name(path)))?)
}

pub fn run(session: &Session, args: &Bench) -> tacit::Result<Outcome> {
    let baseline = args.baseline.as_deref().map(read_report).transpose()?;
    let spare = temporary_folder()?;
    let prepare = |folder: PathBuf| {
        let claim = claim(&folder)?;
        let paths = OUTPUTS.map(|(name, _)| folder.join(name));
        let wanted =
            [0, 1, 2].map(|index| ("--out", Some(&*paths[index]), Content::Of(OUTPUTS[index].1)));
        let inputs = [("--baseline", args.baseline.as_deref())];
        let outputs = [&wanted[..1], &wanted].map(|wanted| session.outputs(wanted, &inputs));
        let [results, all] = outputs;
        tacit::Result::Ok((claim, results?, all?, folder))
    };
    // With no folder of the user's, the cache keeps an interrupted run.
    let cached = || prepare(tacit_core::file::cache_folder()?.join("bench")).ok();
    let (_claim, results, outputs, folder) = match &args.out {
        Some(folder) => prepare(folder.clone())?,
        None => cached().map_or_else(|| prepare(spare.path().to_owned()), Ok)?,
    };
    let settings = Settings {
        peers: args.peers.clone(),
        bristol_sha256: args.bristol_sha256.clone(),
        snarkjs_verifier: args.snarkjs_verifier.clone(),
        circom: args.circom.clone(),
        programs: args.programs.clone(),
        quick: args.quick,
        ..settings(
            &folder.join(".unfinished"),
            args.runs.unwrap_or(if args.quick { 3 } else { 10 }) as usize,
        )?
    };

    let exhibits = args.study.map(|study| {
        let paths = Vec::from_iter(study.file_names().iter().map(|name| folder.join(name)));
        let wanted =
            Vec::from_iter(paths.iter().map(|path| ("--out", Some(&**path), Content::Key)));
        tacit::Result::Ok((study, session.outputs(&wanted, &[])?))
    });
    let exhibits = exhibits.transpose()?;
    let chosen = args.study.map_or_else(|| args.suites.clone(), |study| study.suites());
    let suites = if chosen.is_empty() { Suite::ALL } else { &chosen };
    let status = Status { started: 0.into(), results: Some(results) };
    let report = tacit_lab::run_suites(
        suites,
        &settings,
        read_report(&folder.join(OUTPUTS[0].0)).ok(),
        &status,
    )?;
    std::fs::remove_dir_all(&settings.folder).ok();
    let (mut page, mut results) = (report.page(), json!(report));
    if let Some((regressions, blocks)) = baseline.map(|old| report.regressions(&old)) {
        results["regressions"] = json!(regressions);
        page.blocks.extend(blocks);
    }

    let contents = [format!("{results:#}\n").into_bytes(), report.csv(), page.html().into_bytes()];
    let mut written = outputs.write(&contents.each_ref().map(Vec::as_slice));
    if let Some((study, outputs)) = exhibits {
        let files = study.files(&report);
        written = written.and(outputs.write(&Vec::from_iter(files.iter().map(Vec::as_slice))));
    }
    let unfinished = (report.failures() > 0)
        .then(|| Error::input(format!("{} cases failed", report.failures())));
    let mut outcome = Outcome::text(page.text());
    outcome.text.extend(
        args.peers.is_none().then_some("\nTo time the peers too, start the run with peers/run.\n"),
    );
    outcome.failure = written.err().filter(|_| args.out.is_some()).or(unfinished).map(Into::into);
    outcome.add(results);
    Ok(outcome)
}

pub fn run_case(case: &str) -> tacit::Result<Outcome> {
    let case: Case = serde_json::from_str(case).map_err(Error::input)?;
    if let Some(seconds) =
        case.deadline.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    {
        std::thread::spawn(move || {
            std::thread::sleep(seconds);
            writeln!(std::io::stderr(), "it was stopped after {} s", seconds.as_secs()).ok();
            std::process::exit(2);
        });
    }
    Ok(Outcome::text(json!(case.run()?).to_string()))
}

/// Replaces the generated part of the manual's `page`, and the plots beside it.
pub fn write_page(runs: [&Path; 2], page: &Path) -> tacit::Result<Outcome> {
    let Markdown { text, plots } = manual::page([&read_report(runs[0])?, &read_report(runs[1])?])?;
    let text = text.trim_end();
    let old = input::read(page, MAX_RESULTS_BYTES, "page")?;
    let old = Text::decode(&old)?;
    let folder = page.with_file_name("plots");
    let new = format!("{}{GENERATED}\n{text}\n", old.split(GENERATED).next().unwrap_or_default());
    let paths = Vec::from_iter(plots.iter().map(|(name, _)| folder.join(name)));
    let wanted = paths
        .iter()
        .map(PathBuf::as_path)
        .chain([page])
        .map(|path| ("the page", Some(path), Content::Key));
    let contents = plots.iter().map(|(_, svg)| svg).chain([&new]).map(String::as_bytes);
    let _made = Folder::create(&folder)?;
    Outputs::check(&Vec::from_iter(wanted), &[], Force::Given)?.write(&Vec::from_iter(contents))?;
    Ok(Outcome::text(format!("wrote {} and {} plots\n", input::name(page), plots.len())))
}
