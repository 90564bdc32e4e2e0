//! `prove --relay`: which of a relayer's keys a proof is for, and what comes back.

use std::path::Path;

use tacit::{ErrorKind, Options, Proof, Public, Subject, System, VerifyingKey};
use tacit_core::Error;
use tacit_relay::wire::Job;
use tacit_relay::{Client, Token};

use crate::args::StatementArgs;
use crate::args::relay::RelayClient;
use crate::input;

/// A relayer, with the client's own copy of its key if there is one.
pub struct Relayer<'a> {
    args: &'a RelayClient,
    url: &'a str,
    token: Option<Token>,
    key: Option<VerifyingKey>,
}

pub fn read_token(path: &Path) -> tacit::Result<Token> {
    input::parse_secret(path, "token", Token::read)
}

impl<'a> Relayer<'a> {
    /// With what the client proves from, and its options: a wrap key stands only for its statement.
    pub fn new(
        args: &'a RelayClient,
        url: &'a str,
        subject: Subject,
        options: Options,
    ) -> tacit::Result<(Self, Subject, Options)> {
        let of_subject = key_of(&subject);
        let given = args.relay_key.as_deref().map(|path| {
            let named = StatementArgs::key(path);
            key_of(&named.load_subject("key")?)
                .ok_or_else(|| named.blame(Error::input("this is a statement, not a key")))
        });
        let key = given.transpose()?.or(of_subject.clone());
        let token = args.relay_token_file.as_deref().map(read_token).transpose()?;
        let relayer = Self { args, url, token, key };
        Ok(match of_subject.map_or(System::Wrap, |key| key.system()) {
            System::Wrap => (
                relayer,
                Subject::Statement(subject.statement().clone()),
                options.system(System::Wrap),
            ),
            System::Groth16 => (relayer, subject, options),
            other => {
                return Err(Error::input(format!(
                    "a relayer takes wrap and groth16 proofs, and this key is for {other}"
                ))
                .into());
            }
        })
    }

    /// The Groth16 proof of a claim about the statement of this `name`, and its job.
    pub fn relay(
        self,
        name: &str,
        context: &[u8],
        public: &Public,
        proof: &Proof,
    ) -> tacit::Result<(Proof, Job)> {
        let client = Client::new(self.url, self.token, self.args.relay_timeout)?;
        let keys = match self.key {
            Some(key) => vec![key],
            None => client.keys()?,
        };
        // Circuits from files share their names, so several keys may have to be tried.
        let fits = |key: &&VerifyingKey| {
            proof.system() == key.system()
                && (key.system() != System::Wrap || key.statement().to_string() == name)
                && key.statement().completed_by(public).is_ok()
        };
        let served = Vec::from_iter(
            keys.iter().map(|key| format!("{} in {}", key.statement(), key.system())),
        );
        let cause = format!(
            "there is no {} key for {name}, but only: {}",
            proof.system(),
            tacit_core::printable(served.join(", "))
        );
        let mut refusal = Error::input(cause)
            .in_file(self.args.relay_key.as_deref().map_or(self.url.to_owned(), input::name))
            .into();
        for key in keys.iter().filter(fits) {
            match client.relay(key, context, public, proof) {
                Err(error) if error.kind() == ErrorKind::Rejected => refusal = error,
                result => return result,
            }
        }
        Err(refusal)
    }
}

fn key_of(subject: &Subject) -> Option<VerifyingKey> {
    match subject {
        Subject::Statement(_) => None,
        Subject::ProvingKey(key) => Some(key.verifying_key()),
        Subject::VerifyingKey(key) => Some(key.clone()),
    }
}
