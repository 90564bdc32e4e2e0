//! Holds back the signals that ask the command to stop, while stopping would leave a mess.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicI32, Ordering};
#[cfg(unix)]
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(unix)]
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction};

/// The last signal that came, or zero.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// A signal that comes during its life takes effect when it is dropped.
pub struct Deferred {
    #[cfg(unix)]
    earlier: Vec<(Signal, SigAction)>,
    /// Handlers belong to the process, so threads take turns.
    #[cfg(unix)]
    _turn: MutexGuard<'static, ()>,
}

impl Deferred {
    pub fn have_come(&self) -> bool {
        PENDING.load(Ordering::SeqCst) != 0
    }

    #[cfg(not(unix))]
    pub fn signals() -> Self {
        Self {}
    }

    /// A mask would not do: the signal would go to another thread.
    #[cfg(unix)]
    pub fn signals() -> Self {
        extern "C" fn note(signal: i32) {
            PENDING.store(signal, Ordering::SeqCst);
        }
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let noting =
            SigAction::new(SigHandler::Handler(note), SaFlags::SA_RESTART, SigSet::empty());
        let mut earlier = Vec::new();
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT] {
            // SAFETY: the handler only stores to an atomic.
            match unsafe { sigaction(signal, &noting) } {
                // As under `nohup`.
                Ok(action) if matches!(action.handler(), SigHandler::SigIgn) => {
                    restore(signal, &action);
                    PENDING
                        .compare_exchange(signal as i32, 0, Ordering::SeqCst, Ordering::SeqCst)
                        .ok();
                }
                action => earlier.extend(action.map(|action| (signal, action))),
            }
        }
        Self { earlier, _turn }
    }
}

#[cfg(unix)]
fn restore(signal: Signal, action: &SigAction) {
    // SAFETY: this action was in place before.
    unsafe { sigaction(signal, action) }.ok();
}

#[cfg(unix)]
impl Drop for Deferred {
    fn drop(&mut self) {
        self.earlier.iter().for_each(|(signal, action)| restore(*signal, action));
        Signal::try_from(PENDING.swap(0, Ordering::SeqCst)).and_then(raise).ok();
    }
}
