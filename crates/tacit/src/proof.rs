use std::fmt;

use tacit_core::Error;

use crate::{Profile, Result, System};

/// A proof. It holds no statement and no public values: the verifier brings those.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof {
    bytes: Vec<u8>,
    system: System,
    profile: Option<Profile>,
}

impl Proof {
    /// Takes stored bytes, checking only that their header is a proof's.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        let profile = match tacit_vole::read_profile(&bytes).map_err(Error::from)? {
            tacit_vole::Profile::Fast => Profile::Fast,
            tacit_vole::Profile::Small => Profile::Small,
        };
        Ok(Self { bytes, system: System::Vole, profile: Some(profile) })
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The system that made it.
    pub fn system(&self) -> System {
        self.system
    }

    /// Its profile, if the system has profiles.
    pub fn profile(&self) -> Option<Profile> {
        self.profile
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Proof({}, {} bytes)", self.system, self.bytes.len())
    }
}
