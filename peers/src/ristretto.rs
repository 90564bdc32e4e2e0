//! Range proofs of 64-bit values, and the MSM that serves as a unit. Generators are made beforehand.

use std::error::Error;

use ark_std::rand::RngCore;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::{Samples, sample, timed};

const BITS: usize = 64;

fn random_bytes(count: usize) -> Vec<[u8; 64]> {
    let (mut rng, mut strings) = (ark_std::test_rng(), vec![[0; 64]; count]);
    strings.iter_mut().for_each(|string| rng.fill_bytes(string));
    strings
}

fn value(bytes: &[u8; 64]) -> u64 {
    u64::from_le_bytes(bytes.as_chunks().0[0])
}

pub fn msm(runs: usize, count: usize) -> Samples {
    let bytes = random_bytes(count);
    let points = Vec::from_iter(bytes.iter().map(RistrettoPoint::from_uniform_bytes));
    let scalars = Vec::from_iter(bytes.iter().map(Scalar::from_bytes_mod_order_wide));
    sample(runs, || {
        vec![(
            "run_ms",
            timed(|| {
                std::hint::black_box(RistrettoPoint::vartime_multiscalar_mul(&scalars, &points))
            })
            .1,
        )]
    })
}

pub fn bulletproofs(runs: usize, count: usize) -> Samples {
    use bulletproofs::{BulletproofGens, PedersenGens, RangeProof};
    let generators = BulletproofGens::new(BITS, count);
    let bases = PedersenGens::default();
    let bytes = random_bytes(count);
    let (values, blindings): (Vec<_>, Vec<_>) =
        bytes.iter().map(|bytes| (value(bytes), Scalar::from_bytes_mod_order_wide(bytes))).unzip();
    let transcript = || merlin::Transcript::new(b"benchmark");
    sample(runs, || {
        let (proven, prove_ms) = timed(|| {
            RangeProof::prove_multiple(
                &generators,
                &bases,
                &mut transcript(),
                &values,
                &blindings,
                BITS,
            )
        });
        let (proof, commitments) = proven.expect("the values are in range");
        let (verdict, verify_ms) = timed(|| {
            proof.verify_multiple(&generators, &bases, &mut transcript(), &commitments, BITS)
        });
        verdict.expect("it accepts its own proof");
        vec![
            ("prove_ms", prove_ms),
            ("verify_ms", verify_ms),
            ("proof_bytes", proof.to_bytes().len() as f64),
        ]
    })
}

/// Its commitments are made and decoded beforehand, which ours are not.
pub fn bulletproofs_plus(runs: usize, count: usize) -> Result<Samples, Box<dyn Error>> {
    use curve25519_dalek_5::Scalar;
    use tari_bulletproofs_plus::commitment_opening::CommitmentOpening;
    use tari_bulletproofs_plus::generators::pedersen_gens::ExtensionDegree;
    use tari_bulletproofs_plus::range_parameters::RangeParameters;
    use tari_bulletproofs_plus::range_proof::VerifyAction;
    use tari_bulletproofs_plus::range_statement::RangeStatement;
    use tari_bulletproofs_plus::range_witness::RangeWitness;
    use tari_bulletproofs_plus::ristretto::{
        RistrettoRangeProof, create_pedersen_gens_with_extension_degree,
    };

    let text = |error: tari_bulletproofs_plus::errors::ProofError| error.to_string();
    let parameters = RangeParameters::init(
        BITS,
        count,
        create_pedersen_gens_with_extension_degree(ExtensionDegree::DefaultPedersen),
    )
    .map_err(text)?;
    let openings = Vec::from_iter(
        random_bytes(count)
            .iter()
            .map(|bytes| (value(bytes), Scalar::from_bytes_mod_order_wide(bytes))),
    );
    let commitments = openings
        .iter()
        .map(|&(value, blinding)| parameters.pc_gens().commit(&value.into(), &[blinding]))
        .collect::<Result<_, _>>()
        .map_err(text)?;
    let witness = RangeWitness::init(
        openings
            .iter()
            .map(|&(value, blinding)| CommitmentOpening::new(value, vec![blinding]))
            .collect(),
    )
    .map_err(text)?;
    let statement =
        [RangeStatement::init(parameters, commitments, vec![None; count], None).map_err(text)?];
    let transcript = || tari_bulletproofs_plus::Transcript::new(b"benchmark");
    Ok(sample(runs, || {
        let (proof, prove_ms) =
            timed(|| RistrettoRangeProof::prove(&mut transcript(), &statement[0], &witness));
        let proof = [proof.expect("the values are in range")];
        let (verdict, verify_ms) = timed(|| {
            RistrettoRangeProof::verify_batch(
                &mut [transcript()],
                &statement,
                &proof,
                VerifyAction::VerifyOnly,
            )
        });
        verdict.expect("it accepts its own proof");
        vec![
            ("prove_ms", prove_ms),
            ("verify_ms", verify_ms),
            ("proof_bytes", proof[0].to_bytes().len() as f64),
        ]
    }))
}
