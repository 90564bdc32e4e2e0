//! Internal to Tacit, with no stable API: use the npm package.
//!
//! What the modules share. A call takes files as the command line does, and gives a list of files. It
//! throws `[kind, message, help]`.

#![cfg(target_arch = "wasm32")]

mod progress;

use js_sys::{Array, Uint8Array};
use tacit::{ErrorKind, Options, Proof, Public, Secret, Statement, System};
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
        Array::of3(&kind.into(), &error.to_string().into(), &error.help().into())
    })?;
    Ok(files.into_iter().map(|file| Uint8Array::from(&Zeroizing::new(file)[..])).collect())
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
    match name {
        None if !file.starts_with(b"r1cs") => {
            named("statement", Statement::from_bristol(file, public_inputs))
        }
        _ if !public_inputs.is_empty() => {
            Err(tacit_core::Error::input("publicInputs is for Bristol files").into())
        }
        None => named("statement", Statement::from_r1cs(file)),
        Some(name) => Statement::built_in(&name),
    }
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

/// Reads a secret, and wipes its file.
pub fn secret(statement: &Statement, file: Vec<u8>) -> tacit::Result<Secret> {
    named("secret", Secret::read(statement, &Zeroizing::new(file)))
}

/// Reads a public file. A fault in its proof comes first.
pub fn claim(
    statement: &Statement,
    public: &[u8],
    proof: tacit::Result<Proof>,
) -> tacit::Result<(Public, Proof)> {
    let proof = named("proof", proof)?;
    Ok((named("public", Public::read(statement, public))?, proof))
}

/// The proof and the public file. With a constant `system`, no other is linked.
#[inline(always)]
pub fn prove(
    system: System,
    statement: &Statement,
    file: Vec<u8>,
    options: Options,
) -> tacit::Result<Vec<Vec<u8>>> {
    let (proof, public) =
        tacit::prove(statement, &secret(statement, file)?, &options.system(system))?;
    Ok(vec![proof.as_bytes().to_vec(), public.to_json().into()])
}

/// No files, if the proof holds.
#[inline(always)]
pub fn verify(
    system: System,
    statement: &Statement,
    public: &[u8],
    proof: Vec<u8>,
    options: Options,
) -> tacit::Result<Vec<Vec<u8>>> {
    let (public, proof) = claim(statement, public, Proof::__of_no_curve(proof))?;
    tacit::verify(statement, &public, &proof, &options.system(system)).map(|()| Vec::new())
}

/// Exports `prove` and `verify` for a system that needs no key.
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
                $crate::prove(
                    $system,
                    &$crate::statement(name, file, public_inputs)?,
                    secret,
                    $crate::options(profile, context)?,
                )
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
                $crate::verify(
                    $system,
                    &$crate::statement(name, file, public_inputs)?,
                    values,
                    proof,
                    $crate::options(profile, context)?,
                )
            })
        }
    };
}
