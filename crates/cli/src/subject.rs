//! Finds what the STATEMENT argument names, and reads it no further than its limit.

use std::path::Path;

use tacit::{Content, Options, Statement, Subject};
use tacit_core::Error;
use tacit_core::format::Format;

use crate::args::StatementArgs;
use crate::input::{self, Input};
use crate::{keys, place};

/// Room for 2^28 gates with long wire numbers.
const MAX_FILE_BYTES: u64 = 16 << 30;

pub enum Named {
    Subject(Subject),
    /// A file that states nothing, of which only the start has been read.
    Other(Format, Input),
}

impl Named {
    /// The error for what is not the `wanted` kind.
    pub fn refusal(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Subject(Subject::Statement(_)) => "statement",
            Self::Subject(Subject::ProvingKey(_)) => "proving key",
            Self::Subject(Subject::VerifyingKey(_)) => "verifying key",
            Self::Other(format, _) => return format.refusal(&format!("a {wanted}")),
        };
        Error::input(format!("this is a {found}, not a {wanted}"))
    }
}

fn how_to_compile(path: &Path) -> Option<&'static str> {
    let has_ending = |ending| path.extension().is_some_and(|own| own == ending) && path.is_file();
    if has_ending("nr") || path.join("Nargo.toml").exists() {
        return Some("run `nargo compile`, and name the .json that it writes in target/");
    }
    has_ending("circom").then_some("run `circom --r1cs --wasm`, and name the .r1cs that it writes")
}

impl StatementArgs {
    pub fn load(&self) -> tacit::Result<Named> {
        if let Some(statement) = Statement::unless_a_file(&self.statement)? {
            statement.check_public_inputs(&self.public_inputs)?;
            return Ok(Named::Subject(Subject::Statement(statement)));
        }
        if let Some(help) = how_to_compile(&self.statement) {
            return Err(self.blame(Error::input("this is a program's source").with_help(help)));
        }
        if self.statement.is_dir() {
            let help = "name a key inside it: proving.key to prove, or verifying.key to verify";
            return Err(self.blame(Error::input("this is a folder").with_help(help)));
        }
        self.read(Input::open(&self.statement)?).map_err(|error| self.blame(error))
    }

    /// A statement or a key. `wanted` says which, for the error.
    pub fn load_subject(&self, wanted: &str) -> tacit::Result<Subject> {
        match self.load()? {
            Named::Subject(subject) => Ok(subject),
            other => Err(self.blame(other.refusal(wanted))),
        }
    }

    /// A statement and nothing else.
    pub fn load_statement(&self) -> tacit::Result<Statement> {
        match self.load()? {
            Named::Subject(Subject::Statement(statement)) => Ok(statement),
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

    fn read(&self, file: Input) -> tacit::Result<Named> {
        let options = self.key_options();
        let subject = match (Content::of(file.start())?, file.format()) {
            (Content::Proof | Content::Other, Some(format)) => {
                return Ok(Named::Other(format, file));
            }
            (Content::ProvingKey, _) if file.size().is_some() => {
                let key = keys::map(&self.statement, &options)?;
                key.statement().check_public_inputs(&self.public_inputs)?;
                keys::check_partner(&self.statement, &key.verifying_key())?;
                Subject::ProvingKey(key)
            }
            _ => {
                let whole = std::mem::take(&mut *file.read(MAX_FILE_BYTES, "statement")?);
                Subject::from_bytes(whole, &self.public_inputs, &options)?
            }
        };
        Ok(Named::Subject(subject))
    }
}
