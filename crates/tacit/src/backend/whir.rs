//! WHIR takes rank-1 rows, in which lookups and memory may read challenges.

use std::sync::OnceLock;

use tacit_circuit::r1cs::{MAX_ROWS, MAX_WIRES};
use tacit_core::{Error, memory};
use tacit_kernels::{Kernels, tasks};
use tacit_whir::{Circuit, Shape};

use super::adapter::{Check, Keyless, Price, Profile};
use super::effort::SAMPLE_BYTES;
use crate::Result;
use crate::statement::{Arithmetization, Instance, Public, Secret};

pub struct Whir {
    kernels: Kernels,
    instance: Instance,
    circuit: OnceLock<Circuit>,
}

impl Whir {
    /// It is made outside the lock, since a thread that waits for its helpers may take up another proof.
    fn circuit(&self) -> Result<&Circuit> {
        if let Some(circuit) = self.circuit.get() {
            return Ok(circuit);
        }
        let circuit =
            Circuit::new(self.instance.r1cs_with_challenges(|_, wires| verifier_bytes(wires))?);
        Ok(self.circuit.get_or_init(|| circuit))
    }
}

impl Keyless for Whir {
    fn prepare(kernels: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        let whir = Self { kernels, instance: instance.clone(), circuit: OnceLock::new() };
        // Lowering gates fills one thread, so it waits to run beside the first witness.
        if !instance.has_gates(Arithmetization::Challenged)? {
            whir.circuit()?;
        }
        Ok(whir)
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
        let wires = |count| self.instance.wires(secret, Arithmetization::Challenged, count);
        let (circuit, wires) = match self.circuit.get() {
            Some(circuit) => (Ok(circuit), wires(Some(circuit.witness_length()))),
            None => tasks::join(|| self.circuit(), || wires(None)),
        };
        let (circuit, (wires, public)) = (circuit?, wires?);
        Ok((tacit_whir::prove(self.kernels, circuit, &wires, context)?, public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        let circuit = self.circuit()?;
        memory::require(verifier_bytes(circuit.witness_length()), "this check")?;
        for Check { public, proof, context } in checks {
            let publics = public.wires(&self.instance)?;
            tacit_whir::verify(self.kernels, circuit, &publics, context, &proof.bytes)
                .map_err(Error::from)?;
        }
        Ok(())
    }
}

fn verifier_bytes(wires: usize) -> u64 {
    40 * wires as u64
}
