//! A statement in the form that a system asks for. Each form is the whole statement, or an error.

use std::ops::Deref;
use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::element;
use tacit_circuit::Bits;
use tacit_circuit::hashes::Framing;
use tacit_circuit::r1cs::gates::{ChallengedSystem, Target as Arithmetization};
use tacit_circuit::r1cs::{
    Builder, Built, ConstraintSystem, Keep, MAX_ROWS, ScopeCost, check_limits, statements,
};
use tacit_circuit::relation::{Degree, HashRelation};
use tacit_core::{Error, memory, threads};
use tacit_vole::GateRelation;
use tracing::info_span;

use super::circuit::{Circuit, Statement};
use super::hash::Function;
use super::plonkish::Plonkish;
use super::public::Public;
use super::secret::Secret;
use crate::Result;

/// The rows of a hash grow in proportion from this many bytes on, near enough for an estimate.
const SAMPLE_BYTES: usize = 4096;
/// No hash has more rows or wires than Keccak.
const MOST_ROWS_OF_A_BLOCK: usize = 100_000;
const MOST_ROWS_OF_A_BYTE: usize = 700;

/// A statement whose size is known: a hash has its length.
#[derive(Clone)]
pub struct Instance(Statement);

/// A statement on bits.
#[derive(Clone)]
pub enum BitCircuit {
    Hash(Framing),
    Gates(Arc<GateRelation>),
}

/// The size of a statement's rank-1 rows.
pub struct Counts {
    pub rows: usize,
    pub private_wires: usize,
    pub scopes: Vec<ScopeCost>,
}

impl Statement {
    /// This statement, with the length that `public` records if it was made without one.
    ///
    /// Fails as a rejection if both have a length and they differ.
    pub fn completed_by(&self, public: &Public) -> Result<Self> {
        match (&self.circuit, public.length()) {
            (&Circuit::Hash { function, length: None }, Some(length)) => {
                Self::hash(function, Some(length))
            }
            (&Circuit::Hash { length: Some(length), .. }, Some(recorded)) if length != recorded => {
                let cause = format!(
                    "the public values are for {recorded} bytes, and {self} is about {length}"
                );
                Err(Error::rejected(cause).into())
            }
            _ => Ok(self.instance()?.0),
        }
    }

    /// This statement, with the length of `secret` if it was made without one.
    pub fn fitted_to(&self, secret: &Secret) -> Result<Self> {
        match self.circuit {
            Circuit::Hash { function, length } => {
                Self::hash(function, Some(secret.as_message(&self.name, length)?.len()))
            }
            _ => Ok(self.clone()),
        }
    }

    pub(crate) fn instance(&self) -> Result<Instance> {
        if self.is_open() {
            return Err(Error::input(format!("the length of the message is missing from {self}"))
                .with_help(format!("name it in bytes, as in {self}:55"))
                .into());
        }
        Ok(Instance(self.clone()))
    }
}

impl Deref for Instance {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        &self.0
    }
}

impl Instance {
    /// The statement on bits, if it is one.
    pub fn bits(&self) -> Option<BitCircuit> {
        match self.circuit {
            Circuit::Boolean(ref gates) => Some(BitCircuit::Gates(gates.clone())),
            Circuit::Hash { function: Function::Bits(function), length } => {
                Some(BitCircuit::Hash(Framing::new(function, length?)))
            }
            _ => None,
        }
    }

