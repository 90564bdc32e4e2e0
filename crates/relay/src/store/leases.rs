//! Jobs, as workers hold them. A lease's number only rises, so a worker that has lost one can store nothing.

use std::time::Duration;

use tacit_core::Result;

use super::pool::{Store, add_to};
use super::sql::Parameter::{Bytes, Integer, Text};
use super::sql::{Parameter, Sql, corrupt, milliseconds};

#[derive(Clone)]
pub struct Lease {
    pub job: String,
    number: i64,
}

pub struct Leased {
    pub lease: Lease,
    pub context: Vec<u8>,
    pub public: String,
    pub upload: Vec<u8>,
}

pub struct Wrapped {
    pub proof: Vec<u8>,
    pub row: Vec<u8>,
    pub time: Duration,
}

impl Lease {
    fn and<'a>(&'a self, others: &[Parameter<'a>]) -> Vec<Parameter<'a>> {
        [&[Text(&self.job), Integer(self.number)], others].concat()
    }
}

impl Store {
    /// The oldest job that waits under `key`.
    pub fn lease(&self, key: &str, time: Duration) -> Result<Option<Leased>> {
        if !self.has_any(
            "SELECT id FROM relay_jobs WHERE state = 'queued' AND key_id = $1 LIMIT 1",
            &[Text(key)],
        )? {
            return Ok(None);
        }
        self.write(&|database| {
            let sql = "UPDATE relay_jobs SET state = 'proving', lease = lease + 1, lease_ends = {now} + $2
                       WHERE id = (SELECT id FROM relay_jobs WHERE state = 'queued' AND key_id = $1 ORDER BY since LIMIT 1 {skip locked})
                       RETURNING id, lease, context, public";
            let Some(mut row) = database.first(sql, &[Text(key), milliseconds(time)])? else { return Ok(None) };
            let lease = Lease { job: row.text()?, number: row.integer()? };
            let upload = database.first("SELECT proof FROM relay_uploads WHERE job = $1", &[Text(&lease.job)])?;
            Ok(Some(Leased { lease, context: row.bytes()?, public: row.text()?, upload: upload.ok_or_else(corrupt)?.bytes()? }))
        })
    }

    pub fn renew(&self, lease: &Lease, time: Duration) -> Result<()> {
        let sql = "UPDATE relay_jobs SET lease_ends = {now} + $3 WHERE id = $1 AND lease = $2 AND state = 'proving'";
        self.write(&|database| database.query(sql, &lease.and(&[milliseconds(time)])).map(drop))
    }

    pub fn release(&self, lease: &Lease) -> Result<()> {
        let sql = "UPDATE relay_jobs SET state = 'queued' WHERE id = $1 AND lease = $2 AND state = 'proving'";
        self.write(&|database| database.query(sql, &lease.and(&[])).map(drop))
    }

    /// Stores a proof or the cause of a failure, and says whether the lease still held.
    pub fn finish(
        &self,
        lease: &Lease,
        result: &std::result::Result<Wrapped, String>,
    ) -> Result<bool> {
        self.write(&|database| {
            let stored = match result {
                Ok(Wrapped { proof, row, .. }) => database.first(
                    "UPDATE relay_jobs SET state = 'ready', since = {now}, proof = $3, call_row = $4
                     WHERE id = $1 AND lease = $2 AND state = 'proving' RETURNING id",
                    &lease.and(&[Bytes(proof), Bytes(row)]),
                ),
                Err(cause) => database.first(
                    "UPDATE relay_jobs SET state = 'failed', since = {now}, cause = $3, deaths = 0
                     WHERE id = $1 AND lease = $2 AND state = 'proving' RETURNING id",
                    &lease.and(&[Text(cause)]),
                ),
            };
            if stored?.is_none() {
                // This worker was late and not dead, so the job is not to blame.
                let sql = "UPDATE relay_jobs SET deaths = deaths - 1, cause = NULL, state = CASE state WHEN 'failed' THEN 'queued' ELSE state END
                           WHERE id = $1 AND deaths > 0";
                return database.query(sql, &[Text(&lease.job)]).and(Ok(false));
            }
            database.query("DELETE FROM relay_uploads WHERE job = $1", &[Text(&lease.job)])?;
            if let Ok(Wrapped { time, .. }) = result {
                add_to(database, "wraps", 1)?;
                add_to(database, "wrap_ms", time.as_millis() as i64)?;
            }
            Ok(true)
        })
    }

    /// Queues again the jobs whose leases have run out, or fails them the second time, and names them.
    pub fn end_silent_leases(&self) -> Result<Vec<String>> {
        if !self.has_any(
            "SELECT id FROM relay_jobs WHERE state = 'proving' AND lease_ends < {now} LIMIT 1",
            &[],
        )? {
            return Ok(Vec::new());
        }
        let sql = "UPDATE relay_jobs SET deaths = deaths + 1,
                       state = CASE deaths WHEN 0 THEN 'queued' ELSE 'failed' END,
                       since = CASE deaths WHEN 0 THEN since ELSE {now} END,
                       cause = CASE deaths WHEN 0 THEN NULL ELSE 'two workers died while wrapping it' END
                   WHERE id IN (SELECT id FROM relay_jobs WHERE state = 'proving' AND lease_ends < {now} {skip locked}) RETURNING id";
        self.write(&|database| database.query(sql, &[])?.iter_mut().map(|row| row.text()).collect())
    }

    /// An idle process only reads.
    pub(super) fn has_any(&self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<bool> {
        self.read(&|database| Ok(database.first(sql, parameters)?.is_some()))
    }
}
