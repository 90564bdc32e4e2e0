use std::path::Path;

use serde_json::json;
use tacit::{Error, ErrorKind, Options, Prover, Subject, System};
use tacit_lab::format::{count, figure, rounded};
use tacit_lab::timed;

use crate::args::Prove;
use crate::batch::{self, Job, Jobs, Tally};
use crate::input;
use crate::outcome::Outcome;
use crate::output::{Content, Outputs};
use crate::proving::{method, proof_file, with_signals};
use crate::relaying::Relayer;
use crate::session::Session;

pub fn run(session: &Session, args: &Prove) -> tacit::Result<Outcome> {
    let (Some(secret_path), Some(proof_path), Some(public_path)) =
        (&args.secret, &args.proof, &args.public)
    else {
        return run_batch(session, args, args.batch.as_deref().expect("clap requires it"));
    };
    let outputs = check_outputs(
        session,
        args,
        [secret_path, proof_path, public_path],
        ["--proof", "--public"],
    )?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let (relayer, subject, options) = with_relayer(args, load(args)?)?;
        Ok((args.program.secrets(&subject)?.read(secret_path)?, subject, options, relayer))
    });
    let (secret, subject, options, relayer) = loaded?;
    let (proven, prove_ms) = timed(|| prover(args, &subject, options.clone())?.prove(&secret));
    let (proof, public) = proven.map_err(|error| {
        blame(
            args,
            &subject,
            secret_path,
            with_signals(error, &subject, &args.statement.statement, &secret),
        )
    })?;
    drop(secret);
    let (statement, method) = (subject.statement().completed_by(&public)?, method(&proof));
    let context = args.context.bytes().unwrap_or_default();
    let (relayed, relay_ms) = timed(|| {
        relayer.map(|relayer| relayer.relay(&statement.to_string(), context, &public, &proof))
    });
    let (proof, job) =
        relayed.transpose()?.map_or((proof, None), |(proof, job)| (proof, Some(job)));
    let bytes = proof_file(&proof, proof_path);
    outputs.write(&[&bytes, public.to_json().as_bytes()])?;

    let name = args.statement.name(&statement);
    let mut outcome = Outcome::text(format!(
        "proved {name} with {method} in {} ms, after {} ms of loading\nwrote {} ({} bytes) and {}\n",
        figure(prove_ms),
        figure(load_ms),
        input::name(proof_path),
        count(bytes.len()),
        input::name(public_path),
    ));
    if let Some(job) = job {
        outcome.text += &format!("relayed in {} ms, as job {}\n", figure(relay_ms), job.id);
        outcome.add(json!({ "job": job.id, "relay_ms": rounded(relay_ms) }));
    }
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
        match &subject {
            Subject::ProvingKey(key) => outcome.add_proving_key(key),
            _ => outcome.add_cost(&statement.cost(&options)?),
        }
        outcome.add(json!({ "proof_bytes": bytes.len() }));
    }
    session.finish(outcome)
}

fn run_batch(session: &Session, args: &Prove, path: &Path) -> tacit::Result<Outcome> {
    input::check_one_stream([path, &args.statement.statement])?;
    let mut jobs = Jobs::open(session, path, &["secret", "proof", "public"], args.context.bytes())?;
    let subject = load(args)?;
    let (prover, secrets) =
        (prover(args, &subject, args.system.options())?, args.program.secrets(&subject)?);
    let load = |job: &Job| {
        let outputs = check_outputs(
            session,
            args,
            [&job.secret, &job.proof, &job.public],
            ["\"proof\"", "\"public\""],
        )?;
        Ok((outputs, secrets.read(&job.secret)?))
    };
    let mut tally = Tally::new(session, path);
    let ended = batch::write_all(&mut tally, || {
        let Some(group) = jobs.next(load)? else { return Ok(None) };
        let prove = |jobs: &[&(Job, (Outputs, tacit::Secret))]| {
            let jobs = jobs.iter().map(|(job, (_, secret))| {
                job.context
                    .as_deref()
                    .into_iter()
                    .fold(tacit::Job::new(secret), tacit::Job::context)
            });
            prover.prove_each(&Vec::from_iter(jobs))
        };
        Ok(Some(group.then(prove, |job, (outputs, _), proven| {
            let (proof, public) =
                proven.map_err(|error| blame(args, &subject, &job.secret, error))?;
            Ok((
                outputs,
                vec![proof_file(&proof, &job.proof).into_owned(), public.to_json().into_bytes()],
            ))
        })))
    });
    tally.finish("proved", false, ended)
}

fn load(args: &Prove) -> tacit::Result<Subject> {
    args.statement.load_subject("statement or a proving key")
}

fn with_relayer(
    args: &Prove,
    subject: Subject,
) -> tacit::Result<(Option<Relayer<'_>>, Subject, Options)> {
    let Some(url) = &args.relay.relay else { return Ok((None, subject, args.system.options())) };
    if let Some(other) = args
        .system
        .system
        .filter(|&system| system != System::Wrap && matches!(subject, Subject::Statement(_)))
    {
        let cause = format!("a relayer takes a statement's proof in wrap, not {other}");
        return Err(tacit_core::Error::input(cause)
            .with_help("leave out --system, or pass a groth16 proving key")
            .into());
    }
    let (relayer, subject, options) =
        Relayer::new(&args.relay, url, subject, args.system.options())?;
    Ok((Some(relayer), subject, options))
}

fn prover(args: &Prove, subject: &Subject, options: Options) -> tacit::Result<Prover> {
    let prover = subject.prover(&args.context.added_to(options, Options::context));
    prover.map_err(|error| blame(args, subject, &args.statement.statement, error))
}

fn check_outputs(
    session: &Session,
    args: &Prove,
    [secret, proof, public]: [&Path; 3],
    names: [&str; 2],
) -> tacit::Result<Outputs> {
    session.job_outputs(
        args.batch.is_some(),
        &[(names[0], Some(proof), Content::Proof), (names[1], Some(public), Content::PUBLIC)],
        &[
            ("the secret", Some(secret)),
            ("the statement", args.statement.file()),
            ("the batch", args.batch.as_deref()),
            ("--relay-key", args.relay.relay_key.as_deref()),
            ("--relay-token-file", args.relay.relay_token_file.as_deref()),
            args.program.input(),
        ],
    )
}

fn blame(args: &Prove, subject: &Subject, secret: &Path, error: Error) -> Error {
    match error.kind() {
        ErrorKind::Unsatisfied => error.in_file(input::name(secret)),
        ErrorKind::Input if !matches!(subject, Subject::Statement(_)) => {
            args.statement.blame(error)
        }
        _ => error,
    }
}
