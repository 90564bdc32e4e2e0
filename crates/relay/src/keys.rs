//! The keys that a process serves.

use tacit::{
    Claim, Options, Proof, Prover, Public, Result, Subject, System, Verifier, VerifyingKey, evm,
};
use tacit_core::Error;

use crate::wire;

/// A key, with all the work that its jobs share.
pub struct Key {
    pub(crate) id: String,
    pub(crate) verifying: VerifyingKey,
    /// It checks what clients send.
    pub(crate) clients: Verifier,
    pub(crate) relayer: Option<Prover>,
    /// The length of a client's proof, if it is to be wrapped.
    pub(crate) upload_bytes: usize,
}

impl Key {
    /// Either key of `groth16` or `wrap`.
    pub fn new(subject: &Subject) -> Result<Self> {
        let (verifying, proving) = match subject {
            Subject::ProvingKey(key) => (key.verifying_key(), Some(key)),
            Subject::VerifyingKey(key) => (key.clone(), None),
            Subject::Statement(_) => {
                let help = "`tacit setup STATEMENT --system wrap --out DIR` makes DIR/proving.key";
                return Err(Error::input("this is a statement, not a key").with_help(help).into());
            }
        };
        evm::contract(&verifying)?;
        let (id, options) = (hex::encode(verifying.id()), Options::new());
        if verifying.system() != System::Wrap {
            let clients = Verifier::with_key(&verifying, &options)?;
            return Ok(Self { id, verifying, clients, relayer: None, upload_bytes: 0 });
        }
        let needs_rows = |error| {
            Error::input(error)
                .with_help("pass the proving key, which has the rows that clients prove")
        };
        let (statement, options) = (subject.statement(), options.system(System::Wrap));
        Ok(Self {
            id,
            verifying,
            upload_bytes: statement.cost(&options).map_err(needs_rows)?.proof_bytes,
            clients: Verifier::new(statement, &options)?,
            relayer: proving.map(|key| Prover::relayer(key, &Options::new())).transpose()?,
        })
    }

    /// Whether its jobs need a worker.
    pub fn wraps(&self) -> bool {
        self.verifying.system() == System::Wrap
    }

    /// Whether this process can be that worker.
    pub fn can_wrap(&self) -> bool {
        self.relayer.is_some()
    }

    /// The most proofs that fit one transaction.
    pub fn largest_batch(&self) -> Result<usize> {
        evm::batch_size(&self.verifying)
    }

    pub(crate) fn described(&self) -> wire::Key {
        wire::Key {
            id: self.id.clone(),
            statement: self.verifying.statement().to_string(),
            system: self.verifying.system().to_string(),
            verifying_key: wire::encode(&self.verifying.to_bytes()),
        }
    }
}

/// The `context` is empty if there is none.
pub fn claim<'a>(public: &'a Public, proof: &'a Proof, context: &'a [u8]) -> Claim<'a> {
    let claim = Claim::new(public, proof);
    if context.is_empty() { claim } else { claim.context(context) }
}
