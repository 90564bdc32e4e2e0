use std::sync::{Arc, Mutex, PoisonError};

use tacit_kernels::Kernels;

use super::adapter::{Keyless, Profile};
use super::table::{Prepare, System};
use crate::Result;
use crate::statement::Instance;

/// Each may hold a statement's rows, so few are kept.
const KEPT: usize = 4;

/// What tells the instances of one statement apart: the system, the profile and the message's length.
pub type Variant = (System, Profile, Option<usize>);

/// The keyless adapters that were last prepared for one statement.
#[derive(Default)]
pub struct Prepared(Mutex<Vec<(Variant, Arc<dyn Keyless>)>>);

impl Prepared {
    pub fn get(
        &self,
        prepare: Prepare,
        kernels: Kernels,
        instance: &Instance,
        variant: Variant,
    ) -> Result<Arc<dyn Keyless>> {
        // No lock is held while preparing, since a thread that waits for its helpers may take up another proof.
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, adapter)) = kept().iter().find(|(other, _)| *other == variant) {
            return Ok(adapter.clone());
        }
        let adapter = prepare(kernels, instance, variant.1)?;
        let mut kept = kept();
        kept.truncate(KEPT - 1);
        kept.insert(0, (variant, adapter.clone()));
        Ok(adapter)
    }
}
