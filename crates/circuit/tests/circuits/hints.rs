//! Provers who lie in the hints of signatures, of a secret length and of Poseidon2's rows.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use num_bigint::BigUint;
use tacit_algebra::{FieldHash, Native, poseidon2};
use tacit_circuit::r1cs::{BABY_JUBJUB_ORDER, BabyJubjubPoint, Bit, Builder, Built, Keep};

type Gadget<'a> = &'a dyn Fn(&mut Builder<Fr>);

fn run(keep: Keep, lies: &[(usize, Fr)], gadget: Gadget<'_>) -> Built<Fr> {
    let mut builder = Builder::new(keep);
    lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
    gadget(&mut builder);
    builder.finish().unwrap()
}

fn false_rows(rows: &Built<Fr>, lies: &[(usize, Fr)], gadget: Gadget<'_>) -> Vec<usize> {
    rows.gates.false_rows(&rows.system, &run(Keep::Witness(0), lies, gadget).witness)
}

fn limbs(integer: &BigUint) -> Vec<Fr> {
    let base = BigUint::from(1u8) << 120;
    (0..18usize).map(|limb| Fr::from((integer >> (120 * limb)) % &base)).collect()
}

fn bits(integer: &BigUint, count: u64) -> Vec<Bit> {
    (0..count).map(|place| Bit::constant(integer.bit(place))).collect()
}

/// A modulus, a false signature of the digest zero, and that digest with its padding.
fn false_rsa() -> [BigUint; 3] {
    let prefix = "3031300d060960864801650304020105000420";
    let padded = format!("01{}00{prefix}{}", "ff".repeat(202), "00".repeat(32));
    let padded = BigUint::parse_bytes(padded.as_bytes(), 16).unwrap();
    [(BigUint::from(1u8) << 2047) + 12345u32, 7u8.into(), padded]
}

fn require_false_rsa(builder: &mut Builder<Fr>) {
    let [modulus, signature, padded] = false_rsa();
    builder.require_rsa(&bits(&modulus, 2048), &bits(&signature, 2048), &bits(&padded, 256));
}

#[test]
fn no_false_square_makes_up_for_a_false_rsa_signature() {
    let [modulus, signature, padded] = false_rsa();
    let last_square = limbs(&signature.modpow(&65536u32.into(), &modulus));
    let honest = run(Keep::Witness(0), &[], &require_false_rsa).witness;
    let first = honest[1..].iter().position(|&value| value == last_square[0]).unwrap();
    let fitting = padded * signature.modinv(&modulus).unwrap() % &modulus;
    let lies = Vec::from_iter((first..).step_by(11).zip(limbs(&fitting)));

    let rows = run(Keep::Rows, &[], &require_false_rsa);
    let last_product = false_rows(&rows, &[], &require_false_rsa)[0];
    let objections = false_rows(&rows, &lies, &require_false_rsa);
    assert!(objections.last().is_some_and(|&row| row < last_product), "{objections:?}");
}

/// The last product of a false signature can be made to hold at every point, modulo the proof's prime.
#[test]
fn only_the_carries_ranges_stop_a_false_rsa_signature_that_holds_in_the_field() {
    let ([modulus, signature, padded], gadget) = (false_rsa(), require_false_rsa);
    let rows = run(Keep::Rows, &[], &gadget);
    let is_gate = |row: &usize| rows.gates.list.iter().any(|gate| gate.row == *row);
    assert!(!false_rows(&rows, &[], &gadget).iter().all(is_gate));

    let power = signature.modpow(&65536u32.into(), &modulus);
    let [product, rest, divisor] =
        [&power * &signature, padded.clone(), modulus.clone()].map(Fr::from);
    let quotient = limbs(&((product - rest) / divisor).into());
    let [power, rest, divisor] = [&power, &padded, &modulus].map(limbs);

    // From the end: 34 carries of 12 wires each, and before them 17 limbs of 11 and one of 1.
    let first_carry = rows.system.wires - 1 - 34 * 12;
    let mut lies = Vec::from_iter((first_carry - 17 * 11 - 1..).step_by(11).zip(quotient.clone()));
    let (mut carry, base) = (Fr::ZERO, Fr::from(2).pow([120]));
    for column in 0..34usize {
        let limb = |limbs: &[Fr], place: usize| limbs.get(place).copied().unwrap_or_default();
        let multiple: Fr =
            (0..=column).map(|i| limb(&quotient, i) * limb(&divisor, column - i)).sum();
        carry =
            (carry + limb(&power, column) * Fr::from(7) - multiple - limb(&rest, column)) / base;
        lies.push((first_carry + 12 * column, carry + Fr::from(2).pow([125])));
    }
    let objections = false_rows(&rows, &lies, &gadget);
    assert!(!objections.is_empty() && objections.iter().all(is_gate), "{objections:?}");
}

