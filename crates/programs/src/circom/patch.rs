//! Sends the module's arithmetic to the host. New imports would renumber every function, so the module
//! gets one more table instead, and each named function becomes a call through it.

use foldhash::HashMap;
use wasm_encoder::{
    CodeSection, Encode, ExportKind, Function, Instruction, Module, RawSection, RefType, TableType,
};
use wasmparser::{BinaryReader, KnownCustom, Name, Parser, Payload, Result, TypeRef};

use super::arithmetic::NATIVES;

/// The export that the host fills with [`NATIVES`], in their order.
pub const TABLE: &str = "tacit:natives";

/// What is read of a module before it is written again.
#[derive(Default)]
pub struct Outline {
    /// Each function that has a native twin, with the twin's place.
    pub natives: HashMap<u32, usize>,
    imported: u32,
    types: Vec<u32>,
    tables: Option<u32>,
}

impl Outline {
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut outline = Self::default();
        for payload in Parser::new(0).parse_all(file) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports {
                        outline.imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(types) => {
                    outline.types = types.into_iter().collect::<Result<_>>()?
                }
                Payload::TableSection(tables) => outline.tables = Some(tables.count()),
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(subsections) = section.as_known() else { continue };
                    for subsection in subsections.map_while(Result::ok) {
                        let Name::Function(names) = subsection else { continue };
                        outline.natives.extend(names.into_iter().map_while(Result::ok).filter_map(
                            |named| {
                                Some((
                                    named.index,
                                    NATIVES.iter().position(|native| native.name == named.name)?,
                                ))
                            },
                        ));
                    }
                }
                _ => (),
            }
        }
        Ok(outline)
    }

    /// The module with these functions replaced, and with further `exports` of functions. One with no table stays as it is.
    pub fn patch(&self, file: &[u8], exports: &[(&str, u32)]) -> Result<Vec<u8>> {
        let Some(table) = self.tables else { return Ok(file.to_vec()) };
        let (mut module, mut code, mut bodies) = (Module::new(), CodeSection::new(), 0);
        for payload in Parser::new(0).parse_all(file) {
            let payload = payload?;
            let mut added = Vec::new();
            let count = match &payload {
                Payload::TableSection(_) => {
                    let minimum = NATIVES.len() as u64;
                    TableType {
                        element_type: RefType::FUNCREF,
                        table64: false,
                        minimum,
                        maximum: None,
                        shared: false,
                    }
                    .encode(&mut added);
                    1
                }
                Payload::ExportSection(_) => {
                    let functions =
                        exports.iter().map(|&(name, index)| (name, ExportKind::Func, index));
                    for (name, kind, index) in functions.chain([(TABLE, ExportKind::Table, table)])
                    {
                        name.encode(&mut added);
                        kind.encode(&mut added);
                        index.encode(&mut added);
                    }
                    1 + exports.len() as u32
                }
                &Payload::CodeSectionStart { count, .. } => {
                    bodies = count;
                    continue;
                }
                Payload::CodeSectionEntry(body) => {
                    match self.forwarder(code.len(), table) {
                        Some(forwarder) => code.function(&forwarder),
                        None => code.raw(body.as_bytes()),
                    };
                    if code.len() == bodies {
                        module.section(&code);
                    }
                    continue;
                }
                _ => 0,
            };
            let Some((id, range)) = payload.as_section() else { continue };
            let data = if count == 0 {
                file[range].to_vec()
            } else {
                extended(&file[range], count, &added)?
            };
            module.section(&RawSection { id, data: &data });
        }
        Ok(module.finish())
    }

    fn forwarder(&self, body: u32, table_index: u32) -> Option<Function> {
        let place = *self.natives.get(&self.imported.checked_add(body)?)?;
        let type_index = *self.types.get(body as usize)?;
        let arguments = (0..NATIVES[place].arity as u32).map(Instruction::LocalGet);
        let call = [
            Instruction::I32Const(place as i32),
            Instruction::CallIndirect { type_index, table_index },
        ];
        let mut function = Function::new([]);
        for instruction in arguments.chain(call).chain([Instruction::End]) {
            function.instruction(&instruction);
        }
        Some(function)
    }
}

/// A section's list, with `count` more entries.
fn extended(section: &[u8], count: u32, entries: &[u8]) -> Result<Vec<u8>> {
    let (mut reader, mut longer) = (BinaryReader::new(section, 0), Vec::new());
    reader.read_var_u32()?.saturating_add(count).encode(&mut longer);
    Ok([&longer, &section[reader.current_position()..], entries].concat())
}
