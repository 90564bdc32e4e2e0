use std::fmt;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use tacit_circuit::r1cs::circom;
use tacit_core::file::{Bytes, unreadable};
use tacit_core::header;
use tacit_core::{Error, threads};

use super::adapter::{Keyed, Profile, Source};
use super::cost::Cost;
use super::options::Options;
use super::table::System;
use super::verifying_key::{VerifyingKey, system_of_key};
use crate::Result;
use crate::statement::{Instance, Secret, Statement, description};

/// Makes a Groth16 key for `statement` or, in [`System::Wrap`], for wrapping clients' proofs of it.
/// [`System::HonkKzg`] gives a key for Honk.
///
/// **Whoever runs a setup could keep its secrets and forge proofs.** This one wipes them, but
/// nobody else can know that. If the verifier is not the key's maker, hold a ceremony and use
/// [`ProvingKey::import`], or for Honk [`Options::ceremony`].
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
    let ptau = options.ceremony.as_ref().map(|ceremony| Source::Ptau(&ceremony.0));
    ProvingKey::new(statement, ptau.unwrap_or(Source::OneParty), options)
}

/// What a prover needs for one statement: our key, or snarkjs's `.zkey`. Clones share it.
#[derive(Clone)]
pub struct ProvingKey {
    pub(crate) key: Arc<dyn Keyed>,
    pub(crate) instance: Instance,
    system: System,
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
        self.system
    }

    /// The verifier's part.
    pub fn verifying_key(&self) -> VerifyingKey {
        let statement = description::for_verifier(&self.instance);
        VerifyingKey { key: self.key.verifying_key(), statement, system: self.system }
    }

    /// Whether the key says that it comes from [`setup`] alone, and not from a ceremony.
    pub fn is_from_one_party(&self) -> bool {
        self.key.is_from_one_party()
    }

    /// What a proof takes and gives.
    pub fn cost(&self) -> Cost {
        Cost::new(self.system, Profile::default(), &self.instance, self.key.own_price())
    }

    /// Turns a ceremony's `.zkey` for [`Statement::to_r1cs`] into a key for `statement` itself,
    /// in the system that `options` names.
    ///
    /// It compares the A and B matrices, runs [`Self::check`], and makes a trial proof: with
    /// `trial`, or else with a secret of its own for a built-in statement or Boolean circuit. Only
    /// `snarkjs zkey verify` shows that the key also encodes the C matrix and the ceremony.
    ///
    /// ```no_run
    /// use tacit::{Options, ProvingKey, Statement};
    ///
    /// let (statement, options) = (Statement::built_in("sha256:9")?, Options::new());
    /// let key = ProvingKey::open("final.zkey", &options)?.import(&statement, None, &options)?;
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn import(
        &self,
        statement: &Statement,
        trial: Option<&Secret>,
        options: &Options,
    ) -> Result<Self> {
        let ceremony = self.key.as_groth16().ok_or_else(|| {
            Error::input(format!(
                "this is a {} key, and only a groth16 key can be imported",
                self.system
            ))
        })?;
        let imported = Self::new(statement, Source::Zkey(ceremony), options)?;
        imported.check()?;
        if let Some(secret) = trial.or(statement.any_secret().as_ref()) {
            imported.key.prove(options.kernels()?, &imported.instance, secret, &[])?;
        }
        Ok(imported)
    }

    /// Checks that every point is in its group, and that the key agrees with itself between G1
    /// and G2. It cannot show that the points encode the rows: under a hostile key,
    /// whether proving fails may depend on the secret. For a Honk key it does show that, unless the
    /// statement is a constraint system, which a key does not record.
    pub fn check(&self) -> Result<()> {
        self.key.check(crate::machine::chosen_kernels()?, &self.instance)
    }

    fn new(statement: &Statement, source: Source<'_>, options: &Options) -> Result<Self> {
        let system = options.system.unwrap_or(System::Groth16);
        let adapter = system.keyed()?;
        options.check_for(system)?;
        let instance = statement.instance()?;
        Ok(Self { key: (adapter.setup)(options.kernels()?, &instance, source)?, instance, system })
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
        let key = Self { key, instance: statement.instance()?, system };
        key.verifying_key().check_contribution(options)?;
        Ok(key)
    }
}

impl Statement {
    /// The statement's rows as a circom `.r1cs` file, for a ceremony or another prover. In
    /// [`System::Wrap`] they are the relayer's.
    ///
    /// ```
    /// use tacit::Statement;
    ///
    /// let options = tacit::Options::new();
    /// let exported = Statement::from_r1cs(&Statement::built_in("mimc:31")?.to_r1cs(&options)?)?;
    /// assert_eq!(exported.cost(&options)?.constraints, 909);
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn to_r1cs(&self, options: &Options) -> Result<Vec<u8>> {
        let system = options.system.unwrap_or(System::Groth16);
        let adapter = system.keyed()?;
        options.check_for(system)?;
        Ok(circom::write_r1cs(&*(adapter.r1cs)(&self.instance()?)?)?)
    }
}

impl fmt::Debug for ProvingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProvingKey({})", self.statement())
    }
}
