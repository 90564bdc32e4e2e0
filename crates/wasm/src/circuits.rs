//! Proving and verifying, for every module that has a system. A call brings its subject, unless it has the `id` of
//! one that an earlier call has left open.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use tacit::{
    Cause, Claim, Job, Options, Proof, Prover, Public, Result, Run, Secret, Statement, Verifier,
    VerifyingKey,
};

use crate::arguments::{self, named};
use crate::{give, give_verdict, unknown};

/// Turns a circom circuit's inputs into its secret.
pub type Calculator = Box<dyn Fn(&[u8]) -> Result<Secret>>;

/// What a module can open, and do with that. It links only what it names here.
pub struct Opener {
    /// A prover, with its calculator if it has one.
    pub prover: fn(Options) -> Result<(Prover, Option<Calculator>)>,
    /// A verifier.
    pub verifier: fn(Options) -> Result<Verifier>,
    /// The verdict on each claim of a batch.
    pub verify_each: fn(&Verifier, &[Claim<'_>]) -> Vec<Result<()>>,
    /// A verifying key's id.
    pub key_id: fn(&VerifyingKey) -> [u8; 32],
    /// snarkjs's form of a proof.
    pub to_json: fn(&Proof) -> Option<String>,
}

enum Opened {
    Prover(Prover, Option<Calculator>, Run),
    Verifier(Verifier),
}

thread_local! {
    static OPEN: RefCell<BTreeMap<u32, Rc<Opened>>> = const { RefCell::new(BTreeMap::new()) };
}

/// The error that sends the package to the module that has everything.
pub fn elsewhere() -> tacit::Error {
    tacit_core::Error::input("this module lacks it").because(Cause::NeedsPrograms).into()
}

/// A built-in statement, or else what `read` makes of a file and its public inputs.
pub fn statement(read: fn(&[u8], &[usize]) -> Result<Statement>) -> Result<Statement> {
    let public_inputs = arguments::text("publicInputs").unwrap_or_default();
    let public_inputs = Vec::from_iter(public_inputs.split(',').flat_map(str::parse::<usize>));
    let Some(name) = arguments::text("name") else {
        return named("statement", read(&arguments::bytes("statement"), &public_inputs));
    };
    let statement = Statement::built_in(&name)?;
    statement.check_public_inputs(&public_inputs).and(Ok(statement))
}

/// For a system whose proofs share no work. [`Verifier::verify_each`] would link every system's costs.
pub fn one_by_one(verifier: &Verifier, claims: &[Claim<'_>]) -> Vec<Result<()>> {
    claims.iter().map(|&claim| verifier.verify_claim(claim)).collect()
}

/// The limits on a program.
pub fn run() -> Run {
    arguments::number("budget").into_iter().fold(Run::new(), Run::budget)
}

/// Answers a call about a prover or a verifier.
pub fn answer(call: &str, opener: &Opener) -> Result<()> {
    let id = arguments::number::<u32>("id");
    if call == "close" {
        OPEN.with_borrow_mut(|open| open.remove(&id?));
        return Ok(());
    }
    let opened = match OPEN.with_borrow(|open| open.get(&id?).cloned()) {
        Some(opened) => opened,
        None => Rc::new(open(opener)?),
    };
    OPEN.with_borrow_mut(|open| open.insert(id?, opened.clone()));
    match (call, &*opened) {
        ("describe", Opened::Prover(prover, ..)) => {
            describe(prover.statement(), &prover.system().to_string(), &[])
        }
        ("describe", Opened::Verifier(verifier)) => match verifier.key() {
            Some(key) => {
                describe(key.statement(), &key.system().to_string(), &(opener.key_id)(key))
            }
            None => describe(verifier.statement(), "", &[]),
        },
        ("prove", Opened::Prover(prover, calculator, run)) => {
            let secret = secret(prover.statement(), calculator.as_ref(), run)?;
            let context = arguments::optional("context");
            let (proof, public) = prover
                .prove_job(context.as_deref().into_iter().fold(Job::new(&secret), Job::context))?;
            give(proof.as_bytes());
            give(public.to_json());
            (opener.to_json)(&proof).into_iter().for_each(give);
        }
        ("verify", Opened::Verifier(verifier)) => verify(verifier, opener),
        _ => return unknown(call),
    }
    Ok(())
}

fn open(opener: &Opener) -> Result<Opened> {
    let options = arguments::choice("profile")?.into_iter().fold(Options::new(), Options::profile);
    Ok(match arguments::text("role").as_deref() {
        Some("prover") => (opener.prover)(options)
            .map(|(prover, calculator)| Opened::Prover(prover, calculator, run()))?,
        _ => Opened::Verifier((opener.verifier)(options)?),
    })
}

fn describe(statement: &Statement, system: &str, key_id: &[u8]) {
    [statement.to_string().as_bytes(), system.as_bytes(), key_id].into_iter().for_each(give);
    statement.public_names().iter().for_each(give);
}

/// The caller's file, or the JSON of its object.
fn secret(statement: &Statement, calculator: Option<&Calculator>, run: &Run) -> Result<Secret> {
    let (file, is_object) =
        (arguments::secret("secret"), arguments::optional("isObject").is_some());
    let secret = match calculator {
        Some(calculator) => calculator(&file),
        None if is_object => Secret::read_inputs(statement, &file, run),
        None => Secret::read_with(statement, &file, run),
    };
    named("secret", secret.map_err(|error| if is_object { error.without_place() } else { error }))
}

/// Gives a verdict for each claim. A fault in a proof comes before one in its public file.
fn verify(verifier: &Verifier, opener: &Opener) {
    let read = |(place, proof): (usize, Vec<u8>)| {
        let proof = named("proof", verifier.read_proof(proof))?;
        let public =
            Public::read(verifier.statement(), &arguments::bytes(&format!("public.{place}")));
        Ok((named("public", public)?, proof, arguments::optional(&format!("context.{place}"))))
    };
    let read: Vec<Result<_>> = arguments::list("proof").into_iter().enumerate().map(read).collect();
    let claims = read.iter().flatten().map(|(public, proof, context)| {
        context.as_deref().into_iter().fold(Claim::new(public, proof), Claim::context)
    });
    let claims = Vec::from_iter(claims);
    let verdicts = (opener.verify_each)(verifier, &claims);
    tacit_core::batch::merge(read, verdicts).iter().for_each(give_verdict);
}
