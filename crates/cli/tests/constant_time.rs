//! No branch or address depends on a validator's key or a decryption key. Each is marked as
//! uninitialised, so that valgrind reports any that does. It has no AVX-512.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::hint::black_box;
use std::process::Command;

use tacit::{lattice, ring, shuffle};

#[derive(Clone, Copy)]
enum Request {
    IsRunning = 0x1001,
    CountErrors = 0x1201,
    MakeUndefined = 0x4d43_0001,
    MakeDefined = 0x4d43_0002,
}

#[allow(unsafe_code)]
fn ask_valgrind(request: Request, bytes: &mut [u8]) -> usize {
    let (arguments, mut answer) =
        ([request as usize, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0], 0);
    // SAFETY: the rotations add up to two whole turns, so on a real processor nothing changes.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") answer,
        );
    }
    answer
}

/// The errors that `work` has with the last `count` bytes of `file` secret.
fn leaks(mut file: Vec<u8>, count: usize, work: impl FnOnce(&[u8])) -> usize {
    let (start, before) = (file.len() - count, ask_valgrind(Request::CountErrors, &mut []));
    ask_valgrind(Request::MakeUndefined, &mut file[start..]);
    work(&file);
    ask_valgrind(Request::CountErrors, &mut []) - before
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
    let (ring, slot) = (
        ring::Ring::build(&validators, &ring::Options::new()).unwrap(),
        ring::Slot::new(1, [2; 32]),
    );
    leaks(vec![7; 32], 32, |secret| {
        let member = ring.member(&ring::SecretKey::from_bytes(secret).unwrap()).unwrap();
        let mut signature = member.ticket(&slot).unwrap().sign(b"list").unwrap();
        ask_valgrind(Request::MakeDefined, &mut signature);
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
    if ask_valgrind(Request::IsRunning, &mut []) == 0 {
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
        ask_valgrind(Request::MakeDefined, bytes);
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
