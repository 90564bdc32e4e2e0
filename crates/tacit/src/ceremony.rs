//! A Groth16 key that is safe if any one of its contributors is honest. Its files are snarkjs's, so either
//! tool can take any step.
//!
//! ```no_run
//! use tacit::ceremony::{self, Zkey};
//! use tacit::{Ceremony, Options, Statement};
//!
//! let statement = Statement::built_in("sha256:32")?;
//! let options = Options::new().ceremony(&Ceremony::open("final.ptau")?);
//! let (first, _) = ceremony::start(&statement, &options)?;
//!
//! // Each contributor, on their own machine. They publish their hash.
//! let (next, records) = Zkey::from_bytes(first)?.contribute(&statement, "Ann", &options)?;
//! let hash = records.contributions[0].hash;
//!
//! // Anyone who relies on the key.
//! let last = Zkey::from_bytes(next)?;
//! last.verify(&statement, &[hash], &options)?;
//! let key = last.import(&statement, None, &options)?;
//! # Ok::<(), tacit::Error>(())
//! ```

use std::fmt;
use std::path::Path;

use tacit_core::file::{Bytes, unreadable};
use tacit_core::{Cause, Error, threads};
use tacit_groth16::ceremony::{self, Chain};
use tacit_ptau::Ptau;
use tacit_ptau::record::{Beacon, Label};

use crate::backend::verifying_key::check_secrets;
pub use crate::statement::Contribution;
use crate::statement::description::{self, Marks};
use crate::{Options, Origin, ProvingKey, Result, Secret, Statement};

/// A key in the making. Every call takes the ceremony's statement, and options with its
/// [`.ptau`](Options::ceremony) and, for a relayer's key, [`System::Wrap`](crate::System::Wrap).
pub struct Zkey(tacit_groth16::ProvingKey);

/// What a key that has passed its checks records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Records {
    /// The hash of the key before any contribution.
    pub circuit_hash: [u8; 64],
    /// The contributions to the `.ptau`, one of which must be honest too.
    pub powers: Vec<Contribution>,
    /// Those to the key, oldest first.
    pub contributions: Vec<Contribution>,
    /// The places among those of any beacons that would take too long to work out again.
    pub unchecked_beacons: Vec<usize>,
}

/// The first `.zkey`, which has no secret and **under which anyone can forge proofs**.
pub fn start(statement: &Statement, options: &Options) -> Result<(Vec<u8>, Records)> {
    let (file, circuit_hash) = held(statement, None, options, |ceremony| ceremony.start())?;
    Ok((file, Records::of(Chain { circuit_hash, contributions: Vec::new() }, options)?))
}

impl Zkey {
    /// Reads a file's bytes. Each later call checks them.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        threads::start()?;
        Ok(Self(tacit_groth16::ProvingKey::read_zkey(Bytes::Owned(bytes.into()))?))
    }

    /// Reads a file. It is not mapped, since whoever can write to it could then change a point after its check.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let open = || Self::from_bytes(std::fs::read(&path).map_err(unreadable)?);
        open().map_err(|error| error.in_file(path.as_ref().display()))
    }

    /// Checks this key, and gives the next `.zkey`, with a secret that is then wiped. The last of its records is
    /// yours: publish that hash. The `name` may be empty.
    pub fn contribute(
        &self,
        statement: &Statement,
        name: &str,
        options: &Options,
    ) -> Result<(Vec<u8>, Records)> {
        self.next(statement, Label { name: name.to_owned(), beacon: None }, options)
    }

    /// As [`Self::contribute`], with a public `value` that nobody could foresee, hashed 2^`exponent` times, in the
    /// secret's place. It keeps the last contributor from choosing among keys, and protects against nothing else.
    pub fn beacon(
        &self,
        statement: &Statement,
        name: &str,
        value: &[u8],
        exponent: u8,
        options: &Options,
    ) -> Result<(Vec<u8>, Records)> {
        self.next(
            statement,
            Label {
                name: name.to_owned(),
                beacon: Some(Beacon { value: value.to_vec(), exponent }),
            },
            options,
        )
    }

    /// Checks that this is the key of `statement` under the powers, and that it has a contribution that is no beacon
    /// and each of the `expected` hashes. A key is safe only if each phase has an honest contributor's.
    ///
    /// A wrong point or record gives an error of kind [`Rejected`](crate::ErrorKind::Rejected).
    pub fn verify(
        &self,
        statement: &Statement,
        expected: &[[u8; 64]],
        options: &Options,
    ) -> Result<Records> {
        let records = self.verify_unfinished(statement, expected, options)?;
        let has_secret = records.check_finished().and(check_secrets(self.0.verifying_key()));
        Ok(has_secret.and(Ok(records)).map_err(Error::into_rejection)?)
    }

    /// As [`Self::verify`], for a key that may have had no secret yet.
    pub fn verify_unfinished(
        &self,
        statement: &Statement,
        expected: &[[u8; 64]],
        options: &Options,
    ) -> Result<Records> {
        let records = Records::of(
            held(statement, Some(&self.0), options, |ceremony| ceremony.verify(&self.0))?,
            options,
        )?;
        match expected.iter().find(|&hash| {
            records.contributions.iter().chain(&records.powers).all(|own| own.hash != *hash)
        }) {
            Some(missing) => Err(Error::rejected(format!(
                "no contribution has the hash {}",
                hex::encode(missing)
            ))
            .into()),
            None => Ok(records),
        }
    }

    /// The key for `statement` itself, which records the contributions. It has had all of [`Self::verify`],
    /// and a trial proof: with `trial`, or else with a secret of its own for a built-in statement or
    /// Boolean circuit.
    pub fn import(
        &self,
        statement: &Statement,
        trial: Option<&Secret>,
        options: &Options,
    ) -> Result<ProvingKey> {
        import(&self.0, statement, trial, options)
    }

    fn next(
        &self,
        statement: &Statement,
        label: Label,
        options: &Options,
    ) -> Result<(Vec<u8>, Records)> {
        label.check()?;
        let (file, chain) = held(statement, Some(&self.0), options, |ceremony| {
            ceremony.contribute(&self.0, label)
        })?;
        Ok((file, Records::of(chain, options)?))
    }
}