#[test]
fn an_eddsa_response_plus_the_order_is_stopped_even_within_251_bits() {
    let [key, nonce] = [7u8, 5].map(|scalar| {
        let (generator, scalar) = (BabyJubjubPoint::generator(), bits(&scalar.into(), 3));
        Builder::new(Keep::Counts).baby_jubjub_multiply(&generator, &scalar)
    });
    let signed = |message: Fr| {
        let points = [&nonce, &key].into_iter().flat_map(BabyJubjubPoint::coordinates);
        let hashed = Vec::from_iter(points.map(|coordinate| coordinate.value()).chain([message]));
        let challenge = BigUint::from(FieldHash::Poseidon.digest(&mut Native, &hashed));
        (message, Fr::from((challenge * 8u8 * 7u8 + 5u8) % BigUint::from(BABY_JUBJUB_ORDER)))
    };
    let has_room = |&(_, response): &_| BABY_JUBJUB_ORDER + response < Fr::from(2).pow([251]);
    let (message, response) = (0u64..).map(Fr::from).map(signed).find(has_room).unwrap();
    for (response, holds) in [(response, true), (response + BABY_JUBJUB_ORDER, false)] {
        let gadget = |builder: &mut Builder<Fr>| {
            let [response, message] = [response, message].map(|value| builder.public(value));
            builder.require_eddsa(&key, (&nonce, &response), &message);
        };
        assert_eq!(false_rows(&run(Keep::Rows, &[], &gadget), &[], &gadget).is_empty(), holds);
    }
}

#[test]
fn a_secret_length_selects_just_the_first_bytes() {
    let with_length = |length: u64| {
        move |builder: &mut Builder<Fr>| {
            let length = builder.public(length.into());
            let bytes = [1, 2, 3, 4].map(|byte| builder.public(byte.into()));
            builder.sha256_of_prefix(&bytes, &length);
        }
    };
    let rows = run(Keep::Rows, &[], &with_length(0));
    let holds = |length, marks: [i64; 4]| {
        let lies = Vec::from_iter(marks.map(Fr::from).into_iter().enumerate());
        let objections = false_rows(&rows, &lies, &with_length(length));
        !objections.iter().any(|&row| rows.system.scopes.of_row(row) == Some("length"))
    };
    assert!(holds(2, [1, 1, 0, 0]) && holds(4, [1; 4]) && holds(0, [0; 4]));
    for marks in [[1, 0, 1, 0], [0, 0, 1, 1], [2, 0, 0, 0], [1, 1, 1, 0], [1, 1, 1, -1]] {
        assert!(!holds(2, marks), "{marks:?}");
    }
    assert!(!holds(5, [1; 4]) && !holds(5, [1, 1, 1, 2]));
}

#[test]
fn poseidon2_by_rows_is_the_permutation_and_has_no_free_wire() {
    let state = [3, 1, 4, 1].map(Fr::from);
    let gadget = |builder: &mut Builder<Fr>| {
        let inputs = state.map(|value| builder.public(value));
        builder.permute_by_rows(inputs).iter().for_each(|output| builder.reveal(output));
    };
    let (rows, honest) =
        (run(Keep::Rows, &[], &gadget), run(Keep::Witness(0), &[], &gadget).witness);
    assert_eq!(honest[5..9], poseidon2::NARROW.permute(&mut Native, state));
    assert_eq!((rows.rows, false_rows(&rows, &[], &gadget)), (264 + 4, vec![]));
    for (wire, value) in honest[9..].iter().enumerate() {
        assert_eq!(false_rows(&rows, &[(wire, *value + Fr::ONE)], &gadget), [wire]);
    }
}
