mod arithmetic;
mod bfv;
mod cheating;
mod completeness;
mod forger;
mod primes;

use tacit_kernels::Kernels;

use crate::modulus::fill_uniform;
use crate::{Claim, Curve, Matrix, Method, Protocol, Relation, Ring, Statement};

const METHODS: [Method; 4] = [
    Method(Curve::Ristretto, Protocol::Fast),
    Method(Curve::Ristretto, Protocol::Paper),
    Method(Curve::Secp256k1, Protocol::Fast),
    Method(Curve::Secp256k1, Protocol::Paper),
];

fn kernels() -> Kernels {
    Kernels::fastest()
}

fn verify(batch: &[(&dyn Relation, &[u8])], context: &[u8]) -> tacit_core::Result<()> {
    let claims = batch.iter().map(|&(statement, proof)| Claim { statement, proof, context });
    crate::verify_all(kernels(), &Vec::from_iter(claims))
}

fn seeded(seed: u64, [least, greatest]: [i64; 2], values: &mut [i64]) {
    let mut stream = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
    fill_uniform(
        values,
        u128::from(greatest.abs_diff(least)) + 1,
        |bytes| stream.fill(bytes),
        |draw| least.wrapping_add(draw as i64),
    );
}

fn uniform(ring: Ring, shape: [usize; 2]) -> Matrix {
    let residues = [0, (ring.modulus() - 1) as u64].map(|value| ring.modulus.centred(value));
    Matrix::build(ring, shape, |row, column, entry| {
        seeded((row << 8 | column) as u64, residues, entry)
    })
}

/// A secret within `bounds`, whose polynomials each start with both ends of their interval.
fn secret(ring: Ring, shape: [usize; 2], bounds: &[[i64; 2]]) -> Matrix {
    Matrix::build(ring, shape, |row, column, entry| {
        let place = row * shape[1] + column;
        seeded(!place as u64, bounds[place], entry);
        entry[..2].copy_from_slice(&bounds[place]);
    })
}

/// The statement with two rows that `s` solves, bounds aside.
fn statement_for(s: &Matrix, bounds: &[[i64; 2]]) -> Statement {
    let a = uniform(s.ring, [2, s.rows]);
    let t = a.times(kernels(), s, 1 << 63);
    Statement::new(a, t, bounds.to_vec()).unwrap()
}
