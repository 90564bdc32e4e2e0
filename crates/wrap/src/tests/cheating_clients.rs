//! Each forgery goes to the native verifier and to the circuit.

use ark_ff::{AdditiveGroup, BigInteger, PrimeField};
use ark_std::rand::Rng;
use tacit_algebra::Arithmetic;
use tacit_circuit::boolean::{GateKind, bristol, chain};
use tacit_circuit::hashes::{Framing, HashFunction};

use super::*;

/// With 13 values and a mask in two rows, the mask and the free wire share the last data column.
const FREE: usize = 6;
const MASK: usize = 13;

fn false_squares(parity_columns: usize) -> Case {
    let mut case = Case::squares(11, FREE).with_code(parity_columns);
    assert_eq!((case.witness.len(), case.witness[FREE]), (MASK, Fr::ONE));
    case.publics[1] += Fr::ONE;
    case
}

fn repair_the_mask(message: &mut Message<Scalar>, excess: Scalar) {
    message.masked_witness[MASK] -= excess;
}

/// How many of 400 tries pass. One that does, and one that does not, also go to the circuit.
fn passes(case: &Case, cheat: Cheat<'_>) -> usize {
    let messages = (0..400).map(|seed| case.run(seed, cheat));
    let (passed, failed): (Vec<_>, Vec<_>) =
        messages.partition(|message| case.native(message).is_ok());
    let system = case.system();
    assert_eq!(
        [&passed[0], &failed[0]].map(|message| case.verdict(&system, message)),
        [Ok(()), Err(Rejection::Challenge)]
    );
    passed.len()
}

#[test]
fn a_false_gate_output_or_input() {
    let honest = || {
        Case::solved(
            Relation::circuit(&chain(GateKind::Xor, 100).unwrap()).unwrap(),
            &Bits::from_bytes(&[7]).slice(0, 5),
        )
        .with_code(4)
    };
    assert_eq!(honest().verdict_on(Cheat::default()), Ok(()));
    let (mut gate, mut output) = (honest(), honest());
    gate.witness[5] = Fr::ONE - gate.witness[5];
    output.publics[1] = Fr::ONE - output.publics[1];
    // 2·0 = 0, so only the check that inputs are bits is left to notice.
    let and = bristol::read(b"1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n").unwrap();
    let mut input = Case::solved(Relation::circuit(&and).unwrap(), &Bits::zeros(2)).with_code(4);
    input.witness[0] = Fr::from(2);
    for case in [gate, output, input] {
        assert_eq!(case.verdict_on(Cheat::default()), Err(Rejection::Relation));
    }
}

/// Each change keeps the addition's own equation true.
#[test]
fn a_digit_of_four_or_a_carry_out_of_range() {
    let (first_digit, last_digit, carry) = (32, 47, 48);
    let wrap = Fr::from(1u64 << 32).inverse().unwrap();
    let changes = [
        [(first_digit, Fr::from(4)), (first_digit + 1, -Fr::ONE)],
        [(first_digit, Fr::ONE), (carry, -wrap)],
        [(last_digit, Fr::from(4)), (carry, -Fr::ONE)],
    ];
    let honest = || {
        Case::solved(Relation::addition(), &Bits::from_bytes(&[4, 0, 0, 128, 0, 0, 0, 128]))
            .with_code(4)
    };
    assert_eq!(honest().witness[first_digit..][..2], [Fr::ZERO, Fr::ONE]);
    assert_eq!((honest().witness[carry], honest().verdict_on(Cheat::default())), (Fr::ONE, Ok(())));
    for change in changes {
        let mut case = honest();
        change.iter().for_each(|&(place, by)| case.witness[place] += by);
        assert_eq!(case.verdict_on(Cheat::default()), Err(Rejection::Relation));
    }
}

#[test]
fn a_coefficient_repaired_after_delta() {
    let repair = |message: &mut Message<Scalar>, excess| message.coefficients[0] += excess;
    assert_eq!(
        false_squares(30).verdict_on(Cheat { after_delta: Some(&repair), ..Cheat::default() }),
        Err(Rejection::Challenge)
    );
}

