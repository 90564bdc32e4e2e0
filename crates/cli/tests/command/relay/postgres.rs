//! A PostgreSQL server of a test's own, on loopback.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: tempfile::TempDir,
    port: u16,
    server: Option<Child>,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Postgres {
    pub fn new() -> Self {
        let mut made =
            Self { folder: tempfile::tempdir().unwrap(), port: free_port(), server: None };
        if geteuid().is_root() {
            std::os::unix::fs::chown(&made.folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let arguments =
            ["-D", "data", "-U", "relay", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"];
        assert!(made.program("initdb").args(arguments).status().unwrap().success());
        made.start();
        made
    }

    pub fn url(&self) -> String {
        format!("postgres://relay:a-password@127.0.0.1:{}/postgres", self.port)
    }

    /// It may have to wait for the last of a killed server's processes.
    pub fn start(&mut self) {
        crate::relay::stage::until("PostgreSQL starts", || {
            if self.server.as_mut().is_none_or(|server| server.try_wait().unwrap().is_some()) {
                let arguments = [
                    "-D",
                    "data",
                    "-h",
                    "127.0.0.1",
                    "-k",
                    "",
                    "-c",
                    "shared_buffers=8MB",
                    "-c",
                    "recovery_init_sync_method=syncfs",
                ];
                self.server = Some(self.program("postgres").args(arguments).spawn().unwrap());
            }
            self.program("pg_isready")
                .args(["-h", "127.0.0.1"])
                .status()
                .unwrap()
                .success()
                .then_some(())
        });
    }

    pub fn run(&self, sql: &str) {
        assert!(self.program("psql").args([&self.url(), "-c", sql]).status().unwrap().success());
    }

    /// Only its own user may lower its limits.
    pub fn fail_writes(&self) {
        for process in self.processes() {
            self.as_its_user(Command::new("prlimit"))
                .arg(format!("--pid={}", process.as_raw_nonzero()))
                .arg("--fsize=0")
                .status()
                .unwrap();
        }
    }

    pub fn signal(&self, signal: Signal) {
        for process in self.processes() {
            kill_process(process, signal).ok();
        }
    }

    fn processes(&self) -> Vec<Pid> {
        let Some(server) = self.server.as_ref().map(Child::id) else { return Vec::new() };
        let entries = std::fs::read_dir("/proc").unwrap().flatten();
        let family = entries.filter_map(|entry| {
            let status = std::fs::read_to_string(entry.path().join("status")).ok()?;
            let is_ours = ["Pid", "PPid"]
                .iter()
                .any(|field| status.contains(&format!("\n{field}:\t{server}\n")));
            Pid::from_raw(entry.file_name().to_str()?.parse().ok().filter(|_| is_ours)?)
        });
        family.collect()
    }

    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
        self.server.take().map(|mut server| server.wait());
    }

    fn program(&self, name: &str) -> Command {
        let versions =
            std::fs::read_dir("/usr/lib/postgresql").expect("Debian's PostgreSQL is installed");
        self.as_its_user(Command::new(
            versions.map(|version| version.unwrap().path()).max().unwrap().join("bin").join(name),
        ))
    }

    /// It refuses to run as root.
    fn as_its_user(&self, mut command: Command) -> Command {
        command
            .current_dir(&self.folder)
            .env("PGPORT", self.port.to_string())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    /// Asked to quit, it leaves no shared memory behind.
    fn drop(&mut self) {
        self.signal(Signal::CONT);
        if let Some(mut server) = self.server.take() {
            kill_process(Pid::from_child(&server), Signal::QUIT).ok();
            server.wait().ok();
        }
    }
}
