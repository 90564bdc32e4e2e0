//! The numbered sections of circom's and snarkjs's files.

use ark_ff::{BigInteger, PrimeField};
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, Result, format, memory};

/// More than any of these formats defines.
const MAX_SECTIONS: usize = 64;

/// A file's numbered sections, which may come in any order. Those that nobody asks for are ignored.
pub struct Container<'a>(Vec<(u32, Reader<'a>)>);

impl<'a> Container<'a> {
    /// Finds the sections of a file whose magic is its `extension`, of format `version` or older.
    pub fn read(file: &'a [u8], extension: &str, version: u32) -> Result<Self> {
        if !file.starts_with(extension.as_bytes()) {
            let wanted = format!("a .{extension} file");
            let cause = format!("this is not {wanted}: it does not start with \"{extension}\"");
            return Err(format::explain(Error::input(cause), file, &wanted, &[]));
        }
        let mut reader = Reader::new(file);
        let [_, found, count] = reader.value::<[u32; 3]>("the header")?;
        if !(1..=version).contains(&found) || count as usize > MAX_SECTIONS {
            return Err(Error::input(format!(
                "byte 4: a .{extension} file of version {found} with {count} sections is not supported"
            )));
        }
        let mut sections = Vec::new();
        for _ in 0..count {
            let id = reader.value("a section's header")?;
            let length = reader.value::<u64>("a section's header")?;
            sections.push((
                id,
                reader.part(
                    usize::try_from(length).unwrap_or(usize::MAX),
                    &format!("section {id}"),
                )?,
            ));
        }
        reader.finish("the last section")?;
        Ok(Self(sections))
    }

    /// Section `id`, which holds `what`.
    pub fn section(&self, id: u32, what: &str) -> Result<Reader<'a>> {
        let mut found = self.with_id(id);
        match (found.next(), found.next()) {
            (Some(section), None) => Ok(section),
            (_, Some(second)) => Err(second.error(format!("section {id} is given twice"))),
            _ => Err(Error::input(format!("section {id}, {what}, is missing"))),
        }
    }

    /// Whether there is a section `id`.
    pub fn has(&self, id: u32) -> bool {
        self.with_id(id).next().is_some()
    }

    /// Whether a section `id` starts with a count other than zero.
    pub(super) fn has_entries(&self, id: u32) -> bool {
        self.with_id(id).any(|mut section| section.count("").is_ok_and(|count| count > 0))
    }

    fn with_id(&self, id: u32) -> impl Iterator<Item = Reader<'a>> {
        self.0.iter().filter(move |(other, _)| *other == id).map(|(_, section)| section.clone())
    }
}

/// Reads a length and a modulus, which must be that of BN254's field `F`.
pub fn expect_modulus<F: PrimeField>(reader: &mut Reader<'_>, what: &str) -> Result<()> {
    let start = reader.clone();
    if reader.list::<u8>("the modulus")? == F::MODULUS.to_bytes_le() {
        return Ok(());
    }
    Err(start
        .error(format!("the {what} is over another field than BN254's"))
        .with_help("compile with circom's default, --prime bn128"))
}

/// A file's header, with room for its short sections and `long_bytes` more.
pub fn start(extension: &str, version: u32, sections: u32, long_bytes: usize) -> Result<Vec<u8>> {
    memory::require(long_bytes as u64, &format!("this .{extension} file"))?;
    let mut file = Vec::with_capacity(long_bytes + 128);
    file.put(extension.as_bytes());
    file.put(&[version, sections]);
    Ok(file)
}

/// The header of a section of so many `bytes`.
pub fn start_section(file: &mut Vec<u8>, id: u32, bytes: usize) {
    file.put(&[id]);
    file.put(&[bytes as u64]);
}
