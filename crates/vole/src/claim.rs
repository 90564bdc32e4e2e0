use tacit_circuit::Bits;
use tacit_circuit::relation::HashRelation;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, memory};

use crate::{GateRelation, Layout, Profile, matrix};

/// The constraints that a witness satisfies.
#[derive(Clone, Copy)]
pub enum Relation<'a> {
    /// A circuit of gates.
    Gates(&'a GateRelation),
    /// A built-in hash.
    Hash(&'a HashRelation),
}

impl Relation<'_> {
    /// The number of committed bits.
    pub fn witness_bits(self) -> usize {
        match self {
            Self::Gates(gates) => gates.witness_bits(),
            Self::Hash(hash) => hash.witness_bits(),
        }
    }

    /// The number of constraints.
    pub fn constraints(self) -> usize {
        match self {
            Self::Gates(gates) => gates.constraints(),
            Self::Hash(hash) => hash.constraints(),
        }
    }

    /// Refuses a relation that is over the limits.
    pub fn check_limits(self) -> Result<()> {
        let size = self.witness_bits().max(self.constraints());
        let limit = Layout::MAX_BITS;
        if size > limit {
            return Err(Error::input(format!(
                "the statement has {size} committed bits or constraints, and the limit is {limit}"
            )));
        }
        Ok(())
    }

    /// Refuses a relation that is over the limits, or too large for this machine in `profile`.
    pub fn check_size(self, profile: Profile) -> Result<()> {
        self.check_limits()?;
        let own = match self {
            Self::Gates(gates) => gates.memory_bytes(),
            Self::Hash(_) => 0,
        };
        let layout = Layout::new(self, profile);
        if layout.is_threaded() {
            tacit_core::threads::start()?;
        }
        memory::require(own + layout.memory_bytes(), "a vole proof of this statement")
    }

    pub(crate) fn degree(self) -> usize {
        match self {
            Self::Gates(_) => 2,
            Self::Hash(hash) => hash.degree(),
        }
    }

    fn public_bits(self) -> usize {
        match self {
            Self::Gates(gates) => gates.public_bits(),
            Self::Hash(hash) => 8 * hash.framing().function.digest_bytes(),
        }
    }

    fn digest(self) -> [u8; 32] {
        match self {
            Self::Gates(gates) => gates.digest(),
            Self::Hash(hash) => hash.digest(),
        }
    }
}

/// All that prover and verifier agree on beforehand.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The constraints.
    pub relation: Relation<'a>,
    /// A circuit's public inputs and then its outputs, or a hash's digest.
    pub public: &'a Bits,
    /// What the proof is for.
    pub context: &'a [u8],
    /// The parameters.
    pub profile: Profile,
}

impl Claim<'_> {
    pub(crate) fn layout(&self) -> Layout {
        Layout::new(self.relation, self.profile)
    }

    /// A transcript that has absorbed the whole claim.
    pub(crate) fn transcript(&self) -> Transcript {
        assert_eq!(
            self.public.len(),
            self.relation.public_bits(),
            "public values fit the relation"
        );
        let mut transcript = Transcript::new("tacit vole 1");
        transcript.absorb("profile", self.profile.name().as_bytes());
        transcript.absorb_number("degree", self.layout().degree);
        transcript.absorb("relation", &self.relation.digest());
        transcript.absorb("public values", self.public.as_bytes());
        transcript.absorb("context", self.context);
        transcript
    }
}

impl Layout {
    /// The layout for proofs of `relation`.
    pub fn new(relation: Relation<'_>, profile: Profile) -> Self {
        Self {
            profile,
            witness_blocks: relation.witness_bits().div_ceil(128),
            degree: relation.degree().max(2),
        }
    }

    /// About the most memory that the protocol takes, on either side, apart from the relation's.
    fn memory_bytes(self) -> u64 {
        matrix::stored_bytes(self) + self.proof_bytes() as u64 + 2 * self.column_bytes() as u64
    }
}
