//! Every system and language, through the library's `Prover` and `Verifier`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tacit::program::Calculator;
use tacit::{
    Ceremony, Claim, Job, Options, Proof, Public, Result, Run, Secret, Statement, Subject, System,
};
use tacit_core::batch;

use crate::errors::{named, outcomes};
use crate::interrupts::{self, Pace, stop_if_abandoned};
use crate::{Bytes, chosen, under, under_own};

/// A batch is proven in parts, which bounds the memory of its witnesses and the work that follows a Ctrl-C.
const JOBS_FOR_EACH_THREAD: usize = 8;
/// Without a key, the time to check a proof as short as this does not follow from its length.
const SHORT_PROOF_BYTES: usize = 8 << 10;

#[derive(FromPyObject)]
pub enum Source {
    File(Bytes),
    /// A built-in name or a path.
    Name(PathBuf),
}

/// The system, the profile, the context and the public inputs.
type Choices = (Option<String>, Option<String>, Option<Bytes>, Vec<usize>);
/// A secret's file, whether that is the JSON of an object, and a context.
type Task = (Bytes, bool, Option<Bytes>);
/// A proof, its public file and a context.
type Evidence = (Bytes, Bytes, Option<Bytes>);
/// A proof, its public file and snarkjs's form of the proof.
type Proven = (Vec<u8>, String, Option<String>);

impl Source {
    fn open(self, public_inputs: &[usize]) -> Result<Subject> {
        named(
            "subject",
            match self {
                Self::File(bytes) => Subject::from_bytes(&*bytes, public_inputs, &Options::new()),
                Self::Name(name) => Subject::open(name, public_inputs, &Options::new()),
            },
        )
    }
}

fn options(
    system: Option<String>,
    profile: Option<String>,
    context: Option<Bytes>,
) -> Result<Options> {
    let options = under(Options::new(), Options::context, context.as_deref());
    chosen(
        chosen(options, Options::system, "system", system)?,
        Options::profile,
        "profile",
        profile,
    )
}

fn proven(proof: &Proof, public: &Public) -> Proven {
    (proof.as_bytes().to_vec(), public.to_json(), proof.to_json())
}

fn claim<'a>(public: &'a Public, proof: &'a Proof, context: &'a Option<Bytes>) -> Claim<'a> {
    under_own(Claim::new(public, proof), Claim::context, context)
}

struct Proving {
    prover: tacit::Prover,
    calculator: Option<Calculator>,
    run: Run,
}

impl Proving {
    fn secret(&self, &(ref file, is_object, _): &Task) -> Result<Secret> {
        let secret = match &self.calculator {
            Some(calculator) => calculator.witness(file),
            None if is_object => Secret::read_inputs(self.prover.statement(), file, &self.run),
            None => Secret::read_with(self.prover.statement(), file, &self.run),
        };
        named(
            "secret",
            secret.map_err(|error| if is_object { error.without_place() } else { error }),
        )
    }

    fn prove_each(&self, tasks: &[Task]) -> Vec<Result<Proven>> {
        stop_if_abandoned();
        let secrets = batch::each(tasks, 0, |task| self.secret(task));
        let jobs = secrets.iter().zip(tasks).filter_map(|(secret, (.., context))| {
            Some(under_own(Job::new(secret.as_ref().ok()?), Job::context, context))
        });
        let made = self.prover.prove_each(&Vec::from_iter(jobs));
        let made = batch::merge(secrets, made).into_iter();
        made.map(|made| made.map(|(proof, public)| proven(&proof, &public))).collect()
    }
}

#[pyclass(frozen)]
pub struct Prover(Arc<Proving>, Pace);

#[pymethods]
impl Prover {
    #[new]
    fn new(
        py: Python<'_>,
        subject: Source,
        choices: Choices,
        program: Option<Bytes>,
        budget: u32,
    ) -> PyResult<Self> {
        interrupts::run(py, move || {
            let (system, profile, context, public_inputs) = choices;
            let (subject, run) = (subject.open(&public_inputs)?, Run::new().budget(budget));
            let calculator = program.map(|module| Calculator::new(&module, &subject, &run));
            let calculator = named("program", calculator.transpose())?;
            let prover = subject.prover(&options(system, profile, context)?)?;
            Ok(Self(Arc::new(Proving { prover, calculator, run }), Pace::new()))
        })
    }

    #[getter]
    fn system(&self) -> String {
        self.0.prover.system().to_string()
    }

    #[getter]
    fn public_names(&self) -> Vec<String> {
        self.0.prover.statement().public_names().to_vec()
    }

