//! A folder with keys and a store, and the services that run on them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tacit::{Options, ProvingKey, Secret, Statement, System};
use tacit_relay::wire::{Submission, under};

use super::postgres::Postgres;
use crate::common::Folder;

pub const PATIENCE: Duration = Duration::from_secs(120);

/// The folders `direct` and `wrap`, with the keys of each kind.
static KEYS: LazyLock<PathBuf> = LazyLock::new(|| {
    let keys = Path::new(env!("CARGO_TARGET_TMPDIR")).join("relay");
    for (name, line) in [("direct", "poseidon:1"), ("wrap", "poseidon:1 --system wrap")] {
        Folder::new()
            .command(&format!("setup {line} --force --out"))
            .arg(keys.join(name))
            .assert()
            .success();
    }
    keys
});

pub struct Stage {
    pub folder: Folder,
    pub postgres: Option<Postgres>,
}

pub struct Service {
    pub child: Child,
    pub address: String,
    log: Arc<Mutex<String>>,
}

#[track_caller]
pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        match found() {
            Some(value) => return value,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("waited in vain until {what}");
}

pub fn key(name: &str) -> ProvingKey {
    ProvingKey::map(KEYS.join(name).join("proving.key"), &Options::new()).unwrap()
}

/// A job under the direct key, whose context is its number.
pub fn direct_job(number: u8) -> Submission {
    let key = key("direct");
    let (proof, public) = key.prove(&Secret::message(b"a"), &under(&[number])).unwrap();
    Submission::new(&key.verifying_key(), &[number], &public, &proof)
}

pub fn wrap_job(number: u8) -> Submission {
    let (statement, options) =
        (Statement::built_in("poseidon:1").unwrap(), under(&[number]).system(System::Wrap));
    let (proof, public) = tacit::prove(&statement, &Secret::message(b"a"), &options).unwrap();
    Submission::new(&key("wrap").verifying_key(), &[number], &public, &proof)
}

/// The status, the head and the body of the answer that comes on `stream`.
pub fn answer(stream: &mut TcpStream) -> (u16, String, String) {
    let mut text = String::new();
    stream
        .set_read_timeout(Some(PATIENCE))
        .and_then(|()| stream.read_to_string(&mut text))
        .unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no answer: {text}"));
    (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
}

impl Stage {
    pub fn on_sqlite() -> Self {
        let folder = Folder::new();
        for name in ["direct", "wrap"] {
            std::os::unix::fs::symlink(KEYS.join(name), folder.path(name)).unwrap();
        }
        Self { folder, postgres: None }
    }

    pub fn on_postgres() -> Self {
        Self { postgres: Some(Postgres::new()), ..Self::on_sqlite() }
    }

    pub fn store(&self) -> String {
        self.postgres
            .as_ref()
            .map_or("--data data".to_owned(), |server| format!("--store {}", server.url()))
    }

    /// `tacit relay` with these words, on any port and at any rate unless they say otherwise.
    pub fn start(&self, line: &str) -> Service {
        let defaults = [["--listen", "127.0.0.1:0"], ["--max-rate", "1000000"]]
            .into_iter()
            .filter(|[flag, _]| !line.contains(flag));
        let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
        command
            .current_dir(self.folder.path(""))
            .args(format!("relay {line} {}", self.store()).split_whitespace())
            .args(defaults.flatten());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (log, lines) =
            (Arc::<Mutex<String>>::default(), BufReader::new(child.stderr.take().unwrap()).lines());
        let mut service = Service { child, address: String::new(), log: log.clone() };
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| *log.lock().unwrap() += &(line + "\n"))
        });
        service.address = until("it starts", || {
            assert!(service.child.try_wait().unwrap().is_none(), "{}", service.log());
            service.log().lines().find_map(|line| {
                line.strip_prefix("listening on http://")
                    .or(line.strip_prefix("working"))
                    .map(str::to_owned)
            })
        });
        service
    }
}

impl Service {
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn logs(&self, text: &str) {
        until(text, || self.log().contains(text).then_some(()));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Sends the start of a request. Each of `headers` ends its line.
    pub fn open(&self, method_and_path: &str, headers: &str) -> TcpStream {
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .write_all(
                format!("{method_and_path} HTTP/1.1\r\nConnection: close\r\n{host}{headers}\r\n")
                    .as_bytes(),
            )
            .unwrap();
        stream
    }

    pub fn status(&self, path: &str, headers: &str) -> u16 {
        answer(&mut self.open(&format!("GET {path}"), headers)).0
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        let (status, _, body) = answer(&mut self.open(&format!("GET {path}"), ""));
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }

    pub fn post(&self, body: &[u8]) -> (u16, Value) {
        let mut stream = self.open("POST /v1/jobs", &format!("Content-Length: {}\r\n", body.len()));
        stream.write_all(body).unwrap();
        let (status, _, body) = answer(&mut stream);
        (status, serde_json::from_str(&body).unwrap())
    }

    /// The job's id.
    #[track_caller]
    pub fn submit(&self, job: &Submission) -> String {
        let (status, job) = self.post(&serde_json::to_vec(job).unwrap());
        assert_eq!(status, 202, "{job}");
        job["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn job_once(&self, id: &str, state: &str) -> Value {
        until(state, || {
            Some(self.get(&format!("/v1/jobs/{id}"))).filter(|job| job["state"] == state)
        })
    }

    /// Requires each of these jobs, and no other, to end in just one batch, and gives the batches.
    #[track_caller]
    pub fn batches_of(&self, ids: &[String]) -> Vec<Value> {
        let jobs = ids.iter().map(|id| {
            until("it is batched", || {
                Some(self.get(&format!("/v1/jobs/{id}"))).filter(|job| !job["batch"].is_null())
            })
        });
        let jobs = Vec::from_iter(jobs);
        let count = self.get("/v1/batches")["batches"].as_array().unwrap().len();
        let batches = Vec::from_iter((1..=count).map(|id| self.get(&format!("/v1/batches/{id}"))));
        for job in jobs {
            let [batch, place] =
                ["batch", "place"].map(|field| job[field].as_u64().unwrap() as usize);
            assert_eq!(batches[batch - 1]["claims"][place]["job"], job["id"]);
        }
        assert_eq!(
            batches.iter().map(|batch| batch["size"].as_u64().unwrap()).sum::<u64>(),
            ids.len() as u64
        );
        batches
    }
}

/// As by `kill -9`.
impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}
