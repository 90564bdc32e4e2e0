//! Honest proofs against an independent verifier, and one cheat for each check.

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use serde_json::{Value, json};
use tacit_circuit::r1cs::{Builder, ConstraintSystem, Keep};
use tacit_core::file::{self, Bytes};
use tacit_groth16::{Proof, ProvingKey, Rejection, VerifyingKey, setup};
use tacit_kernels::{Kernels, from_affine};

/// Squares 3 `rows` times. The public values are the result, and then some that no row reads.
fn squares(rows: usize, unused: usize) -> (ConstraintSystem<'static, Fr>, Vec<Fr>) {
    let [system, values] = [Keep::Rows, Keep::Witness(0)].map(|keep| {
        let mut builder = Builder::new(keep);
        let start = builder.private(Fr::from(3));
        let end = builder.scope("squares", |builder| {
            (1..rows).fold(start, |value, _| builder.product(&value, &value))
        });
        if rows > 0 {
            builder.reveal(&end);
        }
        (0..unused).for_each(|_| drop(builder.public(Fr::ZERO)));
        builder.finish().unwrap()
    });
    (system.system, values.witness.to_vec())
}

fn proven(rows: usize, unused: usize) -> (ProvingKey, Vec<Fr>, Proof) {
    let (system, witness) = squares(rows, unused);
    let key = setup(Kernels::fastest(), &system, b"squares".to_vec()).unwrap();
    let proof = key.prove(Kernels::fastest(), &witness).unwrap();
    (key, witness[1..=system.publics].to_vec(), proof)
}

fn outside_the_subgroup() -> G2Affine {
    let point =
        (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false)).unwrap();
    assert!(!point.is_in_correct_subgroup_assuming_on_curve());
    point
}

#[test]
fn arkworks_accepts_proofs_of_every_shape_from_every_kernel() {
    for (rows, unused) in
        [(0, 0), (0, 1), (1, 0), (2, 0), (3, 0), (62, 0), (63, 0), (120, 9), (5000, 1)]
    {
        let (system, witness) = squares(rows, unused);
        for (maker, prover) in
            [(Kernels::PORTABLE, Kernels::fastest()), (Kernels::fastest(), Kernels::PORTABLE)]
        {
            let key = setup(maker, &system, Vec::new()).unwrap();
            key.check_fully(prover).unwrap();
            let Proof { a, b, c } = key.prove(prover, &witness).unwrap();
            let VerifyingKey { alpha, beta, gamma, delta, ic } = key.verifying_key().clone();
            let theirs = ark_groth16::VerifyingKey::<Bn254> {
                alpha_g1: alpha,
                beta_g2: beta,
                gamma_g2: gamma,
                delta_g2: delta,
                gamma_abc_g1: ic,
            };
            let verdict = ark_groth16::Groth16::<Bn254>::verify_proof(
                &theirs.into(),
                &ark_groth16::Proof { a, b, c },
                &witness[1..=system.publics],
            );
            assert!(verdict.unwrap(), "{rows} rows");
        }
    }
}

#[test]
fn two_proofs_and_two_setups_share_no_point() {
    let ((key, _, first), (other_key, ..)) = (proven(5, 0), proven(5, 0));
    let second = key.prove(Kernels::fastest(), &squares(5, 0).1).unwrap();
    assert!(first.a != second.a && first.b != second.b && first.c != second.c);
    let (ours, theirs) = (key.verifying_key(), other_key.verifying_key());
    assert!(
        ours.alpha != theirs.alpha
            && ours.beta != theirs.beta
            && ours.gamma != theirs.gamma
            && ours.delta != theirs.delta
    );
    assert!(!ours.is_uncontributed());
}

