use std::fmt;
use std::fs::File;
use std::path::Path;

use tacit_core::file::{Bytes, unreadable};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, ErrorKind, memory};
use tacit_groth16::Origin;

use crate::machine::chosen_kernels;
use crate::verifying_key::{self, check_contribution};
use crate::{
    Cost, Options, Proof, Public, Result, Secret, Statement, System, VerifyingKey, description,
    honk, lowering, wrap,
};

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
    if options.system == Some(System::HonkKzg) {
        let key = Inner::Honk(honk::Key::new(statement, options)?);
        return Ok(ProvingKey { key, statement: statement.clone(), system: System::HonkKzg });
    }
    let (system, kernels) = (options.key_system()?, chosen_kernels()?);
    let further_bytes =
        |rows: usize, wires| tacit_groth16::estimate(rows, wires, 0) + 100 * rows as u64;
    let key = lowering::with_key_rows(statement, system, further_bytes, |rows| {
        Ok(tacit_groth16::setup(kernels, rows, description::write(statement, system)?)?)
    })?;
    Ok(ProvingKey { key: Inner::Groth16(key), statement: statement.clone(), system })
}

/// What a prover needs for one statement: our key, or snarkjs's `.zkey`.
pub struct ProvingKey {
    key: Inner,
    statement: Statement,
    system: System,
}

