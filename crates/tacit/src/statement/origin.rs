//! What a key records of who could have kept its secrets.

use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Result, printable};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;
use tacit_ptau::record::Label;

/// Where a key says that it came from. Whoever wrote the file wrote this too, so it means as much as
/// your trust in that file: [`Zkey::verify`](crate::ceremony::Zkey::verify) is the check.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A `.zkey`, snarkjs's JSON, an import that was not checked, or a file that records nothing.
    #[default]
    Unknown,
    /// One run of [`setup`](crate::setup), whose user could forge proofs.
    OneParty,
    /// A ceremony that was checked when the key was made from it. It is safe if each of its phases had an honest contributor.
    Ceremony {
        /// The contributions to the `.ptau`, by their response hashes.
        powers: Vec<Contribution>,
        /// Those to the `.zkey`. `honk-kzg` has no such phase.
        key: Vec<Contribution>,
    },
}

/// One step of a ceremony.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contribution {
    /// What its maker was shown, and should have published.
    pub hash: [u8; 64],
    /// What its maker calls itself. Anyone can change it later.
    pub name: String,
    /// Whether it says that its secret came from a public value. Anyone can change that too.
    pub is_beacon: bool,
}

impl Origin {
    /// A sentence on it, and then a line for each contribution.
    pub fn lines(&self) -> Vec<String> {
        let (powers, key) = match self {
            Self::Unknown => {
                return vec!["unknown; whoever made it may be able to forge proofs".to_owned()];
            }
            Self::OneParty => {
                return vec!["one party's setup; that party could forge proofs".to_owned()];
            }
            Self::Ceremony { powers, key } => (powers, key),
        };
        let mut lines =
            vec!["a checked ceremony; it is safe if you trust a hash in each phase".to_owned()];
        for (phase, steps) in [(1, powers), (2, key)] {
            lines.extend(steps.iter().map(|step| format!("phase {phase} {step}")));
        }
        lines
    }
}

impl Contribution {
    pub(crate) fn new(hash: [u8; 64], label: &Label) -> Self {
        Self { hash, name: printable(&label.name), is_beacon: label.beacon.is_some() }
    }

    /// Those of a `.ptau`, once its records have been checked.
    pub(crate) fn to_powers(kernels: Kernels, ptau: &Ptau) -> Result<Vec<Self>> {
        let steps = &ptau.history(kernels)?.contributions;
        Ok(steps.iter().map(|(hash, label)| Self::new(*hash, label)).collect())
    }

    pub(super) fn read_list(reader: &mut Reader<'_>) -> Result<Vec<Self>> {
        let what = "a contribution";
        let count = reader.count("the contributions")?;
        let read = |_| {
            Ok(Self {
                hash: reader.value(what)?,
                name: printable(reader.text(what)?),
                is_beacon: reader.count(what)? != 0,
            })
        };
        (0..count).map(read).collect()
    }

    pub(super) fn write_list(steps: &[Self], file: &mut Vec<u8>) {
        file.put_count(steps.len());
        for step in steps {
            file.put(&step.hash);
            file.put_list(step.name.as_bytes());
            file.put_count(step.is_beacon.into());
        }
    }
}

/// Its hash in hex, and then its kind and name.
impl std::fmt::Display for Contribution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = if self.is_beacon { "(a beacon) " } else { "" };
        f.write_str(format!("{} {kind}{}", hex::encode(self.hash), self.name).trim_end())
    }
}
