use serde_json::json;
use tacit::ErrorKind;
use tacit::range::{self, Commitment, Interval, Opening, Options, System};
use tacit_core::Error;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use super::claims::{blame_rejection, read_proof};
use super::{MAX_VALUES_BYTES, Session, rounded};
use crate::args::{Range, RangeArgs, RangeProve, RangeVerify};
use crate::files::{self, Output};
use crate::outcome::Outcome;

pub fn run(session: &Session, command: &Range) -> tacit::Result<Outcome> {
    match command {
        Range::Prove(args) => prove(session, args),
        Range::Verify(args) => session.verdict(|outcome| verify(args, outcome)),
    }
}

fn prove(session: &Session, args: &RangeProve) -> tacit::Result<Outcome> {
    let (interval, options) = args.range.parse()?;
    let outputs = files::present([
        ("--proof", Some(&args.proof)),
        ("--public", Some(&args.public)),
        ("--openings", args.openings.as_ref()),
    ]);
    files::check_outputs(&outputs, &[("the secret", &args.secret)])?;

    let in_secret = |error: tacit::Error| error.in_file(files::name(&args.secret));
    let (openings, load_ms) = timed(|| {
        Opening::read_all(&files::read_secret(&args.secret, MAX_VALUES_BYTES, "secret")?)
            .map_err(in_secret)
    });
    let openings = openings?;
    let (proven, prove_ms) = timed(|| range::prove(&interval, &openings, &options));
    let (proof, commitments) = proven.map_err(|error| {
        if error.kind() == ErrorKind::Resources { error } else { in_secret(error) }
    })?;

    let (public, secret) = (
        Commitment::all_to_json(&commitments),
        args.openings.as_ref().map(|path| (path, Zeroizing::new(Opening::all_to_json(&openings)))),
    );
    let mut files =
        Vec::from_iter(secret.iter().map(|(path, text)| Output::secret(path, text.as_bytes())));
    files.extend([
        Output::public(&args.proof, &proof),
        Output::public(&args.public, public.as_bytes()),
    ]);
    files::write_all(&files)?;

    let (system, statement) = (System::of(&proof)?, statement(commitments.len(), &interval));
    let mut outcome = Outcome::text(format!(
        "proved {statement} with {system} in {} ms\nwrote {} ({} bytes) and {}\n",
        figure(prove_ms),
        args.proof.display(),
        count(proof.len()),
        Vec::from_iter(outputs[1..].iter().map(|(_, path)| path.display().to_string()))
            .join(" and "),
    ));
    outcome.add_argument(&system.to_string(), &statement, proof.len(), system.security_bits());
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    session.finish(outcome)
}

fn verify(args: &RangeVerify, outcome: &mut Outcome) -> tacit::Result<()> {
    let (interval, options) = args.range.parse()?;
    args.claims.check(&[])?;
    let (loaded, load_ms) = timed(|| {
        let claims = args.claims.proof.iter().zip(&args.claims.public).map(|(proof, public)| {
            let (proof, file) =
                (read_proof(proof)?, files::read(public, MAX_VALUES_BYTES, "public file")?);
            Ok((
                Commitment::read_all(&file).map_err(|error| error.in_file(files::name(public)))?,
                proof,
            ))
        });
        claims.collect::<tacit::Result<Vec<_>>>()
    });
    let loaded = loaded?;
    let batch =
        Vec::from_iter(loaded.iter().map(|(commitments, proof)| (&commitments[..], &proof[..])));
    let (verdict, verify_ms) = timed(|| range::verify_batch(&interval, &batch, &options));

    let statement =
        statement(batch.iter().map(|(commitments, _)| commitments.len()).sum(), &interval);
    let weakest = batch
        .iter()
        .filter_map(|(_, proof)| System::of(proof).ok())
        .min_by_key(|system| system.security_bits());
    weakest.inspect(|system| {
        outcome.add_argument(
            &system.to_string(),
            &statement,
            batch.iter().map(|(_, proof)| proof.len()).sum(),
            system.security_bits(),
        )
    });
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    if verdict.is_err() && batch.len() > 1 {
        for (&(commitments, proof), path) in batch.iter().zip(&args.claims.proof) {
            blame_rejection(path, range::verify(&interval, commitments, proof, &options))?;
        }
    }
    blame_rejection(&args.claims.proof[0], verdict).map_err(|error| match error.kind() {
        ErrorKind::Rejected => Error::rejected(error)
            .with_help(format!(
                "a proof holds only for the prover's interval and context; this is {interval}"
            ))
            .into(),
        _ => error,
    })?;
    outcome.text = format!("accepted: {statement}, checked in {} ms\n", figure(verify_ms));
    Ok(())
}

fn statement(values: usize, interval: &Interval) -> String {
    format!("{} value{} in {interval}", count(values), if values == 1 { "" } else { "s" })
}

impl RangeArgs {
    fn parse(&self) -> tacit::Result<(Interval, Options)> {
        let interval = match (self.bits, self.min, self.max) {
            (Some(bits), None, None) => Interval::bits(bits)?,
            (None, Some(minimum), Some(maximum)) => Interval::new(minimum, maximum)?,
            _ => {
                return Err(
                    Error::input("give either --bits N, or both --min A and --max B").into()
                );
            }
        };
        Ok((
            interval,
            self.system
                .into_iter()
                .fold(Options::new().context(self.context.bytes()), Options::system),
        ))
    }
}
