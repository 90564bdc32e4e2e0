//! Lookups and the other gates of a Plonkish circuit, which lie beside its rank-1 rows.
//!
//! A gate has four cells, each a linear combination, and may read the cells of the next gate.
//! It also takes an empty row, so that rows and gates share their numbers and scopes.

mod checker;
mod gadgets;
mod list;
mod lowering;
mod table;

pub use list::{Gate, Gates, LIMBS, Rule, limb_pairs};
pub use table::{CELLS, CHUNK_BITS, Table, TableName, spread};
