//! `tacit lattice`, and its own scheme.

mod scheme;
mod seal;

use std::path::{Path, PathBuf};

use scheme::{Claim, Scheme, verified};
use seal::Seal;
use serde_json::json;
use tacit::lattice::{Ciphertext, Options, Parameters, PublicKey, SecretKey};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::header::Kind;
use zeroize::Zeroizing;

use crate::args::lattice::{Decrypt, Encrypt, Keygen, Lattice, Verify};
use crate::input::{self, Input, SMALL_BYTES};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;

const WITHIN_THE_TABLE: &str = "within the standard's table";

pub fn run(session: &Session, command: &Lattice) -> tacit::Result<Outcome> {
    session.finish(match command {
        Lattice::Keygen(args) => keygen(session, args)?,
        Lattice::Encrypt(args) => encrypt(session, args)?,
        Lattice::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
        Lattice::Decrypt(args) => decrypt(session, args)?,
    })
}

fn keygen(session: &Session, args: &Keygen) -> tacit::Result<Outcome> {
    let parameters = Parameters::insecure(args.degree, args.modulus, args.bound)?;
    check_security(parameters, args.insecure_parameters)?;
    let mut outcome = session.write_keys([&args.secret_key, &args.public_key], || {
        SecretKey::generate(parameters).map(|key| [key.to_bytes(), key.public_key().to_bytes()])
    })?;
    add_parameters(&mut outcome, parameters);
    Ok(outcome)
}

fn check_security(parameters: Parameters, is_waived: bool) -> tacit::Result<()> {
    let Some(error) = parameters.check_security().err().filter(|_| !is_waived) else {
        return Ok(());
    };
    let help =
        format!("{}; for tests only, pass --insecure-parameters", error.help().unwrap_or_default());
    Err(Error::input(error).with_help(help).into())
}

fn encrypt(session: &Session, args: &Encrypt) -> tacit::Result<Outcome> {
    let path = &args.public_key;
    match &args.seal.parameters {
        Some(parameters) => {
            scheme::encrypt(session, args, || Seal::load(&args.seal, parameters, path))
        }
        None => scheme::encrypt(session, args, || {
            let key = read_public_key(path)?;
            let checked = check_security(key.parameters(), args.insecure_parameters);
            checked.and(Ok(key)).map_err(|error| error.in_file(input::name(path)))
        }),
    }
}

fn verify(args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    let Verify { public_key, input, proof, seal, method } = args;
    let paths = input.iter().chain(proof).chain([public_key]).chain(&seal.parameters);
    input::check_one_stream(paths.map(PathBuf::as_path))?;
    match &seal.parameters {
        Some(parameters) => {
            let scheme = Seal::load(seal, parameters, public_key)?;
            verified(&scheme, input, proof, method, outcome).map(drop)
        }
        None => verified(&read_public_key(public_key)?, input, proof, method, outcome).map(drop),
    }
}

fn decrypt(session: &Session, args: &Decrypt) -> tacit::Result<Outcome> {
    if args.input.len() != args.out.len() {
        return Err(Error::input("give one --out for each --in").into());
    }
    let inputs = args.input.iter().chain(&args.proof).map(|path| ("an input", Some(&**path)));
    let outputs = session.outputs(
        &Vec::from_iter(args.out.iter().map(|path| ("--out", Some(&**path), Content::Secret))),
        &Vec::from_iter(inputs.chain([("the key", Some(&*args.secret_key))])),
    )?;
    let file = Input::open_secret(&args.secret_key, "key")?;
    let key = read_key(file, &args.secret_key, "SEAL decrypts its own", SecretKey::from_bytes)?;
    let (public_key, mut outcome) = (key.public_key(), Outcome::default());
    let ciphertexts = if args.unproven {
        let read = |path: &PathBuf| {
            input::parse(path, "ciphertext", |bytes| Ciphertext::from_bytes(bytes, &public_key))
        };
        args.input.iter().map(read).collect::<tacit::Result<_>>()?
    } else {
        verified(&public_key, &args.input, &args.proof, &args.method, &mut outcome)?
    };
    let decrypt = if args.unproven { SecretKey::decrypt_unproven } else { SecretKey::decrypt };
    let messages = ciphertexts.iter().zip(&args.input).map(|(ciphertext, path)| {
        decrypt(&key, ciphertext)
            .map(Zeroizing::new)
            .map_err(|error| error.in_file(input::name(path)))
    });
    let messages = messages.collect::<tacit::Result<Vec<_>>>()?;
    outputs.write(&Vec::from_iter(messages.iter().map(|message| &message[..])))?;
    for (message, path) in messages.iter().zip(&args.out) {
        outcome.text +=
            &format!("decrypted {} bytes\nwrote {}\n", message.len(), input::name(path));
    }
    Ok(outcome)
}

