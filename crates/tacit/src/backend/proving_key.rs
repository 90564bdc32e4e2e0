use std::fmt;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use tacit_core::file::{Bytes, unreadable};
use tacit_core::header;
use tacit_core::{Cause, Error, threads};

use super::adapter::{Keyed, Profile};
use super::cost::Cost;
use super::options::Options;
use super::table::{Setup, System};
use super::verifying_key::{VerifyingKey, system_of_key};
use crate::Result;
use crate::statement::description::{self, Marks};
use crate::statement::{Instance, Origin, Statement};

/// Makes a Groth16 key for `statement` or, in [`System::Wrap`], for wrapping clients' proofs of it.
/// [`System::HonkKzg`] gives a key for Honk.
///
/// **Whoever runs a setup could keep its secrets and forge proofs.** This one wipes them, but
/// nobody else can know that. If the verifier is not the key's maker, hold a
/// [`ceremony`](crate::ceremony), or for Honk use [`Options::ceremony`].
///
/// ```
/// use tacit::{Options, Secret, Statement};
///
/// let options = Options::new();
/// let key = tacit::setup(&Statement::built_in("poseidon:3")?, &options)?;
/// let (proof, public) = key.prove(&Secret::message(b"abc"), &options)?;
/// key.verifying_key().verify(&public, &proof, &options)?;
/// assert_eq!(proof.as_bytes().len(), 134);
/// # Ok::<(), tacit::Error>(())
/// ```
pub fn setup(statement: &Statement, options: &Options) -> Result<ProvingKey> {
    let (system, adapter) = options.keyed()?;
    let ptau = options.ceremony.as_ref().map(|ceremony| &*ceremony.0);
    if ptau.is_some() && system.setup() == Setup::PerStatement {
        let cause = format!("a setup for {system} takes no .ptau; only honk-kzg does");
        return Err(Error::input(cause)
            .with_help("hold a ceremony with it, and import that ceremony's .zkey")
            .into());
    }
    let instance = statement.instance()?;
    Ok(ProvingKey::new((adapter.setup)(options.kernels()?, &instance, ptau)?, instance, system))
}

/// What a prover needs for one statement: our key, or snarkjs's `.zkey`. Clones share it.
#[derive(Clone)]
pub struct ProvingKey {
    pub(crate) key: Arc<dyn Keyed>,
    pub(crate) instance: Instance,
    pub(crate) verifying: VerifyingKey,
}

impl ProvingKey {
    /// Reads a key file.
    ///
    /// Loading checks the checksum of our files, every index and the verifying key's points. It
    /// leaves the other points to [`Self::check`].
    ///
    /// ```no_run
    /// use tacit::{Options, ProvingKey, Secret};
    ///
    /// let key = ProvingKey::open("circuit.zkey", &Options::new())?;
    /// let witness = Secret::read(key.statement(), &std::fs::read("witness.wtns")?)?;
    /// let (proof, public) = key.prove(&witness, &Options::new())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let open = || Self::read(Bytes::read(path)?, options);
        open().map_err(|error| error.in_file(path.display()))
    }

    /// As [`Self::open`], but it maps the file into memory, which is faster and lets processes share it.
    /// If the file is cut short while the key is in use, the process gets a SIGBUS.
    pub fn map(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let open = || Self::read(Bytes::map(&File::open(path).map_err(unreadable)?)?, options);
        open().map_err(|error| error.in_file(path.display()))
    }

    /// As [`Self::open`], for a file's bytes.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Self> {
        Self::read(Bytes::Owned(bytes.into()), options)
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    /// What the key proves, for reading its secret and public files.
    pub fn statement(&self) -> &Statement {
        &self.instance
    }

    /// The system that it is for.
    pub fn system(&self) -> System {
        self.verifying.system
    }

    /// The verifier's part.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.verifying.clone()
    }

    /// Whether the key says that it comes from [`setup`] alone, and not from a ceremony.
    pub fn is_from_one_party(&self) -> bool {
        *self.verifying.origin() == Origin::OneParty
    }

    /// What a proof takes and gives.
    pub fn cost(&self) -> Cost {
        Cost::new(self.system(), Profile::default(), &self.instance, self.key.own_price())
    }

    /// Checks that every point is in its group, and that the key agrees with itself between G1
    /// and G2. It cannot show that the points encode the rows: under a hostile key,
    /// whether proving fails may depend on the secret. For a Honk key it does show that, unless the
    /// statement is a constraint system, which a key does not record.
    pub fn check(&self) -> Result<()> {
        self.key.check(crate::machine::chosen_kernels()?, &self.instance)
    }

    pub(crate) fn new(key: Arc<dyn Keyed>, instance: Instance, system: System) -> Self {
        // An older key has no marks.
        let origin = if key.is_from_one_party() {
            Origin::OneParty
        } else {
            Marks::in_key(key.as_bytes()).origin
        };
        let statement = description::for_verifier(&instance);
        let verifying =
            VerifyingKey { key: key.verifying_key(), statement, system, origin: origin.into() };
        Self { key, instance, verifying }
    }

    fn read(file: Bytes, options: &Options) -> Result<Self> {
        threads::start()?;
        let system = system_of_key(&file);
        if let Some(keys) =
            system.row().keys.filter(|keys| header::body(&file, keys.verifying).is_ok())
        {
            let cause = format!("this is a {}, which cannot prove", keys.verifying);
            return Err(Error::input(cause).with_help("pass the proving key").into());
        }
        let (key, statement) = (system.keyed()?.read)(file)?;
        let key = Self::new(key, statement.instance()?, system);
        key.verifying.check_contribution(options)?;
        let zkey = key.key.as_groth16().filter(|_| !options.allows_uncontributed_keys);
        if zkey.is_some_and(|zkey| zkey.has_only_beacons()) {
            let cause = "the key has had no contribution but a beacon, whose secret is public, so anyone can forge proofs";
            return Err(Error::input(cause).because(Cause::UncontributedKey).into());
        }
        Ok(key)
    }
}

impl fmt::Debug for ProvingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProvingKey({})", self.statement())
    }
}
