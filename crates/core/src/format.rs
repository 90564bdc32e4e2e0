//! What a file is, by its first bytes: to pick its reader, to say what a wrong file is, and to decide
//! what an output may replace.

use std::fmt;

use crate::header::{self, Kind};
use crate::{Error, json};

/// No more of a file than this is looked at.
pub const TELLING_BYTES: usize = 1 << 20;

/// The start of each of Microsoft SEAL's objects.
pub const SEAL_MAGIC: [u8; 3] = [0x5e, 0xa1, 0x10];

const CONTRACT_SEAL: &str = "// Tacit replaces this file only while its text has this checksum: ";

/// A kind of file that can be recognised. Plain text and a Bristol circuit have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Display` describes the variants")]
pub enum Format {
    Ours(Kind),
    RingSignature,
    Public,
    Openings,
    Contract,
    Report,
    Figures,
    BenchResults,
    NoirArtifact,
    R1cs,
    Wtns,
    Zkey,
    Ptau,
    SnarkjsProof,
    SnarkjsKey,
    /// What snarkjs's `fullProve` returns.
    ProofBundle,
    /// One that is not compressed, as Tacit writes them.
    SealCiphertext,
    Seal,
    Keystore,
    PrysmWallet,
    LfsPointer,
    WebPage,
    /// With the name of its packer.
    Archive(&'static str),
    Wasm,
}

const MAGIC: [(&[u8], Format); 12] = [
    (b"r1cs\x01\0", Format::R1cs),
    (b"wtns\x01\0", Format::Wtns),
    (b"wtns\x02\0", Format::Wtns),
    (b"zkey\x01\0", Format::Zkey),
    (b"ptau\x01\0", Format::Ptau),
    (b"\0asm", Format::Wasm),
    (b"\x1f\x8b\x08", Format::Archive("gzip")),
    (b"PK\x03\x04", Format::Archive("zip")),
    (b"\x28\xb5\x2f\xfd", Format::Archive("zstd")),
    (b"\xfd7zXZ\0", Format::Archive("xz")),
    (b"statement,system,source,figure,median\n", Format::Figures),
    (b"suite,case,source,threads,figure,median,", Format::Figures),
];

impl Format {
    /// The format of the file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let bytes = &bytes[..bytes.len().min(TELLING_BYTES)];
        if let Ok((kind, _)) = header::split(bytes) {
            return Some(Self::Ours(kind));
        }
        if let Some(&(_, format)) = MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
            return Some(format);
        }
        if bytes.starts_with(&SEAL_MAGIC) {
            // Neither compressed nor in NTT form, and with its residues where a pair has them.
            let is_ciphertext = bytes.get(89..92) == Some(&SEAL_MAGIC) && bytes[5] | bytes[48] == 0;
            return Some(if is_ciphertext { Self::SealCiphertext } else { Self::Seal });
        }
        if is_ring_signature(bytes) {
            return Some(Self::RingSignature);
        }
        let text = crate::text::Text::decode_start(bytes);
        let has = |word: &str| text.contains(word);
        match text.trim_start().as_bytes() {
            [b'{', ..] => of_object(&text),
            [b'[', ..] if has("\"blinding\"") => Some(Self::Openings),
            [b'[', ..] if is_written_list(&text, bytes.len() == TELLING_BYTES) => {
                Some(Self::Public)
            }
            [b'<', ..] if has(" · Tacit</title><style>") => Some(Self::Report),
            [b'<', b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..] if has(">") => Some(Self::WebPage),
            [b'/', b'/', ..] if is_unedited_contract(&text) => Some(Self::Contract),
            _ if text.starts_with("version https://git-lfs.") => Some(Self::LfsPointer),
            _ => None,
        }
    }

    /// Whether it is a proof, of any system and claim.
    pub fn is_proof(self) -> bool {
        self == Self::SnarkjsProof || matches!(self, Self::Ours(kind) if kind.is_proof())
    }

    /// The error for a file of this format where `wanted`, with its article, belongs.
    pub fn refusal(self, wanted: &str) -> Error {
        let error = Error::input(format!("this is {self}, not {wanted}"));
        let help = match self {
            Self::LfsPointer => "`git lfs pull` fetches the file that it stands for",
            Self::WebPage => "the download failed, or took the page that links to the file",
            Self::Archive(_) => "unpack it first",
            Self::PrysmWallet => "`validator accounts backup` writes a keystore for each key",
            Self::Ptau => return error.because(crate::Cause::MisplacedPowers),
            _ => "check that the files are not swapped",
        };
        error.with_help(help)
    }
}

/// Turns a reader's error into one that says what `bytes` are, if they have a format other than
/// those `accepted`. It stays a rejection if it was one.
pub fn explain(error: Error, bytes: &[u8], wanted: &str, accepted: &[Format]) -> Error {
    match Format::of(bytes).filter(|found| !accepted.contains(found)) {
        Some(found) if error.kind() == crate::ErrorKind::Rejected => {
            found.refusal(wanted).into_rejection()
        }
        Some(found) if error.kind() == crate::ErrorKind::Input => found.refusal(wanted),
        _ => error,
    }
}

/// The last line of a contract's `source`. A contract that has been edited is its user's work.
pub fn contract_seal(source: &str) -> String {
    format!("{CONTRACT_SEAL}{}\n", &blake3::hash(source.as_bytes()).to_hex()[..16])
}

fn is_unedited_contract(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.rfind(CONTRACT_SEAL).is_some_and(|end| text[end..] == contract_seal(&text[..end]))
}

