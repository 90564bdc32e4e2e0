use tacit_core::{Error, Result, memory};

use super::gates::{Bit, GateKind, GateList};
use super::{Circuit, Input, MAX_GATES};

const INPUT_BITS: usize = 5;

/// The benchmark chain: one 5-bit input, gate i sets w\[i + 5\] = w\[0\] op w\[i\], and the last
/// wire is the output. Nothing is folded, since the count of gates is the point.
pub fn chain(kind: GateKind, gates: usize) -> Result<Circuit> {
    if !(1..=MAX_GATES).contains(&gates) {
        return Err(Error::input(format!("a chain has from 1 to {MAX_GATES} gates, not {gates}")));
    }
    memory::require(8 * gates as u64, "this chain")?;
    let mut list = GateList::new(INPUT_BITS, gates);
    let mut last = Bit::ZERO;
    for index in 0..gates {
        last = list.push(kind, Bit::on_wire(1), Bit::on_wire(1 + index));
    }
    Ok(Circuit::new(vec![Input { bits: INPUT_BITS, is_public: false }], list, vec![1], vec![last]))
}
