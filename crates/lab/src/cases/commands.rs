//! Whole `tacit` commands, from start to exit, in a folder of their own.

use std::path::{Path, PathBuf};
use std::process::Command;

use tacit_core::Error;
use tempfile::TempDir;

use crate::cases::failed;
use crate::timed;

pub(crate) struct Commands {
    folder: TempDir,
    program: PathBuf,
    threads: usize,
    /// Whether each command finds the cache empty.
    is_cold: bool,
}

fn temporary() -> tacit_core::Result<TempDir> {
    tempfile::tempdir().map_err(|cause| failed(&std::env::temp_dir(), &cause))
}

impl Commands {
    pub fn new(threads: usize, is_cold: bool) -> tacit::Result<Self> {
        let program =
            std::env::current_exe().map_err(|cause| failed(Path::new("tacit"), &cause))?;
        Ok(Self { folder: temporary()?, program, threads, is_cold })
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> tacit::Result<()> {
        let path = self.folder.path().join(name);
        Ok(std::fs::write(&path, bytes).map_err(|cause| failed(&path, &cause))?)
    }

    /// The milliseconds of the command with the words of `line`, which must succeed.
    pub fn time(&self, line: &str) -> tacit::Result<f64> {
        Ok(self.run(line, &[])?.1)
    }

    /// Runs `line` with `paths` after its words, and gives what it printed and its time.
    pub fn run(&self, line: &str, paths: &[&Path]) -> tacit::Result<(Vec<u8>, f64)> {
        let mut command = Command::new(&self.program);
        let fresh = temporary()?;
        command.current_dir(&self.folder).args(line.split(' ')).args(paths);
        command.env("TACIT_CACHE", if self.is_cold { fresh.path() } else { self.folder.path() });
        command.env("RAYON_NUM_THREADS", self.threads.to_string());
        match timed(|| command.output()) {
            (Ok(output), milliseconds) if output.status.success() => {
                Ok((output.stdout, milliseconds))
            }
            (Ok(output), _) => {
                Err(Error::input(String::from_utf8_lossy(&output.stderr).trim()).into())
            }
            (Err(cause), _) => Err(failed(&self.program, &cause).into()),
        }
    }
}

/// What a command printed under `--json`.
pub(crate) fn report(printed: &[u8]) -> tacit::Result<serde_json::Value> {
    Ok(serde_json::from_slice(printed).map_err(Error::input)?)
}

pub(crate) fn figure(report: &serde_json::Value, name: &str) -> tacit::Result<f64> {
    Ok(report[name]
        .as_f64()
        .ok_or_else(|| Error::input(format!("the command did not report {name}")))?)
}
