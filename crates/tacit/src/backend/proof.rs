use std::fmt;

use tacit_core::format::{self, Format};
use tacit_core::header::{self, HeaderError, Kind};
use tacit_core::text::Text;
use tacit_core::{Cause, Error};

use super::adapter::{Encoded, Profile};
use super::table::System;
use crate::Result;

/// A proof. It holds no statement and no public values: the verifier brings those.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof {
    pub(crate) encoded: Encoded,
    system: System,
    /// With its security.
    profile: Option<(Profile, u32)>,
}

impl Proof {
    /// Takes the bytes of one of our proofs, or of snarkjs's `proof.json`. Malformed bytes are a
    /// rejection; well-formed ones still need verifying.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        let points = match header::split(&bytes) {
            Ok((Kind::Groth16Proof, _)) => tacit_groth16::Proof::from_bytes(&bytes)?,
            Err(HeaderError::Foreign) if is_json(&bytes) => {
                let accepted = [Format::SnarkjsProof, Format::ProofBundle];
                tacit_groth16::Proof::from_json(&bytes)
                    .map_err(|error| format::explain(error, &bytes, "a proof", &accepted))?
            }
            _ => return Self::without_points(bytes),
        };
        Self::new(points.into())
    }

    /// Reads any proof but Groth16's, whose curves would be a quarter of a browser's download.
    pub(crate) fn without_points(bytes: Vec<u8>) -> Result<Self> {
        use Format::{Ours, ProofBundle, SnarkjsProof};
        let is_ours = header::split(&bytes).is_ok_and(|(kind, _)| kind != Kind::Groth16Proof);
        if !is_ours && matches!(Format::of(&bytes), Some(Ours(_) | SnarkjsProof | ProofBundle)) {
            return Err(needs_key(System::Groth16));
        }
        Self::new(Encoded { bytes, points: None })
    }

    pub(crate) fn new(encoded: Encoded) -> Result<Self> {
        let (kind, _) = header::split(&encoded.bytes).map_err(|fault| {
            if fault != HeaderError::Foreign {
                return Error::rejected(fault);
            }
            let cause = "the file starts with neither a Tacit header nor the { of snarkjs's JSON";
            format::explain(Error::rejected(cause), &encoded.bytes, "a proof", &[])
        })?;
        let system = System::of_proof(kind).ok_or_else(|| {
            Error::rejected(format!("this is a {kind}, not a proof of a circuit"))
        })?;
        let profile = system.row().profiles.map(|profiles| (profiles.of)(&encoded.bytes));
        Ok(Self { profile: profile.transpose()?, system, encoded })
    }

    /// snarkjs's `proof.json`, for a Groth16 proof.
    pub fn to_json(&self) -> Option<String> {
        self.encoded.points.as_ref().map(|points| points.to_json())
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.encoded.bytes
    }

    /// The system that made it. A relayer's proof is [`System::Groth16`]'s.
    pub fn system(&self) -> System {
        self.system
    }

    /// Its profile, if the system has profiles.
    pub fn profile(&self) -> Option<Profile> {
        self.profile.map(|(profile, _)| profile)
    }

    /// A forgery of a proof like this takes about 2 to this power of work, whatever its statement.
    pub fn security_bits(&self) -> u32 {
        self.profile.map_or(self.system.security_bits(), |(_, bits)| bits)
    }
}

/// The rejection of a proof in `system` by a verifier that has only the statement.
pub fn needs_key(system: System) -> crate::Error {
    let cause =
        format!("this is a {system} proof, which is checked against a key and not a statement");
    Error::rejected(cause).because(Cause::NeedsVerifyingKey).into()
}

fn is_json(bytes: &[u8]) -> bool {
    bytes.len() <= format::TELLING_BYTES && Text::decode_start(bytes).trim_start().starts_with('{')
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Proof({}, {} bytes)", self.system, self.as_bytes().len())
    }
}
