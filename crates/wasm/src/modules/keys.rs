//! Proofs under a key, with no program to run.

use tacit::{Proof, Prover, ProvingKey, Verifier, VerifyingKey};
use tacit_wasm::arguments::{bytes, named};
use tacit_wasm::circuits::{self, Opener};

tacit_wasm::module!(|call| circuits::answer(call, &OPENER));

const OPENER: Opener = Opener {
    prover: |options| {
        let key = named("key", ProvingKey::from_bytes(bytes("key"), &options))?;
        Ok((Prover::with_key(&key, &options)?, None))
    },
    verifier: |options| {
        let key = named("key", VerifyingKey::from_either_key(bytes("key"), &options))?;
        Verifier::with_key(&key, &options)
    },
    verify_each: Verifier::verify_each,
    key_id: VerifyingKey::id,
    to_json: Proof::to_json,
};
