//! One BLS verification, with the checks of the signature and of the key that the standard asks for.

use blst::BLST_ERROR;
use blst::min_pk::SecretKey;

use crate::{Samples, sample, timed};

const CIPHERSUITE: &[u8] = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

pub fn verify(runs: usize) -> Samples {
    let key = SecretKey::from_bytes(&[7; 32]).expect("it is below the order");
    let (public, signature) = (key.sk_to_pk(), key.sign(&[1; 32], CIPHERSUITE, &[]));
    sample(runs, || {
        let (verdict, run_ms) =
            timed(|| signature.verify(true, &[1; 32], CIPHERSUITE, &[], &public, true));
        assert_eq!(verdict, BLST_ERROR::BLST_SUCCESS);
        vec![("run_ms", run_ms)]
    })
}
