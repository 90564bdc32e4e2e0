//! Secrets and proofs, as the proving commands read and write them.

use std::borrow::Cow;
use std::path::Path;

use tacit::{Proof, Secret, Statement};
use zeroize::Zeroizing;

use crate::input::{self, Input};

pub fn read_secret_file(statement: &Statement, path: &Path) -> tacit::Result<Zeroizing<Vec<u8>>> {
    let mut file = Input::open_secret(path, "secret")?;
    if statement.input_bits() != [0] {
        file = file.not_empty_stream("secret")?;
    }
    Ok(file.read(Secret::max_file_bytes(statement), "secret")?)
}

pub fn read_secret(statement: &Statement, path: &Path) -> tacit::Result<Secret> {
    let file = read_secret_file(statement, path)?;
    Secret::read(statement, &file).map_err(|error| error.in_file(input::name(path)))
}

/// The bytes of `proof` for a file called `path`: snarkjs's JSON, if it asks for that and there is one.
pub fn proof_file<'a>(proof: &'a Proof, path: &Path) -> Cow<'a, [u8]> {
    let wants_json =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let json = wants_json.then(|| proof.to_json()).flatten();
    json.map_or(proof.as_bytes().into(), |json| json.into_bytes().into())
}

/// A proof's system, with its profile.
pub fn method(proof: &Proof) -> String {
    let system = proof.system();
    proof.profile().map_or(system.to_string(), |profile| format!("{system} ({profile})"))
}
