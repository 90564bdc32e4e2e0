//! No branch or address depends on a validator's key or a decryption key. Each is marked as
//! uninitialised, so that valgrind reports any that does. It has no AVX-512.

#![cfg(target_os = "linux")]

use std::hint::black_box;
use std::process::Command;

use crabgrind::memcheck::{MemState, mark_memory};
use crabgrind::valgrind::{RunningMode, count_errors, running_mode};
use tacit::{lattice, ring, shuffle};

fn mark(bytes: &mut [u8], state: MemState) {
    mark_memory(bytes.as_mut_ptr().cast(), bytes.len(), state).unwrap();
}

/// The errors that `work` has with the last `count` bytes of `file` secret.
fn leaks(mut file: Vec<u8>, count: usize, work: impl FnOnce(&[u8])) -> usize {
    let (start, before) = (file.len() - count, count_errors());
    mark(&mut file[start..], MemState::Undefined);
    work(&file);
    count_errors() - before
}

fn a_lookup() -> usize {
    leaks(vec![1], 1, |secret| {
        black_box(black_box([0u8; 256])[usize::from(secret[0])]);
    })
}

fn signing(curve: ring::Curve) -> usize {
    let mut validators = ring::Validators::new(curve);
    for secret in 1..=20 {
        validators
            .push(&ring::SecretKey::from_bytes(&[secret; 32]).unwrap().public_key(curve).unwrap())
            .unwrap();
    }
    let ring = ring::Ring::build(&validators, &ring::Options::new()).unwrap();
    let slot = ring::Slot::new(1, [2; 32]);
    leaks(vec![7; 32], 32, |secret| {
        let member = ring.member(&ring::SecretKey::from_bytes(secret).unwrap()).unwrap();
        let mut signature = member.ticket(&slot).unwrap().sign(b"list").unwrap();
        mark(&mut signature, MemState::Defined);
        ring.verify(&slot, b"list", &signature).unwrap();
    })
}

fn decrypting_ballots() -> usize {
    let key = shuffle::SecretKey::generate().unwrap();
    let list = key.public_key().encrypt(&["yes"]).unwrap();
    leaks(key.to_bytes(), 32, |file| {
        assert_eq!(
            shuffle::SecretKey::from_bytes(file).unwrap().decrypt(&list).unwrap(),
            [Some("yes".into())]
        );
    })
}

fn decrypting_a_lattice_ciphertext() -> usize {
    const DEGREE: usize = 64;
    let key = lattice::SecretKey::generate(lattice::Parameters::insecure(DEGREE, 8191, 4).unwrap())
        .unwrap();
    let (ciphertexts, _) = key
        .public_key()
        .encrypt(&[b"abc"], &lattice::Options::new().insecure_parameters())
        .unwrap();
    leaks(key.to_bytes(), 8 * DEGREE, |file| {
        assert_eq!(
            lattice::SecretKey::from_bytes(file).unwrap().decrypt(&ciphertexts[0]).unwrap(),
            b"abc"
        );
    })
}

#[test]
fn keys_steer_no_branch_and_no_address() {
    if running_mode() == RunningMode::Native {
        for kernels in ["portable", "avx2"] {
            let suppressions =
                concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/tests/constant_time.supp");
            let mut valgrind = Command::new("valgrind");
            valgrind.args(["--quiet", suppressions]).arg(std::env::current_exe().unwrap());
            assert!(
                valgrind.env("TACIT_KERNELS", kernels).status().unwrap().success(),
                "{kernels}"
            );
        }
        return;
    }
    let observer: fn(&mut [u8]) = |bytes| {
        mark(bytes, MemState::Defined);
    };
    tacit_core::secrecy::OBSERVER.set(observer).unwrap();
    let found = [
        signing(ring::Curve::Bls12_381),
        signing(ring::Curve::Bn254),
        decrypting_ballots(),
        decrypting_a_lattice_ciphertext(),
    ];
    assert_eq!(found, [0; 4]);
    assert!(a_lookup() > 0, "valgrind missed a table that a secret indexes");
}
