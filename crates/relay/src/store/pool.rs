//! Connections and transactions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tacit_core::Result;

use super::postgres::Postgres;
use super::schema;
use super::sql::{Connection, Parameter};
use super::sqlite::Sqlite;
use crate::settings::Location;

pub struct Store {
    location: Location,
    idle: Mutex<Vec<Box<dyn Connection>>>,
    /// SQLite's own wait for its one writer is by sleeping.
    turn_to_write: Mutex<()>,
    last_write_failed: AtomicBool,
}

impl Store {
    pub fn open(location: Location) -> Result<Self> {
        let store = Self {
            location,
            idle: Mutex::default(),
            turn_to_write: Mutex::default(),
            last_write_failed: false.into(),
        };
        store.write(&schema::migrate)?;
        Ok(store)
    }

    /// Whether it can be read and, if that is in doubt, written.
    pub fn check(&self) -> Result<()> {
        match self.last_write_failed.load(Ordering::Relaxed) {
            true => self.write(&|database| add_to(database, "probes", 1)),
            false => {
                self.read(&|database| database.number("SELECT COUNT(*) FROM relay_counters", &[]))
            }
        }
        .map(drop)
    }

    /// A connection that fails is closed, which undoes its transaction. An idle one may be from before a restart,
    /// so `work` gets a second try on a new one.
    pub(super) fn read<T>(&self, work: &dyn Fn(&mut dyn Connection) -> Result<T>) -> Result<T> {
        let on = |mut connection: Box<dyn Connection>| {
            work(&mut *connection).inspect(|_| lock(&self.idle).push(connection))
        };
        let idle = lock(&self.idle).pop();
        if let Some(Ok(result)) = idle.map(on) {
            return Ok(result);
        }
        on(match &self.location {
            Location::Folder(folder) => Box::new(Sqlite::open(folder)?),
            Location::Postgres(url) => Box::new(Postgres::open(url)?),
        })
    }

    /// A failed commit may still have happened, so `work` must be safe to do twice.
    pub(super) fn write<T>(&self, work: &dyn Fn(&mut dyn Connection) -> Result<T>) -> Result<T> {
        let _turn = matches!(self.location, Location::Folder(_)).then(|| lock(&self.turn_to_write));
        let result = self.read(&|database| {
            database.begin()?;
            let result = work(database)?;
            database.run("COMMIT").and(Ok(result))
        });
        self.last_write_failed.store(result.is_err(), Ordering::Relaxed);
        result
    }
}

/// The counter's new total. Its row stays locked until the transaction ends.
pub fn add_to(database: &mut dyn Connection, counter: &str, amount: i64) -> Result<i64> {
    let sql = "UPDATE relay_counters SET total = total + $2 WHERE name = $1 RETURNING total";
    database.number(sql, &[Parameter::Text(counter), Parameter::Integer(amount)])
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
