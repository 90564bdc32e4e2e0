use std::path::Path;

use serde_json::{Value, json};
use tacit::ErrorKind;
use tacit::range::{self, Commitment, Interval, Opening, Options, System};
use tacit_core::Error;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use crate::args::{Range, RangeArgs, RangeProve, RangeVerify};
use crate::batch::{Job, Jobs, Tally};
use crate::claims::{accepted, add_values, blame_rejection, read_proof};
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;
use tacit_lab::format::rounded;

/// The most that a file takes for each, in UTF-16 and indented.
const COMMITMENT_BYTES: u64 = 170;
const OPENING_BYTES: u64 = 450;

/// The commitments in a public file, and their proof.
type Files = (Vec<Commitment>, Vec<u8>);

pub fn run(session: &Session, command: &Range) -> tacit::Result<Outcome> {
    match command {
        Range::Prove(args) => prove(session, args),
        Range::Verify(args) => match &args.claims.batch {
            Some(path) => verify_batch(session, args, path),
            None => session.verdict(|outcome| verify(args, outcome)),
        },
    }
}

fn prove(session: &Session, args: &RangeProve) -> tacit::Result<Outcome> {
    let (interval, options) = args.range.parse()?;
    let outputs = session.outputs(
        &[
            ("--proof", Some(&args.proof), Content::Proof),
            ("--public", Some(&args.public), Content::PUBLIC),
            ("--openings", args.openings.as_deref(), Content::Secret),
        ],
        &[("the secret", Some(&args.secret))],
    )?;

    let in_secret = |error: tacit::Error| error.in_file(input::name(&args.secret));
    let (openings, load_ms) = timed(|| {
        let file = Input::open_secret(&args.secret, "secret")?;
        let file = file.read(max_file_bytes(&interval, OPENING_BYTES), "secret")?;
        Opening::read_at_most(&file, interval.max_values()).map_err(in_secret)
    });
    let openings = openings?;
    if args.openings.is_none() && openings.iter().any(Opening::is_fresh) {
        let cause = "--openings is required: Tacit draws the blindings, and without them nobody can open the commitments";
        return Err(Error::input(cause)
            .with_help("add --openings OUT, and keep that file secret")
            .into());
    }
    let (proven, prove_ms) = timed(|| range::prove(&interval, &openings, &options));
    let (proof, commitments) = proven.map_err(|error| {
        if error.kind() == ErrorKind::Resources { error } else { in_secret(error) }
    })?;

    let public = Commitment::all_to_json(&commitments);
    let secret = Zeroizing::new(
        args.openings.as_ref().map(|_| Opening::all_to_json(&openings)).unwrap_or_default(),
    );
    outputs.write(&[&proof, public.as_bytes(), secret.as_bytes()])?;

    let system = System::of(&proof)?;
    let statement = statement(commitments.len(), &interval);
    let mut outcome = Outcome::text(format!(
        "proved {statement} with {system} in {} ms\nwrote {} ({} bytes) and {}\n",
        figure(prove_ms),
        input::name(&args.proof),
        count(proof.len()),
        Vec::from_iter(
            [&args.public].into_iter().chain(&args.openings).map(|path| input::name(path))
        )
        .join(" and "),
    ));
    outcome.add_argument(&system.to_string(), &statement, proof.len(), system.security_bits());
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    session.finish(outcome)
}

