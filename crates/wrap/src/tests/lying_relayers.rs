//! A relayer chooses every wire, and need not run the native verifier.

use ark_ff::{BigInteger, PrimeField};

use super::*;
use crate::layout::{BITS_PER_CHALLENGE, FIELD_BITS};

/// The first false row of the challenge gadget, when the relayer claims these as `value`'s bits.
/// There is a row for each bit, then one for their sum, then those of the bound.
fn first_false_row(value: Fr, bits: &[Fr]) -> Option<usize> {
    let run = |keep| {
        let mut builder = Builder::new(keep);
        (BITS_PER_CHALLENGE..FIELD_BITS).for_each(|place| builder.lie(place, bits[place]));
        let choices =
            Vec::from_iter(bits[..BITS_PER_CHALLENGE].iter().map(|&bit| builder.private(bit)));
        let value = builder.public(value);
        builder.require_low_bits(&value, &choices).unwrap();
        builder.finish().unwrap()
    };
    let [a, b, c] = run(Keep::Rows).system.rows.evaluate(&run(Keep::Witness(0)).witness);
    (0..a.len()).find(|&row| a[row] * b[row] != c[row])
}

fn bits_of(integer: impl BigInteger) -> Vec<Fr> {
    (0..FIELD_BITS).map(|place| integer.get_bit(place).into()).collect()
}

#[test]
fn a_challenge_has_only_one_list_of_bits() {
    for value in [Fr::from(0), Fr::from(6), Fr::from(2).pow([250]), -Fr::ONE] {
        let honest = bits_of(value.into_bigint());
        assert_eq!(first_false_row(value, &honest), None);
        for place in [0, BITS_PER_CHALLENGE - 1, FIELD_BITS - 2] {
            let (mut not_a_bit, mut flipped) = (honest.clone(), honest.clone());
            not_a_bit[place] += Fr::from(2);
            not_a_bit[place + 1] -= Fr::ONE;
            flipped[place] = Fr::ONE - flipped[place];
            assert_eq!(first_false_row(value, &not_a_bit), Some(place));
            assert_eq!(first_false_row(value, &flipped), Some(FIELD_BITS));
        }
        let mut plus_modulus = value.into_bigint();
        plus_modulus.add_with_carry(&Fr::MODULUS);
        if plus_modulus.num_bits() as usize == FIELD_BITS {
            assert!(first_false_row(value, &bits_of(plus_modulus)) > Some(FIELD_BITS));
        }
    }
}

/// The relayer is the client too, and opens first seeds whatever the challenge says.
#[test]
fn choices_that_are_not_the_challenge() {
    let case = Case::squares(11, 6).with_code(25);
    let mut random = Hedged::from_seed(&[0; 32], &Transcript::new("test"), &[]);
    let machine = &mut &Plain::new(Kernels::fastest());
    let mut client =
        Client::commit(machine, case.claim(), Scalar::wrap_slice(&case.witness), &mut random);
    let chi = client.first_challenge(machine);
    client.send_polynomial(machine, &client.constraint_values(machine).unwrap(), chi);
    client.send_masked_witness(machine.challenge(
        Round::Polynomial,
        &chi,
        &Vec::from_iter(&client.message.coefficients),
    ));
    let mut message = client.open_seeds(vec![Scalar::ZERO; case.relation.layout().columns()]);

    let system = case.system();
    assert_eq!(case.verdict(&system, &message), Err(Rejection::Challenge));
    message.choices[0] = Scalar::from_u64(2);
    assert_eq!(case.verdict(&system, &message), Err(Rejection::Challenge));
}

#[test]
fn no_wire_can_change_alone() {
    let chain = tacit_circuit::boolean::chain(tacit_circuit::boolean::GateKind::And, 30).unwrap();
    let gates = Case::solved(Relation::circuit(&chain).unwrap(), &Bits::zeros(5));
    for case in [
        Case::squares(11, 6).with_code(3),
        Case::solved(Relation::addition(), &Bits::zeros(64)).with_code(3),
        gates,
    ] {
        assert_eq!(
            case.system().loose_wires(&case.wires(&case.run(0, Cheat::default()))).unwrap(),
            [0; 0]
        );
    }
}

#[test]
fn a_relayer_spends_nothing_on_a_false_proof() {
    let mut case = Case::squares(11, 6);
    let proof = crate::prove(Kernels::fastest(), &case.claim(), &case.witness).unwrap();
    case.publics[1] += Fr::ONE;
    let error = crate::relayer_witness(Kernels::fastest(), &case.claim(), &proof).unwrap_err();
    assert_eq!(error.kind(), tacit_core::ErrorKind::Rejected);
}
