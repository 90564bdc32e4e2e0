//! Reads Bristol Fashion, with EQ, EQW and MAND, and the older Bristol format.
//!
//! Every gate on two wires stays one AND or XOR. INV, EQ and EQW become part of their readers.

mod header;
mod lines;

use header::Header;
use lines::{Line, Lines};
use tacit_core::text::Text;
use tacit_core::{Error, Result, format, memory};

use super::gates::{Bit, GateKind, GateList};
use super::{Circuit, Input};

/// Reads a circuit in either format. All its inputs are secret.
pub fn read(bytes: &[u8]) -> Result<Circuit> {
    parse(bytes).map_err(|error| format::explain(error, bytes, "a Bristol circuit", &[]))
}

fn parse(bytes: &[u8]) -> Result<Circuit> {
    let text = Text::decode(bytes)?;
    let mut lines = Lines::new(&text);
    let header = Header::read(&mut lines, text.len())?;
    let output_bits: usize = header.outputs.iter().sum();
    memory::require(
        4 * (header.gate_wires() + output_bits) as u64 + text.len() as u64,
        "this circuit",
    )?;

    let mut wires = Wires::new(&header, text.len());
    let mut gates = 0;
    while let Some(line) = lines.next()? {
        wires.apply(&line).map_err(|error| error.at_line(line.number))?;
        if gates == header.gates {
            let cause = format!("the header declares {} gates, and this is one more", header.gates);
            return Err(Error::input(cause).at_line(line.number));
        }
        gates += 1;
    }
    if gates < header.gates {
        let cause = format!(
            "the header declares {} gates, but the file ends on line {} after {gates}",
            header.gates,
            lines.last_number()
        );
        return Err(Error::input(cause).at_line(header.line).with_help("the file may be cut off"));
    }

    let mut outputs = Vec::with_capacity(output_bits);
    for wire in header.wires - output_bits..header.wires {
        outputs.push(wires.get(wire).ok_or_else(|| {
            Error::input(format!("output wire {wire} is never set"))
                .at_line(header.line)
                .with_help("outputs are the last wires, so check the header's wire count")
        })?);
    }
    let inputs = header.inputs.iter().map(|&bits| Input { bits, is_public: false }).collect();
    Ok(Circuit::new(inputs, wires.list, header.outputs, outputs))
}

/// What each of the file's wires has been set to.
struct Wires {
    input_bits: usize,
    /// For each wire after the inputs, its bit plus one, or zero while it is unset.
    set: Vec<u32>,
    list: GateList,
}

impl Wires {
    fn new(header: &Header, file_bytes: usize) -> Self {
        const SHORTEST_GATE_BYTES: usize = 14;
        let input_bits = header.wires - header.gate_wires();
        let capacity = header.gate_wires().min(file_bytes / SHORTEST_GATE_BYTES);
        Self {
            input_bits,
            set: vec![0; header.gate_wires()],
            list: GateList::new(input_bits, capacity),
        }
    }

    #[inline]
    fn apply(&mut self, line: &Line<'_>) -> Result<()> {
        match (&line.name_in_capitals(), line.numbers) {
            (b"XOR\0", &[2, 1, a, b, out]) => self.gate(GateKind::Xor, a, b, out),
            (b"AND\0", &[2, 1, a, b, out]) => self.gate(GateKind::And, a, b, out),
            (b"OR\0\0" | b"NOR\0" | b"NAND" | b"XNOR", &[2, 1, a, b, out]) => {
                let a = self.read(a)?;
                let b = self.read(b)?;
                let result = match &line.name_in_capitals() {
                    b"OR\0\0" => !self.list.push(GateKind::And, !a, !b),
                    b"NOR\0" => self.list.push(GateKind::And, !a, !b),
                    b"NAND" => !self.list.push(GateKind::And, a, b),
                    _ => !self.list.push(GateKind::Xor, a, b),
                };
                self.write(out, result)
            }
            (b"INV\0" | b"NOT\0", &[1, 1, a, out]) => self.write(out, !self.read(a)?),
            (b"EQW\0", &[1, 1, a, out]) => self.write(out, self.read(a)?),
            (b"EQ\0\0", &[1, 1, value @ (0 | 1), out]) => {
                self.write(out, Bit::constant(value == 1))
            }
            (b"MAND", &[inputs, count @ 1..=usize::MAX, ref wires @ ..])
                if count.checked_mul(2) == Some(inputs)
                    && count.checked_mul(3) == Some(wires.len()) =>
            {
                // The gates of one line are simultaneous, so none may read another's output.
                for &wire in &wires[..inputs] {
                    self.read(wire)?;
                }
                (0..count).try_for_each(|i| {
                    self.gate(GateKind::And, wires[i], wires[count + i], wires[inputs + i])
                })
            }
            _ => Err(malformed_gate(line)),
        }
    }

    #[inline]
    fn gate(&mut self, kind: GateKind, a: usize, b: usize, out: usize) -> Result<()> {
        let a = self.read(a)?;
        let b = self.read(b)?;
        let result = self.list.push(kind, a, b);
        self.write(out, result)
    }

    #[inline]
    fn get(&self, wire: usize) -> Option<Bit> {
        match wire.checked_sub(self.input_bits) {
            None => Some(Bit::on_wire(1 + wire)),
            Some(index) => self.set.get(index)?.checked_sub(1).map(bytemuck::cast),
        }
    }

    #[inline]
    fn read(&self, wire: usize) -> Result<Bit> {
        self.get(wire).ok_or_else(|| self.misuse(wire, "is read before it is set"))
    }

    #[inline]
    fn write(&mut self, wire: usize, bit: Bit) -> Result<()> {
        match wire.checked_sub(self.input_bits).map(|index| self.set.get_mut(index)) {
            Some(Some(entry @ 0)) => {
                *entry = bytemuck::cast::<Bit, u32>(bit) + 1;
                Ok(())
            }
            Some(_) => Err(self.misuse(wire, "is set twice")),
            None => Err(self.misuse(wire, "is set twice: it is an input")),
        }
    }

    #[cold]
    fn misuse(&self, wire: usize, fault: &str) -> Error {
        let wires = self.input_bits + self.set.len();
        if wire < wires {
            Error::input(format!("wire {wire} {fault}"))
        } else {
            Error::input(format!(
                "wire {wire} is out of range: the header declares {wires} wires, counted from 0"
            ))
        }
    }
}

#[cold]
fn malformed_gate(line: &Line<'_>) -> Error {
    let form = match &line.name_in_capitals() {
        b"XOR\0" | b"AND\0" | b"OR\0\0" | b"NOR\0" | b"NAND" | b"XNOR" => "2 1 a b out",
        b"INV\0" | b"NOT\0" | b"EQW\0" => "1 1 a out",
        b"EQ\0\0" => "1 1 bit out",
        b"MAND" => "2k k a1..ak b1..bk out1..outk",
        _ if line.name.is_empty() => {
            return Error::input("the line ends before its gate's name")
                .with_help("the file may be cut off");
        }
        _ => {
            let name: String = line.name.chars().take(16).flat_map(char::escape_debug).collect();
            return Error::input(format!("unknown gate `{name}`"))
                .with_help("the gates are XOR, AND, OR, XNOR, NAND, NOR, INV, EQ, EQW and MAND");
        }
    };
    Error::input(format!("wrong arity or operands: this gate is written `{form} {}`", line.name))
}
