use tacit_core::Error;
use tacit_kernels::Kernels;

use super::adapter::Profile;
use super::ceremony::Ceremony;
use super::table::{KeyedAdapter, System};
use crate::Result;
use crate::context::Context;
use crate::machine::kernels_alone;

/// The choices for proving, verifying and keys.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) system: Option<System>,
    pub(crate) profile: Option<Profile>,
    pub(crate) context: Context,
    pub(crate) ceremony: Option<Ceremony>,
    pub(crate) allows_uncontributed_keys: bool,
    pub(crate) allows_unverified_keys: bool,
    #[cfg(test)]
    pub(crate) kernels: Option<Kernels>,
}

impl Options {
    /// Proves with the default system and profile, verifies any, and has no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Proves with `system`, and verifies no other.
    #[inline]
    pub fn system(mut self, system: System) -> Self {
        self.system = Some(system);
        self
    }

    /// Proves with `profile`, and verifies no other.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = Some(profile);
        self
    }

    /// Binds the proof to its use, such as a session or a recipient. It verifies only under the
    /// same context, so nobody can replay it elsewhere. An empty one is an error, and so is any under a key that
    /// [cannot bind one](crate::VerifyingKey::binds_context).
    pub fn context(mut self, context: &[u8]) -> Self {
        self.context = Context::new(context);
        self
    }

    /// Takes the powers from `ceremony`: for a [`System::HonkKzg`] key, for a Groth16 [`ceremony`](crate::ceremony),
    /// and to check an [import](crate::ProvingKey::import).
    pub fn ceremony(mut self, ceremony: &Ceremony) -> Self {
        self.ceremony = Some(ceremony.clone());
        self
    }

    /// Reads a Groth16 key with γ = δ, under which **anyone can forge proofs**. That is what a
    /// `.zkey` is before its first contribution. For tests only.
    pub fn insecure_allow_uncontributed_keys(mut self) -> Self {
        self.allows_uncontributed_keys = true;
        self
    }

    /// Imports a `.zkey` with no `.ptau`. **Its maker may have left out a row, so that anyone can prove false claims.**
    pub fn insecure_unverified_key(mut self) -> Self {
        self.allows_unverified_keys = true;
        self
    }

    /// Refuses the choices that `system` does not have. A wrapped proof is a Groth16 proof too.
    pub(crate) fn check_for(&self, system: System) -> Result<()> {
        let asked = self.system.unwrap_or(system);
        let fault = if asked != system && Some(asked) != system.of_proofs_under_a_key() {
            Error::input(format!("{asked} was asked for, and the key is for {system}"))
        } else if self.profile.is_some() && system.profiles().is_empty() {
            Error::input(format!("{system} has no profiles"))
        } else {
            return Ok(self.context.bytes().map(drop)?);
        };
        Err(fault.into())
    }

    /// The system for a key, with its adapter.
    pub(crate) fn keyed(&self) -> Result<(System, KeyedAdapter)> {
        let system = self.system.unwrap_or(System::Groth16);
        let adapter = system.keyed()?;
        self.check_for(system).and(Ok((system, adapter)))
    }

    pub(crate) fn kernels(&self) -> Result<Kernels> {
        #[cfg(test)]
        if let Some(kernels) = self.kernels {
            return Ok(kernels);
        }
        kernels_alone()
    }
}
