//! The Fiat–Shamir transcript.
//!
//! One BLAKE3 stream takes every event as its type, label and data, with lengths, so two
//! different histories never hash the same bytes. A challenge is the extended output of the
//! history up to and including its own label.
//!
//! A proof's bytes are reached only through [`ProofWriter::send`] and [`ProofReader::receive`],
//! which absorb what they carry.

use std::ops::{Deref, DerefMut};

/// Data this long is absorbed as its hash.
const LONG_BYTES: usize = 1024;
/// Data this long is hashed on all threads.
const THREADED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
enum Event {
    Absorb,
    Challenge,
}

/// Everything that prover and verifier have agreed on so far.
#[derive(Clone)]
pub struct Transcript(blake3::Hasher);

impl Transcript {
    /// Starts the transcript of `protocol`, whose name includes its version.
    pub fn new(protocol: &'static str) -> Self {
        Self(blake3::Hasher::new_derive_key(protocol))
    }

    /// Binds a value that both sides know or compute, and that the proof does not carry.
    pub fn absorb(&mut self, label: &'static str, data: &[u8]) {
        self.record(Event::Absorb, label, data);
    }

    /// Binds a count or a parameter.
    pub fn absorb_number(&mut self, label: &'static str, number: usize) {
        self.absorb(label, &(number as u64).to_le_bytes());
    }

    /// Draws `N` challenge bytes.
    pub fn challenge<const N: usize>(&mut self, label: &'static str) -> [u8; N] {
        let mut challenge = [0; N];
        self.fill_challenge(label, &mut challenge);
        challenge
    }

    /// Draws any number of them.
    pub fn fill_challenge(&mut self, label: &'static str, challenge: &mut [u8]) {
        self.record(Event::Challenge, label, &[]);
        self.0.finalize_xof().fill(challenge);
    }

    fn record(&mut self, event: Event, label: &'static str, data: &[u8]) {
        let label_length = u8::try_from(label.len()).expect("labels are short");
        self.0.update(&[event as u8, label_length]);
        self.0.update(label.as_bytes());
        self.0.update(&(data.len() as u64).to_le_bytes());
        // BLAKE3 is several times faster on long data that starts its own stream.
        match data.len() {
            ..LONG_BYTES => self.0.update(data),
            LONG_BYTES..THREADED_BYTES => self.0.update(blake3::hash(data).as_bytes()),
            _ => self.0.update(blake3::Hasher::new().update_rayon(data).finalize().as_bytes()),
        };
    }
}

/// The prover's side: a transcript and the proof that it is writing.
#[derive(Clone)]
pub struct ProofWriter {
    transcript: Transcript,
    proof: Vec<u8>,
    /// Where the draft of the next message starts.
    sent: usize,
}

impl ProofWriter {
    /// Continues `transcript`, appending messages to `proof`.
    pub fn new(transcript: Transcript, proof: Vec<u8>) -> Self {
        Self { transcript, sent: proof.len(), proof }
    }

    /// Appends a message to the proof and absorbs it.
    pub fn send(&mut self, label: &'static str, message: &[u8]) {
        self.expect_no_draft();
        self.proof.extend_from_slice(message);
        self.send_draft(label);
    }

    /// The next message, of this length, to be written in place. It starts as zeros.
    pub fn draft(&mut self, length: usize) -> &mut [u8] {
        self.proof.resize(self.sent + length, 0);
        &mut self.proof[self.sent..]
    }

    /// Absorbs the [`Self::draft`], which makes it a message.
    pub fn send_draft(&mut self, label: &'static str) {
        self.transcript.absorb(label, &self.proof[self.sent..]);
        self.sent = self.proof.len();
    }

    /// The proof so far.
    pub fn finish(self) -> Vec<u8> {
        self.expect_no_draft();
        self.proof
    }

    fn expect_no_draft(&self) {
        assert_eq!(self.sent, self.proof.len(), "a draft is sent before anything else is done");
    }
}

/// A proof's length is not what its messages add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FramingError {
    #[error("the proof ends inside its {0}")]
    Truncated(&'static str),
    #[error("the proof has {0} bytes after its last message")]
    Trailing(usize),
}