#[test]
fn a_repaired_mask_must_guess_as_many_bits_as_the_codes_distance() {
    let cheat = Cheat { after_delta: Some(&repair_the_mask), ..Cheat::default() };
    assert!((30..=70).contains(&passes(&false_squares(2), cheat)));
    assert_eq!(false_squares(254).verdict_on(cheat), Err(Rejection::Challenge));
}

/// The verifier with S left out of γ.
struct Forgetful<'a>(&'a Plain);

impl Arithmetic<Fr> for Forgetful<'_> {
    type Value = Scalar;

    fn mul(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        *a * b
    }
}

impl Machine for Forgetful<'_> {
    fn challenges(
        &mut self,
        round: Round,
        previous: &Scalar,
        data: &[&Scalar],
        count: usize,
    ) -> Vec<Scalar> {
        self.0.challenges(
            round,
            previous,
            if round == Round::MaskedWitness { &[] } else { data },
            count,
        )
    }

    fn permute(&mut self, states: &mut [[Scalar; 16]]) {
        self.0.permute(states);
    }

    fn parity(&mut self, data: &[Scalar], columns: usize) -> Vec<Scalar> {
        self.0.parity(data, columns)
    }

    fn split(&mut self, value: &Scalar, count: usize) -> Result<Vec<Scalar>, Rejection> {
        self.0.split(value, count)
    }

    fn require_low_bits(&mut self, value: &Scalar, bits: &[Scalar]) -> Result<(), Rejection> {
        self.0.require_low_bits(value, bits)
    }

    fn require_relation(&mut self, left: &Scalar, right: &Scalar) -> Result<(), Rejection> {
        self.0.require_relation(left, right)
    }
}

#[test]
fn a_repair_cancelled_after_gamma_forges_only_if_s_is_not_hashed() {
    let cancel = |message: &mut Message<Scalar>, excess: Scalar, gamma: Scalar| {
        message.masked_witness[FREE] += excess * gamma.inverse()
    };
    let cheat = Cheat {
        after_delta: Some(&repair_the_mask),
        after_gamma: Some(&cancel),
        ..Cheat::default()
    };
    let (case, plain) = (false_squares(40), Plain::new(Kernels::fastest()));
    let forged = case.run_against(&mut Forgetful(&plain), 0, cheat);
    assert_eq!(
        verifier::check(
            &mut Forgetful(&plain),
            &case.relation,
            Scalar::wrap_slice(&case.publics),
            &forged
        ),
        Ok(())
    );
    assert_eq!(case.verdict_on(cheat), Err(Rejection::Challenge));
}

#[test]
fn each_wrong_correction_halves_the_chance() {
    let case = Case::squares(11, FREE).with_code(4);
    for (wrong, expected) in [(1, 165..=235), (2, 70..=130), (3, 30..=70)] {
        let spoil = |message: &mut Message<Scalar>| {
            message.tag_corrections[0] += Scalar::ONE;
            message.value_corrections[1..wrong].iter_mut().for_each(|value| *value += Scalar::ONE);
        };
        assert!(expected.contains(&passes(
            &case,
            Cheat { after_corrections: Some(&spoil), ..Cheat::default() }
        )));
    }
}

