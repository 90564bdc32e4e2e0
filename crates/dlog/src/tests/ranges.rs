//! Range proofs, with the prover's own checks left out.

use std::collections::HashSet;

use ark_curve25519::Fr;
use ark_ff::BigInt;
use tacit_algebra::generators::{Side, Single, Sum};

use super::*;
use crate::digits::Digits;
use crate::range::by_digits::{ByDigits, Committed};
use crate::range::{self, Claim, Method, Protocol};

const METHODS: [Method; 4] =
    [Method::Digits, Method::Qesa, Method::QesaShort, Method::Bulletproofs];

/// From 18 to 65.
fn claim(method: Method, commitments: &[u8]) -> Claim<'_> {
    Claim { method, minimum: number(18), width: 47u8.into(), commitments, context: b"test" }
}

fn opening(value: i64) -> [range::Opening; 1] {
    [[number(value), number(77)]]
}

/// The verdict on a proof of `value` with these digits.
fn forced(method: Method, value: i64, digits: &[u8]) -> Result<(), Rejection> {
    let commitments = range::commit(&opening(value));
    let (protocol, statement) = claim(method, &commitments).start();
    let generators = generators(protocol.length());
    let table = Table { statement, ..Table::new(&generators) };
    table.verdict(
        &table.prove(&|prover| protocol.prove(prover, digits, &opening(value))),
        &|verifier| protocol.verify(verifier),
    )
}

#[test]
fn digits_reach_the_whole_width_and_nothing_else() {
    for (width, radix_bits) in
        (0..70u64).chain([255, 256, 1000]).flat_map(|width| [1, 2, 4, 8].map(|bits| (width, bits)))
    {
        let digits = Digits::<Fr>::new(width.into(), radix_bits);
        let value = |chosen: &[u8]| {
            digits
                .places
                .iter()
                .zip(chosen)
                .map(|(place, &digit)| place.weight * number(digit.into()))
                .sum::<Scalar>()
        };
        let largest = Vec::from_iter(digits.places.iter().map(|place| (place.size - 1) as u8));
        assert_eq!(value(&largest), Scalar::from_u64(width));
        for integer in 0..=width {
            let chosen = Vec::from_iter(digits.of(integer.into()));
            assert!(
                value(&chosen) == Scalar::from_u64(integer)
                    && chosen.iter().zip(&largest).all(|(digit, largest)| digit <= largest)
            );
        }
    }
}

#[test]
fn the_ends_prove_and_one_past_them_is_rejected() {
    for method in METHODS {
        let digits = claim(method, &[0; 32]).start().0.digits().clone();
        let [lowest, highest] = [0u8, 47].map(|offset| Vec::from_iter(digits.of(offset.into())));
        assert_eq!([forced(method, 18, &lowest), forced(method, 65, &highest)], [Ok(()); 2]);
        for (value, digits) in [(17, &lowest), (66, &highest), (19, &lowest)] {
            assert_eq!(forced(method, value, digits), Err(Rejection::Equation), "{method:?}");
            let refusal = claim(method, &range::commit(&opening(value)))
                .prove(Kernels::fastest(), &opening(value))
                .err();
            assert_eq!(refusal.is_some(), value != 19);
        }
        // The last bit has weight 1, so a 2 there adds up.
        if method != Method::Digits {
            assert_eq!(
                forced(method, 66, &[&highest[..highest.len() - 1], &[2]].concat()),
                Err(Rejection::Equation)
            );
        }
    }
}

