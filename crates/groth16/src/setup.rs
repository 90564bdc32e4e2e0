//! A setup by one party, who could forge proofs if it kept the secrets.

use ark_bn254::{Fr, G1Projective, G2Projective};
use ark_ec::{CurveGroup, PrimeGroup};
use ark_ff::{AdditiveGroup, Field, PrimeField, Zero};
use rayon::prelude::*;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::transcript::Transcript;
use tacit_core::{Result, memory, progress, random};
use tacit_kernels::{
    Curve, Domain, FixedBase, KernelField, Kernels, SecretBuffer, from_affine, to_affine,
};
use tracing::info_span;
use zeroize::Zeroizing;

use crate::points::{G1, G2};
use crate::proving_key::{Head, query_bytes};
use crate::{Origin, ProvingKey, VerifyingKey, domain_size};

const SCALARS_PER_TASK: usize = 1 << 12;
/// A public value's point is held in several forms, JSON among them.
const BYTES_PER_PUBLIC: u64 = 1000;
/// Progress is reported after this many points.
const POINTS_PER_STEP: usize = 1 << 18;

/// About the bytes that a setup needs beside its rows, the key's points included.
pub fn estimate(rows: usize, wires: usize, publics: usize) -> u64 {
    let domain = domain_size(rows, publics);
    let points: u64 = query_bytes(wires, publics, domain).iter().map(|&bytes| bytes as u64).sum();
    points + 32 * (3 * wires + domain) as u64 + BYTES_PER_PUBLIC * publics as u64
}

/// Makes a key for `system`, which records `description`, and wipes the secrets.
pub fn setup(
    kernels: Kernels,
    system: &ConstraintSystem<'_, Fr>,
    description: Vec<u8>,
) -> Result<ProvingKey> {
    let (rows, wires, publics) = (&system.rows, system.wires, system.publics);
    let domain = domain_size(rows.len(), publics);
    memory::require(
        estimate(rows.len(), wires, publics) + 8 * rows.terms.len() as u64,
        "this setup",
    )?;
    let secrets = draw_secrets(domain, &description)?;
    let [tau, alpha, beta, gamma, delta] = &*secrets;

    let phase = info_span!("polynomials").entered();
    let half_step =
        Domain::<Fr>::half_step(domain).expect("the limits keep the domain within the field");
    let lagrange = lagrange_at(*tau, Fr::ONE, half_step.square(), domain, domain, Fr::ONE);
    let (mut a, (b, mut combined)) = rayon::join(
        || column_sums(system, 0, &lagrange),
        || rayon::join(|| column_sums(system, 1, &lagrange), || column_sums(system, 2, &lagrange)),
    );
    a.iter_mut()
        .zip(&lagrange[rows.len()..=rows.len() + publics])
        .for_each(|(sum, extra_row)| *sum += extra_row);
    drop(lagrange);
    let divisors = Zeroizing::new([gamma.invert_vartime(), delta.invert_vartime()]);
    (&mut combined[..], &a[..], &b[..])
        .into_par_iter()
        .with_min_len(SCALARS_PER_TASK)
        .enumerate()
        .for_each(|(wire, (c, a, b))| {
            *c = (*beta * a + *alpha * b + *c) * divisors[usize::from(wire > publics)];
        });
    // The odd points of the double domain: a·b − c vanishes on the even ones.
    let quotient =
        lagrange_at(*tau, half_step, half_step.square(), domain, 2 * domain, divisors[1]);
    drop(phase);

    let _phase = info_span!("points").entered();
    progress::expect(4 * wires + domain);
    let (g1, g2) = (G1Projective::generator(), G2Projective::generator());
    let (g1_table, g2_table) = rayon::join(
        || FixedBase::<G1>::new(kernels, g1, 3 * wires + domain),
        || FixedBase::<G2>::new(kernels, g2, wires),
    );
    let mut ic = vec![from_affine(&g1.into_affine()); publics + 1];
    multiply(&g1_table, bytemuck::cast_slice_mut(&mut ic), &combined[..=publics]);
    let ic = ic
        .iter()
        .map(|point| to_affine::<G1>(point).expect("the kernel's points are reduced"))
        .collect();
    let [beta_g2, gamma, delta_g2] = [beta, gamma, delta].map(|secret| (g2 * secret).into_affine());
    let [alpha, beta_g1, delta_g1] = [alpha, beta, delta].map(|secret| (g1 * secret).into_affine());
    let verifying_key = VerifyingKey { alpha, beta: beta_g2, gamma, delta: delta_g2, ic };

    let head = Head {
        description,
        origin: Origin::OneParty,
        verifying_key,
        beta_g1,
        delta_g1,
        wires,
        scopes: (*system.scopes).clone(),
    };
    ProvingKey::assemble(&head, rows, domain, |[a_points, b_g1, b_g2, private, quotient_points]| {
        multiply(&g2_table, b_g2, &b);
        for (points, scalars) in [
            (a_points, &a[..]),
            (b_g1, &b),
            (private, &combined[publics + 1..]),
            (quotient_points, &quotient),
        ] {
            multiply(&g1_table, points, scalars);
        }
    })
}

