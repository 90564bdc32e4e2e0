//! QESA takes the rows that Groth16 would, with no key.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::argument::Batch;
use tacit_circuit::r1cs::ConstraintSystem;
use tacit_core::{Error, memory};
use tacit_dlog::qesa::rows::{self, Claim};
use tacit_kernels::Kernels;

use super::adapter::{Check, Keyless, Price, Profile};
use super::effort::SAMPLE_BYTES;
use crate::Result;
use crate::statement::{Arithmetization, Instance, Public, Secret};

pub struct Qesa {
    kernels: Kernels,
    instance: Instance,
    system: Arc<ConstraintSystem<'static, Fr>>,
}

impl Keyless for Qesa {
    fn prepare(kernels: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        Ok(Self { kernels, instance: instance.clone(), system: instance.r1cs(bytes_for)? })
    }

    fn price(instance: &Instance, _: Profile) -> Result<Price> {
        let counts = instance.r1cs_counts()?;
        let proof_bytes = rows::proof_bytes(counts.private_wires);
        Ok(Price::of_rows(counts, proof_bytes))
    }

    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>> {
        let (rows, wires) = instance.size_by_sample(Arithmetization::R1cs, SAMPLE_BYTES)?;
        Ok(Some(if rows > 0 { rows::proof_bytes(wires / 2) } else { 0 }))
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        let system = &*self.system;
        let (wires, public) =
            self.instance.wires(secret, Arithmetization::R1cs, Some(system.wires))?;
        system.check_shape(&wires)?;
        let claim = Claim { system, publics: &wires[1..=system.publics], context };
        Ok((claim.prove(self.kernels, &wires)?, public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        let system = &*self.system;
        memory::require(bytes_for(system.rows.len(), system.wires), "this check")?;
        let mut batch = Batch::new(self.kernels);
        for Check { public, proof, context } in checks {
            let claim = Claim { system, publics: &public.wires(&self.instance)?, context };
            claim.check(&proof.bytes).and_then(|check| batch.push(check)).map_err(Error::from)?;
        }
        Ok(batch.finish().map_err(Error::from)?)
    }
}

fn bytes_for(rows: usize, wires: usize) -> u64 {
    rows::BYTES_PER_SLOT * rows::layout(wires).length as u64 + 128 * rows as u64
}
