//! A ceremony whose secrets are printed here, for tests and benchmarks.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::short_weierstrass::Projective;
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use tacit_circuit::r1cs::circom::container;
use tacit_core::Result;
use tacit_core::bytes::Writer;
use tacit_kernels::{Curve, Domain, FixedBase, Kernels, Point, bit_reverse};

use crate::file::{ALPHA, BETA, BETA_IN_G2, PREPARED, RECORDS, TAU, TAU_IN_G2};
use crate::first_challenge::first_challenge;
use crate::history::{Record, prefix};
use crate::record::{Knowledge, Label};
use crate::{G1, G2, Secrets};

/// What a file has beside its powers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Nothing.
    Unprepared,
    /// Their Lagrange bases.
    Prepared,
    /// The bases of a file of the next power, as far as they go.
    Truncated,
}

/// A `.ptau` with one contribution. **Anyone can forge proofs under a key that is made from it.**
pub fn insecure_ptau(kernels: Kernels, power: u32, layout: Layout) -> Result<Vec<u8>> {
    let (count, ceremony_power) = (1usize << power, power + u32::from(layout == Layout::Truncated));
    let secrets @ [tau, alpha, beta] = [5, 7, 11].map(|base| Fr::from(base).pow([1000]));
    let powers = |first, count| {
        Vec::from_iter(std::iter::successors(Some(first), |power| Some(tau * power)).take(count))
    };
    let sections = if layout == Layout::Unprepared { 7 } else { 11 };
    let mut file = container::start("ptau", 1, sections, 1152 * count + 2048)?;
    container::start_section(&mut file, 1, 44);
    file.put_list(&Fq::MODULUS.to_bytes_le());
    file.put(&[power, ceremony_power]);
    let put = |file: &mut Vec<u8>, id: u32, scalars: &[Fr]| match id % PREPARED {
        TAU_IN_G2 | BETA_IN_G2 => put_multiples::<G2>(kernels, file, id, scalars),
        _ => put_multiples::<G1>(kernels, file, id, scalars),
    };
    let lists = [
        (TAU, Fr::ONE, 2 * count),
        (TAU_IN_G2, Fr::ONE, count),
        (ALPHA, alpha, count),
        (BETA, beta, count),
    ];
    lists.iter().for_each(|&(id, first, length)| {
        put(&mut file, id, &powers(first, length - usize::from(id == TAU)))
    });
    put(&mut file, BETA_IN_G2, &[beta]);

    let mut records = 1u32.to_le_bytes().to_vec();
    record(secrets, ceremony_power).write(&mut records);
    container::start_section(&mut file, RECORDS, records.len());
    file.put(&records);

    for (id, first, length) in lists.into_iter().filter(|_| layout != Layout::Unprepared) {
        let mut powers = powers(first, length);
        if id == TAU && layout == Layout::Prepared {
            powers[length - 1] = Fr::ZERO;
        }
        let bases = (0..=length.ilog2()).flat_map(|level| {
            let mut basis = powers[..1 << level].to_vec();
            bit_reverse(&mut basis);
            Domain::new(kernels, basis.len())
                .expect("the field has the domain")
                .interpolate(&mut basis);
            basis
        });
        put(&mut file, PREPARED + id, &Vec::from_iter(bases));
    }
    Ok(file)
}

fn record(secrets: [Fr; 3], ceremony_power: u32) -> Record {
    let (g1, challenge) = (G1Affine::generator(), first_challenge(ceremony_power as usize));
    let in_g2 = [0, 2].map(|secret| (G2Affine::generator() * secrets[secret]).into_affine());
    Record {
        after: Secrets { in_g1: secrets.map(|secret| (g1 * secret).into_affine()), in_g2 },
        proofs: [0, 1, 2]
            .map(|secret| Knowledge::new(&secrets[secret], g1, prefix(secret, &challenge))),
        after_powers: [0; _],
        next_challenge: challenge,
        label: Label { name: "INSECURE: everyone knows these secrets".to_owned(), beacon: None },
    }
}

fn put_multiples<C: Curve<ScalarField = Fr>>(
    kernels: Kernels,
    file: &mut Vec<u8>,
    id: u32,
    scalars: &[Fr],
) {
    container::start_section(file, id, scalars.len() * size_of::<Point<C>>());
    let start = file.len();
    file.resize(start + scalars.len() * size_of::<Point<C>>(), 0);
    FixedBase::new(kernels, Projective::<C>::generator(), scalars.len())
        .mul_vartime(bytemuck::cast_slice_mut(&mut file[start..]), scalars);
}
