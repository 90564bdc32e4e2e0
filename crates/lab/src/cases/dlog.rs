//! Range proofs and shuffles.

use tacit::range::{self, Interval, Opening, Options};
use tacit::shuffle::{self, Ciphertexts, SecretKey};

use super::commands::{Commands, figure, report};
use crate::cases::{Sampler, Samples};
use crate::timed;

/// Values whose digits vary, since a prover's time depends on that.
fn values(bits: u32, count: usize) -> Vec<String> {
    let value = |index: usize| {
        let digits = (0..bits as usize / 4).map(|place| {
            format!("{:x}", (index * 64 + place + 1).wrapping_mul(0x9e37_79b9) >> 13 & 15)
        });
        String::from_iter(["0x".to_owned()].into_iter().chain(digits))
    };
    (0..count).map(value).collect()
}

/// Proving includes the commitments, and verifying includes decoding them.
pub(crate) fn range(
    case: &Sampler,
    system: &str,
    bits: u32,
    count: usize,
) -> tacit::Result<Samples> {
    let interval = Interval::bits(bits)?;
    let options = Options::new().system(system.parse()?);
    let openings = values(bits, count)
        .iter()
        .map(|value| Opening::new(value.parse::<range::Integer>()?))
        .collect::<tacit::Result<Vec<_>>>()?;
    case.sample(|| {
        let (proven, prove_ms) = timed(|| range::prove(&interval, &openings, &options));
        let (proof, commitments) = proven?;
        let (verdict, verify_ms) =
            timed(|| range::verify(&interval, &commitments, &proof, &options));
        verdict.map(|()| {
            vec![
                ("prove_ms", prove_ms),
                ("verify_ms", verify_ms),
                ("proof_bytes", proof.len() as f64),
            ]
        })
    })
}

/// The whole commands for 64-bit values. Each gets a cache of its own if it is to be cold.
pub(crate) fn range_commands(
    case: &Sampler,
    count: usize,
    is_cold: bool,
) -> tacit::Result<Samples> {
    let commands = Commands::new(case.threads, is_cold)?;
    let shared = "--bits 64 --proof proof --public public";
    commands.write("secret", serde_json::json!(values(64, count)).to_string().as_bytes())?;
    let prove = format!("range prove --json --secret secret --openings openings --force {shared}");
    case.sample(|| {
        let (proving, prove_ms) = commands.run(&prove, &[])?;
        let (verifying, verify_ms) = commands.run(&format!("range verify --json {shared}"), &[])?;
        Ok(vec![
            ("prove_ms", prove_ms),
            ("verify_ms", verify_ms),
            ("reported_prove_ms", figure(&report(&proving)?, "prove_ms")?),
            ("reported_verify_ms", figure(&report(&verifying)?, "verify_ms")?),
        ])
    })
}

/// Proving includes the mix itself. Loading is decoding both lists.
pub(crate) fn shuffle(case: &Sampler, count: usize) -> tacit::Result<Samples> {
    let key = SecretKey::generate()?.public_key();
    let input = key.encrypt(&Vec::from_iter((0..count).map(|index| format!("ballot {index}"))))?;
    case.sample(|| {
        let (mixed, prove_ms) = timed(|| key.mix(&input, &shuffle::Options::new()));
        let (output, proof) = mixed?;
        let ([input, output], load_ms) =
            timed(|| [&input, &output].map(|list| Ciphertexts::from_bytes(list.as_bytes())));
        let input = input?;
        let output = output?;
        let (verdict, verify_ms) =
            timed(|| key.verify(&input, &output, &proof, &shuffle::Options::new()));
        verdict.map(|()| {
            vec![
                ("load_ms", load_ms),
                ("prove_ms", prove_ms),
                ("verify_ms", verify_ms),
                ("proof_bytes", proof.len() as f64),
            ]
        })
    })
}