#[test]
fn every_public_value_and_point_is_bound() {
    let (key, publics, proof) = proven(5, 1);
    let key = key.verifying_key();
    assert_eq!(key.verify(Kernels::fastest(), &publics, &proof), Ok(()));
    for index in 0..2 {
        let mut other = publics.clone();
        other[index] += Fr::ONE;
        assert_eq!(key.verify(Kernels::fastest(), &other, &proof), Err(Rejection::Pairing));
    }
    // The last value is zero, so dropping it or adding another changes no sum.
    assert_eq!(
        key.verify(Kernels::fastest(), &publics[..1], &proof),
        Err(Rejection::PublicCount { found: 1, expected: 2 })
    );
    assert_eq!(
        key.verify(Kernels::fastest(), &[&publics[..], &[Fr::ZERO]].concat(), &proof),
        Err(Rejection::PublicCount { found: 3, expected: 2 })
    );

    let nothing = Proof { a: G1Affine::zero(), b: G2Affine::zero(), c: G1Affine::zero() };
    for cheat in [
        Proof { a: -proof.a, ..proof },
        Proof { b: -proof.b, ..proof },
        Proof { c: proof.a, ..proof },
        nothing,
    ] {
        assert_eq!(key.verify(Kernels::fastest(), &publics, &cheat), Err(Rejection::Pairing));
    }
    assert_eq!(
        proven(5, 1).0.verifying_key().verify(Kernels::fastest(), &publics, &proof),
        Err(Rejection::Pairing)
    );
}

#[test]
fn a_false_witness_names_its_row() {
    let (key, (_, witness)) = (proven(9, 0).0, squares(9, 0));
    let error = |witness: &[Fr]| key.prove(Kernels::fastest(), witness).unwrap_err().to_string();
    let mut lie = witness.clone();
    lie[5] += Fr::ONE;
    assert_eq!(error(&lie), "the witness does not satisfy row 2, in scope \"squares\"");
    assert_eq!(error(&witness[1..]), "the witness has 10 values, and the circuit has 11 wires");
    assert_eq!(error(&[Fr::ZERO; 11]), "the witness does not start with the constant 1");
}

#[test]
fn a_batch_fails_for_one_bad_proof_or_two_whose_errors_cancel() {
    let (key, publics, _) = proven(5, 0);
    let proofs: Vec<_> =
        (0..20).map(|_| key.prove(Kernels::fastest(), &squares(5, 0).1).unwrap()).collect();
    let verdict = |proofs: &[Proof]| {
        key.verifying_key().verify_batch(
            Kernels::fastest(),
            &Vec::from_iter(proofs.iter().map(|proof| (&publics[..], proof))),
        )
    };
    assert_eq!((verdict(&proofs), verdict(&proofs[..1])), (Ok(()), Ok(())));
    for index in [0, 8, 19] {
        let mut cheats = proofs.clone();
        cheats[index].c = (cheats[index].c + G1Affine::generator()).into_affine();
        assert_eq!(verdict(&cheats), Err(Rejection::Pairing));
        cheats[1].c = (cheats[1].c - G1Affine::generator()).into_affine();
        assert_eq!(verdict(&cheats), Err(Rejection::Pairing));
    }
    let (up, down) = ([publics[0] + Fr::ONE], [publics[0] - Fr::ONE]);
    assert_eq!(
        key.verifying_key()
            .verify_batch(Kernels::fastest(), &[(&up, &proofs[0]), (&down, &proofs[1])]),
        Err(Rejection::Pairing)
    );
}

#[test]
fn a_key_with_gamma_equal_to_delta_is_forgeable_and_noticed() {
    let honest = proven(1, 0).0.verifying_key().clone();
    for sign in [Fr::ONE, -Fr::ONE] {
        let key = VerifyingKey { delta: (honest.gamma * sign).into_affine(), ..honest.clone() };
        let forgery = Proof {
            a: key.alpha,
            b: key.beta,
            c: ((key.ic[0] + key.ic[1] * Fr::from(99)) * -sign).into_affine(),
        };
        assert_eq!(key.verify(Kernels::fastest(), &[Fr::from(99)], &forgery), Ok(()));
        assert!(key.is_uncontributed());
    }
    let at_infinity = VerifyingKey { gamma: G2Affine::zero(), ..honest };
    assert!(
        VerifyingKey::from_json(at_infinity.to_json(false).as_bytes())
            .unwrap_err()
            .to_string()
            .contains("infinity")
    );
}

