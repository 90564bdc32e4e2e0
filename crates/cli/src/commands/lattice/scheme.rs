//! Encrypting and verifying, under a key of either scheme.

use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::lattice::{Curve, Options, Protocol};
use tacit_core::Error;
use tacit_lab::format::{count, figure, rounded};
use tacit_lab::timed;
use zeroize::{Zeroize, Zeroizing};

use crate::args::lattice::{Encrypt, Method};
use crate::claims::{blame_rejection, read_proof, rejected_if_malformed};
use crate::input;
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;

pub type Claim<'a, C> = (&'a [C], &'a [u8], &'a Options);

/// A public key, with all else that a claim is about.
pub trait Scheme: Sized {
    type Message: Zeroize;
    type Ciphertext;
    const CONTENT: Content;
    const MAX_CIPHERTEXT_BYTES: u64;

    fn read_message(&self, path: &Path) -> tacit::Result<Zeroizing<Self::Message>>;
    /// The ciphertexts' files, and the proof.
    fn encrypt(
        &self,
        messages: &[Zeroizing<Self::Message>],
        options: Options,
    ) -> tacit::Result<(Vec<Vec<u8>>, Vec<u8>)>;
    fn ciphertext(&self, file: &[u8]) -> tacit::Result<Self::Ciphertext>;
    fn verify(&self, batch: &[Claim<'_, Self::Ciphertext>]) -> tacit::Result<()>;
    /// Its parameters, in words.
    fn parameters(&self) -> String;
    fn add_facts(&self, outcome: &mut Outcome);
}

pub fn encrypt<S: Scheme>(
    session: &Session,
    args: &Encrypt,
    load: impl FnOnce() -> tacit::Result<S>,
) -> tacit::Result<Outcome> {
    if args.message.len() != args.out.len() {
        return Err(Error::input("give one --out for each --message").into());
    }
    let Ok([options]) = <[_; 1]>::try_from(args.method.options()) else {
        return Err(Error::input("a proof has one --context").into());
    };
    let messages = args.message.iter().map(|path| ("a message", Some(&**path)));
    let keys =
        [("the key", Some(&*args.public_key)), ("the parameters", args.seal.parameters.as_deref())];
    let wanted = args.out.iter().map(|path| ("--out", Some(&**path), S::CONTENT));
    let outputs = session.outputs(
        &Vec::from_iter(wanted.chain([("--proof", Some(&*args.proof), Content::Proof)])),
        &Vec::from_iter(messages.chain(keys)),
    )?;

    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let scheme = load()?;
        let messages = args.message.iter().map(|path| scheme.read_message(path));
        Ok((messages.collect::<tacit::Result<Vec<_>>>()?, scheme))
    });
    let (messages, scheme) = loaded?;
    let (encrypted, prove_ms) = timed(|| scheme.encrypt(&messages, options));
    let (files, proof) = encrypted?;
    outputs.write(&Vec::from_iter(files.iter().chain([&proof]).map(Vec::as_slice)))?;

    let names = Vec::from_iter(args.out.iter().map(|path| input::name(path))).join(", ");
    let mut outcome = Outcome::text(format!(
        "encrypted and proved in {} ms\nwrote {names} and {} ({} bytes)\n",
        figure(prove_ms),
        input::name(&args.proof),
        count(proof.len())
    ));
    add_proof(&mut outcome, &scheme, files.len(), &proof)?;
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    Ok(outcome)
}

/// The ciphertexts in `paths`, if the proofs in `proof_paths` hold.
pub fn verified<S: Scheme>(
    scheme: &S,
    paths: &[PathBuf],
    proof_paths: &[PathBuf],
    method: &Method,
    outcome: &mut Outcome,
) -> tacit::Result<Vec<S::Ciphertext>> {
    let options = method.options();
    if ![1, paths.len()].contains(&proof_paths.len()) {
        return Err(
            Error::input("give one --proof for all the ciphertexts, or one for each").into()
        );
    }
    if ![1, proof_paths.len()].contains(&options.len()) {
        return Err(Error::input("give one --context for all the proofs, or one for each").into());
    }
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let read = |path: &PathBuf| {
            let bytes = input::read(path, S::MAX_CIPHERTEXT_BYTES, "ciphertext")?;
            rejected_if_malformed(path, scheme.ciphertext(&bytes))
        };
        let ciphertexts = paths.iter().map(read).collect::<tacit::Result<Vec<_>>>()?;
        let proofs = proof_paths.iter().map(|path| read_proof(path));
        Ok((ciphertexts, proofs.collect::<tacit::Result<Vec<_>>>()?))
    });
    let (ciphertexts, proofs) = loaded?;
    let claims = ciphertexts.chunks(ciphertexts.len() / proofs.len()).zip(&proofs);
    let batch = Vec::from_iter(
        claims
            .zip(options.iter().cycle())
            .map(|((own, proof), options)| (own, &proof[..], options)),
    );
    let mut facts = Outcome::default();
    blame_rejection(&proof_paths[0], add_proof(&mut facts, scheme, ciphertexts.len(), &proofs[0]))?;
    (outcome.fields, outcome.warnings) = (facts.fields, facts.warnings);
    outcome.add(json!({ "proof_bytes": proofs.iter().map(Vec::len).sum::<usize>() }));
    let (verdict, verify_ms) = timed(|| scheme.verify(&batch));
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    if verdict.is_err() && batch.len() > 1 {
        for (&claim, path) in batch.iter().zip(proof_paths) {
            blame_rejection(path, scheme.verify(&[claim]))?;
        }
    }
    blame_rejection(&proof_paths[0], verdict)?;
    let claim = claim(scheme, ciphertexts.len());
    outcome.text =
        format!("accepted: {claim}, checked in {} ms\n{}", figure(verify_ms), facts.text);
    match &method.context[..] {
        [] | [_] => outcome.add_context(method.context.first().map(|context| &context[..])),
        contexts => {
            outcome.add(json!({ "contexts": Vec::from_iter(contexts.iter().map(hex::encode)) }))
        }
    }
    Ok(ciphertexts)
}

fn claim(scheme: &impl Scheme, ciphertexts: usize) -> String {
    let plural = if ciphertexts == 1 { "" } else { "s" };
    format!("{ciphertexts} well-formed ciphertext{plural} with {}", scheme.parameters())
}

fn add_proof(
    outcome: &mut Outcome,
    scheme: &impl Scheme,
    ciphertexts: usize,
    proof: &[u8],
) -> tacit::Result<()> {
    let curve = Curve::of(proof)?;
    outcome.add_argument(
        "lattice",
        &claim(scheme, ciphertexts),
        proof.len(),
        curve.security_bits(),
    );
    outcome.add(json!({ "curve": curve.to_string(), "protocol": Protocol::of(proof)?.to_string(), "messages": ciphertexts }));
    scheme.add_facts(outcome);
    Ok(())
}
