//! One S for several primes.

use tacit_algebra::group::Ristretto;
use tacit_core::ErrorKind;

use super::forger::{Rules, fast_accepts};
use super::{METHODS, kernels, seeded, verify};
use crate::fast::Fast;
use crate::projection::count_for;
use crate::rns::prime::Montgomery;
use crate::rns::{Matrix, Operator, Ring, Statement};
use crate::{Relation, prove};

const DEGREE: usize = 8;
/// The last is the largest below 2^62 that is 1 modulo 16.
const PRIMES: [u64; 3] = [97, 68_719_403_009, (1 << 62) - 143];
const BOUNDS: [[i64; 2]; 6] = [[-4, 3], [0, 1], [7, 7], [-100, 900], [i64::MIN, i64::MAX], [0, 16]];

/// Two rows and three columns, with a zero, a constant and a short entry.
fn a(primes: &[u64]) -> Matrix {
    let mut residues = vec![0; 6 * primes.len() * DEGREE];
    for (place, part) in residues.chunks_mut(DEGREE).enumerate() {
        let (entry, prime) = (place / primes.len(), primes[place % primes.len()]);
        let length = [DEGREE, 0, 1, 3, DEGREE, DEGREE][entry];
        seeded(entry as u64 ^ prime, [0, prime as i64 - 1], &mut part[..length]);
    }
    let ring = Ring::new(DEGREE, primes).unwrap();
    Matrix::new(&ring, [2, 3], residues.into_iter().map(|residue| residue as u64).collect())
        .unwrap()
}

fn secret(seed: u64) -> Vec<i64> {
    let mut s = vec![0; 6 * DEGREE];
    for (entry, bound) in s.chunks_mut(DEGREE).zip(BOUNDS) {
        seeded(seed, bound, entry);
        entry[..2].copy_from_slice(&bound);
    }
    s
}

fn statement(primes: &[u64], s: &[i64]) -> Statement {
    let a = Operator::new(&a(primes)).unwrap();
    let t = a.times(s).unwrap();
    Statement::new(a.into(), t, BOUNDS.to_vec()).unwrap()
}

/// Under the projections of the primes that `is_checked` takes.
fn accepts(statement: &Statement, s: &[i64], is_checked: impl Fn(u64) -> bool) -> bool {
    let moduli = statement.moduli().into_iter().filter(|modulus| is_checked(modulus.value as u64));
    let fast = Fast::<Ristretto>::with_moduli(kernels(), statement, moduli.collect());
    fast_accepts(Rules::default(), &fast, s)
}

#[test]
fn products_agree_with_those_under_one_modulus() {
    let (a, s) = (a(&PRIMES), secret(1));
    let t = Operator::new(&a).unwrap().times(&s).unwrap();
    for (place, prime) in PRIMES.into_iter().enumerate() {
        let part = |matrix: &Matrix| {
            Vec::from_iter(matrix.residues.chunks(DEGREE).skip(place).step_by(3)).concat()
        };
        let ring = crate::Ring::new(DEGREE, prime.into()).unwrap();
        let single = crate::Matrix::from_residues(ring, [2, 3], &part(&a)).unwrap();
        assert_eq!(single.times_integers(kernels(), &s).unwrap().residues(), part(&t));
    }
}

#[test]
fn only_distinct_primes_with_roots_make_a_ring() {
    let is_prime = |value| Montgomery::new(value).is_prime();
    assert!((3..2000).step_by(2).all(|n| is_prime(n) == (2..n).all(|divisor| n % divisor != 0)));
    assert!(!is_prime(3_825_123_056_546_413_051) && is_prime((1 << 61) - 1));
    for (degree, primes, cause) in [
        (8, &[97, 113, 97][..], "97 is given twice"),
        (8, &[97 * 113], "10961 is not prime"),
        (8, &[1], "1 is not prime"),
        (8, &[97, 41], "41 is not 1 modulo 16"),
        (8, &[(1 << 62) + 177], "is not below 2^62"),
        (8, &[], "from 1 to 32 primes"),
        (8, &[97; 33], "from 1 to 32 primes"),
        (12, &[97], "power of two"),
        (1 << 16, &[786_433], "power of two"),
    ] {
        let error = Ring::new(degree, primes).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn each_prime_gets_enough_projections() {
    let primes = [17, 132_120_577, 68_719_403_009, (1 << 43) - 1, 1 << 43, (1 << 62) - 143];
    assert_eq!(primes.map(count_for), [32, 5, 4, 4, 3, 3]);
}

#[test]
fn a_proof_holds_for_its_statement_alone() {
    let s = secret(1);
    let honest = statement(&PRIMES, &s);
    let mut others = [(); 5].map(|()| honest.clone());
    others[0].t.residues[DEGREE] ^= 1;
    others[1].bounds[0] = [-3, 4];
    others[2].lengths[2] -= 1;
    others[3].label.push(0);
    // The same equations, with the primes in another order.
    others[4] = statement(&[PRIMES[1], PRIMES[0], PRIMES[2]], &s);
    for method in [METHODS[0], METHODS[2]] {
        let proof = prove(kernels(), method, &honest, &s, b"").unwrap();
        verify(&[(&honest, &proof)], b"").unwrap();
        for other in &others {
            assert_eq!(verify(&[(other, &proof)], b"").unwrap_err().kind(), ErrorKind::Rejected);
        }
    }
    let error = prove(kernels(), METHODS[1], &honest, &s, b"").unwrap_err();
    assert!(error.to_string().contains("takes one modulus"));
    let error = prove(kernels(), METHODS[0], &others[0], &s, b"").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsatisfied);
}

#[test]
fn an_error_modulo_one_prime_is_caught_by_that_primes_projections() {
    let s = secret(1);
    assert!(accepts(&statement(&PRIMES, &s), &s, |_| true));
    for (place, prime) in PRIMES.into_iter().enumerate() {
        let mut wrong = statement(&PRIMES, &s);
        let residue = &mut wrong.t.residues[(3 * PRIMES.len() + place) * DEGREE + 5];
        *residue = (*residue + 1) % prime;
        assert!(!accepts(&wrong, &s, |_| true) && accepts(&wrong, &s, |other| other != prime));
    }
}

#[test]
fn a_secret_for_each_prime_passes_only_separate_proofs() {
    let secrets = [1, 2, 3].map(secret);
    let separate = [0, 1, 2].map(|place| statement(&PRIMES[place..=place], &secrets[place]));
    let mut joint = statement(&PRIMES, &secrets[0]);
    for (place, part) in joint.t.residues.chunks_mut(DEGREE).enumerate() {
        part.copy_from_slice(&separate[place % 3].t.residues[place / 3 * DEGREE..][..DEGREE]);
    }
    for (separate, s) in separate.iter().zip(&secrets) {
        assert!(accepts(separate, s, |_| true) && !accepts(&joint, s, |_| true));
    }
}
