//! The API. A request passes `connections`, then `guard`, and then reaches one of the `routes`.

mod connections;
mod guard;
mod metrics;
mod refusal;
mod routes;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::http::{HeaderValue, Method, header};
use axum::middleware::from_fn_with_state;
use tacit_core::{Error, Result, describe_io};
use tower_http::cors::{AllowOrigin, CorsLayer};

use self::guard::Guard;
pub use self::guard::forwarded;
use self::metrics::Metrics;
use self::routes::Routes;
use crate::admission::Admission;
use crate::keys::Key;
use crate::log;
use crate::settings::Api;
use crate::store::Store;

pub fn bind(address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).and(Ok(listener)));
    listener.map_err(|cause| cannot_listen(address, &cause))
}

/// Answers on the runtime that the caller has entered.
pub fn start(
    listener: TcpListener,
    api: Api,
    keys: Vec<Arc<Key>>,
    store: Arc<Store>,
    admission: Admission,
) -> Result<()> {
    let address = listener.local_addr().map_err(|cause| cannot_listen(api.listen, &cause))?;
    let listener = tokio::net::TcpListener::from_std(listener)
        .map_err(|cause| cannot_listen(address, &cause))?;
    let (metrics, limit, send_time) = (Arc::<Metrics>::default(), api.connections, api.send_time);
    let origins = api.origins.clone();
    let is_allowed = move |origin: &HeaderValue, _: &_| guard::is_among(origin, &origins);
    let pages = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_allowed))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER]);
    let router = Routes::new(&api, keys, store, admission, metrics.clone())
        .into_router()
        .layer(from_fn_with_state(Arc::new(Guard::new(api)), guard::check))
        .layer(from_fn_with_state(metrics, metrics::count))
        .layer(pages);
    tokio::spawn(connections::accept(listener, router, limit, send_time));
    log::event(format_args!("listening on http://{address}"));
    Ok(())
}

fn cannot_listen(address: SocketAddr, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot listen on {address}: {}", describe_io(cause)))
}
