use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::{ErrorKind, Options, Proof, Public, Statement, VerifyingKey};
use tacit_core::Error;
use tacit_lab::format::figure;
use tacit_lab::timed;

use super::{MAX_VALUES_BYTES, Session, method, rounded};
use crate::args::Verify;
use crate::files;
use crate::outcome::Outcome;
use crate::statement::Subject;

/// Above the largest proof that the limits allow.
const MAX_PROOF_BYTES: u64 = (1 << 31) + (1 << 20);

struct Claim<'a> {
    public: Public,
    proof: Proof,
    proof_file: &'a Path,
    proof_bytes: usize,
}

pub fn run(session: &Session, args: &Verify) -> tacit::Result<Outcome> {
    let mut outcome = Outcome::default();
    match check(session, args, &mut outcome) {
        Err(error) if error.kind() != ErrorKind::Rejected => return Err(error),
        verdict => outcome.failure = verdict.err(),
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
    let (statement, key, claims) = loaded?;
    let (verdict, verify_ms) = timed(|| verify_all(&statement, key.as_ref(), &claims, &options));

    let (statement, first) = (statement.completed_by(&claims[0].public)?, &claims[0]);
    let name = args.statement.name(&statement);
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
        match (&key, first.proof.profile()) {
            (Some(key), _) => outcome.add_verifying_key(key),
            (None, Some(profile)) => statement
                .cost(&Options::new().profile(profile))
                .iter()
                .for_each(|cost| outcome.add_cost(cost)),
            (None, None) => {}
        }
        outcome.add(
            json!({ "proof_bytes": claims.iter().map(|claim| claim.proof_bytes).sum::<usize>() }),
        );
    }
    verdict?;
    let what = match claims.len() {
        1 => format!("a {} proof of {name}", method(&first.proof)),
        many => format!("{many} proofs of {}", args.statement.name(&statement)),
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
    let batch: Vec<_> = claims.iter().map(|claim| (&claim.public, &claim.proof)).collect();
    if batch.len() > 1 && key.is_some_and(|key| key.verify_batch(&batch, options).is_ok()) {
        return Ok(());
    }
    claims.iter().try_for_each(|Claim { public, proof, proof_file, .. }| {
        let verdict = key.map_or_else(
            || tacit::verify(statement, public, proof, options),
            |key| key.verify(public, proof, options),
        );
        verdict.map_err(|error| {
            if error.kind() == ErrorKind::Rejected {
                error.in_file(files::name(proof_file))
            } else {
                error
            }
        })
    })
}

fn load(args: &Verify) -> tacit::Result<(Statement, Option<VerifyingKey>, Vec<Claim<'_>>)> {
    if args.proof.len() != args.public.len() {
        return Err(Error::input("give one --public for each --proof").into());
    }
    let paths = [&args.statement.statement].into_iter().chain(&args.proof).chain(&args.public);
    files::check_inputs(&Vec::from_iter(paths.map(PathBuf::as_path)))?;
    let (statement, key) = match args.statement.load()? {
        Subject::Statement(statement) => (statement, None),
        Subject::ProvingKey(key) => (key.statement().clone(), Some(key.verifying_key())),
        Subject::VerifyingKey(key) => (key.statement().clone(), Some(*key)),
        other => return Err(args.statement.blame(other.refusal("statement or a key"))),
    };

    let claims = args.proof.iter().zip(&args.public).map(|(proof_file, public_file)| {
        let bytes = files::read_up_to(proof_file, MAX_PROOF_BYTES)?;
        let mut bytes = bytes.ok_or_else(|| {
            Error::rejected("the file is larger than any proof").in_file(files::name(proof_file))
        })?;
        let public =
            Public::read(&statement, &files::read(public_file, MAX_VALUES_BYTES, "public file")?);
        let public = public.and_then(|public| statement.completed_by(&public).and(Ok(public)));
        let proof_bytes = bytes.len();
        let proof = Proof::from_bytes(std::mem::take(&mut *bytes))
            .map_err(|error| error.in_file(files::name(proof_file)));

        // A proof for another verifier has a public file for it too, and is the better thing to name.
        let public = match (public, &proof, &key) {
            (Err(_), Ok(proof), Some(_)) if proof.system() != tacit::System::Groth16 => {
                Public::from_elements(&[])
            }
            (public, ..) => public.map_err(|error| error.in_file(files::name(public_file)))?,
        };
        Ok(Claim { public, proof: proof?, proof_file, proof_bytes })
    });
    let claims = claims.collect::<tacit::Result<_>>()?;
    Ok((statement, key, claims))
}
