//! Verifying ring signatures.

use std::cell::RefCell;

use tacit::ring::{Ring, Slot};
use tacit_core::Error;
use tacit_wasm::{Answer, answer, named};
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    /// A slot has many signatures, and loading takes longer than verifying one.
    static LAST: RefCell<Option<Ring>> = const { RefCell::new(None) };
}

fn root(name: &str, bytes: &[u8]) -> tacit::Result<[u8; 32]> {
    Ok(bytes
        .try_into()
        .map_err(|_| Error::input(format!("it has {} bytes, not 32", bytes.len())).in_file(name))?)
}

/// The key image, if the signature holds.
#[wasm_bindgen]
pub fn verify(
    file: Vec<u8>,
    slot: u64,
    randao: &[u8],
    genesis: Option<Vec<u8>>,
    message: &[u8],
    signature: &[u8],
) -> Answer {
    answer(|| {
        let genesis = genesis.map(|bytes| root("genesis", &bytes)).transpose()?;
        let slot =
            genesis.into_iter().fold(Slot::new(slot, root("randao", randao)?), Slot::genesis);
        let kept = LAST.take().filter(|ring| ring.as_bytes() == file);
        let ring = kept.map_or_else(|| named("ring", Ring::from_bytes(file)), Ok)?;
        let verified = ring.verify(&slot, message, signature);
        LAST.set(Some(ring));
        Ok(vec![verified?.key_image().to_vec()])
    })
}
