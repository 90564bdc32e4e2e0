//! Groth16 takes rank-1 rows, under our key or snarkjs's.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::{ConstraintSystem, Witness, check_shape};
use tacit_core::file::{self, Bytes};
use tacit_core::format::{self, Format};
use tacit_core::header::{self, Kind};
use tacit_core::{Cause, Error, threads};
use tacit_groth16::{Proof, ProvingKey, VerifyingKey};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;
use tacit_wrap::context_element;

use super::adapter::{Check, ContextPlace, Encoded, Keyed, Price, Verifying};
use crate::Result;
use crate::statement::description::{self, Marks};
use crate::statement::{Arithmetization, Counts, Instance, Origin, Public, Secret, Statement};

/// A proof with fewer public values is checked on one thread.
const UNTHREADED_PUBLICS: usize = 7;

pub struct Groth16 {
    pub key: ProvingKey,
    /// Whether its rows have one more public value than the statement's.
    pub ends_with_context: bool,
}

/// A verifying key, with the way to the public wires of its rows.
pub struct Verifier(pub tacit_groth16::Verifier, pub PublicWires, pub ContextPlace);

type PublicWires = fn(&Statement, &Public, &[u8]) -> Result<Vec<Fr>>;

impl Keyed for Groth16 {
    fn setup(kernels: Kernels, instance: &Instance, _: Option<&Ptau>) -> Result<Self> {
        let rows = instance
            .r1cs(|rows, wires| tacit_groth16::estimate(rows, wires, 0) + 100 * rows as u64)?;
        let ends_with_context = !instance.has_foreign_rows();
        let described = description::write(
            instance,
            &Marks { wraps: false, ends_with_context, origin: Origin::OneParty },
        )?;
        let key =
            tacit_groth16::setup(kernels, &with_context_if(ends_with_context, rows), described)?;
        Ok(Self { key, ends_with_context })
    }

    fn read(file: Bytes) -> Result<(Self, Statement)> {
        if file.starts_with(b"zkey") {
            let key = ProvingKey::read_zkey(file)?;
            let statement = description::foreign(key.verifying_key().publics());
            return Ok((Self { key, ends_with_context: false }, statement));
        }
        let Marks { ends_with_context, .. } = Marks::in_key(&file);
        let key = ProvingKey::read(file)?;
        let counts = description::Key::direct(
            own_publics(key.verifying_key(), ends_with_context)?,
            key.system().wires,
        );
        let statement = description::read(key.description(), &counts)?;
        Ok((Self { key, ends_with_context }, statement))
    }

    fn read_verifying_key(file: &[u8]) -> Result<(Arc<dyn Verifying>, Statement)> {
        if header::is_ours(file) {
            let ((described, key), Marks { ends_with_context, .. }) =
                (read_sealed(file)?, Marks::in_key(file));
            let counts = description::Key::direct(own_publics(&key, ends_with_context)?, 0);
            return Ok((
                direct(key, ends_with_context, wires_and_context),
                description::read(&described, &counts)?,
            ));
        }
        let explain =
            |error| format::explain(error, file, "a verifying key", &[Format::SnarkjsKey]);
        let (key, ends_with_context) = VerifyingKey::from_json(file).map_err(explain)?;
        let statement = description::foreign(own_publics(&key, ends_with_context)?);
        Ok((direct(key, ends_with_context, wires_as_snarkjs_has_them), statement))
    }

    fn price(instance: &Instance) -> Result<Price> {
        Ok(Price::of_rows(instance.r1cs_counts()?, Proof::BYTES))
    }

    fn r1cs(instance: &Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>> {
        instance.r1cs(|_, _| 0)
    }

    fn public_wires(statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>> {
        match context {
            [] => public.wires(statement),
            _ if statement.has_foreign_rows() => Err(binds_no_context()),
            _ => wires_and_context(statement, public, context),
        }
    }

    fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    fn verifying_key(&self) -> Arc<dyn Verifying> {
        direct(self.key.verifying_key().clone(), self.ends_with_context, wires_and_context)
    }

    fn is_from_one_party(&self) -> bool {
        self.key.origin() == tacit_groth16::Origin::OneParty
    }

    fn own_price(&self) -> Price {
        Price::of_rows(Counts::of(&self.key.system()), Proof::BYTES)
    }

    fn check(&self, kernels: Kernels, _: &Instance) -> Result<()> {
        Ok(self.key.check_fully(kernels)?)
    }

    fn prove(
        &self,
        kernels: Kernels,
        instance: &Instance,
        secret: &Secret,
        context: &[u8],
    ) -> Result<(Encoded, Public)> {
        let count = self.key.system().wires - usize::from(self.ends_with_context);
        let (mut wires, public) = instance.wires(secret, Arithmetization::R1cs, Some(count))?;
        if self.ends_with_context {
            check_shape(&wires, count)?;
            wires = with_context_wire(&wires, instance, context);
        }
        Ok((self.key.prove(kernels, &wires)?.into(), public))
    }

    fn as_groth16(&self) -> Option<&ProvingKey> {
        Some(&self.key)
    }
}

impl Verifying for Verifier {
    fn write(&self, file: &mut Vec<u8>) {
        self.0.write(file);
    }

    fn element_count(&self) -> usize {
        self.0.publics() - usize::from(self.2 == ContextPlace::LastPublic)
    }

    fn context(&self) -> ContextPlace {
        self.2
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

/// The key's own row for a public value binds it, so no row of the statement need read the context.
pub fn with_context_if(
    is_wanted: bool,
    rows: Arc<ConstraintSystem<'static, Fr>>,
) -> Arc<ConstraintSystem<'static, Fr>> {
    if is_wanted { Arc::unwrap_or_clone(rows).with_spare_public().into() } else { rows }
}

/// The witness of those rows, from one of the right shape.
pub fn with_context_wire(wires: &[Fr], statement: &Statement, context: &[u8]) -> Witness<Fr> {
    let (public, private) = wires.split_at(1 + statement.element_count());
    [public, &[context_element(context)], private].concat().into()
}

pub fn binds_no_context() -> crate::Error {
    let cause = "this groth16 key cannot bind a context: its rows are circom's, or from before keys had a place for one";
    Error::input(cause).because(Cause::ContextlessKey).into()
}

fn own_publics(key: &VerifyingKey, ends_with_context: bool) -> Result<usize> {
    let count = key.publics().checked_sub(ends_with_context.into());
    Ok(count.ok_or_else(|| {
        Error::input("the key is corrupt: it lacks the public value for its context")
    })?)
}

fn direct(
    key: VerifyingKey,
    ends_with_context: bool,
    with_context: PublicWires,
) -> Arc<dyn Verifying> {
    Arc::new(match ends_with_context {
        true => Verifier(key.into(), with_context, ContextPlace::LastPublic),
        false => Verifier(
            key.into(),
            |statement, public, _| public.wires(statement),
            ContextPlace::Nowhere,
        ),
    })
}

fn wires_and_context(statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>> {
    Ok([public.wires(statement)?, vec![context_element(context)]].concat())
}

/// Its lists may end with the context's value already.
fn wires_as_snarkjs_has_them(
    statement: &Statement,
    public: &Public,
    context: &[u8],
) -> Result<Vec<Fr>> {
    let count = statement.element_count();
    let Ok(wires) = public.wires(&description::foreign(count + 1)) else {
        return wires_and_context(statement, public, context);
    };
    if wires[count] != context_element(context) {
        return Err(Error::rejected("the last public value is that of another context").into());
    }
    Ok(wires)
}
