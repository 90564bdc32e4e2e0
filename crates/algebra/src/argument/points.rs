//! A transcript that also carries the points of a group. A verifier only gathers terms: its one sum is
//! worked out at the end.

use std::ops::{Deref, DerefMut};

use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::Transcript;
use tacit_kernels::{ConstantTime, Point};

use super::check::Check;
use crate::generators::{Generators, Sum};
use crate::group::{Group, Scalar};
use crate::transcript::{Coins, Reader, Rejection, Writer};

/// Writes a proof.
pub struct Prover<'a, G: Group> {
    /// The generators.
    pub generators: &'a Generators<G>,
    writer: Writer<'a, G::ScalarField>,
}

impl<'a, G: Group> Prover<'a, G> {
    /// Starts a proof with the bytes `header`, on a transcript that has the whole statement.
    pub fn new(
        generators: &'a Generators<G>,
        statement: Transcript,
        header: &[u8],
        random: Hedged,
    ) -> Self {
        Self {
            generators,
            writer: Writer::new(statement, header, random, G::HAS_BIG_ENDIAN_SCALARS),
        }
    }

    /// Sends the value of each sum.
    pub fn send_points(&mut self, label: &'static str, sums: &[Sum<G>]) {
        let mut points = self.generators.evaluate(sums);
        disclose(&mut points);
        self.send_values(label, &points);
    }

    /// Sends points that are worked out already.
    pub fn send_values(&mut self, label: &'static str, points: &[Point<G>]) {
        self.writer.bytes.send(label, &G::encode(self.generators.kernels, points));
    }

    /// The proof.
    pub fn finish(self) -> Vec<u8> {
        self.writer.bytes.finish()
    }
}

/// A point of a proof or statement, not yet decoded.
#[derive(Clone, Copy)]
pub struct Received(usize);

/// Reads a proof.
pub struct Verifier<'a, G: Group> {
    reader: Reader<'a, G::ScalarField>,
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
        Self { reader: Reader::new(statement, messages, G::HAS_BIG_ENDIAN_SCALARS), check }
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
        let first = self.check.terms.len();
        let encodings = self.reader.bytes.receive(label, count * G::POINT_BYTES)?;
        self.add_encoded("the proof", encodings, |_| ConstantTime::ZERO);
        Ok((first..first + count).map(Received).collect())
    }

    /// The bytes of a received point.
    pub fn encoding(&self, point: Received) -> &[u8] {
        &self.check.encodings[point.0 * G::POINT_BYTES..][..G::POINT_BYTES]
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
        let digest = self.reader.bytes.challenge("digest");
        self.reader.bytes.finish()?;
        Ok(Check { digest, ..self.check })
    }
}

/// Each side has its scalars' calls.
macro_rules! extends {
    ($($side:ident.$field:ident: $scalars:ident),*) => {$(
        impl<'a, G: Group> Deref for $side<'a, G> {
            type Target = $scalars<'a, G::ScalarField>;

            fn deref(&self) -> &Self::Target {
                &self.$field
            }
        }

        impl<G: Group> DerefMut for $side<'_, G> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.$field
            }
        }

        impl<G: Group> Coins<G::ScalarField> for $side<'_, G> {
            fn transcript(&mut self) -> &mut Transcript {
                self.$field.transcript()
            }

            #[cfg(feature = "testing")]
            fn rigged(&self, label: &'static str, challenges: Vec<Scalar<G>>) -> Vec<Scalar<G>> {
                self.$field.rigged(label, challenges)
            }
        }
    )*};
}
extends!(Prover.writer: Writer, Verifier.reader: Reader);
