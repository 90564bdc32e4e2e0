//! Reading a file, and no further than its limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use tacit_core::file::unreadable;
use tacit_core::format::{Format, TELLING_BYTES};
use tacit_core::{Error, Result, memory, printable};
use zeroize::{Zeroize, Zeroizing};

use crate::{place, set};

/// The limit of a key, a ciphertext, a password and all else that does not grow with a statement.
pub const SMALL_BYTES: u64 = TELLING_BYTES as u64;

/// How a path appears in messages.
pub fn name(path: &Path) -> String {
    if place::is_dash(path) { "standard input".to_owned() } else { printable(path.display()) }
}

/// Checks that at most one of `paths` is standard input.
pub fn check_one_stream<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match paths.into_iter().filter(|path| place::is_dash(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::input("only one file can come from standard input")),
    }
}

/// An open file, of which enough has been read to say what it is. What was read is wiped.
pub struct Input {
    name: String,
    file: Arc<File>,
    /// Known for an ordinary file that was opened by its name.
    size: Option<u64>,
    bytes: Vec<u8>,
    has_ended: bool,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        set::check_settled(path)?;
        Self::open_unsettled(path)
    }

    /// Opens a file without asking whether a killed command left it behind.
    pub fn open_unsettled(path: &Path) -> Result<Self> {
        Self::open_reading(path, SMALL_BYTES)
    }

    /// Opens a file that will be streamed, and so holds little of its start.
    pub fn open_stream(path: &Path) -> Result<Self> {
        Self::open_reading(path, 1 << 12)
    }

    fn open_reading(path: &Path, start_bytes: u64) -> Result<Self> {
        let name = name(path);
        let failed = |cause| unreadable(cause).in_file(&name);
        // The standard library's own buffer would keep a copy of a secret.
        let file = if place::is_dash(path) {
            place::duplicate(std::io::stdin())
        } else {
            File::open(path)
        };
        let file = file.map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let is_ordinary =
            metadata.is_file() && !place::is_dash(path) && !place::is_descriptor(path);
        let size = is_ordinary.then_some(metadata.len());
        let mut input = Self { name, file: file.into(), size, bytes: Vec::new(), has_ended: false };
        while !input.has_ended && input.bytes.len() as u64 <= start_bytes {
            input.read_more(start_bytes)?;
        }
        Ok(input)
    }

    /// Opens the file of a secret, which is a `what`.
    pub fn open_secret(path: &Path, what: &str) -> Result<Self> {
        if !place::is_dash(path) && path.try_exists().is_ok_and(|exists| !exists) {
            // The secret itself may have been typed in the file's place.
            let may_be_secret = what == "password"
                || tacit_core::hex::bytes(&path.to_string_lossy())
                    .is_ok_and(|bytes| bytes.len() >= 16);
            return Err(Error::input("cannot read: no such file or directory")
                .in_file(if may_be_secret { format!("the {what}'s file") } else { name(path) })
                .with_help("a secret comes from a file, or from standard input as -"));
        }
        Self::open(path)
    }

    /// All of a small file, and the start of any other.
    pub fn start(&self) -> &[u8] {
        &self.bytes
    }

    pub fn format(&self) -> Option<Format> {
        Format::of(&self.bytes)
    }

    pub fn is_small(&self) -> bool {
        self.has_ended
    }

    /// The length of an ordinary file, which can be opened again.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The length of any file, which for a stream means passing over it.
    pub fn length(mut self) -> Result<u64> {
        let size = self.size;
        let counted =
            size.map_or_else(|| std::io::copy(&mut self.stream(), &mut std::io::sink()), Ok);
        counted.map_err(|cause| unreadable(cause).in_file(&self.name))
    }

    /// Refuses a stream that gave nothing, as one does when the command that feeds it fails.
    pub fn not_empty_stream(self, what: &str) -> Result<Self> {
        if self.size.is_none() && self.bytes.is_empty() {
            let error = Error::input(format!("the {what} is empty")).in_file(&self.name);
            return Err(error.with_help("if it is meant to be, name an empty file"));
        }
        Ok(self)
    }

    /// The whole file, which is a `what` of at most `limit` bytes.
    pub fn read(self, limit: u64, what: &str) -> Result<Zeroizing<Vec<u8>>> {
        self.read_checked(limit, what, |_| Ok(()))
    }

    /// As [`Self::read`], but `check` sees each piece in turn and can stop the reading.
    pub fn read_checked(
        mut self,
        limit: u64,
        what: &str,
        mut check: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let mut checked = 0;
        while self.size.unwrap_or(0).max(self.bytes.len() as u64) <= limit {
            check(&self.bytes[checked..]).map_err(|error| error.in_file(&self.name))?;
            if self.has_ended {
                return Ok(std::mem::take(&mut self.bytes).into());
            }
            checked = self.bytes.len();
            self.read_more(limit)?;
        }
        let found = self
            .format()
            .map_or("the file".to_owned(), |format| format!("this is {format}, and it"));
        let cause = format!("{found} is over the limit of {limit} bytes for the {what}");
        Err(Error::input(cause).in_file(&self.name))
    }

    /// The whole file as a stream.
    pub fn stream(&mut self) -> impl Read {
        self.bytes.as_slice().chain(&*self.file)
    }

    /// The whole file as a stream that owns it. What was read is not wiped.
    pub fn into_stream(mut self) -> impl Read + Send {
        let start = std::io::Cursor::new(std::mem::take(&mut self.bytes));
        start.chain(self.file.clone())
    }

    fn read_more(&mut self, limit: u64) -> Result<()> {
        let length = self.bytes.len() as u64;
        if self.bytes.len() == self.bytes.capacity() {
            // A vector that grew by itself would leave unwiped copies of a secret behind.
            let expected = self.size.filter(|&size| size >= length);
            let capacity = expected.unwrap_or(2 * length + 4096).min(limit) + 1;
            memory::require(capacity, "reading this file")
                .map_err(|error| error.in_file(&self.name))?;
            let mut larger = Vec::with_capacity(capacity as usize);
            larger.extend_from_slice(&self.bytes);
            std::mem::replace(&mut self.bytes, larger).zeroize();
        }
        let wanted = (self.bytes.capacity() as u64 - length).min(SMALL_BYTES);
        let read = (&*self.file).take(wanted).read_to_end(&mut self.bytes);
        self.has_ended =
            (read.map_err(|cause| unreadable(cause).in_file(&self.name))? as u64) < wanted;
        Ok(())
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        // Wiping the spare capacity too would take memory that was never touched.
        self.bytes.as_mut_slice().zeroize();
    }
}

