//! A store that several machines can share.

use std::collections::HashMap;
use std::error::Error as _;
use std::time::Duration;

use postgres::config::{Host, SslMode};
use postgres::types::{ToSql, Type};
use postgres::{Client, Config, Statement};
use tacit_core::{Error, Result};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Connection, Parameter, Row, Sql, Value, failed};
use crate::network::{ciphers, is_loopback};

const PATIENCE: Duration = Duration::from_secs(5);
/// A commit is on disk whatever the server's default, and a process that stops holds no lock for long.
const SESSION: Sql = "SET synchronous_commit = on; SET statement_timeout = '30s'; SET idle_in_transaction_session_timeout = '10s'; \
                      SET default_transaction_isolation = 'read committed'";

pub struct Postgres {
    client: Client,
    prepared: HashMap<Sql, Statement>,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Self> {
        // The parser's message may quote a password.
        let malformed = |_| {
            Error::input("the store's URL is malformed")
                .with_help("it is like postgres://USER@HOST/DATABASE")
        };
        let mut config: Config = url.parse().map_err(malformed)?;
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        let is_remote = config
            .get_hosts()
            .iter()
            .any(|host| matches!(host, Host::Tcp(name) if !is_loopback(name)))
            || config.get_hostaddrs().iter().any(|address| !address.is_loopback());
        if config.get_ssl_mode() == SslMode::Prefer {
            config.ssl_mode(if is_remote { SslMode::Require } else { SslMode::Disable });
        }
        let mut roots = rustls::RootCertStore::empty();
        if config.get_ssl_mode() != SslMode::Disable {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let tls = rustls::ClientConfig::builder_with_provider(ciphers());
        let tls = tls
            .with_safe_default_protocol_versions()
            .map_err(failed)?
            .with_root_certificates(roots)
            .with_no_client_auth();
        config.connect_timeout(PATIENCE).tcp_user_timeout(4 * PATIENCE).keepalives_idle(PATIENCE);
        let mut opened = Self {
            client: config.connect(MakeRustlsConnect::new(tls)).map_err(explained)?,
            prepared: HashMap::new(),
        };
        opened.run(SESSION)?;
        Ok(opened)
    }
}

impl Connection for Postgres {
    fn query(&mut self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        let (types, values): (Vec<_>, Vec<_>) = parameters.iter().map(typed).unzip();
        if !self.prepared.contains_key(sql) {
            let now = "(SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT))";
            let text = sql.replace("{now}", now).replace("{skip locked}", "FOR UPDATE SKIP LOCKED");
            self.prepared.insert(sql, self.client.prepare_typed(&text, &types).map_err(explained)?);
        }
        let rows = self.client.query(&self.prepared[sql], &values).map_err(explained)?;
        let read = |row: &postgres::Row| {
            (0..row.len()).map(|column| value(row, column)).collect::<Result<Vec<_>>>()
        };
        rows.iter().map(|row| read(row).map(Row::from)).collect()
    }

    fn run(&mut self, sql: Sql) -> Result<()> {
        self.client.batch_execute(sql).map_err(explained)
    }

    fn begin(&mut self) -> Result<()> {
        self.run("BEGIN")
    }

    fn lock_schema(&mut self) -> Result<()> {
        self.run("SELECT pg_advisory_xact_lock(hashtext('tacit relay'))")
    }
}

fn typed<'a>(parameter: &'a Parameter<'_>) -> (Type, &'a (dyn ToSql + Sync)) {
    match parameter {
        Parameter::Integer(integer) => (Type::INT8, integer),
        Parameter::Text(text) => (Type::TEXT, text),
        Parameter::Bytes(bytes) => (Type::BYTEA, bytes),
    }
}

fn value(row: &postgres::Row, column: usize) -> Result<Value> {
    let value = match *row.columns()[column].type_() {
        Type::INT8 => row.try_get::<_, Option<_>>(column).map(|value| value.map(Value::Integer)),
        Type::BYTEA => row.try_get::<_, Option<_>>(column).map(|value| value.map(Value::Bytes)),
        _ => row.try_get::<_, Option<_>>(column).map(|value| value.map(Value::Text)),
    };
    Ok(value.map_err(explained)?.unwrap_or(Value::Null))
}

fn explained(error: postgres::Error) -> Error {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => failed(refusal.message()),
        (None, Some(cause)) => failed(format_args!("{error}: {cause}")),
        (None, None) => failed(error),
    }
}
