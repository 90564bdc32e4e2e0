//! The public folder. Anyone may have put anything in it, and a true file is never replaced.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use tacit_core::file::{self, unreadable, unwritable};
use tacit_core::{Error, Result, memory};
use tacit_dlog::election::Slot;

pub struct Folder {
    path: PathBuf,
    pub written: Vec<(String, Option<String>)>,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), written: Vec::new() }
    }

    pub fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.path).map_err(|cause| self.blame(unwritable(&cause)))
    }

    pub fn path(&self, name: impl ToString) -> PathBuf {
        self.path.join(name.to_string())
    }

    pub fn blame(&self, error: Error) -> Error {
        error.in_file(self.path.display())
    }

    /// Whether the canonical path `file` lies in it.
    pub fn holds(&self, file: &Path) -> bool {
        self.path.canonicalize().is_ok_and(|folder| file.starts_with(folder))
    }

    pub fn read(&self, slot: Slot, limit: u64) -> Result<Option<Vec<u8>>> {
        let path = self.path(slot);
        let length = match fs::symlink_metadata(&path) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            // Opening a pipe would wait for ever.
            _ => fs::metadata(&path)
                .map(|found| found.is_file().then_some(found.len()))
                .map_err(unreadable)?,
        };
        let length = length.ok_or_else(|| Error::input("it is not an ordinary file"))?;
        if length > limit {
            return Err(Error::input(format!(
                "it has {length} bytes, and a true one at most {limit}"
            )));
        }
        memory::require(length, "this file")?;
        let mut bytes = Vec::with_capacity(length as usize);
        let read = fs::File::open(&path).and_then(|file| file.take(length).read_to_end(&mut bytes));
        read.map_err(unreadable).and(Ok(Some(bytes)))
    }

    pub fn write(&mut self, slot: Slot, bytes: &[u8], is_over_a_false_one: bool) -> Result<()> {
        let path = self.path(slot);
        // What this user cannot read may be true.
        if is_over_a_false_one && path.is_file() {
            fs::File::open(&path).map_err(|cause| unreadable(cause).in_file(path.display()))?;
        }
        let mut names = (1..).map(|number| format!("{slot}.false.{number}"));
        let aside = names
            .find(|name| fs::symlink_metadata(self.path(name)).is_err())
            .filter(|_| is_over_a_false_one);
        let moved = aside.iter().try_for_each(|name| fs::rename(&path, self.path(name)));
        match moved.and_then(|()| file::write_new(&path, bytes, false)) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                Err(Error::input("someone else has just written this file")
                    .with_help("take the step again"))
            }
            written => written.map_err(|cause| unwritable(&cause)),
        }
        .map_err(|error| error.in_file(path.display()))?;
        self.written.push((slot.to_string(), aside));
        Ok(())
    }
}
