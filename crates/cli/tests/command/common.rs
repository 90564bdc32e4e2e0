//! Runs the command in a folder of its own.

use std::path::{Path, PathBuf};

use serde_json::Value;

pub const RANDAO: &str =
    "--randao 0707070707070707070707070707070707070707070707070707070707070707";

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn copy_in(&self, source: &Path, name: &str) {
        self.write(
            name,
            std::fs::read(source).unwrap_or_else(|cause| panic!("{}: {cause}", source.display())),
        );
    }

    /// Powers of a secret that everyone knows.
    pub fn add_ptau(&self, name: &str, power: u32, layout: tacit_ptau::Layout) {
        self.write(
            name,
            tacit_ptau::insecure_ptau(tacit_kernels::Kernels::fastest(), power, layout).unwrap(),
        );
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Every file below it, with its checksum.
    pub fn contents(&self) -> String {
        self.shell("find . -type f -exec cksum {} + | sort").stdout
    }

    #[cfg(unix)]
    pub fn mode(&self, name: &str) -> u32 {
        std::os::unix::fs::PermissionsExt::mode(&self.path(name).metadata().unwrap().permissions())
            & 0o777
    }

    /// `tacit` with the words of `line`.
    pub fn command(&self, line: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_tacit"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    pub fn tacit(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// A shell script, in which `$TACIT` is the command.
    pub fn shell(&self, script: &str) -> Run {
        let mut command = assert_cmd::Command::new("bash");
        Run::of(
            command
                .current_dir(self.0.path())
                .env("TACIT", env!("CARGO_BIN_EXE_tacit"))
                .args(["-c", script]),
        )
    }
}

impl Run {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == status && self.stderr.contains(message),
            "status {}: {}",
            self.status,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A file of the public test data, whose folder `TACIT_DATA` names.
pub fn data(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("TACIT_DATA").expect("set TACIT_DATA to the folder of public test files");
    Path::new(&folder).join(path)
}
