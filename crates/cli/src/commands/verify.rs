use serde_json::json;
use tacit::{Options, Statement, VerifyingKey};
use tacit_lab::format::figure;
use tacit_lab::timed;

use super::claims::{self, Claim};
use super::{Session, method, rounded};
use crate::args::Verify;
use crate::files;
use crate::outcome::Outcome;
use crate::statement::Subject;

pub fn run(session: &Session, args: &Verify) -> tacit::Result<Outcome> {
    session.verdict(|outcome| check(session, args, outcome))
}

fn check(session: &Session, args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    let options = args.context.added_to(args.system.options());
    outcome.add(json!({ "statement": files::name(&args.statement.statement) }));
    let (loaded, load_ms) = timed(|| load(args));
    let (statement, key, claims) = loaded?;
    let (verdict, verify_ms) = timed(|| verify_all(&statement, key.as_ref(), &claims, &options));

    let (statement, first) = (statement.completed_by(&claims[0].public)?, &claims[0]);
    let name = args.statement.name(&statement);
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
        let own = first
            .proof
            .profile()
            .into_iter()
            .fold(Options::new().system(first.proof.system()), Options::profile);
        match &key {
            Some(key) => outcome.add_verifying_key(key),
            None => statement.cost(&own).iter().for_each(|cost| outcome.add_cost(cost)),
        }
        outcome.add(
            json!({ "proof_bytes": claims.iter().map(|claim| claim.proof_bytes).sum::<usize>() }),
        );
    }
    verdict?;
    let what = match claims.len() {
        1 => format!("a {} proof of {name}", method(&first.proof)),
        many => format!("{many} proofs of {name}"),
    };
    outcome.text = format!(
        "accepted: {what}, checked in {} ms after {} ms of loading\n",
        figure(verify_ms),
        figure(load_ms)
    );
    Ok(())
}

fn verify_all(
    statement: &Statement,
    key: Option<&VerifyingKey>,
    claims: &[Claim<'_>],
    options: &Options,
) -> tacit::Result<()> {
    let batch = claims::pairs(claims);
    let together = || {
        key.map_or_else(
            || tacit::verify_batch(statement, &batch, options),
            |key| key.verify_batch(&batch, options),
        )
    };
    if claims.len() > 1 && together().is_ok() {
        return Ok(());
    }
    claims.iter().try_for_each(|claim @ Claim { public, proof, .. }| {
        claim.blame(key.map_or_else(
            || tacit::verify(statement, public, proof, options),
            |key| key.verify(public, proof, options),
        ))
    })
}

fn load(args: &Verify) -> tacit::Result<(Statement, Option<VerifyingKey>, Vec<Claim<'_>>)> {
    args.claims.check(&[&args.statement.statement])?;
    let (statement, key) = match args.statement.load()? {
        Subject::Statement(statement) => (statement, None),
        Subject::ProvingKey(key) => (key.statement().clone(), Some(key.verifying_key())),
        Subject::VerifyingKey(key) => (key.statement().clone(), Some(*key)),
        other => return Err(args.statement.blame(other.refusal("statement or a key"))),
    };
    let claims = args.claims.read(&statement, key.is_some())?;
    Ok((statement, key, claims))
}
