//! Groth16 takes rank-1 rows, under our key or snarkjs's.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::file::{self, Bytes};
use tacit_core::format::{self, Format};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, memory, threads};
use tacit_groth16::{Origin, Proof, ProvingKey, VerifyingKey};
use tacit_kernels::Kernels;

use super::adapter::{Check, Encoded, Keyed, Price, Source, Verifying};
use crate::Result;
use crate::statement::{Arithmetization, Counts, Instance, Public, Secret, Statement, description};

/// A proof with fewer public values is checked on one thread.
const UNTHREADED_PUBLICS: usize = 7;

pub struct Groth16(pub ProvingKey);

/// A verifying key, with the way to the public wires of its rows.
pub struct Verifier(pub tacit_groth16::Verifier, pub PublicWires);

type PublicWires = fn(&Statement, &Public, &[u8]) -> Result<Vec<Fr>>;

impl Groth16 {
    pub fn for_rows(
        kernels: Kernels,
        rows: &ConstraintSystem<'_, Fr>,
        description: Vec<u8>,
        source: Source<'_>,
    ) -> Result<Self> {
        let Source::Zkey(ceremony) = source else {
            return Ok(Self(tacit_groth16::setup(kernels, rows, description)?));
        };
        memory::require(ceremony.as_bytes().len() as u64, "this import")?;
        Ok(Self(ceremony.import(rows, description)?))
    }
}

impl Keyed for Groth16 {
    fn setup(kernels: Kernels, instance: &Instance, source: Source<'_>) -> Result<Self> {
        let rows = match source {
            Source::Zkey(_) => Self::r1cs(instance)?,
            _ => instance
                .r1cs(|rows, wires| tacit_groth16::estimate(rows, wires, 0) + 100 * rows as u64)?,
        };
        Self::for_rows(kernels, &rows, description::write(instance, false)?, source)
    }

    fn read(file: Bytes) -> Result<(Self, Statement)> {
        if file.starts_with(b"zkey") {
            let key = ProvingKey::read_zkey(file)?;
            let statement = description::foreign(key.verifying_key().publics());
            return Ok((Self(key), statement));
        }
        let key = ProvingKey::read(file)?;
        let counts = description::Key::direct(key.verifying_key().publics(), key.system().wires);
        let statement = description::read(key.description(), &counts)?;
        Ok((Self(key), statement))
    }

    fn read_verifying_key(file: &[u8]) -> Result<(Arc<dyn Verifying>, Statement)> {
        if header::is_ours(file) {
            let (described, key) = read_sealed(file)?;
            let statement =
                description::read(&described, &description::Key::direct(key.publics(), 0))?;
            return Ok((direct(key), statement));
        }
        let explain =
            |error| format::explain(error, file, "a verifying key", &[Format::SnarkjsKey]);
        let key = VerifyingKey::from_json(file).map_err(explain)?;
        let statement = description::foreign(key.publics());
        Ok((direct(key), statement))
    }

    fn price(instance: &Instance) -> Result<Price> {
        Ok(Price::of_rows(instance.r1cs_counts()?, Proof::BYTES))
    }

    fn r1cs(instance: &Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        instance.r1cs(|_, _| 0)
    }

    fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn verifying_key(&self) -> Arc<dyn Verifying> {
        direct(self.0.verifying_key().clone())
    }

    fn is_from_one_party(&self) -> bool {
        self.0.origin() == Origin::OneParty
    }

    fn own_price(&self) -> Price {
        Price::of_rows(Counts::of(&self.0.system()), Proof::BYTES)
    }

    fn check(&self, kernels: Kernels, _: &Instance) -> Result<()> {
        Ok(self.0.check_fully(kernels)?)
    }

    fn prove(
        &self,
        kernels: Kernels,
        instance: &Instance,
        secret: &Secret,
        _: &[u8],
    ) -> Result<(Encoded, Public)> {
        let (wires, public) =
            instance.wires(secret, Arithmetization::R1cs, Some(self.0.system().wires))?;
        Ok((self.0.prove(kernels, &wires)?.into(), public))
    }

    fn as_groth16(&self) -> Option<&ProvingKey> {
        Some(&self.0)
    }
}

impl Verifying for Verifier {
    fn write(&self, file: &mut Vec<u8>) {
        self.0.write(file);
    }

    fn element_count(&self) -> usize {
        self.0.publics()
    }

    fn elements(&self, statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>> {
        self.1(statement, public, context)
    }

    fn verify(&self, kernels: Kernels, statement: &Statement, checks: &[Check<'_>]) -> Result<()> {
        let publics =
            checks.iter().map(|check| self.elements(statement, check.public, check.context));
        let publics = publics.collect::<Result<Vec<_>>>()?;
        let proofs = checks
            .iter()
            .map(|check| check.proof.points.as_deref().expect("it is a groth16 proof"));
        let batch = Vec::from_iter(publics.iter().map(Vec::as_slice).zip(proofs));
        if batch.len() > 1 || self.0.publics() >= UNTHREADED_PUBLICS {
            threads::start()?;
        }
        let verdict = match batch[..] {
            [(publics, proof)] => self.0.verify(kernels, publics, proof),
            _ => self.0.verify_batch(kernels, &batch),
        };
        Ok(verdict.map_err(Error::from)?)
    }

    fn as_groth16(&self) -> Option<&tacit_groth16::Verifier> {
        Some(&self.0)
    }
}

/// The description and the key in our file for a verifying key.
pub fn read_sealed(file: &[u8]) -> Result<(Vec<u8>, VerifyingKey)> {
    let mut reader = file::unseal(file, Kind::Groth16VerifyingKey)?;
    let described = reader.list("the statement")?;
    let key = VerifyingKey::read(&mut reader)?;
    reader.finish("the key")?;
    Ok((described, key))
}

fn direct(key: VerifyingKey) -> Arc<dyn Verifying> {
    Arc::new(Verifier(key.into(), |statement, public, _| public.wires(statement)))
}
