use std::path::Path;

use serde_json::json;
use tacit::{Options, Subject, Verifier, VerifyingKey, evm};
use tacit_core::format::Format;
use tacit_lab::format::{count, rounded};
use tacit_lab::timed;

use crate::args::{Evm, EvmCall, StatementArgs};
use crate::batch::{Jobs, Tally};
use crate::claims::{self, Claim};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;
use crate::subject::Named;
use crate::{input, keys};

pub fn run(session: &Session, command: &Evm) -> tacit::Result<Outcome> {
    match command {
        Evm::Contract { key, out } => {
            let contract = ("--out", Some(&**out), Content::Of(Format::Contract));
            let outputs = session.outputs(&[contract], &[("the key", key.file())])?;
            let loaded = load_key(key)?;
            keys::check_partner(&key.statement, &loaded)?;
            let source = evm::contract(&loaded).map_err(|error| key.blame(error))?;
            outputs.write(&[source.as_bytes()])?;
            let mut outcome = Outcome::text(format!(
                "wrote {}, with the contract Groth16Verifier\n",
                input::name(out)
            ));
            outcome.add_origin(&loaded);
            outcome.add_verifying_key(&loaded);
            Ok(outcome)
        }
        Evm::Calldata(args) => calldata(session, args),
        Evm::Verify(args) => match &args.claims.batch {
            Some(path) => verify_batch(session, args, path),
            None => session.verdict(|outcome| verify(args, outcome)),
        },
    }
}

/// A batch gets a call for each transaction's worth of true proofs, since a false one would fail them all.
fn calldata(session: &Session, args: &EvmCall) -> tacit::Result<Outcome> {
    let (key, verifier, options) = load(args)?;
    let mut calls = Vec::new();
    let mut encode = |claims: &[tacit::Claim<'_>]| {
        calls.push(format!("0x{}", hex::encode(evm::calldata_of(&key, claims, &options)?)));
        Ok(())
    };
    let mut outcome = match &args.claims.batch {
        Some(path) => in_transactions(session, args, path, &verifier, encode)?,
        None => {
            let claims = args.claims.read(&verifier)?;
            encode(&Vec::from_iter(claims.iter().map(|claim| claim.under(None))))?;
            Outcome::default()
        }
    };
    outcome.lists.retain(|_| session.json);
    outcome.text = calls.iter().map(|call| format!("{call}\n")).collect();
    outcome.add(json!({ "system": key.system().to_string(), "calldata": calls.first().filter(|_| calls.len() == 1) }));
    outcome.add(json!({ "calls": args.claims.batch.as_ref().map(|_| &calls) }));
    Ok(outcome)
}

fn verify(args: &EvmCall, outcome: &mut Outcome) -> tacit::Result<()> {
    let (key, verifier, options) = load(args)?;
    let claims = args.claims.read(&verifier)?;
    let all = Vec::from_iter(claims.iter().map(|claim| claim.under(None)));
    let (gas, verify_ms) = timed(|| evm::verify_all(&key, &all, &options));
    if gas.is_err() {
        keys::check_partner(&args.key.statement, &key)?;
        // The contract says only that some proof is bad; the native verifier can say which.
        claims
            .iter()
            .zip(verifier.verify_each(&all))
            .try_for_each(|(claim, verdict)| claim.blame(verdict))?;
    }
    let gas = gas?;
    let [whole, execution, each] =
        [gas.transaction, gas.execution, gas.transaction / claims.len() as u64]
            .map(|gas| count(gas as usize));
    let each = if claims.len() > 1 { format!(", or {each} a proof") } else { String::new() };
    outcome.text = format!(
        "accepted on the EVM: {whole} gas for the transaction{each}; {execution} of it is execution\n"
    );
    outcome.add(
        json!({ "statement": args.key.name(key.statement()), "verify_ms": rounded(verify_ms) }),
    );
    outcome.add(json!({ "gas": gas.transaction, "execution_gas": gas.execution }));
    outcome.add_verifying_key(&key);
    outcome.add_context(args.context.bytes());
    claims::describe(outcome, key.statement(), &claims);
    outcome.add_origin(&key);
    Ok(())
}

fn verify_batch(session: &Session, args: &EvmCall, path: &Path) -> tacit::Result<Outcome> {
    let (key, verifier, options) = load(args)?;
    let (mut transactions, mut gas, mut execution) = (0, 0, 0);
    let mut outcome = in_transactions(session, args, path, &verifier, |claims| {
        let used = evm::verify_all(&key, claims, &options)?;
        transactions += 1;
        gas += used.transaction;
        execution += used.execution;
        Ok(())
    })?;
    outcome.add_fact("transactions", &count(transactions));
    outcome.add_fact("gas", &count(gas as usize));
    outcome.add(json!({ "transactions": transactions, "gas": gas, "execution_gas": execution }));
    outcome.add_origin(&key);
    outcome.add_verifying_key(&key);
    Ok(outcome)
}

/// Gives `send` the true claims among each transaction's worth of jobs.
fn in_transactions(
    session: &Session,
    args: &EvmCall,
    path: &Path,
    verifier: &Verifier,
    mut send: impl FnMut(&[tacit::Claim<'_>]) -> tacit::Result<()>,
) -> tacit::Result<Outcome> {
    let key = verifier.key().expect("it was made from a key");
    keys::check_partner(&args.key.statement, key)?;
    let jobs = Jobs::open(session, path, &["proof", "public"], args.context.bytes())?;
    let mut jobs = jobs.in_groups_of(evm::batch_size(key)?);
    let mut tally = Tally::new(session, path);
    let mut run = || {
        while let Some(group) = jobs.next(|job| Claim::read(verifier, &job.proof, &job.public))? {
            let keep = |_: &_, claim: Claim, verdict| claim.blame(verdict).and(Ok(claim));
            let checked = group.then(|jobs| verifier.verify_each(&claims::of_jobs(jobs)), keep);
            let sent = checked.then(
                |jobs| {
                    if jobs.is_empty() {
                        Vec::new()
                    } else {
                        vec![send(&claims::of_jobs(jobs)); jobs.len()]
                    }
                },
                keep,
            );
            tally.add(sent, |claim| Some(claim.accepted(key.statement())))?;
        }
        Ok(())
    };
    let ended = run();
    tally.finish("accepted", true, ended)
}

fn load(args: &EvmCall) -> tacit::Result<(VerifyingKey, Verifier, Options)> {
    args.claims.check(&[&args.key.statement])?;
    let key = load_key(&args.key)?;
    let options = args.context.added_to(Options::new(), Options::context);
    let verifier = Verifier::with_key(&key, &options)?;
    Ok((key, verifier, options))
}

fn load_key(args: &StatementArgs) -> tacit::Result<VerifyingKey> {
    match args.load()? {
        Named::Subject(Subject::VerifyingKey(key)) => Ok(key),
        Named::Subject(Subject::ProvingKey(key)) => Ok(key.verifying_key()),
        other => Err(args.blame(other.refusal("groth16 key").with_help("`tacit setup` makes one"))),
    }
}
