use tacit_core::{Error, Result};

use super::lines::{Line, Lines};
use crate::boolean::MAX_GATES;

/// A file may leave wire numbers unused, but not so many that a few bytes reserve much memory.
const WIRES_ALWAYS_ALLOWED: usize = 1 << 20;

/// The sizes that a file declares, checked against the limits and each other.
pub struct Header {
    pub line: usize,
    pub gates: usize,
    pub wires: usize,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
}

impl Header {
    pub fn read(lines: &mut Lines<'_>, file_bytes: usize) -> Result<Self> {
        let not_bristol = || {
            Error::input("a Bristol circuit starts with two numbers: its gates and its wires")
                .with_help("a statement may also be a .r1cs, which circom compiles, or a key; nothing may come before a JSON key's {")
        };
        let first = lines.next().map_err(|_| not_bristol().at_line(1))?;
        let (line, gates, wires) = match first {
            Some(Line { number, numbers: &[gates, wires], name: "" }) => (number, gates, wires),
            Some(line) => return Err(not_bristol().at_line(line.number)),
            None => return Err(Error::input("the file is empty")),
        };
        for (count, limit, what) in [(gates, MAX_GATES, "gates"), (wires, 2 * MAX_GATES, "wires")] {
            if count > limit {
                let cause = format!("the header declares {count} {what}; the limit is {limit}");
                return Err(Error::input(cause).at_line(line));
            }
        }

        let (second_line, second) = match lines.next()? {
            Some(Line { number, numbers, name: "" }) => (number, numbers.to_vec()),
            other => {
                let number = other.map_or(line + 1, |line| line.number);
                return Err(Error::input("the line of input widths is missing").at_line(number));
            }
        };
        // Only Fashion has a third line of bare numbers.
        let mut ahead = lines.clone();
        let (inputs, outputs, output_line) = match (ahead.next()?, &second[..]) {
            (Some(Line { number, numbers, name: "" }), _) => {
                let widths = (
                    counted(&second, "input", second_line)?,
                    counted(numbers, "output", number)?,
                    number,
                );
                *lines = ahead;
                widths
            }
            (_, &[first, second, output]) => {
                let present =
                    |widths: &[usize]| widths.iter().copied().filter(|&bits| bits > 0).collect();
                (present(&[first, second]), present(&[output]), second_line)
            }
            _ => {
                return Err(
                    Error::input("the line of output widths is missing").at_line(second_line + 1)
                );
            }
        };
        check_total(&inputs, wires, "input").map_err(|error| error.at_line(second_line))?;
        check_total(&outputs, wires, "output").map_err(|error| error.at_line(output_line))?;

        let header = Self { line, gates, wires, inputs, outputs };
        if header.gate_wires() > file_bytes.clamp(WIRES_ALWAYS_ALLOWED, MAX_GATES) {
            let cause = format!(
                "the header declares {wires} wires, more than {file_bytes} bytes of gates may set"
            );
            return Err(Error::input(cause).at_line(line).with_help("the file may be cut off"));
        }
        Ok(header)
    }

    /// The wires that are not inputs.
    pub fn gate_wires(&self) -> usize {
        self.wires - self.inputs.iter().sum::<usize>()
    }
}

/// A Fashion line: the number of values, then the width of each.
fn counted(numbers: &[usize], side: &str, line: usize) -> Result<Vec<usize>> {
    let cause = match numbers {
        [count, widths @ ..] if *count != widths.len() => {
            format!("the line declares {count} {side} values, but gives {} widths", widths.len())
        }
        [_, widths @ ..] if !widths.contains(&0) => return Ok(widths.to_vec()),
        _ => format!("an {side} value has no bits"),
    };
    Err(Error::input(cause).at_line(line))
}

fn check_total(widths: &[usize], wires: usize, side: &str) -> Result<()> {
    let total = widths.iter().fold(0usize, |total, &bits| total.saturating_add(bits));
    if total > MAX_GATES {
        Err(Error::input(format!("the {side}s have {total} bits; the limit is {MAX_GATES}")))
    } else if total > wires {
        Err(Error::input(format!(
            "the {side}s have {total} bits, but the header declares {wires} wires"
        )))
    } else {
        Ok(())
    }
}
