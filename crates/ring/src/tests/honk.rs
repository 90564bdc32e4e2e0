//! The study's statement. That a false gate gives no proof is for Honk's own tests to show.

use std::collections::BTreeSet;

use ark_bn254::Fr;
use ark_ff::Field;
use tacit_circuit::r1cs::{Builder, Built, Keep};
use tacit_core::bytes::Reader;

use super::*;
use crate::honk::statement::{Secret, image_multiplier};
use crate::honk::tree::{Tree, hash_leaves};
use crate::honk::{Honk, prepared};
use crate::integer::{difference, sum};
use crate::keys::Multiplier;
use crate::membership::{Membership, Witness};

const CURVES: [KeyCurve; 2] = [KeyCurve::Bn254, KeyCurve::Bls12_381];

struct Game {
    curve: KeyCurve,
    leaves: Vec<u8>,
    honk: Honk,
}

impl Game {
    fn new(curve: KeyCurve) -> Self {
        let leaves = validators(curve, &Vec::from_iter((1..=40u64).map(key))).listed;
        let tree = Tree::read(
            40,
            &mut Reader::new(&hash_leaves(kernels(), &leaves, curve.point_bytes(), [&[]; 2])),
        )
        .unwrap();
        Self { curve, leaves, honk: Honk::new(kernels(), curve, 40, tree, None).unwrap() }
    }

    /// The public values and the secret of one who claims key 21's place with `v`.
    fn hand(&self, v: BigInt<4>) -> (Vec<Fr>, Secret) {
        let v = Multiplier::new(v);
        let k = image_multiplier(&v, &self.honk.slot_value(&SLOT));
        (
            self.publics(*k),
            self.honk.secret(&Witness { secret: &v, position: 20, leaves: &self.leaves }),
        )
    }

    fn publics(&self, k: BigInt<4>) -> Vec<Fr> {
        self.honk.publics(
            &SLOT,
            &self.curve.image(kernels(), &self.curve.multiply(kernels(), &k.into())).unwrap(),
        )
    }

    fn run(
        &self,
        keep: Keep,
        (publics, secret): &(Vec<Fr>, Secret),
        lies: &[(usize, Fr)],
    ) -> Built<Fr> {
        let mut builder = Builder::new(keep);
        lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
        prepared(self.curve).unwrap().statement.record(&mut builder, publics, secret);
        builder.finish().unwrap()
    }

    /// The scopes with a false row or gate.
    fn failures(&self, hand: &(Vec<Fr>, Secret), lies: &[(usize, Fr)]) -> Vec<String> {
        let Built { system, gates, .. } = self.run(Keep::Rows, hand, &[]);
        let witness = self.run(Keep::Witness(0), hand, lies).witness;
        let scopes = gates
            .false_rows(&system, &witness)
            .into_iter()
            .map(|row| system.scopes.of_row(row).unwrap().to_owned());
        BTreeSet::from_iter(scopes).into_iter().collect()
    }
}

#[test]
fn both_schemes_sign_for_keys_at_the_edges_and_a_key_has_one_image() {
    for (curve, system, most_bytes) in [
        (CURVES[0], System::HonkKzg, 5500),
        (CURVES[0], System::HonkIpa, 6500),
        (CURVES[1], System::HonkKzg, 6000),
    ] {
        let (one, order) = (BigInt::one(), curve.order());
        let keys = [one, difference(order, &one), one << 1].map(key);
        let ring = std::sync::Arc::new(
            Ring::build(kernels(), system, &validators(curve, &keys), None).unwrap(),
        );
        let mut signatures = Vec::from_iter(keys.iter().map(|key| sign(&ring, key, b"list")));
        let image = |index: usize| &signatures[index][..curve.point_bytes()];
        assert!(image(0) == image(1) && image(0) != image(2) && signatures[0].len() <= most_bytes);
        assert!(
            ring.parts().iter().map(|part| part.equations).sum::<usize>()
                <= if curve == CURVES[0] { 40_000 } else { 1 << 17 }
        );
        assert_eq!(causes(&ring, &signatures).concat(), "");

        let proof = curve.point_bytes()..signatures[0].len() - curve.signature_bytes();
        let other = signatures[0][proof.clone()].to_vec();
        signatures[2][proof].copy_from_slice(&other);
        assert_eq!(
            causes(&ring, &signatures),
            ["", "", "the proof does not hold for this ring, slot and key image"]
        );

        let more = validators(curve, &Vec::from_iter((1..40u64).map(key)));
        let grown = ring.updated(&more).unwrap();
        assert!(grown.updated(&validators(curve, &keys)).unwrap().as_bytes() == ring.as_bytes());
        assert!(
            system == System::HonkKzg
                || grown.as_bytes()
                    == Ring::build(kernels(), system, &more, None).unwrap().as_bytes()
        );
    }
}

#[test]
fn other_spellings_of_the_key_and_other_images_are_stopped() {
    for game in CURVES.map(Game::new) {
        let (v, order) = (BigInt::from(21u8), game.curve.order());
        assert!(game.failures(&game.hand(v), &[]).is_empty());
        assert_eq!(game.failures(&game.hand(difference(order, &v)), &[]), ["inputs/odd"]);
        assert_eq!(game.failures(&game.hand(23u8.into()), &[]), ["path"]);
        let wrapped = game.failures(&game.hand(sum(v, &order)), &[]);
        assert_eq!(wrapped, ["inputs/below the order", "inputs/odd"]);
        assert!(game.failures(&game.hand(sum(sum(v, &order), &order)), &[]).contains(&wrapped[0]));

        let mut hand = game.hand(v);
        let k = *image_multiplier(&v.into(), &game.honk.slot_value(&SLOT));
        hand.0 = game.publics(difference(order, &k));
        assert!(
            game.failures(&hand, &[]).iter().all(|scope| scope.starts_with("key image/equal y"))
        );
        assert!(!game.failures(&hand, &[]).is_empty());
        hand = game.hand(v);
        hand.0[3] += Fr::ONE;
        assert!(game.failures(&hand, &[])[0].starts_with("key image/equal x"));
    }
}

#[test]
fn a_lie_in_any_scope_is_stopped() {
    let game = Game::new(KeyCurve::Bn254);
    let hand = game.hand(21u8.into());
    let built = game.run(Keep::Rows, &hand, &[]);
    let honest = game.run(Keep::Witness(0), &hand, &[]).witness;
    let (first, mut seen) = (1 + built.system.publics, BTreeSet::new());
    for wire in (0..honest.len() - first)
        .filter(|&wire| seen.insert(built.system.scopes.of_private_wire(wire)))
    {
        let witness =
            game.run(Keep::Witness(0), &hand, &[(wire, honest[first + wire] + Fr::ONE)]).witness;
        assert!(!built.gates.false_rows(&built.system, &witness).is_empty(), "wire {wire}");
    }
}

#[test]
fn no_wire_can_change_alone() {
    for game in CURVES.map(Game::new) {
        let hand = game.hand(21u8.into());
        let Built { system, gates, .. } = game.run(Keep::Rows, &hand, &[]);
        assert_eq!(
            gates.loose_wires(&system, &game.run(Keep::Witness(0), &hand, &[]).witness).unwrap(),
            [0; 0]
        );
    }
}
