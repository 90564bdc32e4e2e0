//! What time alone makes due: batches, the ends of leases, and forgetting. Every process sees to it.

use std::sync::Arc;
use std::time::Duration;

use tacit::evm;

use crate::keys::Key;
use crate::log;
use crate::store::Store;

const TICK: Duration = Duration::from_millis(100);

pub struct Keeper {
    pub store: Arc<Store>,
    pub keys: Vec<Arc<Key>>,
    pub batch: usize,
    pub max_delay: Duration,
    pub keep: Duration,
}

impl Keeper {
    pub fn run(&self) {
        loop {
            let closed: usize = self.keys.iter().map(|key| self.close_batches(key)).sum();
            for job in self.store.end_silent_leases().map_err(log::trouble).unwrap_or_default() {
                log::event(format_args!("job {job}: its worker has gone silent"));
            }
            self.store.forget(self.keep).unwrap_or_else(log::trouble);
            if closed == 0 {
                std::thread::sleep(TICK);
            }
        }
    }

    fn close_batches(&self, key: &Key) -> usize {
        let call = |rows: &[&[u8]]| evm::batch_call(&key.verifying, rows);
        let closed = self
            .store
            .close_batches(&key.id, self.batch, self.max_delay, &call)
            .map_err(log::trouble)
            .unwrap_or_default();
        closed.iter().for_each(|batch| {
            log::event(format_args!("batch {}: closed with {} proofs", batch.id, batch.size))
        });
        closed.len()
    }
}
