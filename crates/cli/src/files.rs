//! Reading with a limit, and writing so that a failure harms nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tacit_core::header::{self, Kind};
use tacit_core::text::Text;
use tacit_core::{Error, Result, describe_io, memory};
use zeroize::Zeroizing;

use crate::draft::Draft;

/// How a path appears in messages.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".to_owned() } else { path.display().to_string() }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Checks that at most one of `inputs` is standard input.
pub fn check_inputs(inputs: &[&Path]) -> Result<()> {
    match inputs.iter().filter(|path| is_standard_input(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::input("only one file can come from standard input")),
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::input(format!("cannot read: {}", describe_io(cause))).in_file(name(path))
}

/// A file, or standard input for `-`, with its size if that is known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, u64)> {
    if is_standard_input(path) {
        return Ok((standard_input(), 0));
    }
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) = opened.map_err(|cause| unreadable(path, &cause))?;
    Ok((Box::new(file), size))
}

/// The standard library's own buffer would keep a copy of a secret.
fn standard_input() -> Box<dyn Read> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdin())
}

/// The bytes of such a file, or `None` if there are more than `limit`.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Option<Zeroizing<Vec<u8>>>> {
    let (source, size) = open(path)?;
    if size > limit {
        return Ok(None);
    }

    // A vector that grew by itself would leave unwiped copies of a secret behind.
    let (mut source, mut bytes, mut capacity) =
        (source.take(limit + 1), Zeroizing::new(Vec::new()), size.max(4096) + 1);
    loop {
        memory::require(capacity, "reading this file")
            .map_err(|error| error.in_file(name(path)))?;
        let mut larger = Zeroizing::new(Vec::with_capacity(capacity as usize));
        larger.extend_from_slice(&bytes);
        bytes = larger;
        (&mut source)
            .take(capacity - bytes.len() as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| unreadable(path, &cause))?;
        if bytes.len() as u64 > limit {
            return Ok(None);
        } else if (bytes.len() as u64) < capacity {
            return Ok(Some(bytes));
        }
        capacity = (2 * capacity).min(limit + 1);
    }
}

/// The bytes of a secret file, which is a `what` of at most `limit` bytes.
pub fn read_secret(path: &Path, limit: u64, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    if !is_standard_input(path) && path.try_exists().is_ok_and(|exists| !exists) {
        // The secret itself may have been typed in the file's place.
        let may_be_secret = what == "password"
            || tacit_core::hex::bytes(&path.to_string_lossy()).is_ok_and(|bytes| bytes.len() >= 16);
        return Err(Error::input("cannot read: no such file or directory")
            .in_file(if may_be_secret { format!("the {what}'s file") } else { name(path) })
            .with_help("a secret comes from a file, or from standard input as -"));
    }
    read_limited(path, limit, what)
}

fn read_limited(path: &Path, limit: u64, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    let too_large = || {
        Error::input(format!("the {what} is over the limit of {limit} bytes")).in_file(name(path))
    };
    read_up_to(path, limit)?.ok_or_else(too_large)
}

/// The same for a file that needs no wiping.
pub fn read(path: &Path, limit: u64, what: &str) -> Result<Vec<u8>> {
    Ok(std::mem::take(&mut *read_limited(path, limit, what)?))
}

/// The paths that were given, each with its option.
pub fn present<'a, const N: usize>(
    paths: [(&'a str, Option<&'a PathBuf>); N],
) -> Vec<(&'a str, &'a Path)> {
    paths.into_iter().filter_map(|(option, path)| Some((option, path?.as_path()))).collect()
}

/// Refuses outputs that would replace an input, each other or a secret. Each path comes with its option.
pub fn check_outputs(outputs: &[(&str, &Path)], inputs: &[(&str, &Path)]) -> Result<()> {
    for (index, &(option, path)) in outputs.iter().enumerate() {
        if is_standard_input(path) {
            return Err(Error::input(format!(
                "{option} needs a file; standard output carries the report"
            )));
        }
        let target = resolve(path);
        if target.is_dir() {
            return Err(Error::input("cannot write: it is a folder").in_file(name(path)));
        }
        let clash =
            outputs[..index].iter().chain(inputs).find(|(_, other)| resolve(other) == target);
        if let Some((other, _)) = clash.filter(|_| !is_special(&target)) {
            return Err(
                Error::input(format!("{option} would overwrite {other}")).in_file(name(path))
            );
        }
        if let Some(Err(cause)) = target.is_file().then(|| File::open(&target)) {
            return Err(unreadable(path, &cause)
                .with_help("it may hold a secret; remove it, or choose another name"));
        }
        if holds_a_secret(&peek(&target)) {
            return Err(never_overwritten().in_file(name(path)));
        }
    }
    Ok(())
}