fn of_object(text: &str) -> Option<Format> {
    let keys = json::leading_keys(text);
    let has = |key: &str| keys.iter().any(|found| found == key);
    let has_only = |allowed: &[&str]| keys.iter().all(|key| allowed.contains(&key.as_str()));
    Some(if has("crypto") || has("Crypto") {
        // A wallet has the fields of a keystore, but it holds a list of keys, and so has no path.
        if has("name") && !has("path") { Format::PrysmWallet } else { Format::Keystore }
    } else if has("noir_version")
        || has("abi") && has("bytecode") && text.contains("\"parameters\"")
    {
        Format::NoirArtifact
    } else if has("pi_a") {
        Format::SnarkjsProof
    } else if has("vk_alpha_1") || has("vk_alfa_1") || has("IC") {
        Format::SnarkjsKey
    } else if has("proof") && text.contains("\"pi_a\"") {
        Format::ProofBundle
    } else if has("digest") && has_only(&["digest", "length"])
        || has("outputs") && has_only(&["inputs", "outputs"])
        || has("commitments") && has_only(&["commitments"])
    {
        Format::Public
    } else if has("build") && has("complete") && has("suites") {
        Format::BenchResults
    } else {
        return None;
    })
}

/// Whether a list of field elements is laid out just as Tacit or snarkjs writes one. In any other
/// layout it could be a circuit's secret inputs.
fn is_written_list(text: &str, is_cut: bool) -> bool {
    let is_element = |line: &str| {
        let digits =
            line.trim_matches([' ', ',']).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        digits.is_some_and(|digits| {
            digits.bytes().all(|digit| digit.is_ascii_digit())
                && (digits == "0" || !digits.starts_with('0'))
        })
    };
    let mut lines = text.lines();
    match (lines.next(), lines.next_back()) {
        (Some("[]"), None) => true,
        (Some("["), Some(last)) => (is_cut || last == "]") && lines.all(is_element),
        _ => false,
    }
}

/// A signature has no header. It is points and scalars, whose top bytes random data would not have.
fn is_ring_signature(bytes: &[u8]) -> bool {
    let are_bls12_381 = |words: &[u8]| words.chunks(48).all(|word| word[0] & 0x1f <= 0x1a);
    let are_bn254 = |words: &[u8]| {
        words.len().is_multiple_of(32)
            && words.chunks(32).all(|word| word[0] & 0x7f <= 0x30 || word[31] <= 0x30)
    };
    // UTF-16 text and tables of small numbers have small top bytes too.
    let is_dense = || bytes.iter().filter(|&&byte| byte == 0).count() < bytes.len() / 8;
    if !(960..=8192).contains(&bytes.len()) || str::from_utf8(bytes).is_ok() || !is_dense() {
        return false;
    }
    let (proof, signature) = bytes[48..].split_at(bytes.len() - 48 - 96);
    let is_compressed = |point: &[u8]| point[0] >> 6 == 2;
    let is_of_bls12_381 = is_compressed(bytes) && is_compressed(signature);
    match bytes.len() {
        1440 => {
            is_of_bls12_381 && are_bls12_381(bytes) && proof.chunks(48).take(23).all(is_compressed)
        }
        _ => are_bn254(bytes) || is_of_bls12_381 && are_bn254(proof),
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ours(kind) => return write!(f, "a {kind}"),
            Self::Archive(packer) => return write!(f, "a {packer} archive"),
            Self::RingSignature => "a ring signature",
            Self::Public => "a public file",
            Self::Openings => "a list of openings",
            Self::Contract => "a verifier contract",
            Self::Report => "a page of measurements",
            Self::Figures => "a table of measurements",
            Self::BenchResults => "a benchmark's results",
            Self::NoirArtifact => "a Noir program",
            Self::R1cs => "a .r1cs circuit",
            Self::Wtns => "a .wtns witness",
            Self::Zkey => "a .zkey proving key",
            Self::Ptau => "a .ptau file",
            Self::SnarkjsProof => "a groth16 proof in JSON",
            Self::SnarkjsKey => "a verification key in JSON",
            Self::ProofBundle => "a groth16 proof with its public values",
            Self::SealCiphertext => "a SEAL ciphertext",
            Self::Seal => "a file of SEAL's",
            Self::Keystore => "a keystore",
            Self::PrysmWallet => "a Prysm wallet",
            Self::LfsPointer => "a Git LFS pointer",
            Self::WebPage => "a web page (HTML or XML)",
            Self::Wasm => "a WebAssembly module",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_be_a_secret_is_no_public_file() {
        for text in ["[\n  \"7\",\n  \"0\"\n]\n", "[\n \"7\"\n]", "[]\n", "{\"digest\": \"\"}"] {
            assert_eq!(Format::of(text.as_bytes()), Some(Format::Public), "{text}");
        }
        for text in [
            "[\"7\", \"0\"]",
            "[\n  \"07\"\n]\n",
            "[\n  7\n]\n",
            "{\"digest\": \"\", \"preimage\": 1}",
            "{\"inputs\": [1]}",
            "hunter2\n",
        ] {
            assert_eq!(Format::of(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn random_bytes_are_no_signature() {
        let mut random = blake3::Hasher::new().finalize_xof();
        for length in [960, 1024, 1440, 5776].repeat(500) {
            let mut bytes = vec![0; length];
            random.fill(&mut bytes);
            assert_eq!(Format::of(&bytes), None);
        }
    }
}
