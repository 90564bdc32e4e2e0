use crate::{Profile, System};

/// What a proof of a statement takes and gives, worked out without making one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The system that the figures are for.
    pub system: System,
    /// Its profile, if it has profiles.
    pub profile: Option<Profile>,
    /// The length of every proof. For a statement in [`System::Wrap`] it is the client's proof.
    pub proof_bytes: usize,
    /// The constraints that the system checks. In [`System::Wrap`] they are the relayer's.
    pub constraints: usize,
    /// Their highest degree.
    pub degree: usize,
    /// The secret values that the prover commits to: bits in [`System::Vole`], and field
    /// elements elsewhere.
    pub witness_values: usize,
    /// The AND gates of the statement, if it is a Boolean circuit.
    pub and_gates: Option<usize>,
    /// A forgery takes about 2 to this power of work.
    pub security_bits: u32,
    /// Whether a proof shows nothing beyond the public values.
    pub zero_knowledge: bool,
    /// Whether soundness rests on whoever made a key.
    pub trusted_setup: bool,
    /// Where the constraints are.
    pub scopes: Vec<Scope>,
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
