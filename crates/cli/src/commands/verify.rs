use serde_json::json;
use tacit::{ErrorKind, Options, Proof, Public, Statement};
use tacit_core::Error;
use tacit_lab::format::figure;
use tacit_lab::timed;

use super::{MAX_VALUES_BYTES, Session, method, rounded};
use crate::args::Verify;
use crate::files;
use crate::outcome::Outcome;

/// Above the largest proof that the limits allow.
const MAX_PROOF_BYTES: u64 = (1 << 31) + (1 << 20);

pub fn run(session: &Session, args: &Verify) -> tacit::Result<Outcome> {
    let mut outcome = Outcome::default();
    match check(session, args, &mut outcome) {
        Err(error) if error.kind() != ErrorKind::Rejected => return Err(error),
        verdict => {
            outcome.failure = verdict.err().map(|error| error.in_file(files::name(&args.proof)))
        }
    }
    if session.json {
        outcome.add(json!({ "accepted": outcome.failure.is_none() }));
        session.add_usage(&mut outcome)?;
    }
    Ok(outcome)
}

/// Fills in `outcome` as it goes, so that a rejection reports what was known by then.
fn check(session: &Session, args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    let options = args.context.added_to(args.system.options());
    outcome.add(json!({ "statement": files::name(&args.statement.statement) }));
    let (loaded, load_ms) = timed(|| load(args));
    let (statement, public, proof) = loaded?;
    let (verdict, verify_ms) = timed(|| tacit::verify(&statement, &public, &proof, &options));

    let name = args.statement.name(&statement);
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
        let as_made = proof
            .profile()
            .into_iter()
            .fold(Options::new().system(proof.system()), Options::profile);
        statement.cost(&as_made).iter().for_each(|cost| outcome.add_cost(cost));
        outcome.add(json!({ "proof_bytes": proof.as_bytes().len() }));
    }
    verdict?;
    outcome.text = format!(
        "accepted: a {} proof of {name}, checked in {} ms after {} ms of loading\n",
        method(&proof),
        figure(verify_ms),
        figure(load_ms),
    );
    Ok(())
}

fn load(args: &Verify) -> tacit::Result<(Statement, Public, Proof)> {
    files::check_inputs(&[&args.statement.statement, &args.public, &args.proof])?;
    let statement = args.statement.load()?;
    let in_public = |error: tacit::Error| error.in_file(files::name(&args.public));
    let public =
        Public::read(&statement, &files::read(&args.public, MAX_VALUES_BYTES, "public file")?)
            .map_err(in_public)?;
    let statement = statement.completed_by(&public).map_err(in_public)?;
    let mut bytes = files::read_up_to(&args.proof, MAX_PROOF_BYTES)?
        .ok_or_else(|| Error::rejected("the file is larger than any proof"))?;
    Ok((statement, public, Proof::from_bytes(std::mem::take(&mut *bytes))?))
}
