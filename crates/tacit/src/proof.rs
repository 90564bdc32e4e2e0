use std::fmt;

use tacit_core::Error;
use tacit_core::format::{self, Format};
use tacit_core::header::{self, HeaderError, Kind};
use tacit_core::text::Text;

use crate::{Profile, Result, System};

/// A proof. It holds no statement and no public values: the verifier brings those.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof {
    bytes: Vec<u8>,
    pub(crate) form: Form,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Form {
    Vole(Profile),
    Groth16(Box<tacit_groth16::Proof>),
    /// The bytes say no more until they are verified.
    Opaque(System),
}

impl Proof {
    /// Takes the bytes of one of our proofs, or of snarkjs's `proof.json`. Malformed bytes are a
    /// rejection; well-formed ones still need verifying.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        match header::split(&bytes) {
            Ok((Kind::Groth16Proof, _)) => {
                Ok(Self::groth16(tacit_groth16::Proof::from_bytes(&bytes)?))
            }
            Err(HeaderError::Foreign) if is_json(&bytes) => {
                let accepted = [Format::SnarkjsProof, Format::ProofBundle];
                let proof = tacit_groth16::Proof::from_json(&bytes);
                Ok(Self::groth16(
                    proof.map_err(|error| format::explain(error, &bytes, "a proof", &accepted))?,
                ))
            }
            _ => Self::__of_no_curve(bytes),
        }
    }

    /// Not part of the stable API. The same for all proofs but Groth16's, whose curves would be a
    /// quarter of the browser's download.
    #[doc(hidden)]
    pub fn __of_no_curve(bytes: Vec<u8>) -> Result<Self> {
        let refuse = |cause: &dyn fmt::Display| Err(Error::rejected(cause).into());
        let form = match header::split(&bytes).map(|(kind, _)| kind) {
            Ok(Kind::VoleProof) => {
                Form::Vole(match tacit_vole::read_profile(&bytes).map_err(Error::from)? {
                    tacit_vole::Profile::Fast => Profile::Fast,
                    tacit_vole::Profile::Small => Profile::Small,
                })
            }
            Ok(Kind::WrapProof) => Form::Opaque(System::Wrap),
            Ok(Kind::QesaProof) => Form::Opaque(System::Qesa),
            Ok(Kind::HonkKzgProof) => Form::Opaque(System::HonkKzg),
            Ok(Kind::HonkIpaProof) => Form::Opaque(System::HonkIpa),
            _ if matches!(
                Format::of(&bytes),
                Some(Format::Ours(Kind::Groth16Proof) | Format::SnarkjsProof | Format::ProofBundle)
            ) =>
            {
                return refuse(
                    &"this is a groth16 proof, which is checked against a key and not a statement",
                );
            }
            Ok(kind) => return refuse(&format!("this is a {kind}, not a proof of a circuit")),
            Err(HeaderError::Foreign) => {
                let cause =
                    "the file starts with neither a Tacit header nor the { of snarkjs's JSON";
                return Err(format::explain(Error::rejected(cause), &bytes, "a proof", &[]).into());
            }
            Err(fault) => return refuse(&fault),
        };
        Ok(Self { bytes, form })
    }

    /// snarkjs's `proof.json`, for a Groth16 proof.
    pub fn to_json(&self) -> Option<String> {
        match &self.form {
            Form::Groth16(proof) => Some(proof.to_json()),
            _ => None,
        }
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The system that made it. A relayer's proof is [`System::Groth16`]'s.
    pub fn system(&self) -> System {
        match self.form {
            Form::Vole(_) => System::Vole,
            Form::Groth16(_) => System::Groth16,
            Form::Opaque(system) => system,
        }
    }

    /// Its profile, if the system has profiles.
    pub fn profile(&self) -> Option<Profile> {
        match self.form {
            Form::Vole(profile) => Some(profile),
            _ => None,
        }
    }

    /// A forgery of a proof like this takes about 2 to this power of work, whatever its statement.
    pub fn security_bits(&self) -> u32 {
        match self.form {
            Form::Vole(Profile::Fast) => 127,
            _ => self.system().security_bits(),
        }
    }

    pub(crate) fn groth16(proof: tacit_groth16::Proof) -> Self {
        Self { bytes: proof.to_bytes(), form: Form::Groth16(Box::new(proof)) }
    }

    /// Rejects the proof if another system was asked for.
    pub(crate) fn check_system(&self, wanted: Option<System>) -> Result<()> {
        match wanted {
            Some(wanted) if wanted != self.system() => Err(Error::rejected(format!(
                "this is a {} proof; {wanted} was asked for",
                self.system()
            ))
            .into()),
            _ => Ok(()),
        }
    }
}

fn is_json(bytes: &[u8]) -> bool {
    bytes.len() <= format::TELLING_BYTES && Text::decode_start(bytes).trim_start().starts_with('{')
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Proof({}, {} bytes)", self.system(), self.bytes.len())
    }
}
