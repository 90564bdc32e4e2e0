//! circom's binary files over BN254: `.r1cs`, `.wtns`, and the container that `.zkey` shares.

pub mod container;

use std::borrow::Cow;

use ark_bn254::Fr;
use ark_ff::{BigInteger, PrimeField};
pub use container::{Container, expect_modulus};
use foldhash::HashMap;
use rayon::prelude::*;
use tacit_algebra::element;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::format::Format;
use tacit_core::{Error, Result, memory};
use zeroize::Zeroizing;

use super::{ConstraintSystem, RowWriter, Term, Witness, check_limits};

type Scalar = [u8; 32];

/// Reads a constraint system.
pub fn read_r1cs(file: &[u8]) -> Result<ConstraintSystem<'static, Fr>> {
    let container = Container::read(file, "r1cs", 1)?;
    if container.has_entries(4) || container.has_entries(5) {
        return Err(Error::input("the circuit has custom gates, which only PLONK can prove"));
    }
    let mut header = container.section(1, "the header")?;
    expect_modulus::<Fr>(&mut header, "circuit")?;
    let [wires, outputs, inputs, _private_inputs] =
        header.value::<[u32; 4]>("the header")?.map(|count| count as usize);
    let _labels = header.value::<u64>("the header")?;
    let rows = header.count("the header")?;
    check_limits(rows, wires)?;
    let publics = outputs.saturating_add(inputs);
    if publics >= wires {
        return Err(header.error(format!(
            "the header declares {publics} public values, but only {wires} wires"
        )));
    }
    // Each wire has a label of eight bytes, so a few bytes cannot ask for a huge key.
    if wires > file.len() / 8 {
        return Err(header.error(format!(
            "the header declares {wires} wires, more than the file has labels for"
        )));
    }
    header.finish("the header")?;

    let mut body = container.section(2, "the constraints")?;
    memory::require(body.remaining() as u64, "this circuit")?;
    let (mut writer, mut coefficients) = (RowWriter::default(), Coefficients::default());
    for side in 0..3 * rows {
        for _ in 0..body.count("a constraint")? {
            let fault = |body: &Reader<'_>, cause: String| {
                body.error(format!("constraint {}: {cause}", side / 3))
            };
            let wire = body.value::<u32>("a constraint")?;
            let bytes = body.value("a constraint")?;
            if wire as usize >= wires {
                return Err(fault(
                    &body,
                    format!("wire {wire} is out of range: the header declares {wires}"),
                ));
            }
            let coefficient = coefficients.intern(&mut writer, bytes, |coefficient| coefficient);
            let coefficient = coefficient
                .ok_or_else(|| fault(&body, "a coefficient is not below the modulus".to_owned()))?;
            writer.push(Term { wire, coefficient });
        }
        writer.end_side();
    }
    body.finish("the last constraint")?;
    let rows = writer.finish();
    if !rows.is_well_formed(wires) {
        return Err(Error::input("the circuit has more than 2^32 terms"));
    }
    Ok(ConstraintSystem { rows, wires, publics, scopes: Cow::default() })
}

/// Decodes each distinct coefficient of a file once.
#[derive(Default)]
pub struct Coefficients(HashMap<Scalar, u32>);

impl Coefficients {
    /// The index in `writer` of `convert` of these bytes, if they are below the modulus.
    #[inline]
    pub fn intern(
        &mut self,
        writer: &mut RowWriter<Fr>,
        bytes: Scalar,
        convert: impl Fn(Fr) -> Fr,
    ) -> Option<u32> {
        if let Some(&index) = self.0.get(&bytes) {
            return Some(index);
        }
        let index = writer.intern(convert(element::from_le_bytes(&bytes)?));
        self.0.insert(bytes, index);
        Some(index)
    }
}

/// Writes a constraint system. Its public values are all outputs, and each wire is its own label.
pub fn write_r1cs(system: &ConstraintSystem<'_, Fr>) -> Result<Vec<u8>> {
    let rows = &system.rows;
    let body_bytes = 12 * rows.len() + 36 * rows.terms.len();
    let mut file = container::start("r1cs", 1, 3, body_bytes + 8 * system.wires)?;
    container::start_section(&mut file, 1, 64);
    file.put_list(&Fr::MODULUS.to_bytes_le());
    [system.wires, system.publics, 0, 0].into_iter().for_each(|count| file.put_count(count));
    file.put(&[system.wires as u64]);
    file.put_count(rows.len());

    container::start_section(&mut file, 2, body_bytes);
    let coefficients: Vec<_> =
        rows.coefficients.iter().map(|coefficient| coefficient.into_bigint().0).collect();
    for side in (0..rows.len()).flat_map(|row| rows.row(row)) {
        file.put_count(side.len());
        for term in side {
            file.put(&[term.wire]);
            file.put(&coefficients[term.coefficient as usize]);
        }
    }
    container::start_section(&mut file, 3, 8 * system.wires);
    (0..system.wires as u64).for_each(|label| file.put(&[label]));
    Ok(file)
}

/// Reads a witness.
pub fn read_wtns(file: &[u8]) -> Result<Witness<Fr>> {
    if file.trim_ascii_start().starts_with(b"{") && Format::of(file).is_none() {
        return Err(Error::input("this is JSON, and not a .wtns file")
            .with_help("`snarkjs wtns calculate` makes a witness from a circuit's inputs"));
    }
    let container = Container::read(file, "wtns", 2)?;
    let mut header = container.section(1, "the header")?;
    expect_modulus::<Fr>(&mut header, "witness")?;
    let count = header.count("the header")?;
    header.finish("the header")?;

    let mut body = container.section(2, "the values")?;
    let start = body.offset();
    let values = body.items::<Scalar>(count, "the values")?;
    body.finish("the last value")?;
    memory::require(32 * count as u64, "this witness")?;
    tacit_core::threads::start()?;
    let mut witness = Zeroizing::new(vec![Fr::default(); count]);
    let too_large = witness.par_iter_mut().zip(values).with_min_len(1 << 12).position_first(
        |(value, bytes)| element::from_le_bytes(bytes).map(|element| *value = element).is_none(),
    );
    match too_large {
        None => Ok(witness),
        Some(index) => Err(Error::input(format!(
            "byte {}: value {index} is not below the modulus",
            start + 32 * index
        ))),
    }
}

/// Writes a witness.
pub fn write_wtns(witness: &[Fr]) -> Result<Zeroizing<Vec<u8>>> {
    let mut file = Zeroizing::new(container::start("wtns", 2, 2, 32 * witness.len())?);
    container::start_section(&mut file, 1, 40);
    file.put_list(&Fr::MODULUS.to_bytes_le());
    file.put_count(witness.len());
    container::start_section(&mut file, 2, 32 * witness.len());
    witness.iter().for_each(|value| file.put(&value.into_bigint().0));
    Ok(file)
}
