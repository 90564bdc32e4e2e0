use serde_json::json;
use tacit::{ErrorKind, Options};
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use super::{Session, method, proof_file, read_secret, rounded};
use crate::args::Prove;
use crate::input;
use crate::outcome::Outcome;
use crate::output::Content;
use crate::statement::Subject;

pub fn run(session: &Session, args: &Prove) -> tacit::Result<Outcome> {
    let options = args.context.added_to(args.system.options(), Options::context);
    let outputs = session.outputs(
        &[
            ("--proof", Some(&args.proof), Content::Proof),
            ("--public", Some(&args.public), Content::PUBLIC),
        ],
        &[("the secret", Some(&args.secret)), ("the statement", args.statement.file())],
    )?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let (statement, key) = match args.statement.load()? {
            Subject::Statement(statement) => (statement, None),
            Subject::ProvingKey(key) => (key.statement().clone(), Some(key)),
            other => return Err(args.statement.blame(other.refusal("statement or a proving key"))),
        };
        Ok((read_secret(&statement, &args.secret)?, statement, key))
    });
    let (secret, statement, key) = loaded?;
    let (proven, prove_ms) = timed(|| match &key {
        Some(key) => key.prove(&secret, &options),
        None => tacit::prove(&statement, &secret, &options),
    });
    let (proof, public) = proven.map_err(|error| match error.kind() {
        ErrorKind::Unsatisfied => error.in_file(input::name(&args.secret)),
        ErrorKind::Input if key.is_some() => args.statement.blame(error),
        _ => error,
    })?;
    let bytes = proof_file(&proof, &args.proof);
    outputs.write(&[&bytes, public.to_json().as_bytes()])?;

    let statement = statement.completed_by(&public)?;
    let name = args.statement.name(&statement);
    let mut outcome = Outcome::text(format!(
        "proved {name} with {} in {} ms, after {} ms of loading\nwrote {} ({} bytes) and {}\n",
        method(&proof),
        figure(prove_ms),
        figure(load_ms),
        input::name(&args.proof),
        count(bytes.len()),
        input::name(&args.public),
    ));
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
        match &key {
            Some(key) => outcome.add_proving_key(key),
            None => outcome.add_cost(&statement.cost(&options)?),
        }
        outcome.add(json!({ "proof_bytes": bytes.len() }));
        session.add_usage(&mut outcome)?;
    }
    Ok(outcome)
}
