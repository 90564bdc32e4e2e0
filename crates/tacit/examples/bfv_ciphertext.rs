//! A client proves that its BFV ciphertext holds bits, on the plain coefficients that any library can give and take.
//!
//! The key's owner is played by a few lines here. With SEAL, `bfv::PublicKey::from_seal` reads its file.

use std::time::Instant;

use tacit::lattice::bfv::{MessageRange, Parameters, PublicKey};
use tacit::lattice::{Matrix, Options};

const DEGREE: usize = 4096;
const PRIMES: [u64; 2] = [68_719_403_009, 68_719_230_977];
const PLAIN_MODULUS: u64 = 65_537;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn random<T>(map: impl Fn(u64) -> T) -> Outcome<Vec<T>> {
    (0..DEGREE).map(|_| Ok(map(getrandom::u64()?))).collect()
}

fn one<T: Clone + From<u8>>() -> Vec<T> {
    [vec![1.into()], vec![0.into(); DEGREE - 1]].concat()
}

/// The secret's first polynomial times x, plus its second times y, where `pair` has the residues of x and then of y.
fn combine(pair: &[u64], secret: [&[i64]; 2]) -> tacit::Result<Vec<u64>> {
    Ok(Matrix::with_primes(DEGREE, &PRIMES, [1, 2], pair)?.times(&secret.concat())?.coefficients())
}

fn main() -> Outcome<()> {
    // The owner's key is (e − a·s, a).
    let s = random(|word| (word % 3) as i64 - 1)?;
    let count = |word: u64| i64::from((word % (1 << 21)).count_ones());
    let e = random(|word| count(word) - count(word >> 32))?;
    let a = [random(|word| word % PRIMES[0])?, random(|word| word % PRIMES[1])?].concat();
    let minus_s = Vec::from_iter(s.iter().map(|value| -value));
    let p0 = combine(&[a.clone(), one(), one()].concat(), [&minus_s, &e])?;
    let parameters = Parameters::new(DEGREE, &PRIMES, &[], PLAIN_MODULUS)?;
    let key = PublicKey::new(&parameters, &[p0, a].concat())?;
    let (range, options) = (MessageRange::new(0..=1), Options::new().context(b"alice"));

    // The client.
    let (message, start) = (random(|word| (word % 2) as i64)?, Instant::now());
    let (ciphertexts, proof) = key.encrypt(&[&message], &range, &options)?;
    let sent = ciphertexts[0].residues();
    println!("proved in {:.0?}, in {} bytes", start.elapsed(), proof.len());

    // The server names the range itself.
    let start = Instant::now();
    key.verify(&[key.ciphertext(sent)?], &proof, &range, &options)?;
    let budget = parameters.noise_budget(&range)?;
    println!("verified in {:.0?}, with {budget} bits of noise budget", start.elapsed());

    // The owner rounds t·(c0 + c1·s)/Q. The Chinese remainder theorem joins the residues.
    let noisy = combine(sent, [&one(), &s])?;
    let [p, q] = PRIMES.map(u128::from);
    let power = |base, exponent: u128| {
        (0..64).rev().fold(1, |power, bit| {
            power * power % q * if exponent >> bit & 1 == 1 { base } else { 1 } % q
        })
    };
    let (inverse, t) = (power(p, q - 2), u128::from(PLAIN_MODULUS));
    let decrypted = noisy[..DEGREE].iter().zip(&noisy[DEGREE..]).map(|(&low, &high)| {
        let (low, high) = (u128::from(low), u128::from(high));
        let whole = low + p * ((high + q - low % q) * inverse % q);
        ((whole * t + p * q / 2) / (p * q) % t) as i64
    });
    assert!(decrypted.eq(message));
    println!("decrypted {DEGREE} bits");
    Ok(())
}
