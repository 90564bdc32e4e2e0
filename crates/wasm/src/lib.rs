//! Internal to Tacit, with no stable API: use the npm package.
//!
//! What the modules share. A call takes files as the command line does, and gives a list of files. It
//! throws `[kind, message, help]`.

#![cfg(target_arch = "wasm32")]

mod progress;

use js_sys::{Array, Uint8Array};
use tacit::{Cause, Error, ErrorKind, Options, Prover, Public, Secret, Statement, Verifier};
use wasm_bindgen::JsValue;
use zeroize::Zeroizing;

/// What a call gives to JavaScript.
pub type Answer = Result<Vec<Uint8Array>, JsValue>;

/// Runs `work`, reporting its progress. Its files are wiped here once they are copied out.
pub fn answer(work: impl FnOnce() -> tacit::Result<Vec<Vec<u8>>>) -> Answer {
    progress::follow();
    let files = work().map_err(|error| {
        let kind = match error.kind() {
            ErrorKind::Rejected => "rejected",
            ErrorKind::Unsatisfied => "unsatisfied",
            ErrorKind::Resources => "resources",
            _ => "input",
        };
        Array::of3(&kind.into(), &error.to_string().into(), &help(&error).into())
    })?;
    Ok(files.into_iter().map(|file| Uint8Array::from(&Zeroizing::new(file)[..])).collect())
}

/// The remedy in the package's own terms.
fn help(error: &Error) -> Option<&str> {
    Some(match error.cause() {
        Some(Cause::NeedsProvingKey(_)) => "pass a proving key as `key`; `tacit setup` makes one",
        Some(Cause::NeedsVerifyingKey) => {
            "pass the verifying key as `key`, in place of `statement`"
        }
        Some(Cause::NeedsWrapping) => "verify it against `statement`, or have a relayer wrap it",
        Some(Cause::NeedsWitness) => "pass the bytes of a .wtns file as `secret`",
        Some(Cause::UncontributedKey) | None => error.help()?,
        Some(_) => return None,
    })
}

/// Names the argument that a fault is in, as the command line names the file.
pub fn named<T>(name: &str, result: tacit::Result<T>) -> tacit::Result<T> {
    result.map_err(|error| error.in_file(name))
}

/// A built-in statement, or else the one in a file.
pub fn statement(
    name: Option<String>,
    file: &[u8],
    public_inputs: &[usize],
) -> tacit::Result<Statement> {
    let Some(name) = name else {
        return named("statement", Statement::from_bytes(file, public_inputs));
    };
    let statement = Statement::built_in(&name)?;
    statement.check_public_inputs(public_inputs).and(Ok(statement))
}

/// The options with these choices.
pub fn options(profile: Option<String>, context: Option<Vec<u8>>) -> tacit::Result<Options> {
    let options = profile
        .map(|name| name.parse())
        .transpose()?
        .into_iter()
        .fold(Options::new(), Options::profile);
    Ok(context.as_deref().into_iter().fold(options, Options::context))
}

/// The proof, the public file and, with `more`, other forms of the proof. It wipes the secret's file.
pub fn prove(
    prover: Prover,
    secret: Vec<u8>,
    more: fn(&tacit::Proof) -> Option<String>,
) -> tacit::Result<Vec<Vec<u8>>> {
    let secret = named("secret", Secret::read(prover.statement(), &Zeroizing::new(secret)))?;
    let (proof, public) = prover.prove(&secret)?;
    let files = [proof.as_bytes().to_vec(), public.to_json().into()];
    Ok(files.into_iter().chain(more(&proof).map(String::into_bytes)).collect())
}

/// No files, if the proof holds. A fault in the proof comes before one in its public file.
pub fn verify(verifier: Verifier, public: &[u8], proof: Vec<u8>) -> tacit::Result<Vec<Vec<u8>>> {
    let proof = named("proof", verifier.read_proof(proof))?;
    let public = named("public", Public::read(verifier.statement(), public))?;
    verifier.verify(&public, &proof).map(|()| Vec::new())
}

/// Exports `prove` and `verify` for a system that needs no key. It is a constant, so no other is linked.
#[macro_export]
macro_rules! export_system {
    ($system:expr) => {
        /// The proof and the public file.
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn prove(
            name: Option<String>,
            file: &[u8],
            public_inputs: &[usize],
            profile: Option<String>,
            context: Option<Vec<u8>>,
            secret: Vec<u8>,
        ) -> $crate::Answer {
            $crate::answer(|| {
                let statement = $crate::statement(name, file, public_inputs)?;
                let options = $crate::options(profile, context)?.system($system);
                $crate::prove(tacit::Prover::new(&statement, &options)?, secret, |_| None)
            })
        }

        /// Throws unless the proof holds.
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn verify(
            name: Option<String>,
            file: &[u8],
            public_inputs: &[usize],
            profile: Option<String>,
            context: Option<Vec<u8>>,
            values: &[u8],
            proof: Vec<u8>,
        ) -> $crate::Answer {
            $crate::answer(|| {
                let statement = $crate::statement(name, file, public_inputs)?;
                let options = $crate::options(profile, context)?.system($system);
                $crate::verify(tacit::Verifier::new(&statement, &options)?, values, proof)
            })
        }
    };
}
