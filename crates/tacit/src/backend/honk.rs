//! Honk takes a Plonkish trace, in which the hashes use lookups.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::argument::Batch;
use tacit_circuit::r1cs::gates::CELLS;
use tacit_circuit::r1cs::{ConstraintSystem, check_shape};
use tacit_core::bytes::Writer;
use tacit_core::file::{self, Bytes};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, memory, threads};
use tacit_honk::{BYTES_PER_ROW, Circuit, Claim, Scheme, Shape, Trace, ipa, kzg};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;

use super::adapter::{Check, Encoded, Keyed, Keyless, Price, Profile, Scope, Verifying};
use super::effort::SAMPLE_BYTES;
use crate::Result;
use crate::statement::description::{self, Marks};
use crate::statement::{
    Arithmetization, Contribution, Instance, Origin, Plonkish, Public, PublicShape, Secret,
    Statement,
};

pub struct Ipa {
    kernels: Kernels,
    instance: Instance,
    circuit: Circuit,
}

/// A proving key, whose file has the statement, the key proper and the trace.
pub struct Kzg {
    file: Bytes,
    key: kzg::ProvingKey,
    circuit: Circuit,
}

impl Keyless for Ipa {
    fn prepare(kernels: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        Ok(Self { kernels, instance: instance.clone(), circuit: Circuit::new(trace(instance)?)? })
    }

    fn price(instance: &Instance, _: Profile) -> Result<Price> {
        Ok(price(&trace(instance)?, Scheme::Ipa))
    }

    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>> {
        let (rows, _) = instance.size_by_sample(Arithmetization::Plonkish, SAMPLE_BYTES)?;
        let least = header::BYTES + Shape::least_proof_bytes(rows / 2, Scheme::Ipa);
        Ok(Some(if rows > 0 { least } else { 0 }))
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        let prove =
            |claim: &Claim<'_>, wires: &[Fr]| ipa::prove(self.kernels, &self.circuit, claim, wires);
        prove_by(&prove, Kind::HonkIpaProof, &self.instance, &self.circuit, secret, context)
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        let mut batch = Batch::new(self.kernels);
        for Check { public, proof, context } in checks {
            let claim = Claim { publics: &public.wires(&self.instance)?, context };
            ipa::check(self.kernels, &self.circuit, &claim, &proof.bytes[header::BYTES..])
                .and_then(|check| batch.push(check))
                .map_err(Error::from)?;
        }
        Ok(batch.finish().map_err(Error::from)?)
    }
}

impl Keyed for Kzg {
    fn setup(kernels: Kernels, instance: &Instance, ceremony: Option<&Ptau>) -> Result<Self> {
        let circuit = Circuit::new(trace(instance)?)?;
        let key = kzg::ProvingKey::new(kernels, &circuit, ceremony)?;
        let origin = match ceremony {
            Some(ptau) => Origin::Ceremony {
                powers: Contribution::to_powers(kernels, ptau)?,
                key: Vec::new(),
            },
            None => Origin::OneParty,
        };
        let mut file = file::start(Kind::HonkProvingKey);
        file.put_list(&description::write(instance, &Marks { origin, ..Marks::default() })?);
        key.write(&mut file);
        circuit.trace.write(&mut file);
        file::seal(&mut file);
        Ok(Self { file: Bytes::Owned(file), key, circuit })
    }

    fn read(file: Bytes) -> Result<(Self, Statement)> {
        let mut reader = file::unseal(&file, Kind::HonkProvingKey)?;
        let described = reader.list("the statement")?;
        let key = kzg::ProvingKey::read(&mut reader)?;
        let trace = Trace::read(&mut reader)?;
        reader.finish("the key")?;
        // Every wire of a built-in statement is in some gate, so a short file cannot ask for a long witness.
        let most_wires = 1 + CELLS * trace.gates();
        let counts = description::Key::direct(trace.publics, trace.wires.min(most_wires));
        let statement = description::read(&described, &counts)?;
        if trace.shape() != key.verifying.shape
            || !matches!(statement.public_shape(), PublicShape::Elements(_))
                && trace.wires > most_wires
        {
            let cause = "the key is corrupt: its trace does not fit the rest of it";
            return Err(Error::input(cause).into());
        }
        Ok((Self { circuit: Circuit::new(trace)?, file, key }, statement))
    }

