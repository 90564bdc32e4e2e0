//! WHIR takes rank-1 rows, in which lookups and memory may read challenges.

use tacit_circuit::r1cs::{MAX_ROWS, MAX_WIRES};
use tacit_core::{Error, memory};
use tacit_kernels::Kernels;
use tacit_whir::{Circuit, Shape};

use super::adapter::{Check, Keyless, Price, Profile};
use super::effort::SAMPLE_BYTES;
use crate::Result;
use crate::statement::{Arithmetization, Instance, Public, Secret};

pub struct Whir {
    kernels: Kernels,
    instance: Instance,
    circuit: Circuit,
}

impl Keyless for Whir {
    fn prepare(kernels: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        let system = instance.r1cs_with_challenges(|_, wires| verifier_bytes(wires))?;
        Ok(Self { kernels, instance: instance.clone(), circuit: Circuit::new(system) })
    }

    fn price(instance: &Instance, _: Profile) -> Result<Price> {
        let (counts, second) = instance.counts_with_challenges()?;
        let shape = Shape::new(counts.rows, [counts.private_wires - second, second]);
        Ok(Price::of_rows(counts, shape.most_proof_bytes()))
    }

    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>> {
        let (rows, wires) = instance.size_by_sample(Arithmetization::R1cs, SAMPLE_BYTES)?;
        // Half of a proof's positions would have to repeat for it to be this short.
        let shape = Shape::new(MAX_ROWS.min(rows / 2), [MAX_WIRES.min(wires / 2), 0]);
        Ok(Some(if rows > 0 { shape.most_proof_bytes() / 2 } else { 0 }))
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        let count = Some(self.circuit.witness_length());
        let (wires, public) = self.instance.wires(secret, Arithmetization::Challenged, count)?;
        Ok((tacit_whir::prove(self.kernels, &self.circuit, &wires, context)?, public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        memory::require(verifier_bytes(self.circuit.witness_length()), "this check")?;
        for Check { public, proof, context } in checks {
            let publics = public.wires(&self.instance)?;
            tacit_whir::verify(self.kernels, &self.circuit, &publics, context, &proof.bytes)
                .map_err(Error::from)?;
        }
        Ok(())
    }
}

fn verifier_bytes(wires: usize) -> u64 {
    40 * wires as u64
}
