//! Statements as Honk sees them: a trace, in which the hashes use lookups.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::CELLS;
use tacit_core::bytes::Writer;
use tacit_core::file::{self, Bytes};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, memory};
use tacit_honk::{BYTES_PER_ROW, Circuit, Claim, Ptau, Scheme, Trace, ipa, kzg};

use crate::lowering::{self, Form};
use crate::machine::chosen_kernels;
use crate::statement::Kind as StatementKind;
use crate::{Cost, Options, Proof, Public, Result, Secret, Statement, System, description};

/// The outcome of a powers-of-tau ceremony for BN254: snarkjs's `.ptau`. One of power p serves every
/// circuit of a little under 2^(p+1) rows in [`System::HonkKzg`]. Clones share the file.
///
/// ```no_run
/// use tacit::{Ceremony, Options, Statement, System};
///
/// let options = Options::new().system(System::HonkKzg).ceremony(&Ceremony::open("pot12.ptau")?);
/// let key = tacit::setup(&Statement::built_in("sha256:55")?, &options)?;
/// assert!(!key.is_from_one_party());
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct Ceremony(pub(crate) Arc<Ptau>);

impl Ceremony {
    /// Reads a file's header. A setup reads and checks the powers that it takes. Only
    /// `snarkjs powersoftau verify` checks the contributions.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Ptau::open(path.as_ref())?.into()))
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Ok(Self(Ptau::from_bytes(bytes.into())?.into()))
    }
}

impl fmt::Debug for Ceremony {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ceremony(…)")
    }
}

fn has_own_circuit(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Hash { .. } | StatementKind::Gates(_))
}

fn trace(statement: &Statement) -> Result<Trace> {
    if let StatementKind::Constraints(constraints) = &statement.kind {
        return Ok(Trace::new(&constraints.system, &constraints.gates)?);
    }
    let (rows, _) = lowering::least_size(statement, Form::Gates)?;
    tacit_honk::check_limit(rows)?;
    memory::require(BYTES_PER_ROW * rows as u64, &format!("a trace of over {rows} rows"))?;
    let built = tracing::info_span!("constraints")
        .in_scope(|| lowering::rows_of(statement, Form::Gates))?;
    Ok(Trace::new(&built.system, &built.gates)?)
}

fn prove_with(
    statement: &Statement,
    circuit: &Circuit,
    secret: &Secret,
    options: &Options,
    kind: Kind,
    prove: impl FnOnce(&Claim<'_>, &[Fr]) -> tacit_core::Result<Vec<u8>>,
) -> Result<(Proof, Public)> {
    let (wires, public) =
        lowering::witness(statement, secret, Form::Gates, Some(circuit.trace.wires))?;
    tacit_circuit::r1cs::check_shape(&wires, circuit.trace.wires)?;
    let proof = prove(
        &Claim { publics: &wires[1..=circuit.shape.publics], context: options.context.bytes()? },
        &wires,
    )?;
    Ok((Proof::from_bytes([&kind.header()[..], &proof].concat())?, public))
}

pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    options.check_for(System::HonkIpa)?;
    let (kernels, circuit) =
        (chosen_kernels()?, Circuit::new(trace(&statement.sized_for(secret)?)?)?);
    prove_with(statement, &circuit, secret, options, Kind::HonkIpaProof, |claim, wires| {
        ipa::prove(kernels, &circuit, claim, wires)
    })
}

/// Checks proofs of one statement, whose length is known, as one sum.
pub fn verify(statement: &Statement, batch: &[(&Public, &Proof)], options: &Options) -> Result<()> {
    options.check_for(System::HonkIpa)?;
    let (kernels, circuit) = (chosen_kernels()?, Circuit::new(trace(statement)?)?);
    let mut checks = tacit_algebra::argument::Batch::new(kernels);
    for (public, proof) in batch {
        let publics =
            Vec::from_iter(public.to_elements(statement)?.into_iter().map(|element| element.0));
        let claim = Claim { publics: &publics, context: options.context.bytes()? };
        ipa::check(kernels, &circuit, &claim, &proof.as_bytes()[header::BYTES..])
            .and_then(|check| checks.push(check))
            .map_err(Error::from)?;
    }
    Ok(checks.finish().map_err(Error::from)?)
}

