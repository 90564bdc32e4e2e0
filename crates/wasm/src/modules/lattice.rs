//! Ring-LWE ciphertexts.

use tacit::lattice::{Ciphertext, Options, Parameters, PublicKey, SecretKey};
use tacit_wasm::{Answer, answer, named};
use wasm_bindgen::prelude::wasm_bindgen;
use zeroize::Zeroizing;

fn options(
    curve: Option<String>,
    protocol: Option<String>,
    context: Option<Vec<u8>>,
) -> tacit::Result<Options> {
    let options = curve.map(|name| name.parse()).transpose()?.into_iter().fold(
        context.as_deref().into_iter().fold(Options::new(), Options::context),
        Options::curve,
    );
    Ok(protocol.map(|name| name.parse()).transpose()?.into_iter().fold(options, Options::protocol))
}

/// A secret key and its public key.
#[wasm_bindgen]
pub fn keygen() -> Answer {
    answer(|| {
        SecretKey::generate(Parameters::default())
            .map(|key| vec![key.to_bytes(), key.public_key().to_bytes()])
    })
}

/// The ciphertext and the proof.
#[wasm_bindgen]
pub fn encrypt(
    key: &[u8],
    curve: Option<String>,
    protocol: Option<String>,
    context: Option<Vec<u8>>,
    message: Vec<u8>,
) -> Answer {
    answer(|| {
        let message = Zeroizing::new(message);
        let key = named("publicKey", PublicKey::from_bytes(key))?;
        let (ciphertexts, proof) = key.encrypt(&[message], &options(curve, protocol, context)?)?;
        Ok(vec![ciphertexts[0].to_bytes(), proof])
    })
}

/// Throws unless the proof holds.
#[wasm_bindgen]
pub fn verify(
    key: &[u8],
    curve: Option<String>,
    protocol: Option<String>,
    context: Option<Vec<u8>>,
    ciphertext: &[u8],
    proof: &[u8],
) -> Answer {
    answer(|| {
        let key = named("publicKey", PublicKey::from_bytes(key))?;
        verified(&key, ciphertext, proof, &options(curve, protocol, context)?).map(|_| Vec::new())
    })
}

/// The message, if the proof holds. Only the caller's own ciphertext comes with none.
#[wasm_bindgen]
pub fn decrypt(
    key: Vec<u8>,
    context: Option<Vec<u8>>,
    ciphertext: &[u8],
    proof: Option<Vec<u8>>,
) -> Answer {
    answer(|| {
        let key = named("secretKey", SecretKey::from_bytes(&Zeroizing::new(key)))?;
        let Some(proof) = proof else {
            let ciphertext =
                named("ciphertext", Ciphertext::from_bytes(ciphertext, &key.public_key()))?;
            return Ok(vec![key.decrypt_unproven(&ciphertext)?]);
        };
        let options = options(None, None, context)?;
        Ok(vec![key.decrypt(&verified(&key.public_key(), ciphertext, &proof, &options)?)?])
    })
}

fn verified(
    key: &PublicKey,
    file: &[u8],
    proof: &[u8],
    options: &Options,
) -> tacit::Result<Ciphertext> {
    let ciphertext = Ciphertext::from_bytes(file, key)
        .map_err(|error| tacit_core::Error::rejected(error).in_file("ciphertext"))?;
    key.verify(std::slice::from_ref(&ciphertext), proof, options).and(Ok(ciphertext))
}
