//! A Noir program as a statement. A key holds one, so it is made here and not among the front ends.

use std::sync::{Arc, OnceLock};

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Builder, Keep, Witness};
use tacit_core::Error;
use tacit_core::bytes::Writer;
use tacit_core::format::{self, Format};
use tacit_programs::noir::{self, LOWERING_VERSION};
use tracing::info_span;

use super::circuit::{Circuit, Statement};
use super::names::Names;
use super::plonkish::Plonkish;
use super::program::Program;
use super::run::Run;
use super::secret::Secret;
use super::values;
use crate::Result;

struct Noir {
    program: noir::Program,
    publics: usize,
    /// For each target.
    circuits: [OnceLock<Plonkish>; 3],
}

impl Statement {
    /// "I know inputs for which this program passes", for the JSON that `nargo compile` writes. The public
    /// values are the public parameters, and then what `main` returns.
    ///
    /// ```no_run
    /// use tacit::{Options, Secret, Statement};
    ///
    /// let statement = Statement::from_noir(&std::fs::read("target/program.json")?)?;
    /// let secret = Secret::read(&statement, &std::fs::read("Prover.toml")?)?;
    /// let (proof, public) = tacit::prove(&statement, &secret, &Options::new())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_noir(artifact: &[u8]) -> Result<Self> {
        let program = noir::Program::read(artifact)?;
        let names = Names { inputs: program.parameters(), publics: program.public_names() };
        let noir = Noir { program, publics: names.publics.len(), circuits: Default::default() };
        Ok(Self::of("Noir program", Circuit::Program(Arc::new(noir))).with_names(names))
    }

    /// The program that a key holds, whose rows are of this `version`.
    pub(super) fn from_stored_noir(version: usize, artifact: &[u8]) -> Result<Self> {
        if version != LOWERING_VERSION {
            let cause = format!(
                "the key has version {version} of a Noir program's rows, from a newer Tacit"
            );
            return Err(Error::input(cause).into());
        }
        Self::from_noir(artifact)
    }
}

impl Program for Noir {
    fn publics(&self) -> usize {
        self.publics
    }

    fn results(&self) -> usize {
        self.program.result_count()
    }

    fn circuit(&self, target: Target) -> Result<Plonkish> {
        let kept = &self.circuits[target as usize];
        if let Some(circuit) = kept.get() {
            return Ok(circuit.clone());
        }
        let _phase = info_span!("constraints").entered();
        let built = self.program.lower(target, Builder::new(Keep::Rows), &[])?;
        Ok(kept.get_or_init(|| Plonkish::new(built.system, built.gates)).clone())
    }

    fn read_secret(&self, file: &[u8], run: &Run) -> Result<Secret> {
        let _phase = info_span!("program").entered();
        Ok(Secret::trace(match Format::of(file) {
            Some(Format::Archive("gzip")) => self.program.read_witness(file)?,
            // Inputs in JSON may have the names of some other file's fields.
            _ => self.program.run_on_file(file, &run.inner()).map_err(|error| {
                format::explain(error, file, "a Prover.toml or nargo's witness", &[])
            })?,
        }))
    }

    fn solve(&self, secret: &Secret, target: Target) -> Result<Witness<Fr>> {
        let builder = Builder::new(Keep::Witness(
            self.circuits[target as usize].get().map_or(0, |circuit| circuit.rows.wires),
        ));
        let lower = |trace: &[Fr]| Ok(self.program.lower(target, builder, trace)?.witness);
        if let Some(trace) = secret.as_trace() {
            return lower(trace);
        }
        let inputs = secret.as_elements().map_err(|_| {
            Error::input("the secret must be the program's inputs; a witness of its rows serves only groth16, wrap and qesa")
        })?;
        let expected = self.program.parameters().iter().map(|&(_, length)| length).sum();
        values::check_count(inputs.len(), expected, "input")?;
        lower(&self.program.run(inputs, &Run::new().inner())?)
    }

    fn write(&self, description: &mut Vec<u8>) {
        description.put_count(LOWERING_VERSION);
        description.put_list(self.program.stripped_artifact().as_bytes());
    }
}