    fn read_verifying_key(file: &[u8]) -> Result<(Arc<dyn Verifying>, Statement)> {
        let mut reader = file::unseal(file, Kind::HonkVerifyingKey)?;
        let described = reader.list("the statement")?;
        let key = kzg::VerifyingKey::read(&mut reader)?;
        reader.finish("the key")?;
        let statement =
            description::read(&described, &description::Key::direct(key.shape.publics, 0))?;
        Ok((Arc::new(key), statement))
    }

    fn price(instance: &Instance) -> Result<Price> {
        Ok(price(&trace(instance)?, Scheme::Kzg))
    }

    fn r1cs(_: &Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        Err(lacks_r1cs())
    }

    fn public_wires(_: &Statement, _: &Public, _: &[u8]) -> Result<Vec<Fr>> {
        Err(lacks_r1cs())
    }

    fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    fn verifying_key(&self) -> Arc<dyn Verifying> {
        Arc::new(self.key.verifying.clone())
    }

    fn is_from_one_party(&self) -> bool {
        self.key.is_local
    }

    fn own_price(&self) -> Price {
        price(&self.circuit.trace, Scheme::Kzg)
    }

    /// Under a universal setup, all of a key follows from its statement and its powers.
    fn check(&self, kernels: Kernels, instance: &Instance) -> Result<()> {
        if instance.derives_rows() && trace(instance)?.digest() != self.circuit.digest() {
            let cause = format!("the key is corrupt: its trace is not that of {}", instance.name);
            return Err(Error::input(cause).into());
        }
        Ok(self.key.check(kernels, &self.circuit)?)
    }

    fn prove(
        &self,
        kernels: Kernels,
        instance: &Instance,
        secret: &Secret,
        context: &[u8],
    ) -> Result<(Encoded, Public)> {
        let prove =
            |claim: &Claim<'_>, wires: &[Fr]| self.key.prove(kernels, &self.circuit, claim, wires);
        let (bytes, public) =
            prove_by(&prove, Kind::HonkKzgProof, instance, &self.circuit, secret, context)?;
        Ok((Encoded { bytes, points: None }, public))
    }
}

impl Verifying for kzg::VerifyingKey {
    fn write(&self, file: &mut Vec<u8>) {
        self.write(file);
    }

    fn element_count(&self) -> usize {
        self.shape.publics
    }

    fn verify(&self, kernels: Kernels, statement: &Statement, checks: &[Check<'_>]) -> Result<()> {
        threads::start()?;
        for Check { public, proof, context } in checks {
            let claim = Claim { publics: &public.wires(statement)?, context };
            self.verify(kernels, &claim, &proof.bytes[header::BYTES..]).map_err(Error::from)?;
        }
        Ok(())
    }
}

fn trace(instance: &Instance) -> Result<Trace> {
    let (rows, _) = instance.least_size(Arithmetization::Plonkish)?;
    tacit_honk::check_limit(rows)?;
    memory::require(BYTES_PER_ROW * rows as u64, &format!("a trace of over {rows} rows"))?;
    let Plonkish { rows, gates, .. } = instance.plonkish()?;
    Ok(Trace::new(&rows, &gates)?)
}

fn prove_by(
    prove: &impl Fn(&Claim<'_>, &[Fr]) -> tacit_core::Result<Vec<u8>>,
    kind: Kind,
    instance: &Instance,
    circuit: &Circuit,
    secret: &Secret,
    context: &[u8],
) -> Result<(Vec<u8>, Public)> {
    let count = circuit.trace.wires;
    let (wires, public) = instance.wires(secret, Arithmetization::Plonkish, Some(count))?;
    check_shape(&wires, count)?;
    let proof = prove(&Claim { publics: &wires[1..=circuit.shape.publics], context }, &wires)?;
    Ok(([&kind.header()[..], &proof].concat(), public))
}

fn price(trace: &Trace, scheme: Scheme) -> Price {
    let shape = trace.shape();
    Price {
        proof_bytes: header::BYTES + shape.proof_bytes(scheme),
        constraints: shape.rows,
        degree: tacit_honk::DEGREE,
        witness_values: trace.wires - 1 - trace.publics,
        security_bits: None,
        scopes: trace.costs().into_iter().map(Scope::of).collect(),
    }
}

fn lacks_r1cs() -> crate::Error {
    Error::input("honk-kzg has no .r1cs or .zkey; its ceremony is a .ptau").into()
}
