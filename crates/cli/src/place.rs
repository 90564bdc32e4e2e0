//! Where a path leads, and whether two paths lead to one file.

use std::cell::RefCell;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;
const FOLDERS_KEPT: usize = 8;

/// Whether `path` is `-`, which stands for standard input.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The file that `path` leads to, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_else(|| path.to_owned())
}

/// Whether `path` names something that the process has open, as `/dev/stdout` does.
pub fn is_descriptor(path: &Path) -> bool {
    links(path).any(|link| {
        let folder = link.parent().unwrap_or(&link);
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}

/// `path` and each link that it leads through, in their real folders.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| Some(real_folder(path.parent()?)?.join(path.file_name()?));
    let next =
        move |link: &PathBuf| in_real_folder(&link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(in_real_folder(path), next).take(MAX_LINKS)
}

/// The jobs of a batch mostly share a few folders, so the last answers are kept.
fn real_folder(folder: &Path) -> Option<PathBuf> {
    thread_local!(static KNOWN: RefCell<Vec<[PathBuf; 2]>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if let Some([_, real]) = known.iter().find(|[given, _]| given == folder) {
            return Some(real.clone());
        }
        let real = Path::new(".").join(folder).canonicalize().ok()?;
        known.truncate(FOLDERS_KEPT - 1);
        known.insert(0, [folder.to_owned(), real.clone()]);
        Some(real)
    })
}

/// The folder that a resolved path is in.
pub fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(Path::new("."))
}

/// Whether `output` and `other`, which may be standard input, are one file.
pub fn is_same(output: &Path, other: &Path) -> bool {
    if is_dash(other) {
        return duplicate(io::stdin()).is_ok_and(|file| leads_to(output, &file));
    }
    match [output, other].map(fs::metadata) {
        [Ok(output), Ok(other)] => is_same_file(&output, &other) == Some(true),
        [Err(_), Err(_)] => resolve(output) == resolve(other),
        _ => false,
    }
}

/// Whether `path` is a name of the open `file`.
pub fn leads_to(path: &Path, file: &File) -> bool {
    let both = fs::metadata(path).ok().zip(file.metadata().ok());
    both.is_some_and(|(named, open)| is_same_file(&named, &open) == Some(true))
}

#[cfg(unix)]
fn is_same_file(a: &Metadata, b: &Metadata) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;
    Some((a.dev(), a.ino()) == (b.dev(), b.ino()))
}

#[cfg(not(unix))]
fn is_same_file(a: &Metadata, b: &Metadata) -> Option<bool> {
    Some((a.created().ok()?, a.len()) == (b.created().ok()?, b.len()))
}

/// A standard stream as a file, with no buffer.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// A standard stream as a file, with no buffer.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
