use serde_json::json;
use tacit::Secret;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use super::{MAX_VALUES_BYTES, Session, method, rounded};
use crate::args::Prove;
use crate::files;
use crate::outcome::Outcome;

pub fn run(session: &Session, args: &Prove) -> tacit::Result<Outcome> {
    let options = args.context.added_to(args.system.options());
    files::check_inputs(&[&args.statement.statement, &args.secret])?;
    let mut inputs = vec![("the secret", &*args.secret)];
    inputs.extend(
        args.statement.statement.is_file().then_some(("the statement", &*args.statement.statement)),
    );
    files::check_outputs(&[("--proof", &args.proof), ("--public", &args.public)], &inputs)?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let statement = args.statement.load()?;
        let file = files::read_secret(&args.secret, MAX_VALUES_BYTES, "secret")?;
        let secret = Secret::read(&statement, &file)
            .map_err(|error| error.in_file(files::name(&args.secret)))?;
        Ok((statement, secret))
    });
    let (statement, secret) = loaded?;
    let (proven, prove_ms) = timed(|| tacit::prove(&statement, &secret, &options));
    let (proof, public) = proven?;
    files::write_all(&[
        (&args.proof, proof.as_bytes()),
        (&args.public, public.to_json().as_bytes()),
    ])?;

    let statement = statement.completed_by(&public)?;
    let name = args.statement.name(&statement);
    let mut outcome = Outcome::text(format!(
        "proved {name} with {} in {} ms, after {} ms of loading\nwrote {} ({} bytes) and {}\n",
        method(&proof),
        figure(prove_ms),
        figure(load_ms),
        args.proof.display(),
        count(proof.as_bytes().len()),
        args.public.display(),
    ));
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
        outcome.add_cost(&statement.cost(&options)?);
        session.add_usage(&mut outcome)?;
    }
    Ok(outcome)
}
