//! Ring-LWE ciphertexts: our own, and SEAL's.

use tacit::Result;
use tacit::lattice::{Ciphertext, Options, Parameters, PublicKey, SecretKey, bfv};
use tacit_wasm::arguments::{self, bytes, named, secret};
use tacit_wasm::give;
use zeroize::Zeroizing;

tacit_wasm::module!(|call| {
    match call {
        "keygen" => {
            let key = SecretKey::generate(Parameters::default())?;
            give(Zeroizing::new(key.to_bytes()));
            give(key.public_key().to_bytes());
        }
        "encrypt" => {
            let (ciphertexts, proof) = public_key()?.encrypt(&[secret("message")], &options()?)?;
            [ciphertexts[0].to_bytes(), proof].into_iter().for_each(give);
        }
        "verify" => drop(verified(&public_key()?, &bytes("proof"))?),
        "decrypt" => give(Zeroizing::new(decrypt()?)),
        "encryptBfv" => {
            let (key, range) = seal_key()?;
            let message = key.parameters().read_message(&range, &secret("message"));
            let message =
                Zeroizing::new(named("message", message.map_err(tacit::Error::without_place))?);
            let (ciphertexts, proof) = key.encrypt(&[message], &range, &options()?)?;
            [ciphertexts[0].to_seal(&key)?, proof].into_iter().for_each(give);
        }
        "verifyBfv" => {
            let (key, range) = seal_key()?;
            let ciphertext = key.ciphertext_from_seal(&bytes("ciphertext")).map_err(rejection)?;
            key.verify(&[ciphertext], &bytes("proof"), &range, &options()?)?;
            give(key.parameters().noise_budget(&range)?.to_string());
        }
        _ => return tacit_wasm::unknown(call),
    }
    Ok(())
});

fn options() -> Result<Options> {
    let options = arguments::under_context(Options::new(), Options::context);
    let options = arguments::choice("curve")?.into_iter().fold(options, Options::curve);
    Ok(arguments::choice("protocol")?.into_iter().fold(options, Options::protocol))
}

fn public_key() -> Result<PublicKey> {
    named("publicKey", PublicKey::from_bytes(&bytes("publicKey")))
}

fn seal_key() -> Result<(bfv::PublicKey, bfv::MessageRange)> {
    let parameters = named("parameters", bfv::Parameters::from_seal(&bytes("parameters")))?;
    let key = named("publicKey", bfv::PublicKey::from_seal(&parameters, &bytes("publicKey")))?;
    let ends = arguments::number("min").zip(arguments::number("max"));
    let range = ends.map(|(min, max)| bfv::MessageRange::new(min..=max)).unwrap_or_default();
    Ok((key, arguments::number("length").into_iter().fold(range, bfv::MessageRange::length)))
}

/// A ciphertext is the prover's, so its faults are rejections.
fn rejection(error: tacit::Error) -> tacit::Error {
    tacit_core::Error::rejected(error).in_file("ciphertext").into()
}

fn verified(key: &PublicKey, proof: &[u8]) -> Result<Ciphertext> {
    let ciphertext = Ciphertext::from_bytes(&bytes("ciphertext"), key).map_err(rejection)?;
    key.verify(std::slice::from_ref(&ciphertext), proof, &options()?).and(Ok(ciphertext))
}

/// Only the caller's own ciphertext comes with no proof.
fn decrypt() -> Result<Vec<u8>> {
    let key = named("secretKey", SecretKey::from_bytes(&secret("secretKey")))?;
    match arguments::optional("proof") {
        Some(proof) => key.decrypt(&verified(&key.public_key(), &proof)?),
        None => {
            let ciphertext = Ciphertext::from_bytes(&bytes("ciphertext"), &key.public_key());
            key.decrypt_unproven(&named("ciphertext", ciphertext)?)
        }
    }
}
