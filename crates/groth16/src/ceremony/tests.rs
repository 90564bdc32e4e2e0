//! Each check, against a key that only it refuses.

use std::ops::Range;

use ark_bn254::{Fq2, G1Affine};
use ark_ff::{AdditiveGroup, Field};
use tacit_circuit::r1cs::circom::Container;
use tacit_circuit::r1cs::{Builder, Keep, Witness};
use tacit_kernels::{Curve, Domain, Point, from_affine, to_affine};
use tacit_ptau::record::Beacon;
use tacit_ptau::{G1, G2, Layout, Ptau, insecure_ptau};

use super::*;

const POWER: u32 = 4;

/// Squarings, a linear row, and a wire that no row reads.
fn circuit(squarings: usize) -> (ConstraintSystem<'static, Fr>, Witness<Fr>) {
    let run = |keep| {
        let mut builder = Builder::<Fr>::new(keep);
        let root = builder.private(Fr::from(3));
        let power = (0..squarings)
            .fold(root, |power, _| builder.product(&(power.clone() * Fr::from(77)), &power));
        builder.reveal(&(power + Fr::from(9)));
        builder.private(Fr::ZERO);
        builder.finish().unwrap()
    };
    (run(Keep::Rows).system, run(Keep::Witness(0)).witness)
}

struct Fixture {
    system: ConstraintSystem<'static, Fr>,
    ptau: Ptau,
    /// The first key, and those after Ann, Bob and a beacon.
    keys: Vec<Vec<u8>>,
}

fn read(bytes: &[u8]) -> ProvingKey {
    ProvingKey::read_zkey(Bytes::Owned(bytes.to_vec())).unwrap()
}

fn named(name: &str) -> Label {
    Label { name: name.to_owned(), beacon: None }
}

fn beacon(exponent: u8) -> Label {
    Label { name: String::new(), beacon: Some(Beacon { value: vec![1, 2], exponent }) }
}

fn section(file: &[u8], id: u32) -> Range<usize> {
    let section = Container::read(file, &String::from_utf8_lossy(&file[..4]), 1)
        .unwrap()
        .section(id, "")
        .unwrap();
    section.offset()..section.offset() + section.remaining()
}

/// `file` after `change` has had the points of a section.
fn with_points<C: Curve>(
    file: &[u8],
    id: u32,
    change: impl FnOnce(&mut [ark_ec::short_weierstrass::Projective<C>]),
) -> Vec<u8> {
    let (mut file, place) = (file.to_vec(), section(file, id));
    let stored: &mut [Point<C>] = bytemuck::cast_slice_mut(&mut file[place]);
    let mut points =
        Vec::from_iter(stored.iter().map(|point| to_affine::<C>(point).unwrap().into_group()));
    change(&mut points);
    stored.copy_from_slice(&tacit_kernels::normalize(&points));
    file
}

/// `file` after `change` has had the bytes of a section.
fn with_section(file: &[u8], id: u32, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let Range { start, end } = section(file, id);
    let mut body = file[start..end].to_vec();
    change(&mut body);
    [&file[..start - 8], &(body.len() as u64).to_le_bytes(), &body, &file[end..]].concat()
}

/// `file` with these bytes as its last section, the records.
fn with_records(file: &[u8], hash: &[u8], records: &[&[u8]]) -> Vec<u8> {
    let body = [hash, &(records.len() as u32).to_le_bytes(), &records.concat()].concat();
    with_section(file, 10, |old| *old = body)
}

impl Fixture {
    fn new(squarings: usize, layout: Layout) -> Self {
        let ptau =
            Ptau::from_bytes(insecure_ptau(Kernels::fastest(), POWER, layout).unwrap()).unwrap();
        let mut fixture = Self { system: circuit(squarings).0, ptau, keys: Vec::new() };
        fixture.keys.push(fixture.ceremony().start().unwrap().0);
        for label in [named("Ann"), named("Bob"), beacon(10)] {
            let next = fixture
                .ceremony()
                .contribute(&read(fixture.keys.last().unwrap()), label)
                .unwrap()
                .0;
            fixture.keys.push(next);
        }
        fixture
    }

