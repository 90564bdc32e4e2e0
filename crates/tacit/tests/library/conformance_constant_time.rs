//! No branch or address depends on a validator's key, a decryption key or a ballot.

use tacit::{lattice, ring, shuffle};

use crate::valgrind::{disclose, expect_no_leak, leaks};

const KERNELS: &[&str] = &["portable", "avx2"];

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
        disclose(&mut signature);
        ring.verify(&slot, b"list", &signature).unwrap();
    })
}

#[allow(unsafe_code)]
fn as_text(secret: &[u8]) -> &str {
    // SAFETY: these are the bytes of a string. Checking them would branch.
    unsafe { std::str::from_utf8_unchecked(secret) }
}

fn encrypting_ballots() -> usize {
    let key = shuffle::SecretKey::generate().unwrap();
    let (public_key, ballot) = (key.public_key(), "oui, à moitié");
    leaks(ballot.into(), ballot.len(), |secret| {
        // From so many on, the key has a table.
        for count in [1, 16] {
            let list = public_key.encrypt_padded(&vec![as_text(secret); count], 60).unwrap();
            assert_eq!(key.decrypt(&list).unwrap(), vec![Some(ballot.into()); count]);
        }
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

fn holding_an_election() -> usize {
    use tacit_dlog::election::{Manifest, Post, Slot, State, Trustee};
    let manifest = Manifest {
        title: "Lunch".into(),
        trustees: vec!["Ann".into()],
        threshold: 1,
        max_bytes: 9,
    };
    let files = std::cell::RefCell::new(vec![(Slot::Manifest, manifest.to_fresh_file().unwrap())]);
    let board = |slot, _| {
        Ok(files.borrow().iter().find(|(own, _)| *own == slot).map(|(_, file)| file.clone()))
    };
    let mut state =
        State::new(tacit_kernels::Kernels::from_environment().unwrap(), &board).unwrap().unwrap();
    let secret = [&state.new_trustee(1).unwrap().to_bytes()[..], b"soup"].concat();
    leaks(secret, 32 + 4, |secret| {
        let (file, vote) = secret.split_at(secret.len() - 4);
        let trustee = &Trustee::from_bytes(file).unwrap();
        let mut take = |step: &dyn Fn(&State) -> tacit_core::Result<Post>| {
            let post = step(&state).unwrap();
            files.borrow_mut().extend(post);
            state.update(&board).unwrap();
        };
        take(&|state| state.join(trustee));
        take(&|state| state.deal(trustee));
        take(&|state| state.confirm(trustee));
        take(&|state| {
            state
                .close(&[&state.vote(&state.digests()[1].unwrap(), "Vi", as_text(vote))?], &|_| {
                    true
                })
                .0
        });
        take(&|state| state.mix(trustee, &state.digests()[2].unwrap()));
        take(&|state| state.decrypt(trustee, &state.digests()[2].unwrap()));
        assert_eq!(state.tally().unwrap().votes, [("soup".to_owned(), 1)]);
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

macro_rules! tests {
    ($($name:ident: $kernels:expr, $case:expr;)*) => {$(
        #[test]
        #[ignore = "conformance: needs valgrind"]
        fn $name() {
            expect_no_leak($kernels, $case);
        }
    )*};
}

// A signature takes minutes here, and the curves share their kernels.
tests! {
    a_bls_key_signs: &KERNELS[..1], || signing(ring::Curve::Bls12_381);
    a_bn254_key_signs: &KERNELS[1..], || signing(ring::Curve::Bn254);
    ballots_are_encrypted: KERNELS, encrypting_ballots;
    ballots_are_decrypted: KERNELS, decrypting_ballots;
    an_election_is_held: &KERNELS[..1], holding_an_election;
    a_lattice_ciphertext_is_decrypted: KERNELS, decrypting_a_lattice_ciphertext;
}
