//! Powers of a secret that everyone knows, for timing other provers.

use ark_bn254::{Fq, Fr, G1Projective, G2Projective};
use ark_ec::{PrimeGroup, ScalarMul};
use ark_ff::{BigInteger, Field, PrimeField};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};

/// τ, α and β.
fn secrets() -> [Fr; 3] {
    [5, 7, 11].map(|base| Fr::from(base).pow([1000]))
}

/// `first`·τ^i for so many i.
fn powers(first: Fr, count: usize) -> Vec<Fr> {
    let [tau, ..] = secrets();
    std::iter::successors(Some(first), |power| Some(*power * tau)).take(count).collect()
}

/// Barretenberg's file of 2^18 points.
pub fn reference_string() -> Vec<u8> {
    let points = G1Projective::generator().batch_mul(&powers(Fr::ONE, 1 << 18));
    points
        .iter()
        .flat_map(|point| [point.x, point.y])
        .flat_map(|value| value.into_bigint().to_bytes_be())
        .collect()
}

/// snarkjs's `.ptau` for 2^`power` rows, prepared for phase 2.
pub fn ptau(power: u32) -> Vec<u8> {
    let in_g1 = |scalars: &[Fr]| -> Vec<u8> {
        let points = G1Projective::generator().batch_mul(scalars);
        points
            .iter()
            .flat_map(|point| [point.x, point.y])
            .flat_map(|value| value.0.to_bytes_le())
            .collect()
    };
    let in_g2 = |scalars: &[Fr]| -> Vec<u8> {
        let points = G2Projective::generator().batch_mul(scalars);
        let coordinates =
            points.iter().flat_map(|point| [point.x.c0, point.x.c1, point.y.c0, point.y.c1]);
        coordinates.flat_map(|value| value.0.to_bytes_le()).collect()
    };
    let in_every_basis = |powers: &[Fr]| {
        let sizes = (0..=powers.len().next_power_of_two().ilog2()).map(|level| 1 << level);
        Vec::from_iter(sizes.flat_map(|size| {
            let domain = Radix2EvaluationDomain::<Fr>::new(size).expect("the field has such roots");
            domain.ifft(&powers[..size.min(powers.len())])
        }))
    };
    let ([_, alpha, beta], rows) = (secrets(), 1 << power);
    let [long, short, alphas, betas] =
        [(Fr::ONE, 2 * rows - 1), (Fr::ONE, rows), (alpha, rows), (beta, rows)]
            .map(|(first, count)| powers(first, count));
    let header = [
        &32u32.to_le_bytes()[..],
        &Fq::MODULUS.to_bytes_le(),
        &power.to_le_bytes(),
        &power.to_le_bytes(),
    ];
    let sections = [
        (1u32, header.concat()),
        (2, in_g1(&long)),
        (3, in_g2(&short)),
        (4, in_g1(&alphas)),
        (5, in_g1(&betas)),
        (6, in_g2(&[beta])),
        (7, vec![0; 4]),
        (12, in_g1(&in_every_basis(&long))),
        (13, in_g2(&in_every_basis(&short))),
        (14, in_g1(&in_every_basis(&alphas))),
        (15, in_g1(&in_every_basis(&betas))),
    ];
    let mut file = [*b"ptau", 1u32.to_le_bytes(), (sections.len() as u32).to_le_bytes()].concat();
    for (id, bytes) in sections {
        file.extend([&id.to_le_bytes()[..], &(bytes.len() as u64).to_le_bytes(), &bytes].concat());
    }
    file
}
