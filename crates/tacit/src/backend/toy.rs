//! A system that hides nothing: its proof is the witness, under a hash of the claim. With its row in the
//! table and its kind of file, this is all that it takes to be proven, priced, verified and tested.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::element;
use tacit_circuit::r1cs::{ConstraintSystem, circom};
use tacit_core::header::{self, Kind};
use tacit_core::{Error, random, transcript::Transcript};
use tacit_kernels::Kernels;

use super::adapter::{Check, Keyless, Price, Profile};
use crate::Result;
use crate::statement::{Arithmetization, Instance, Public, Secret};

pub struct Toy(Instance, Arc<ConstraintSystem<'static, Fr>>);

impl Toy {
    /// Adds the stream of `salt` to the wires' `bytes`, or takes it away.
    fn mask(&self, salt: &[u8], context: &[u8], bytes: &mut [u8]) -> Result<()> {
        let mut transcript = Transcript::new("toy");
        transcript.absorb("rows", &circom::write_r1cs(&self.1)?);
        transcript.absorb("context", context);
        transcript.absorb("salt", salt);
        let mut stream = vec![0; bytes.len()];
        transcript.fill_challenge("mask", &mut stream);
        bytes.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
        Ok(())
    }
}

impl Keyless for Toy {
    fn prepare(_: Kernels, instance: &Instance, _: Profile) -> Result<Self> {
        Ok(Self(instance.clone(), instance.r1cs(|_, _| 0)?))
    }

    fn price(instance: &Instance, _: Profile) -> Result<Price> {
        let counts = instance.r1cs_counts()?;
        let elements = 2 + instance.element_count() + counts.private_wires;
        Ok(Price::of_rows(counts, header::BYTES + 32 * elements))
    }

    fn least_proof_bytes(instance: &Instance) -> Result<Option<usize>> {
        Ok(instance.length().or(Some(0)))
    }

    fn prove(&self, secret: &Secret, context: &[u8]) -> Result<(Vec<u8>, Public)> {
        let (wires, public) = self.0.wires(secret, Arithmetization::R1cs, None)?;
        self.1.check(&wires)?;
        let mut bytes = Vec::from_iter(wires.iter().copied().flat_map(element::to_be_bytes));
        let salt = random::hedged::<32>(&Transcript::new("toy"), &[&bytes, context].concat())?;
        self.mask(&salt[..], context, &mut bytes)?;
        Ok(([&Kind::ToyProof.header()[..], &salt[..], &bytes].concat(), public))
    }

    fn verify(&self, checks: &[Check<'_>]) -> Result<()> {
        for Check { public, proof, context } in checks {
            let mut body = proof.bytes[header::BYTES..].to_vec();
            if body.len() != 32 * (1 + self.1.wires) {
                return Err(Error::rejected("the proof has another length").into());
            }
            let (salt, bytes) = body.split_at_mut(32);
            self.mask(salt, context, bytes)?;
            let wires = bytes.chunks(32).map(element::from_be_bytes).collect::<Option<Vec<Fr>>>();
            let publics = public.wires(&self.0)?;
            if !wires.is_some_and(|wires| {
                self.1.check(&wires).is_ok() && wires[1..].starts_with(&publics)
            }) {
                return Err(Error::rejected("the proof does not hold").into());
            }
        }
        Ok(())
    }
}