/// Whether a file that starts so is a secret key, a witness, a keystore or openings.
fn holds_a_secret(start: &[u8]) -> bool {
    // This drops byte order marks, and the zeros of UTF-16.
    let mut text = Zeroizing::new(Vec::with_capacity(start.len()));
    text.extend(start.iter().copied().filter(u8::is_ascii_graphic));
    let has = |word: &str| text.windows(word.len()).any(|window| window == word.as_bytes());
    let is_hex_key = |text: &str| tacit_core::hex::bytes(text).is_ok_and(|key| key.len() == 32);
    match text.first() {
        Some(b'{') => has("\"crypto\""),
        Some(b'[') => has("\"blinding\""),
        _ => {
            start.starts_with(b"wtns")
                || Text::decode(start).is_ok_and(|text| is_hex_key(&text))
                || matches!(
                    header::split(start),
                    Ok((Kind::ShuffleSecretKey | Kind::LatticeSecretKey, _))
                )
        }
    }
}

fn never_overwritten() -> Error {
    Error::input("the file exists, and a secret file is never overwritten")
        .with_help("remove it, or choose another name")
}

/// A file to write.
pub struct Output<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    is_private: bool,
    is_secret: bool,
}

impl<'a> Output<'a> {
    pub fn public(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { path, bytes, is_private: false, is_secret: false }
    }

    /// Only its owner may read it. It can be made again, so it may replace a file.
    pub fn private(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { path, bytes, is_private: true, is_secret: false }
    }

    /// Only its owner may read it, and it replaces no file.
    pub fn secret(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { path, bytes, is_private: true, is_secret: true }
    }

    fn stage(&self, target: &Path) -> io::Result<Draft> {
        let mut draft = Draft::beside(target, if self.is_private { 0o600 } else { 0o666 })?;
        draft.file.write_all(self.bytes)?;
        // A key or an opening cannot be made again after a power cut.
        if self.is_secret {
            draft.file.sync_all()?;
        }
        Ok(draft)
    }

    fn failure(&self, cause: &io::Error) -> Error {
        let error = match cause.kind() {
            io::ErrorKind::AlreadyExists => never_overwritten(),
            _ => Error::input(format!("cannot write: {}", describe_io(cause))),
        };
        error.in_file(name(self.path))
    }
}

/// Writes every file beside its place, and only then renames them all, the secret ones first.
pub fn write_all(outputs: &[Output<'_>]) -> Result<()> {
    let mut staged = Vec::new();
    for output in outputs {
        let target = resolve(output.path);
        if is_special(&target) {
            fs::write(output.path, output.bytes).map_err(|cause| output.failure(&cause))?;
        } else {
            staged.push((
                output.stage(&target).map_err(|cause| output.failure(&cause))?,
                target,
                output,
            ));
        }
    }
    staged.sort_by_key(|(.., output)| !output.is_secret);
    for (draft, target, output) in staged {
        draft.publish(&target, !output.is_secret).map_err(|cause| output.failure(&cause))?;
    }
    Ok(())
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| {
        Error::input(format!("cannot create the folder: {}", describe_io(&cause)))
            .in_file(name(path))
    })
}

/// The first bytes of a regular file, which say what it is.
pub fn peek(path: &Path) -> Zeroizing<Vec<u8>> {
    const BYTES: usize = 4096;
    let mut start = Zeroizing::new(Vec::with_capacity(2 * BYTES));
    if path.is_file() {
        File::open(path).and_then(|file| file.take(BYTES as u64).read_to_end(&mut start)).ok();
    }
    start
}

/// The file that `path` leads to, whether or not it exists yet.
fn resolve(path: &Path) -> PathBuf {
    let by_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}

/// A device or a pipe, which a rename would destroy.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
