use std::fmt;
use std::path::Path;
use std::sync::Arc;

use tacit_ptau::Ptau;

use crate::Result;

/// The outcome of a powers-of-tau ceremony for BN254: snarkjs's `.ptau`. One of power p serves every
/// circuit of a little under 2^(p+1) rows in [`System::HonkKzg`](crate::System::HonkKzg), and under 2^p in a Groth16
/// [`ceremony`](crate::ceremony). Clones share the file.
///
/// ```no_run
/// use tacit::{Ceremony, Options, Statement, System};
///
/// let options = Options::new().system(System::HonkKzg).ceremony(&Ceremony::open("pot12.ptau")?);
/// let key = tacit::setup(&Statement::built_in("sha256:55")?, &options)?;
/// assert!(!key.is_from_one_party());
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct Ceremony(pub(crate) Arc<Ptau>);

impl Ceremony {
    /// Reads a file's header. Whatever takes powers from it reads just those, and checks them and the contributions.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Ptau::open(path.as_ref())?.into()))
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Ok(Self(Ptau::from_bytes(bytes.into())?.into()))
    }
}

impl fmt::Debug for Ceremony {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ceremony(…)")
    }
}
