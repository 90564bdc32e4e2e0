use serde_json::json;
use tacit::{Options, Profile, Public, Secret, Statement};
use tacit_core::Error;
use tacit_lab::format::{count, figure, table};
use tacit_lab::timed;

use super::{Session, method, rounded};
use crate::outcome::Outcome;

const MESSAGE: &str = "The verifier learns that I know this, and nothing more.";

pub fn run(session: &Session) -> tacit::Result<Outcome> {
    let (statement, load_ms) = timed(|| Statement::built_in(&format!("sha256:{}", MESSAGE.len())));
    let (statement, secret) = (statement?, Secret::message(MESSAGE.as_bytes()));
    let mut outcome = Outcome::default();
    let mut lines = vec![
        ["system", "prove", "verify", "proof", "true digest", "another digest"]
            .map(String::from)
            .to_vec(),
    ];
    let (mut rows, mut digest) = (Vec::new(), Vec::new());

    for profile in [Profile::Fast, Profile::Small] {
        let options = Options::new().profile(profile);
        let (proven, prove_ms) = timed(|| tacit::prove(&statement, &secret, &options));
        let (proof, public) = proven?;
        let (verdict, verify_ms) = timed(|| tacit::verify(&statement, &public, &proof, &options));
        verdict?;

        let mut row = Outcome::default();
        row.add(json!({ "accepted": true, "prove_ms": rounded(prove_ms), "verify_ms": rounded(verify_ms) }));
        row.add_cost(&statement.cost(&options)?);
        if rows.is_empty() {
            outcome.add(json!({ "statement": statement.to_string(), "load_ms": rounded(load_ms) }));
            outcome.add(row.fields.clone().into());
            session.add_usage(&mut outcome)?;
        }
        rows.push(row.fields);

        digest = public.digest().unwrap_or_default().to_vec();
        let another: Vec<u8> = digest.iter().map(|byte| byte ^ 1).collect();
        if tacit::verify(&statement, &Public::from_digest(&another), &proof, &options).is_ok() {
            return Err(Error::input(
                "the verifier accepted another digest: do not use this build",
            )
            .into());
        }
        let [prove, verify] =
            [prove_ms, verify_ms].map(|milliseconds| format!("{} ms", figure(milliseconds)));
        let size = format!("{} B", count(proof.as_bytes().len()));
        lines.push(vec![
            method(&proof),
            prove,
            verify,
            size,
            "accepted".to_owned(),
            "rejected".to_owned(),
        ]);
    }

    let digest = hex::encode(digest);
    outcome.text = format!(
        "Claim:   I know {} bytes whose SHA-256 digest is\n         {digest}\n\
         Secret:  {MESSAGE:?}\n         The verifier gets the digest and the proof, and never sees this.\n\n\
         {}\n\
         Measured just now, on {} kernels, with no setup and no key. Try a file of your own:\n\n    \
         tacit prove sha256 --secret FILE --proof proof.bin --public public.json\n    \
         tacit verify sha256 --proof proof.bin --public public.json\n",
        MESSAGE.len(),
        table(&lines),
        tacit::kernels()?,
    );
    outcome.add(json!({ "digest": digest, "rows": rows }));
    Ok(outcome)
}
