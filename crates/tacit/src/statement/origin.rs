//! What a key records of who could have kept its secrets.

use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Result, printable};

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
    /// A ceremony that was checked when the key was made from it. It is safe if one of these is honest.
    Ceremony(Vec<Contribution>),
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
        let (summary, contributions) = match self {
            Self::Unknown => ("unknown; whoever made it may be able to forge proofs", &[][..]),
            Self::OneParty => ("one party's setup; that party could forge proofs", &[][..]),
            Self::Ceremony(all) => {
                ("a checked ceremony; it is safe if you trust one of these hashes", &all[..])
            }
        };
        [summary.to_owned()]
            .into_iter()
            .chain(contributions.iter().map(Contribution::to_string))
            .collect()
    }
}

impl Contribution {
    pub(crate) fn new(hash: [u8; 64], name: &str, is_beacon: bool) -> Self {
        Self { hash, name: printable(name), is_beacon }
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let what = "a contribution";
        Ok(Self::new(reader.value(what)?, &reader.text(what)?, reader.count(what)? != 0))
    }

    pub(super) fn write(&self, file: &mut Vec<u8>) {
        file.put(&self.hash);
        file.put_list(self.name.as_bytes());
        file.put_count(self.is_beacon.into());
    }
}

/// Its hash in hex, and then its kind and name.
impl std::fmt::Display for Contribution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = if self.is_beacon { "(a beacon) " } else { "" };
        f.write_str(format!("{} {kind}{}", hex::encode(self.hash), self.name).trim_end())
    }
}