fn read_public_key(path: &Path) -> tacit::Result<PublicKey> {
    let for_seal = "pass the parameters that it was made under as --seal-parameters";
    read_key(Input::open(path)?, path, for_seal, PublicKey::from_bytes)
}

/// `for_seal` is the remedy if the file is SEAL's.
fn read_key<K>(
    file: Input,
    path: &Path,
    for_seal: &str,
    parse: fn(&[u8]) -> tacit::Result<K>,
) -> tacit::Result<K> {
    let key = match file.format() {
        Some(Format::Seal) => {
            Err(Format::Seal.refusal("a key of Tacit's").with_help(for_seal).into())
        }
        _ => parse(&file.read(SMALL_BYTES, "key")?),
    };
    key.map_err(|error| error.in_file(input::name(path)))
}

/// No number of bits is claimed for the encryption, and none for a proof under parameters that are weak.
fn add_parameters(outcome: &mut Outcome, parameters: Parameters) {
    let fault = parameters.check_security().err();
    let verdict = if fault.is_some() { "insecure" } else { WITHIN_THE_TABLE };
    outcome.add(json!({ "parameters": verdict }));
    if let Some(fault) = fault {
        outcome.fields.remove("security_bits");
        outcome.warnings.push(fault.to_string());
    }
}

impl Scheme for PublicKey {
    type Message = Vec<u8>;
    type Ciphertext = Ciphertext;
    const CONTENT: Content = Content::ours(Kind::LatticeCiphertext);
    const MAX_CIPHERTEXT_BYTES: u64 = SMALL_BYTES;

    fn read_message(&self, path: &Path) -> tacit::Result<Zeroizing<Vec<u8>>> {
        let capacity = self.parameters().degree() / 8;
        let file = Input::open(path)?.not_empty_stream("message")?;
        if file.start().len() > capacity {
            let cause = format!("the message is too long: this key takes at most {capacity} bytes");
            return Err(Error::input(cause).in_file(input::name(path)).into());
        }
        Ok(file.read(capacity as u64, "message")?)
    }

    fn encrypt(
        &self,
        messages: &[Zeroizing<Vec<u8>>],
        options: Options,
    ) -> tacit::Result<(Vec<Vec<u8>>, Vec<u8>)> {
        // Its parameters were judged when it was read.
        let (ciphertexts, proof) = self.encrypt(messages, &options.insecure_parameters())?;
        Ok((ciphertexts.iter().map(Ciphertext::to_bytes).collect(), proof))
    }

    fn ciphertext(&self, file: &[u8]) -> tacit::Result<Ciphertext> {
        Ciphertext::from_bytes(file, self)
    }

    fn verify(&self, batch: &[Claim<'_, Ciphertext>]) -> tacit::Result<()> {
        batch.chunk_by(|one, next| std::ptr::eq(one.2, next.2)).try_for_each(|alike| {
            let claims = alike.iter().map(|&(ciphertexts, proof, _)| (ciphertexts, proof));
            self.verify_batch(&Vec::from_iter(claims), alike[0].2)
        })
    }

    fn parameters(&self) -> String {
        self.parameters().to_string()
    }

    fn add_facts(&self, outcome: &mut Outcome) {
        add_parameters(outcome, self.parameters());
    }
}
