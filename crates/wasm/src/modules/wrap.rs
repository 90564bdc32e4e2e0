//! The client's proof for a relayer.

use tacit::{Prover, Statement, System, Verifier};
use tacit_wasm::circuits::{self, Opener, statement};

tacit_wasm::module!(|call| circuits::answer(call, &OPENER));

/// The system is a constant, so no other is linked.
const OPENER: Opener = Opener {
    prover: |options| {
        Ok((Prover::new(&statement(Statement::from_bytes)?, &options.system(System::Wrap))?, None))
    },
    verifier: |options| {
        Verifier::new(&statement(Statement::from_bytes)?, &options.system(System::Wrap))
    },
    verify_each: circuits::one_by_one,
    key_id: |_| [0; 32],
    to_json: |_| None,
};
