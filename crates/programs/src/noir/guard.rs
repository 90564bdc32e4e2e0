//! Noir's own crates trust their input. These keep a hostile file from taking the process with it.

use std::cell::Cell;
use std::io::{BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use flate2::read::GzDecoder;
use serde::de::{Deserialize, IgnoredAny};
use tacit_core::{Error, Result, memory};

/// The most that bytecode, debug symbols or a witness may inflate to.
pub const MAX_INFLATED_BYTES: u64 = 1 << 28;
/// An opcode in memory is at most about so many times as long as in a file.
const GROWTH: u64 = 16;
const MAX_DEPTH: usize = 128;

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Inflates `what` into nothing, to refuse it if it is damaged or too long to be parsed.
pub fn check_inflation(inflater: impl Read, what: &str) -> Result<()> {
    let length = std::io::copy(&mut inflater.take(MAX_INFLATED_BYTES + 1), &mut std::io::sink())
        .map_err(|_| Error::input(format!("{what} is damaged: it does not inflate")))?;
    if length > MAX_INFLATED_BYTES {
        return Err(Error::input(format!(
            "{what} inflates to over the limit of {MAX_INFLATED_BYTES} bytes"
        )));
    }
    memory::require(GROWTH * length, what)
}

/// The same for gzip of a format byte and MessagePack, whose tagged reader would follow any nesting.
pub fn check_message_pack(file: &[u8], what: &str) -> Result<()> {
    check_inflation(GzDecoder::new(file), what)?;
    let mut inflated = BufReader::new(GzDecoder::new(file));
    inflated.read_exact(&mut [0]).ok();
    let mut parser = rmp_serde::Deserializer::new(inflated);
    parser.set_max_depth(MAX_DEPTH);
    IgnoredAny::deserialize(&mut parser).map(drop).map_err(|_| {
        Error::input(format!(
            "{what} is not the MessagePack of Noir 1.0.0, or nests over {MAX_DEPTH} deep"
        ))
    })
}

/// The result of `work`, unless it panics. The panic's message is not printed, since it may quote a secret.
pub fn unless_panicking<T>(work: impl FnOnce() -> T) -> Option<T> {
    static SILENCER: Once = Once::new();
    SILENCER.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic);
            }
        }));
    });
    let outer = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work)).ok();
    IS_GUARDED.set(outer);
    result
}
