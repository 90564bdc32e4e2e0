//! Proofs and their public files, as the verifying commands read them.

use std::path::{Path, PathBuf};

use tacit::{ErrorKind, Proof, Public, Statement, System};
use tacit_core::Error;

use super::MAX_VALUES_BYTES;
use crate::args::ClaimArgs;
use crate::files;

/// Above the largest proof that the limits allow.
const MAX_PROOF_BYTES: u64 = (1 << 31) + (1 << 20);

pub struct Claim<'a> {
    pub public: Public,
    pub proof: Proof,
    pub proof_bytes: usize,
    proof_file: &'a Path,
}

impl<'a> Claim<'a> {
    /// Reads a proof and its public file. `is_expected` tells the systems whose proofs can be used.
    pub fn read(
        statement: &Statement,
        proof_file: &'a Path,
        public_file: &Path,
        is_expected: impl Fn(System) -> bool,
    ) -> tacit::Result<Self> {
        let bytes = read_proof(proof_file)?;
        let public =
            Public::read(statement, &files::read(public_file, MAX_VALUES_BYTES, "public file")?);
        let public = public.and_then(|public| statement.completed_by(&public).and(Ok(public)));
        let proof_bytes = bytes.len();
        let proof =
            Proof::from_bytes(bytes).map_err(|error| error.in_file(files::name(proof_file)));

        // A proof for another verifier has a public file for it too, and is the better thing to name.
        let public = match (public, &proof) {
            (Err(_), Ok(proof)) if !is_expected(proof.system()) => Public::from_elements(&[]),
            (public, _) => public.map_err(|error| error.in_file(files::name(public_file)))?,
        };
        Ok(Self { public, proof: proof?, proof_bytes, proof_file })
    }

    /// Names the proof's file in a rejection.
    pub fn blame<T>(&self, verdict: tacit::Result<T>) -> tacit::Result<T> {
        blame_rejection(self.proof_file, verdict)
    }
}

/// A proof's bytes.
pub fn read_proof(path: &Path) -> tacit::Result<Vec<u8>> {
    let too_large =
        || Error::rejected("the file is larger than any proof").in_file(files::name(path));
    Ok(std::mem::take(&mut *files::read_up_to(path, MAX_PROOF_BYTES)?.ok_or_else(too_large)?))
}

/// Names the proof's file in a rejection.
pub fn blame_rejection<T>(proof_file: &Path, verdict: tacit::Result<T>) -> tacit::Result<T> {
    verdict.map_err(|error| match error.kind() {
        ErrorKind::Rejected => error.in_file(files::name(proof_file)),
        _ => error,
    })
}

/// For a file that the prover made, whose faults are rejections as those of its proof are.
pub fn rejected_if_malformed<T>(path: &Path, parsed: tacit::Result<T>) -> tacit::Result<T> {
    parsed.map_err(|error| {
        let error =
            if error.kind() == ErrorKind::Input { Error::rejected(error).into() } else { error };
        error.in_file(files::name(path))
    })
}

pub fn pairs<'a>(claims: &'a [Claim<'_>]) -> Vec<(&'a Public, &'a Proof)> {
    claims.iter().map(|claim| (&claim.public, &claim.proof)).collect()
}

impl ClaimArgs {
    /// Checks what can be checked before any file is read.
    pub fn check(&self, other_inputs: &[&PathBuf]) -> tacit::Result<()> {
        if self.proof.len() != self.public.len() {
            return Err(Error::input("give one --public for each --proof").into());
        }
        let paths = other_inputs.iter().copied().chain(&self.proof).chain(&self.public);
        Ok(files::check_inputs(&Vec::from_iter(paths.map(PathBuf::as_path)))?)
    }

    pub fn read(&self, statement: &Statement, is_for_a_key: bool) -> tacit::Result<Vec<Claim<'_>>> {
        let is_expected =
            |system| !is_for_a_key || matches!(system, System::Groth16 | System::HonkKzg);
        let files = self.proof.iter().zip(&self.public);
        files.map(|(proof, public)| Claim::read(statement, proof, public, is_expected)).collect()
    }
}