impl ProvingKey {
    /// [`Zkey::import`], for a `.zkey` that was read as a proving key.
    pub fn import(
        &self,
        statement: &Statement,
        trial: Option<&Secret>,
        options: &Options,
    ) -> Result<Self> {
        let zkey = self.key.as_groth16().filter(|key| key.origin() == tacit_groth16::Origin::Zkey);
        let refusal = || {
            Error::input(format!(
                "this is one of our {} keys, and only a .zkey can be imported",
                self.system()
            ))
        };
        Zkey::from_bytes(zkey.ok_or_else(refusal)?.as_bytes())?.import(statement, trial, options)
    }
}

impl Records {
    fn of(Chain { circuit_hash, contributions }: Chain, options: &Options) -> Result<Self> {
        let unchecked_beacons = (0..contributions.len())
            .filter(|&place| contributions[place].is_unchecked_beacon)
            .collect();
        let contributions =
            contributions.iter().map(|step| Contribution::new(step.hash, &step.label)).collect();
        let powers = match &options.ceremony {
            Some(ceremony) => Contribution::to_powers(options.kernels()?, &ceremony.0)?,
            None => Vec::new(),
        };
        Ok(Self { circuit_hash, powers, contributions, unchecked_beacons })
    }

    fn check_finished(&self) -> tacit_core::Result<()> {
        if self.contributions.iter().any(|contribution| !contribution.is_beacon) {
            return Ok(());
        }
        let aside = if self.contributions.is_empty() {
            ""
        } else {
            " but a beacon, whose secret is public"
        };
        Err(Error::input(format!(
            "the key has had no contribution{aside}, so anyone can forge proofs"
        ))
        .because(Cause::UnfinishedCeremony))
    }
}

fn import(
    zkey: &tacit_groth16::ProvingKey,
    statement: &Statement,
    trial: Option<&Secret>,
    options: &Options,
) -> Result<ProvingKey> {
    let ((system, adapter), kernels, instance) =
        (options.keyed()?, options.kernels()?, statement.instance()?);
    let ptau = match powers(options) {
        Err(_) if options.allows_unverified_keys => None,
        ptau => Some(ptau?),
    };
    let (rows, marks) = instance.rows_of_key(may_have_context(statement, Some(zkey)), options)?;
    let (key, chain) = match ptau {
        Some(ptau) => ceremony::Ceremony { kernels, system: &rows, ptau }.check_import(zkey)?,
        None => ceremony::check_unverified_import(kernels, &rows, zkey)?,
    };
    let records = Records::of(chain, options)?;
    let origin = match records.check_finished() {
        Err(error) if !options.allows_uncontributed_keys => return Err(error.into()),
        Ok(()) if ptau.is_some() => {
            Origin::Ceremony { powers: records.powers, key: records.contributions }
        }
        _ => Origin::Unknown,
    };
    let file =
        key.with_rows(description::write(&instance, &Marks { origin, ..marks })?)?.into_bytes();
    drop(rows);

    let imported = ProvingKey::new((adapter.read)(file)?.0, instance, system);
    imported.verifying.check_contribution(options)?;
    if let Some(secret) = trial.or(statement.any_secret().as_ref()) {
        imported.key.prove(kernels, &imported.instance, secret, &[])?;
    }
    Ok(imported)
}

/// Does a `step` of the ceremony that `zkey` is from, or else of a new one.
fn held<T>(
    statement: &Statement,
    zkey: Option<&tacit_groth16::ProvingKey>,
    options: &Options,
    step: impl FnOnce(ceremony::Ceremony<'_>) -> tacit_core::Result<T>,
) -> Result<T> {
    let (ptau, kernels) = (powers(options)?, options.kernels()?);
    let (rows, _) =
        statement.instance()?.rows_of_key(may_have_context(statement, zkey), options)?;
    Ok(step(ceremony::Ceremony { kernels, system: &rows, ptau })?)
}

/// A ceremony may also have been held on the statement's own rows.
fn may_have_context(statement: &Statement, zkey: Option<&tacit_groth16::ProvingKey>) -> bool {
    zkey.is_none_or(|zkey| zkey.verifying_key().publics() != statement.element_count())
}

fn powers(options: &Options) -> Result<&Ptau> {
    let missing = || {
        Error::input("only the ceremony's .ptau can show that a key encodes its rows")
            .because(Cause::NeedsPowers)
    };
    Ok(&options.ceremony.as_ref().ok_or_else(missing)?.0)
}

impl fmt::Debug for Zkey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Zkey({} rows)", self.0.system().rows.len())
    }
}
