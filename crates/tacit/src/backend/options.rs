use tacit_core::Error;
use tacit_kernels::Kernels;

use super::adapter::Profile;
use super::ceremony::Ceremony;
use super::table::{Setup, System};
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
    /// same context, so nobody can replay it elsewhere. An empty one is an error, and Groth16 refuses any.
    pub fn context(mut self, context: &[u8]) -> Self {
        self.context = Context::new(context);
        self
    }

    /// Takes the powers for a [`System::HonkKzg`] key from `ceremony`.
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

    /// Refuses the choices that `system` does not have. A wrapped proof is a Groth16 proof too.
    pub(crate) fn check_for(&self, system: System) -> Result<()> {
        let asked = self.system.unwrap_or(system);
        let fault = if asked != system && Some(asked) != system.of_proofs_under_a_key() {
            Error::input(format!("{asked} was asked for, and the key is for {system}"))
        } else if self.ceremony.is_some() && system.setup() == Setup::PerStatement {
            Error::input(format!("{system} takes no .ptau; only honk-kzg does"))
                .with_help("for a Groth16 key, hold a ceremony with snarkjs, and import its .zkey")
        } else if self.profile.is_some() && system.profiles().is_empty() {
            Error::input(format!("{system} has no profiles"))
        } else {
            return self.context_in(system, None).map(drop);
        };
        Err(fault.into())
    }

    /// The context of a proof in `system`: its `own`, or else that of the options.
    pub(crate) fn context_in<'a>(
        &'a self,
        system: System,
        own: Option<&'a [u8]>,
    ) -> Result<&'a [u8]> {
        let context = self.context.unless(own)?;
        if !context.is_empty() && !system.binds_context() {
            return Err(Error::input(format!("{system} cannot bind a context"))
                .with_help("make the context a public value of the circuit, or use wrap")
                .into());
        }
        Ok(context)
    }

    pub(crate) fn kernels(&self) -> Result<Kernels> {
        #[cfg(test)]
        if let Some(kernels) = self.kernels {
            return Ok(kernels);
        }
        kernels_alone()
    }
}
