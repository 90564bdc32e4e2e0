//! Starts rayon's threads, which it would otherwise do at their first use, and panic if it cannot.

use std::error::Error as _;
use std::sync::OnceLock;

use crate::{Error, Result, describe_io};

/// Makes sure that there are threads to spread work over.
pub fn start() -> Result<()> {
    static FAILURE: OnceLock<Option<Error>> = OnceLock::new();
    // WebAssembly has no threads, and rayon then works on the caller's.
    if cfg!(target_family = "wasm") || rayon::current_thread_index().is_some() {
        return Ok(());
    }
    let failure = FAILURE.get_or_init(|| {
        // An error with no cause says that the program has started them already.
        let error = rayon::ThreadPoolBuilder::new().build_global().err()?;
        let cause = describe_io(error.source()?.downcast_ref()?);
        let error = Error::resources(format!("cannot start threads: {cause}"));
        Some(error.with_help("raise the limit on processes or on memory, or use fewer threads"))
    });
    failure.clone().map_or(Ok(()), Err)
}

/// The threads that work is spread over.
pub fn count() -> usize {
    start().map_or(1, |()| rayon::current_num_threads())
}
