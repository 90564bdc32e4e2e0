//! Secrets and proofs, as the proving commands read and write them.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use tacit::program::{self, Calculator};
use tacit::{Error, ErrorKind, Proof, Run, Secret, Statement, Subject};
use tacit_core::printable;
use zeroize::Zeroizing;

use crate::args::ProgramArgs;
use crate::input::{self, Input};

const MAX_SYMBOLS_BYTES: u64 = 1 << 32;

/// Reads the secrets of one statement, running its program if it has one.
pub struct Secrets {
    statement: Statement,
    run: Run,
    calculator: Option<Calculator>,
}

impl ProgramArgs {
    pub fn secrets(&self, subject: &Subject) -> tacit::Result<Secrets> {
        let mut run = Run::new().budget(self.budget);
        if self.show_logs {
            run = run.logs(|line| drop(writeln!(std::io::stderr(), "log: {}", printable(line))));
        }
        let load = |path: &Path| {
            let module = input::read(path, Calculator::MAX_FILE_BYTES, "witness calculator")?;
            Calculator::new(&module, subject, &run)
                .map_err(|error| error.in_file(input::name(path)))
        };
        let calculator = self.program.as_deref().map(load).transpose()?;
        Ok(Secrets { statement: subject.statement().clone(), run, calculator })
    }

    /// One secret of a statement.
    pub fn read_secret(&self, statement: &Statement, path: &Path) -> tacit::Result<Secret> {
        self.secrets(&Subject::Statement(statement.clone()))?.read(path)
    }

    /// The input that outputs must stay clear of.
    pub fn input(&self) -> (&'static str, Option<&Path>) {
        ("--program", self.program.as_deref())
    }
}

impl Secrets {
    pub fn read(&self, path: &Path) -> tacit::Result<Secret> {
        self.parse(&self.read_file(path)?).map_err(|error| error.in_file(input::name(path)))
    }

    pub fn read_file(&self, path: &Path) -> tacit::Result<Zeroizing<Vec<u8>>> {
        let mut file = Input::open_secret(path, "secret")?;
        if self.statement.input_bits() != [0] {
            file = file.not_empty_stream("secret")?;
        }
        let limit = self.calculator.as_ref().map(|_| Calculator::MAX_FILE_BYTES);
        Ok(file.read(limit.unwrap_or_else(|| Secret::max_file_bytes(&self.statement)), "secret")?)
    }

    pub fn parse(&self, file: &[u8]) -> tacit::Result<Secret> {
        match &self.calculator {
            Some(calculator) => calculator.witness(file),
            None => Secret::read_with(&self.statement, file, &self.run),
        }
    }
}

/// `error`, with the names of a failing row's signals if the `.r1cs` at `path` has a `.sym` beside it.
pub fn with_signals(error: Error, subject: &Subject, path: &Path, secret: &Secret) -> Error {
    let symbols = path.with_extension("sym");
    match subject {
        Subject::Statement(statement)
            if error.kind() == ErrorKind::Unsatisfied && symbols.is_file() =>
        {
            let file = input::read(&symbols, MAX_SYMBOLS_BYTES, "list of signals");
            let named =
                file.ok().and_then(|file| program::check_witness(statement, secret, &file).err());
            named.filter(|named| named.kind() == ErrorKind::Unsatisfied).unwrap_or(error)
        }
        _ => error,
    }
}

/// The bytes of `proof` for a file called `path`: snarkjs's JSON, if it asks for that and there is one.
pub fn proof_file<'a>(proof: &'a Proof, path: &Path) -> Cow<'a, [u8]> {
    let wants_json =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let json = wants_json.then(|| proof.to_json()).flatten();
    json.map_or(proof.as_bytes().into(), |json| json.into_bytes().into())
}

/// A proof's system, with its profile.
pub fn method(proof: &Proof) -> String {
    let system = proof.system();
    proof.profile().map_or(system.to_string(), |profile| format!("{system} ({profile})"))
}
