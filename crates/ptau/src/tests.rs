use std::ops::Range;

use ark_bn254::{Fq2, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use tacit_circuit::r1cs::circom::Container;
use tacit_kernels::{Kernels, Point, from_affine, to_affine};

use crate::file::{ALPHA, BETA, BETA_IN_G2, PREPARED, RECORDS, TAU, TAU_IN_G2};
use crate::first_challenge::first_challenge;
use crate::generator::to_g2;
use crate::hashing::Hasher;
use crate::record::{Beacon, Knowledge, Label};
use crate::{Basis, G1, G2, Layout, Ptau, history, insecure_ptau};

fn file(layout: Layout) -> Vec<u8> {
    insecure_ptau(Kernels::fastest(), 4, layout).unwrap()
}

fn section(file: &[u8], id: u32) -> Range<usize> {
    let section = Container::read(file, "ptau", 1).unwrap().section(id, "").unwrap();
    section.offset()..section.offset() + section.remaining()
}

fn refusal(file: Vec<u8>) -> String {
    Ptau::from_bytes(file)
        .and_then(|ptau| ptau.powers(Kernels::fastest(), 16))
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn the_first_point_of_the_zero_seed_is_snarkjss() {
    assert_eq!(
        tacit_algebra::element::to_be_bytes(to_g2(&[0; 64]).x.c1)[..4],
        [0x01, 0x6d, 0xa9, 0x82]
    );
}

#[test]
fn the_table_starts_with_the_hashes_of_generators() {
    let (g1, g2) = (from_affine(&G1Affine::generator()), from_affine(&G2Affine::generator()));
    for (power, count) in (1..=10).map(|power| (power, 1 << power)) {
        let start = Hasher::default().bytes(&Hasher::default().finish());
        let tau = start.points::<G1>(&vec![g1; 2 * count - 1]).points::<G2>(&vec![g2; count]);
        assert_eq!(
            tau.points::<G1>(&vec![g1; 2 * count]).points::<G2>(&[g2]).finish(),
            first_challenge(power)
        );
    }
}

#[test]
fn a_transform_gives_the_bases_of_a_prepared_file() {
    let kernels = Kernels::fastest();
    for domain in [2, 8, 16] {
        let [made, stored] = [Layout::Unprepared, Layout::Prepared].map(|layout| {
            let ptau = Ptau::from_bytes(file(layout)).unwrap();
            let powers = ptau.powers(kernels, domain).unwrap();
            let bases = [Basis::Plain, Basis::Alpha, Basis::Beta, Basis::Odd];
            (
                bases.map(|basis| ptau.basis(kernels, &powers, basis).unwrap()),
                ptau.basis_in_g2(kernels, &powers).unwrap(),
            )
        });
        assert!(made == stored, "{domain}");
    }
}

#[test]
fn any_other_power_is_found() {
    let honest = file(Layout::Unprepared);
    for (id, size) in [(TAU, 64), (TAU_IN_G2, 128), (ALPHA, 64), (BETA, 64)] {
        let Range { start, end } = section(&honest, id);
        let mut forged = honest.clone();
        forged.copy_within(start..start + size, end - size);
        assert!(refusal(forged.clone()).contains("not the powers of one τ"), "{id}");
        forged[end - 1] ^= 1;
        assert!(refusal(forged).contains("is not on the curve"), "{id}");
    }
    let copied = |from: u32, to: u32, length: usize| {
        let (mut forged, start) = (honest.clone(), section(&honest, from).start);
        forged.copy_within(start..start + length, section(&honest, to).start);
        refusal(forged)
    };
    assert!(copied(TAU, ALPHA, 16 * 64).contains("α·τ are not the powers"));
    assert!(
        copied(TAU_IN_G2, BETA_IN_G2, 128).contains("its β is not that of its last contribution")
    );
}

#[test]
fn a_power_outside_the_subgroup_is_found() {
    let mut forged = file(Layout::Unprepared);
    let end = section(&forged, TAU_IN_G2).end;
    let outside =
        (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false)).unwrap();
    let torsion = outside.mul_bigint(<Fr as ark_ff::PrimeField>::MODULUS);
    let last: &mut Point<G2> = bytemuck::from_bytes_mut(&mut forged[end - 128..end]);
    *last = from_affine(&(torsion + to_affine::<G2>(last).unwrap()).into_affine());
    assert!(refusal(forged).contains("outside the prime-order subgroup"));
}

#[test]
fn records_must_lead_from_the_generators_to_the_powers() {
    let honest = file(Layout::Unprepared);
    let with_records = |change: &dyn Fn(&mut Vec<history::Record>)| {
        let place = section(&honest, RECORDS);
        let mut records =
            history::read(tacit_core::bytes::Reader::new(&honest[place.clone()])).unwrap();
        change(&mut records);
        let mut bytes = (records.len() as u32).to_le_bytes().to_vec();
        records.iter().for_each(|record| record.write(&mut bytes));
        refusal([&honest[..place.start - 8], &(bytes.len() as u64).to_le_bytes(), &bytes].concat())
    };
    let (g1, g2) = (G1Affine::generator(), G2Affine::generator());
    assert!(with_records(&|records| records.clear()).contains("records no contribution"));
    let beacon = Some(Beacon { value: vec![1], exponent: 10 });
    assert!(
        with_records(&|records| records[0].label.beacon.clone_from(&beacon))
            .contains("records no contribution")
    );
    assert!(
        with_records(&|records| records[0].proofs[1].x_r = G2Affine::zero())
            .contains("at infinity")
    );

    let changes: [&dyn Fn(&mut history::Record); 6] = [
        &|record| record.proofs.swap(0, 1),
        &|record| record.after.in_g1[1] = -g1,
        &|record| record.after.in_g2[0] = -g2,
        &|record| record.after.in_g2[1] = -g2,
        // x·R is right for the step, and s does not show it.
        &|record| {
            let proof = &mut record.proofs[1];
            proof.s[1] = -g1;
            proof.x_r = (to_g2(&proof.hash(history::prefix(1, &first_challenge(4)))) * Fr::from(2))
                .into_affine();
            record.after.in_g1[1] = (g1 + g1).into_affine();
        },
        &|record| {
            record.proofs[1] =
                Knowledge::new(&Fr::from(1), g1, history::prefix(1, &first_challenge(4)));
            record.after.in_g1[1] = g1;
        },
    ];
    for change in changes {
        assert!(
            with_records(&|records| change(&mut records[0]))
                .contains("contribution 1 does not follow")
        );
    }
    let one_more = |records: &mut Vec<history::Record>| {
        let (x, history::Record { after, next_challenge, .. }) = (-Fr::from(1), &records[0]);
        let proofs =
            [0, 1, 2].map(|secret| Knowledge::new(&x, g1, history::prefix(secret, next_challenge)));
        let after = crate::Secrets {
            in_g1: after.in_g1.map(|point| -point),
            in_g2: after.in_g2.map(|point| -point),
        };
        records.push(history::Record {
            after_powers: [0; _],
            after,
            proofs,
            next_challenge: [0; 64],
            label: Label::default(),
        });
    };
    assert!(with_records(&one_more).contains("its τ is not that of its last contribution"));
}

#[test]
fn a_hash_that_is_taken_up_again_is_blake2b() {
    let message = Vec::from_iter((0..=255).cycle().take(896));
    for waiting in [0, 1, 64, 128] {
        let mut state: crate::response::State = [0; _];
        bytemuck::bytes_of_mut(&mut state)[..128].copy_from_slice(&message[..128]);
        state[16..24].copy_from_slice(&crate::response::IV);
        (state[16], state[25]) = (state[16] ^ 0x0101_0040, waiting as u64);
        assert_eq!(
            crate::response::finish(&state, &message[waiting..waiting + 768]),
            crate::hashing::Hasher::default().bytes(&message[..waiting + 768]).finish()
        );
    }
}

#[test]
fn a_malformed_section_is_refused_for_its_cause() {
    let (kernels, honest) = (Kernels::fastest(), file(Layout::Prepared));
    type Change = fn(&mut Vec<u8>);
    let cases: [(u32, Change, &str); 4] = [
        (ALPHA, |body| body.truncate(64), "its sections are not those of power 4"),
        (TAU_IN_G2, |body| body.copy_within(128..256, 0), "first power in G2 is not the generator"),
        (RECORDS, |body| body.push(0), "bytes follow the contributions"),
        // The basis of two points starts at the second.
        (PREPARED + TAU, |body| body[64] ^= 1, "a Lagrange point is not on the curve"),
    ];
    for (id, change, cause) in cases {
        let Range { start, end } = section(&honest, id);
        let mut body = honest[start..end].to_vec();
        change(&mut body);
        let length = (body.len() as u64).to_le_bytes();
        let error =
            Ptau::from_bytes([&honest[..start - 8], &length, &body, &honest[end..]].concat())
                .and_then(|ptau| ptau.basis(kernels, &ptau.powers(kernels, 2)?, Basis::Plain))
                .expect_err(cause);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_file_gives_no_more_powers_than_it_has() {
    let ptau = Ptau::from_bytes(file(Layout::Unprepared)).unwrap();
    let error = ptau.powers(Kernels::fastest(), 32).err().unwrap();
    assert_eq!(error.to_string(), "the ceremony has power 4, and this circuit needs power 5");
}

#[test]
fn a_label_has_each_parameter_once_and_a_beacon_that_can_be_counted() {
    for (parameters, cause) in [
        ([2, 10, 2, 11, 3, 1, 7].as_slice(), "are out of order"),
        (&[3, 1, 7, 2, 10], "are out of order"),
        (&[2, 64, 3, 1, 7], "from 10 to 63, not 64"),
    ] {
        let bytes = [&[1, 0, 0, 0, parameters.len() as u8, 0, 0, 0], parameters].concat();
        let error = Label::read(&mut tacit_core::bytes::Reader::new(&bytes)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
