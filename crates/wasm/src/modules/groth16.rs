//! Proofs under a key.

use tacit::{Proof, Prover, ProvingKey, Verifier, VerifyingKey};
use tacit_wasm::{Answer, answer, named, options};
use wasm_bindgen::prelude::wasm_bindgen;

/// The proof, the public file and, for Groth16, snarkjs's `proof.json`.
#[wasm_bindgen]
pub fn prove(key: Vec<u8>, context: Option<Vec<u8>>, secret: Vec<u8>) -> Answer {
    answer(|| {
        let options = options(None, context)?;
        let key = named("key", ProvingKey::from_bytes(key, &options))?;
        tacit_wasm::prove(Prover::with_key(&key, &options)?, secret, Proof::to_json)
    })
}

/// Throws unless the proof holds. A proving key serves too.
#[wasm_bindgen]
pub fn verify(key: Vec<u8>, context: Option<Vec<u8>>, values: &[u8], proof: Vec<u8>) -> Answer {
    answer(|| {
        let options = options(None, context)?;
        let key = named("key", VerifyingKey::from_either_key(key, &options))?;
        tacit_wasm::verify(Verifier::with_key(&key, &options)?, values, proof)
    })
}
