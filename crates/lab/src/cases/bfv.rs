//! Proofs about BFV ciphertexts, at SEAL's default parameters.

use tacit::lattice::Options;
use tacit::lattice::bfv::{MessageRange, Parameters, PublicKey};

use crate::cases::{Sampler, Samples};
use crate::phases::Phases;
use crate::timed;

const PLAIN_MODULUS: u64 = 65_537;

/// SEAL's primes for 128 bits. Each is 2^bits − 2d·steps + 1.
fn default_primes(degree: usize) -> Vec<u64> {
    let primes: &[(u32, u64)] = match degree {
        4096 => &[(36, 9), (36, 30), (37, 16)],
        8192 => &[(43, 10), (43, 14), (44, 1), (44, 37), (44, 81)],
        16384 => &[
            (48, 5),
            (48, 12),
            (48, 32),
            (49, 19),
            (49, 22),
            (49, 35),
            (49, 44),
            (49, 47),
            (49, 55),
        ],
        _ => &[
            (55, 23),
            (55, 65),
            (55, 67),
            (55, 70),
            (55, 86),
            (55, 91),
            (55, 97),
            (55, 130),
            (55, 137),
            (55, 200),
            (55, 205),
            (55, 211),
            (55, 233),
            (55, 235),
            (55, 272),
            (56, 9),
        ],
    };
    primes.iter().map(|&(bits, steps)| (1 << bits) - 2 * degree as u64 * steps + 1).collect()
}

/// Any residues do for a key and a message, since neither steers the work. Proving includes the encryption.
pub(crate) fn prove(case: &Sampler, degree: usize) -> tacit::Result<Samples> {
    let all = default_primes(degree);
    let (primes, special) = all.split_at(all.len() - 1);
    let mut words = vec![0u64; (2 * primes.len() + 1) * degree];
    blake3::Hasher::new().finalize_xof().fill(bytemuck::cast_slice_mut(&mut words));
    let (message, words) = words.split_at(degree);
    let centred = |word: &u64| (word % PLAIN_MODULUS) as i64 - PLAIN_MODULUS as i64 / 2;
    let message = [Vec::from_iter(message.iter().map(centred))];
    let residues =
        words.iter().enumerate().map(|(place, word)| word % primes[place / degree % primes.len()]);
    let parameters = Parameters::new(degree, primes, special, PLAIN_MODULUS)?;
    let key = PublicKey::new(&parameters, &Vec::from_iter(residues))?;
    let (range, options, phases) = (MessageRange::default(), Options::new(), Phases::follow());
    case.sample(|| {
        let (encrypted, prove_ms) = timed(|| key.encrypt(&message, &range, &options));
        let (ciphertexts, proof) = encrypted?;
        let proving = phases.figures("prove");
        let (verdict, verify_ms) = timed(|| key.verify(&ciphertexts, &proof, &range, &options));
        let totals =
            [("prove_ms", prove_ms), ("verify_ms", verify_ms), ("proof_bytes", proof.len() as f64)];
        let totals = totals.map(|(name, value)| (name.to_owned(), value)).to_vec();
        verdict.map(|()| [totals, proving, phases.figures("verify")].concat())
    })
}
