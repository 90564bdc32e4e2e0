//! Sends a proof to a relayer, and waits for its Groth16 proof. It trusts nothing that it is told.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tacit::{Options, Proof, Public, Result, VerifyingKey};
use tacit_core::{Error, printable, progress};
use tracing::info_span;
use ureq::http::{Request, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::log;
use crate::network::{Token, ciphers, is_loopback};
use crate::wire::{self, Job, State, Submission};

const REQUEST_TIME: Duration = Duration::from_secs(30);
/// One for each thread that shares the client.
const IDLE_CONNECTIONS: usize = 64;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Talks to one relayer, until a deadline.
pub struct Client {
    agent: ureq::Agent,
    url: String,
    token: Option<Token>,
    start: Instant,
    patience: Duration,
    has_warned: AtomicBool,
}

enum Reply<T> {
    Given(T),
    /// With the status and the cause.
    Refused(u16, String),
}

impl Client {
    /// All its calls together may take `patience`.
    pub fn new(url: &str, token: Option<Token>, patience: Duration) -> Result<Self> {
        let malformed = || {
            Error::input("the relayer's URL is malformed")
                .with_help("it is like http://127.0.0.1:8391 or https://HOST")
        };
        let uri: Uri = url.trim().parse().map_err(|_| malformed())?;
        let (Some(scheme @ ("http" | "https")), Some(host), None, false) =
            (uri.scheme_str(), uri.host(), uri.query(), url.contains('@'))
        else {
            return Err(malformed().into());
        };
        if token.is_some() && scheme == "http" && !is_loopback(host) {
            return Err(Error::input("the token would cross the network in the clear")
                .with_help("use the relayer's https URL")
                .into());
        }
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(IDLE_CONNECTIONS)
            .max_idle_connections_per_host(IDLE_CONNECTIONS);
        if is_loopback(host) {
            config = config.proxy(None);
        }
        let roots = if scheme == "https" {
            rustls_native_certs::load_native_certs().certs
        } else {
            Vec::new()
        };
        let roots = Vec::from_iter(roots.iter().map(|root| Certificate::from_der(root).to_owned()));
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers());
        let agent = config
            .tls_config(tls.root_certs(RootCerts::new_with_certs(&roots)).build())
            .build()
            .into();
        let url = url.trim().trim_end_matches('/').to_owned();
        Ok(Self { agent, url, token, start: Instant::now(), patience, has_warned: false.into() })
    }

    /// The keys that it says it serves. One that this build cannot read, or that anyone could forge under, is left out.
    pub fn keys(&self) -> Result<Vec<VerifyingKey>> {
        let wire::Keys { keys } = self
            .ask("/v1/keys", None)
            .and_then(Reply::given)
            .map_err(|error| error.in_file(&self.url))?;
        let read = |key: &wire::Key| {
            VerifyingKey::from_bytes(&wire::decode(&key.verifying_key, "a key")?, &Options::new())
        };
        Ok(keys.iter().filter_map(|key| read(key).ok()).collect())
    }

    /// The job, once the relayer has verified and stored it.
    pub fn submit(&self, submission: &Submission) -> Result<Job> {
        let body = serde_json::to_vec(submission).expect("it is plain data");
        self.ask("/v1/jobs", Some(&body))?.given()
    }

    /// How a job stands, if the relayer knows it.
    pub fn job(&self, id: &str) -> Result<Option<Job>> {
        match self.ask(&format!("/v1/jobs/{id}"), None)? {
            Reply::Refused(404, _) => Ok(None),
            reply => reply.given().map(Some),
        }
    }

    /// Submits a claim and waits for its Groth16 proof, which it checks under `key`. The `context` is empty if there is none.
    pub fn relay(
        &self,
        key: &VerifyingKey,
        context: &[u8],
        public: &Public,
        proof: &Proof,
    ) -> Result<(Proof, Job)> {
        let id = wire::job_id(key, context, public)?;
        let relay = || {
            let job = self.wait(&id, &Submission::new(key, context, public, proof))?;
            let checked = wire::decode(job.proof.as_deref().unwrap_or_default(), "its proof")
                .and_then(Proof::from_bytes)
                .and_then(|proof| key.verify(public, &proof, &wire::under(context)).and(Ok(proof)));
            let proof = checked
                .map_err(|error| Error::input(format!("the relayer's proof is false: {error}")))?;
            Ok((proof, Job { id: id.clone(), ..job }))
        };
        relay()
            .map_err(|error: tacit::Error| error.in_file(format_args!("{}/v1/jobs/{id}", self.url)))
    }

    fn wait(&self, id: &str, submission: &Submission) -> Result<Job> {
        let mut job = info_span!("sending").in_scope(|| self.submit(submission))?;
        let mut pause = FIRST_PAUSE;
        loop {
            let (state, mut ahead) = (job.state, job.ahead.unwrap_or(0).clamp(0, i32::MAX.into()));
            let (_phase, standing) = match state {
                State::Done => return Ok(job),
                State::Failed => {
                    return Err(Error::input(format!(
                        "the job failed: {}",
                        printable(job.cause.unwrap_or_default())
                    ))
                    .into());
                }
                State::Queued => (info_span!("queued").entered(), "the job is still queued"),
                State::Proving => {
                    (info_span!("being wrapped").entered(), "the job is still being wrapped")
                }
            };
            progress::expect(ahead as usize + 1);
            while job.state == state {
                self.pause(&mut pause, standing)?;
                // A relayer that has lost its store has lost the job.
                job = self.job(id)?.map_or_else(|| self.submit(submission), Ok)?;
                let left = job.ahead.unwrap_or(0).clamp(0, ahead);
                progress::advance((std::mem::replace(&mut ahead, left) - left) as usize);
            }
        }
    }

    /// Asks again for as long as the relayer is away or busy.
    fn ask<T: DeserializeOwned>(&self, path: &str, body: Option<&[u8]>) -> Result<Reply<T>> {
        let mut pause = FIRST_PAUSE;
        loop {
            let trouble = match self.exchange(path, body) {
                Ok((200..300, reply)) => {
                    let foreign = |_| Error::input("the answer is not a Tacit relayer's");
                    return Ok(Reply::Given(serde_json::from_slice(&reply).map_err(foreign)?));
                }
                Ok((status, reply)) => {
                    let cause = serde_json::from_slice(&reply).map_or_else(
                        |_| format!("status {status}"),
                        |wire::Refusal { error }| printable(error),
                    );
                    if !matches!(status, 408 | 429 | 500..) {
                        return Ok(Reply::Refused(status, cause));
                    }
                    cause
                }
                Err(ureq::Error::Io(cause)) if cause.kind() != std::io::ErrorKind::InvalidData => {
                    tacit_core::describe_io(&cause)
                }
                Err(
                    cause @ (ureq::Error::Timeout(_)
                    | ureq::Error::HostNotFound
                    | ureq::Error::ConnectionFailed),
                ) => cause.to_string(),
                Err(cause) => {
                    return Err(Error::input(format!(
                        "cannot talk to the relayer: {}",
                        printable(cause)
                    ))
                    .into());
                }
            };
            if pause == LONGEST_PAUSE && !self.has_warned.swap(true, Ordering::Relaxed) {
                log::event(format_args!(
                    "warning: {}: {trouble}; trying for up to {} s",
                    self.url,
                    self.patience.as_secs()
                ));
            }
            self.pause(&mut pause, &trouble)?;
        }
    }

    fn exchange(
        &self,
        path: &str,
        body: Option<&[u8]>,
    ) -> std::result::Result<(u16, Vec<u8>), ureq::Error> {
        let mut request = Request::builder().uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, token.header());
        }
        if body.is_some() {
            request = request.method("POST").header(header::CONTENT_TYPE, "application/json");
        }
        let time =
            self.patience.saturating_sub(self.start.elapsed()).clamp(LONGEST_PAUSE, REQUEST_TIME);
        let request = self
            .agent
            .configure_request(request.body(body.unwrap_or_default())?)
            .timeout_global(Some(time))
            .build();
        let mut response = self.agent.run(request)?;
        Ok((response.status().as_u16(), response.body_mut().read_to_vec()?))
    }

    /// Each pause is longer than the last. The `standing` is for the error if time is up.
    fn pause(&self, pause: &mut Duration, standing: &str) -> Result<()> {
        let Some(left) = self.patience.checked_sub(self.start.elapsed()) else {
            let cause = format!("gave up after {} s: {standing}", self.patience.as_secs());
            return Err(Error::resources(cause)
                .with_help("the same claim, sent again, waits for the same job")
                .into());
        };
        std::thread::sleep(left.min(*pause));
        *pause = LONGEST_PAUSE.min(*pause * 3 / 2);
        Ok(())
    }
}

impl<T> Reply<T> {
    fn given(self) -> Result<T> {
        match self {
            Self::Given(reply) => Ok(reply),
            Self::Refused(422, cause) => {
                Err(Error::rejected(format!("the relayer refused: {cause}")).into())
            }
            Self::Refused(_, cause) => {
                Err(Error::input(format!("the relayer refused: {cause}")).into())
            }
        }
    }
}