    /// The statement as rank-1 rows. They are refused if they, and the `further_bytes` that the
    /// caller needs for so many rows and wires, would not fit in memory.
    pub fn r1cs(
        &self,
        further_bytes: fn(usize, usize) -> u64,
    ) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        threads::start()?;
        let own = self.own_rows(Arithmetization::R1cs)?;
        let _phase = info_span!("constraints").entered();
        if let Some(circuit) = own {
            return Ok(circuit.r1cs()?);
        }
        let terms_per_row = match &self.circuit {
            Circuit::Hash { function: Function::Field(_), .. } => 32,
            _ => 14,
        };
        let bytes = |rows, wires| 8 * terms_per_row * rows as u64 + further_bytes(rows, wires);
        // Counting takes a run of its own, which a bound saves where there is memory to spare.
        let bound = self.length().map(|length| {
            MOST_ROWS_OF_A_BLOCK.saturating_add(length.saturating_mul(MOST_ROWS_OF_A_BYTE))
        });
        let rows = match bound
            .filter(|&rows| rows <= MAX_ROWS && memory::room_for(1, bytes(rows, rows)) == 1)
        {
            Some(rows) => rows,
            None => {
                let Built { rows, system, .. } =
                    self.run_on_zeros(Arithmetization::R1cs, Keep::Counts)?;
                memory::require(bytes(rows, system.wires), &format!("a system of {rows} rows"))?;
                rows
            }
        };
        let builder = Builder::with_room(rows, terms_per_row as usize * rows);
        Ok(self.run(Arithmetization::R1cs, builder)?.system.into())
    }

    /// The statement as rank-1 rows that may read challenges, with `further_bytes` as for [`Self::r1cs`].
    pub fn r1cs_with_challenges(
        &self,
        further_bytes: fn(usize, usize) -> u64,
    ) -> Result<ChallengedSystem> {
        threads::start()?;
        match self.own_rows(Arithmetization::Challenged)? {
            Some(circuit) if circuit.has_gates() => {
                let _phase = info_span!("constraints").entered();
                Ok(circuit.gates.lower_with_challenges(&circuit.rows)?)
            }
            Some(circuit) => Ok(circuit.rows.into()),
            None => Ok(self.r1cs(further_bytes)?.into()),
        }
    }

    /// Whether its own circuit for `target` has gates beside its rows.
    pub fn has_gates(&self, target: Arithmetization) -> Result<bool> {
        threads::start()?;
        Ok(self.own_rows(target)?.is_some_and(|circuit| circuit.has_gates()))
    }

    /// The size of [`Self::r1cs_with_challenges`], and how many of its private wires are second wires.
    pub fn counts_with_challenges(&self) -> Result<(Counts, usize)> {
        if !matches!(self.circuit, Circuit::Arithmetic(..) | Circuit::Program(_)) {
            return Ok((self.r1cs_counts()?, 0));
        }
        let system = self.r1cs_with_challenges(|_, _| 0)?;
        let [_, first, _, second] = system.counts();
        let counts = Counts {
            rows: system.rows().len(),
            private_wires: first + second,
            scopes: system.costs(),
        };
        Ok((counts, second))
    }

    /// The statement as rows and gates. The caller sees to memory, by [`Self::least_size`].
    pub fn plonkish(&self) -> Result<Plonkish> {
        threads::start()?;
        if let Some(circuit) = self.own_rows(Arithmetization::Plonkish)? {
            return Ok(circuit.without_memory()?);
        }
        let _phase = info_span!("constraints").entered();
        let built = self.run_on_zeros(Arithmetization::Plonkish, Keep::Rows)?;
        Ok(Plonkish::new(built.system, built.gates))
    }

    /// The size of [`Self::r1cs`], for a built-in statement without making its rows.
    pub fn r1cs_counts(&self) -> Result<Counts> {
        if let Some(circuit) = self.own_rows(Arithmetization::R1cs)? {
            threads::start()?;
            return Ok(Counts::of(&*circuit.r1cs()?));
        }
        let built = self.run_on_zeros(Arithmetization::R1cs, Keep::Counts)?;
        Ok(Counts::with_rows(&built.system, built.rows))
    }

    /// The AND gates of a statement on bits.
    pub fn and_gates(&self) -> Option<usize> {
        Some(match self.bits()? {
            BitCircuit::Gates(gates) => gates.circuit().and_gates(),
            BitCircuit::Hash(framing) => HashRelation::new(framing, Degree::Quadratic).and_gates(),
        })
    }

    /// A little under the rows and wires of a long hash, from a sample, and none for anything else.
    pub fn least_size(&self, arithmetization: Arithmetization) -> Result<(usize, usize)> {
        let (rows, wires) = self.size_by_sample(arithmetization, SAMPLE_BYTES)?;
        Ok((rows / 10 * 9, (wires / 10 * 9).max(1)))
    }

    /// The rows and wires of a hash that is over twice as long as a sample, if it grew like that.
    pub fn size_by_sample(
        &self,
        arithmetization: Arithmetization,
        bytes: usize,
    ) -> Result<(usize, usize)> {
        match self.circuit {
            Circuit::Hash { function, length: Some(length) } if length > 2 * bytes => {
                let builder = builder(arithmetization, Keep::Counts);
                let (sample, _) = run_hash(function, &vec![0; bytes], builder)?;
                let scaled = |count: usize| count.saturating_mul(length / bytes);
                Ok((scaled(sample.rows), scaled(sample.system.wires)))
            }
            _ => Ok((0, 0)),
        }
    }

    /// The rows of a built-in statement do not depend on its secret.
    pub(super) fn run_on_zeros(
        &self,
        arithmetization: Arithmetization,
        keep: Keep,
    ) -> Result<Built<Fr>> {
        self.run(arithmetization, builder(arithmetization, keep))
    }

    fn run(&self, arithmetization: Arithmetization, mut builder: Builder<Fr>) -> Result<Built<Fr>> {
        match &self.circuit {
            &Circuit::Hash { function, length: Some(length) } => {
                check_limits(self.least_size(arithmetization)?.0, 0)?;
                Ok(run_hash(function, &vec![0; length], builder)?.0)
            }
            Circuit::Boolean(gates) => {
                let circuit = gates.circuit();
                let (inputs, gates, outputs) =
                    (circuit.input_bits(), circuit.gates().len(), circuit.outputs().len());
                check_limits(inputs + gates / 2, outputs)?;
                memory::require(12 * (inputs + gates + 2 * outputs) as u64, "this circuit")?;
                statements::circuit(&mut builder, circuit, &Bits::zeros(inputs));
                Ok(builder.finish()?)
            }
            _ => Err(lacks_circuit().into()),
        }
    }
}

pub(super) fn builder(arithmetization: Arithmetization, keep: Keep) -> Builder<Fr> {
    let mut builder = Builder::new(keep);
    builder.prefers_gates = arithmetization == Arithmetization::Plonkish;
    builder
}

impl Counts {
    pub fn of(system: &ConstraintSystem<'_, Fr>) -> Self {
        Self::with_rows(system, system.rows.len())
    }

    fn with_rows(system: &ConstraintSystem<'_, Fr>, rows: usize) -> Self {
        let private_wires = system.wires - 1 - system.publics;
        Self { rows, private_wires, scopes: system.scopes.costs(rows, private_wires) }
    }
}

pub(super) fn lacks_circuit() -> Error {
    Error::input("this statement comes from a key, and does not hold its circuit")
}

/// What `builder` keeps, and the digest.
pub(super) fn run_hash(
    function: Function,
    message: &[u8],
    mut builder: Builder<Fr>,
) -> Result<(Built<Fr>, Vec<u8>)> {
    match function {
        Function::Bits(function) => {
            let digest = statements::hash(&mut builder, function, message);
            Ok((builder.finish()?, digest))
        }
        Function::Field(function) => {
            statements::field_hash(&mut builder, function, message);
            let built = builder.finish()?;
            let digest = element::to_be_bytes(built.witness[1]);
            Ok((built, digest))
        }
    }
}
