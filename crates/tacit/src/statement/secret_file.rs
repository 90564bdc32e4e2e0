use tacit_circuit::boolean;
use tacit_circuit::r1cs::{MAX_WIRES, circom};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::json::Json;
use tacit_core::text::Text;
use zeroize::Zeroizing;

use super::circuit::{Circuit, Statement};
use super::hash::MAX_MESSAGE_BYTES;
use super::instance::lacks_circuit;
use super::secret::{Secret, check_length};
use super::values;
use crate::Result;

impl Secret {
    /// Reads a secret file for `statement`: a hash's message as it is, a Boolean circuit's inputs
    /// as a JSON array of hex strings, or a constraint system's `.wtns`.
    ///
    /// ```
    /// let chain = tacit::Statement::built_in("and:100")?;
    /// assert!(tacit::Secret::read(&chain, br#"["07"]"#).is_ok());
    /// assert!(tacit::Secret::read(&chain, br#"["ff"]"#).is_err());
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn read(statement: &Statement, file: &[u8]) -> Result<Self> {
        let limit = Self::max_file_bytes(statement);
        match Self::parse(statement, file, limit) {
            Err(error) if matches!(statement.circuit, Circuit::Boolean(_)) => {
                // A list of numbers may be either.
                let is_list = Text::decode_start(file).trim_start().starts_with('[');
                Err(error.explained(
                    file,
                    "a list of inputs",
                    is_list.then_some(Format::Public).as_slice(),
                ))
            }
            parsed => parsed,
        }
    }

    /// The length of the longest secret file for `statement`. There is no use in reading more of one.
    pub fn max_file_bytes(statement: &Statement) -> u64 {
        match &statement.circuit {
            Circuit::Hash { length: None, .. } => MAX_MESSAGE_BYTES as u64,
            Circuit::Hash { length: Some(length), .. } => *length as u64 + values::SPARE_BYTES,
            Circuit::Boolean(gates) => {
                let circuit = gates.circuit();
                values::max_file_bytes(circuit.inputs().len(), circuit.input_bits() / 4)
            }
            Circuit::Arithmetic(circuit, _) if !circuit.gates.has_memory() => {
                32 * circuit.rows.wires as u64 + values::SPARE_BYTES
            }
            Circuit::Arithmetic(..) | Circuit::ArithmeticInKey(_) => {
                32 * MAX_WIRES as u64 + values::SPARE_BYTES
            }
            Circuit::BooleanInKey(_) => values::SPARE_BYTES,
        }
    }

    fn parse(statement: &Statement, file: &[u8], limit: u64) -> Result<Self> {
        if file.len() as u64 > limit {
            return Err(
                Error::input(format!("the secret is over the limit of {limit} bytes")).into()
            );
        }
        match &statement.circuit {
            Circuit::Hash { length, .. } => {
                check_length(&statement.name, *length, file)?;
                Ok(Self::message(file))
            }
            Circuit::Arithmetic(_, _) | Circuit::ArithmeticInKey(_) => {
                Ok(Self::wires(circom::read_wtns(file)?, None))
            }
            Circuit::BooleanInKey(_) => Err(lacks_circuit().into()),
            Circuit::Boolean(gates) => {
                let text = Text::decode(file)?;
                let inputs = gates.circuit().inputs();
                let read =
                    || values::read_list(Json::parse(&text)?, "the secret", inputs.len(), "input");
                let list =
                    read().map_err(|error| error.with_help(expected_widths(gates.circuit())))?;
                let integers =
                    list.into_iter().zip(inputs).enumerate().map(|(index, (value, input))| {
                        Ok(Zeroizing::new(
                            values::read(value, input.bits, &format!("input {index}"))?
                                .to_integer(),
                        ))
                    });
                Ok(Self::inputs(integers.collect::<Result<Vec<_>>>()?))
            }
        }
    }
}

fn expected_widths(circuit: &boolean::Circuit) -> String {
    const SHOWN: usize = 8;
    let mut widths: Vec<_> = circuit
        .inputs()
        .iter()
        .take(SHOWN)
        .map(|input| format!("\"hex of {} bits\"", input.bits))
        .collect();
    widths.extend((circuit.inputs().len() > SHOWN).then(|| "…".to_owned()));
    format!("write the secret as [{}]", widths.join(", "))
}
