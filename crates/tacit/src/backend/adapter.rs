//! What a proof system offers. One that needs no key is [`Keyless`], one that has keys is [`Keyed`], and
//! `wrap` is both.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::{ConstraintSystem, ScopeCost};
use tacit_core::Error;
use tacit_core::file::Bytes;
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;

use crate::Result;
use crate::named::named;
use crate::statement::{Counts, Instance, Public, Secret, Statement};

/// A system that proves from the statement alone. A value is all its work that depends on no secret.
pub trait Keyless: Send + Sync {
    fn prepare(kernels: Kernels, instance: &Instance, profile: Profile) -> Result<Self>
    where
        Self: Sized;

    fn price(instance: &Instance, profile: Profile) -> Result<Price>
    where
        Self: Sized;

    /// A length that no proof of a long hash is under, worked out in little time. It is `None` if
    /// [`Self::prepare`] is cheap, and [`Self::verify`] does work in proportion to the proof.
    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>>
    where
        Self: Sized;

    /// The proof's file, and the public values.
    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)>;

    /// Accepts only if all hold.
    fn verify(&self, checks: &[Check<'_>]) -> Result<()>;
}

/// A system's proving key.
pub trait Keyed: Send + Sync {
    fn setup(kernels: Kernels, instance: &Instance, ceremony: Option<&Ptau>) -> Result<Self>
    where
        Self: Sized;

    fn read(file: Bytes) -> Result<(Self, Statement)>
    where
        Self: Sized;

    fn read_verifying_key(file: &[u8]) -> Result<(Arc<dyn Verifying>, Statement)>
    where
        Self: Sized;

    fn price(instance: &Instance) -> Result<Price>
    where
        Self: Sized;

    /// The rows that a circom ceremony for its key would take, without a context that comes last.
    fn r1cs(instance: &Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>>
    where
        Self: Sized;

    /// The public values of those rows, and then the context's if it comes last and there is one.
    fn public_wires(statement: &Statement, public: &Public, context: &[u8]) -> Result<Vec<Fr>>
    where
        Self: Sized;

    fn as_bytes(&self) -> &[u8];

    fn verifying_key(&self) -> Arc<dyn Verifying>;

    fn is_from_one_party(&self) -> bool;

    /// [`Self::price`] by what the key holds.
    fn own_price(&self) -> Price;

    /// All that [`Self::read`] leaves unchecked.
    fn check(&self, kernels: Kernels, instance: &Instance) -> Result<()>;

    fn prove(
        &self,
        kernels: Kernels,
        instance: &Instance,
        secret: &Secret,
        context: &[u8],
    ) -> Result<(Encoded, Public)>;

    /// Turns a proof of the same system's [`Keyless`] half into one under this key.
    fn wrap(&self, _: Kernels, _: &Instance, _: &Check<'_>) -> Result<Encoded> {
        Err(Error::input("the key is not for wrapping").into())
    }

    fn as_groth16(&self) -> Option<&tacit_groth16::ProvingKey> {
        None
    }
}

/// The verifier's part of a [`Keyed`] system.
pub trait Verifying: Send + Sync {
    /// Appends the key to a file that has its statement.
    fn write(&self, file: &mut Vec<u8>);

    /// Without a context that comes last.
    fn element_count(&self) -> usize;

    fn context(&self) -> ContextPlace {
        ContextPlace::Transcript
    }

    /// The public wires of the key's rows.
    fn elements(&self, statement: &Statement, public: &Public, _context: &[u8]) -> Result<Vec<Fr>> {
        public.wires(statement)
    }

    /// Accepts only if all hold.
    fn verify(&self, kernels: Kernels, statement: &Statement, checks: &[Check<'_>]) -> Result<()>;

    fn as_groth16(&self) -> Option<&tacit_groth16::Verifier> {
        None
    }
}

/// Where a key's proofs have their context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContextPlace {
    Nowhere,
    Transcript,
    FirstPublic,
    /// Zero stands for none, and may be left out of a list of public values.
    LastPublic,
}

/// A proof's file, with a Groth16 proof's points, which take a tenth of a check to decode.
#[derive(Clone, PartialEq, Eq)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub points: Option<Box<tacit_groth16::Proof>>,
}

impl From<tacit_groth16::Proof> for Encoded {
    fn from(points: tacit_groth16::Proof) -> Self {
        Self { bytes: points.to_bytes(), points: Some(points.into()) }
    }
}

/// A proof of the adapter's own system, with what it is about.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub public: &'a Public,
    pub proof: &'a Encoded,
    pub context: &'a [u8],
}

/// The part of a [`Cost`](crate::Cost) that depends on the statement.
pub struct Price {
    pub proof_bytes: usize,
    pub constraints: usize,
    pub degree: usize,
    pub witness_values: usize,
    /// If it is not the system's.
    pub security_bits: Option<u32>,
    pub scopes: Vec<Scope>,
}

impl Price {
    pub fn of_rows(counts: Counts, proof_bytes: usize) -> Self {
        Self {
            proof_bytes,
            constraints: counts.rows,
            degree: 2,
            witness_values: counts.private_wires,
            security_bits: None,
            scopes: counts.scopes.into_iter().map(Scope::of).collect(),
        }
    }
}

/// A named part of a statement, and its share of the cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scope {
    /// What the part is. Nested scopes are joined by `/`, and are not counted in the outer one.
    pub name: String,
    /// Its constraints.
    pub constraints: usize,
    /// Its committed values.
    pub witness_values: usize,
}

impl Scope {
    pub(crate) fn new(name: &str, constraints: usize, witness_values: usize) -> Self {
        Self { name: name.to_owned(), constraints, witness_values }
    }

    pub(crate) fn of(cost: ScopeCost) -> Self {
        Self::new(
            if cost.path.is_empty() { "(no scope)" } else { &cost.path },
            cost.rows,
            cost.wires,
        )
    }
}

/// A trade of time for size, in [`System::Vole`](crate::System::Vole).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// The least time.
    #[default]
    Fast,
    /// Proofs a third smaller for circuits, and three to six times smaller for SHA-256 and Keccak.
    Small,
}
named!(Profile, "profile", Fast = "fast", Small = "small");
