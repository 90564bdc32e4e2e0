//! A client proves that its BFV ciphertext is well formed, before a server computes on it.
//!
//! With the key (p0, p1) = (e − a·s, a), a ciphertext is (p0·u + e0 + Δ·m, p1·u + e1). That is A·S for
//! S = (u, e0, e1, m), so the claim is that u is ternary, the errors are small and m is a plaintext.

use std::time::Instant;

use tacit::lattice::{Matrix, Options, Statement};

const DEGREE: usize = 2048;
/// The largest prime of 54 bits that is 1 modulo twice the degree.
const MODULUS: u64 = (1 << 54) - 77_823;
const PLAINTEXT_MODULUS: u64 = 65_537;
/// Errors are differences of two counts of this many bits, for a deviation of 3.2.
const ERROR_BOUND: i64 = 21;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn random<T>(map: impl Fn(u64, u64) -> T) -> Outcome<Vec<T>> {
    (0..DEGREE).map(|_| Ok(map(getrandom::u64()?, getrandom::u64()?))).collect()
}

fn ternary() -> Outcome<Vec<i64>> {
    random(|word, _| (word % 3) as i64 - 1)
}

fn error() -> Outcome<Vec<i64>> {
    let count = |word: u64| i64::from((word >> (64 - ERROR_BOUND)).count_ones());
    random(|first, second| count(first) - count(second))
}

fn constant(value: u64) -> Vec<u64> {
    [vec![value], vec![0; DEGREE - 1]].concat()
}

fn matrix(rows: usize, entries: &[Vec<u64>]) -> tacit::Result<Matrix> {
    Matrix::new(DEGREE, MODULUS.into(), [rows, entries.len() / rows], &entries.concat())
}

fn main() -> Outcome<()> {
    let s = ternary()?;
    let p1 = random(|high, low| {
        ((u128::from(high) << 64 | u128::from(low)) % u128::from(MODULUS)) as u64
    })?;
    let minus_s = Vec::from_iter(s.iter().map(|value| -value));
    let p0 =
        matrix(1, &[p1.clone(), constant(1)])?.times(&[minus_s, error()?].concat())?.coefficients();
    let scale = MODULUS / PLAINTEXT_MODULUS;
    let a = matrix(
        2,
        &[p0, constant(1), constant(0), constant(scale), p1, constant(0), constant(1), constant(0)],
    )?;
    let (errors, options) = (-ERROR_BOUND..=ERROR_BOUND, Options::new().context(b"query 7"));
    let bounds = [-1..=1, errors.clone(), errors, 0..=PLAINTEXT_MODULUS as i64 - 1];

    // The client.
    let message = random(|word, _| (word % PLAINTEXT_MODULUS) as i64)?;
    let secret = [ternary()?, error()?, error()?, message.clone()].concat();
    let start = Instant::now();
    let ciphertext = a.times(&secret)?;
    let proof = Statement::new(&a, &ciphertext, &bounds)?.prove(&secret, &options)?;
    println!("proved in {:.0?}, in {} bytes", start.elapsed(), proof.len());

    // The server makes the statement itself, from the key and what it received.
    let start = Instant::now();
    Statement::new(&a, &ciphertext, &bounds)?.verify(&proof, &options)?;
    println!("verified in {:.0?}", start.elapsed());

    // The key's owner rounds c0 + c1·s.
    let halves = Vec::from_iter(ciphertext.coefficients().chunks(DEGREE).map(<[u64]>::to_vec));
    let one = constant(1).into_iter().map(|value| value as i64);
    let noisy = matrix(1, &halves)?.times(&Vec::from_iter(one.chain(s)))?.coefficients();
    assert!(
        noisy
            .iter()
            .map(|value| ((value + scale / 2) / scale % PLAINTEXT_MODULUS) as i64)
            .eq(message)
    );
    println!("decrypted {DEGREE} values");
    Ok(())
}
