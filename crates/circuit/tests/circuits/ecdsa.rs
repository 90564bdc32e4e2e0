//! Provers that lie about ECDSA's hints, and go on honestly from the lie.

use ark_bn254::Fr;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use ark_secp256k1::{Affine, Fq};
use num_bigint::BigUint;
use tacit_circuit::r1cs::ecdsa::{SECP256K1, Signed};
use tacit_circuit::r1cs::{Bit, Builder, Built, Keep, limbs_of};

/// With s = r and a digest of zero, the nonce is the key. So this is valid just if `r` is the key's x.
fn run(mut builder: Builder<Fr>, key: Affine, r: &BigUint) -> (Built<Fr>, bool) {
    let [x, y, r, s, digest] = [key.x.into(), key.y.into(), r.clone(), r.clone(), BigUint::ZERO]
        .map(|part| {
            let limbs =
                limbs_of(&part, 256).into_iter().map(|limb| builder.private(limb)).collect();
            builder.emulated_from_limbs(limbs, 256)
        });
    let verdict = SECP256K1.verify(
        &mut builder,
        &Signed { key: [x, y], signature: [r, s], digest },
        false,
        Bit::constant(true),
    );
    (builder.finish().unwrap(), verdict.value())
}

struct Rows(Built<Fr>);

impl Rows {
    fn new() -> Self {
        Self(run(Builder::new(Keep::Rows), Affine::generator(), &BigUint::ZERO).0)
    }

    fn wires_in(&self, scope: &str) -> Vec<usize> {
        let system = &self.0.system;
        (0..system.wires - 1)
            .filter(|&wire| system.scopes.of_private_wire(wire) == Some(scope))
            .collect()
    }

    /// The verdict under these lies, and the scopes that object.
    fn judge(&self, key: Affine, r: &BigUint, lies: &[(usize, Fr)]) -> (bool, Vec<&str>) {
        let mut builder = Builder::new(Keep::Witness(0));
        lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
        let ((built, verdict), Built { system, gates, .. }) = (run(builder, key, r), &self.0);
        let false_rows = gates.false_rows(system, &built.witness).into_iter();
        let mut scopes =
            Vec::from_iter(false_rows.map(|row| system.scopes.of_row(row).unwrap_or_default()));
        scopes.dedup();
        (verdict, scopes)
    }

    /// Lies that make the first hints of `scope` these integers.
    fn hinting(&self, scope: &str, integers: &[BigUint]) -> Vec<(usize, Fr)> {
        // An integer has three limbs, and then 21 wires for their ranges.
        let wires = self.wires_in(scope);
        wires
            .chunks(24)
            .zip(integers)
            .flat_map(|(wires, integer)| wires.iter().copied().zip(limbs_of(integer, 256)))
            .collect()
    }
}

fn point(from: Fq) -> Affine {
    (0u64..)
        .find_map(|step| Affine::get_point_from_x_unchecked(from + Fq::from(step), false))
        .unwrap()
}

#[test]
fn no_hint_changes_a_verdict() {
    let (rows, key, other) = (Rows::new(), point(5.into()), point(50.into()));
    let [good, bad]: [BigUint; 2] = [key.x.into(), other.x.into()];
    assert_eq!([&good, &bad].map(|r| rows.judge(key, r, &[])), [(true, vec![]), (false, vec![])]);
    let only_the_sum = |(verdict, scopes): (bool, Vec<&str>)| {
        assert!(
            !scopes.is_empty() && scopes.iter().all(|scope| scope.starts_with("equal")),
            "{scopes:?}"
        );
        verdict
    };
    assert!(!only_the_sum(rows.judge(key, &good, &[(rows.wires_in("infinity")[0], Fr::ONE)])));
    let nonce = rows.hinting("nonce", &[other.x.into(), other.y.into()]);
    assert!(only_the_sum(rows.judge(key, &bad, &nonce)));

    // With a = b = 0 the sum holds for any nonce.
    let bits = rows
        .wires_in("scalars")
        .into_iter()
        .zip(0..258)
        .map(|(wire, place)| (wire, (place % 129 == 128).into()));
    assert_eq!(rows.judge(key, &bad, &Vec::from_iter(bits.chain(nonce))), (true, vec!["scalars"]));

    // An x that is not reduced is another number modulo the order.
    let unreduced = rows.hinting("nonce", &[&good + BigUint::from(Fq::MODULUS)]);
    let (verdict, scopes) = rows.judge(key, &good, &unreduced);
    assert!(!verdict && scopes.contains(&"verdict"), "{scopes:?}");

    let off_curve = rows.hinting("nonce", &[bad.clone(), 1u8.into()]);
    assert!(rows.judge(key, &bad, &off_curve).1.iter().any(|scope| scope.starts_with("nonce")));
    let comparison = rows.wires_in("form")[16];
    assert_eq!(rows.judge(key, &good, &[(comparison, 0.into())]), (false, vec!["form"]));
}

#[test]
fn a_key_that_would_free_a_slope_is_stopped() {
    let start = point(Fq::from_be_bytes_mod_order(blake3::hash(b"tacit ecdsa offset").as_bytes()));
    let rows = Rows::new();
    assert_eq!(rows.judge(start, &start.x.into(), &[]).1[0], "key and nonce/distinct ends");
}

#[test]
fn false_scalars_slopes_and_residues_are_stopped_where_they_are_given() {
    let (rows, key) = (Rows::new(), point(5.into()));
    let scalars = rows.wires_in("scalars");

    // The honest a, b and c are 1, 1 and 0. With a = 2 the sum holds for 2·Q, and with c = 1 for Q + G.
    let a_is_two = vec![(scalars[0], Fr::ZERO), (scalars[1], Fr::ONE)];
    let c_is_one = (0..258).map(|place| (scalars[259 + place], (place == 257).into())).collect();
    for (term, lies) in [(key, a_is_two), (Affine::generator(), c_is_one)] {
        let nonce = (key + term).into_affine();
        let lies = [lies, rows.hinting("nonce", &[nonce.x.into(), nonce.y.into()])].concat();
        let (verdict, scopes) = rows.judge(key, &nonce.x.into(), &lies);
        assert!(verdict && !scopes.is_empty());
        assert!(scopes.iter().all(|scope| scope.starts_with("scalars/")), "{scopes:?}");
    }

    let (good, slope) = (key.x.into(), rows.hinting("generator/slope", &[1u8.into()]));
    assert!(rows.judge(key, &good, &slope).1[0].starts_with("generator/modulo"));

    // The order is congruent to zero but is not zero, which would deny a good signature.
    let residue = rows.hinting("verdict/result", &[ark_secp256k1::Fr::MODULUS.into()]);
    assert_eq!(rows.judge(key, &good, &residue), (false, vec!["verdict"]));
}
