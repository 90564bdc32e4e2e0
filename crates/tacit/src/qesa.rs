//! Statements as QESA sees them: the rows that Groth16 would take, with no key.

use ark_bn254::Fr;
use tacit_algebra::argument::Rejection;
use tacit_core::{Error, memory};
use tacit_dlog::qesa::rows::{self, Claim};

use crate::machine::chosen_kernels;
use crate::{Cost, Options, Proof, Public, Result, Secret, Statement, System, lowering};

pub fn prove(statement: &Statement, secret: &Secret, options: &Options) -> Result<(Proof, Public)> {
    options.check_for(System::Qesa)?;
    lowering::with_system(&statement.sized_for(secret)?, bytes_for, |system| {
        let (wires, public) =
            lowering::witness(statement, secret, lowering::Form::Rows, Some(system.wires))?;
        system.check_shape(&wires)?;
        let claim = Claim {
            system,
            publics: &wires[1..=system.publics],
            context: options.context.bytes()?,
        };
        Ok((Proof::from_bytes(claim.prove(chosen_kernels()?, &wires)?)?, public))
    })
}

/// Checks proofs of one statement, whose length is known, as one sum.
pub fn verify(statement: &Statement, batch: &[(&Public, &Proof)], options: &Options) -> Result<()> {
    options.check_for(System::Qesa)?;
    let checks = lowering::with_system(statement, bytes_for, |system| {
        let kept_for_each = 64 * (batch.len() * system.wires) as u64;
        memory::require(bytes_for(system.rows.len(), system.wires) + kept_for_each, "this check")?;
        let check = |(public, proof): &(&Public, &Proof)| {
            let publics: Vec<Fr> =
                public.to_elements(statement)?.into_iter().map(|element| element.0).collect();
            if publics.len() != system.publics {
                let (found, expected) = (publics.len(), system.publics);
                return Err(Error::from(Rejection::PublicCount { found, expected }).into());
            }
            Ok(Claim { system, publics: &publics, context: options.context.bytes()? }
                .check(proof.as_bytes())
                .map_err(Error::from)?)
        };
        batch.iter().map(check).collect::<Result<Vec<_>>>()
    })?;
    Ok(tacit_algebra::argument::check_all(chosen_kernels()?, checks).map_err(Error::from)?)
}

pub fn cost(statement: &Statement, options: &Options) -> Result<Cost> {
    options.check_for(System::Qesa)?;
    let (system, count) = lowering::count(statement)?;
    let cost = lowering::groth16_cost(statement, &system, count);
    let proof_bytes = rows::proof_bytes(cost.witness_values);
    Ok(Cost {
        system: System::Qesa,
        proof_bytes,
        security_bits: rows::SECURITY_BITS,
        trusted_setup: false,
        ..cost
    })
}

fn bytes_for(rows: usize, wires: usize) -> u64 {
    rows::BYTES_PER_SLOT * rows::layout(wires).length as u64 + 128 * rows as u64
}
