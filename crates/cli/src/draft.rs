//! A file that takes its name only once it is whole.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::signals::Deferred;

pub const PREFIX: &str = ".tacit-";

pub struct Draft {
    pub file: File,
    /// Linux can do without one, so that a killed command leaves nothing behind.
    name: Option<TempPath>,
}

impl Draft {
    /// An empty file in `folder`, with Unix permissions `mode`.
    pub fn create(folder: &Path, mode: u32) -> io::Result<Self> {
        if let Ok(file) = nameless::create(folder, mode) {
            return Ok(Self { file, name: None });
        }
        let mut builder = Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let (file, name) = builder.prefix(PREFIX).tempfile_in(folder)?.into_parts();
        Ok(Self { file, name: Some(name) })
    }

    /// Gives it the name `path`, unless that is taken.
    pub fn name_as(&mut self, path: &Path) -> io::Result<()> {
        let Some(name) = self.name.take() else {
            return nameless::link(&self.file, path);
        };
        name.persist_noclobber(path).map_err(|failure| {
            self.name = Some(failure.path);
            failure.error
        })
    }
}

/// Fails if no file can be made in `folder`.
pub fn check_folder(folder: &Path) -> io::Result<()> {
    // Making a file takes a tenth as long as a small proof, and a batch asks for each output.
    thread_local!(static LAST_FIT: RefCell<PathBuf> = RefCell::default());
    if LAST_FIT.with_borrow(|last| last != folder) && nameless::create(folder, 0o600).is_err() {
        let _signals = Deferred::signals();
        Draft::create(folder, 0o600)?;
    }
    LAST_FIT.set(folder.to_owned());
    Ok(())
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;
    use std::sync::OnceLock;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use std::{fs::File, io, path::Path};

    /// Fails where the file system lacks the feature, or there is no `/proc` to link it through.
    pub fn create(folder: &Path, mode: u32) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode))?);
        static HAS_PROC: OnceLock<bool> = OnceLock::new();
        let has_proc = *HAS_PROC.get_or_init(|| std::fs::metadata(handle(&file)).is_ok());
        if has_proc { Ok(file) } else { Err(io::ErrorKind::Unsupported.into()) }
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path, _: u32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
