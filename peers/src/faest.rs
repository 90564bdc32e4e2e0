//! FAEST-128f: the same VOLE-in-the-head parameters as our `fast`, on one AES key's worth of bits.

use faest::signature::{Keypair, SignatureEncoding, Signer, Verifier};
use faest::{FAEST128fSignature, FAEST128fSigningKey, KeypairGenerator};

use crate::{Samples, sample, timed};

pub fn sign_and_verify(runs: usize) -> Samples {
    let key = FAEST128fSigningKey::generate(&mut rand::rng());
    let (public_key, mut counter) = (key.verifying_key(), 0u64);
    sample(runs, || {
        // Signing is deterministic, so a new message gives each run its own luck in grinding.
        counter += 1;
        let message = counter.to_le_bytes();
        let (signature, prove_ms): (FAEST128fSignature, _) = timed(|| key.sign(&message));
        let (verdict, verify_ms) = timed(|| public_key.verify(&message, &signature));
        verdict.expect("the signature verifies");
        vec![
            ("prove_ms", prove_ms),
            ("verify_ms", verify_ms),
            ("proof_bytes", signature.encoded_len() as f64),
        ]
    })
}
