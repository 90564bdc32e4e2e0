//! From an opcode to the lines that it came from, where the artifact has debug symbols.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::DeflateDecoder;
use serde::Deserialize;
use tacit_core::json::Object;
use tacit_core::{Result, printable};

use super::guard;

/// The outermost calls of a deeper stack are left out.
const MOST_CALLS: usize = 64;

#[derive(Default)]
pub struct SourceMap {
    functions: Vec<Symbols>,
    files: BTreeMap<u64, File>,
}

#[derive(Deserialize)]
struct AllSymbols {
    debug_infos: Vec<Symbols>,
}

#[derive(Deserialize)]
struct Symbols {
    location_tree: Tree,
    acir_locations: BTreeMap<usize, usize>,
    brillig_locations: BTreeMap<u32, BTreeMap<usize, usize>>,
}

#[derive(Deserialize)]
struct Tree {
    locations: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    parent: Option<usize>,
    value: Location,
}

#[derive(Deserialize)]
struct Location {
    span: Span,
    file: u64,
}

#[derive(Deserialize)]
struct Span {
    start: usize,
}

#[derive(Deserialize)]
struct File {
    source: String,
    path: String,
    #[serde(default)]
    function_locations: Vec<FunctionStart>,
    #[serde(skip)]
    line_ends: Vec<usize>,
}

#[derive(Deserialize)]
struct FunctionStart {
    start: usize,
    name: String,
}

/// A line of the source.
pub struct Line<'a> {
    pub path: &'a str,
    pub number: usize,
    pub function: Option<&'a str>,
}

impl SourceMap {
    pub fn read(artifact: &Object<'_>) -> Result<Self> {
        let (Some(symbols), Some(files)) =
            (artifact.optional("debug_symbols")?, artifact.optional("file_map")?)
        else {
            return Ok(Self::default());
        };
        let malformed = || symbols.error("the debug symbols are malformed");
        let packed = BASE64_STANDARD
            .decode(&*symbols.string("the debug symbols")?)
            .map_err(|_| malformed())?;
        if packed.is_empty() {
            return Ok(Self::default());
        }
        guard::check_inflation(DeflateDecoder::new(&packed[..]), "the list of debug symbols")?;
        let text =
            std::io::read_to_string(DeflateDecoder::new(&packed[..])).map_err(|_| malformed())?;
        let symbols: AllSymbols = serde_json::from_str(&text).map_err(|_| malformed())?;
        let mut files: BTreeMap<u64, File> = serde_json::from_str(files.source())
            .map_err(|_| files.error("the map of files is malformed"))?;
        for file in files.values_mut() {
            file.line_ends = file.source.match_indices('\n').map(|(offset, _)| offset).collect();
            file.path = printable(&file.path);
            file.function_locations
                .iter_mut()
                .for_each(|start| start.name = printable(&start.name));
        }
        Ok(Self { functions: symbols.debug_infos, files })
    }

    /// The lines of an opcode, innermost call first.
    pub fn of_opcode(&self, function: usize, opcode: usize) -> Vec<Line<'_>> {
        self.lines(function, |symbols| symbols.acir_locations.get(&opcode))
    }

    /// The same for a step of a hint that `function` calls.
    pub fn of_hint(&self, function: usize, hint: u32, step: usize) -> Vec<Line<'_>> {
        self.lines(function, |symbols| symbols.brillig_locations.get(&hint)?.get(&step))
    }

    fn lines(&self, function: usize, leaf: impl Fn(&Symbols) -> Option<&usize>) -> Vec<Line<'_>> {
        let Some(symbols) = self.functions.get(function) else { return Vec::new() };
        let nodes = &symbols.location_tree.locations;
        let first = leaf(symbols).and_then(|&leaf| nodes.get(leaf));
        let stack = std::iter::successors(first, |node| nodes.get(node.parent?)).take(MOST_CALLS);
        // The root stands for no line.
        stack
            .filter(|node| node.parent.is_some())
            .filter_map(|node| self.line(&node.value))
            .collect()
    }

    fn line(&self, &Location { span: Span { start }, file }: &Location) -> Option<Line<'_>> {
        let file = self.files.get(&file)?;
        let begun = file.function_locations.partition_point(|function| function.start <= start);
        Some(Line {
            path: &file.path,
            number: 1 + file.line_ends.partition_point(|&end| end < start),
            function: begun.checked_sub(1).map(|last| &*file.function_locations[last].name),
        })
    }
}

impl Line<'_> {
    /// Its name as a scope, which has no slash.
    pub fn scope(&self) -> String {
        let file = self.path.rsplit(['/', '\\']).next().unwrap_or_default();
        match self.function {
            Some(function) => format!("{function} ({file}:{})", self.number),
            None => format!("{file}:{}", self.number),
        }
    }
}
