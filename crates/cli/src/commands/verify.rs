use std::path::Path;

use serde_json::json;
use tacit::{Options, Verifier};
use tacit_lab::format::{figure, rounded};
use tacit_lab::timed;

use crate::args::Verify;
use crate::batch::{Jobs, Tally};
use crate::claims::{self, Claim};
use crate::outcome::Outcome;
use crate::proving::method;
use crate::session::Session;
use crate::{input, keys};

pub fn run(session: &Session, args: &Verify) -> tacit::Result<Outcome> {
    match &args.claims.batch {
        Some(path) => run_batch(session, args, path),
        None => session.verdict(|outcome| check(session, args, outcome)),
    }
}

fn check(session: &Session, args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    outcome.add(json!({ "statement": input::name(&args.statement.statement) }));
    let (loaded, load_ms) =
        timed(|| load(args).and_then(|verifier| Ok((args.claims.read(&verifier)?, verifier))));
    let (claims, verifier) = loaded?;
    let all = Vec::from_iter(claims.iter().map(|claim| claim.under(None)));
    let (verdicts, verify_ms) = timed(|| verifier.verify_each(&all));
    let verdict = claims.iter().zip(verdicts).try_for_each(|(claim, verdict)| claim.blame(verdict));

    let statement = verifier.statement();
    let first = &claims[0];
    let is_one_length = claims.iter().all(|claim| claim.public.length() == first.public.length());
    let completed = statement.completed_by(&first.public)?;
    let name = args.statement.name(if is_one_length { &completed } else { statement });
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
        // A batch is as secure as its weakest proof.
        let weakest =
            claims.iter().min_by_key(|claim| claim.proof.security_bits()).unwrap_or(first);
        match verifier.key() {
            Some(key) => outcome.add_verifying_key(key),
            // Counting a statement's rows is work that no false proof should cause.
            None if verdict.is_err() => {
                outcome.add(json!({ "system": first.proof.system().to_string() }))
            }
            None => outcome.add_cost(
                &statement
                    .completed_by(&weakest.public)?
                    .cost(&claims::own_options(&weakest.proof))?,
            ),
        }
        let proof_bytes: usize = claims.iter().map(|claim| claim.proof_bytes).sum();
        outcome.add(json!({ "proof_bytes": proof_bytes }));
    }
    if let (Err(_), Some(key)) = (&verdict, verifier.key()) {
        keys::check_partner(&args.statement.statement, key)?;
    }
    verdict?;
    let what = match claims.len() {
        1 => format!("a {} proof of {name}", method(&first.proof)),
        many => format!("{many} proofs of {name}"),
    };
    let [verify_ms, load_ms] = [verify_ms, load_ms].map(figure);
    outcome.text =
        format!("accepted: {what}, checked in {verify_ms} ms after {load_ms} ms of loading\n");
    outcome.add_context(args.context.bytes());
    claims::describe(outcome, statement, &claims);
    verifier.key().inspect(|key| outcome.add_origin(key));
    Ok(())
}

fn run_batch(session: &Session, args: &Verify, path: &Path) -> tacit::Result<Outcome> {
    let verifier = load(args)?;
    verifier.key().map(|key| keys::check_partner(&args.statement.statement, key)).transpose()?;
    let mut jobs = Jobs::open(session, path, &["proof", "public"], args.context.bytes())?;
    let mut tally = Tally::new(session, path);
    let mut run = || {
        while let Some(group) = jobs.next(|job| Claim::read(&verifier, &job.proof, &job.public))? {
            let checked = group.then(
                |jobs| verifier.verify_each(&claims::of_jobs(jobs)),
                |_, claim, verdict| claim.blame(verdict).and(Ok(claim)),
            );
            tally.add(checked, |claim| Some(claim.accepted(verifier.statement())))?;
        }
        Ok(())
    };
    let ended = run();
    let mut outcome = tally.finish("accepted", true, ended)?;
    if let Some(key) = verifier.key() {
        outcome.add_origin(key);
        outcome.add_verifying_key(key);
    }
    Ok(outcome)
}

fn load(args: &Verify) -> tacit::Result<Verifier> {
    args.claims.check(&[&args.statement.statement])?;
    let options = args.context.added_to(args.system.options(), Options::context);
    args.statement.load_subject("statement or a key")?.verifier(&options)
}
