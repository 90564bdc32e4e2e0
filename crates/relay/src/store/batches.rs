//! Batches. Their numbers have no gaps and appear in order, so a reader that asks for those after its last misses none.

use std::time::Duration;

use tacit_core::{Error, Result};

use super::pool::{Store, add_to};
use super::sql::Parameter::{Bytes, Integer, Text};
use super::sql::{Connection, Row, corrupt, milliseconds};
use crate::wire::{self, Batch, BatchClaim, BatchSummary};

const BATCHES_PER_TRANSACTION: usize = 16;
const BATCHES_PER_PAGE: i64 = 100;

/// The contract's call for some rows.
type Call<'a> = &'a dyn Fn(&[&[u8]]) -> tacit::Result<Vec<u8>>;

struct Ready {
    job: String,
    row: Vec<u8>,
}

impl Store {
    /// Closes the batches of `key` that have `size` proofs, or one that has waited for `delay`.
    pub fn close_batches(
        &self,
        key: &str,
        size: usize,
        delay: Duration,
        call: Call<'_>,
    ) -> Result<Vec<BatchSummary>> {
        if self.read(&|database| due(database, key, size, delay, 1))?.is_empty() {
            return Ok(Vec::new());
        }
        self.write(&|database| {
            // Holding this counter, no other process can take the same jobs.
            add_to(database, "batches", 0)?;
            let due = due(database, key, size, delay, BATCHES_PER_TRANSACTION)?;
            add_to(database, "batched", due.len() as i64)?;
            due.chunks(size).map(|jobs| close(database, key, jobs, call)).collect()
        })
    }

    pub fn batches(&self, after: i64) -> Result<Vec<BatchSummary>> {
        let sql = "SELECT id, key_id, size FROM relay_batches WHERE id > $1 ORDER BY id LIMIT $2";
        self.read(&|database| {
            database
                .query(sql, &[Integer(after), Integer(BATCHES_PER_PAGE)])?
                .iter_mut()
                .map(summary)
                .collect()
        })
    }

    pub fn batch(&self, id: i64) -> Result<Option<Batch>> {
        self.read(&|database| {
            let claim = |row: &mut Row| {
                Ok(BatchClaim {
                    job: row.text()?,
                    context: wire::context_text(&row.bytes()?),
                    public: serde_json::from_str(&row.text()?).map_err(|_| corrupt())?,
                })
            };
            let mut claims = database.query(
                "SELECT id, context, public FROM relay_jobs WHERE batch = $1 ORDER BY place",
                &[Integer(id)],
            )?;
            let claims = claims.iter_mut().map(claim).collect::<Result<Vec<_>>>()?;
            // It may have been closed or forgotten between the two queries.
            let found = database.first(
                "SELECT id, key_id, size, calldata FROM relay_batches WHERE id = $1",
                &[Integer(id)],
            )?;
            let Some(mut row) = found.filter(|_| !claims.is_empty()) else { return Ok(None) };
            Ok(Some(Batch {
                summary: summary(&mut row)?,
                claims,
                calldata: format!("0x{}", hex::encode(row.bytes()?)),
            }))
        })
    }

    /// Deletes some of the batches, with their jobs, and of the failed jobs that are older than `age`.
    pub fn forget(&self, age: Duration) -> Result<()> {
        let age = [milliseconds(age)];
        let [batches, failures] = [
            "SELECT id FROM relay_batches WHERE closed < {now} - $1 LIMIT 100 {skip locked}",
            "SELECT id FROM relay_jobs WHERE state = 'failed' AND since < {now} - $1 LIMIT 100 {skip locked}",
        ];
        if !self.has_any(batches, &age)? && !self.has_any(failures, &age)? {
            return Ok(());
        }
        self.write(&|database| {
            for mut row in database.query(batches, &age)? {
                let id = [Integer(row.integer()?)];
                database.query("DELETE FROM relay_jobs WHERE batch = $1", &id)?;
                database.query("DELETE FROM relay_batches WHERE id = $1", &id)?;
            }
            for mut row in database.query(failures, &age)? {
                let id = row.text()?;
                database.query("DELETE FROM relay_uploads WHERE job = $1", &[Text(&id)])?;
                database.query("DELETE FROM relay_jobs WHERE id = $1", &[Text(&id)])?;
            }
            Ok(())
        })
    }
}

/// The jobs of up to `count` batches, oldest first.
fn due(
    database: &mut dyn Connection,
    key: &str,
    size: usize,
    delay: Duration,
    count: usize,
) -> Result<Vec<Ready>> {
    let sql = "SELECT {now} - since, id, call_row FROM relay_jobs WHERE state = 'ready' AND key_id = $1 ORDER BY since LIMIT $2";
    let mut ready = database.query(sql, &[Text(key), Integer((size * count) as i64)])?;
    let waits = ready.iter_mut().map(Row::integer).collect::<Result<Vec<_>>>()?;
    let in_full_batches = ready.len() - ready.len() % size;
    if waits.get(in_full_batches).is_some_and(|&wait| wait < delay.as_millis() as i64) {
        ready.truncate(in_full_batches);
    }
    ready.iter_mut().map(|row| Ok(Ready { job: row.text()?, row: row.bytes()? })).collect()
}

fn close(
    database: &mut dyn Connection,
    key: &str,
    jobs: &[Ready],
    call: Call<'_>,
) -> Result<BatchSummary> {
    let calldata =
        call(&Vec::from_iter(jobs.iter().map(|ready| &*ready.row))).map_err(Error::input)?;
    let (id, size) = (add_to(database, "batches", 1)?, jobs.len() as i64);
    database.query(
        "INSERT INTO relay_batches VALUES ($1, $2, $3, {now}, $4)",
        &[Integer(id), Text(key), Integer(size), Bytes(&calldata)],
    )?;
    for (place, ready) in (0..).zip(jobs) {
        let sql = "UPDATE relay_jobs SET state = 'batched', since = {now}, batch = $2, place = $3, call_row = NULL WHERE id = $1";
        database.query(sql, &[Text(&ready.job), Integer(id), Integer(place)])?;
    }
    Ok(BatchSummary { id, key: key.to_owned(), size })
}

fn summary(row: &mut Row) -> Result<BatchSummary> {
    Ok(BatchSummary { id: row.integer()?, key: row.text()?, size: row.integer()? })
}
