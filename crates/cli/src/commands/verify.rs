use serde_json::json;
use tacit::{Options, Statement, VerifyingKey};
use tacit_lab::format::figure;
use tacit_lab::timed;

use super::claims::{self, Claim};
use super::{Session, method, rounded};
use crate::args::Verify;
use crate::outcome::Outcome;
use crate::statement::Subject;
use crate::{input, keys};

pub fn run(session: &Session, args: &Verify) -> tacit::Result<Outcome> {
    session.verdict(|outcome| check(session, args, outcome))
}

fn check(session: &Session, args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    let options = args.context.added_to(args.system.options(), Options::context);
    outcome.add(json!({ "statement": input::name(&args.statement.statement) }));
    let (loaded, load_ms) = timed(|| load(args));
    let (statement, key, claims) = loaded?;
    let (verdict, verify_ms) = timed(|| verify_all(&statement, key.as_ref(), &claims, &options));

    let first = &claims[0];
    let is_one_length = claims.iter().all(|claim| claim.public.length() == first.public.length());
    let completed = statement.completed_by(&first.public)?;
    let name = args.statement.name(if is_one_length { &completed } else { &statement });
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
        match &key {
            Some(key) => outcome.add_verifying_key(key),
            // Counting a statement's rows is work that no false proof should cause.
            None if verdict.is_ok() => add_weakest(outcome, &statement, &claims)?,
            None => outcome.add(json!({ "system": first.proof.system().to_string() })),
        }
        outcome.add(
            json!({ "proof_bytes": claims.iter().map(|claim| claim.proof_bytes).sum::<usize>() }),
        );
    }
    if let (Err(_), Some(key)) = (&verdict, &key) {
        keys::check_partner(&args.statement.statement, key)?;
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
    outcome.add_context(args.context.bytes());
    claims::describe(outcome, &statement, &claims)
}

/// A batch is as secure as its weakest proof.
fn add_weakest(
    outcome: &mut Outcome,
    statement: &Statement,
    claims: &[Claim<'_>],
) -> tacit::Result<()> {
    let weakest =
        claims.iter().min_by_key(|claim| claim.proof.security_bits()).expect("there is a proof");
    outcome.add_cost(
        &statement.completed_by(&weakest.public)?.cost(&claims::own_options(&weakest.proof))?,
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
