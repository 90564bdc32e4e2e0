//! Who may ask, and how often. It looks only at a request's head.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::connections::{Peer, sender};
use super::refusal::Refusal;
use crate::network::is_loopback;
use crate::settings::Api;

/// A sender may use this much of its future at once.
const BURST: Duration = Duration::from_secs(1);

pub struct Guard {
    api: Api,
    /// The time up to which each sender has spent its requests.
    spent: Mutex<HashMap<IpAddr, Instant>>,
}

pub async fn check(
    State(guard): State<Arc<Guard>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (api, headers) = (&guard.api, request.headers());
    if !guard.answers_to(headers) {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "the service does not answer to that host's name",
        ));
    }
    if headers.get(header::ORIGIN).is_some_and(|origin| !is_among(origin, &api.origins)) {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "pages of that origin may not call the service",
        ));
    }
    if let Some(sender) = forwarded(headers).filter(|_| !api.proxies.is_empty()) {
        *peer.sender() = sender;
    }
    if request.uri().path() != "/health" {
        if !guard.has_room_for(*peer.sender()) {
            return Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "too many requests from this address",
            ));
        }
        let shown = headers.get(header::AUTHORIZATION).map_or(&[][..], HeaderValue::as_bytes);
        if api.token.as_ref().is_some_and(|token| !token.is_in(shown)) {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "the token is missing or wrong"));
        }
    }
    // Only a job has a body to wait for.
    Ok(if request.method() == Method::GET {
        peer.served(next.run(request)).await
    } else {
        next.run(request).await
    })
}

pub fn is_among(origin: &HeaderValue, allowed: &[String]) -> bool {
    allowed
        .iter()
        .any(|allowed| allowed == "*" || allowed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}

impl Guard {
    pub fn new(api: Api) -> Self {
        Self { api, spent: Mutex::default() }
    }

    /// A page can reach loopback under its own site's name, by pointing that name there.
    fn answers_to(&self, headers: &HeaderMap) -> bool {
        let named =
            headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let is_own = |host: &str| {
            is_loopback(host) || self.api.proxies.iter().any(|own| own.eq_ignore_ascii_case(host))
        };
        !self.api.listen.ip().to_canonical().is_loopback()
            || named.is_some_and(|named| is_own(named.host()))
    }

    fn has_room_for(&self, sender: IpAddr) -> bool {
        let (now, mut spent) =
            (Instant::now(), self.spent.lock().unwrap_or_else(PoisonError::into_inner));
        if spent.len() == spent.capacity() {
            spent.retain(|_, until| *until > now);
        }
        let until = spent.entry(sender).or_insert(now);
        let next = now.max(*until) + Duration::from_secs(1) / self.api.requests_per_second;
        let has_room = next <= now + BURST;
        if has_room {
            *until = next;
        }
        has_room
    }
}

/// Only the last address is the proxy's own word.
pub fn forwarded(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    list.rsplit(',').next()?.trim().parse().ok().map(sender)
}
