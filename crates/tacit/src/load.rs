//! Says what any file is, by its content, and reads it. Every front end loads through here.

use std::io::Read;
use std::path::Path;

use tacit_core::file::unreadable;
use tacit_core::format::{Format, TELLING_BYTES};
use tacit_core::header::{self, HeaderError};
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, memory};

use crate::{Options, Prover, ProvingKey, Result, Statement, System, Verifier, VerifyingKey};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A circuit, in any language that Tacit reads.
    Statement,
    /// One of our proving keys, or a `.zkey`.
    ProvingKey,
    /// One of our verifying keys, or snarkjs's.
    VerifyingKey,
    /// A proof of a statement.
    Proof,
    /// Something that Tacit knows, and that is none of those.
    Other,
}

/// What proofs are about: a statement, or a key that was made for one.
///
/// ```
/// use tacit::{Options, Secret, Subject};
///
/// let options = Options::new();
/// let subject = Subject::open("sha256:3", &[], &options)?;
/// let (proof, public) = subject.prover(&options)?.prove(&Secret::message(b"abc"))?;
/// subject.verifier(&options)?.verify(&public, &proof)?;
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each holds what it names")]
pub enum Subject {
    Statement(Statement),
    ProvingKey(ProvingKey),
    VerifyingKey(VerifyingKey),
}

impl Content {
    /// How many bytes of a file [`Self::of`] needs.
    pub const TELLING_BYTES: usize = TELLING_BYTES + 1;

    /// What the file that has this `start` holds. Fails if it is nothing that Tacit knows.
    pub fn of(start: &[u8]) -> Result<Self> {
        match Format::of(start) {
            Some(format) => Ok(Self::of_format(format)),
            None => check_could_be_bristol(start).and(Ok(Self::Statement)),
        }
    }

    #[doc(hidden)]
    pub fn of_format(format: Format) -> Self {
        let any_keys = || System::ALL.iter().filter_map(|system| system.row().keys);
        match format {
            Format::R1cs | Format::NoirArtifact => Self::Statement,
            Format::Zkey => Self::ProvingKey,
            Format::SnarkjsKey => Self::VerifyingKey,
            Format::SnarkjsProof | Format::ProofBundle => Self::Proof,
            Format::Ours(kind) if any_keys().any(|keys| keys.proving == kind) => Self::ProvingKey,
            Format::Ours(kind) if any_keys().any(|keys| keys.verifying == kind) => {
                Self::VerifyingKey
            }
            Format::Ours(kind) if System::of_proof(kind).is_some() => Self::Proof,
            _ => Self::Other,
        }
    }
}

impl Statement {
    /// The statement in a file of any language. `public_inputs` are as for [`Self::from_bristol`].
    pub fn from_bytes(file: &[u8], public_inputs: &[usize]) -> Result<Self> {
        let statement = match Format::of(file) {
            Some(Format::R1cs) => Self::from_r1cs(file)?,
            #[cfg(feature = "programs")]
            Some(Format::NoirArtifact) => Self::from_noir(file)?,
            #[cfg(not(feature = "programs"))]
            Some(Format::NoirArtifact) => {
                let error = Error::input("this build of Tacit cannot read a Noir program");
                return Err(error.because(crate::Cause::NeedsPrograms).into());
            }
            Some(other) => return Err(other.refusal("a statement").into()),
            None if file.starts_with(b"r1cs") => Self::from_r1cs(file)?,
            None => Self::from_bristol(file, public_inputs)?,
        };
        statement.check_public_inputs(public_inputs).and(Ok(statement))
    }

    /// The built-in statement that a user's `argument` names, or `None` if it names a file. A built-in
    /// name wins, so that no stray file can change what is verified.
    pub fn unless_a_file(argument: &Path) -> Result<Option<Self>> {
        let text = argument.to_string_lossy();
        let looks_like_a_file = || {
            let has_extension = text.contains('.') && !text.contains(':');
            argument.exists()
                || text == "-"
                || text.contains(std::path::is_separator)
                || has_extension
        };
        match Self::built_in(&text) {
            Err(_) if looks_like_a_file() => Ok(None),
            statement => statement.map(Some),
        }
    }

    /// Fails if some inputs are `wanted` public, and they are not just those that are.
    pub fn check_public_inputs(&self, wanted: &[usize]) -> Result<()> {
        let own = self.public_inputs();
        let is_within =
            |some: &[usize], all: &[usize]| some.iter().all(|input| all.contains(input));
        if wanted.is_empty() || is_within(wanted, &own) && is_within(&own, wanted) {
            return Ok(());
        }
        Err(Error::input("public inputs are chosen only for Bristol files; a key records its own")
            .into())
    }
}

