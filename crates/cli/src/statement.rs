//! Finds what the STATEMENT argument names: a built-in statement, or a file told by its content.

use std::path::Path;

use tacit::{Options, ProvingKey, Statement, VerifyingKey};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::header::{self, HeaderError, Kind};
use tacit_core::json::Json;
use tacit_core::text::Text;

use crate::args::StatementArgs;
use crate::input::{self, Input};
use crate::{keys, place};

/// Room for 2^28 gates with long wire numbers.
const MAX_FILE_BYTES: u64 = 16 << 30;

pub enum Subject {
    Statement(Statement),
    ProvingKey(Box<ProvingKey>),
    VerifyingKey(Box<VerifyingKey>),
    /// A file that states nothing, of which only the start has been read.
    Other(Format, Input),
}

impl Subject {
    /// The error for a subject that is not the `wanted` kind.
    pub fn refusal(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Statement(_) => "statement",
            Self::ProvingKey(_) => "proving key",
            Self::VerifyingKey(_) => "verifying key",
            Self::Other(format, _) => return format.refusal(&format!("a {wanted}")),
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
            Err(_) => self.read(Input::open(path)?).map_err(|error| self.blame(error))?,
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
        error.into().in_file(input::name(&self.statement))
    }

    /// The file, if the argument is one, for outputs to stay clear of.
    pub fn file(&self) -> Option<&Path> {
        Some(&*self.statement).filter(|path| path.is_file() || place::is_dash(path))
    }

    /// A built-in statement's full name, or else the file's.
    pub fn name(&self, statement: &Statement) -> String {
        // Only the names of circuits from files have a space.
        Some(statement.to_string())
            .filter(|name| !name.contains(' '))
            .unwrap_or_else(|| input::name(&self.statement))
    }

    fn read(&self, file: Input) -> tacit::Result<Subject> {
        let options = self.key_options();
        let whole = |file: Input| {
            file.read(MAX_FILE_BYTES, "statement").map(|mut bytes| std::mem::take(&mut *bytes))
        };
        Ok(match file.format() {
            Some(format) if format.is_proving_key() => {
                let key = match file.size() {
                    Some(_) => keys::map(&self.statement, &options)?,
                    None => ProvingKey::from_bytes(whole(file)?, &options)?,
                };
                keys::check_partner(&self.statement, &key.verifying_key())?;
                Subject::ProvingKey(key.into())
            }
            Some(
                Format::SnarkjsKey
                | Format::Ours(Kind::Groth16VerifyingKey | Kind::HonkVerifyingKey),
            ) => Subject::VerifyingKey(VerifyingKey::from_bytes(&whole(file)?, &options)?.into()),
            Some(Format::R1cs) => Subject::Statement(Statement::from_r1cs(&whole(file)?)?),
            Some(format) => Subject::Other(format, file),
            None => {
                self.check_is_a_circuit(&file)?;
                Subject::Statement(Statement::from_bristol(&whole(file)?, &self.public_inputs)?)
            }
        })
    }

    /// Refuses a file of no known format by its start, unless that could be a Bristol circuit's.
    fn check_is_a_circuit(&self, file: &Input) -> tacit::Result<()> {
        let start = file.start();
        match header::split(start) {
            Err(fault @ (HeaderError::UnknownKind(_) | HeaderError::UnknownVersion(..))) => {
                return Err(Error::input(fault).into());
            }
            _ if header::is_ours(start) => {
                return Err(Error::input("the file is truncated inside its header").into());
            }
            _ if start.starts_with(b"zkey") => {
                return ProvingKey::from_bytes(start, &self.key_options()).map(drop);
            }
            _ if start.starts_with(b"r1cs") => return Statement::from_r1cs(start).map(drop),
            _ => (),
        }
        match Text::decode_start(start).trim_start().as_bytes() {
            [b'{' | b'[', ..] => {
                if file.is_small() {
                    let text = Text::decode(start)?;
                    let document = Json::parse(&text)?;
                    // The key's reader names a protocol or a curve that we lack.
                    if document.object("").is_ok_and(|object| object.required("protocol").is_ok()) {
                        VerifyingKey::from_bytes(start, &self.key_options())?;
                    }
                }
                Err(Error::input("this JSON is neither a verification key nor a proof of snarkjs")
                    .into())
            }
            [b'0'..=b'9' | b'#', ..] => Ok(()),
            _ => Statement::from_bristol(start, &[]).map(drop),
        }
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

fn looks_like_a_file(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.exists()
        || text == "-"
        || text.contains(std::path::is_separator)
        || (text.contains('.') && !text.contains(':'))
}
