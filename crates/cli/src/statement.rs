//! Turns the STATEMENT argument into a statement: a built-in name, or else a file.

use std::path::Path;

use tacit::Statement;
use tacit_core::{Error, header};

use crate::args::StatementArgs;
use crate::files;

/// Room for 2^28 gates with long wire numbers.
const MAX_FILE_BYTES: u64 = 16 << 30;

/// What the argument names.
pub enum Source {
    BuiltIn(Statement),
    File(Vec<u8>),
}

impl StatementArgs {
    /// A built-in name wins over a file, so that no stray file can change what is verified.
    pub fn source(&self) -> tacit::Result<Source> {
        let path: &Path = &self.statement;
        match Statement::built_in(&path.to_string_lossy()) {
            Ok(_) if !self.public_inputs.is_empty() => Err(Error::input(
                "--public-inputs is for Bristol files, not for built-in statements",
            )
            .into()),
            Ok(statement) => Ok(Source::BuiltIn(statement)),
            Err(error) if !looks_like_a_file(path) => Err(error),
            Err(_) => Ok(Source::File(files::read(path, MAX_FILE_BYTES, "file")?)),
        }
    }

    pub fn load(&self) -> tacit::Result<Statement> {
        self.statement_from(self.source()?)
    }

    pub fn statement_from(&self, source: Source) -> tacit::Result<Statement> {
        let statement = match source {
            Source::BuiltIn(statement) => return Ok(statement),
            Source::File(bytes) => match header::split(&bytes) {
                Ok((kind, _)) => {
                    Err(Error::input(format!("this is a {kind}, not a statement")).into())
                }
                Err(_) => Statement::from_bristol(&bytes, &self.public_inputs),
            },
        };
        statement.map_err(|error| error.in_file(files::name(&self.statement)))
    }

    /// A built-in statement's full name, or the file's.
    pub fn name(&self, statement: &Statement) -> String {
        let (argument, name) = (self.statement.to_string_lossy(), statement.to_string());
        let family = |name: &str| name.trim().split(':').next().map(str::to_ascii_lowercase);
        if family(&argument) == family(&name) { name } else { files::name(&self.statement) }
    }
}

fn looks_like_a_file(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.exists()
        || text == "-"
        || text.contains(std::path::is_separator)
        || (text.contains('.') && !text.contains(':'))
}
