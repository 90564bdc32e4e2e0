//! Verifying ring signatures.

use std::cell::RefCell;

use tacit::ring::{Ring, Slot};
use tacit_wasm::arguments::{self, bytes, named};

thread_local! {
    /// A slot has many signatures, and loading takes longer than verifying one.
    static LAST: RefCell<Option<Ring>> = const { RefCell::new(None) };
}

tacit_wasm::module!(|_| {
    let (number, randao) = (arguments::number("slot"), arguments::digest("randao")?);
    let slot = Slot::new(number.unwrap_or_default(), randao.unwrap_or_default());
    let slot = arguments::digest("genesis")?.into_iter().fold(slot, Slot::genesis);
    let file = bytes("ring");
    let kept = LAST.take().filter(|ring| ring.as_bytes() == file);
    let ring = kept.map_or_else(|| named("ring", Ring::from_bytes(file)), Ok)?;
    let verified = ring.verify(&slot, &bytes("message"), &bytes("signature"));
    LAST.set(Some(ring));
    verified.map(|verified| tacit_wasm::give(verified.key_image()))
});
