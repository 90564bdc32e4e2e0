use serde_json::json;
use tacit::{ErrorKind, Options, System};
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use super::claims::Claim;
use super::{Session, proof_file, rounded};
use crate::args::Wrap;
use crate::input;
use crate::outcome::Outcome;
use crate::output::Content;
use crate::statement::Subject;

pub fn run(session: &Session, args: &Wrap) -> tacit::Result<Outcome> {
    let outputs = session.outputs(
        &[("--out", Some(&args.out), Content::Proof)],
        &[
            ("the key", args.key.file()),
            ("--proof", Some(&args.proof)),
            ("--public", Some(&args.public)),
        ],
    )?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let key = match args.key.load()? {
            Subject::ProvingKey(key) => key,
            other => {
                let help = "`tacit setup STATEMENT --system wrap --out DIR` makes DIR/proving.key";
                return Err(args.key.blame(other.refusal("proving key").with_help(help)));
            }
        };
        Ok((
            Claim::read(key.statement(), &args.proof, &args.public, |system| {
                system == System::Wrap
            })?,
            key,
        ))
    });
    let (claim, key) = loaded?;
    let (wrapped, prove_ms) = timed(|| {
        key.wrap(
            &claim.public,
            &claim.proof,
            &args.context.added_to(Options::new(), Options::context),
        )
    });
    let wrapped = claim.blame(wrapped).map_err(|error| match error.kind() {
        ErrorKind::Input => args.key.blame(error),
        _ => error,
    })?;
    let bytes = proof_file(&wrapped, &args.out);
    outputs.write(&[&bytes])?;

    let name = args.key.name(key.statement());
    let mut outcome = Outcome::text(format!(
        "wrapped a proof of {name} in {} ms, after {} ms of loading\nwrote {} ({} bytes, from {})\n",
        figure(prove_ms),
        figure(load_ms),
        input::name(&args.out),
        count(bytes.len()),
        count(claim.proof_bytes),
    ));
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
        outcome.add_proving_key(&key);
        outcome.add(json!({ "proof_bytes": bytes.len() }));
        session.add_usage(&mut outcome)?;
    }
    Ok(outcome)
}