fn verify(args: &RangeVerify, outcome: &mut Outcome) -> tacit::Result<()> {
    let (interval, options) = args.range.parse()?;
    args.claims.check(&[])?;
    let (loaded, load_ms) = timed(|| {
        let files = args.claims.proof.iter().zip(&args.claims.public);
        files
            .map(|(proof, public)| read(&interval, proof, public))
            .collect::<tacit::Result<Vec<_>>>()
    });
    let loaded = loaded?;
    let batch =
        Vec::from_iter(loaded.iter().map(|(commitments, proof)| (&commitments[..], &proof[..])));
    let all = Vec::from_iter(
        batch.iter().map(|&(commitments, proof)| range::Claim::new(commitments, proof)),
    );
    let (verdicts, verify_ms) = timed(|| range::verify_each(&interval, &all, &options));

    let statement =
        statement(batch.iter().map(|(commitments, _)| commitments.len()).sum(), &interval);
    let weakest = batch
        .iter()
        .filter_map(|(_, proof)| System::of(proof).ok())
        .min_by_key(|system| system.security_bits());
    weakest.inspect(|system| {
        outcome.add_argument(
            &system.to_string(),
            &statement,
            batch.iter().map(|(_, proof)| proof.len()).sum(),
            system.security_bits(),
        )
    });
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    for (path, verdict) in args.claims.proof.iter().zip(verdicts) {
        blame(&interval, path, verdict)?;
    }
    outcome.text = format!("accepted: {statement}, checked in {} ms\n", figure(verify_ms));
    outcome.add_context(args.range.context.bytes());
    let publics = Vec::from_iter(batch.iter().map(|(commitments, _)| public(commitments)));
    publics.iter().for_each(|public| add_values(outcome, public, &serde_json::Value::Null));
    outcome.add(json!({
        "public": publics.first().filter(|_| publics.len() == 1),
        "claims": Vec::from_iter(publics.iter().map(|public| json!({ "public": public }))),
    }));
    Ok(())
}

fn verify_batch(session: &Session, args: &RangeVerify, path: &Path) -> tacit::Result<Outcome> {
    let (interval, options) = args.range.parse()?;
    let mut jobs = Jobs::open(session, path, &["proof", "public"], args.range.context.bytes())?;
    let verify = |jobs: &[&(Job, Files)]| {
        let claims = jobs.iter().map(|(job, (commitments, proof))| {
            job.context
                .as_deref()
                .into_iter()
                .fold(range::Claim::new(commitments, proof), range::Claim::context)
        });
        range::verify_each(&interval, &Vec::from_iter(claims), &options)
    };
    let mut tally = Tally::new(session, path);
    let mut run = || {
        while let Some(group) = jobs.next(|job| read(&interval, &job.proof, &job.public))? {
            let checked = group.then(verify, |job, (commitments, _), verdict| {
                blame(&interval, &job.proof, verdict).and(Ok(commitments))
            });
            tally.add(checked, |commitments| {
                Some(accepted(json!({ "public": public(&commitments) })))
            })?;
        }
        Ok(())
    };
    let ended = run();
    tally.finish("accepted", true, ended)
}

fn read(interval: &Interval, proof: &Path, public: &Path) -> tacit::Result<Files> {
    let proof = read_proof(proof)?;
    let file = input::read(public, max_file_bytes(interval, COMMITMENT_BYTES), "public file")?;
    let commitments = Commitment::read_at_most(&file, interval.max_values());
    Ok((commitments.map_err(|error| error.in_file(input::name(public)))?, proof))
}

fn public(commitments: &[Commitment]) -> Value {
    json!({ "commitments": Vec::from_iter(commitments.iter().map(|commitment| hex::encode(commitment.to_bytes()))) })
}

fn blame(interval: &Interval, proof: &Path, verdict: tacit::Result<()>) -> tacit::Result<()> {
    let help =
        || format!("a proof holds only for the prover's interval and context; this is {interval}");
    blame_rejection(proof, verdict).map_err(|error| match error.kind() {
        ErrorKind::Rejected => Error::rejected(error).with_help(help()).into(),
        _ => error,
    })
}

/// The longest file with so many bytes for each value that a proof for `interval` may have.
fn max_file_bytes(interval: &Interval, value_bytes: u64) -> u64 {
    input::SMALL_BYTES + value_bytes * interval.max_values() as u64
}

fn statement(values: usize, interval: &Interval) -> String {
    format!("{} value{} in {interval}", count(values), if values == 1 { "" } else { "s" })
}

impl RangeArgs {
    fn parse(&self) -> tacit::Result<(Interval, Options)> {
        let interval = match (self.bits, self.min, self.max) {
            (Some(bits), None, None) => Interval::bits(bits)?,
            (None, Some(minimum), Some(maximum)) => Interval::new(minimum, maximum)?,
            _ => {
                return Err(
                    Error::input("give either --bits N, or both --min A and --max B").into()
                );
            }
        };
        Ok((
            interval,
            self.system
                .into_iter()
                .fold(self.context.added_to(Options::new(), Options::context), Options::system),
        ))
    }
}
