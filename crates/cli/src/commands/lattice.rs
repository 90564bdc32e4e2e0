use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::lattice::{Ciphertext, Curve, Parameters, Protocol, PublicKey, SecretKey};
use tacit_core::Error;
use tacit_core::header::Kind;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use crate::args::lattice::{Decrypt, Encrypt, Keygen, Lattice, Method, Verify};
use crate::claims::{blame_rejection, read_proof, rejected_if_malformed};
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;
use tacit_lab::format::rounded;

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
    if args.message.len() != args.out.len() {
        return Err(Error::input("give one --out for each --message").into());
    }
    let inputs = args.message.iter().map(|path| ("a message", Some(&**path)));
    let wanted = args
        .out
        .iter()
        .map(|path| ("--out", Some(&**path), Content::ours(Kind::LatticeCiphertext)));
    let outputs = session.outputs(
        &Vec::from_iter(wanted.chain([("--proof", Some(&*args.proof), Content::Proof)])),
        &Vec::from_iter(inputs.chain([("the key", Some(&*args.public_key))])),
    )?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let key = read_key(&args.public_key)?;
        let blame = |error: tacit::Error| error.in_file(input::name(&args.public_key));
        check_security(key.parameters(), args.insecure_parameters).map_err(blame)?;
        let capacity = key.parameters().degree() / 8;
        let read = |path: &PathBuf| {
            let file = Input::open(path)?.not_empty_stream("message")?;
            if file.start().len() > capacity {
                let cause =
                    format!("the message is too long: this key takes at most {capacity} bytes");
                return Err(Error::input(cause).in_file(input::name(path)));
            }
            file.read(capacity as u64, "message")
        };
        Ok((args.message.iter().map(read).collect::<Result<Vec<_>, _>>()?, key))
    });
    let (messages, key) = loaded?;
    let (encrypted, prove_ms) =
        timed(|| key.encrypt(&messages, &args.method.options().insecure_parameters()));
    let (ciphertexts, proof) = encrypted?;
    let bytes = Vec::from_iter(ciphertexts.iter().map(Ciphertext::to_bytes));
    outputs.write(&Vec::from_iter(bytes.iter().chain([&proof]).map(Vec::as_slice)))?;

    let names = Vec::from_iter(args.out.iter().map(|path| input::name(path))).join(", ");
    let mut outcome = Outcome::text(format!(
        "encrypted and proved in {} ms\nwrote {names} and {} ({} bytes)\n",
        figure(prove_ms),
        input::name(&args.proof),
        count(proof.len())
    ));
    add_proof(&mut outcome, &key, ciphertexts.len(), &proof)?;
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    Ok(outcome)
}

fn verify(args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    let paths = args.input.iter().chain(&args.proof).chain([&args.public_key]);
    input::check_one_stream(paths.map(PathBuf::as_path))?;
    verified(&read_key(&args.public_key)?, &args.input, &args.proof, &args.method, outcome)
        .map(drop)
}

/// The ciphertexts in `paths`, if the proofs in `proof_paths` hold.
fn verified(
    key: &PublicKey,
    paths: &[PathBuf],
    proof_paths: &[PathBuf],
    method: &Method,
    outcome: &mut Outcome,
) -> tacit::Result<Vec<Ciphertext>> {
    if ![1, paths.len()].contains(&proof_paths.len()) {
        return Err(
            Error::input("give one --proof for all the ciphertexts, or one for each").into()
        );
    }
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let read = |path: &PathBuf| {
            let bytes = input::read(path, input::SMALL_BYTES, "ciphertext")?;
            rejected_if_malformed(path, Ciphertext::from_bytes(&bytes, key))
        };
        let ciphertexts = paths.iter().map(read).collect::<tacit::Result<Vec<_>>>()?;
        let proofs = proof_paths.iter().map(|path| read_proof(path));
        Ok((ciphertexts, proofs.collect::<tacit::Result<Vec<_>>>()?))
    });
    let (ciphertexts, proofs) = loaded?;
    let options = method.options();
    let batch = Vec::from_iter(
        ciphertexts.chunks(ciphertexts.len() / proofs.len()).zip(proofs.iter().map(Vec::as_slice)),
    );
    blame_rejection(&proof_paths[0], add_proof(outcome, key, ciphertexts.len(), &proofs[0]))?;
    outcome.add(json!({ "proof_bytes": proofs.iter().map(Vec::len).sum::<usize>() }));
    let (verdict, verify_ms) = timed(|| key.verify_batch(&batch, &options));
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    if verdict.is_err() && batch.len() > 1 {
        for (&(ciphertexts, proof), path) in batch.iter().zip(proof_paths) {
            blame_rejection(path, key.verify(ciphertexts, proof, &options))?;
        }
    }
    blame_rejection(&proof_paths[0], verdict)?;
    outcome.text = format!(
        "accepted: {}, checked in {} ms\n",
        claim(key, ciphertexts.len()),
        figure(verify_ms)
    );
    outcome.add_context(method.context.bytes());
    Ok(ciphertexts)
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
    let key = input::parse_secret(&args.secret_key, "key", SecretKey::from_bytes)?;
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

fn read_key(path: &Path) -> tacit::Result<PublicKey> {
    input::parse(path, "key", PublicKey::from_bytes)
}

/// No number of bits is claimed for the encryption, and none for a proof under parameters that are weak.
fn add_parameters(outcome: &mut Outcome, parameters: Parameters) {
    let fault = parameters.check_security().err();
    let verdict = if fault.is_some() { "insecure" } else { "within the standard's table" };
    outcome.add(json!({ "parameters": verdict }));
    if let Some(fault) = fault {
        outcome.fields.remove("security_bits");
        outcome.warnings.push(fault.to_string());
    }
}

fn claim(key: &PublicKey, ciphertexts: usize) -> String {
    format!(
        "{ciphertexts} well-formed ciphertext{} with {}",
        if ciphertexts == 1 { "" } else { "s" },
        key.parameters()
    )
}

fn add_proof(
    outcome: &mut Outcome,
    key: &PublicKey,
    ciphertexts: usize,
    proof: &[u8],
) -> tacit::Result<()> {
    let curve = Curve::of(proof)?;
    outcome.add_argument("lattice", &claim(key, ciphertexts), proof.len(), curve.security_bits());
    outcome.add(json!({ "curve": curve.to_string(), "protocol": Protocol::of(proof)?.to_string(), "messages": ciphertexts }));
    add_parameters(outcome, key.parameters());
    Ok(())
}
