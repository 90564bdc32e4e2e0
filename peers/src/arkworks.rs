//! `ark-groth16`, with its assembly and threads, and with its matrices and witness made beforehand.

use std::error::Error;

use ark_bn254::{Bn254, Fr};
use ark_ff::{Field, UniformRand};
use ark_groth16::Groth16;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, R1CS_PREDICATE_LABEL,
    SynthesisError, Variable,
};

use crate::{Samples, sample, timed};

/// A value squared over and over, and then made public, in this many rows.
#[derive(Clone, Copy)]
struct Squares(usize);

impl ConstraintSynthesizer<Fr> for Squares {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let mut value = Fr::from(3);
        let mut wire = system.new_witness_variable(|| Ok(value))?;
        for _ in 1..self.0 {
            value.square_in_place();
            let square = system.new_witness_variable(|| Ok(value))?;
            system.enforce_r1cs_constraint(|| wire.into(), || wire.into(), || square.into())?;
            wire = square;
        }
        let public = system.new_input_variable(|| Ok(value))?;
        system.enforce_r1cs_constraint(|| wire.into(), || Variable::One.into(), || public.into())
    }
}

pub fn chain(runs: usize, rows: usize) -> Result<Samples, Box<dyn Error>> {
    let mut rng = ark_std::test_rng();
    let (key, setup_ms) = timed(|| {
        Groth16::<Bn254>::generate_random_parameters_with_reduction(Squares(rows), &mut rng)
    });
    let key = key?;
    let system = ConstraintSystem::new_ref();
    Squares(rows).generate_constraints(system.clone())?;
    system.finalize();
    let matrices = &system.to_matrices()?[R1CS_PREDICATE_LABEL];
    let publics = system.instance_assignment()?;
    let assignment = [publics.clone(), system.witness_assignment()?].concat();
    let prepared = key.vk.clone().into();

    let mut samples = sample(runs, || {
        let (r, s) = (Fr::rand(&mut rng), Fr::rand(&mut rng));
        let (proof, prove_ms) = timed(|| {
            Groth16::<Bn254>::create_proof_with_reduction_and_matrices(
                &key,
                r,
                s,
                matrices,
                publics.len(),
                rows,
                &assignment,
            )
        });
        let (verdict, verify_ms) =
            timed(|| Groth16::<Bn254>::verify_proof(&prepared, &proof?, &publics[1..]));
        assert_eq!(verdict, Ok(true));
        vec![("prove_ms", prove_ms), ("verify_ms", verify_ms), ("constraints", rows as f64)]
    });
    samples.insert("setup_ms".to_owned(), vec![setup_ms]);
    Ok(samples)
}
