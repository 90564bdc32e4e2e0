use std::path::Path;

use serde_json::json;
use tacit::{ErrorKind, Options, Proof, Prover, ProvingKey, Subject, System, Verifier};
use tacit_lab::format::{count, figure, rounded};
use tacit_lab::timed;

use crate::args::Wrap;
use crate::batch::{self, Job, Jobs, Tally};
use crate::claims::Claim;
use crate::input;
use crate::outcome::Outcome;
use crate::output::{Content, Outputs};
use crate::proving::proof_file;
use crate::session::Session;
use crate::subject::Named;

pub fn run(session: &Session, args: &Wrap) -> tacit::Result<Outcome> {
    let (Some(proof), Some(public), Some(out)) = (&args.proof, &args.public, &args.out) else {
        return run_batch(session, args, args.batch.as_deref().expect("clap requires it"));
    };
    let outputs =
        check_outputs(session, args, [proof, public, out], ["--proof", "--public", "--out"])?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let (key, relayer, clients) = load(args)?;
        Ok((Claim::read(&clients, proof, public)?, key, relayer))
    });
    let (claim, key, relayer) = loaded?;
    let (wrapped, prove_ms) = timed(|| relayer.wrap(claim.under(None)));
    let bytes = file(args, &claim, wrapped, out)?;
    outputs.write(&[&bytes])?;

    let name = args.key.name(key.statement());
    let mut outcome = Outcome::text(format!(
        "wrapped a proof of {name} in {} ms, after {} ms of loading\nwrote {} ({} bytes, from {})\n",
        figure(prove_ms),
        figure(load_ms),
        input::name(out),
        count(bytes.len()),
        count(claim.proof_bytes),
    ));
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
        outcome.add_proving_key(&key);
        outcome.add(json!({ "proof_bytes": bytes.len() }));
    }
    session.finish(outcome)
}

fn run_batch(session: &Session, args: &Wrap, path: &Path) -> tacit::Result<Outcome> {
    input::check_one_stream([path, &args.key.statement])?;
    let mut jobs = Jobs::open(session, path, &["proof", "public", "out"], args.context.bytes())?;
    let (_, relayer, clients) = load(args)?;
    let load = |job: &Job| {
        let outputs = check_outputs(
            session,
            args,
            [&job.proof, &job.public, &job.out],
            ["\"proof\"", "\"public\"", "\"out\""],
        )?;
        Ok((outputs, Claim::read(&clients, &job.proof, &job.public)?))
    };
    let mut tally = Tally::new(session, path);
    let ended = batch::write_all(&mut tally, || {
        let Some(group) = jobs.next(load)? else { return Ok(None) };
        let wrap = |jobs: &[&(Job, (Outputs, Claim))]| {
            let claims = jobs.iter().map(|(job, (_, claim))| claim.under(job.context.as_deref()));
            relayer.wrap_each(&Vec::from_iter(claims))
        };
        Ok(Some(group.then(wrap, |job, (outputs, claim), wrapped| {
            Ok((outputs, vec![file(args, &claim, wrapped, &job.out)?]))
        })))
    });
    tally.finish("wrapped", false, ended)
}

/// The key, the relayer under it, and a verifier that reads its clients' proofs.
fn load(args: &Wrap) -> tacit::Result<(ProvingKey, Prover, Verifier)> {
    let key = match args.key.load()? {
        Named::Subject(Subject::ProvingKey(key)) => key,
        other => {
            let help = "`tacit setup STATEMENT --system wrap --out DIR` makes DIR/proving.key";
            return Err(args.key.blame(other.refusal("proving key").with_help(help)));
        }
    };
    let relayer = Prover::relayer(&key, &args.context.added_to(Options::new(), Options::context));
    let relayer = relayer.map_err(|error| args.key.blame(error))?;
    let clients = Verifier::new(key.statement(), &Options::new().system(System::Wrap))?;
    Ok((key, relayer, clients))
}

fn check_outputs(
    session: &Session,
    args: &Wrap,
    [proof, public, out]: [&Path; 3],
    names: [&str; 3],
) -> tacit::Result<Outputs> {
    let inputs = [
        ("the key", args.key.file()),
        (names[0], Some(proof)),
        (names[1], Some(public)),
        ("the batch", args.batch.as_deref()),
    ];
    // A client's proof may be the input of another line.
    let content = if args.batch.is_some() { Content::Groth16Proof } else { Content::Proof };
    session.job_outputs(args.batch.is_some(), &[(names[2], Some(out), content)], &inputs)
}

fn file(
    args: &Wrap,
    claim: &Claim,
    wrapped: tacit::Result<Proof>,
    out: &Path,
) -> tacit::Result<Vec<u8>> {
    let wrapped = claim.blame(wrapped).map_err(|error| match error.kind() {
        ErrorKind::Input => args.key.blame(error),
        _ => error,
    })?;
    Ok(proof_file(&wrapped, out).into_owned())
}
