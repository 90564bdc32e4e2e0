use tacit_circuit::boolean;
use tacit_circuit::r1cs::{MAX_WIRES, circom};
use tacit_core::format::Format;
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Cause, Error};
use zeroize::Zeroizing;

use super::circuit::{Circuit, Statement};
use super::element::Element;
use super::hash::MAX_MESSAGE_BYTES;
use super::instance::lacks_circuit;
use super::run::Run;
use super::secret::{Secret, check_length};
use super::values;
use crate::Result;

/// The longest `Prover.toml`, `input.json` or witness of nargo.
pub const MAX_PROGRAM_INPUT_BYTES: u64 = 1 << 28;

impl Secret {
    /// Reads a secret file for `statement`: a hash's message as it is, a Boolean circuit's inputs
    /// as a JSON array of hex strings, a constraint system's `.wtns`, or a Noir program's `Prover.toml`
    /// or witness. It runs a program on its inputs.
    ///
    /// ```
    /// let chain = tacit::Statement::built_in("and:100")?;
    /// assert!(tacit::Secret::read(&chain, br#"["07"]"#).is_ok());
    /// assert!(tacit::Secret::read(&chain, br#"["ff"]"#).is_err());
    /// # Ok::<(), tacit::Error>(())
    /// ```
    pub fn read(statement: &Statement, file: &[u8]) -> Result<Self> {
        Self::read_with(statement, file, &Run::new())
    }

    /// The secret of a Noir program, or of a circuit whose inputs are all [named](crate::r1cs::Builder::named):
    /// the values of each input, in any order.
    pub fn named(statement: &Statement, inputs: &[(&str, &[Element])]) -> Result<Self> {
        let refuse = |cause: String| Err(Error::input(cause).into());
        let wanted = &statement.names.inputs;
        if let Some((name, _)) =
            inputs.iter().find(|(name, _)| wanted.iter().all(|(own, _)| own != name))
        {
            return refuse(format!("{statement} has no input called {name}"));
        }
        let mut values =
            Zeroizing::new(Vec::with_capacity(wanted.iter().map(|(_, length)| length).sum()));
        for (name, length) in wanted {
            match Vec::from_iter(inputs.iter().filter(|(given, _)| given == name))[..] {
                _ if name.is_empty() => {
                    return refuse(format!("{statement} has inputs with no name"));
                }
                [(_, given)] if given.len() == *length => {
                    values.extend(given.iter().map(|value| value.0))
                }
                [(_, given)] => {
                    return refuse(format!("{name} has {} values; expected {length}", given.len()));
                }
                [] => return refuse(format!("{name} is missing")),
                _ => return refuse(format!("{name} is given twice")),
            }
        }
        Ok(Self::of_elements(values))
    }

    /// As [`Self::read`], with a program's limits and logs.
    pub fn read_with(statement: &Statement, file: &[u8], run: &Run) -> Result<Self> {
        match Self::parse(statement, file, run) {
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

    /// As [`Self::read_with`], for the JSON of a circuit's inputs. A hash refuses it, and does not take it for a message.
    pub fn read_inputs(statement: &Statement, json: &[u8], run: &Run) -> Result<Self> {
        if matches!(statement.circuit, Circuit::Hash { .. }) {
            return Err(
                Error::input(format!("{statement} takes a message of bytes, not inputs")).into()
            );
        }
        Self::read_with(statement, json, run)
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
            Circuit::Program(_) => MAX_PROGRAM_INPUT_BYTES,
            Circuit::BooleanInKey(_) => values::SPARE_BYTES,
        }
    }

    fn parse(statement: &Statement, file: &[u8], run: &Run) -> Result<Self> {
        let limit = Self::max_file_bytes(statement);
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
            Circuit::Program(program) => program.read_secret(file, run),
            Circuit::Arithmetic(_, _) | Circuit::ArithmeticInKey(_) => {
                if cfg!(feature = "programs")
                    && Format::of(file).is_none()
                    && Text::decode_start(file).trim_start().starts_with('{')
                {
                    let cause =
                        "these are a circuit's inputs, and its witness calculator is missing";
                    return Err(Error::input(cause).because(Cause::NeedsCalculator).into());
                }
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
