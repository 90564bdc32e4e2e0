//! Range proofs: each of some Pedersen commitments holds a value from a minimum up to a width above it.

pub(crate) mod bits;
pub(crate) mod bulletproofs;
pub(crate) mod by_digits;
mod claim;
mod commitments;

use ark_ff::BigInteger;
pub use commitments::{combine, commit};
use tacit_algebra::argument::{Check, Prover, Verifier};
use tacit_algebra::generators::Generators;
use tacit_algebra::group::{Group, Ristretto};
use tacit_algebra::scalars;
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, memory};
use tacit_kernels::Kernels;
use zeroize::Zeroizing;

use crate::RistrettoScalar as Scalar;
use crate::inner_product::Width;
pub(crate) use claim::Protocol;
use claim::coefficients;
pub use claim::{Claim, Method, Opening};

impl Method {
    /// The bits of security. Each of up to 21 short challenges can be guessed in three ways.
    pub fn security_bits(self) -> u32 {
        if self == Self::QesaShort { 121 } else { crate::RISTRETTO_SECURITY_BITS }
    }

    /// The method that a proof names.
    pub fn of(proof: &[u8]) -> Result<Self> {
        let number = tacit_core::file::proof_body(proof, Kind::RangeProof)?.first().copied();
        let mut methods =
            [Self::Digits, Self::Qesa, Self::QesaShort, Self::Bulletproofs].into_iter();
        methods
            .find(|&method| Some(method as u8) == number)
            .ok_or_else(|| Error::rejected("byte 6 names no range proof system"))
    }
}

impl<'a> Claim<'a> {
    /// The proof, for the commitments' openings.
    pub fn prove(&self, kernels: Kernels, openings: &[Opening]) -> Result<Vec<u8>> {
        let (protocol, statement) = self.start();
        memory::require(
            crate::qesa::rows::BYTES_PER_SLOT * protocol.length() as u64,
            "this proof",
        )?;
        let mut digits =
            Zeroizing::new(Vec::with_capacity(openings.len() * protocol.digits().places.len()));
        for (index, &[value, _]) in openings.iter().enumerate() {
            let offset = (value - self.minimum).to_integer();
            let mut room = self.width;
            if room.sub_with_borrow(&offset) {
                return Err(Error::unsatisfied(format!("value {index} is outside the range")));
            }
            digits.extend(protocol.digits().of(offset));
        }
        let random = Hedged::new(&statement, &scalars::to_bytes(openings.as_flattened()))?;
        let generators = Generators::for_prover(kernels, protocol.length());
        let mut prover = Prover::new(&generators, statement, &self.header(), random);
        protocol.prove(&mut prover, &digits, openings);
        Ok(prover.finish())
    }

    /// The check of a proof whose method is the claim's.
    pub fn check(&self, proof: &[u8]) -> Result<Check<Ristretto>> {
        let (protocol, statement) = self.start();
        memory::require(
            crate::qesa::rows::BYTES_PER_SLOT / 2 * protocol.length() as u64,
            "checking this proof",
        )?;
        let messages = proof
            .strip_prefix(&self.header()[..])
            .ok_or_else(|| Error::rejected("the proof is for another system"))?;
        let mut verifier = Verifier::new(statement, messages);
        protocol.verify(&mut verifier)?;
        Ok(verifier.finish()?)
    }

    pub(crate) fn count(&self) -> usize {
        self.commitments.len() / Ristretto::POINT_BYTES
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        [&Kind::RangeProof.header()[..], &[self.method as u8]].concat()
    }

    pub(crate) fn start(&self) -> (Box<dyn Protocol + 'a>, Transcript) {
        let protocol: Box<dyn Protocol> = match self.method {
            Method::Digits => Box::new(by_digits::ByDigits::new(*self)),
            Method::Qesa => Box::new(bits::Bits::new(*self, Width::Full)),
            Method::QesaShort => Box::new(bits::Bits::new(*self, Width::Short)),
            Method::Bulletproofs => Box::new(bulletproofs::Bulletproofs::new(*self)),
        };
        let mut statement = crate::transcript::<Ristretto>("tacit range 1", self.context);
        statement.absorb("method", &[self.method as u8]);
        protocol.absorb_into(&mut statement);
        statement.absorb("minimum", &scalars::to_bytes(&[self.minimum]));
        statement.absorb("width", bytemuck::cast_slice(&self.width.0));
        statement.absorb("commitments", self.commitments);
        (protocol, statement)
    }
}
