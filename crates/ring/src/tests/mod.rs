mod cheating;
mod completeness;
mod forgeries;
mod honk;
mod refusals;

use std::sync::Arc;

use ark_ff::{BigInt, BigInteger};
use tacit_kernels::Kernels;

use crate::{KeyCurve, Ring, SecretKey, Slot, System, Validators};

const SLOT: Slot = Slot { genesis: [1; 32], number: 2, randao: [3; 32] };

fn kernels() -> Kernels {
    Kernels::fastest()
}

fn key(secret: impl Into<BigInt<4>>) -> SecretKey {
    SecretKey::from_bytes(&secret.into().to_bytes_be()).unwrap()
}

fn validators<'a>(curve: KeyCurve, keys: impl IntoIterator<Item = &'a SecretKey>) -> Validators {
    let mut validators = Validators::new(curve);
    keys.into_iter()
        .for_each(|key| validators.push(&key.public_key(kernels(), curve).unwrap()).unwrap());
    validators
}

fn build(validators: &Validators) -> Arc<Ring> {
    Ring::build(kernels(), System::Qesa, validators, None).unwrap().into()
}

fn sign(ring: &Arc<Ring>, key: &SecretKey, list: &[u8]) -> Vec<u8> {
    ring.member(key).unwrap().ticket_regardless(&SLOT).unwrap().sign(list).unwrap()
}

/// The cause of each rejection, or nothing.
fn causes(ring: &Ring, signatures: &[Vec<u8>]) -> Vec<String> {
    let batch = Vec::from_iter(signatures.iter().map(|signature| (&b"list"[..], &signature[..])));
    let verdicts = ring.verify_each(&SLOT, &batch).unwrap();
    verdicts
        .into_iter()
        .map(|verdict| verdict.err().map_or(String::new(), |error| error.to_string()))
        .collect()
}
