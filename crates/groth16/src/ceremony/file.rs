//! Writes a `.zkey`, with its sections in snarkjs's order for that step.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInt, BigInteger, Field, PrimeField};
use bytemuck::Pod;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_circuit::r1cs::circom::container::{self, Container};
use tacit_core::bytes::Writer;
use tacit_core::{Result, progress};
use tacit_kernels::{KernelField, Kernels, Point, from_affine};
use tacit_ptau::Powers;
use tacit_ptau::hashing::Hash;
use tracing::info_span;

use super::initial::Initial;
use super::records::Records;
use crate::ProvingKey;
use crate::points::G1;

const GROTH16: u32 = 1;
const ENTRY_BYTES: usize = 44;
/// Room for the header, a record and the sections' own headers.
const SHORT_BYTES: usize = 4096;
/// Progress is reported, and a mapped key's pages are released, after this many bytes.
const BYTES_PER_STEP: usize = 1 << 22;

pub fn first(
    system: &ConstraintSystem<'_, Fr>,
    powers: &Powers,
    initial: Initial,
    hash: &Hash,
) -> Result<Vec<u8>> {
    let (rows, lists) = (&system.rows, initial.lists());
    let entries = system.publics
        + 1
        + (0..rows.len())
            .map(|row| rows.row(row))
            .map(|[a, b, _]| a.len() + b.len())
            .sum::<usize>();
    let points = size_of::<Point<G1>>() * (5 * system.wires + initial.quotient.len());
    let mut file = container::start("zkey", 1, 10, ENTRY_BYTES * entries + points + SHORT_BYTES)?;
    let ([_, alpha, beta], [_, beta_g2]) = (powers.secrets.in_g1, powers.secrets.in_g2);
    let counts = [system.wires, system.publics, initial.quotient.len()];
    put_header(
        &mut file,
        counts,
        (alpha, beta, beta_g2),
        (G1Affine::generator(), G2Affine::generator()),
    );

    container::start_section(&mut file, 4, 4 + ENTRY_BYTES * entries);
    file.put_count(entries);
    // Each coefficient is in Montgomery form twice over.
    let stored = |coefficient: &Fr| (Fr::radix() * coefficient).to_raw();
    let coefficients = Vec::from_iter(rows.coefficients.iter().map(stored));
    let mut put_entry = |place: [usize; 3], coefficient: &[[u8; 8]; 4]| {
        file.put(&place.map(|number| number as u32));
        file.put(coefficient);
    };
    for row in 0..rows.len() {
        for (matrix, terms) in rows.row(row)[..2].iter().enumerate() {
            terms.iter().for_each(|term| {
                put_entry(
                    [matrix, row, term.wire as usize],
                    &coefficients[term.coefficient as usize],
                )
            });
        }
    }
    (0..=system.publics)
        .for_each(|wire| put_entry([0, rows.len() + wire, wire], &stored(&Fr::ONE)));

    for (id, points) in
        [(3, &*lists.ic), (9, &initial.quotient), (8, lists.private), (5, lists.a), (6, lists.b_g1)]
    {
        put_section(&mut file, id, points);
    }
    put_section(&mut file, 7, lists.b_g2);
    put_section(&mut file, 10, &[&hash[..], &0u32.to_le_bytes()].concat());
    Ok(file)
}

/// `key` with this `delta`, and with its points for the private wires and the quotient times `factor`.
pub fn next(
    kernels: Kernels,
    key: &ProvingKey,
    delta: (G1Affine, G2Affine),
    factor: &BigInt<4>,
    records: &Records,
) -> Result<Vec<u8>> {
    let _phase = info_span!("contribution").entered();
    let (old, own, queries) =
        (Container::read(key.as_bytes(), "zkey", 1)?, key.verifying_key(), key.queries());
    let mut file = container::start("zkey", 1, 10, key.as_bytes().len() + SHORT_BYTES)?;
    let counts = [key.head.wires, own.publics(), queries.quotient.len()];
    put_header(&mut file, counts, (own.alpha, key.head.beta_g1, own.beta), delta);
    progress::expect(size_of_val(queries.private) + size_of_val(queries.quotient));
    for id in 3..=9 {
        let mut section = old.section(id, "a list")?;
        container::start_section(&mut file, id, section.remaining());
        for piece in section.items::<u8>(section.remaining(), "a list")?.chunks(BYTES_PER_STEP) {
            if id < 8 {
                file.put(piece);
            } else {
                let points: &[Point<G1>] = bytemuck::cast_slice(piece);
                file.put(&kernels.short_sums_vartime::<G1>(points.len(), 1, |place, _| {
                    (&points[place], *factor)
                }));
                progress::advance(piece.len());
            }
            key.file.release(piece);
        }
    }
    put_section(&mut file, 10, &records.to_bytes());
    Ok(file)
}

/// The `counts` are of the wires, the public values and the domain.
fn put_header(
    file: &mut Vec<u8>,
    counts: [usize; 3],
    (alpha, beta, beta_g2): (G1Affine, G1Affine, G2Affine),
    delta: (G1Affine, G2Affine),
) {
    let mut header = Vec::new();
    [Fq::MODULUS, Fr::MODULUS].iter().for_each(|modulus| header.put_list(&modulus.to_bytes_le()));
    counts.into_iter().for_each(|count| header.put_count(count));
    header.put(&[alpha, beta].each_ref().map(from_affine));
    header.put(&[beta_g2, G2Affine::generator()].each_ref().map(from_affine));
    header.put(&[from_affine(&delta.0)]);
    header.put(&[from_affine(&delta.1)]);
    put_section(file, 1, &[GROTH16]);
    put_section(file, 2, &header);
}

fn put_section<T: Pod>(file: &mut Vec<u8>, id: u32, items: &[T]) {
    container::start_section(file, id, size_of_val(items));
    file.put(items);
}
