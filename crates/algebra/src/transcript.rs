//! A proof's scalars and challenges, in any field. Every message passes through the transcript.

use ark_ff::Zero;
use tacit_core::header::HeaderError;
use tacit_core::random::Hedged;
use tacit_core::secrecy::disclose;
use tacit_core::transcript::{FramingError, ProofReader, ProofWriter, Transcript};
use tacit_kernels::ConstantTime;

use crate::group::ScalarField;
use crate::{element, scalars};

/// The length of a challenge that only needs 128 bits.
pub(crate) const SHORT_BYTES: usize = 16;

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
#[cfg(feature = "testing")]
pub type Rig<'a, F> = &'a (dyn Fn(&'static str, &mut [ConstantTime<F>]) + Sync);

/// Challenges, which prover and verifier draw alike.
pub trait Coins<F: ScalarField> {
    /// The transcript so far.
    fn transcript(&mut self) -> &mut Transcript;

    /// Applies a test's [`Rig`].
    #[cfg(feature = "testing")]
    fn rigged(&self, label: &'static str, challenges: Vec<ConstantTime<F>>)
    -> Vec<ConstantTime<F>>;

    /// Independent challenges of full width, none zero.
    fn draw_many(&mut self, label: &'static str, count: usize) -> Vec<ConstantTime<F>> {
        let challenges = draw(self.transcript(), label, count, 2 * scalars::byte_length::<F>());
        #[cfg(feature = "testing")]
        let challenges = self.rigged(label, challenges);
        challenges
    }

    /// A challenge of full width, not zero.
    fn draw(&mut self, label: &'static str) -> ConstantTime<F> {
        self.draw_many(label, 1)[0]
    }

    /// A challenge of 128 bits. Its powers must never serve as challenges.
    fn draw_short(&mut self, label: &'static str) -> ConstantTime<F> {
        draw(self.transcript(), label, 1, SHORT_BYTES)[0]
    }

    /// The powers 1 to `count` of one challenge.
    fn draw_powers(&mut self, label: &'static str, count: usize) -> Vec<ConstantTime<F>> {
        let base = draw(self.transcript(), label, 1, 2 * scalars::byte_length::<F>())[0];
        let powers = scalars::geometric(base, base, count);
        #[cfg(feature = "testing")]
        let powers = self.rigged(label, powers);
        powers
    }
}

/// Zero, which has a negligible chance, counts as one.
pub(crate) fn draw<F: ScalarField>(
    transcript: &mut Transcript,
    label: &'static str,
    count: usize,
    bytes_each: usize,
) -> Vec<ConstantTime<F>> {
    let mut bytes = vec![0; count * bytes_each];
    transcript.fill_challenge(label, &mut bytes);
    let challenges = bytes.chunks(bytes_each).map(scalars::reduce::<F>);
    challenges
        .map(|challenge| if Zero::is_zero(&challenge.0) { ConstantTime::ONE } else { challenge })
        .collect()
}

/// Writes a proof, and draws its prover's secrets.
pub struct Writer<'a, F: ScalarField> {
    /// See [`Rig`].
    #[cfg(feature = "testing")]
    pub rig: Option<Rig<'a, F>>,
    /// For messages that are not scalars.
    pub bytes: ProofWriter,
    random: Hedged,
    is_big_endian: bool,
    field: std::marker::PhantomData<&'a F>,
}

/// Reads a proof.
pub struct Reader<'a, F: ScalarField> {
    /// See [`Rig`].
    #[cfg(feature = "testing")]
    pub rig: Option<Rig<'a, F>>,
    /// For messages that are not scalars.
    pub bytes: ProofReader<'a>,
    is_big_endian: bool,
    field: std::marker::PhantomData<F>,
}

impl<F: ScalarField> Writer<'_, F> {
    /// Starts a proof with the bytes `header`, on a transcript that has the whole statement.
    pub fn new(statement: Transcript, header: &[u8], random: Hedged, is_big_endian: bool) -> Self {
        Self {
            #[cfg(feature = "testing")]
            rig: None,
            bytes: ProofWriter::new(statement, header.to_vec()),
            random,
            is_big_endian,
            field: Default::default(),
        }
    }

    /// A secret uniform scalar.
    pub fn sample(&mut self) -> ConstantTime<F> {
        element::sample::<F>(|bytes| self.random.fill(bytes)).into()
    }

    /// Secret uniform bytes.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.random.fill(bytes);
    }

    /// So many uniform scalars.
    pub fn sample_many(&mut self, count: usize) -> scalars::Secrets<F> {
        Vec::from_iter((0..count).map(|_| self.sample())).into()
    }

    /// Sends scalars.
    pub fn send_scalars(&mut self, label: &'static str, scalars: &[ConstantTime<F>]) {
        let mut bytes = scalars::to_bytes(scalars);
        disclose(&mut bytes);
        if self.is_big_endian {
            bytes.chunks_mut(scalars::byte_length::<F>()).for_each(<[u8]>::reverse);
        }
        self.bytes.send(label, &bytes);
    }
}

impl<'a, F: ScalarField> Reader<'a, F> {
    /// Starts on the messages of a proof, with a transcript that has the whole statement.
    pub fn new(statement: Transcript, messages: &'a [u8], is_big_endian: bool) -> Self {
        Self {
            #[cfg(feature = "testing")]
            rig: None,
            bytes: ProofReader::new(statement, messages),
            is_big_endian,
            field: Default::default(),
        }
    }

    /// The next `count` scalars.
    pub fn receive_scalars(
        &mut self,
        label: &'static str,
        count: usize,
    ) -> Result<Vec<ConstantTime<F>>, Rejection> {
        let size = scalars::byte_length::<F>();
        let read =
            if self.is_big_endian { element::from_be_bytes } else { element::from_le_bytes::<F> };
        let scalars = self.bytes.receive(label, count * size)?.chunks(size);
        scalars.map(|bytes| read(bytes).map(ConstantTime).ok_or(Rejection::Scalar(label))).collect()
    }
}

macro_rules! draws_from {
    ($($side:ident),*) => {$(
        impl<F: ScalarField> Coins<F> for $side<'_, F> {
            fn transcript(&mut self) -> &mut Transcript {
                &mut self.bytes
            }

            #[cfg(feature = "testing")]
            fn rigged(&self, label: &'static str, mut challenges: Vec<ConstantTime<F>>) -> Vec<ConstantTime<F>> {
                self.rig.inspect(|rig| rig(label, &mut challenges));
                challenges
            }
        }
    )*};
}
draws_from!(Writer, Reader);
