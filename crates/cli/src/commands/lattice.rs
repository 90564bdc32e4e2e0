use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::lattice::{Ciphertext, Curve, Parameters, Protocol, PublicKey, SecretKey};
use tacit_core::Error;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use super::claims::{blame_rejection, read_proof, rejected_if_malformed};
use super::{Session, rounded, write_keys};
use crate::args::lattice::{Encrypt, Keygen, Lattice, Verify};
use crate::files::{self, Output};
use crate::outcome::Outcome;

/// Above the largest key or ciphertext.
const MAX_FILE_BYTES: u64 = 1 << 20;
/// Keys that fail more often than this get a warning.
const RARE_FAILURE: f64 = 1e-9;

pub fn run(session: &Session, command: &Lattice) -> tacit::Result<Outcome> {
    session.finish(match command {
        Lattice::Keygen(args) => keygen(args)?,
        Lattice::Encrypt(args) => encrypt(args)?,
        Lattice::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
        Lattice::Decrypt { secret_key, input, out } => decrypt(secret_key, input, out)?,
    })
}

fn keygen(args: &Keygen) -> tacit::Result<Outcome> {
    let parameters = Parameters::new(args.degree, args.modulus, args.bound)?;
    let key = SecretKey::generate(parameters)?;
    let mut outcome = write_keys(
        [&args.secret_key, &args.public_key],
        key.to_bytes(),
        &key.public_key().to_bytes(),
    )?;
    let rate = parameters.failure_rate();
    outcome.warnings.extend((rate > RARE_FAILURE).then(|| {
        format!("with {parameters}, about one message in {} will decrypt wrongly; a larger modulus makes that rarer", count((1.0 / rate) as usize))
    }));
    Ok(outcome)
}

fn encrypt(args: &Encrypt) -> tacit::Result<Outcome> {
    if args.message.len() != args.out.len() {
        return Err(Error::input("give one --out for each --message").into());
    }
    let inputs = args.message.iter().map(|path| ("a message", path.as_path()));
    let inputs = Vec::from_iter(inputs.chain([("the key", args.public_key.as_path())]));
    files::check_inputs(&Vec::from_iter(inputs.iter().map(|&(_, path)| path)))?;
    let outputs = args.out.iter().map(|path| ("--out", path.as_path()));
    files::check_outputs(
        &Vec::from_iter(outputs.chain([("--proof", args.proof.as_path())])),
        &inputs,
    )?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let key = read_key(&args.public_key)?;
        let capacity = key.parameters().degree() / 8;
        let read = |path: &PathBuf| {
            files::read_up_to(path, capacity as u64)?.ok_or_else(|| {
                Error::input(format!(
                    "the message is too long: this key takes at most {capacity} bytes"
                ))
                .in_file(files::name(path))
            })
        };
        Ok((args.message.iter().map(read).collect::<Result<Vec<_>, _>>()?, key))
    });
    let (messages, key) = loaded?;
    let (encrypted, prove_ms) = timed(|| key.encrypt(&messages, &args.method.options()));
    let (ciphertexts, proof) = encrypted?;
    let bytes = Vec::from_iter(ciphertexts.iter().map(Ciphertext::to_bytes));
    let outputs = args.out.iter().zip(&bytes).chain([(&args.proof, &proof)]);
    files::write_all(&Vec::from_iter(outputs.map(|(path, bytes)| Output::public(path, bytes))))?;

    let names = Vec::from_iter(args.out.iter().map(|path| files::name(path))).join(", ");
    let mut outcome = Outcome::text(format!(
        "encrypted and proved in {} ms\nwrote {names} and {} ({} bytes)\n",
        figure(prove_ms),
        args.proof.display(),
        count(proof.len())
    ));
    add_proof(&mut outcome, &key, ciphertexts.len(), &proof)?;
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    Ok(outcome)
}

fn verify(args: &Verify, outcome: &mut Outcome) -> tacit::Result<()> {
    if ![1, args.input.len()].contains(&args.proof.len()) {
        return Err(
            Error::input("give one --proof for all the ciphertexts, or one for each").into()
        );
    }
    files::check_inputs(&Vec::from_iter(
        args.input.iter().chain(&args.proof).chain([&args.public_key]).map(PathBuf::as_path),
    ))?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let key = read_key(&args.public_key)?;
        let read = |path: &PathBuf| {
            let bytes = files::read(path, MAX_FILE_BYTES, "ciphertext")?;
            rejected_if_malformed(path, Ciphertext::from_bytes(&bytes, &key))
        };
        let ciphertexts = args.input.iter().map(read).collect::<tacit::Result<Vec<_>>>()?;
        Ok((
            ciphertexts,
            args.proof.iter().map(|path| read_proof(path)).collect::<tacit::Result<Vec<_>>>()?,
            key,
        ))
    });
    let ((ciphertexts, proofs, key), options) = (loaded?, args.method.options());
    let batch = Vec::from_iter(
        ciphertexts.chunks(ciphertexts.len() / proofs.len()).zip(proofs.iter().map(Vec::as_slice)),
    );
    blame_rejection(&args.proof[0], add_proof(outcome, &key, ciphertexts.len(), &proofs[0]))?;
    outcome.add(json!({ "proof_bytes": proofs.iter().map(Vec::len).sum::<usize>() }));
    let (verdict, verify_ms) = timed(|| key.verify_batch(&batch, &options));
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    if verdict.is_err() && batch.len() > 1 {
        for (&(ciphertexts, proof), path) in batch.iter().zip(&args.proof) {
            blame_rejection(path, key.verify(ciphertexts, proof, &options))?;
        }
    }
    blame_rejection(&args.proof[0], verdict)?;
    outcome.text = format!(
        "accepted: {}, checked in {} ms\n",
        claim(&key, ciphertexts.len()),
        figure(verify_ms)
    );
    Ok(())
}

fn decrypt(key_path: &Path, input: &Path, out: &Path) -> tacit::Result<Outcome> {
    files::check_inputs(&[key_path, input])?;
    files::check_outputs(&[("--out", out)], &[("the key", key_path), ("the input", input)])?;
    let key = SecretKey::from_bytes(&files::read_secret(key_path, MAX_FILE_BYTES, "key")?)
        .map_err(|error| error.in_file(files::name(key_path)))?;
    let ciphertext = Ciphertext::from_bytes(
        &files::read(input, MAX_FILE_BYTES, "ciphertext")?,
        &key.public_key(),
    );
    let message = ciphertext.and_then(|ciphertext| key.decrypt(&ciphertext));
    let message = Zeroizing::new(message.map_err(|error| error.in_file(files::name(input)))?);
    files::write_all(&[Output::private(out, &message)])?;
    Ok(Outcome::text(format!("decrypted {} bytes\nwrote {}\n", message.len(), out.display())))
}

fn read_key(path: &Path) -> tacit::Result<PublicKey> {
    PublicKey::from_bytes(&files::read(path, MAX_FILE_BYTES, "key")?)
        .map_err(|error| error.in_file(files::name(path)))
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
    Ok(())
}
