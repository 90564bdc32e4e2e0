use std::path::Path;

use tacit_core::Error;
use tacit_relay::{Api, Key, Location, Settings};

use crate::args::StatementArgs;
use crate::args::relay::{Relay, Role};
use crate::outcome::Outcome;
use crate::relaying::read_token;
use crate::session::Session;

pub fn run(session: &Session, args: &Relay) -> tacit::Result<Outcome> {
    let api = (args.role != Some(Role::Worker)).then(|| api(args)).transpose()?;
    let keys = args.keys.iter().map(|path| load(args, path)).collect::<tacit::Result<Vec<_>>>()?;
    if api.is_none() && !keys.iter().any(Key::can_wrap) {
        return Err(
            Error::input("a worker needs a wrap proving key; Groth16 proofs need no work").into()
        );
    }
    let store = match &args.store {
        Some(url) => Location::Postgres(url.clone()),
        None => Location::Folder(args.data.clone().expect("clap requires it")),
    };
    let settings = Settings {
        store,
        api,
        is_worker: args.role != Some(Role::Api),
        threads: session.threads.unwrap_or_else(tacit_core::threads::count),
        batch: args.batch.into(),
        max_delay: args.max_delay,
        lease: args.lease,
        keep: args.keep,
    };
    tacit_relay::serve(settings, keys)?;
    Ok(Outcome::text("stopped\n".to_owned()))
}

fn api(args: &Relay) -> tacit::Result<Api> {
    let is_exposed =
        !args.listen.ip().to_canonical().is_loopback() || !args.behind_proxy.is_empty();
    if is_exposed && args.token_file.is_none() && !args.open {
        let help = "pass --token-file, or --open to let anyone spend its time";
        return Err(Error::input("other machines could reach the service").with_help(help).into());
    }
    Ok(Api {
        listen: args.listen,
        token: args.token_file.as_deref().map(read_token).transpose()?,
        proxies: args.behind_proxy.clone(),
        origins: args.allow_origin.clone(),
        requests_per_second: args.max_rate,
        connections: args.max_connections.into(),
        send_time: args.max_send_time,
        body_bytes: args.max_body,
        queue_bytes: args.max_queued,
    })
}

fn load(args: &Relay, path: &Path) -> tacit::Result<Key> {
    let named = StatementArgs::key(path);
    let key = Key::new(&named.load_subject("key")?).map_err(|error| named.blame(error))?;
    if key.wraps() && !key.can_wrap() && args.role != Some(Role::Api) {
        let help = "pass proving.key, or --role api if workers elsewhere have it";
        return Err(named.blame(Error::input("a verifying key cannot wrap").with_help(help)));
    }
    match key.largest_batch()? {
        most if most < args.batch.into() => Err(named.blame(
            Error::input(format!("a transaction holds at most {most} of its proofs"))
                .with_help("lower --batch"),
        )),
        _ => Ok(key),
    }
}
