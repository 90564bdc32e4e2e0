//! Proofs as files: the header, a byte for the curve, one for the protocol, and the messages.

use tacit_algebra::argument::{Batch, Prover, Verifier};
use tacit_algebra::generators::Generators;
use tacit_algebra::group::{Group, Ristretto, Secp256k1};
use tacit_algebra::scalars::byte_length;
use tacit_core::header::Kind;
use tacit_core::random::Hedged;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, ErrorKind, Result, memory};
use tacit_dlog::inner_product::blinded_size;
use tacit_kernels::Kernels;
use tracing::info_span;

use crate::argument::Argument;
use crate::fast::Fast;
use crate::paper::Paper;
use crate::relation::{Relation, Run};

/// The most slots in a proof's vectors.
const MAX_SLOTS: usize = 1 << 25;
/// The memory that each takes, its two generators included.
const BYTES_PER_SLOT: u64 = 1200;

/// The group. The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the groups' names")]
pub enum Curve {
    Ristretto = 0,
    Secp256k1 = 1,
}

/// The protocol. The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Looked-up digits and projections.
    Fast = 0,
    /// Bits of the lifted equation.
    Paper = 1,
}

/// How a proof is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method(pub Curve, pub Protocol);

impl Method {
    /// The method that a proof names, and its messages.
    pub fn split(proof: &[u8]) -> Result<(Self, &[u8])> {
        let body = tacit_core::file::proof_body(proof, Kind::LatticeProof)?;
        let curve = [Curve::Ristretto, Curve::Secp256k1]
            .into_iter()
            .find(|&curve| body.first() == Some(&(curve as u8)));
        let protocol = [Protocol::Fast, Protocol::Paper]
            .into_iter()
            .find(|&protocol| body.get(1) == Some(&(protocol as u8)));
        let (curve, protocol) = curve
            .zip(protocol)
            .ok_or_else(|| Error::rejected("bytes 6 and 7 name no curve and protocol"))?;
        Ok((Self(curve, protocol), &body[2..]))
    }

    fn header(self) -> Vec<u8> {
        [&Kind::LatticeProof.header()[..], &[self.0 as u8, self.1 as u8]].concat()
    }
}

impl Protocol {
    pub(crate) fn start<'a, G: Group>(
        self,
        kernels: Kernels,
        statement: &'a dyn Relation,
        context: &[u8],
    ) -> Result<(Box<dyn Argument<G> + 'a>, Transcript)> {
        let (label, for_paper) = statement.protocol(self)?;
        // Laying out the slots takes memory of its own, so their least number is checked first.
        let radix_bits = if self == Self::Fast { *statement.radix_bits().end() } else { 1 };
        let digits = |(count, [least, greatest]): Run| {
            count
                * (u128::BITS - greatest.abs_diff(least).leading_zeros()).div_ceil(radix_bits)
                    as usize
        };
        let slots = statement.runs().into_iter().map(digits).sum::<usize>();
        check_slots(slots)?;
        memory::require(BYTES_PER_SLOT / 32 * slots as u64, "this proof")?;
        let argument: Box<dyn Argument<G>> = match for_paper {
            Some(statement) => Box::new(Paper::new(kernels, statement)),
            None => Box::new(Fast::new(kernels, statement)),
        };
        check_slots(argument.length())?;
        let mut transcript = tacit_dlog::transcript::<G>(label, context);
        statement.absorb_into(&mut transcript);
        Ok((argument, transcript))
    }

    fn require_memory(self, statement: &dyn Relation, slots: usize) -> Result<()> {
        let projections = if self == Self::Fast { statement.moduli().len() } else { 1 };
        let bytes = BYTES_PER_SLOT * slots as u64 + statement.product_bytes(projections);
        memory::require(bytes, "this proof")
    }

    fn message_bytes<G: Group>(self, slots: usize) -> usize {
        let [points, scalars] = blinded_size(slots);
        let commitments = if self == Self::Fast { 3 } else { 1 };
        (commitments + points) * G::POINT_BYTES + scalars * byte_length::<G::ScalarField>()
    }
}

fn check_slots(slots: usize) -> Result<()> {
    (slots <= MAX_SLOTS).then_some(()).ok_or_else(|| {
        Error::input(format!(
            "the proof would have {slots} slots or more, and the limit is {MAX_SLOTS}"
        ))
    })
}

/// The proof that `secret`, the coefficients of S, solves the statement.
pub fn prove(
    kernels: Kernels,
    method: Method,
    statement: &dyn Relation,
    secret: &[i64],
    context: &[u8],
) -> Result<Vec<u8>> {
    fn on<G: Group>(
        kernels: Kernels,
        method: Method,
        statement: &dyn Relation,
        secret: &[i64],
        context: &[u8],
    ) -> Result<Vec<u8>> {
        let (argument, transcript) = method.1.start::<G>(kernels, statement, context)?;
        method.1.require_memory(statement, argument.length())?;
        info_span!("witness").in_scope(|| statement.check(kernels, secret))?;
        let random = Hedged::new(&transcript, bytemuck::cast_slice(secret))?;
        let generators = Generators::for_prover(kernels, argument.length());
        let mut prover = Prover::new(&generators, transcript, &method.header(), random);
        argument.prove(&mut prover, secret);
        Ok(prover.finish())
    }
    match method.0 {
        Curve::Ristretto => on::<Ristretto>(kernels, method, statement, secret, context),
        Curve::Secp256k1 => on::<Secp256k1>(kernels, method, statement, secret, context),
    }
}

/// A proof, with all that it is checked against.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Claim<'a> {
    pub statement: &'a dyn Relation,
    pub proof: &'a [u8],
    pub context: &'a [u8],
}

/// Checks every proof, as one sum for each curve.
pub fn verify_all(kernels: Kernels, batch: &[Claim<'_>]) -> Result<()> {
    fn on<G: Group>(kernels: Kernels, curve: Curve, batch: &[Claim<'_>]) -> Result<()> {
        let mut checks = Batch::new(kernels);
        for &Claim { statement, proof, context } in batch {
            let (Method(named, protocol), messages) = Method::split(proof)?;
            if named == curve {
                let (argument, transcript) = protocol
                    .start::<G>(kernels, statement, context)
                    .map_err(|error| match error.kind() {
                        ErrorKind::Input => error.into_rejection(),
                        _ => error,
                    })?;
                let found = messages.len();
                let expected = protocol.message_bytes::<G>(argument.length());
                if found != expected {
                    return Err(Error::rejected(format!(
                        "the proof has {found} bytes after its header, and one for this statement has {expected}"
                    )).with_help("give all the ciphertexts that share the proof, and the prover's limits on a message"));
                }
                protocol.require_memory(statement, argument.length())?;
                let mut verifier = Verifier::new(transcript, messages);
                argument.verify(&mut verifier)?;
                checks.push(verifier.finish()?)?;
            }
        }
        Ok(checks.finish()?)
    }
    on::<Ristretto>(kernels, Curve::Ristretto, batch)?;
    on::<Secp256k1>(kernels, Curve::Secp256k1, batch)
}
