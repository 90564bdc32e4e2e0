//! An election's terms.

use tacit_core::bytes::Writer;
use tacit_core::header::Kind;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, file, printable, random};

use crate::shuffle::{MAX_MESSAGE_BYTES, width_for};

/// The most trustees.
pub const MAX_TRUSTEES: usize = 64;
/// Of a title, a trustee or a voter.
pub const MAX_NAME_BYTES: usize = 255;

/// An election's terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    /// What is voted on.
    pub title: String,
    /// Their names. The first is number 1.
    pub trustees: Vec<String>,
    /// So many mix, and any so many can decrypt.
    pub threshold: usize,
    /// The longest vote. Every ballot is padded to it.
    pub max_bytes: usize,
}

impl Manifest {
    /// Its file, with random bytes so that no two elections are alike.
    pub fn to_fresh_file(&self) -> Result<Vec<u8>> {
        self.check()?;
        let mut file = Kind::Manifest.header().to_vec();
        file.put_list(self.title.as_bytes());
        file.put_count(self.trustees.len());
        self.trustees.iter().for_each(|name| file.put_list(name.as_bytes()));
        file.put_count(self.threshold);
        file.put_count(self.max_bytes);
        file.put(&*random::hedged::<32>(&Transcript::new("tacit election manifest 1"), &[])?);
        Ok(file)
    }

    pub(super) fn read(file: &[u8]) -> Result<Self> {
        let mut reader = file::open(file, Kind::Manifest)?;
        let title = reader.text("the title")?;
        let trustees = (0..reader.count("the trustees")?)
            .map(|_| reader.text("a trustee"))
            .collect::<Result<_>>()?;
        let manifest = Self {
            title,
            trustees,
            threshold: reader.count("the threshold")?,
            max_bytes: reader.count("the longest vote")?,
        };
        reader.value::<[u8; 32]>("the random bytes")?;
        reader.finish("the manifest").and(manifest.check()).and(Ok(manifest))
    }

    pub(super) fn width(&self) -> usize {
        width_for(self.max_bytes)
    }

    pub(super) fn name(&self, trustee: usize) -> String {
        printable(&self.trustees[trustee - 1])
    }

    fn check(&self) -> Result<()> {
        let (count, names) = (self.trustees.len(), &self.trustees);
        let is_a_line = |name: &String| {
            (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control)
        };
        let cause = if !(1..=MAX_TRUSTEES).contains(&count) {
            format!("an election has 1 to {MAX_TRUSTEES} trustees, not {count}")
        } else if !names.iter().chain([&self.title]).all(is_a_line) {
            format!("a title or a name is one line of 1 to {MAX_NAME_BYTES} bytes")
        } else if let Some(place) = (1..count).find(|&place| names[..place].contains(&names[place]))
        {
            format!("two trustees are called {}", names[place])
        } else if !(1..=count).contains(&self.threshold) {
            format!("the threshold is from 1 to the {count} trustees, not {}", self.threshold)
        } else if !(1..=MAX_MESSAGE_BYTES).contains(&self.max_bytes) {
            format!("the longest vote has 1 to {MAX_MESSAGE_BYTES} bytes, not {}", self.max_bytes)
        } else {
            return Ok(());
        };
        Err(Error::input(cause))
    }
}
