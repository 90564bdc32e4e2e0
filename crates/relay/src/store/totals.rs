//! Figures on the whole service, whichever process is asked.

use std::collections::BTreeMap;

use tacit_core::Result;

use super::jobs::QUEUED_BYTES;
use super::pool::Store;

impl Store {
    /// The counters, the jobs in each state but `batched`, `oldest_ms` and `queued_bytes`.
    pub fn totals(&self) -> Result<BTreeMap<String, i64>> {
        let sql = "SELECT name, total FROM relay_counters
                   UNION ALL SELECT state, COUNT(*) FROM relay_jobs WHERE state IN ('queued', 'proving', 'ready', 'failed') GROUP BY state
                   UNION ALL SELECT 'oldest_ms', COALESCE({now} - MIN(since), 0) FROM relay_jobs WHERE state IN ('queued', 'proving')";
        self.read(&|database| {
            let queued = Ok(("queued_bytes".to_owned(), database.number(QUEUED_BYTES, &[])?));
            database
                .query(sql, &[])?
                .iter_mut()
                .map(|row| Ok((row.text()?, row.integer()?)))
                .chain([queued])
                .collect()
        })
    }
}
