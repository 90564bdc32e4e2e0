//! Proofs that committed values lie in an interval, with no setup.
//!
//! ```
//! use tacit::range::{self, Interval, Opening, Options};
//!
//! let (adult, options) = (Interval::new(18, 65)?, Options::new().context(b"ticket 7"));
//! let (proof, commitments) = range::prove(&adult, &[Opening::new(30)?], &options)?;
//! range::verify(&adult, &commitments, &proof, &options)?;
//! assert!(range::verify(&Interval::new(18, 64)?, &commitments, &proof, &options).is_err());
//! # Ok::<(), tacit::Error>(())
//! ```

mod commitment;
mod integer;

pub use commitment::{Commitment, Opening};
pub use integer::{Integer, Interval};
use tacit_algebra::argument::{Batch, Rejection};
use tacit_algebra::group::{Group, Ristretto};
use tacit_core::{Error, batch};
use tacit_dlog::range::{self, Method};

use crate::Result;
use crate::context::Context;
use crate::machine::chosen_kernels;
use crate::named::named;

/// A way to prove a range. All take the same commitments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Digits of up to eight bits, looked up: the fastest.
    #[default]
    Digits,
    /// The QESA paper's proof on bits.
    Qesa,
    /// QESA on bits with challenges of 128 bits, which costs a few bits of security.
    QesaShort,
    /// Bulletproofs, as a baseline. The `bulletproofs` crate does not read its proofs.
    Bulletproofs,
}
named!(
    System,
    "range system",
    Digits = "digits",
    Qesa = "qesa",
    QesaShort = "qesa-short",
    Bulletproofs = "bulletproofs"
);

impl System {
    /// The system that `proof` names.
    pub fn of(proof: &[u8]) -> Result<Self> {
        Ok(match Method::of(proof)? {
            Method::Digits => Self::Digits,
            Method::Qesa => Self::Qesa,
            Method::QesaShort => Self::QesaShort,
            Method::Bulletproofs => Self::Bulletproofs,
        })
    }

    /// A forgery takes about 2 to this power of work, for any size of proof.
    pub fn security_bits(self) -> u32 {
        self.method().security_bits()
    }

    fn method(self) -> Method {
        match self {
            Self::Digits => Method::Digits,
            Self::Qesa => Method::Qesa,
            Self::QesaShort => Method::QesaShort,
            Self::Bulletproofs => Method::Bulletproofs,
        }
    }
}

/// The choices for proving and verifying.
#[derive(Clone, Debug, Default)]
pub struct Options {
    system: Option<System>,
    context: Context,
}

impl Options {
    /// Proves with [`System::Digits`], verifies any system, and has no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Proves with `system`, and verifies no other.
    pub fn system(self, system: System) -> Self {
        Self { system: Some(system), ..self }
    }

    /// Binds the proof to its use. It verifies only under the same context.
    pub fn context(self, context: &[u8]) -> Self {
        Self { context: Context::new(context), ..self }
    }
}

/// A proof with its commitments, as one of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    commitments: &'a [Commitment],
    proof: &'a [u8],
    context: Option<&'a [u8]>,
}

impl<'a> Claim<'a> {
    /// A claim under the context of the verifier's options.
    pub fn new(commitments: &'a [Commitment], proof: &'a [u8]) -> Self {
        Self { commitments, proof, context: None }
    }

    /// Checks it under `context`. A verifier whose options have another context rejects it.
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { context: Some(context), ..self }
    }
}

fn statement<'a>(
    system: System,
    interval: &Interval,
    commitments: &'a [u8],
    context: &'a [u8],
) -> range::Claim<'a> {
    let minimum = interval.minimum.to_scalar();
    range::Claim { method: system.method(), minimum, width: interval.width, commitments, context }
}

/// One proof that every value lies in `interval`, and the commitments that it is about.
///
/// The time that it takes depends on the values.
pub fn prove(
    interval: &Interval,
    openings: &[Opening],
    options: &Options,
) -> Result<(Vec<u8>, Vec<Commitment>)> {
    check_count(openings.len(), interval)?;
    if let Some(index) = openings.iter().position(|opening| !interval.contains(opening.value())) {
        return Err(Error::unsatisfied(format!(
            "the value at index {index} is outside {interval}"
        ))
        .into());
    }
    let kernels = chosen_kernels()?;
    let commitments = Commitment::to_all(openings);
    let encodings = Commitment::concat(&commitments);
    let claim = statement(
        options.system.unwrap_or_default(),
        interval,
        &encodings,
        options.context.bytes()?,
    );
    Ok((claim.prove(kernels, &Opening::scalars(openings))?, commitments))
}

/// Checks that whoever made `proof` could open each commitment to a value in `interval`.
pub fn verify(
    interval: &Interval,
    commitments: &[Commitment],
    proof: &[u8],
    options: &Options,
) -> Result<()> {
    verify_batch(interval, &[(commitments, proof)], options)
}

/// Checks many proofs as one sum, in which they share the generators' part. A rejection does not
/// say which proof is false; [`verify_each`] can.
///
/// ```
/// use tacit::range::{self, Interval, Opening, Options};
///
/// let (byte, options) = (Interval::bits(8)?, Options::new());
/// let first = range::prove(&byte, &[Opening::new(0)?], &options)?;
/// let second = range::prove(&byte, &[Opening::new(255)?], &options)?;
/// range::verify_batch(&byte, &[(&first.1, &first.0), (&second.1, &second.0)], &options)?;
/// # Ok::<(), tacit::Error>(())
/// ```
pub fn verify_batch(
    interval: &Interval,
    batch: &[(&[Commitment], &[u8])],
    options: &Options,
) -> Result<()> {
    batch::check_not_empty(batch)?;
    let claims = batch.iter().map(|&(commitments, proof)| Claim::new(commitments, proof));
    verify_as_one(interval, &Vec::from_iter(claims), options)
}

/// The verdict on each claim. They are checked as one sum, and the false ones found by halving.
pub fn verify_each(
    interval: &Interval,
    claims: &[Claim<'_>],
    options: &Options,
) -> Vec<Result<()>> {
    batch::halve(claims, &|part| verify_as_one(interval, part, options))
}

fn verify_as_one(interval: &Interval, claims: &[Claim<'_>], options: &Options) -> Result<()> {
    let kernels = chosen_kernels()?;
    let explain = |rejection: Rejection| {
        let invalid = claims.iter().find_map(|Claim { commitments, .. }| {
            Ristretto::decode(kernels, &Commitment::concat(commitments)).err()
        });
        invalid.map_or(rejection.into(), |index| {
            Error::rejected(format!("commitment {index} is not in the group"))
        })
    };
    let mut checks = Batch::new(kernels);
    for &Claim { commitments, proof, context } in claims {
        options.context.admit(context)?;
        let system = System::of(proof)?;
        if let Some(wanted) = options.system.filter(|&wanted| wanted != system) {
            return Err(Error::rejected(format!(
                "this is a {system} proof; {wanted} was asked for"
            ))
            .into());
        }
        check_count(commitments.len(), interval).map_err(Error::into_rejection)?;
        let encodings = Commitment::concat(commitments);
        let claim = statement(system, interval, &encodings, options.context.unless(context)?);
        checks.push(claim.check(proof)?).map_err(explain)?;
    }
    Ok(checks.finish().map_err(explain)?)
}

fn check_count(count: usize, interval: &Interval) -> tacit_core::Result<()> {
    let most = interval.max_values();
    if !(1..=most).contains(&count) {
        return Err(Error::input(format!(
            "a proof for this interval has from 1 to {most} values, not {count}"
        )));
    }
    Ok(())
}