#[test]
fn a_proof_has_one_encoding_and_its_points_are_in_their_groups() {
    let (key, publics, proof) = proven(2, 0);
    let bytes = proof.to_bytes();
    assert_eq!(
        (Proof::from_bytes(&bytes).unwrap(), Proof::from_json(proof.to_json().as_bytes()).unwrap()),
        (proof, proof)
    );
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(!Proof::from_bytes(&flipped).is_ok_and(|proof| {
            key.verifying_key().verify(Kernels::fastest(), &publics, &proof).is_ok()
        }));
        assert!(Proof::from_bytes(&bytes[..bit / 8]).is_err());
    }
    assert!(Proof::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    let mut dirty_infinity = Proof { a: G1Affine::zero(), ..proof }.to_bytes();
    dirty_infinity[6] = 1;
    assert!(Proof::from_bytes(&dirty_infinity).is_err());

    let json_error = |text: String| Proof::from_json(text.as_bytes()).unwrap_err().to_string();
    let outside = Proof { b: outside_the_subgroup(), ..proof };
    assert!(
        Proof::from_bytes(&outside.to_bytes())
            .unwrap_err()
            .to_string()
            .contains("B is outside the prime-order subgroup")
    );
    assert!(json_error(outside.to_json()).contains("pi_b is outside the prime-order subgroup"));
    let (x, y) = (proof.a.x.to_string(), proof.a.y.to_string());
    assert!(json_error(proof.to_json().replace(&x, "7")).contains("pi_a is not on the curve"));
    assert!(
        json_error(proof.to_json().replace(&x, "0").replace(&y, "0"))
            .contains("pi_a is not on the curve")
    );
    let mut wrapped = proof.a.x.into_bigint();
    ark_ff::BigInteger::add_with_carry(&mut wrapped, &Fq::MODULUS);
    assert!(
        json_error(proof.to_json().replace(&x, &wrapped.to_string()))
            .contains("not below BN254's base modulus")
    );
    assert!(json_error(proof.to_json().replace("groth16", "plonk")).contains("\"plonk\""));
}

/// A key changed by someone who also mends its checksum.
fn resealed(key: &ProvingKey, change: impl FnOnce(&mut [u8])) -> tacit_core::Result<ProvingKey> {
    let mut bytes = key.as_bytes().to_vec();
    change(&mut bytes);
    file::seal(&mut bytes);
    ProvingKey::read(Bytes::Owned(bytes))
}

#[test]
fn a_forged_key_gives_an_error_or_a_valid_proof_and_never_a_panic() {
    let (key, witness) = (proven(2, 0).0, squares(2, 0).1);
    for byte in 20..key.as_bytes().len() {
        if let Ok(forged) = resealed(&key, |bytes| bytes[byte] ^= 0x81)
            && let Ok(proof) = forged.prove(Kernels::fastest(), &witness)
        {
            assert_eq!(
                key.verifying_key().verify(Kernels::fastest(), &witness[1..2], &proof),
                Ok(()),
                "byte {byte}"
            );
        }
    }
}

#[test]
fn the_full_check_finds_what_loading_does_not() {
    let key = proven(2, 0).0;
    // From the end: 4 points for the quotient, 2 for private wires, and B in G2 for 4 wires.
    let (end, kernels) = (key.as_bytes().len(), Kernels::fastest());
    let error = |change: &dyn Fn(&mut [u8])| {
        resealed(&key, change).unwrap().check_fully(kernels).unwrap_err().to_string()
    };
    let with_b = |point: G2Affine| {
        error(&|bytes| {
            bytes[end - 6 * 64 - 128..][..128]
                .copy_from_slice(bytemuck::bytes_of(&from_affine(&point)))
        })
    };
    assert!(
        error(&|bytes| bytes[end - 40] ^= 1)
            .contains("point 3 of the quotient is not on the curve")
    );
    assert!(error(&|bytes| bytes[end - 1] = 0xff).contains("not below BN254's base modulus"));
    assert!(with_b(outside_the_subgroup()).contains("outside the prime-order subgroup"));
    assert!(with_b(G2Affine::generator()).contains("differs between G1 and G2"));
}

#[test]
fn an_import_compares_the_rows() {
    let (key, system) = (proven(6, 0).0, squares(6, 0).0);
    key.check_rows(&system).unwrap();
    let error = |system: &ConstraintSystem<'_, Fr>| key.check_rows(system).unwrap_err().to_string();
    assert!(error(&squares(7, 0).0).contains("it has 8 wires, and the statement has 9"));
    let mut other = system;
    other.rows.terms.to_mut()[7].wire = 2;
    assert!(error(&other).contains("its row 2 differs"));
}