#[test]
fn a_proof_is_for_one_claim() {
    let verify = |claim: &Claim<'_>, proof: &[u8]| {
        claim.check(proof).is_ok_and(|check| {
            tacit_algebra::argument::check_all(Kernels::fastest(), vec![check]).is_ok()
        })
    };
    let openings = [30, 40, 50].map(|value| opening(value)[0]);
    let commitments = range::commit(&openings);
    let reordered = range::commit(&[openings[1], openings[0], openings[2]]);
    for method in METHODS {
        let honest = claim(method, &commitments);
        let [proof, second] =
            [(); 2].map(|()| honest.prove(Kernels::fastest(), &openings).unwrap());
        let elements =
            HashSet::<&[u8]>::from_iter(proof[7..].chunks(32).chain(second[7..].chunks(32)));
        assert!(verify(&honest, &proof) && elements.len() == 2 * (proof.len() / 32));
        let others = [
            Claim { minimum: number(17), ..honest },
            Claim { width: 48u8.into(), ..honest },
            Claim { width: BigInt::from(u64::MAX), ..honest },
            Claim { context: b"other", ..honest },
            Claim { commitments: &reordered, ..honest },
            Claim { commitments: &commitments[..64], ..honest },
            Claim { method: METHODS[(method as usize + 1) % 4], ..honest },
        ];
        assert!(others.iter().all(|other| !verify(other, &proof)), "{method:?}");
    }
}

/// Proves `value` to be 0 or 1 with one digit, from `vector`, and lets `repair` change things after e.
/// Its changes to the vector go into W3.
fn with_repair(
    value: i64,
    vector: [i64; 4],
    rig: Option<Rig<'_, ark_curve25519::Fr>>,
    repair: impl Fn(&mut Committed) -> Scalar,
) -> Result<(), Rejection> {
    let commitments = range::commit(&opening(value));
    let protocol = ByDigits::new(Claim {
        minimum: Scalar::ZERO,
        width: 1u8.into(),
        ..claim(Method::Digits, &commitments)
    });
    let generators = generators(protocol.length());
    let table = Table { rig, ..Table::new(&generators) };
    let proof = table.prove(&|prover| {
        let mut committed = protocol.commit(
            prover,
            vector[..protocol.length()].iter().copied().map(number).collect::<Vec<_>>().into(),
            &opening(value),
        );
        let before = committed.vector.clone();
        let b = [repair(&mut committed)];
        let mut third = Sum::over(Side::H, &b).plus(Single::Blinding, committed.blindings[2]);
        third.add_run(Side::G, before.len(), |place| committed.vector[place] - before[place]);
        prover.send_points("reciprocals", &[third]);
        protocol.finish(prover, committed, &b);
    });
    table.verdict(&proof, &|verifier| protocol.verify(verifier))
}

#[test]
fn a_digit_outside_its_set() {
    // The vector is the digit, the count of ones, and m.
    let of = |committed: &Committed, digit: u8| committed.reciprocals.of(&[digit])[0];
    let of_two = |committed: &Committed| (of(committed, 1).inverse() + Scalar::ONE).inverse();
    assert_eq!(with_repair(1, [1, 1, 0, 0], None, |committed| of(committed, 1)), Ok(()));
    // A true reciprocal upsets the sum, and a forged one that balances it is no reciprocal.
    assert_eq!(
        with_repair(2, [2, 1, 0, 0], None, |committed| of_two(committed)),
        Err(Rejection::Equation)
    );
    assert_eq!(
        with_repair(2, [2, 1, 0, 0], None, |committed| of(committed, 1)),
        Err(Rejection::Equation)
    );

    let count = |committed: &mut Committed| {
        committed.vector[1] = (of(committed, 0) - of_two(committed))
            * (of(committed, 0) - of(committed, 1)).inverse();
        of_two(committed)
    };
    let mask = |committed: &mut Committed| {
        committed.vector[2] += committed.combination.weights[0];
        of(committed, 1)
    };
    let weakened = fixed("commitments' scale");
    for (rig, verdict) in
        [(None, Err(Rejection::Equation)), (Some(&weakened as Rig<'_, ark_curve25519::Fr>), Ok(()))]
    {
        assert_eq!(
            [with_repair(2, [2, 0, 0, 0], rig, count), with_repair(2, [1, 1, 0, 0], rig, mask)],
            [verdict; 2]
        );
    }
}

/// The answers are right for the digits, and so wrong for the commitment.
#[test]
fn a_commitment_to_another_value() {
    for method in METHODS {
        let commitments = range::commit(&opening(1000));
        let claim = claim(method, &commitments);
        let check = claim.check(&claim.prove(Kernels::fastest(), &opening(30)).unwrap()).unwrap();
        assert_eq!(
            tacit_algebra::argument::check_all(Kernels::fastest(), vec![check]),
            Err(Rejection::Equation)
        );
    }
}
