use tacit_core::Error;
use tacit_lattice::{Claim, Method, Relation};

use crate::Result;
use crate::context::Context;
use crate::machine::chosen_kernels;
use crate::named::named;

/// The group that a proof lives in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Curve {
    /// ristretto255, over Curve25519.
    #[default]
    Ristretto,
    /// secp256k1.
    Secp256k1,
}
named!(Curve, "curve", Ristretto = "ristretto", Secp256k1 = "secp256k1");

/// A way to prove that a solution is short. Both prove exactly the same claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Our own, on looked-up digits and random projections.
    #[default]
    Fast,
    /// That of del Pino, Lyubashevsky and Seiler, whose vectors are about twenty times as long.
    Paper,
}
named!(Protocol, "protocol", Fast = "fast", Paper = "paper");

impl Curve {
    /// The curve that `proof` names.
    pub fn of(proof: &[u8]) -> Result<Self> {
        Ok(match Method::split(proof)?.0.0 {
            tacit_lattice::Curve::Ristretto => Self::Ristretto,
            tacit_lattice::Curve::Secp256k1 => Self::Secp256k1,
        })
    }

    /// A forgery takes about 2 to this power of work.
    pub fn security_bits(self) -> u32 {
        match self {
            Self::Ristretto => tacit_dlog::RISTRETTO_SECURITY_BITS,
            Self::Secp256k1 => 127,
        }
    }
}

impl Protocol {
    /// The protocol that `proof` names.
    pub fn of(proof: &[u8]) -> Result<Self> {
        Ok(match Method::split(proof)?.0.1 {
            tacit_lattice::Protocol::Fast => Self::Fast,
            tacit_lattice::Protocol::Paper => Self::Paper,
        })
    }
}

/// The choices for proving and verifying.
#[derive(Clone, Debug, Default)]
pub struct Options {
    curve: Option<Curve>,
    protocol: Option<Protocol>,
    pub(super) context: Context,
    pub(super) allows_insecure_parameters: bool,
}

impl Options {
    /// Proves with the defaults, verifies any curve and protocol, and has no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Proves on `curve`, and verifies on no other.
    pub fn curve(self, curve: Curve) -> Self {
        Self { curve: Some(curve), ..self }
    }

    /// Proves with `protocol`, and verifies no other.
    pub fn protocol(self, protocol: Protocol) -> Self {
        Self { protocol: Some(protocol), ..self }
    }

    /// Binds the proof to its use. It verifies only under the same context.
    pub fn context(self, context: &[u8]) -> Self {
        Self { context: Context::new(context), ..self }
    }

    /// Encrypts under a key whose parameters [`Parameters::new`](crate::lattice::Parameters::new) would refuse.
    pub fn insecure_parameters(self) -> Self {
        Self { allows_insecure_parameters: true, ..self }
    }

    pub(super) fn prove(&self, statement: &dyn Relation, secret: &[i64]) -> Result<Vec<u8>> {
        let curve = match self.curve.unwrap_or_default() {
            Curve::Ristretto => tacit_lattice::Curve::Ristretto,
            Curve::Secp256k1 => tacit_lattice::Curve::Secp256k1,
        };
        let protocol = match self.protocol.unwrap_or_default() {
            Protocol::Fast => tacit_lattice::Protocol::Fast,
            Protocol::Paper => tacit_lattice::Protocol::Paper,
        };
        Ok(tacit_lattice::prove(
            chosen_kernels()?,
            Method(curve, protocol),
            statement,
            secret,
            self.context.bytes()?,
        )?)
    }

    pub(super) fn verify(&self, batch: &[(&dyn Relation, &[u8])]) -> Result<()> {
        let claims = batch.iter().map(|&(statement, proof)| (statement, proof, self));
        Self::verify_each(&Vec::from_iter(claims))
    }

    pub(super) fn verify_each(batch: &[(&dyn Relation, &[u8], &Self)]) -> Result<()> {
        if batch.is_empty() {
            return Err(Error::input("the batch has no proofs").into());
        }
        let claims = batch.iter().map(|&(statement, proof, options)| {
            let found = (Protocol::of(proof)?, Curve::of(proof)?);
            let wanted = (options.protocol.unwrap_or(found.0), options.curve.unwrap_or(found.1));
            if found != wanted {
                let cause = format!(
                    "this is a {} proof on {}; {} on {} was asked for",
                    found.0, found.1, wanted.0, wanted.1
                );
                return Err(Error::rejected(cause).into());
            }
            Ok(Claim { statement, proof, context: options.context.bytes()? })
        });
        Ok(tacit_lattice::verify_all(chosen_kernels()?, &claims.collect::<Result<Vec<_>>>()?)?)
    }
}
