//! Where a path leads, and whether two paths lead to one file.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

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
    let in_real_folder = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let next =
        move |link: &PathBuf| in_real_folder(&link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(in_real_folder(path), next).take(MAX_LINKS)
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