/// The bytes of a file that needs no wiping, which is a `what` of at most `limit` bytes.
pub fn read(path: &Path, limit: u64, what: &str) -> Result<Vec<u8>> {
    Ok(std::mem::take(&mut *Input::open(path)?.read(limit, what)?))
}

/// What `parse` makes of a small file, which is a `what`. An error names the file.
pub fn parse<T>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&[u8]) -> tacit::Result<T>,
) -> tacit::Result<T> {
    parse(&read(path, SMALL_BYTES, what)?).map_err(|error| error.in_file(name(path)))
}

/// As [`parse`], for a secret.
pub fn parse_secret<T>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&[u8]) -> tacit::Result<T>,
) -> tacit::Result<T> {
    let file = Input::open_secret(path, what)?.read(SMALL_BYTES, what)?;
    parse(&file).map_err(|error| error.in_file(name(path)))
}

/// The bytes of one of our files of `kind`. Of any other file only the start is read, for its reader to refuse.
pub fn read_kind(path: &Path, kind: tacit_core::header::Kind, limit: u64) -> Result<Vec<u8>> {
    let input = Input::open(path)?;
    if input.format() != Some(Format::Ours(kind)) {
        return Ok(input.start().to_vec());
    }
    Ok(std::mem::take(&mut *input.read(limit, &kind.to_string())?))
}
