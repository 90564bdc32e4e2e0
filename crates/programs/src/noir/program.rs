use super::abi::Abi;
use super::opcodes::Bytecode;
use super::shape::Shape;
use super::source_map::SourceMap;

/// A program whose opcodes are all well formed and supported. Function 0 is `main`.
pub struct Program {
    pub(super) bytecode: Bytecode,
    pub(super) abi: Abi,
    pub(super) shapes: Vec<Shape>,
    pub(super) source_map: SourceMap,
    pub(super) stripped: String,
}

impl Program {
    /// The artifact without its source and debug symbols, for a key to hold.
    pub fn stripped_artifact(&self) -> &str {
        &self.stripped
    }

    /// The name of each public value: the public parameters, and then what `main` returns.
    pub fn public_names(&self) -> Vec<String> {
        self.abi.public_names()
    }

    /// Each parameter of `main`, with its number of values.
    pub fn parameters(&self) -> Vec<(String, usize)> {
        self.abi
            .parameters
            .iter()
            .map(|parameter| (parameter.name.clone(), parameter.kind.size()))
            .collect()
    }

    /// The number of values that `main` returns.
    pub fn result_count(&self) -> usize {
        self.bytecode.functions[0].return_values.0.len()
    }
}