/// The verifier's side: a transcript and the unread part of a proof.
pub struct ProofReader<'a> {
    transcript: Transcript,
    unread: &'a [u8],
}

impl<'a> ProofReader<'a> {
    /// Continues `transcript`, reading messages from `proof`.
    pub fn new(transcript: Transcript, proof: &'a [u8]) -> Self {
        Self { transcript, unread: proof }
    }

    /// Reads and absorbs the next message, whose length the statement fixes.
    pub fn receive(
        &mut self,
        label: &'static str,
        length: usize,
    ) -> Result<&'a [u8], FramingError> {
        let (message, unread) =
            self.unread.split_at_checked(length).ok_or(FramingError::Truncated(label))?;
        self.unread = unread;
        self.transcript.absorb(label, message);
        Ok(message)
    }

    /// Checks that the whole proof was read.
    pub fn finish(self) -> Result<(), FramingError> {
        match self.unread.len() {
            0 => Ok(()),
            spare => Err(FramingError::Trailing(spare)),
        }
    }
}

macro_rules! is_a_transcript {
    ($side:ty $(, $check:ident)?) => {
        impl Deref for $side {
            type Target = Transcript;
            fn deref(&self) -> &Transcript {
                &self.transcript
            }
        }

        impl DerefMut for $side {
            fn deref_mut(&mut self) -> &mut Transcript {
                $(self.$check();)?
                &mut self.transcript
            }
        }
    };
}
is_a_transcript!(ProofWriter, expect_no_draft);
is_a_transcript!(ProofReader<'_>);

#[cfg(test)]
mod tests {
    use super::*;

    fn challenge_after(protocol: &'static str, events: &[(&'static str, &[u8])]) -> [u8; 32] {
        let mut transcript = Transcript::new(protocol);
        for (label, data) in events {
            transcript.absorb(label, data);
        }
        transcript.challenge("c")
    }

    #[test]
    fn different_histories_give_different_challenges() {
        let challenges = [
            challenge_after("p", &[]),
            challenge_after("q", &[]),
            challenge_after("p", &[("a", b"")]),
            challenge_after("p", &[("a", b"bc")]),
            challenge_after("p", &[("ab", b"c")]),
            challenge_after("p", &[("a", &[0; LONG_BYTES])]),
            challenge_after("p", &[("a", &[1; LONG_BYTES])]),
            challenge_after("p", &[("a", blake3::hash(&[0; LONG_BYTES]).as_bytes())]),
            challenge_after("p", &[("a", b"b"), ("a", b"c")]),
            challenge_after("p", &[("a", b"c"), ("a", b"b")]),
        ];
        let distinct: std::collections::HashSet<_> = challenges.iter().collect();
        assert_eq!(distinct.len(), challenges.len());
    }

    #[test]
    fn a_repeated_challenge_is_fresh() {
        let mut transcript = Transcript::new("p");
        assert_ne!(transcript.challenge::<16>("c"), transcript.challenge::<16>("c"));
    }

    #[test]
    fn both_sides_absorb_what_the_proof_carries() {
        let mut writer = ProofWriter::new(Transcript::new("p"), Vec::new());
        writer.send("m", b"abc");
        let expected = challenge_after("p", &[("m", b"abc")]);
        assert_eq!(writer.challenge("c"), expected);

        let proof = writer.finish();
        let mut reader = ProofReader::new(Transcript::new("p"), &proof);
        assert_eq!(reader.receive("m", 3), Ok(&b"abc"[..]));
        assert_eq!(reader.challenge("c"), expected);
        assert_eq!(reader.finish(), Ok(()));
    }

    #[test]
    #[should_panic = "a draft is sent before"]
    fn no_challenge_passes_a_draft() {
        let mut writer = ProofWriter::new(Transcript::new("p"), Vec::new());
        writer.draft(8);
        writer.challenge::<16>("c");
    }

    #[test]
    fn short_and_long_proofs_are_errors() {
        let mut reader = ProofReader::new(Transcript::new("p"), b"abc");
        assert_eq!(reader.receive("m", 4), Err(FramingError::Truncated("m")));
        assert_eq!(reader.finish(), Err(FramingError::Trailing(3)));
    }
}