pub fn cost(statement: &Statement, system: System, options: &Options) -> Result<Cost> {
    options.check_for(system)?;
    Ok(trace_cost(statement, &trace(statement)?, system))
}

pub fn trace_cost(statement: &Statement, trace: &Trace, system: System) -> Cost {
    let (shape, scheme) =
        (trace.shape(), if system == System::HonkKzg { Scheme::Kzg } else { Scheme::Ipa });
    Cost {
        system,
        profile: None,
        proof_bytes: header::BYTES + shape.proof_bytes(scheme),
        constraints: shape.rows,
        degree: tacit_honk::DEGREE,
        witness_values: trace.wires - 1 - trace.publics,
        and_gates: crate::vole::and_gates(statement),
        security_bits: tacit_honk::SECURITY_BITS,
        zero_knowledge: true,
        trusted_setup: scheme == Scheme::Kzg,
        scopes: lowering::scopes(trace.costs()),
    }
}

/// A proving key, whose file has the statement, the key proper and the trace.
pub struct Key {
    pub file: Bytes,
    pub key: kzg::ProvingKey,
    pub circuit: Circuit,
}

impl Key {
    pub fn new(statement: &Statement, options: &Options) -> Result<Self> {
        options.check_for(System::HonkKzg)?;
        let (circuit, ceremony) = (
            Circuit::new(trace(statement)?)?,
            options.ceremony.as_ref().map(|ceremony| &*ceremony.0),
        );
        let (key, mut file) = (
            kzg::ProvingKey::new(chosen_kernels()?, &circuit, ceremony)?,
            file::start(Kind::HonkProvingKey),
        );
        file.put_list(&description::write(statement, System::HonkKzg)?);
        key.write(&mut file);
        circuit.trace.write(&mut file);
        file::seal(&mut file);
        Ok(Self { file: Bytes::Owned(file), key, circuit })
    }

    pub fn read(file: Bytes) -> Result<(Self, Statement)> {
        let mut reader = file::unseal(&file, Kind::HonkProvingKey)?;
        let (described, key, trace) = (
            reader.list("the statement")?,
            kzg::ProvingKey::read(&mut reader)?,
            Trace::read(&mut reader)?,
        );
        reader.finish("the key")?;
        // Every wire of a built-in statement is in some gate, so a short file cannot ask for a long witness.
        let most_wires = 1 + CELLS * trace.gates();
        let statement =
            description::read_plain(&described, trace.publics, trace.wires.min(most_wires))?;
        if trace.shape() != key.verifying.shape
            || has_own_circuit(&statement) && trace.wires > most_wires
        {
            return Err(
                Error::input("the key is corrupt: its trace does not fit the rest of it").into()
            );
        }
        Ok((Self { circuit: Circuit::new(trace)?, file, key }, statement))
    }

    /// Under a universal setup, all of a key follows from its statement and its powers.
    pub fn check(&self, statement: &Statement) -> Result<()> {
        if has_own_circuit(statement) && trace(statement)?.digest() != self.circuit.digest() {
            return Err(Error::input(format!(
                "the key is corrupt: its trace is not that of {statement}"
            ))
            .into());
        }
        Ok(self.key.check(chosen_kernels()?, &self.circuit)?)
    }

    pub fn prove(
        &self,
        statement: &Statement,
        secret: &Secret,
        options: &Options,
    ) -> Result<(Proof, Public)> {
        let (kernels, circuit) = (chosen_kernels()?, &self.circuit);
        prove_with(statement, circuit, secret, options, Kind::HonkKzgProof, |claim, wires| {
            self.key.prove(kernels, circuit, claim, wires)
        })
    }
}
