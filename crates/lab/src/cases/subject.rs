use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tacit::{Options, Secret, Statement};

use super::{failed, message};

/// A statement with a secret for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// A built-in hash, and the length of its message.
    Hash(String, usize),
    /// A built-in chain.
    Chain(String),
    /// A Bristol file, and its number of inputs.
    Bristol(PathBuf, usize),
    /// A value squared over and over, in this many rows.
    Squares(usize),
    /// A user's name or file, and its public inputs. The secret comes on standard input, so that it is
    /// never copied to a disk or into a command line.
    Given(PathBuf, Vec<usize>),
}

impl Subject {
    /// A built-in hash of this many bytes.
    pub fn hash(family: &str, length: usize) -> Self {
        Self::Hash(format!("{family}:{length}"), length)
    }

    pub(crate) fn load(&self) -> tacit::Result<(Statement, Secret)> {
        Ok(match self {
            Self::Hash(name, length) => {
                (Statement::built_in(name)?, Secret::message(&message(*length)))
            }
            Self::Chain(name) => (Statement::built_in(name)?, Secret::inputs([[7]])),
            &Self::Squares(rows) => {
                let statement = tacit::r1cs::statement(move |builder| {
                    let start = builder.secret_input();
                    let end = (1..rows).fold(start, |value, _| builder.mul(&value, &value));
                    builder.output(&end);
                });
                (statement?, Secret::elements(&[3.into()]))
            }
            Self::Bristol(path, inputs) => {
                let file = std::fs::read(path).map_err(|cause| failed(path, &cause))?;
                let statement = Statement::from_bytes(&file, &[])
                    .map_err(|error| error.in_file(path.display()));
                (statement?, Secret::inputs(vec![[1]; *inputs]))
            }
            Self::Given(name, public_inputs) => {
                static SECRET: OnceLock<Vec<u8>> = OnceLock::new();
                let secret = SECRET.get_or_init(|| {
                    let mut bytes = Vec::new();
                    std::io::stdin().read_to_end(&mut bytes).map(|_| bytes).unwrap_or_default()
                });
                let statement =
                    tacit::Subject::open(name, public_inputs, &Options::new())?.statement().clone();
                let secret = Secret::read(&statement, secret)?;
                (statement, secret)
            }
        })
    }
}
