//! The JSON that `nargo compile` writes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use tacit_core::json::{Json, Object};
use tacit_core::text::Text;
use tacit_core::{Error, Result, printable};

use super::abi::Abi;
use super::opcodes::Bytecode;
use super::program::Program;
use super::source_map::SourceMap;
use super::{guard, shape};

/// The first beta of 1.0.0 that has the release's bytecode.
const FIRST_BETA: u32 = 26;
const READ: &str = "Tacit reads programs from Noir 1.0.0-beta.26 and 1.0.0";

impl Program {
    /// Reads an artifact, and refuses all that could not be proven soundly.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = Text::decode(file)?;
        let artifact = Json::parse(&text)?.object("a Noir artifact")?;
        let version = read_version(&artifact)?;
        if artifact.optional("bytecode")?.is_none() && artifact.optional("functions")?.is_some() {
            return Err(Error::input(format!("this is a Noir contract; {READ}")));
        }
        let (abi_field, code_field) = (artifact.required("abi")?, artifact.required("bytecode")?);
        let abi: Abi = serde_json::from_str(abi_field.source())
            .map_err(|cause| abi_field.error(format!("the ABI is malformed: {cause} within it")))?;
        let encoded = code_field.string("the bytecode")?;
        let packed = BASE64_STANDARD
            .decode(&*encoded)
            .map_err(|_| code_field.error("the bytecode is not base64"))?;
        guard::check_message_pack(&packed, "the bytecode")?;
        let mut bytecode = guard::unless_panicking(|| Bytecode::deserialize_program(&packed).ok())
            .flatten()
            .ok_or_else(|| {
                code_field
                    .error(format!("the bytecode of Noir {version} is not understood; {READ}"))
            })?;

        for function in &mut bytecode.functions {
            function.function_name = printable(&function.function_name);
        }
        let shapes = shape::check(&bytecode)?;
        abi.check(&bytecode.functions[0])?;
        let stripped = format!(
            r#"{{"noir_version":{},"abi":{},"bytecode":{}}}"#,
            json!(version),
            abi_field.source(),
            code_field.source()
        );
        Ok(Self { source_map: SourceMap::read(&artifact)?, bytecode, abi, shapes, stripped })
    }
}

fn read_version(artifact: &Object<'_>) -> Result<String> {
    let field = artifact.required("noir_version")?;
    let whole = field.string("the version")?;
    let version = whole.split('+').next().unwrap_or_default();
    let beta = version.strip_prefix("1.0.0-beta.").and_then(|beta| beta.parse::<u32>().ok());
    if version.starts_with("0.") || beta.is_some_and(|beta| beta < FIRST_BETA) {
        let error = field.error(format!("this program is from Noir {version}; {READ}"));
        return Err(error.with_help("compile it again with a newer nargo"));
    }
    Ok(version.to_owned())
}
