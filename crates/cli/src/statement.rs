//! Finds what the STATEMENT argument names: a built-in statement, or a file told by its content.

use std::path::{Path, PathBuf};

use tacit::{Options, Proof, ProvingKey, Statement, VerifyingKey};
use tacit_core::Error;
use tacit_core::header::{self, HeaderError, Kind, is_proving_key};
use tacit_core::json::Json;
use tacit_core::text::Text;

use crate::args::StatementArgs;
use crate::files;

/// Room for 2^28 gates with long wire numbers.
const MAX_FILE_BYTES: u64 = 16 << 30;

pub enum Subject {
    Statement(Statement),
    ProvingKey(Box<ProvingKey>),
    VerifyingKey(Box<VerifyingKey>),
    Proof(Proof),
    /// The number of values in a `.wtns`.
    Witness(usize),
    /// One of our files that has nothing to do with circuits, and its length.
    Other(Kind, usize),
}

impl Subject {
    /// The error for a subject that is not the `wanted` kind.
    pub fn refusal(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Statement(_) => "statement".to_owned(),
            Self::ProvingKey(_) => "proving key".to_owned(),
            Self::VerifyingKey(_) => "verifying key".to_owned(),
            Self::Proof(proof) => format!("{} proof", proof.system()),
            Self::Witness(_) => "witness".to_owned(),
            Self::Other(kind, _) => kind.to_string(),
        };
        Error::input(format!("this is a {found}, not a {wanted}"))
    }
}

impl StatementArgs {
    /// A built-in name wins over a file, so that no stray file can change what is verified.
    pub fn load(&self) -> tacit::Result<Subject> {
        let path: &Path = &self.statement;
        let subject = match Statement::built_in(&path.to_string_lossy()) {
            Ok(statement) => Subject::Statement(statement),
            Err(error) if !looks_like_a_file(path) => return Err(error),
            Err(_) if path.is_dir() => {
                let help = "name a key inside it: proving.key to prove, or verifying.key to verify";
                return Err(self.blame(Error::input("this is a folder").with_help(help)));
            }
            Err(_) if is_proving_key(&files::peek(path)) => {
                Subject::ProvingKey(ProvingKey::open(path, &self.key_options())?.into())
            }
            Err(_) => self
                .parse(files::read(path, MAX_FILE_BYTES, "file")?)
                .map_err(|error| self.blame(error))?,
        };
        if !self.public_inputs.is_empty() && !self.public_inputs_match(&subject) {
            return Err(Error::input(
                "--public-inputs is for Bristol files; a key records its own",
            )
            .into());
        }
        Ok(subject)
    }

    /// A subject that is a statement and nothing else.
    pub fn load_statement(&self) -> tacit::Result<Statement> {
        match self.load()? {
            Subject::Statement(statement) => Ok(statement),
            other => Err(self.blame(other.refusal("statement"))),
        }
    }

    pub fn key_options(&self) -> Options {
        if self.insecure_allow_uncontributed {
            Options::new().insecure_allow_uncontributed_keys()
        } else {
            Options::new()
        }
    }

    /// Names the file in an error.
    pub fn blame(&self, error: impl Into<tacit::Error>) -> tacit::Error {
        error.into().in_file(files::name(&self.statement))
    }

    /// The file, if the argument is one, for outputs to stay clear of.
    pub fn file(&self) -> Option<&PathBuf> {
        Some(&self.statement).filter(|path| path.is_file())
    }

    /// A built-in statement's full name, or else the file's.
    pub fn name(&self, statement: &Statement) -> String {
        // Only the names of circuits from files have a space.
        Some(statement.to_string())
            .filter(|name| !name.contains(' '))
            .unwrap_or_else(|| files::name(&self.statement))
    }

    fn parse(&self, bytes: Vec<u8>) -> tacit::Result<Subject> {
        // Nothing is being verified yet, so a damaged proof is bad input and no rejection.
        let proof = |bytes| Proof::from_bytes(bytes).map(Subject::Proof).map_err(Error::input);
        let verifying_key = |bytes| {
            VerifyingKey::from_bytes(bytes, &self.key_options())
                .map(|key| Subject::VerifyingKey(key.into()))
        };
        let subject = match header::split(&bytes) {
            _ if is_proving_key(&bytes) => {
                Subject::ProvingKey(ProvingKey::from_bytes(bytes, &self.key_options())?.into())
            }
            Ok((Kind::Groth16VerifyingKey | Kind::HonkVerifyingKey, _)) => verifying_key(&bytes)?,
            Ok((
                Kind::VoleProof
                | Kind::Groth16Proof
                | Kind::WrapProof
                | Kind::QesaProof
                | Kind::HonkKzgProof
                | Kind::HonkIpaProof,
                _,
            )) => proof(bytes)?,
            Ok((kind, _)) => Subject::Other(kind, zeroize::Zeroizing::new(bytes).len()),
            Err(fault @ (HeaderError::UnknownKind(_) | HeaderError::UnknownVersion(..))) => {
                return Err(Error::input(fault).into());
            }
            Err(_) if header::is_ours(&bytes) => {
                return Err(Error::input("the file is truncated inside its header").into());
            }
            Err(_) if bytes.starts_with(b"r1cs") => {
                Subject::Statement(Statement::from_r1cs(&bytes)?)
            }
            Err(_) if bytes.starts_with(b"wtns") => Subject::Witness(
                tacit_circuit::r1cs::circom::read_wtns(&zeroize::Zeroizing::new(bytes))?.len(),
            ),
            Err(_) if bytes.starts_with(b"ptau") => {
                return Err(Error::input(
                    "this is a .ptau file, which `tacit setup` takes as --ptau",
                )
                .into());
            }
            Err(_) => match json_kind(&bytes)? {
                Some(JsonKind::Proof) => proof(bytes)?,
                Some(JsonKind::Key) => verifying_key(&bytes)?,
                None => Subject::Statement(Statement::from_bristol(&bytes, &self.public_inputs)?),
            },
        };
        Ok(subject)
    }

    /// Whether the subject is a circuit, or a key for one, with just these public inputs.
    fn public_inputs_match(&self, subject: &Subject) -> bool {
        let statement = match subject {
            Subject::Statement(statement) => statement,
            Subject::ProvingKey(key) => key.statement(),
            Subject::VerifyingKey(key) => key.statement(),
            _ => return false,
        };
        let mut wanted = self.public_inputs.clone();
        wanted.sort_unstable();
        wanted.dedup();
        statement.public_inputs() == wanted
    }
}

enum JsonKind {
    Proof,
    Key,
}

fn json_kind(bytes: &[u8]) -> tacit_core::Result<Option<JsonKind>> {
    // A circuit starts with a digit, and may be too long to decode twice.
    if !bytes.iter().find(|byte| byte.is_ascii_graphic()).is_some_and(|byte| b"{[".contains(byte)) {
        return Ok(None);
    }
    let text = Text::decode(bytes)?;
    let object = Json::parse(&text)?.object("a key")?;
    if object.optional("pi_a")?.is_some() {
        return Ok(Some(JsonKind::Proof));
    }
    if object.optional("protocol")?.is_none() && object.optional("vk_alpha_1")?.is_none() {
        return Err(Error::input("this JSON is neither a verification key nor a proof of snarkjs"));
    }
    Ok(Some(JsonKind::Key))
}

fn looks_like_a_file(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.exists()
        || text == "-"
        || text.contains(std::path::is_separator)
        || (text.contains('.') && !text.contains(':'))
}
