//! Lookups, memory and the other gates of a Plonkish circuit, which lie beside its rank-1 rows.
//!
//! A gate has four cells, each a linear combination, and may read the cells of the next gate.
//! It also takes an empty row, so that rows and gates share their numbers and scopes.

mod challenged;
mod checker;
mod gadgets;
mod list;
mod logup;
mod lowering;
mod memory;
mod memory_rows;
mod selection;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod waksman;

pub use challenged::ChallengedSystem;
pub use list::{Access, Gate, Gates, LIMBS, Rule, limb_pairs};
pub use lowering::Target;
pub use memory::Memory;
pub use table::{CELLS, CHUNK_BITS, Table, TableName, spread};
