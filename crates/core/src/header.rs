//! The six bytes that start each of our binary files: magic, kind and format version.

use std::fmt;
use std::ops::RangeInclusive;

/// The first byte is not text, so no circuit or JSON file is mistaken for one of ours.
const MAGIC: [u8; 4] = *b"\x89TCT";

/// The length of a header.
pub const BYTES: usize = 6;

macro_rules! kinds {
    ($($(#[$attribute:meta])* $variant:ident = $number:literal: $name:literal $(in $versions:expr)?,)*) => {
        /// What a file holds. The numbers are stored, and never reused. `inspect` gives the names in JSON.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$attribute])* #[doc = concat!("A ", $name, ".")] $variant = $number,)*
        }

        impl Kind {
            const ALL: &[Self] = &[$($(#[$attribute])* Self::$variant),*];

            /// The format versions that this build reads: 1, unless the list says more. It writes the last.
            fn versions(self) -> RangeInclusive<u8> {
                match self { $($(#[$attribute])* Self::$variant => None$(.or(Some($versions)))?.unwrap_or(1..=1),)* }
            }
        }

        impl fmt::Display for Kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $($(#[$attribute])* Self::$variant => $name),* })
            }
        }
    };
}
kinds! {
    VoleProof = 1: "vole proof",
    Groth16Proof = 2: "groth16 proof",
    Groth16ProvingKey = 3: "groth16 proving key" in 1..=2,
    Groth16VerifyingKey = 4: "groth16 verifying key",
    WrapProof = 5: "wrap proof",
    QesaProof = 6: "qesa proof",
    RangeProof = 7: "range proof",
    QuadraticProof = 8: "quadratic proof",
    ShuffleProof = 9: "shuffle proof",
    ShuffleSecretKey = 10: "shuffle secret key",
    ShufflePublicKey = 11: "shuffle public key",
    Ciphertexts = 12: "shuffle list",
    LatticeProof = 13: "lattice proof",
    LatticeSecretKey = 14: "lattice secret key",
    LatticePublicKey = 15: "lattice public key",
    LatticeCiphertext = 16: "lattice ciphertext",
    Ring = 17: "ring",
    HonkKzgProof = 18: "honk-kzg proof",
    HonkIpaProof = 19: "honk-ipa proof",
    HonkProvingKey = 20: "honk-kzg proving key",
    HonkVerifyingKey = 21: "honk-kzg verifying key",
    SigningHistory = 22: "signing history",
    WhirProof = 23: "whir proof",
    Manifest = 24: "manifest",
    TrusteeKey = 25: "trustee's secret key",
    Join = 26: "trustee's join",
    Deal = 27: "trustee's deal",
    Confirmation = 28: "trustee's confirmation",
    Complaint = 29: "trustee's complaint",
    Ballot = 30: "ballot",
    BallotBox = 31: "ballot box",
    Mix = 32: "trustee's mix",
    Part = 33: "trustee's part",
    #[cfg(any(test, feature = "testing"))]
    ToyProof = 254: "toy proof",
    #[cfg(test)]
    Revised = 255: "revised file" in 2..=3,
}

impl Kind {
    /// Whether it is a proof, of any system and claim.
    pub fn is_proof(self) -> bool {
        self.to_string().ends_with(" proof")
    }

    /// The header for a file of this kind.
    pub fn header(self) -> [u8; BYTES] {
        let [a, b, c, d] = MAGIC;
        [a, b, c, d, self as u8, *self.versions().end()]
    }
}

/// Why bytes are not a file that this build reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum HeaderError {
    #[error("the file is empty")]
    Empty,
    #[error("the file does not start with a Tacit header")]
    Foreign,
    #[error("byte 4 names file kind {0}, which this version of Tacit does not know")]
    UnknownKind(u8),
    #[error("byte 5 names {0} format {1}, which this version of Tacit does not read")]
    UnknownVersion(Kind, u8),
    #[error("this is not a {0}: it does not start with a Tacit header")]
    NotOurs(Kind),
    #[error("this is a {found}, not a {expected}")]
    WrongKind { found: Kind, expected: Kind },
}

/// Whether `bytes` claim to be one of our binary files.
pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// Splits a file into its kind and the bytes after the header.
pub fn split(bytes: &[u8]) -> Result<(Kind, &[u8]), HeaderError> {
    if bytes.is_empty() {
        return Err(HeaderError::Empty);
    }
    let Some([number, version, body @ ..]) = bytes.strip_prefix(&MAGIC) else {
        return Err(HeaderError::Foreign);
    };
    let kind = Kind::ALL.iter().copied().find(|&kind| kind as u8 == *number);
    let kind = kind.ok_or(HeaderError::UnknownKind(*number))?;
    if !kind.versions().contains(version) {
        return Err(HeaderError::UnknownVersion(kind, *version));
    }
    Ok((kind, body))
}

/// The bytes after the header of a file that must be of kind `expected`, which has had one version.
pub fn body(bytes: &[u8], expected: Kind) -> Result<&[u8], HeaderError> {
    assert_eq!(
        expected.versions().len(),
        1,
        "the decoder of a {expected} must match on its version"
    );
    versioned_body(bytes, expected).map(|(_, body)| body)
}

/// The version and the body of a file that must be of kind `expected`.
pub fn versioned_body(bytes: &[u8], expected: Kind) -> Result<(u8, &[u8]), HeaderError> {
    let name_it =
        |fault| if fault == HeaderError::Foreign { HeaderError::NotOurs(expected) } else { fault };
    match split(bytes).map_err(name_it)? {
        (found, _) if found != expected => Err(HeaderError::WrongKind { found, expected }),
        (_, body) => Ok((bytes[BYTES - 1], body)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_has_its_own_error() {
        let kind = Kind::VoleProof;
        assert_eq!(split(b"\x89TCT\x01\x01ab"), Ok((kind, &b"ab"[..])));
        assert_eq!(split(b""), Err(HeaderError::Empty));
        assert_eq!(split(b"\x89TCT\x01"), Err(HeaderError::Foreign));
        assert_eq!(split(b"{\"a\": 1}"), Err(HeaderError::Foreign));
        assert_eq!(split(b"\x89TCT\xf0\x01"), Err(HeaderError::UnknownKind(240)));
        assert_eq!(split(b"\x89TCT\x01\x09"), Err(HeaderError::UnknownVersion(kind, 9)));
    }

    #[test]
    fn a_revised_kind_reads_its_older_versions_and_writes_the_last() {
        let read = |version| {
            let file = [&MAGIC[..], &[255, version]].concat();
            versioned_body(&file, Kind::Revised).ok().map(|(version, _)| version)
        };
        assert_eq!([1, 2, 3, 4].map(read), [None, Some(2), Some(3), None]);
        assert_eq!(Kind::Revised.header()[5], 3);
    }
}
