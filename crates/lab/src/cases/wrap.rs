//! The parties to a wrapped proof. Each runs in its own process, and they share a folder.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tacit::{
    Claim, Options, Proof, Prover, ProvingKey, Public, System, Verifier, VerifyingKey, evm,
};
use tacit_core::{Error, hex};
use tacit_evm::abi::{Entry, Form};
use tacit_evm::machine;

use super::{Figures, Sampler, Samples, Subject, circuits, failed, measured, once};
use crate::timed;

/// Who does the work.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Party {
    /// Makes the relayer's key.
    Setup,
    /// Proves with no key. Its proof is also verified natively.
    Client,
    /// Loads the key and wraps the client's proof.
    Relayer,
    /// Checks a batch of this many plain Groth16 proofs on the EVM.
    Contract(usize),
}

impl Party {
    pub(super) fn run(
        self,
        case: &Sampler,
        subject: &Subject,
        folder: &Path,
    ) -> tacit::Result<Samples> {
        let (statement, secret) = subject.load()?;
        let options = Options::new().system(System::Wrap).context(b"benchmark");
        let [key_file, proof_file, public_file] =
            ["proving.key", "proof", "public"].map(|name| folder.join(name));
        let write = |path: &Path, bytes: &[u8]| {
            std::fs::write(path, bytes).map_err(|cause| failed(path, &cause))
        };
        let read = |path: &Path| std::fs::read(path).map_err(|cause| failed(path, &cause));
        match self {
            Self::Setup => circuits::set_up(subject, &options, &key_file),
            Self::Client => case.sample(|| {
                let ((proof, public), mut figures) =
                    measured("prove_ms", || Prover::new(&statement, &options)?.prove(&secret))?;
                let (verdict, verify_ms) =
                    timed(|| Verifier::new(&statement, &options)?.verify(&public, &proof));
                let (proof, public) = verdict.map(|()| (proof.as_bytes(), public.to_json()))?;
                write(&proof_file, proof).and(write(&public_file, public.as_bytes()))?;
                figures.extend([
                    ("verify_ms", verify_ms),
                    ("proof_bytes", proof.len() as f64),
                    ("sent_bytes", (proof.len() + public.len()) as f64),
                ]);
                Ok(figures)
            }),
            Self::Relayer => {
                case.sample(|| {
                    let proof = Proof::from_bytes(read(&proof_file)?)?;
                    let public = Public::read(&statement, &read(&public_file)?)?;
                    let (key, load_ms) = timed(|| ProvingKey::map(&key_file, &options));
                    let key = key?;
                    let (wrapped, mut figures) = measured("prove_ms", || {
                        Prover::relayer(&key, &options)?.wrap(Claim::new(&public, &proof))
                    })?;
                    let verifying_key = key.verifying_key();
                    let proof_bytes = wrapped.as_bytes().len() as f64;
                    let (verdict, verify_ms) = timed(|| {
                        Verifier::with_key(&verifying_key, &options)?.verify(&public, &wrapped)
                    });
                    figures.extend(verdict.and_then(|()| {
                        on_chain(&verifying_key, &[(&public, &wrapped)], &options)
                    })?);
                    figures.extend([
                        ("load_ms", load_ms),
                        ("verify_ms", verify_ms),
                        ("proof_bytes", proof_bytes),
                    ]);
                    Ok(figures)
                })
            }
            Self::Contract(proofs) => {
                let options = Options::new();
                let key = tacit::setup(&statement, &options)?;
                let proven = (0..proofs)
                    .map(|_| key.prove(&secret, &options))
                    .collect::<tacit::Result<Vec<_>>>()?;
                let claims = Vec::from_iter(proven.iter().map(|(proof, public)| (public, proof)));
                Ok(once(on_chain(&key.verifying_key(), &claims, &options)?))
            }
        }
    }
}

/// Runs another tool's contract on the same EVM as ours.
pub(crate) fn foreign_contract(folder: &Path) -> tacit::Result<Samples> {
    let [code, arguments] = ["code", "arguments"].map(|name| {
        let path = folder.join(name);
        let text = std::fs::read_to_string(&path).map_err(|cause| failed(&path, &cause))?;
        hex::bytes(&text)
            .map_err(|fault| Error::input(format!("the file {fault}")).in_file(path.display()))
    });
    match machine::call(
        &code?,
        &[
            &Entry { form: Form::Single, publics: 1, has_context: false }.selector()[..],
            &arguments?,
        ]
        .concat(),
    )? {
        machine::Call { verdict: Some(true), gas, execution_gas, .. } => {
            Ok(once(vec![("gas", gas as f64), ("execution_gas", execution_gas as f64)]))
        }
        _ => Err(Error::input("the contract does not accept its proof").into()),
    }
}

fn on_chain(
    key: &VerifyingKey,
    claims: &[(&Public, &Proof)],
    options: &Options,
) -> tacit::Result<Figures> {
    let gas = evm::verify(key, claims, options)?;
    let calldata = evm::calldata(key, claims, options)?;
    Ok(vec![
        ("gas", gas.transaction as f64),
        ("execution_gas", gas.execution as f64),
        ("sent_bytes", calldata.len() as f64),
    ])
}
