use super::adapter::{Price, Profile, Scope};
use super::options::Options;
use super::table::{Rates, Setup, System};
use crate::Result;
use crate::statement::{Instance, Statement};

/// What a proof of a statement takes and gives, worked out without making one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The system that the figures are for.
    pub system: System,
    /// Its profile, if it has profiles.
    pub profile: Option<Profile>,
    /// The length of every proof, or the most where it [varies](System::has_fixed_length). For a statement in [`System::Wrap`] it is the client's proof.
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

impl Cost {
    pub(super) fn new(system: System, profile: Profile, instance: &Instance, price: Price) -> Self {
        Self {
            system,
            profile: system.profiles().contains(&profile).then_some(profile),
            proof_bytes: price.proof_bytes,
            constraints: price.constraints,
            degree: price.degree,
            witness_values: price.witness_values,
            and_gates: instance.and_gates(),
            security_bits: price.security_bits.unwrap_or(system.security_bits()),
            zero_knowledge: true,
            trusted_setup: system.setup() != Setup::None,
            scopes: price.scopes,
        }
    }

    /// The memory of one proof at these `rates`, with room for their error.
    pub(crate) fn working_bytes(&self, rates: Option<Rates>) -> u64 {
        rates.map_or(0, |rates| (2.0 * rates.bytes * self.constraints as f64) as u64)
    }
}

impl Statement {
    /// What a proof would take and give under `options`, or else in the system that [`prove`](crate::prove) would take.
    ///
    /// ```
    /// let cost = tacit::Statement::built_in("keccak-f")?.cost(&tacit::Options::new())?;
    /// assert_eq!(cost.and_gates, Some(38_400));
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn cost(&self, options: &Options) -> Result<Cost> {
        let instance = self.instance()?;
        let system = options.system.unwrap_or(System::suiting(self));
        options.check_for(system)?;
        let profile = options.profile.unwrap_or_default();
        let price = match system.keyless() {
            Some(adapter) => (adapter.price)(&instance, profile)?,
            None => (system.keyed()?.price)(&instance)?,
        };
        Ok(Cost::new(system, profile, &instance, price))
    }
}
