use std::fmt;

/// A message keeps this many characters from each of its ends.
const KEPT_CHARACTERS: usize = 400;

/// The result of anything that bad input or a small machine can stop.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Who has to act on an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A proof is false or malformed.
    Rejected,
    /// A statement, secret, key or option cannot be used.
    Input,
    /// A well-formed secret does not satisfy the statement.
    Unsatisfied,
    /// The machine lacks memory, threads or randomness.
    Resources,
}

/// A cause whose remedy is another step, which each front end names in its own terms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It takes a proving key for the system of this name.
    NeedsProvingKey(String),
    /// The proof is checked against a key.
    NeedsVerifyingKey,
    /// A relayer takes a client's proof.
    NeedsClientProof,
    /// A client's proof must be wrapped before a key can check it.
    NeedsWrapping,
    /// The secret must be the value of every wire.
    NeedsWitness,
    /// The secret is a circom circuit's inputs, and nothing calculates its witness.
    NeedsCalculator,
    /// It takes a Noir program, and this build has none.
    NeedsPrograms,
    /// A program has gone past its limit on steps or memory.
    SpentBudget,
    /// A ceremony's key has had no contribution.
    UncontributedKey,
    /// A ceremony was held on other rows than the statement's.
    ForeignCeremony,
    /// A `.zkey` was to be imported with no `.ptau` to check it against.
    NeedsPowers,
    /// The key has no public value for a context.
    ContextlessKey,
    /// A ceremony's key has had nothing but beacons.
    UnfinishedCeremony,
    /// A witness fails under a `.zkey`, which cannot say where.
    UnlocatedFailure,
    /// A `.ptau` file was given in the place of another.
    MisplacedPowers,
    /// The signer's key is not in the ring.
    NotInRing,
    /// The signer has not won the slot.
    SlotNotWon,
}

impl Cause {
    /// The remedy for a caller of the Rust library.
    fn help(&self) -> &'static str {
        match self {
            Self::NeedsProvingKey(_) => "`tacit::setup` makes a key, for `Prover::with_key`",
            Self::NeedsVerifyingKey => "use the verifying key in the statement's place",
            Self::NeedsClientProof => "the client makes one with `System::Wrap`",
            Self::NeedsWrapping => "pass it to `Prover::wrap`, or verify it against the statement",
            Self::NeedsCalculator => {
                "read it with a `program::Calculator`; `circom --wasm` makes its module"
            }
            Self::NeedsPrograms => "build with the feature `programs`",
            Self::SpentBudget => "if it is meant to take so much, raise `Run::budget`",
            Self::NeedsWitness => "read a .wtns file, or call `Statement::witness`",
            Self::UncontributedKey => "add one with `ceremony::Zkey::contribute`",
            Self::NeedsPowers => "pass the ceremony's `.ptau` to `Options::ceremony`",
            Self::ContextlessKey => {
                "make a new key with `tacit::setup`; a circom circuit needs the context among its own public values"
            }
            Self::UnfinishedCeremony => "add a secret one with `ceremony::Zkey::contribute`",
            Self::ForeignCeremony => {
                "name the statement and the system that the ceremony was started with"
            }
            Self::UnlocatedFailure => {
                "`ProvingKey::import` makes a key that can say which row fails"
            }
            Self::MisplacedPowers => "`Ceremony::open` reads it",
            Self::NotInRing => "look for `SecretKey::public_key` among the validators",
            Self::SlotNotWon => "`Member::wins` says which slots it wins",
        }
    }
}

/// A cause, with the file, place and remedy where they are known. It never holds a secret.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    help: Option<String>,
    known_cause: Option<Cause>,
}

impl Error {
    fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            cause: printable(cause),
            file: None,
            line: None,
            column: None,
            help: None,
            known_cause: None,
        }))
    }

    /// A proof is false or malformed.
    #[cold]
    pub fn rejected(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Rejected, cause)
    }

    /// A statement, secret, key or option cannot be used.
    #[cold]
    pub fn input(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// A well-formed secret does not satisfy the statement.
    #[cold]
    pub fn unsatisfied(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsatisfied, cause)
    }

    /// The machine cannot do the work.
    #[cold]
    pub fn resources(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Resources, cause)
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| printable(name));
        self
    }

    /// Names the line, counted from 1.
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the line and column, both counted from 1.
    pub fn at(mut self, line: usize, column: usize) -> Self {
        self.0.column = Some(column);
        self.at_line(line)
    }

    /// Drops the line and column.
    pub fn without_place(mut self) -> Self {
        self.0.line = None;
        self
    }

    /// Adds the remedy.
    pub fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(printable(help));
        self.0.known_cause = None;
        self
    }

    /// Adds the cause as data, and its remedy.
    pub fn because(mut self, cause: Cause) -> Self {
        self.0.help = Some(cause.help().to_owned());
        self.0.known_cause = Some(cause);
        self
    }

    /// What [`Self::because`] added.
    pub fn known_cause(&self) -> Option<&Cause> {
        self.0.known_cause.as_ref()
    }

    /// Makes it a rejection, for a fault that was found in a proof or in its public values.
    pub fn into_rejection(mut self) -> Self {
        self.0.kind = ErrorKind::Rejected;
        self
    }

    /// Who has to act.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The remedy, if one is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.line, self.0.column) {
            (Some(file), Some(line), Some(column)) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), Some(line), None) => write!(f, "{file}: line {line}: ")?,
            (Some(file), None, _) => write!(f, "{file}: ")?,
            (None, Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (None, Some(line), None) => write!(f, "line {line}: ")?,
            (None, None, _) => {}
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

/// The system's message, without its number or the name of a temporary file.
pub fn describe_io(cause: &std::io::Error) -> String {
    let message = cause.to_string();
    message.split(" (os error").next().unwrap_or(&message).to_ascii_lowercase()
}

/// One line of bounded length that cannot steer a terminal, whatever a file or its name holds.
pub fn printable(text: impl fmt::Display) -> String {
    let text = text.to_string();
    let omitted = KEPT_CHARACTERS..text.chars().count().saturating_sub(KEPT_CHARACTERS);
    let mut line = String::new();
    for (place, character) in text.chars().enumerate() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if omitted.contains(&place) {
            line.extend((place == omitted.start).then_some('…'));
        } else if character.is_control() || reorders {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_short_and_steer_no_terminal() {
        let error = Error::input("x".repeat(1 << 20)).in_file("é\x1b[2J\n\u{202e}").to_string();
        assert!(error.starts_with("é\\u{1b}[2J\\n\\u{202e}: xx") && error.len() < 1000, "{error}");
    }
}
