//! All the service's state. Each change is one transaction, which is on disk when it returns.

mod batches;
mod jobs;
mod leases;
mod pool;
mod postgres;
mod schema;
mod sql;
mod sqlite;
mod totals;

pub use jobs::{NewJob, Payload};
pub use leases::{Lease, Leased, Wrapped};
pub use pool::Store;