#[allow(clippy::large_enum_variant, reason = "a program has few keys")]
enum Inner {
    Groth16(tacit_groth16::ProvingKey),
    Honk(honk::Key),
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
        match &self.key {
            Inner::Groth16(key) => key.as_bytes(),
            Inner::Honk(honk) => &honk.file,
        }
    }

    /// What the key proves, for reading its secret and public files.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// [`System::Groth16`], [`System::Wrap`] or [`System::HonkKzg`].
    pub fn system(&self) -> System {
        self.system
    }

    /// The verifier's part.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey {
            key: match &self.key {
                Inner::Groth16(key) => {
                    verifying_key::Inner::Groth16(key.verifying_key().clone().into())
                }
                Inner::Honk(honk) => verifying_key::Inner::Honk(honk.key.verifying.clone()),
            },
            statement: description::for_verifier(&self.statement),
            system: self.system,
        }
    }

    /// Whether the key says that it comes from [`setup`] alone, and not from a ceremony.
    pub fn is_from_one_party(&self) -> bool {
        match &self.key {
            Inner::Groth16(key) => key.origin() == Origin::OneParty,
            Inner::Honk(honk) => honk.key.is_local,
        }
    }

    /// What a proof takes and gives.
    pub fn cost(&self) -> Cost {
        let rows = match &self.key {
            Inner::Groth16(key) => key.system(),
            Inner::Honk(honk) => {
                return honk::trace_cost(&self.statement, &honk.circuit.trace, self.system);
            }
        };
        Cost {
            system: self.system,
            security_bits: self.system.security_bits(),
            ..lowering::groth16_cost(&self.statement, &rows, rows.rows.len())
        }
    }

    /// Proves the key's statement, and returns the proof with the public values that `secret`
    /// gives. The time that it takes depends on the secret. Under a wrap key it
    /// does both the client's step and the relayer's. [`setup`] shows a call.
    pub fn prove(&self, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
        options.check_for(self.system)?;
        if self.system == System::Wrap {
            let (proof, public) = wrap::prove(&self.statement, secret, options)?;
            return Ok((self.wrap(&public, &proof, options)?, public));
        }
        let key = match &self.key {
            Inner::Groth16(key) => key,
            Inner::Honk(honk) => return honk.prove(&self.statement, secret, options),
        };
        let (witness, public) = lowering::witness(
            &self.statement,
            secret,
            lowering::Form::Rows,
            Some(key.system().wires),
        )?;
        Ok((Proof::groth16(key.prove(chosen_kernels()?, &witness)?), public))
    }

    /// The relayer's step: turns a client's proof into a Groth16 proof that the client's is
    /// accepted. It needs no secret, and rejects a false proof before spending time on it.
    ///
    /// ```no_run
    /// use tacit::{Options, Secret, Statement, System};
    ///
    /// let statement = Statement::built_in("sha256:3")?;
    /// let options = Options::new().system(System::Wrap).context(b"pay Alice");
    /// let key = tacit::setup(&statement, &options)?;
    ///
    /// let (proof, public) = tacit::prove(&statement, &Secret::message(b"abc"), &options)?;
    /// let wrapped = key.wrap(&public, &proof, &options)?;
    /// key.verifying_key().verify(&public, &wrapped, &options)?;
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn wrap(&self, public: &Public, proof: &Proof, options: &Options) -> Result<Proof> {
        let (Inner::Groth16(key), System::Wrap) = (&self.key, self.system) else {
            return Err(Error::input(format!("the key is for {}, not for wrapping", self.system))
                .with_help("make one with `tacit setup STATEMENT --system wrap --out DIR`")
                .into());
        };
        options.check_for(System::Wrap)?;
        if proof.system() != System::Wrap {
            return Err(Error::rejected(format!(
                "this is a {} proof; the key is for wrap",
                proof.system()
            ))
            .with_help("the client makes one with `tacit prove STATEMENT --system wrap`")
            .into());
        }
        let witness = wrap::relayer_witness(&self.statement, public, proof, options)?;
        let wrapped =
            key.prove(chosen_kernels()?, &witness).map_err(|error| match error.kind() {
                ErrorKind::Unsatisfied => {
                    Error::input("the key's rows are not the verifier of its statement")
                }
                _ => error,
            })?;
        Ok(Proof::groth16(wrapped))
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
        let Inner::Groth16(ceremony) = &self.key else {
            return Err(Error::input(
                "this is a honk-kzg key, and only a groth16 key can be imported",
            )
            .into());
        };
        let system = options.key_system()?;
        memory::require(self.as_bytes().len() as u64, "this import")?;
        let key = lowering::with_key_rows(
            statement,
            system,
            |_, _| 0,
            |rows| Ok(ceremony.import(rows, description::write(statement, system)?)?),
        )?;
        let imported = Self { key: Inner::Groth16(key), statement: statement.clone(), system };
        imported.check()?;
        if let Some(secret) = trial.or(lowering::any_secret(statement).as_ref()) {
            imported.prove(secret, &Options::new())?;
        }
        Ok(imported)
    }

    /// Checks that every point is in its group, and that the key agrees with itself between G1
    /// and G2. It cannot show that the points encode the rows: under a hostile key,
    /// whether proving fails may depend on the secret. For a Honk key it does show that, unless the
    /// statement is a constraint system, which a key does not record.
    pub fn check(&self) -> Result<()> {
        match &self.key {
            Inner::Groth16(key) => Ok(key.check_fully(chosen_kernels()?)?),
            Inner::Honk(honk) => honk.check(&self.statement),
        }
    }

    fn read(bytes: Bytes, options: &Options) -> Result<Self> {
        tacit_core::threads::start()?;
        let kind = header::split(&bytes).map(|(kind, _)| kind);
        if kind == Ok(Kind::HonkProvingKey) {
            let (key, statement) = honk::Key::read(bytes)?;
            return Ok(Self { key: Inner::Honk(key), statement, system: System::HonkKzg });
        }
        let (key, (statement, system)) = if bytes.starts_with(b"zkey") {
            let key = tacit_groth16::ProvingKey::read_zkey(bytes)?;
            let statement = description::foreign(key.verifying_key().publics());
            (key, (statement, System::Groth16))
        } else if let Ok(kind @ (Kind::Groth16VerifyingKey | Kind::HonkVerifyingKey)) = kind {
            return Err(Error::input(format!("this is a {kind}, which cannot prove"))
                .with_help("pass the proving key")
                .into());
        } else {
            let key = tacit_groth16::ProvingKey::read(bytes)?;
            let statement = description::read(
                key.description(),
                key.verifying_key().publics(),
                key.system().wires,
            )?;
            (key, statement)
        };
        check_contribution(key.verifying_key(), options)?;
        Ok(Self { key: Inner::Groth16(key), statement, system })
    }
}

impl fmt::Debug for ProvingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProvingKey({})", self.statement)
    }
}