    fn prove(&self, py: Python<'_>, task: Task) -> PyResult<Proven> {
        let proving = self.0.clone();
        self.1.run(py, task.0.len(), move || {
            let secret = proving.secret(&task)?;
            let (proof, public) =
                proving.prover.prove_job(under_own(Job::new(&secret), Job::context, &task.2))?;
            Ok(proven(&proof, &public))
        })
    }

    fn prove_each<'py>(
        &self,
        py: Python<'py>,
        tasks: Vec<Task>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let proving = self.0.clone();
        let made = interrupts::run(py, move || {
            let parts = tasks.chunks(JOBS_FOR_EACH_THREAD * tacit_core::threads::count());
            Ok(parts.flat_map(|part| proving.prove_each(part)).collect())
        });
        outcomes(py, made?)
    }

    fn wrap(&self, py: Python<'_>, evidence: Evidence) -> PyResult<Proven> {
        let (proving, (proof, public, context)) = (self.0.clone(), evidence);
        interrupts::run(py, move || {
            let proof = named("proof", Proof::from_bytes(&*proof))?;
            let public = named("public", Public::read(proving.prover.statement(), &public))?;
            Ok(proven(&proving.prover.wrap(claim(&public, &proof, &context))?, &public))
        })
    }
}

#[pyclass(frozen)]
pub struct Verifier(Arc<tacit::Verifier>, Pace);

/// A fault in the proof comes before one in its public file.
fn read(verifier: &tacit::Verifier, (proof, public, _): &Evidence) -> Result<(Public, Proof)> {
    let proof = named("proof", verifier.read_proof(&**proof))?;
    Ok((named("public", Public::read(verifier.statement(), public))?, proof))
}

#[pymethods]
impl Verifier {
    #[new]
    fn new(py: Python<'_>, subject: Source, choices: Choices) -> PyResult<Self> {
        interrupts::run(py, move || {
            let (system, profile, context, public_inputs) = choices;
            let verifier =
                subject.open(&public_inputs)?.verifier(&options(system, profile, context)?)?;
            Ok(Self(Arc::new(verifier), Pace::new()))
        })
    }

    #[getter]
    fn public_names(&self) -> Vec<String> {
        self.0.statement().public_names().to_vec()
    }

    fn verify(&self, py: Python<'_>, evidence: Evidence) -> PyResult<()> {
        let verifier = self.0.clone();
        let tells_its_time = verifier.key().is_some() || evidence.0.len() > SHORT_PROOF_BYTES;
        let size = if tells_its_time { evidence.0.len() } else { usize::MAX };
        self.1.run(py, size, move || {
            let (public, proof) = read(&verifier, &evidence)?;
            verifier.verify_claim(claim(&public, &proof, &evidence.2))
        })
    }

    fn verify_each<'py>(
        &self,
        py: Python<'py>,
        all: Vec<Evidence>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let verifier = self.0.clone();
        let verdicts = interrupts::run(py, move || {
            let read = Vec::from_iter(all.iter().map(|evidence| read(&verifier, evidence)));
            let claims = read.iter().zip(&all).filter_map(|(read, (.., context))| {
                read.as_ref().ok().map(|(public, proof)| claim(public, proof, context))
            });
            let verdicts = verifier.verify_each(&Vec::from_iter(claims));
            Ok(batch::merge(read, verdicts)
                .into_iter()
                .map(|verdict| verdict.and(Ok(true)))
                .collect())
        });
        outcomes(py, verdicts?)
    }
}

/// The proving key and the verifying key.
#[pyfunction]
pub fn setup(
    py: Python<'_>,
    statement: Source,
    public_inputs: Vec<usize>,
    system: Option<String>,
    ptau: Option<Source>,
) -> PyResult<(Vec<u8>, Vec<u8>)> {
    interrupts::run(py, move || {
        let ceremony = ptau.map(|source| match source {
            Source::File(bytes) => Ceremony::from_bytes(&*bytes),
            Source::Name(path) => Ceremony::open(path),
        });
        let ceremony = named("ptau", ceremony.transpose())?;
        let options = ceremony.iter().fold(options(system, None, None)?, Options::ceremony);
        let key = tacit::setup(statement.open(&public_inputs)?.statement(), &options)?;
        Ok((key.as_bytes().to_vec(), key.verifying_key().to_bytes()))
    })
}

#[pyfunction]
pub fn is_built_in(name: &str) -> bool {
    Statement::built_in(name).is_ok()
}

/// Each system's name, and whether it proves without a key and with one.
#[pyfunction]
pub fn systems() -> Vec<(String, bool, bool)> {
    let facts = |system: &System| {
        (system.to_string(), system.without_key().is_some(), system.with_key().is_some())
    };
    System::ALL.iter().map(facts).collect()
}