#[test]
fn the_verifiers_agree_on_altered_messages() {
    let (case, mut rng) = (Case::squares(11, FREE).with_code(25), ark_std::test_rng());
    let (system, honest) = (case.system(), case.run(0, Cheat::default()));
    assert_eq!(case.verdict(&system, &honest), Ok(()));
    let mut altered = Vec::new();
    for part in (0..8).cycle().take(40) {
        let mut parts = honest.parts().map(|(values, _)| values.to_vec());
        let place = rng.gen_range(0..parts[part].len());
        parts[part][place] = Scalar::ONE - parts[part][place];
        let mut parts = parts.into_iter();
        altered
            .push(Message::build(case.relation.layout(), |_, _| parts.next().ok_or(())).unwrap());
    }
    let [mut swapped, mut exchanged, mut flipped] = [(); 3].map(|()| honest.clone());
    std::mem::swap(&mut swapped.seeds[3], &mut swapped.hidden_commitments[3]);
    (flipped.seeds[3], flipped.hidden_commitments[3]) =
        (swapped.seeds[3], swapped.hidden_commitments[3]);
    flipped.choices[3] = Scalar::ONE - flipped.choices[3];
    for part in [&mut exchanged.seeds, &mut exchanged.hidden_commitments, &mut exchanged.choices] {
        part.swap(0, 1);
    }
    for message in altered.into_iter().chain([swapped, exchanged, flipped]) {
        assert_eq!(case.verdict(&system, &message), Err(Rejection::Challenge));
    }
}

#[test]
fn another_context_public_value_or_relation() {
    let honest = || Case::squares(11, FREE).with_code(25);
    let message = honest().run(0, Cheat::default());
    let (mut context, mut value) = (honest(), honest());
    context.publics[0] = public_elements(b"another", &Bits::zeros(0), &[])[0];
    value.publics[1] += Fr::ONE;
    let relation =
        Case { relation: Case::squares(11, FREE + 1).with_code(25).relation, ..honest() };
    for case in [context, value, relation] {
        assert_eq!(case.verdict(&case.system(), &message), Err(Rejection::Challenge));
    }
}

#[test]
fn spare_bits_in_a_public_value() {
    let mut case = Case::solved(
        Relation::circuit(&chain(GateKind::And, 9).unwrap()).unwrap(),
        &Bits::zeros(5),
    )
    .with_code(4);
    let hashed = vec![case.publics[0], case.publics[1] + Fr::from(2)];
    let message = case.run(0, Cheat { hashed_publics: Some(&hashed), ..Cheat::default() });
    case.publics = hashed;
    assert_eq!(case.verdict(&case.system(), &message), Err(Rejection::PublicRange));
}

#[test]
fn another_initial_value_or_padding() {
    let standard = Framing::new(HashFunction::Sha256, 3);
    let (mut other_start, mut other_padding) = (standard.clone(), standard.clone());
    other_start.initial_state[7] ^= 1;
    other_padding.padding[9] ^= 1;
    for framing in [other_start, other_padding] {
        let solved = Case::solved(Relation::hash(&framing).unwrap(), &Bits::from_bytes(b"abc"));
        let case = Case { relation: Relation::hash(&standard).unwrap(), ..solved }.with_code(2);
        assert_eq!(case.native(&case.run(0, Cheat::default())), Err(Rejection::Relation));
    }
}

#[test]
fn a_proof_has_one_encoding() {
    let case = Case::squares(11, FREE).with_code(2);
    let proof = case.run(0, Cheat::default()).to_bytes();
    let verify = |proof: &[u8]| crate::verify(Kernels::fastest(), &case.claim(), proof);
    assert_eq!(verify(&proof), Ok(()));

    let mut salt_plus_modulus = proof.clone();
    let mut integer = Fr::from_le_bytes_mod_order(&proof[6..38]).into_bigint();
    integer.add_with_carry(&Fr::MODULUS);
    salt_plus_modulus[6..38].copy_from_slice(&integer.to_bytes_le());
    assert_eq!(verify(&salt_plus_modulus), Err(Rejection::Element(6)));

    let mut spare_bit = proof.clone();
    spare_bit[proof.len() - 2 * 9 * 32 - 1] |= 2;
    assert_eq!(verify(&spare_bit), Err(Rejection::SpareBits));
    assert!((0..proof.len()).all(|length| verify(&proof[..length]).is_err()));
    assert!(matches!(verify(&[&proof[..], &[0]].concat()), Err(Rejection::Length { .. })));

    let short = Claim { publics: &case.publics[..1], ..case.claim() };
    assert_eq!(
        crate::verify(Kernels::fastest(), &short, &proof),
        Err(Rejection::PublicCount { found: 1, expected: 2 })
    );
}
