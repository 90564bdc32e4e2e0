use serde_json::json;
use tacit::{Options, Profile, Proof, Public, Secret, Statement, evm};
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
        let forged = tacit::verify(&statement, &another_digest(&public), &proof, &options);
        lines.push(line(&proof, [prove_ms, verify_ms], forged)?);
    }

    let (line, row, gas) = on_chain(&statement, &secret)?;
    lines.push(line);
    rows.push(row.fields);

    let digest = hex::encode(digest);
    outcome.text = format!(
        "Claim:   I know {} bytes whose SHA-256 digest is\n         {digest}\n\
         Secret:  {MESSAGE:?}\n         The verifier gets the digest and the proof, and never sees this.\n\n\
         {}\n\
         On Ethereum: a contract accepts the groth16 proof for {} gas, here on an embedded EVM.\n\n\
         Measured just now, on {} kernels. vole needs no setup and no key. Try a file of your own:\n\n    \
         tacit prove sha256 --secret FILE --proof proof.bin --public public.json\n    \
         tacit verify sha256 --proof proof.bin --public public.json\n",
        MESSAGE.len(),
        table(&lines),
        count(gas as usize),
        tacit::kernels()?,
    );
    outcome.add(json!({ "digest": digest, "rows": rows }));
    Ok(outcome)
}

/// The same claim in Groth16, checked by its contract: a line of the table, its fields and the gas.
fn on_chain(statement: &Statement, secret: &Secret) -> tacit::Result<(Vec<String>, Outcome, u64)> {
    let options = Options::new();
    let (key, setup_ms) = timed(|| tacit::setup(statement, &options));
    let key = key?;
    let (proven, prove_ms) = timed(|| key.prove(secret, &options));
    let ((proof, public), verifying_key) = (proven?, key.verifying_key());
    let (verdict, verify_ms) = timed(|| verifying_key.verify(&public, &proof, &options));
    let gas = verdict.and_then(|()| evm::verify(&verifying_key, &[(&public, &proof)], &options))?;
    let forged = evm::verify(&verifying_key, &[(&another_digest(&public), &proof)], &options);

    let mut row = Outcome::default();
    row.add(
        json!({ "accepted": true, "prove_ms": rounded(prove_ms), "verify_ms": rounded(verify_ms) }),
    );
    row.add(json!({ "setup_ms": rounded(setup_ms), "gas": gas.transaction, "execution_gas": gas.execution }));
    row.add_proving_key(&key);
    Ok((line(&proof, [prove_ms, verify_ms], forged.map(drop))?, row, gas.transaction))
}

fn another_digest(public: &Public) -> Public {
    Public::from_digest(&Vec::from_iter(
        public.digest().unwrap_or_default().iter().map(|byte| byte ^ 1),
    ))
}

/// A line of the table for an accepted proof, given its verdict under another digest.
fn line(proof: &Proof, times: [f64; 2], forged: tacit::Result<()>) -> tacit::Result<Vec<String>> {
    if forged.is_ok() {
        return Err(
            Error::input("the verifier accepted another digest: do not use this build").into()
        );
    }
    let [prove, verify] = times.map(|milliseconds| format!("{} ms", figure(milliseconds)));
    let size = format!("{} B", count(proof.as_bytes().len()));
    Ok(vec![method(proof), prove, verify, size, "accepted".to_owned(), "rejected".to_owned()])
}
