//! The tables, which are the same in both databases.

use tacit_core::{Error, Result};

use super::sql::{Connection, Parameter, Sql};

/// Entry n takes version n to n + 1. One that has been released never changes.
const MIGRATIONS: [Sql; 1] = [include_str!("schema-1.sql")];

/// Brings the tables to this version, inside a transaction.
pub fn migrate(database: &mut dyn Connection) -> Result<()> {
    database.lock_schema()?;
    database.run("CREATE TABLE IF NOT EXISTS relay_migrations (version BIGINT PRIMARY KEY)")?;
    let version = database.number("SELECT COALESCE(MAX(version), 0) FROM relay_migrations", &[])?;
    let Some(missing) = MIGRATIONS.get(version as usize..) else {
        let cause = format!(
            "the store has version {version}, and this Tacit knows up to {}",
            MIGRATIONS.len()
        );
        return Err(Error::input(cause).with_help("upgrade Tacit"));
    };
    for (version, migration) in (version + 1..).zip(missing) {
        database.run(migration)?;
        database
            .query("INSERT INTO relay_migrations VALUES ($1)", &[Parameter::Integer(version)])?;
    }
    Ok(())
}