impl VerifyingKey {
    /// Reads a verifying key, or takes it from a proving key.
    pub fn from_either_key(file: impl Into<Vec<u8>>, options: &Options) -> Result<Self> {
        let file = file.into();
        match Format::of(&file).map(Content::of_format) {
            Some(Content::ProvingKey) => Ok(ProvingKey::from_bytes(file, options)?.verifying_key()),
            _ => Self::from_bytes(&file, options),
        }
    }
}

impl Subject {
    /// A built-in statement by its name, or else the statement or key in a file.
    pub fn open(
        name: impl AsRef<Path>,
        public_inputs: &[usize],
        options: &Options,
    ) -> Result<Self> {
        let path = name.as_ref();
        if let Some(statement) = Statement::unless_a_file(path)? {
            return statement
                .check_public_inputs(public_inputs)
                .and(Ok(Self::Statement(statement)));
        }
        let read = || {
            let mut bytes = Vec::new();
            let mut file = std::fs::File::open(path).map_err(unreadable)?;
            (&mut file)
                .take(Content::TELLING_BYTES as u64)
                .read_to_end(&mut bytes)
                .map_err(unreadable)?;
            if !matches!(Content::of(&bytes)?, Content::Proof | Content::Other) {
                memory::require(file.metadata().map_err(unreadable)?.len(), "reading this file")?;
                file.read_to_end(&mut bytes).map_err(unreadable)?;
            }
            Self::from_bytes(bytes, public_inputs, options)
        };
        read().map_err(|error| error.in_file(path.display()))
    }

    /// The statement or key in a file's bytes.
    pub fn from_bytes(
        file: impl Into<Vec<u8>>,
        public_inputs: &[usize],
        options: &Options,
    ) -> Result<Self> {
        let file = file.into();
        let subject = match Content::of(&file)? {
            Content::ProvingKey => Self::ProvingKey(ProvingKey::from_bytes(file, options)?),
            Content::VerifyingKey => Self::VerifyingKey(VerifyingKey::from_bytes(&file, options)?),
            _ => Self::Statement(Statement::from_bytes(&file, public_inputs)?),
        };
        subject.statement().check_public_inputs(public_inputs).and(Ok(subject))
    }

    /// The statement, or that of the key.
    pub fn statement(&self) -> &Statement {
        match self {
            Self::Statement(statement) => statement,
            Self::ProvingKey(key) => key.statement(),
            Self::VerifyingKey(key) => key.statement(),
        }
    }

    /// A prover for a statement or a proving key.
    pub fn prover(&self, options: &Options) -> Result<Prover> {
        match self {
            Self::Statement(statement) => Prover::new(statement, options),
            Self::ProvingKey(key) => Prover::with_key(key, options),
            Self::VerifyingKey(_) => {
                Err(Error::input("this is a verifying key, not a statement or a proving key")
                    .into())
            }
        }
    }

    /// A verifier for a statement or either key.
    pub fn verifier(&self, options: &Options) -> Result<Verifier> {
        match self {
            Self::Statement(statement) => Verifier::new(statement, options),
            Self::ProvingKey(key) => Verifier::with_key(&key.verifying_key(), options),
            Self::VerifyingKey(key) => Verifier::with_key(key, options),
        }
    }
}

/// Refuses a file of no known format by its start, unless that could be a Bristol circuit's.
fn check_could_be_bristol(file: &[u8]) -> Result<()> {
    let start = &file[..file.len().min(Content::TELLING_BYTES)];
    // A reader that is given a file that it knows in part names the version, protocol or curve that we lack.
    match header::split(start) {
        Err(fault @ (HeaderError::UnknownKind(_) | HeaderError::UnknownVersion(..))) => {
            return Err(Error::input(fault).into());
        }
        _ if header::is_ours(start) => {
            return Err(Error::input("the file is truncated inside its header").into());
        }
        _ if start.starts_with(b"zkey") => {
            return ProvingKey::from_bytes(start, &Options::new()).map(drop);
        }
        _ if start.starts_with(b"r1cs") => return Statement::from_r1cs(start).map(drop),
        _ => (),
    }
    match Text::decode_start(start).trim_start().as_bytes() {
        [b'{' | b'[', ..] => {
            if start.len() < Content::TELLING_BYTES {
                let text = Text::decode(start)?;
                if Json::parse(&text)?
                    .object("")
                    .is_ok_and(|object| object.required("protocol").is_ok())
                {
                    VerifyingKey::from_bytes(start, &Options::new())?;
                }
            }
            Err(Error::input("this JSON is neither a verification key nor a proof of snarkjs, nor a Noir program")
                .into())
        }
        [b'0'..=b'9' | b'#', ..] => Ok(()),
        _ => Statement::from_bristol(start, &[]).map(drop),
    }
}
