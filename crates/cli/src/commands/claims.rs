//! Proofs and their public files, as the verifying commands read them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tacit::{ErrorKind, Options, Proof, Public, Statement, System};
use tacit_core::Error;
use tacit_lab::format::count;

use crate::args::ClaimArgs;
use crate::input::{self, Input, SMALL_BYTES};
use crate::outcome::Outcome;

/// A verdict's text has so many values of a proof, and so many digits of each. Its JSON has all.
const VALUES_SHOWN: usize = 300;
const DIGITS_SHOWN: usize = 2048;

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
        let file = Input::open(proof_file)?;
        let public = input::read(public_file, Public::max_file_bytes(statement), "public file")?;
        let public = Public::read(statement, &public);
        let public = public.and_then(|public| statement.completed_by(&public).and(Ok(public)));
        let expected = public.as_ref().ok().filter(|_| !file.is_small()).and_then(|public| {
            long_proof_bytes(&statement.completed_by(public).ok()?, file.start(), &is_expected)
        });
        let bytes = read_proof_from(file, expected.unwrap_or(0).max(SMALL_BYTES));
        let bytes = match (bytes, &public) {
            (Err(_), Err(error)) => return Err(error.clone().in_file(input::name(public_file))),
            (bytes, _) => bytes?,
        };
        let proof_bytes = bytes.len();
        let proof =
            Proof::from_bytes(bytes).map_err(|error| error.in_file(input::name(proof_file)));

        // A proof for another verifier has a public file for it too, and is the better thing to name.
        let public = match (public, &proof) {
            (Err(_), Ok(proof)) if !is_expected(proof.system()) => Public::from_elements(&[]),
            (public, _) => public.map_err(|error| error.in_file(input::name(public_file)))?,
        };
        Ok(Self { public, proof: proof?, proof_bytes, proof_file })
    }

    /// Names the proof's file in a rejection.
    pub fn blame<T>(&self, verdict: tacit::Result<T>) -> tacit::Result<T> {
        blame_rejection(self.proof_file, verdict)
    }
}

/// The length of the proof that starts with `start`, if its system's proofs grow with their statement.
fn long_proof_bytes(
    statement: &Statement,
    start: &[u8],
    is_expected: impl Fn(System) -> bool,
) -> Option<u64> {
    let proof = Proof::from_bytes(start).ok()?;
    let grows =
        matches!(proof.system(), System::Vole | System::Wrap) && is_expected(proof.system());
    grows.then(|| statement.cost(&own_options(&proof)).ok())?.map(|cost| cost.proof_bytes as u64)
}

/// The system and profile of `proof`.
pub fn own_options(proof: &Proof) -> Options {
    proof.profile().into_iter().fold(Options::new().system(proof.system()), Options::profile)
}

/// The bytes of a proof or signature that does not grow with its statement.
pub fn read_proof(path: &Path) -> tacit::Result<Vec<u8>> {
    read_proof_from(Input::open(path)?, SMALL_BYTES)
}

fn read_proof_from(file: Input, limit: u64) -> tacit::Result<Vec<u8>> {
    let is_too_long = file.size().map_or(limit == SMALL_BYTES, |size| size > limit);
    let bytes = file.read(limit, "proof");
    Ok(std::mem::take(
        &mut *bytes.map_err(|error| if is_too_long { error.into_rejection() } else { error })?,
    ))
}

/// Says what was accepted: each proof's public values and, for a hash, its length.
pub fn describe(
    outcome: &mut Outcome,
    statement: &Statement,
    claims: &[Claim<'_>],
) -> tacit::Result<()> {
    let mut described = Vec::new();
    for claim in claims {
        let public: Value = serde_json::from_str(&claim.public.to_json()).expect("we wrote it");
        let length =
            claim.public.digest().and(statement.completed_by(&claim.public)?.input_bits().pop());
        let length = length.map(|bits| bits / 8);
        if claims.len() > 1 {
            outcome.text +=
                &format!("{}, in {}\n", input::name(claim.proof_file), claim.proof.system());
        }
        add_values(outcome, &public);
        length.inspect(|&length| outcome.add_fact("length", &format!("{} bytes", count(length))));
        described.push(json!({ "system": claim.proof.system().to_string(), "public": public, "length": length }));
    }
    if let [only] = &described[..] {
        outcome.add(json!({ "public": only["public"], "length": only["length"] }));
    }
    outcome.add(json!({ "claims": described }));
    Ok(())
}

/// Adds a line for each value of a public file.
pub fn add_values(outcome: &mut Outcome, public: &Value) {
    let lists = [
        ("public value", public),
        ("input", &public["inputs"]),
        ("output", &public["outputs"]),
        ("commitment", &public["commitments"]),
    ];
    let listed = lists.into_iter().flat_map(|(label, list)| {
        let values = list.as_array().into_iter().flatten().enumerate();
        values.filter_map(move |(index, value)| Some((format!("{label} {index}"), value.as_str()?)))
    });
    let mut values = public["digest"]
        .as_str()
        .map(|digest| ("digest".to_owned(), digest))
        .into_iter()
        .chain(listed);
    for (label, value) in values.by_ref().take(VALUES_SHOWN) {
        match value.split_at_checked(DIGITS_SHOWN).filter(|(_, rest)| !rest.is_empty()) {
            Some((shown, _)) => outcome.add_fact(&label, &format!("{shown}…; --json has it all")),
            None => outcome.add_fact(&label, value),
        }
    }
    match values.count() {
        0 => (),
        more => outcome.add_fact("…", &format!("{} more, which --json has", count(more))),
    }
}

/// Names the proof's file in a rejection.
pub fn blame_rejection<T>(proof_file: &Path, verdict: tacit::Result<T>) -> tacit::Result<T> {
    verdict.map_err(|error| match error.kind() {
        ErrorKind::Rejected => error.in_file(input::name(proof_file)),
        _ => error,
    })
}

/// For a file that the prover made, whose faults are rejections as those of its proof are.
pub fn rejected_if_malformed<T>(path: &Path, parsed: tacit::Result<T>) -> tacit::Result<T> {
    parsed.map_err(|error| {
        let error =
            if error.kind() == ErrorKind::Input { Error::rejected(error).into() } else { error };
        error.in_file(input::name(path))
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
        Ok(input::check_one_stream(paths.map(PathBuf::as_path))?)
    }

    pub fn read(&self, statement: &Statement, is_for_a_key: bool) -> tacit::Result<Vec<Claim<'_>>> {
        let is_expected =
            |system| !is_for_a_key || matches!(system, System::Groth16 | System::HonkKzg);
        let files = self.proof.iter().zip(&self.public);
        files.map(|(proof, public)| Claim::read(statement, proof, public, is_expected)).collect()
    }
}
