//! A bounded number of connections, of which slow and idle ones give way to new ones.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};

use crate::log;

const HEAD_BYTES: usize = 16 << 10;
const LINGER: Duration = Duration::from_secs(1);
const TIMED_OUT: &[u8] =
    b"HTTP/1.1 408 Request Timeout\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";
const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\ncontent-length: 0\r\n\r\n";

/// The other end of a connection. Each of its requests carries this.
pub struct Peer {
    /// Behind a proxy, that of its latest request.
    sender: Mutex<IpAddr>,
    /// Whether it waits for the service, and not the other way round.
    is_served: AtomicBool,
}

impl Peer {
    pub fn sender(&self) -> MutexGuard<'_, IpAddr> {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the connection for as long as `work` takes.
    pub async fn served<T>(&self, work: impl Future<Output = T>) -> T {
        self.is_served.store(true, Ordering::Relaxed);
        let result = work.await;
        self.is_served.store(false, Ordering::Relaxed);
        result
    }
}

/// What counts as one sender: an IPv6 host has a whole /64 to choose from.
pub fn sender(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

pub async fn accept(listener: TcpListener, router: Router, limit: usize, send_time: Duration) {
    let mut open: Vec<(Weak<Peer>, AbortHandle)> = Vec::new();
    loop {
        let (stream, address) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(cause) => {
                log::trouble(format_args!("cannot accept a connection: {cause}"));
                sleep(Duration::from_millis(50)).await;
                continue;
            }
        };
        open.retain(|(_, task)| !task.is_finished());
        if open.len() >= limit {
            let Some(place) = least_deserving(&open) else {
                stream
                    .into_std()
                    .and_then(|mut stream| std::io::Write::write(&mut stream, FULL))
                    .ok();
                continue;
            };
            open.remove(place).1.abort();
        }
        let peer = Arc::new(Peer { sender: sender(address.ip()).into(), is_served: false.into() });
        open.push((
            Arc::downgrade(&peer),
            tokio::spawn(answer(stream, peer, router.clone(), send_time)).abort_handle(),
        ));
        // A flood of new connections must not push out one that has had no turn yet.
        tokio::task::yield_now().await;
    }
}

/// Of those that keep the service waiting, the oldest of the sender that has most.
fn least_deserving(open: &[(Weak<Peer>, AbortHandle)]) -> Option<usize> {
    let peers =
        open.iter().enumerate().filter_map(|(place, (peer, _))| Some((place, peer.upgrade()?)));
    let idle = Vec::from_iter(peers.filter(|(_, peer)| !peer.is_served.load(Ordering::Relaxed)));
    let mut counts = HashMap::<_, usize>::new();
    idle.iter().for_each(|(_, peer)| *counts.entry(*peer.sender()).or_default() += 1);
    idle.iter().rev().max_by_key(|(_, peer)| counts[&*peer.sender()]).map(|&(place, _)| place)
}

async fn answer(mut stream: TcpStream, peer: Arc<Peer>, router: Router, send_time: Duration) {
    stream.set_nodelay(true).ok();
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(send_time).max_buf_size(HEAD_BYTES);
    let ended = http.serve_connection(TokioIo::new(&mut stream), service).await;
    // Closing with bytes unread would reset the connection, and the sender might never see its refusal.
    let farewell = async {
        if ended.is_err_and(|error| error.is_timeout()) {
            stream.write_all(TIMED_OUT).await?;
        }
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    timeout(LINGER, farewell).await.ok();
}
