//! Proofs under a key.

use tacit::{Proof, ProvingKey, VerifyingKey};
use tacit_core::format::Format;
use tacit_wasm::{Answer, answer, claim, named, options};
use wasm_bindgen::prelude::wasm_bindgen;

/// The proof, the public file and, for Groth16, snarkjs's `proof.json`.
#[wasm_bindgen]
pub fn prove(key: Vec<u8>, context: Option<Vec<u8>>, secret: Vec<u8>) -> Answer {
    answer(|| {
        let options = options(None, context)?;
        let key = named("key", ProvingKey::from_bytes(key, &options))?;
        let (proof, public) = key.prove(&tacit_wasm::secret(key.statement(), secret)?, &options)?;
        Ok([proof.as_bytes().to_vec(), public.to_json().into()]
            .into_iter()
            .chain(proof.to_json().map(String::into_bytes))
            .collect())
    })
}

/// Throws unless the proof holds. A proving key serves too.
#[wasm_bindgen]
pub fn verify(key: Vec<u8>, context: Option<Vec<u8>>, values: &[u8], proof: Vec<u8>) -> Answer {
    answer(|| {
        let options = options(None, context)?;
        let key = match Format::of(&key).is_some_and(Format::is_proving_key) {
            true => ProvingKey::from_bytes(key, &options).map(|key| key.verifying_key()),
            false => VerifyingKey::from_bytes(&key, &options),
        };
        let key = named("key", key)?;
        let (public, proof) = claim(key.statement(), values, Proof::from_bytes(proof))?;
        key.verify(&public, &proof, &options).map(|()| Vec::new())
    })
}
