use tacit_core::ErrorKind;

use super::*;
use crate::encryption::{Ciphertext, Parameters, PublicKey, SecretKey};
use crate::prove;

const BOUNDS: [[i64; 2]; 6] = [[-4, 3], [0, 1], [7, 7], [-100, 900], [-9, -5], [0, 16]];

fn verdict(statement: &Statement, proof: &[u8]) -> Result<(), ErrorKind> {
    verify(&[(statement, proof)], b"use").map_err(|error| error.kind())
}

#[test]
fn any_shape_bounds_and_modulus_prove() {
    let widest = [[i64::MIN, i64::MAX]; 6];
    for (degree, modulus, bounds) in [
        (4, 2, BOUNDS),
        (13, 8191, BOUNDS),
        (8, (1 << 64) - 59, BOUNDS),
        (4, 1 << 64, widest),
        (4, 15, [[0, 0]; 6]),
    ] {
        let s = secret(Ring::new(degree, modulus).unwrap(), [3, 2], &bounds);
        let statement = statement_for(&s, &bounds);
        let proofs = METHODS
            .map(|method| prove(kernels(), method, &statement, &s.coefficients, b"use").unwrap());
        verify(&proofs.each_ref().map(|proof| (&statement as _, &proof[..])), b"use").unwrap();
    }
}

#[test]
fn a_secret_that_does_not_solve_is_refused() {
    let s = secret(Ring::new(8, 8191).unwrap(), [3, 2], &BOUNDS);
    for (place, step, message) in
        [(0, -1, "outside [-4, 3]"), (9, 1, "polynomial 1"), (0, 1, "A·S is not T")]
    {
        let mut other = s.coefficients.clone();
        other[place] += step;
        let error =
            prove(kernels(), METHODS[0], &statement_for(&s, &BOUNDS), &other, b"").unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsatisfied && error.to_string().contains(message),
            "{error}"
        );
    }
}

#[test]
fn parameters_that_could_wrap_are_refused() {
    assert!(
        Ring::new(8, (1 << 64) + 1).is_err()
            && Ring::new(8, u128::MAX).is_err()
            && Ring::new(4097, 3).is_err()
    );
    let ring = Ring::new(4096, 3).unwrap();
    let wide = Matrix::build(ring, [1, 33], |_, _, _| ());
    assert!(Statement::new(wide.clone(), wide, vec![[0, 1]; 33 * 33]).is_err());
}

#[test]
fn a_proof_holds_for_nothing_else() {
    let s = secret(Ring::new(4, 8191).unwrap(), [3, 2], &BOUNDS);
    let statement = statement_for(&s, &BOUNDS);
    let changes: [fn(&mut Statement); 6] = [
        |other| other.a.coefficients[5] ^= 1,
        |other| other.t.coefficients[5] ^= 1,
        |other| other.t.coefficients.chunks_mut(8).for_each(|row| row.rotate_left(4)),
        |other| other.bounds[0] = [-3, 4],
        |other| other.bounds[5] = [0, 17],
        |other| other.label.push(0),
    ];
    for method in METHODS {
        let [proof, second] = [(); 2]
            .map(|()| prove(kernels(), method, &statement, &s.coefficients, b"use").unwrap());
        assert_eq!(verdict(&statement, &proof), Ok(()));
        assert!(proof[8..].windows(16).all(|part| !second.windows(16).any(|other| other == part)));
        assert!(verify(&[(&statement, &proof)], b"other").is_err());
        for change in changes {
            let mut other = statement.clone();
            change(&mut other);
            assert_eq!(verdict(&other, &proof), Err(ErrorKind::Rejected));
        }
        let flipped =
            (0..proof.len()).filter(|place| *place < 8 || place % 32 == 20).map(|place| {
                let mut proof = proof.clone();
                proof[place] ^= 1;
                proof
            });
        for bad in flipped.chain([
            proof[..proof.len() - 1].to_vec(),
            [&proof[..], &[0]].concat(),
            proof[..7].to_vec(),
        ]) {
            assert_eq!(verdict(&statement, &bad), Err(ErrorKind::Rejected));
            assert!(verify(&[(&statement, &second), (&statement, &bad)], b"use").is_err());
        }
    }
}

#[test]
fn messages_of_every_length_survive_their_files() {
    for parameters in [Parameters::new(64, 8191, 4), Parameters::new(64, u64::MAX, 100_000)] {
        let key = SecretKey::from_bytes(
            &SecretKey::generate(kernels(), parameters.unwrap()).unwrap().to_bytes(),
        )
        .unwrap();
        let public = PublicKey::from_bytes(&key.public_key().to_bytes()).unwrap();
        let messages: [&[u8]; 5] = [b"", b"\0", b"\x01\0\x01", &[0xff; 7], &[0; 8]];
        let (ciphertexts, s) = public.encrypt(kernels(), &messages).unwrap();
        for (ciphertext, message) in ciphertexts.iter().zip(messages) {
            assert_eq!(
                *key.decrypt(kernels(), &Ciphertext::from_bytes(&ciphertext.to_bytes()).unwrap())
                    .unwrap(),
                message
            );
        }
        let statement = public.statement(&ciphertexts).unwrap();
        assert_eq!(
            verdict(&statement, &prove(kernels(), METHODS[0], &statement, &s, b"use").unwrap()),
            Ok(())
        );
    }
}

#[test]
fn the_studys_parameters_fail_once_in_2_to_the_42() {
    assert_eq!(Parameters::new(1024, 8191, 4).unwrap().failure_rate().log2().round(), -42.0);
}

#[test]
fn a_proven_ciphertext_can_fail_to_decrypt_unless_the_modulus_is_large() {
    for (modulus, decrypts) in [(8191, false), (131_091, true)] {
        let key =
            SecretKey::generate(kernels(), Parameters::new(1024, modulus, 4).unwrap()).unwrap();
        let (honest, _) = key.public_key().encrypt(kernels(), &[&[0; 128]]).unwrap();
        let secret = [-4, 3, 0, 0].map(|value| [value; 1024]).concat();
        let t = key
            .public_key()
            .statement(&honest)
            .unwrap()
            .a
            .times_integers(kernels(), &secret)
            .unwrap();
        let size = if decrypts { 3 } else { 2 };
        let coefficients = t
            .residues()
            .into_iter()
            .flat_map(|residue| residue.to_le_bytes().into_iter().take(size));
        let extreme = [Ciphertext::from_bytes(&Vec::from_iter(
            honest[0].to_bytes().into_iter().take(31).chain(coefficients),
        ))
        .unwrap()];
        let statement = key.public_key().statement(&extreme).unwrap();
        assert_eq!(
            verdict(
                &statement,
                &prove(kernels(), METHODS[0], &statement, &secret, b"use").unwrap()
            ),
            Ok(())
        );
        assert_eq!(*key.decrypt(kernels(), &extreme[0]).unwrap() == [0; 128], decrypts);
    }
}

#[test]
fn a_huge_statement_is_refused_before_it_is_laid_out() {
    let row = Matrix::build(Ring::new(4, 3).unwrap(), [1, 1024], |_, _, _| ());
    let statement = Statement::new(row.clone(), row, vec![[i64::MIN, i64::MAX]; 1 << 20]).unwrap();
    for method in METHODS {
        assert!(
            prove(kernels(), method, &statement, &[], b"")
                .unwrap_err()
                .to_string()
                .contains("the limit is")
        );
    }
}
