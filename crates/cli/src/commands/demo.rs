use serde_json::json;
use tacit::{Options, Public, Secret, Statement};
use tacit_core::Error;
use tacit_lab::cases::Subject;
use tacit_lab::compare::{Budget, Question};
use tacit_lab::format::{bytes, time};
use tacit_lab::timed;

use super::bench::{Status, settings, temporary_folder};
use crate::outcome::Outcome;
use crate::session::Session;
use tacit_lab::format::rounded;

const MESSAGE: &str = "The verifier learns that I know this, and nothing more.";
/// It leaves out the relayer.
const BUDGET: Budget = Budget { seconds: 2.0, megabytes: 500.0 };

pub fn run(session: &Session) -> tacit::Result<Outcome> {
    let (name, options) = (format!("sha256:{}", MESSAGE.len()), Options::new());
    let (statement, load_ms) = timed(|| Statement::built_in(&name));
    let statement = statement?;
    let secret = Secret::message(MESSAGE.as_bytes());
    let (proven, prove_ms) = timed(|| tacit::prove(&statement, &secret, &options));
    let (proof, public) = proven?;
    let (verdict, verify_ms) = timed(|| tacit::verify(&statement, &public, &proof, &options));
    let digest = verdict.map(|()| public.digest().unwrap_or_default())?;
    if tacit::verify(
        &statement,
        &Public::from_digest(&Vec::from_iter(digest.iter().map(|byte| byte ^ 1))),
        &proof,
        &options,
    )
    .is_ok()
    {
        return Err(
            Error::input("the verifier accepted another digest: do not use this build").into()
        );
    }
    let (mut outcome, digest) = (Outcome::default(), hex::encode(digest));
    outcome.add(json!({ "accepted": true, "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms), "verify_ms": rounded(verify_ms) }));
    outcome.add_cost(&statement.cost(&options)?);
    session.add_usage(&mut outcome)?;

    let folder = temporary_folder()?;
    let question = Question {
        name: &name,
        statement: &statement,
        subject: Subject::Given(name.clone().into(), Vec::new()),
        secret: MESSAGE.as_bytes(),
        budget: BUDGET,
    };
    let comparison = question.answer(&settings(folder.path(), 1)?, &Status::default());
    outcome.add(comparison.json());
    outcome.text = format!(
        "Claim:   I know {} bytes whose SHA-256 digest is\n         {digest}\n\
         Secret:  {MESSAGE:?}\n         The verifier gets the digest and the proof, and never sees this.\n\
         Proof:   {}, made in {}. It is accepted in {}, and rejected for another digest.\n\n\
         Try a file of your own:\n\n    \
         tacit prove sha256 --secret FILE --proof proof.bin --public public.json\n    \
         tacit verify sha256 --proof proof.bin --public public.json\n    \
         tacit compare sha256 --secret FILE\n\n\
         The same claim in each system, measured just now on {} kernels, with gas from an embedded EVM:\n\n{}",
        MESSAGE.len(),
        bytes(proof.as_bytes().len() as f64),
        time(prove_ms),
        time(verify_ms),
        tacit::kernels()?,
        comparison.small_table(),
    );
    Ok(outcome)
}
