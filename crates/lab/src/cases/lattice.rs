//! Proofs about Ring-LWE ciphertexts, at the study's parameters.

use tacit::lattice::{Options, Parameters, SecretKey};

use super::commands::Commands;
use crate::cases::{Sampler, Samples, message};
use crate::phases::Phases;
use crate::timed;

const MESSAGE_BYTES: usize = 128;

/// Proving includes the encryption.
pub(crate) fn prove(
    case: &Sampler,
    curve: &str,
    protocol: &str,
    count: usize,
) -> tacit::Result<Samples> {
    let key = SecretKey::generate(Parameters::insecure(1024, 8191, 4)?)?.public_key();
    let phases = Phases::follow();
    let options =
        Options::new().insecure_parameters().curve(curve.parse()?).protocol(protocol.parse()?);
    let messages = vec![message(MESSAGE_BYTES); count];
    case.sample(|| {
        let (encrypted, prove_ms) = timed(|| key.encrypt(&messages, &options));
        let (ciphertexts, proof) = encrypted?;
        let proving = phases.figures("prove");
        let (verdict, verify_ms) = timed(|| key.verify(&ciphertexts, &proof, &options));
        let sent = proof.len() + count * ciphertexts[0].to_bytes().len();
        let totals = [
            ("prove_ms", prove_ms),
            ("verify_ms", verify_ms),
            ("proof_bytes", proof.len() as f64),
            ("sent_bytes", sent as f64),
        ];
        verdict.map(|()| {
            [
                totals.map(|(name, value)| (name.to_owned(), value)).to_vec(),
                proving,
                phases.figures("verify"),
            ]
            .concat()
        })
    })
}

/// The whole commands.
pub(crate) fn commands(
    case: &Sampler,
    curve: &str,
    protocol: &str,
    is_cold: bool,
) -> tacit::Result<Samples> {
    let commands = Commands::new(case.threads, is_cold)?;
    commands.write("message", &message(MESSAGE_BYTES))?;
    commands.time("lattice keygen --secret-key secret --public-key key --modulus 8191 --bound 4 --insecure-parameters")?;
    let shared = format!("--public-key key --proof proof --curve {curve} --protocol {protocol}");
    case.sample(|| {
        Ok(vec![
            (
                "prove_ms",
                commands.time(&format!(
                    "lattice encrypt --insecure-parameters --message message --out out {shared}"
                ))?,
            ),
            ("verify_ms", commands.time(&format!("lattice verify --in out {shared}"))?),
        ])
    })
}
