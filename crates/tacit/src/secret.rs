use std::fmt;

use ark_bn254::Fr;
use tacit_circuit::Bits;
use tacit_circuit::boolean::Circuit;
use tacit_circuit::r1cs::{MAX_WIRES, Witness, circom};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::json::Json;
use tacit_core::text::Text;
use zeroize::Zeroizing;

use crate::r1cs::Element;
use crate::statement::{Kind, MAX_MESSAGE_BYTES};
use crate::{Result, Statement, values};

/// What the prover knows. It is wiped when dropped, and never printed.
#[derive(Clone)]
pub struct Secret(Form);

#[derive(Clone)]
enum Form {
    Message(Zeroizing<Vec<u8>>),
    Inputs(Vec<Zeroizing<Vec<u8>>>),
    Elements(Zeroizing<Vec<Fr>>),
    Witness(Witness<Fr>),
}

impl Secret {
    /// The secret of a hash statement.
    pub fn message(bytes: &[u8]) -> Self {
        Self(Form::Message(Zeroizing::new(bytes.to_vec())))
    }

    /// The secret of a circuit: a big-endian integer for each input, the public ones included.
    pub fn inputs(integers: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(Form::Inputs(
            integers.into_iter().map(|integer| Zeroizing::new(integer.as_ref().to_vec())).collect(),
        ))
    }

    /// The secret of an [`r1cs::statement`](crate::r1cs::statement): a value for each input in the
    /// order that the circuit asks for them, the public ones included.
    pub fn elements(values: &[Element]) -> Self {
        Self(Form::Elements(Zeroizing::new(values.iter().map(|value| value.0).collect())))
    }

    /// The `.wtns` file of a secret from [`Statement::witness`]. Wipe it after use.
    pub fn to_wtns(&self) -> Result<Vec<u8>> {
        match &self.0 {
            Form::Witness(witness) => Ok(std::mem::take(&mut *circom::write_wtns(witness)?)),
            _ => Err(Error::input("this secret is not a whole witness")
                .with_help("`Statement::witness` makes one")
                .into()),
        }
    }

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
            Err(error) if matches!(statement.kind, Kind::Gates(_)) => {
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
        match &statement.kind {
            Kind::Hash { length: None, .. } => MAX_MESSAGE_BYTES as u64,
            Kind::Hash { length: Some(length), .. } => *length as u64 + values::SPARE_BYTES,
            Kind::Gates(gates) => {
                let circuit = gates.circuit();
                values::max_file_bytes(circuit.inputs().len(), circuit.input_bits() / 4)
            }
            Kind::Constraints(constraints) => {
                32 * constraints.system.wires as u64 + values::SPARE_BYTES
            }
            Kind::KeyedConstraints(_) => 32 * MAX_WIRES as u64 + values::SPARE_BYTES,
            Kind::KeyedGates(_) => values::SPARE_BYTES,
        }
    }

    fn parse(statement: &Statement, file: &[u8], limit: u64) -> Result<Self> {
        if file.len() as u64 > limit {
            return Err(
                Error::input(format!("the secret is over the limit of {limit} bytes")).into()
            );
        }
        match &statement.kind {
            Kind::Hash { length, .. } => {
                check_length(statement, *length, file)?;
                Ok(Self::message(file))
            }
            Kind::Constraints(_) | Kind::KeyedConstraints(_) => {
                Ok(Self::from_witness(circom::read_wtns(file)?))
            }
            Kind::KeyedGates(_) => Err(crate::lowering::lacks_rows().into()),
            Kind::Gates(gates) => {
                let (text, inputs) = (Text::decode(file)?, gates.circuit().inputs());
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
                Ok(Self(Form::Inputs(integers.collect::<Result<_>>()?)))
            }
        }
    }

    pub(crate) fn from_witness(witness: Witness<Fr>) -> Self {
        Self(Form::Witness(witness))
    }

    pub(crate) fn as_witness(&self) -> Option<&Witness<Fr>> {
        match &self.0 {
            Form::Witness(witness) => Some(witness),
            _ => None,
        }
    }

    pub(crate) fn as_elements(&self) -> Option<&[Fr]> {
        match &self.0 {
            Form::Elements(values) => Some(values),
            _ => None,
        }
    }

    pub(crate) fn as_message(&self, statement: &Statement, length: Option<usize>) -> Result<&[u8]> {
        let Form::Message(message) = &self.0 else {
            return Err(Error::input(format!("the secret of {statement} must be a message")).into());
        };
        check_length(statement, length, message)?;
        Ok(message)
    }

    pub(crate) fn as_inputs(&self, circuit: &Circuit) -> Result<Vec<Bits>> {
        let Form::Inputs(integers) = &self.0 else {
            return Err(
                Error::input("the secret of a Boolean circuit must be a list of inputs").into()
            );
        };
        values::check_count(integers.len(), circuit.inputs().len(), "input")?;
        let inputs = integers.iter().zip(circuit.inputs()).enumerate();
        inputs
            .map(|(index, (integer, input))| {
                Ok(values::fit(integer, input.bits, &format!("input {index}"))?)
            })
            .collect()
    }
}

fn check_length(statement: &Statement, expected: Option<usize>, message: &[u8]) -> Result<()> {
    let found = message.len();
    let error = match expected {
        Some(expected) if found != expected => {
            let error = Error::input(format!(
                "{statement} expects a secret of {expected} bytes, and this one has {found}"
            ));
            match message.get(expected..) {
                Some(b"\n" | b"\r\n") => {
                    error.with_help("the file is read as it is, so a final newline counts")
                }
                _ => error,
            }
        }
        None if found > MAX_MESSAGE_BYTES => {
            Error::input(format!("the secret is over the limit of {MAX_MESSAGE_BYTES} bytes"))
        }
        _ => return Ok(()),
    };
    Err(error.into())
}

fn expected_widths(circuit: &Circuit) -> String {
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

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
