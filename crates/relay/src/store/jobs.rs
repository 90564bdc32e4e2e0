//! Jobs, as clients add them and ask about them.

use tacit_core::Result;

use super::pool::Store;
use super::sql::Parameter::{Bytes, Integer, Text};
use super::sql::{Connection, Sql, corrupt};
use crate::wire::{self, Job, State};

pub const QUEUED_BYTES: Sql = "SELECT CAST(COALESCE(SUM(upload_bytes), 0) AS BIGINT) FROM relay_jobs WHERE state IN ('queued', 'proving')";

/// A claim whose proof has been verified.
pub struct NewJob {
    pub id: String,
    pub key: String,
    pub context: Vec<u8>,
    pub public: String,
    pub payload: Payload,
}

pub enum Payload {
    ToWrap(Vec<u8>),
    Ready { proof: Vec<u8>, row: Vec<u8> },
}

impl Store {
    /// Each job as it now stands, unless the queue has no room for it. One that is known changes only if it has failed.
    pub fn add(&self, jobs: &[NewJob], queue_bytes: u64) -> Result<Vec<Option<Job>>> {
        self.write(&|database| {
            let has_uploads = jobs.iter().any(|job| matches!(job.payload, Payload::ToWrap(_)));
            let mut queued = if has_uploads { database.number(QUEUED_BYTES, &[])? as u64 } else { 0 };
            let add = |job: &NewJob| {
 // Even an update that changes nothing would lock the row.
 if let known @ Some(_) = find(database, &job.id)?.filter(|job| job.state != State::Failed) { return Ok(known); }

                let claim = [Text(&job.id), Text(&job.key), Bytes(&job.context), Text(&job.public)];
                match &job.payload {
                    Payload::Ready { proof, row } => {
                        let sql = "INSERT INTO relay_jobs (id, key_id, context, public, state, since, upload_bytes, proof, call_row)
                                   VALUES ($1, $2, $3, $4, 'ready', {now}, 0, $5, $6) ON CONFLICT (id) DO NOTHING";
                        database.query(sql, &[&claim[..], &[Bytes(proof), Bytes(row)]].concat())?;
                    }
                    Payload::ToWrap(upload) if queued + upload.len() as u64 <= queue_bytes => {
                        let sql = "INSERT INTO relay_jobs (id, key_id, context, public, state, since, upload_bytes)
                                   VALUES ($1, $2, $3, $4, 'queued', {now}, $5)
                                   ON CONFLICT (id) DO UPDATE SET state = 'queued', since = excluded.since, deaths = 0, cause = NULL
                                   WHERE relay_jobs.state = 'failed' RETURNING id";
                        if database.first(sql, &[&claim[..], &[Integer(upload.len() as i64)]].concat())?.is_some() {
                            let sql = "INSERT INTO relay_uploads VALUES ($1, $2) ON CONFLICT (job) DO UPDATE SET proof = excluded.proof";
                            database.query(sql, &[Text(&job.id), Bytes(upload)])?;
                            queued += upload.len() as u64;
                        }
                    }
                    Payload::ToWrap(_) => (),
                }
                Ok(find(database, &job.id)?.filter(|job| job.state != State::Failed))
            };
            jobs.iter().map(add).collect()
        })
    }

    pub fn job(&self, id: &str) -> Result<Option<Job>> {
        self.read(&|database| find(database, id))
    }
}

fn find(database: &mut dyn Connection, id: &str) -> Result<Option<Job>> {
    let sql = "SELECT state, CASE WHEN state = 'queued' THEN (
                   SELECT COUNT(*) FROM relay_jobs AS other
                   WHERE other.state IN ('queued', 'proving') AND other.since < job.since AND other.key_id = job.key_id
               ) END, cause, proof, batch, place FROM relay_jobs AS job WHERE id = $1";
    let Some(mut row) = database.first(sql, &[Text(id)])? else { return Ok(None) };
    Ok(Some(Job {
        id: id.to_owned(),
        state: match &*row.text()? {
            "queued" => State::Queued,
            "proving" => State::Proving,
            "failed" => State::Failed,
            "ready" | "batched" => State::Done,
            _ => return Err(corrupt()),
        },
        ahead: row.integer_or_null()?,
        cause: row.text_or_null()?,
        proof: row.bytes_or_null()?.as_deref().map(wire::encode),
        batch: row.integer_or_null()?,
        place: row.integer_or_null()?,
    }))
}
