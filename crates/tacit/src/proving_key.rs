use std::fmt;
use std::path::Path;

use tacit_core::file::Bytes;
use tacit_core::header::{self, Kind};
use tacit_core::{Error, memory};
use tacit_groth16::Origin;

use crate::machine::chosen_kernels;
use crate::verifying_key::check_contribution;
use crate::{
    Cost, Options, Proof, Public, Result, Secret, Statement, VerifyingKey, description, lowering,
};

/// Makes a Groth16 key for `statement`.
///
/// **Whoever runs a setup could keep its secrets and forge proofs.** This one wipes them, but
/// nobody else can know that. If the verifier is not the key's maker, hold a ceremony and use
/// [`ProvingKey::import`].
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
    options.check_for_groth16()?;
    let kernels = chosen_kernels()?;
    let further_bytes =
        |rows: usize, wires| tacit_groth16::estimate(rows, wires, 0) + 100 * rows as u64;
    let key = lowering::with_system(statement, further_bytes, |system| {
        Ok(tacit_groth16::setup(kernels, system, description::write(statement))?)
    })?;
    Ok(ProvingKey { key, statement: statement.clone() })
}

/// What a Groth16 prover needs for one statement: our key, or snarkjs's `.zkey`.
pub struct ProvingKey {
    key: tacit_groth16::ProvingKey,
    statement: Statement,
}

impl ProvingKey {
    /// Maps a key file into memory. It must not be changed in place while the key is in use.
    ///
    /// Loading checks the checksum of our files, every index and the verifying key's points. It
    /// leaves the other points to [`Self::check`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let open = || Self::read(Bytes::map(path)?, options);
        open().map_err(|error| error.in_file(path.display()))
    }

    /// The same for a file's bytes.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Self> {
        Self::read(Bytes::Owned(bytes.into()), options)
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    /// What the key proves, for reading its secret and public files.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The verifier's part.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey {
            key: self.key.verifying_key().clone(),
            statement: description::for_verifier(&self.statement),
        }
    }

    /// Whether the key says that it comes from [`setup`], and not from snarkjs.
    pub fn is_from_one_party(&self) -> bool {
        self.key.origin() == Origin::OneParty
    }

    /// What a proof takes and gives.
    pub fn cost(&self) -> Cost {
        let system = self.key.system();
        lowering::groth16_cost(&self.statement, &system, system.rows.len())
    }

    /// Proves the key's statement, and returns the proof with the public values that `secret`
    /// gives. The time that it takes depends on the secret. [`setup`] shows a call.
    pub fn prove(&self, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
        options.check_for_groth16()?;
        let (witness, public) =
            lowering::witness(&self.statement, secret, self.key.system().wires)?;
        Ok((Proof::groth16(self.key.prove(chosen_kernels()?, &witness)?), public))
    }

    /// Turns a ceremony's `.zkey` for [`Statement::to_r1cs`] into a key for `statement` itself.
    ///
    /// It compares the A and B matrices, runs [`Self::check`], and makes a trial proof: with
    /// `trial`, or else with a secret of its own for a built-in statement or Boolean circuit. Only
    /// `snarkjs zkey verify` shows that the key also encodes the C matrix and the ceremony.
    pub fn import(&self, statement: &Statement, trial: Option<&Secret>) -> Result<Self> {
        memory::require(self.as_bytes().len() as u64, "this import")?;
        let key = lowering::with_system(
            statement,
            |_, _| 0,
            |system| Ok(self.key.import(system, description::write(statement))?),
        )?;
        let imported = Self { key, statement: statement.clone() };
        imported.check()?;
        if let Some(secret) = trial.or(lowering::any_secret(statement).as_ref()) {
            imported.prove(secret, &Options::new())?;
        }
        Ok(imported)
    }

    /// Checks that every point is in its group, and that the key agrees with itself between G1
    /// and G2. It cannot show that the points encode the rows: under a hostile key,
    /// whether proving fails may depend on the secret.
    pub fn check(&self) -> Result<()> {
        Ok(self.key.check_fully(chosen_kernels()?)?)
    }

    fn read(bytes: Bytes, options: &Options) -> Result<Self> {
        let (key, statement) = if bytes.starts_with(b"zkey") {
            let key = tacit_groth16::ProvingKey::read_zkey(bytes)?;
            let statement = description::foreign(key.verifying_key().publics());
            (key, statement)
        } else if header::split(&bytes).is_ok_and(|(kind, _)| kind == Kind::Groth16VerifyingKey) {
            return Err(Error::input("this is a groth16 verifying key, which cannot prove")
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
        Ok(Self { key, statement })
    }
}

impl fmt::Debug for ProvingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProvingKey({})", self.statement)
    }
}
