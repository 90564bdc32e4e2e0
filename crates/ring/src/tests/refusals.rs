//! Keys, rings and histories that must give no signature.

use tacit_core::file::{self, Bytes, SEAL_BYTES};

use super::*;
use crate::membership::Witness;
use crate::validators::MAX_KEYS;

const CURVE: KeyCurve = KeyCurve::Bn254;

#[track_caller]
fn fails<T>(result: tacit_core::Result<T>, cause: &str) {
    let found = result.err().map(|error| error.to_string());
    assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
}

fn edited(ring: &Ring, edit: impl Fn(&mut Vec<u8>)) -> tacit_core::Result<Ring> {
    let mut bytes = ring.as_bytes().to_vec();
    edit(&mut bytes);
    file::seal(&mut bytes);
    Ring::read(kernels(), Bytes::Owned(bytes))
}

#[test]
fn a_secret_key_is_above_zero_and_below_the_larger_order() {
    for secret in [BigInt::zero(), KeyCurve::Bls12_381.order()] {
        fails(SecretKey::from_bytes(&secret.to_bytes_be()), "zero, or not below");
    }
}

#[test]
fn a_rings_file_has_a_count_in_range_and_nothing_after_its_end() {
    let ring = build(&validators(CURVE, &[key(1u8)]));
    for count in [0, MAX_KEYS as u32 + 1] {
        let read = edited(&ring, |bytes| {
            bytes[SEAL_BYTES + 2..][..4].copy_from_slice(&count.to_le_bytes())
        });
        fails(read, &format!("keys, not {count}"));
    }
    fails(edited(&ring, |bytes| bytes.push(0)), "1 unexpected bytes follow the ring");
}

#[test]
fn an_update_takes_neither_another_curve_nor_hashes_that_were_never_checked() {
    let mut keys = validators(CURVE, &[key(1u8)]);
    keys.listed.extend((2..=4097u64).flat_map(|x| BigInt::<4>::from(x).to_bytes_be()));
    let ring = build(&keys);
    fails(ring.updated(&validators(KeyCurve::Bls12_381, &[key(1u8)])), "on another curve");
    // So large a ring loads unchecked, and an update keeps the entries of unchanged leaves.
    let forged = edited(&ring, |bytes| *bytes.last_mut().unwrap() ^= 1).unwrap();
    fails(forged.updated(&keys), "do not match its keys");
}

#[test]
fn a_false_witness_gives_no_proof() {
    let ring = build(&validators(CURVE, &[key(1u8)]));
    let secret = key(3u8).odd(CURVE).unwrap();
    let multiplier = ring.membership.image_multiplier(&secret, &SLOT);
    let image = CURVE.image(kernels(), &CURVE.multiply(kernels(), &multiplier)).unwrap();
    let witness = Witness { secret: &secret, position: 0, leaves: ring.leaves() };
    fails(ring.membership.prove(&witness, &SLOT, &image), "do not match its keys");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_no_signing_history() {
    use crate::history::{Entry, History};

    let path = std::env::temp_dir().join(format!("tacit-history-{}", std::process::id()));
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    let entry = Entry::new(&key(1u8).odd(CURVE).unwrap(), &SLOT, &[0; 32]);
    let (mut history, (sender, receiver)) =
        (History::File(path.clone()), std::sync::mpsc::channel());
    // Reading it would wait for ever.
    std::thread::spawn(move || sender.send(history.record(&entry, false)).is_ok());
    let recorded = receiver.recv_timeout(std::time::Duration::from_secs(60));
    std::fs::remove_file(path).unwrap();
    fails(recorded.unwrap(), "not an ordinary file");
}