    fn ceremony(&self) -> Ceremony<'_> {
        Ceremony { kernels: Kernels::fastest(), system: &self.system, ptau: &self.ptau }
    }

    /// Record `place` of the last key, counted from 0.
    fn record(&self, place: usize) -> &[u8] {
        let [before, after] = [place, place + 1].map(|step| section(&self.keys[step], 10).len());
        &self.keys[3][section(&self.keys[3], 10)][before..after]
    }

    fn hash(&self) -> &[u8] {
        &self.keys[0][section(&self.keys[0], 10)][..64]
    }

    /// Verifying, contributing and importing all refuse `forged`, for this cause.
    #[track_caller]
    fn refuses(&self, forged: &[u8], cause: &str) {
        let (ceremony, key) = (self.ceremony(), read(forged));
        let errors = [
            ceremony.verify(&key).err(),
            ceremony.contribute(&key, named("")).err(),
            ceremony.check_import(&key).err(),
        ];
        for error in errors.map(|error| error.expect("it was accepted").to_string()) {
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn every_step_verifies_and_the_last_key_proves() {
    // The larger circuit takes all of the file's power.
    for (squarings, layout) in [2, 11].into_iter().flat_map(|size| {
        [Layout::Unprepared, Layout::Prepared, Layout::Truncated].map(|layout| (size, layout))
    }) {
        let fixture = Fixture::new(squarings, layout);
        for (step, key) in fixture.keys.iter().enumerate() {
            let chain = fixture.ceremony().verify(&read(key)).unwrap();
            assert_eq!(
                (&chain.circuit_hash[..], chain.contributions.len()),
                (fixture.hash(), step)
            );
        }
        let key = fixture
            .ceremony()
            .check_import(&read(&fixture.keys[3]))
            .unwrap()
            .0
            .with_rows(Vec::new())
            .unwrap();
        let witness = circuit(squarings).1;
        let proof = key.prove(Kernels::fastest(), &witness).unwrap();
        key.verifying_key().verify(Kernels::fastest(), &witness[1..2], &proof).unwrap();
    }
}

#[test]
fn a_changed_point_is_found_in_every_section() {
    let (fixture, one) = (Fixture::new(5, Layout::Prepared), G1Affine::generator());
    let honest = &fixture.keys[3];
    for (id, cause) in [
        (3, "public and private wires"),
        (5, "for A do not"),
        (6, "differs between"),
        (8, "private wires"),
        (9, "for the quotient"),
    ] {
        fixture.refuses(&with_points::<G1>(honest, id, |points| points[1] += one), cause);
    }
    let in_g2 = with_points::<G2>(honest, 7, |points| points[1] += G2Affine::generator());
    fixture.refuses(&in_g2, "differs between G1 and G2");
    fixture
        .refuses(&with_points::<G1>(&in_g2, 6, |points| points[1] += one), "for B do not encode");

    let outside =
        (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false)).unwrap();
    fixture.refuses(
        &with_points::<G2>(honest, 7, |points| points[2] += outside.mul_bigint(Fr::MODULUS)),
        "outside the prime-order subgroup",
    );

    // After the moduli and counts come α, β, β in G2, γ, δ and δ in G2.
    let in_header = |offset: usize, point: &[u8]| {
        let start = section(honest, 2).start + 84 + offset;
        [&honest[..start], point, &honest[start + point.len()..]].concat()
    };
    let (g1, g2) = (from_affine(&-one), from_affine(&-G2Affine::generator()));
    let (g1, g2) = (bytemuck::bytes_of(&g1), bytemuck::bytes_of(&g2));
    for (offset, point, cause) in [
        (0, g1, "another .ptau"),
        (64, g1, "another .ptau"),
        (128, g2, "β or δ differs"),
        (256, g2, "its γ is not 1"),
        (384, g1, "do not lead to its δ"),
        (448, g2, "β or δ differs"),
    ] {
        fixture.refuses(&in_header(offset, point), cause);
    }
    let mut other_matrix = honest.clone();
    other_matrix[section(honest, 4).start + 16] ^= 1;
    fixture.refuses(&other_matrix, "its row 0 differs");
}

#[test]
fn a_blanked_row_of_c_is_found() {
    let (honest, mut forged) =
        (Fixture::new(5, Layout::Prepared), Fixture::new(5, Layout::Prepared));
    let rows = &mut forged.system.rows;
    let ([_, start, end], zero) = (rows.ends[2], rows.coefficients.len() as u32);
    rows.coefficients.to_mut().push(Fr::ZERO);
    rows.terms.to_mut()[start as usize..end as usize]
        .iter_mut()
        .for_each(|term| term.coefficient = zero);
    let first = forged.ceremony().start().unwrap().0;
    honest.refuses(
        &forged.ceremony().contribute(&read(&first), named("")).unwrap().0,
        "do not encode the statement's rows",
    );
}

#[test]
fn a_point_that_a_contributor_would_divide_is_found() {
    let fixture = Fixture::new(5, Layout::Prepared);
    let (honest, planted) = (&fixture.keys[0], read(&fixture.keys[0]).verifying_key().ic[1]);
    let in_a_spare_wire =
        with_points::<G1>(honest, 8, |points| points[points.len() - 1] += planted);
    fixture.refuses(&in_a_spare_wire, "private wires do not encode");
    let unverified = |file: &[u8]| {
        check_unverified_import(Kernels::fastest(), &fixture.system, &read(file)).map(drop)
    };
    assert!(unverified(honest).is_ok());
    let blanked =
        [5, 8].map(|id| with_points::<G1>(honest, id, |points| points[2] = AdditiveGroup::ZERO));
    for forged in [&in_a_spare_wire].into_iter().chain(&blanked) {
        assert!(
            unverified(forged)
                .err()
                .unwrap()
                .to_string()
                .contains("do not fit the rows that read it")
        );
    }

    // No quotient's values have any part along the odd powers of g, and Y has 2n times it.
    let half_step = Domain::<Fr>::half_step(8).unwrap();
    let with_y = |change: &dyn Fn(ark_bn254::G1Projective) -> ark_bn254::G1Projective| {
        with_points::<G1>(honest, 9, |points| {
            let odd = |i: usize| half_step.pow([2 * i as u64 + 1]);
            let y = (0..8).map(|i| points[i] * (Fr::from(2) / odd(i))).sum();
            (0..8).for_each(|i| points[i] += (change(y) - y) * (odd(i) / Fr::from(16)));
        })
    };
    fixture.refuses(&with_y(&|y| y + planted), "hide a point that no proof needs");
    fixture.ceremony().verify(&read(&with_y(&|_| AdditiveGroup::ZERO))).unwrap();

    let with_the_same_y = with_points::<G1>(honest, 9, |points| {
        points[0] += planted;
        points[1] -= planted * half_step.square();
    });
    fixture.refuses(&with_the_same_y, "for the quotient are not those of the powers");
}

#[test]
fn records_must_be_whole_and_in_order() {
    let (fixture, other) = (Fixture::new(5, Layout::Prepared), Fixture::new(4, Layout::Prepared));
    let ([ann, bob, last], key) = ([0, 1, 2].map(|place| fixture.record(place)), &fixture.keys[3]);
    let chained = |records: &[&[u8]]| with_records(key, fixture.hash(), records);
    assert_eq!(chained(&[ann, bob, last]), *key);
    fixture.refuses(&chained(&[ann, bob]), "do not lead to its δ");
    fixture.refuses(&chained(&[]), "do not lead to its δ");
    fixture.refuses(&chained(&[ann, last]), "contribution 2 was made after other");
    fixture.refuses(&chained(&[bob, ann, last]), "contribution 1 was made after other");
    fixture.refuses(&chained(&[other.record(0), bob, last]), "contribution 1 was made after other");
    fixture.refuses(&other.keys[3], "the key is for another circuit");

    // Another δ, and another x·R.
    for place in [0..64, 192..320] {
        let forged = [&ann[..place.start], &bob[place.clone()], &ann[place.end..]].concat();
        fixture.refuses(&chained(&[&forged, bob, last]), "contribution 1 does not show");
    }
    let mut other_value = last.to_vec();
    *other_value.last_mut().unwrap() ^= 1;
    fixture.refuses(
        &chained(&[ann, bob, &other_value]),
        "contribution 3 is not what its beacon's value gives",
    );
    other_value[last.len() - 5] = 27;
    let chain = fixture.ceremony().verify(&read(&chained(&[ann, bob, &other_value]))).unwrap();
    assert!(
        chain
            .contributions
            .iter()
            .map(|record| record.is_unchecked_beacon)
            .eq([false, false, true])
    );

    let mut records = Records::read(&read(&fixture.keys[0])).unwrap();
    records.push(&Fr::ONE, G1Affine::generator(), G1Affine::generator(), named("Eve"));
    let unchanged = with_records(&fixture.keys[0], fixture.hash(), &[&records.to_bytes()[68..]]);
    fixture.refuses(&unchanged, "contribution 1 does not show");

    fixture
        .refuses(&with_records(&fixture.keys[0], other.hash(), &[]), "its circuit's hash is not");

    let mut posing = ann[..384].to_vec();
    named(&"ab".repeat(64)).write(&mut posing);
    fixture.refuses(&chained(&[&posing, bob, last]), "more than 64 characters");
}

#[test]
fn a_wrong_lagrange_point_is_blamed_on_its_file() {
    let (fixture, honest) = (
        Fixture::new(5, Layout::Prepared),
        insecure_ptau(Kernels::fastest(), POWER, Layout::Prepared).unwrap(),
    );
    // The bases of 8 and 16 points start at 7 and 15.
    let in_g1 = [(12, 8), (12, 16), (14, 8), (15, 8)]
        .map(|(id, place)| with_points::<G1>(&honest, id, |points| points.swap(place, 0)));
    for (place, forged) in in_g1
        .into_iter()
        .chain([with_points::<G2>(&honest, 13, |points| points.swap(8, 0))])
        .enumerate()
    {
        let ptau = &Ptau::from_bytes(forged).unwrap();
        let ceremony = Ceremony { ptau, ..fixture.ceremony() };
        assert!(
            ceremony.start().unwrap_err().to_string().contains("its Lagrange points are not"),
            "{place}"
        );
        let verdict = ceremony.verify(&read(&fixture.keys[3])).err().map(|error| error.kind());
        assert_eq!(verdict, [0, 2, 3].contains(&place).then_some(ErrorKind::Input));
    }
}

#[test]
fn a_label_that_no_record_can_hold_is_refused() {
    let fixture = Fixture::new(2, Layout::Prepared);
    let no_value = Label { beacon: Some(Beacon { value: Vec::new(), exponent: 10 }), ..named("") };
    for label in [named(&"é".repeat(65)), named("two\nlines"), beacon(9), beacon(64), no_value] {
        assert!(fixture.ceremony().contribute(&read(&fixture.keys[0]), label).is_err());
    }
    let longest = named(&"€".repeat(64));
    let next = fixture.ceremony().contribute(&read(&fixture.keys[0]), longest.clone()).unwrap().0;
    assert_eq!(fixture.ceremony().verify(&read(&next)).unwrap().contributions[0].label, longest);
}

#[test]
fn an_import_without_powers_makes_every_check_that_needs_none() {
    let fixture = Fixture::new(5, Layout::Prepared);
    let honest = &fixture.keys[1];
    let without_b = with_points::<G1>(honest, 6, |points| points[2] = AdditiveGroup::ZERO);
    let larger_domain = with_section(honest, 2, |header| header[80] = 16);
    for (forged, cause) in [
        (with_section(honest, 4, |matrices| matrices[16] ^= 1), "its row 0 differs"),
        (
            with_section(&larger_domain, 9, |points| points.extend_from_within(..)),
            "its domain has 16 points, and its rows take 8",
        ),
        (with_records(honest, fixture.hash(), &[]), "do not lead to its δ"),
        (
            with_section(honest, 7, |points| points[2 * 128] ^= 1),
            "2 of B in G2 is not on the curve",
        ),
        (
            with_points::<G2>(&without_b, 7, |points| points[2] = AdditiveGroup::ZERO),
            "its points for wire 2 do not fit",
        ),
    ] {
        let error = check_unverified_import(Kernels::fastest(), &fixture.system, &read(&forged))
            .err()
            .expect(cause);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_malformed_zkey_is_refused_for_its_cause() {
    let kernels = Kernels::fastest();
    let ptau = &Ptau::from_bytes(insecure_ptau(kernels, 3, Layout::Prepared).unwrap()).unwrap();
    let honest = Ceremony { kernels, system: &circuit(5).0, ptau }.start().unwrap().0;
    let with_number = |id, offset: usize, number: u32| {
        with_section(&honest, id, |body| body[offset..][..4].copy_from_slice(&number.to_le_bytes()))
    };
    let longer = |id| with_section(&honest, id, |body| body.push(0));
    // The header has two moduli, and then the counts of wires, public values and the domain.
    for (forged, cause) in [
        (with_number(2, 4, 0), "over another field"),
        (with_number(2, 40, 0), "over another field"),
        (with_number(2, 72, u32::MAX), "wires or more; the limit is"),
        (with_number(2, 72, 1), "1 wires, 1 public values and 0 rows do not fit"),
        (with_number(2, 80, 1), "do not fit a domain of 1"),
        (with_number(2, 80, 1 << 28), "do not fit a domain of 268435456"),
        (with_number(4, 8, 8), "matrix entry 0 is out of range"),
        (longer(3), "bytes follow IC"),
        (longer(4), "bytes follow the matrices"),
        (longer(9), "bytes follow the points that the header declares"),
    ] {
        let error = ProvingKey::read_zkey(Bytes::Owned(forged)).err().expect(cause);
        assert!(error.to_string().contains(cause), "{error}");
    }
}
