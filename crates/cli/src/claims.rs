//! Proofs and their public files, as the verifying commands read them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tacit::{ErrorKind, Options, Proof, Public, Statement, Verifier};
use tacit_core::Error;
use tacit_lab::format::count;

use crate::args::ClaimArgs;
use crate::batch::{Accepted, Job};
use crate::input::{self, Input, SMALL_BYTES};
use crate::outcome::Outcome;

/// A verdict's text has so many values of a proof, and so many digits of each. Its JSON has all.
const VALUES_SHOWN: usize = 300;
const DIGITS_SHOWN: usize = 2048;

pub struct Claim {
    pub public: Public,
    pub proof: Proof,
    pub proof_bytes: usize,
    proof_file: PathBuf,
}

impl Claim {
    /// Reads a proof for `verifier`, and its public file.
    pub fn read(verifier: &Verifier, proof_file: &Path, public_file: &Path) -> tacit::Result<Self> {
        let statement = verifier.statement();
        let file = Input::open(proof_file)?;
        let public = input::read(public_file, Public::max_file_bytes(statement), "public file")?;
        let public = Public::read(statement, &public)
            .and_then(|public| statement.completed_by(&public).and(Ok(public)))
            .map_err(|error| error.in_file(input::name(public_file)));
        let expected = match file.is_small() {
            true => Ok(0),
            false => verifier.proof_bytes(public.as_ref().map_err(Clone::clone)?, file.start()),
        };
        let expected = expected.or_else(|error| {
            if error.kind() == ErrorKind::Rejected { Ok(0) } else { Err(error) }
        })?;
        let bytes = read_proof_from(file, SMALL_BYTES.max(expected as u64))?;
        let proof_bytes = bytes.len();
        let proof =
            Proof::from_bytes(bytes).map_err(|error| error.in_file(input::name(proof_file)));

        // A proof for another verifier has a public file for it too, and is the better thing to name.
        let public = match (public, &proof) {
            (Err(_), Ok(proof)) if !verifier.takes(proof.system()) => Public::from_elements(&[]),
            (public, _) => public?,
        };
        Ok(Self { public, proof: proof?, proof_bytes, proof_file: proof_file.to_owned() })
    }

    /// The claim as the library takes it, under a job's own `context`.
    pub fn under<'a>(&'a self, context: Option<&'a [u8]>) -> tacit::Claim<'a> {
        context
            .into_iter()
            .fold(tacit::Claim::new(&self.public, &self.proof), tacit::Claim::context)
    }

    /// Names the proof's file in a rejection.
    pub fn blame<T>(&self, verdict: tacit::Result<T>) -> tacit::Result<T> {
        blame_rejection(&self.proof_file, verdict)
    }

    /// Its system, its public values and, for a hash, its length.
    fn fields(&self, statement: &Statement) -> Value {
        let public: Value = serde_json::from_str(&self.public.to_json()).expect("we wrote it");
        let completed = self.public.digest().and(statement.completed_by(&self.public).ok());
        let length =
            completed.and_then(|statement| statement.input_bits().pop()).map(|bits| bits / 8);
        let mut fields = json!({ "system": self.proof.system().to_string(), "public": public, "length": length });
        if !statement.public_names().is_empty() {
            fields["names"] = json!(statement.public_names());
        }
        fields
    }

    /// What was accepted, as one job of a batch.
    pub fn accepted(&self, statement: &Statement) -> Accepted {
        accepted(self.fields(statement))
    }
}

/// The claims of a group's jobs, each under its own context.
pub fn of_jobs<'a>(jobs: &[&'a (Job, Claim)]) -> Vec<tacit::Claim<'a>> {
    jobs.iter().map(|(job, claim)| claim.under(job.context.as_deref())).collect()
}

/// Puts the `fields` of an accepted claim on one line.
pub fn accepted(fields: Value) -> Accepted {
    let mut words = values(&fields["public"], &fields["names"])
        .map(|(label, value)| format!("{label} {value}"))
        .collect::<Vec<_>>();
    words.extend(fields["length"].as_u64().map(|length| format!("length {length}")));
    Accepted(words.join(", "), fields)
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
pub fn describe(outcome: &mut Outcome, statement: &Statement, claims: &[Claim]) {
    let described = Vec::from_iter(claims.iter().map(|claim| claim.fields(statement)));
    for (claim, fields) in claims.iter().zip(&described) {
        if claims.len() > 1 {
            outcome.text +=
                &format!("{}, in {}\n", input::name(&claim.proof_file), claim.proof.system());
        }
        add_values(outcome, &fields["public"], &fields["names"]);
        if let Some(length) = fields["length"].as_u64() {
            outcome.add_fact("length", &format!("{} bytes", count(length as usize)));
        }
    }
    if let [only] = &described[..] {
        outcome.add(json!({ "public": only["public"], "length": only["length"] }));
    }
    if !statement.public_names().is_empty() {
        outcome.add(json!({ "names": statement.public_names() }));
    }
    outcome.add(json!({ "claims": described }));
}

/// Each value of a public file, with its name if it has one, or else a label.
fn values<'a>(public: &'a Value, names: &'a Value) -> impl Iterator<Item = (String, &'a str)> {
    let lists = [
        ("public value", public),
        ("input", &public["inputs"]),
        ("output", &public["outputs"]),
        ("commitment", &public["commitments"]),
    ];
    let listed = lists.into_iter().flat_map(move |(label, list)| {
        let values = list.as_array().into_iter().flatten().enumerate();
        values.filter_map(move |(index, value)| {
            let name = names[index].as_str().filter(|name| !name.is_empty());
            Some((name.map_or_else(|| format!("{label} {index}"), str::to_owned), value.as_str()?))
        })
    });
    let digest = public["digest"].as_str().map(|digest| ("digest".to_owned(), digest));
    digest.into_iter().chain(listed)
}

/// Adds a line for each value of a public file.
pub fn add_values(outcome: &mut Outcome, public: &Value, names: &Value) {
    let mut values = values(public, names);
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

impl ClaimArgs {
    /// Checks what can be checked before any file is read.
    pub fn check(&self, other_inputs: &[&PathBuf]) -> tacit::Result<()> {
        if self.proof.len() != self.public.len() {
            return Err(Error::input("give one --public for each --proof").into());
        }
        let paths =
            other_inputs.iter().copied().chain(&self.proof).chain(&self.public).chain(&self.batch);
        Ok(input::check_one_stream(paths.map(PathBuf::as_path))?)
    }

    pub fn read(&self, verifier: &Verifier) -> tacit::Result<Vec<Claim>> {
        let files = self.proof.iter().zip(&self.public);
        files.map(|(proof, public)| Claim::read(verifier, proof, public)).collect()
    }
}
