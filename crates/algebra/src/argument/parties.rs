//! The prover and the verifier. Each message passes through the transcript, and a verifier only
//! gathers terms: its one sum is worked out at the end, with those of any other proofs.

use ark_ff::Zero;
use tacit_core::header::HeaderError;
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::{FramingError, ProofReader, ProofWriter, Transcript};
use tacit_kernels::{ConstantTime, Kernels, Point};
use tracing::info_span;

use crate::generators::{Generators, Sum};
use crate::group::{Group, Scalar};
use crate::{element, scalars};

const SHORT_BYTES: usize = 16;
const TERMS_AT_ONCE: usize = 1 << 21;

/// Why a proof is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Rejection {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("{0}; it may be for another statement")]
    Framing(#[from] FramingError),
    #[error("a scalar in the proof's {0} is not below the group's order")]
    Scalar(&'static str),
    #[error("{0} has a point that is not in the group")]
    Point(&'static str),
    #[error("there are {found} public values, and the statement has {expected}")]
    PublicCount { found: usize, expected: usize },
    #[error("the proof does not hold for this statement and context")]
    Equation,
}

impl From<Rejection> for tacit_core::Error {
    fn from(rejection: Rejection) -> Self {
        Self::rejected(rejection)
    }
}

/// For tests of what each challenge prevents: it may replace the challenges under a label.
pub type Rig<'a, G> = &'a (dyn Fn(&'static str, &mut [Scalar<G>]) + Sync);

/// Challenges, which both parties draw alike.
pub trait Coins<G: Group> {
    /// The transcript so far.
    fn transcript(&mut self) -> &mut Transcript;

    #[doc(hidden)]
    fn rigged(&self, label: &'static str, challenges: Vec<Scalar<G>>) -> Vec<Scalar<G>>;

    /// Independent challenges of full width, none zero.
    fn draw_many(&mut self, label: &'static str, count: usize) -> Vec<Scalar<G>> {
        let challenges = draw::<G>(
            self.transcript(),
            label,
            count,
            2 * scalars::byte_length::<G::ScalarField>(),
        );
        self.rigged(label, challenges)
    }

    /// One such.
    fn draw(&mut self, label: &'static str) -> Scalar<G> {
        self.draw_many(label, 1)[0]
    }

    /// A challenge of 128 bits. Its powers must never serve as challenges.
    fn draw_short(&mut self, label: &'static str) -> Scalar<G> {
        draw::<G>(self.transcript(), label, 1, SHORT_BYTES)[0]
    }

    /// The powers 1 to `count` of one challenge.
    fn draw_powers(&mut self, label: &'static str, count: usize) -> Vec<Scalar<G>> {
        let base =
            draw::<G>(self.transcript(), label, 1, 2 * scalars::byte_length::<G::ScalarField>())[0];
        self.rigged(label, scalars::geometric(base, base, count))
    }
}

/// Zero, which has a negligible chance, counts as one.
fn draw<G: Group>(
    transcript: &mut Transcript,
    label: &'static str,
    count: usize,
    bytes_each: usize,
) -> Vec<Scalar<G>> {
    let mut bytes = vec![0; count * bytes_each];
    transcript.fill_challenge(label, &mut bytes);
    let challenges = bytes.chunks(bytes_each).map(scalars::reduce::<G::ScalarField>);
    challenges
        .map(|challenge| if challenge.0.is_zero() { ConstantTime::ONE } else { challenge })
        .collect()
}

/// Writes a proof.
pub struct Prover<'a, G: Group> {
    /// The generators.
    pub generators: &'a Generators<G>,
    /// See [`Rig`].
    pub rig: Option<Rig<'a, G>>,
    writer: ProofWriter,
    random: Hedged,
}

impl<'a, G: Group> Prover<'a, G> {
    /// Starts a proof with the bytes `header`, on a transcript that has the whole statement.
    pub fn new(
        generators: &'a Generators<G>,
        statement: Transcript,
        header: &[u8],
        random: Hedged,
    ) -> Self {
        Self { generators, rig: None, writer: ProofWriter::new(statement, header.to_vec()), random }
    }

    /// A secret uniform scalar.
    pub fn sample(&mut self) -> Scalar<G> {
        element::sample::<G::ScalarField>(|bytes| self.random.fill(bytes)).into()
    }

    /// Secret uniform bytes.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.random.fill(bytes);
    }

    /// So many uniform scalars.
    pub fn sample_many(&mut self, count: usize) -> scalars::Secrets<G::ScalarField> {
        Vec::from_iter((0..count).map(|_| self.sample())).into()
    }

    /// Sends the value of each sum.
    pub fn send_points(&mut self, label: &'static str, sums: &[Sum<G>]) {
        let mut points = self.generators.evaluate(sums);
        disclose(&mut points);
        self.send_values(label, &points);
    }

    /// Sends points that are worked out already.
    pub fn send_values(&mut self, label: &'static str, points: &[Point<G>]) {
        self.writer.send(label, &G::encode(self.generators.kernels, points));
    }

    /// Sends scalars.
    pub fn send_scalars(&mut self, label: &'static str, scalars: &[Scalar<G>]) {
        let mut bytes = scalars::to_bytes(scalars);
        disclose(&mut bytes);
        if G::HAS_BIG_ENDIAN_SCALARS {
            bytes.chunks_mut(scalars::byte_length::<G::ScalarField>()).for_each(<[u8]>::reverse);
        }
        self.writer.send(label, &bytes);
    }

    /// The proof.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}

/// A point of a proof or statement, not yet decoded.
#[derive(Clone, Copy)]
pub struct Received(usize);

/// A sum that is the identity if a proof holds.
pub struct Check<G: Group> {
    sum: Sum<G>,
    encodings: Vec<u8>,
    /// For each encoding, what it is part of and its scalar.
    terms: Vec<(&'static str, Scalar<G>)>,
    /// A hash of the statement and the whole proof.
    digest: [u8; 32],
}

/// Reads a proof.
pub struct Verifier<'a, G: Group> {
    /// See [`Rig`].
    pub rig: Option<Rig<'a, G>>,
    reader: ProofReader<'a>,
    check: Check<G>,
}

impl<'a, G: Group> Verifier<'a, G> {
    /// Starts on the messages of a proof, with a transcript that has the whole statement.
    pub fn new(statement: Transcript, messages: &'a [u8]) -> Self {
        let check = Check {
            sum: Sum::default(),
            encodings: Vec::new(),
            terms: Vec::new(),
            digest: [0; 32],
        };
        Self { rig: None, reader: ProofReader::new(statement, messages), check }
    }

    /// The next `N` points.
    pub fn receive_points<const N: usize>(
        &mut self,
        label: &'static str,
    ) -> Result<[Received; N], Rejection> {
        let points = self.receive_list(label, N)?;
        Ok(std::array::from_fn(|index| points[index]))
    }

    /// The next `count` points.
    pub fn receive_list(
        &mut self,
        label: &'static str,
        count: usize,
    ) -> Result<Vec<Received>, Rejection> {
        let (first, encodings) =
            (self.check.terms.len(), self.reader.receive(label, count * G::POINT_BYTES)?);
        self.add_encoded("the proof", encodings, |_| ConstantTime::ZERO);
        Ok((first..first + count).map(Received).collect())
    }

    /// The bytes of a received point.
    pub fn encoding(&self, point: Received) -> &[u8] {
        &self.check.encodings[point.0 * G::POINT_BYTES..][..G::POINT_BYTES]
    }

    /// The next `count` scalars.
    pub fn receive_scalars(
        &mut self,
        label: &'static str,
        count: usize,
    ) -> Result<Vec<Scalar<G>>, Rejection> {
        let size = scalars::byte_length::<G::ScalarField>();
        let read = |bytes| {
            let read = if G::HAS_BIG_ENDIAN_SCALARS {
                element::from_be_bytes
            } else {
                element::from_le_bytes::<G::ScalarField>
            };
            read(bytes).map(ConstantTime).ok_or(Rejection::Scalar(label))
        };
        self.reader.receive(label, count * size)?.chunks(size).map(read).collect()
    }

    /// Adds a multiple of a received point to the check.
    pub fn add(&mut self, point: Received, scalar: Scalar<G>) {
        self.check.terms[point.0].1 += scalar;
    }

    /// Adds `scalar(i)` times each point i of the statement, which the transcript must have.
    pub fn add_encoded(
        &mut self,
        part: &'static str,
        encodings: &[u8],
        scalar: impl Fn(usize) -> Scalar<G>,
    ) {
        self.check.encodings.extend_from_slice(encodings);
        self.check
            .terms
            .extend((0..encodings.len() / G::POINT_BYTES).map(|index| (part, scalar(index))));
    }

    /// The check's terms on the generators and on decoded points.
    pub fn sum(&mut self) -> &mut Sum<G> {
        &mut self.check.sum
    }

    /// The check, if the whole proof was read.
    pub fn finish(mut self) -> Result<Check<G>, Rejection> {
        let digest = self.reader.challenge("digest");
        self.reader.finish()?;
        Ok(Check { digest, ..self.check })
    }
}

macro_rules! draws_from {
    ($($party:ident.$transcript:ident),*) => {$(
        impl<G: Group> Coins<G> for $party<'_, G> {
            fn transcript(&mut self) -> &mut Transcript {
                &mut self.$transcript
            }

            fn rigged(&self, label: &'static str, mut challenges: Vec<Scalar<G>>) -> Vec<Scalar<G>> {
                self.rig.inspect(|rig| rig(label, &mut challenges));
                challenges
            }
        }
    )*};
}
draws_from!(Prover.writer, Verifier.reader);

impl<G: Group> Check<G> {
    /// The sum, with its encoded points.
    pub fn decoded(mut self, kernels: Kernels) -> Result<Sum<G>, Rejection> {
        let points = G::decode(kernels, &self.encodings)
            .map_err(|place| Rejection::Point(self.terms[place].0))?;
        self.sum.add_points(&points, |place| self.terms[place].1);
        Ok(self.sum)
    }

    /// Works the check out over `generators`.
    pub fn holds_over(self, generators: &Generators<G>) -> Result<(), Rejection> {
        let sum = info_span!("decoding").in_scope(|| self.decoded(generators.kernels))?;
        let total = info_span!("msm").in_scope(|| generators.evaluate_vartime(&[sum]));
        G::is_identity(&total[0]).then_some(()).ok_or(Rejection::Equation)
    }
}

/// Any number of checks, worked out as one sum whenever they would take too much memory to keep.
pub struct Batch<G: Group> {
    kernels: Kernels,
    checks: Vec<Check<G>>,
    terms: usize,
}

impl<G: Group> Batch<G> {
    /// No checks.
    pub fn new(kernels: Kernels) -> Self {
        Self { kernels, checks: Vec::new(), terms: 0 }
    }

    /// Adds a check. A rejection may be that of an earlier one.
    pub fn push(&mut self, check: Check<G>) -> Result<(), Rejection> {
        self.terms += 2 * check.sum.length() + check.terms.len();
        self.checks.push(check);
        if self.terms < TERMS_AT_ONCE {
            Ok(())
        } else {
            std::mem::replace(self, Self::new(self.kernels)).finish()
        }
    }

    /// Works out the checks that are left.
    pub fn finish(self) -> Result<(), Rejection> {
        check_all(self.kernels, self.checks)
    }
}

/// Works out checks as one sum. Its weights follow from all the proofs, so that no two errors can be
/// made to cancel.
pub fn check_all<G: Group>(kernels: Kernels, checks: Vec<Check<G>>) -> Result<(), Rejection> {
    let weights = later_weights(&checks);
    let mut checks = checks.into_iter();
    let Some(mut all) = checks.next() else { return Ok(()) };
    for (check, weight) in checks.zip(weights) {
        all.sum.add_sum(&check.sum, weight);
        all.encodings.extend(check.encodings);
        all.terms.extend(check.terms.into_iter().map(|(part, scalar)| (part, scalar * weight)));
    }
    let generators = Generators::get(kernels, all.sum.length());
    all.holds_over(&generators)
}

/// The weights of all checks but the first, which has 1.
fn later_weights<G: Group>(checks: &[Check<G>]) -> Vec<Scalar<G>> {
    let mut transcript = Transcript::new("tacit batch 1");
    checks.iter().for_each(|check| transcript.absorb("proof", &check.digest));
    draw::<G>(&mut transcript, "weights", checks.len().saturating_sub(1), SHORT_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::Single;
    use crate::group::Ristretto;

    /// The check of a proof whose last and only message must be zero.
    fn check(error: Scalar<Ristretto>) -> Check<Ristretto> {
        let proof = scalars::to_bytes(&[error]);
        let mut verifier = Verifier::<Ristretto>::new(Transcript::new("test"), &proof);
        let last = verifier.receive_scalars("last", 1).unwrap()[0];
        verifier.sum().add_single(Single::Product, last);
        verifier.finish().unwrap()
    }

    #[test]
    fn errors_that_cancel_under_a_batchs_weights_change_those_weights() {
        let (kernels, honest) = (Kernels::fastest(), [ConstantTime::ZERO; 2].map(check));
        let forgery = || [later_weights(&honest)[0], -ConstantTime::ONE].map(check);
        let unabsorbed = forgery().map(|check| Check { digest: honest[0].digest, ..check });
        assert_eq!(check_all(kernels, unabsorbed.into()), Ok(()));
        assert_eq!(check_all(kernels, forgery().into()), Err(Rejection::Equation));
    }
}