#[test]
fn a_key_that_would_not_blind_or_bind_is_refused() {
    let key = proven(2, 0).0;
    // δ in G1 follows β in G1, which follows the verifying key.
    let mut verifying_key = Vec::new();
    key.verifying_key().write(&mut verifying_key);
    let delta = key
        .as_bytes()
        .windows(verifying_key.len())
        .position(|bytes| bytes == verifying_key)
        .unwrap()
        + verifying_key.len()
        + 64;
    let error = resealed(&key, |bytes| bytes[delta..delta + 64].fill(0)).err().unwrap();
    assert!(error.to_string().contains("δ in G1 is the point at infinity"));

    let honest = key.verifying_key().clone();
    let unbound = VerifyingKey { ic: vec![honest.ic[0], G1Affine::zero()], ..honest.clone() };
    assert!(
        VerifyingKey::from_json(unbound.to_json(false).as_bytes())
            .unwrap_err()
            .to_string()
            .contains("public value 0")
    );
    assert!(VerifyingKey { beta: honest.delta, ..honest }.is_uncontributed());
}

#[test]
fn errors_that_cancel_under_a_batchs_weights_change_those_weights() {
    let ((key, publics, proof), kernels) = (proven(5, 0), Kernels::fastest());
    let (key, honest) = (key.verifying_key(), [(&publics[..], &proof); 2]);
    let weights = key.weights(&honest);
    assert_ne!(proven(5, 0).0.verifying_key().weights(&honest), weights);

    let errors = [weights[1], -weights[0]];
    let values = errors.map(|error| [publics[0] + error]);
    let mut proofs = [proof; 2];
    for (proof, error) in proofs.iter_mut().zip(errors) {
        proof.c = (proof.c + G1Affine::generator() * error).into_affine();
    }
    for forgery in [
        values.each_ref().map(|values| (&values[..], &proof)),
        proofs.each_ref().map(|proof| (&publics[..], proof)),
    ] {
        assert_eq!(key.verify_weighted(kernels, &forgery, &weights), Ok(()));
        assert_eq!(key.verify_batch(kernels, &forgery), Err(Rejection::Pairing));
    }
}

#[test]
fn a_verifier_gives_the_same_verdicts_the_second_time() {
    let ((key, publics, proof), kernels) = (proven(5, 0), Kernels::fastest());
    let verifier = tacit_groth16::Verifier::from(key.verifying_key().clone());
    let mut forged = proof;
    forged.c = (proof.c + G1Affine::generator()).into_affine();
    for _ in 0..2 {
        assert_eq!(verifier.verify(kernels, &publics, &forged), Err(Rejection::Pairing));
        assert_eq!(verifier.verify(kernels, &publics, &proof), Ok(()));
        let other = [publics[0] + Fr::ONE];
        assert_eq!(verifier.verify(kernels, &other, &proof), Err(Rejection::Pairing));
    }
}

#[test]
fn a_key_of_another_length_is_refused_though_its_seal_holds() {
    let key = proven(2, 0).0;
    let cause = |length: usize| {
        let mut bytes = key.as_bytes().to_vec();
        bytes.resize(length, 0);
        file::seal(&mut bytes);
        let error = ProvingKey::read(Bytes::Owned(bytes)).err().unwrap().to_string();
        error.split_once(": ").unwrap().1.replace("too few bytes are left for ", "")
    };
    let end = key.as_bytes().len();
    assert_eq!(cause(end + 1), "1 unexpected bytes follow the points");
    // The points take the room of 22 in G1, and the rows start 128 bytes before them.
    let causes = [0, 1, 128, 129].map(|cut| cause(end - 22 * 64 - cut));
    assert_eq!(causes, ["the points", "padding", "the rows", "padding"]);
}

#[test]
fn a_malformed_verifying_key_is_refused_for_its_cause() {
    let honest = proven(1, 0).0.verifying_key().clone();
    for (field, value, cause) in [
        ("curve", json!("bls12381"), "for the curve \"bls12381\""),
        ("nPublic", json!(2), "nPublic does not match IC"),
        ("IC", json!([]), "IC is empty"),
        ("vk_alpha_1", json!(["0", "1", "0"]), "the key proves nothing"),
    ] {
        let mut forged: Value = serde_json::from_str(&honest.to_json(false)).unwrap();
        forged[field] = value;
        let error = VerifyingKey::from_json(forged.to_string().as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
