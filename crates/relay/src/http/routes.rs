//! What each request does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::connections::Peer;
use super::metrics::Metrics;
use super::refusal::Refusal;
use crate::admission::{self, Admission};
use crate::keys::Key;
use crate::settings::Api;
use crate::store::Store;
use crate::{log, wire};

/// For all of a job but a proof that is to be wrapped.
const SPARE_BYTES: usize = 64_000;
/// So many requests read the store at once, which also bounds its connections.
const READERS: usize = 4;
/// A store that has frozen gives no error of its own.
const READING_TIME: Duration = Duration::from_secs(3);
const ADMISSION_TIME: Duration = Duration::from_secs(20);
const OPENAPI: &str = include_str!("openapi.json");

pub struct Routes {
    keys: Vec<Arc<Key>>,
    store: Arc<Store>,
    admission: Admission,
    metrics: Arc<Metrics>,
    readers: Arc<Semaphore>,
    body_bytes: usize,
    send_time: Duration,
}

type Shared = State<Arc<Routes>>;
type Answer<T> = Result<T, Refusal>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    #[serde(default)]
    after: i64,
}

impl Routes {
    pub fn new(
        api: &Api,
        keys: Vec<Arc<Key>>,
        store: Arc<Store>,
        admission: Admission,
        metrics: Arc<Metrics>,
    ) -> Self {
        let largest = keys.iter().map(|key| 4 * key.upload_bytes.div_ceil(3)).max().unwrap_or(0);
        Self {
            keys,
            store,
            admission,
            metrics,
            readers: Arc::new(Semaphore::new(READERS)),
            body_bytes: api.body_bytes.unwrap_or(largest + SPARE_BYTES),
            send_time: api.send_time,
        }
    }

    pub fn into_router(self) -> Router {
        Router::new()
            .route("/v1/keys", get(keys))
            .route("/v1/jobs", post(submit))
            .route("/v1/jobs/{id}", get(job))
            .route("/v1/batches", get(batches))
            .route("/v1/batches/{id}", get(batch))
            .route("/health", get(health))
            .route("/metrics", get(metrics))
            .route("/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], OPENAPI)))
            .fallback(async || unknown("path; /openapi.json lists them"))
            .method_not_allowed_fallback(async || {
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this path takes another method")
            })
            .with_state(Arc::new(self))
    }

    /// The cause of a failure is for the log, since it may name files and hosts.
    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Store) -> tacit_core::Result<T> + Send + 'static,
    ) -> Answer<T> {
        let answer = async {
            let (store, turn) =
                (self.store.clone(), self.readers.clone().acquire_owned().await.ok()?);
            let read = move || (question(&store).map_err(log::trouble).ok(), turn);
            tokio::task::spawn_blocking(read).await.ok()?.0
        };
        timeout(READING_TIME, answer).await.ok().flatten().ok_or_else(away)
    }
}

async fn keys(State(routes): Shared) -> Json<wire::Keys> {
    Json(wire::Keys { keys: routes.keys.iter().map(|key| key.described()).collect() })
}

async fn submit(
    State(routes): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    body: Body,
) -> Answer<impl IntoResponse> {
    let body = timeout(routes.send_time, read_body(body, routes.body_bytes)).await;
    let body =
        body.map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))??;
    let request = admission::Request::read(&routes.keys, &body)?;
    drop(body);
    let start = Instant::now();
    let job = peer
        .served(timeout(ADMISSION_TIME, routes.admission.admit(request)))
        .await
        .map_err(|_| away())??;
    routes.metrics.add_admission(start.elapsed());
    Ok((StatusCode::ACCEPTED, [(header::LOCATION, format!("/v1/jobs/{}", job.id))], Json(job)))
}

async fn job(
    State(routes): Shared,
    id: Result<Path<String>, PathRejection>,
) -> Answer<Json<wire::Job>> {
    let id =
        id.ok().and_then(|id| blake3::Hash::from_hex(id.0).ok()).ok_or_else(|| unknown("job"))?;
    routes.ask(move |store| store.job(&id.to_hex())).await?.map(Json).ok_or_else(|| unknown("job"))
}

async fn batches(
    State(routes): Shared,
    page: Result<Query<Page>, QueryRejection>,
) -> Answer<Json<Value>> {
    let after = page
        .map_err(|_| {
            Refusal::new(StatusCode::BAD_REQUEST, "the one parameter is after, a batch's id")
        })?
        .after;
    Ok(Json(json!({ "batches": routes.ask(move |store| store.batches(after)).await? })))
}

async fn batch(
    State(routes): Shared,
    id: Result<Path<i64>, PathRejection>,
) -> Answer<Json<wire::Batch>> {
    let Path(id) = id.map_err(|_| unknown("batch"))?;
    routes.ask(move |store| store.batch(id)).await?.map(Json).ok_or_else(|| unknown("batch"))
}

/// A process whose keys cannot be read does not start, or exits.
async fn health(State(routes): Shared) -> Answer<Json<Value>> {
    routes.ask(Store::check).await?;
    Ok(Json(json!({ "status": "ok", "keys": routes.keys.len() })))
}

async fn metrics(State(routes): Shared) -> Answer<impl IntoResponse> {
    let totals = routes.ask(Store::totals).await?;
    Ok((
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        routes.metrics.text(&totals),
    ))
}

fn unknown(what: &str) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
}

fn away() -> Refusal {
    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the store does not answer")
}

/// Each piece is copied as it comes, since even one of a single byte holds a whole buffer of the connection's.
async fn read_body(mut body: Body, limit: usize) -> Answer<Vec<u8>> {
    let mut bytes = Vec::new();
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= limit as u64 {
        let Some(frame) =
            std::future::poll_fn(|task| std::pin::Pin::new(&mut body).poll_frame(task)).await
        else {
            return Ok(bytes);
        };
        let frame =
            frame.map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the body is cut off"))?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
    }
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a job has at most {limit} bytes")))
}
