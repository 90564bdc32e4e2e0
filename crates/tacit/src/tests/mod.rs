//! What every kind of proof must do. [`systems`] runs over the table, so a new row is tested at once.

mod stuck_randomness;
mod systems;
mod tampering;
