//! Names for rows and wires, so that costs and failures can be traced to a gadget.

use std::ops::Range;

use foldhash::HashMap;
use tacit_core::bytes::{Reader, Writer};
use tacit_core::{Error, Result};

/// The scope of each row and each private wire.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scopes {
    /// Each scope's path, such as `merkle/poseidon`. The empty path is outside every scope.
    paths: Vec<String>,
    /// Where a stretch starts, in rows and in private wires, and its scope.
    stretches: Vec<[u32; 3]>,
}

/// Consecutive rows or wires, and the path of their scope.
type Stretch<'a> = (Range<usize>, &'a str);

/// What one scope holds, apart from the scopes inside it.
pub struct ScopeCost {
    /// Its path.
    pub path: String,
    /// Its rows.
    pub rows: usize,
    /// Its private wires.
    pub wires: usize,
}

impl Scopes {
    /// The path of a row's scope, if it has one.
    pub fn of_row(&self, row: usize) -> Option<&str> {
        self.find(0, row)
    }

    /// The error for a row that does not hold. `detail` ends its message.
    pub fn failure(&self, row: usize, detail: &str) -> Error {
        let scope = self.of_row(row).map_or(String::new(), |scope| format!(", in scope {scope:?}"));
        Error::unsatisfied(format!("the witness does not satisfy row {row}{scope}{detail}"))
    }

    /// The path of a private wire's scope, with the wire counted among those.
    pub fn of_private_wire(&self, wire: usize) -> Option<&str> {
        self.find(1, wire)
    }

    /// The first `count` rows in stretches, each with its scope.
    pub(super) fn row_stretches(&self, count: usize) -> impl Iterator<Item = Stretch<'_>> {
        self.stretches_along(0, count)
    }

    /// The same for private wires.
    pub(super) fn wire_stretches(&self, count: usize) -> impl Iterator<Item = Stretch<'_>> {
        self.stretches_along(1, count)
    }

    /// Each scope that holds anything, given the totals.
    pub fn costs(&self, rows: usize, private_wires: usize) -> Vec<ScopeCost> {
        let paths = [String::new()].into_iter().chain(self.paths.iter().skip(1).cloned());
        let mut costs: Vec<_> = paths.map(|path| ScopeCost { path, rows: 0, wires: 0 }).collect();
        let mut end = [rows, private_wires];
        for &[row, wire, scope] in self.stretches.iter().rev().chain(&[[0; 3]]) {
            let start = [end[0].min(row as usize), end[1].min(wire as usize)];
            costs[scope as usize].rows += end[0] - start[0];
            costs[scope as usize].wires += end[1] - start[1];
            end = start;
        }
        costs.retain(|cost| cost.rows + cost.wires > 0);
        costs
    }

    /// Appends the scopes to a file.
    pub fn write(&self, file: &mut Vec<u8>) {
        file.put_count(self.paths.len());
        self.paths.iter().for_each(|path| file.put_list(path.as_bytes()));
        file.put_list(&self.stretches);
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let paths: Vec<_> = (0..reader.count("the scopes")?)
            .map(|_| reader.text("a scope's name"))
            .collect::<Result<_>>()?;
        let stretches: Vec<[u32; 3]> = reader.list("the scopes")?;
        if stretches.iter().any(|&[.., scope]| scope as usize >= paths.len()) {
            return Err(reader.error("a row is in a scope that has no name"));
        }
        Ok(Self { paths, stretches })
    }

    fn stretches_along(&self, axis: usize, count: usize) -> impl Iterator<Item = Stretch<'_>> {
        let later = self.stretches.iter().map(move |stretch| count.min(stretch[axis] as usize));
        let paths = self.stretches.iter().map(|&[.., scope]| self.paths[scope as usize].as_str());
        let ranges = later
            .chain([count])
            .scan(0, |start, end: usize| Some(std::mem::replace(start, end.max(*start))..end));
        ranges.zip([""].into_iter().chain(paths)).filter(|(range, _)| !range.is_empty())
    }

    fn find(&self, axis: usize, index: usize) -> Option<&str> {
        let after = self.stretches.partition_point(|stretch| stretch[axis] as usize <= index);
        let [.., scope] = self.stretches[after.checked_sub(1)?];
        Some(self.paths[scope as usize].as_str()).filter(|path| !path.is_empty())
    }
}

/// Follows a builder in and out of scopes.
pub(super) struct ScopeRecorder {
    pub scopes: Scopes,
    pub current: u32,
    /// Whether a front end names the scopes, and not the gadgets.
    pub is_steered: bool,
    last_child: u32,
    index_of: HashMap<String, u32>,
}

impl ScopeRecorder {
    pub fn new() -> Self {
        let scopes = Scopes { paths: vec![String::new()], stretches: Vec::new() };
        Self { scopes, current: 0, is_steered: false, last_child: 0, index_of: HashMap::default() }
    }

    /// The scope called `name` inside the current one.
    pub fn child(&mut self, name: &str) -> u32 {
        self.last_child = match self.current {
            // Lowering opens a scope for each row, and mostly the same one.
            0 if !name.is_empty() && self.scopes.paths[self.last_child as usize] == name => {
                self.last_child
            }
            0 => self.with_path(name.to_owned()),
            outer => self.with_path([&self.scopes.paths[outer as usize], "/", name].concat()),
        };
        self.last_child
    }

    pub fn with_path(&mut self, path: String) -> u32 {
        let paths = &mut self.scopes.paths;
        *self.index_of.entry(path).or_insert_with_key(|path| {
            paths.push(path.clone());
            paths.len() as u32 - 1
        })
    }

    /// Puts what follows these counts in `scope`.
    pub fn switch(&mut self, scope: u32, rows: usize, private_wires: usize) {
        let (start, stretches) = ([rows as u32, private_wires as u32], &mut self.scopes.stretches);
        stretches.pop_if(|last| last[..2] == start);
        if stretches.last().map_or(0, |last| last[2]) != scope {
            stretches.push([start[0], start[1], scope]);
        }
        self.current = scope;
    }
}
