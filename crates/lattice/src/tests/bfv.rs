//! The statement about BFV ciphertexts.

use tacit_algebra::group::Ristretto;

use super::forger::{Rules, fast_accepts};
use super::{METHODS, kernels, seeded, verify};
use crate::argument::Argument;
use crate::bfv::{MessageRange, Parameters, PublicKey};
use crate::fast::Fast;
use crate::prove;

const DEGREE: usize = 1024;
const PRIME: u64 = 132_120_577;

fn key(parameters: &Parameters, seed: u64) -> PublicKey {
    let degree = parameters.ring().degree();
    let mut residues = vec![0; 2 * parameters.ring().primes().len() * degree];
    seeded(seed, [0, PRIME as i64 - 1], &mut residues);
    PublicKey::new(parameters, residues.into_iter().map(|residue| residue as u64).collect())
        .unwrap()
}

fn small(plain_modulus: u64) -> Parameters {
    Parameters::new(DEGREE, &[PRIME], &[], plain_modulus).unwrap()
}

#[test]
fn a_value_past_any_bound_is_rejected() {
    let key = key(&small(257), 1);
    let range = MessageRange::new(key.parameters(), Some([3, 100]), Some(2)).unwrap();
    let (_, honest) = key.encrypt(&range, &[&[3, 100]]).unwrap();
    let [u, e0, e1, m] = [0, 1, 2, 3].map(|row| row * DEGREE + 1);
    let inside = [(u, -1), (e0, 21), (e1, -21), (m, 3)].map(|change| (change, true));
    let outside = [(u, 2), (u, -2), (e0, 22), (e1, -22), (m, 2), (m, 101), (m + 1, 3)];
    for ((place, value), is_inside) in
        inside.into_iter().chain(outside.map(|change| (change, false)))
    {
        let mut s = honest.clone();
        s[place] = value;
        let statement = key.statement(&range, &[&key.ciphertexts_of(&s).unwrap()[0]]).unwrap();
        let fast = Fast::<Ristretto>::new(kernels(), &statement);
        assert_eq!(fast_accepts(Rules::default(), &fast, &s), is_inside, "{value} at {place}");
    }
}

#[test]
fn a_proof_is_bound_to_its_key_plaintext_modulus_and_range() {
    let honest = key(&small(257), 1);
    let range =
        |interval, length| MessageRange::new(&small(257), Some(interval), Some(length)).unwrap();
    let bits = range([0, 1], 3);
    let (ciphertexts, s) = honest.encrypt(&bits, &[&[], &[]]).unwrap();
    let [first, second] = [&ciphertexts[0], &ciphertexts[1]];
    let statement = honest.statement(&bits, &[first, second]).unwrap();
    let proof = prove(kernels(), METHODS[0], &statement, &s, b"").unwrap();
    verify(&[(&statement, &proof)], b"").unwrap();
    // The messages are zero, so all but the first two are true statements.
    for other in [
        honest.statement(&bits, &[second, first]),
        key(&small(257), 2).statement(&bits, &[first, second]),
        key(&small(256), 1).statement(&bits, &[first, second]),
        honest.statement(&range([-1, 0], 3), &[first, second]),
        honest.statement(&range([0, 1], 2), &[first, second]),
    ] {
        assert!(verify(&[(&other.unwrap(), &proof)], b"").is_err());
    }
}

#[test]
fn a_ciphertext_whose_second_half_is_zero_is_refused() {
    let key = key(&small(257), 1);
    let range = MessageRange::new(key.parameters(), None, None).unwrap();
    for e1 in [0, 1, -21] {
        let transparent =
            key.ciphertexts_of(&[0, 1, e1, 1].map(|value| [value; DEGREE]).concat()).unwrap();
        let error = key.statement(&range, &[&transparent[0]]).err().unwrap();
        assert!(error.to_string().contains("c1 is zero"));
    }
}

#[test]
fn noise_has_seals_distribution_and_is_fresh() {
    let key = key(&small(257), 1);
    let range = MessageRange::new(key.parameters(), None, None).unwrap();
    let [s, again] = [(); 2].map(|()| key.encrypt(&range, &[&[][..]; 32]).unwrap().1);
    let rows = Vec::from_iter(s.chunks(32 * DEGREE));
    for (row, variance) in rows.iter().zip([2.0 / 3.0, 10.5, 10.5]) {
        let moment =
            |power| row.iter().map(|value| value.pow(power)).sum::<i64>() as f64 / row.len() as f64;
        assert!(moment(1).abs() < 0.15 && (moment(2) / variance - 1.0).abs() < 0.07);
    }
    assert!(s != again && rows[1] != rows[2]);
}

#[test]
fn parameters_must_hide_and_decrypt() {
    let fault = |degree, primes: &[u64], special: &[u64], plain_modulus| {
        let parameters = Parameters::new(degree, primes, special, plain_modulus)?;
        MessageRange::new(&parameters, None, None).map(|range| range.noise_budget)
    };
    let seals = [68_719_403_009, 68_719_230_977];
    assert_eq!(fault(4096, &seals, &[137_438_822_401], 65_537).unwrap(), 37);
    // 2t·(84d + 42 + ⌊t/2⌋) passes the prime at t = 765, and √10.5·2^27/3 is 144,971,715.4.
    assert_eq!(fault(DEGREE, &[PRIME], &[], 764).unwrap(), 1);
    for (refused, cause) in [
        (fault(DEGREE, &[PRIME], &[], 765), "could decrypt wrongly"),
        (fault(DEGREE, &[PRIME], &[12_289], 2), "outside the homomorphic encryption standard"),
        (fault(DEGREE, &[145_008_641], &[], 2), "outside the homomorphic encryption standard"),
        (fault(512, &[PRIME], &[], 2), "degree 512 is outside"),
        (fault(4096, &seals, &seals[..1], 2), "given twice"),
        (fault(DEGREE, &[PRIME], &[], 1), "at least 2"),
    ] {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(fault(DEGREE, &[144_949_249], &[], 2).is_ok());
    for (interval, length, cause) in [
        ([0, 257], 1, "more values"),
        ([i64::MIN, i64::MAX], 1, "more values"),
        ([1, 0], 1, "empty"),
        ([0, 1], DEGREE + 1, "over the degree"),
        ([1 << 20, 1 << 20], 1, "could decrypt wrongly"),
    ] {
        let error = MessageRange::new(&small(257), Some(interval), Some(length)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn seals_default_takes_radix_64() {
    let parameters = Parameters::new(4096, &[68_719_403_009, 68_719_230_977], &[], 65_537).unwrap();
    let (key, range) = (key(&parameters, 1), MessageRange::new(&parameters, None, None).unwrap());
    let statement = key.statement(&range, &[&key.encrypt(&range, &[&[]]).unwrap().0[0]]).unwrap();
    let fast = Fast::<Ristretto>::new(kernels(), &statement);
    assert_eq!((fast.radix_bits, fast.secret.length(), fast.length()), (6, 6 * 4096, 28_672));
}
