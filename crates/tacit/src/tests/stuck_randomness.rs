//! With a generator that always gives the same bytes, proofs of different claims still share no randomness.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::cell::Cell;
use std::collections::HashSet;
use std::io::Read;

use tacit::{lattice, range, ring, shuffle};

thread_local!(static IS_STUCK: Cell<bool> = const { Cell::new(false) });

/// Takes the place of the C library's.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(bytes: *mut u8, length: usize, _flags: u32) -> isize {
    let mut drawn = vec![7; length];
    if !IS_STUCK.get() {
        std::fs::File::open("/dev/urandom").unwrap().read_exact(&mut drawn).unwrap();
    }
    // SAFETY: the caller gives this many bytes.
    unsafe { bytes.copy_from(drawn.as_ptr(), length) };
    length as isize
}

/// `make` gives the same bytes for the same choice, and no part of them for the other.
#[track_caller]
pub fn check(make: impl Fn(u8) -> Vec<u8> + Sync) {
    let stuck = || {
        IS_STUCK.set(true);
        [0, 1, 0].map(&make)
    };
    let [first, second, again] = tacit::with_threads(1, stuck).unwrap();
    assert!(first == again, "the generator is not stuck");
    let is_padding = |window: &[u8]| window.iter().filter(|&&byte| byte == 0).count() > 24;
    let seen = HashSet::<&[u8]>::from_iter(first.windows(32));
    assert!(!second.windows(32).any(|window| seen.contains(window) && !is_padding(window)));
}

#[test]
fn ranges() {
    let (byte, openings) = (range::Interval::bits(8).unwrap(), [range::Opening::new(1).unwrap()]);
    check(|context| {
        range::prove(&byte, &openings, &range::Options::new().context(&[context])).unwrap().0
    });
}

#[test]
fn ballots_and_mixes() {
    const FIRST_POINT: usize = 46;
    let first_point = |list: shuffle::Ciphertexts| list.as_bytes()[FIRST_POINT..][..32].to_vec();
    let stored =
        shuffle::PublicKey::from_bytes(include_bytes!("../../tests/samples/shuffle-1-public.key"));
    let keys = [stored.unwrap(), shuffle::SecretKey::generate().unwrap().public_key()];
    let (key, full) = (&keys[0], "a".repeat(30));
    check(|key| first_point(keys[usize::from(key)].encrypt(&["yes"]).unwrap()));
    check(|is_wide| {
        let messages =
            [&[&*full, &full][..], &[&full.repeat(2)]].map(|messages| key.encrypt(messages));
        first_point(messages[usize::from(is_wide)].clone().unwrap())
    });

    let mix = |last_point: u8, context: u8| {
        let mut list = key.encrypt(&["yes"]).unwrap().as_bytes().to_vec();
        if last_point == 1 {
            list[FIRST_POINT + 32..].fill(0);
        }
        let list = shuffle::Ciphertexts::from_bytes(list);
        let options = shuffle::Options::new().context(&[context]);
        first_point(key.mix(&list.unwrap(), &options).unwrap().0)
    };
    check(|last_point| mix(last_point, 0));
    check(|context| mix(0, context));
}

#[test]
fn lattice_ciphertexts_under_keys_that_differ_in_one_coefficient() {
    let key =
        lattice::SecretKey::generate(lattice::Parameters::insecure(64, 8191, 4).unwrap()).unwrap();
    check(|change| {
        let mut file = key.public_key().to_bytes();
        let last_coefficient = file.len() - 2;
        file[last_coefficient] ^= change;
        tacit_core::file::seal(&mut file);
        let key = lattice::PublicKey::from_bytes(&file).unwrap();
        key.encrypt(&[b"abc"], &lattice::Options::new().insecure_parameters()).unwrap().0[0]
            .to_bytes()
    });
}

#[test]
fn a_signers_nonce() {
    let (key, curve) = (ring::SecretKey::from_bytes(&[7; 32]).unwrap(), ring::Curve::Bn254);
    let mut validators = ring::Validators::new(curve);
    validators.push(&key.public_key(curve).unwrap()).unwrap();
    let ring = ring::Ring::build(&validators, &ring::Options::new()).unwrap();
    let ticket = ring.member(&key).unwrap().ticket(&ring::Slot::new(1, [0; 32])).unwrap();
    check(|list| ticket.equivocate(&[list]).unwrap().split_off(ring.signature_bytes() - 64));
}
