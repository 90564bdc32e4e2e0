//! The table of systems. `--help`, `compare`, `inspect`, `--json`, the bindings and the tests all read it.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::Error;
use tacit_core::file::Bytes;
use tacit_core::header::Kind;
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;

use super::adapter::{Keyed, Keyless, Price, Profile, Verifying};
use super::{groth16, honk, qesa, vole, whir, wrap};
use crate::Result;
use crate::named::named;
use crate::statement::{Instance, Public, Statement};

/// Adapters lie apart from the facts of a [`Row`], so that a program links only those that it names.
macro_rules! systems {
    ($(
        $(#[doc = $doc:literal])* $(#[cfg($condition:meta)])?
        $variant:ident = $name:literal, $(keyless $keyless:ty,)? $(keyed $keyed:ty,)? row $row:expr;
    )*) => {
        /// A proof system.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum System {
            $($(#[doc = $doc])* $(#[cfg($condition)])? $variant,)*
        }
        named!(System, "system", $($(#[cfg($condition)])? $variant = $name),*);

        impl System {
            /// Every system.
            pub const ALL: &[Self] = &[$($(#[cfg($condition)])? Self::$variant),*];

            pub(crate) fn row(self) -> &'static Row {
                match self { $($(#[cfg($condition)])? Self::$variant => const { &$row },)* }
            }

            #[inline(always)]
            pub(crate) fn keyless(self) -> Option<KeylessAdapter> {
                match self {
                    $($(#[cfg($condition)])? Self::$variant => None$(.or(Some(KeylessAdapter::of::<$keyless>())))?,)*
                }
            }

            #[inline(always)]
            pub(crate) fn keyed(self) -> Result<KeyedAdapter> {
                let adapter = match self {
                    $($(#[cfg($condition)])? Self::$variant => None$(.or(Some(KeyedAdapter::of::<$keyed>())))?,)*
                };
                adapter.ok_or_else(|| self.lacks_keys())
            }
        }
    };
}

systems! {
    /// VOLE-in-the-head: the fastest prover, with no setup and no key.
    Vole = "vole", keyless vole::Vole, row Row {
        proof: Kind::VoleProof,
        security_bits: 124,
        setup: Setup::None,
        is_post_quantum: true,
        shares_checks: false,
        has_fixed_length: true,
        profiles: Some(Profiles { all: &[Profile::Fast, Profile::Small], of: vole::profile_of }),
        without_key: Some(Rates { setup: 0.0, prove: 0.015, bytes: 22.0 }),
        keys: None,
    };
    /// Groth16 on BN254: the smallest proofs, under a key from a trusted setup.
    Groth16 = "groth16", keyed groth16::Groth16, row Row {
        proof: Kind::Groth16Proof,
        security_bits: tacit_groth16::SECURITY_BITS,
        setup: Setup::PerStatement,
        is_post_quantum: false,
        shares_checks: true,
        has_fixed_length: true,
        profiles: None,
        without_key: None,
        keys: Some(groth16_keys(Rates { setup: 3.0, prove: 2.0, bytes: 950.0 })),
    };
    /// A client's proof that needs no key, and that an untrusted relayer turns into a Groth16 proof.
    Wrap = "wrap", keyless wrap::Client, keyed wrap::Relayer, row Row {
        proof: Kind::WrapProof,
        security_bits: tacit_wrap::SECURITY_BITS,
        setup: Setup::PerStatement,
        is_post_quantum: false,
        shares_checks: false,
        has_fixed_length: true,
        profiles: None,
        without_key: Some(Rates { setup: 0.0, prove: 0.035, bytes: 20.0 }),
        keys: Some(groth16_keys(Rates { setup: 6.0, prove: 2.8, bytes: 1200.0 })),
    };
    /// QESA: proofs of about a kilobyte with no setup, which take longer to verify.
    Qesa = "qesa", keyless qesa::Qesa, row Row {
        proof: Kind::QesaProof,
        security_bits: tacit_dlog::qesa::rows::SECURITY_BITS,
        setup: Setup::None,
        is_post_quantum: false,
        shares_checks: true,
        has_fixed_length: true,
        profiles: None,
        without_key: Some(Rates { setup: 0.0, prove: 18.0, bytes: 1700.0 }),
        keys: None,
    };
    /// Honk over KZG: lookups, proofs of a few kilobytes, and one trusted setup for all statements.
    HonkKzg = "honk-kzg", keyed honk::Kzg, row Row {
        proof: Kind::HonkKzgProof,
        security_bits: tacit_honk::SECURITY_BITS,
        setup: Setup::Universal,
        is_post_quantum: false,
        shares_checks: false,
        has_fixed_length: true,
        profiles: None,
        without_key: None,
        keys: Some(Keys {
            proving: Kind::HonkProvingKey,
            verifying: Kind::HonkVerifyingKey,
            proof: Kind::HonkKzgProof,
            rates: Rates { setup: 3.5, prove: 7.0, bytes: 1800.0 },
        }),
    };
    /// Honk with no setup. Verifying takes time in proportion to the statement.
    HonkIpa = "honk-ipa", keyless honk::Ipa, row Row {
        proof: Kind::HonkIpaProof,
        security_bits: tacit_honk::SECURITY_BITS,
        setup: Setup::None,
        is_post_quantum: false,
        shares_checks: true,
        has_fixed_length: true,
        profiles: None,
        without_key: Some(Rates { setup: 0.0, prove: 15.0, bytes: 2500.0 }),
        keys: None,
    };
    /// Spartan over WHIR: any constraint system with no setup, in proofs of 40 to 250 kB that rest on a hash alone.
    Whir = "whir", keyless whir::Whir, row Row {
        proof: Kind::WhirProof,
        security_bits: tacit_whir::SECURITY_BITS,
        setup: Setup::None,
        is_post_quantum: true,
        shares_checks: false,
        has_fixed_length: false,
        profiles: None,
        without_key: Some(Rates { setup: 0.0, prove: 0.7, bytes: 450.0 }),
        keys: None,
    };
    /// Shows what a new system takes.
    #[cfg(test)]
    Toy = "toy", keyless super::toy::Toy, row Row {
        proof: Kind::ToyProof,
        security_bits: 0,
        setup: Setup::None,
        is_post_quantum: true,
        shares_checks: false,
        has_fixed_length: true,
        profiles: None,
        without_key: Some(Rates { setup: 0.0, prove: 1.0, bytes: 100.0 }),
        keys: None,
    };
}

const fn groth16_keys(rates: Rates) -> Keys {
    let (proving, verifying) = (Kind::Groth16ProvingKey, Kind::Groth16VerifyingKey);
    Keys { proving, verifying, proof: Kind::Groth16Proof, rates }
}

/// The facts about a system. None has a default, so none can be forgotten.
pub struct Row {
    pub proof: Kind,
    security_bits: u32,
    setup: Setup,
    is_post_quantum: bool,
    /// Whether its proofs take less time to check together than apart.
    pub shares_checks: bool,
    has_fixed_length: bool,
    pub profiles: Option<Profiles>,
    without_key: Option<Rates>,
    pub keys: Option<Keys>,
}

#[derive(Clone, Copy)]
pub struct Profiles {
    all: &'static [Profile],
    /// The profile that a proof names, and its security in bits.
    pub of: fn(&[u8]) -> Result<(Profile, u32)>,
}

/// The kinds of a system's keys, and of the proofs under them.
#[derive(Clone, Copy)]
pub struct Keys {
    pub proving: Kind,
    pub verifying: Kind,
    proof: Kind,
    rates: Rates,
}

/// Whom a verifier must trust to have forgotten a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setup {
    /// Nobody.
    None,
    /// The makers of one set of powers, which serves every statement.
    Universal,
    /// The makers of each statement's key.
    PerStatement,
}

/// What a prover takes for each constraint, to a factor of two or three, on two cores with AVX-512.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rates {
    /// Microseconds of setup.
    pub setup: f64,
    /// Microseconds of proving.
    pub prove: f64,
    /// Bytes of memory.
    pub bytes: f64,
}

#[allow(clippy::derivable_impls, reason = "the table declares the variants")]
impl Default for System {
    fn default() -> Self {
        Self::Vole
    }
}

impl System {
    /// A forgery takes about 2 to this power of work, in any profile and for any statement.
    pub fn security_bits(self) -> u32 {
        self.row().security_bits
    }

    /// The setup that its keys need.
    pub fn setup(self) -> Setup {
        self.row().setup
    }

    /// Whether it rests on nothing that a quantum computer is known to break.
    pub fn is_post_quantum(self) -> bool {
        self.row().is_post_quantum
    }

    /// Whether all its proofs of one statement are equally long. Otherwise a [`Cost`](crate::Cost) has the most.
    pub fn has_fixed_length(self) -> bool {
        self.row().has_fixed_length
    }

    /// Its profiles, if it has any.
    pub fn profiles(self) -> &'static [Profile] {
        self.row().profiles.map_or(&[], |profiles| profiles.all)
    }

    /// What proving from the statement alone takes, if the system can.
    pub fn without_key(self) -> Option<Rates> {
        self.row().without_key
    }

    /// What a key and proving under it take, if the system has keys.
    pub fn with_key(self) -> Option<Rates> {
        self.row().keys.map(|keys| keys.rates)
    }

    /// The system for a statement that comes with no key, where the options name none.
    pub fn suiting(statement: &Statement) -> Self {
        if statement.is_on_bits() { Self::Vole } else { Self::Whir }
    }

    pub(crate) fn of_proof(kind: Kind) -> Option<Self> {
        Self::ALL.iter().copied().find(|system| system.row().proof == kind)
    }

    /// The system of the proofs that its keys make and check.
    pub(crate) fn of_proofs_under_a_key(self) -> Option<Self> {
        Self::of_proof(self.row().keys?.proof)
    }

    /// Whether its keys turn its own proofs into another system's.
    pub(crate) fn wraps(self) -> bool {
        self.row().keys.is_some_and(|keys| keys.proof != self.row().proof)
    }

    fn lacks_keys(self) -> crate::Error {
        let others = Self::ALL.iter().filter(|system| system.with_key().is_some());
        let others = Vec::from_iter(others.map(Self::to_string)).join(", ");
        Error::input(format!("{self} has no keys; the systems that have are {others}")).into()
    }
}

/// The functions of a [`Keyless`] that take no value of it.
#[derive(Clone, Copy)]
pub struct KeylessAdapter {
    pub prepare: Prepare,
    pub price: fn(&Instance, Profile) -> Result<Price>,
    pub least_proof_bytes: LeastProofBytes,
}

pub type Prepare = fn(Kernels, &Instance, Profile) -> Result<Arc<dyn Keyless>>;
pub type LeastProofBytes = fn(&Instance) -> Result<Option<usize>>;
type MakeKey = fn(Kernels, &Instance, Option<&Ptau>) -> Result<Arc<dyn Keyed>>;
type Described<T> = Result<(Arc<T>, Statement)>;

/// The functions of a [`Keyed`] that take no value of it.
#[derive(Clone, Copy)]
pub struct KeyedAdapter {
    pub setup: MakeKey,
    pub read: fn(Bytes) -> Described<dyn Keyed>,
    pub read_verifying_key: fn(&[u8]) -> Described<dyn Verifying>,
    pub price: fn(&Instance) -> Result<Price>,
    pub r1cs: fn(&Instance) -> Result<Arc<ConstraintSystem<'static, Fr>>>,
    pub public_wires: fn(&Statement, &Public, &[u8]) -> Result<Vec<Fr>>,
}

impl KeylessAdapter {
    #[inline(always)]
    fn of<A: Keyless + 'static>() -> Self {
        Self {
            prepare: |kernels, instance, profile| {
                Ok(Arc::new(A::prepare(kernels, instance, profile)?))
            },
            price: A::price,
            least_proof_bytes: A::least_proof_bytes,
        }
    }
}

impl KeyedAdapter {
    #[inline(always)]
    fn of<A: Keyed + 'static>() -> Self {
        Self {
            setup: |kernels, instance, ptau| Ok(Arc::new(A::setup(kernels, instance, ptau)?)),
            read: |file| A::read(file).map(|(key, statement)| (Arc::new(key) as _, statement)),
            read_verifying_key: A::read_verifying_key,
            price: A::price,
            r1cs: A::r1cs,
            public_wires: A::public_wires,
        }
    }
}
