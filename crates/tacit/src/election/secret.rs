//! A trustee's secret key, and its records of what it has worked on. Two boxes that differ by a ballot would show that vote.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tacit_core::file::{self, unreadable, unwritable};
use tacit_core::text::Text;
use tacit_core::{Error, Result};
use tacit_dlog::election::{Digest, Step, Trustee};
use zeroize::Zeroizing;

use super::folder::Folder;

const MAX_BYTES: u64 = 1 << 20;
/// Each digest, and the step that first depends on it.
const RECORDS: [(&str, Step); 3] =
    [("roster", Step::Deal), ("election", Step::Confirm), ("box", Step::Mix)];

pub struct SecretFile {
    pub trustee: Trustee,
    name: String,
    /// With no symbolic link in it, so that such a link leads to the same records.
    path: PathBuf,
}

impl SecretFile {
    pub fn open(path: &Path, public: &Folder) -> Result<Self> {
        let open = || {
            if fs::metadata(path)
                .map(|found| !found.is_file() || found.len() > MAX_BYTES)
                .map_err(unreadable)?
            {
                return Err(Error::input(
                    "a trustee's secret key is a small ordinary file, with its records beside it",
                ));
            }
            let real = outside(path.canonicalize().map_err(unreadable)?, public)?;
            let trustee =
                Trustee::from_bytes(&Zeroizing::new(fs::read(path).map_err(unreadable)?))?;
            Ok(Self { trustee, name: path.display().to_string(), path: real })
        };
        open().map_err(|error| error.in_file(path.display()))
    }

    pub fn open_or_make(
        path: &Path,
        public: &Folder,
        generate: impl FnOnce() -> Result<Trustee>,
    ) -> Result<Self> {
        if fs::symlink_metadata(path).is_err() {
            let bytes = generate()?.to_bytes();
            let write = || {
                let folder = std::path::absolute(path)
                    .and_then(|path| path.with_file_name("").canonicalize());
                outside(folder.map_err(|cause| unwritable(&cause))?, public)?;
                file::write_new(path, &bytes, true).map_err(|cause| unwritable(&cause))
            };
            write().map_err(|error| error.in_file(path.display()))?;
        }
        Self::open(path, public)
    }

    pub fn blame(&self, error: Error) -> Error {
        error.in_file(&self.name)
    }

    /// Refuses any of `digests` that is not the one on record.
    pub fn check_records(&self, digests: [Option<Digest>; 3]) -> Result<()> {
        for ((what, _), digest) in RECORDS.into_iter().zip(digests) {
            let (Some(digest), path) = (digest, self.record_of(what)) else { continue };
            let recorded = match fs::read(&path) {
                // A link that leads nowhere may stand for a record on a missing drive.
                Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
                read => read.map_err(|cause| unreadable(cause).in_file(path.display()))?,
            };
            if !Text::decode(&recorded).is_ok_and(|text| text.trim() == hex::encode(digest)) {
                let cause = format!(
                    "this trustee has worked on another {what}, and a second one could show votes"
                );
                return Err(Error::input(cause)
                    .with_help("bring the first one back, or start a new election")
                    .in_file(path.display()));
            }
        }
        Ok(())
    }

    /// Refuses a key that has left its records behind, since they may have held another box.
    pub fn require_records(&self) -> Result<()> {
        let path = self.record_of("election");
        if path.exists() {
            return Ok(());
        }
        let cause = "the record is missing, so this trustee may have worked on another box";
        let help = "bring the key's records here. If they are lost, and only if you have worked on no other box, \
                    write the election's digest in this file";
        Err(Error::input(cause).with_help(help).in_file(path.display()))
    }

    /// Puts on disk those of `digests` that `step` depends on. Of two runs with different ones, only one gets past this.
    pub fn record(&self, step: Step, digests: [Option<Digest>; 3]) -> Result<()> {
        for ((what, _), digest) in RECORDS
            .into_iter()
            .filter(|&(_, first)| first <= step)
            .zip(digests.into_iter().flatten())
        {
            let path = self.record_of(what);
            match path.exists() {
                true => Ok(()),
                false => {
                    file::write_new(&path, format!("{}\n", hex::encode(digest)).as_bytes(), true)
                }
            }
            .or_else(|cause| {
                if cause.kind() == ErrorKind::AlreadyExists {
                    Ok(())
                } else {
                    Err(unwritable(&cause).in_file(path.display()))
                }
            })?;
        }
        self.check_records(digests)
    }

    /// A later key of the same name has records of its own.
    fn record_of(&self, what: &str) -> PathBuf {
        self.path
            .with_added_extension(format!("{}.{what}", hex::encode(&self.trustee.identity()[..4])))
    }
}

fn outside(path: PathBuf, public: &Folder) -> Result<PathBuf> {
    match public.holds(&path) {
        true => {
            Err(Error::input("a secret key must not be in the election's folder, which is public"))
        }
        false => Ok(path),
    }
}