/// τ, α, β, γ and δ: none zero, and τ outside the double domain.
fn draw_secrets(domain: usize, description: &[u8]) -> Result<Zeroizing<[Fr; 5]>> {
    loop {
        let bytes =
            random::hedged::<{ 5 * 64 }>(&Transcript::new("tacit groth16 setup 1"), description)?;
        let secrets = Zeroizing::new(std::array::from_fn(|index| {
            Fr::from_le_bytes_mod_order(&bytes[64 * index..][..64])
        }));
        if !secrets.iter().any(Fr::is_zero) && secrets[0].pow([2 * domain as u64]) != Fr::ONE {
            return Ok(secrets);
        }
    }
}

/// `factor` times the Lagrange polynomials of the roots of unity of `order`, at τ, for the `count`
/// roots x = first·stepⁱ. Each is x·(τ^order − 1) / (order·(τ − x)).
fn lagrange_at(
    tau: Fr,
    first: Fr,
    step: Fr,
    count: usize,
    order: usize,
    factor: Fr,
) -> SecretBuffer<Fr> {
    let factor = factor * (tau.pow([order as u64]) - Fr::ONE) / Fr::from(order as u64);
    let mut values = SecretBuffer::filled(count, Fr::ZERO);
    let inverse_step = step.invert_vartime();
    values.par_chunks_mut(SCALARS_PER_TASK).enumerate().for_each(|(task, values)| {
        // x / (τ − x) is the inverse of τ/x − 1, and one inversion serves all.
        let start = tau * (first * step.pow([(task * SCALARS_PER_TASK) as u64])).invert_vartime();
        let ratios = std::iter::successors(Some(start), |ratio| Some(*ratio * inverse_step));
        let mut denominators = Zeroizing::new(Vec::with_capacity(values.len()));
        denominators.extend(ratios.take(values.len()).map(|ratio| ratio - Fr::ONE));
        let product = values.iter_mut().zip(denominators.iter()).fold(
            Fr::ONE,
            |product, (value, denominator)| {
                *value = product;
                product * denominator
            },
        );
        values.iter_mut().zip(denominators.iter()).rfold(
            product.invert_vartime() * factor,
            |inverse, (value, denominator)| {
                *value *= inverse;
                inverse * denominator
            },
        );
    });
    values
}

/// Each wire's polynomial in one of the three matrices, at τ.
pub(crate) fn column_sums(
    system: &ConstraintSystem<'_, Fr>,
    side: usize,
    lagrange: &[Fr],
) -> SecretBuffer<Fr> {
    let mut sums = SecretBuffer::filled(system.wires, Fr::ZERO);
    let minus_one = -Fr::ONE;
    for (row, weight) in lagrange[..system.rows.len()].iter().enumerate() {
        for term in system.rows.row(row)[side] {
            sums[term.wire as usize] += match system.rows.coefficient(term) {
                coefficient if coefficient == Fr::ONE => *weight,
                coefficient if coefficient == minus_one => -*weight,
                coefficient => coefficient * weight,
            };
        }
    }
    sums
}

fn multiply<C: Curve<ScalarField = Fr>>(table: &FixedBase<C>, points: &mut [u8], scalars: &[Fr]) {
    for (points, scalars) in bytemuck::cast_slice_mut(points)
        .chunks_mut(POINTS_PER_STEP)
        .zip(scalars.chunks(POINTS_PER_STEP))
    {
        table.mul_vartime(points, scalars);
        progress::advance(scalars.len());
    }
}
