//! A store in one file, which the processes of one machine can share.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::ValueRef;
use tacit_core::{Error, Result, describe_io};

use super::sql::{Connection, Parameter, Row, Sql, Value, corrupt, failed};

const FILE: &str = "relay.sqlite";
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Sqlite(rusqlite::Connection);

impl Sqlite {
    pub fn open(folder: &Path) -> Result<Self> {
        let cannot = |cause| {
            Error::input(format!("cannot make the folder: {}", describe_io(&cause)))
                .in_file(folder.display())
        };
        std::fs::create_dir_all(folder).map_err(cannot)?;
        // A relative name could be taken for a URI.
        let path = std::path::absolute(folder.join(FILE)).map_err(cannot)?;
        let open = || {
            // Two processes that turn a new file to WAL together get no patience from SQLite.
            let turn = std::fs::File::create(folder.join("relay.lock"))
                .and_then(|file| file.lock().and(Ok(file)));
            let _turn = turn.map_err(|cause| failed(describe_io(&cause)))?;
            let connection = rusqlite::Connection::open(&path).map_err(failed)?;
            connection.busy_timeout(PATIENCE).map_err(failed)?;
            connection.set_prepared_statement_cache_capacity(64);
            let mut opened = Self(connection);
            opened.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -512")?;
            Ok(opened)
        };
        open().map_err(|error: Error| error.in_file(folder.join(FILE).display()))
    }
}

impl Connection for Sqlite {
    fn query(&mut self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        let now = "CAST(unixepoch('subsec') * 1000 AS BIGINT)";
        let sql = sql.replace('$', "?").replace("{now}", now).replace("{skip locked}", "");
        let mut statement = self.0.prepare_cached(&sql).map_err(failed)?;
        let parameters = parameters.iter().map(|&parameter| match parameter {
            Parameter::Integer(integer) => ValueRef::Integer(integer),
            Parameter::Text(text) => ValueRef::Text(text.as_bytes()),
            Parameter::Bytes(bytes) => ValueRef::Blob(bytes),
        });
        let columns = statement.column_count();
        let (mut found, mut rows) =
            (statement.query(rusqlite::params_from_iter(parameters)).map_err(failed)?, Vec::new());
        while let Some(row) = found.next().map_err(failed)? {
            let value = |column| match row.get(column).map_err(failed)? {
                rusqlite::types::Value::Null => Ok(Value::Null),
                rusqlite::types::Value::Integer(integer) => Ok(Value::Integer(integer)),
                rusqlite::types::Value::Text(text) => Ok(Value::Text(text)),
                rusqlite::types::Value::Blob(bytes) => Ok(Value::Bytes(bytes)),
                rusqlite::types::Value::Real(_) => Err(corrupt()),
            };
            rows.push((0..columns).map(value).collect::<Result<Vec<_>>>()?.into());
        }
        Ok(rows)
    }

    fn run(&mut self, sql: Sql) -> Result<()> {
        self.0.execute_batch(sql).map_err(failed)
    }

    fn begin(&mut self) -> Result<()> {
        self.run("BEGIN IMMEDIATE")
    }

    /// It has one writer at a time.
    fn lock_schema(&mut self) -> Result<()> {
        Ok(())
    }
}
