use std::fmt;

use tacit_core::format::{self, Format};
pub use tacit_core::{Cause, ErrorKind};

/// The result of anything that bad input or a small machine can stop.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed: the place and the cause. It never holds a secret.
#[derive(Clone, Debug)]
pub struct Error(tacit_core::Error);

impl Error {
    /// Who has to act.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// The cause, if its remedy is a step that a program would word in its own terms.
    pub fn cause(&self) -> Option<&Cause> {
        self.0.known_cause()
    }

    /// The remedy in the terms of this library, if one is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }

    /// Names the file that the faulty bytes came from, for the message.
    pub fn in_file(self, name: impl fmt::Display) -> Self {
        Self(self.0.in_file(name))
    }

    /// Drops the line and the column, for a file that a program wrote and no user sees.
    pub fn without_place(self) -> Self {
        Self(self.0.without_place())
    }

    /// Says what `file` is in place of this cause, if it has a format other than those `accepted`.
    pub(crate) fn explained(self, file: &[u8], wanted: &str, accepted: &[Format]) -> Self {
        Self(format::explain(self.0, file, wanted, accepted))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<tacit_core::Error> for Error {
    fn from(error: tacit_core::Error) -> Self {
        Self(error)
    }
}
