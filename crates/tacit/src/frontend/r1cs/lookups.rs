use std::sync::Arc;

use ark_bn254::Fr;
use tacit_circuit::r1cs::gates::{self, CELLS};
use tacit_core::Error;

use super::builder::MAX_BITS;
use super::{Builder, Element, Value};
use crate::Result;

/// Rows of up to four elements, which a circuit can read at one gate each. Its rows lie beside the
/// gates, so a proof pays for whichever are more. Clones share the rows.
///
/// ```
/// use tacit::r1cs::{self, Table};
/// use tacit::{Options, Public, Secret, System};
///
/// let cubes = Table::new((0..16).map(|number: u64| [number.into(), number.pow(3).into()]))?;
/// let statement = r1cs::statement(move |builder| {
///     let root = builder.secret_input();
///     let cube = builder.look_up(&cubes, &root).remove(0);
///     builder.output(&cube);
/// })?;
///
/// let options = Options::new().system(System::HonkIpa);
/// let (proof, _) = tacit::prove(&statement, &Secret::elements(&[5.into()]), &options)?;
/// tacit::verify(&statement, &Public::from_elements(&[125.into()]), &proof, &options)?;
/// assert!(tacit::prove(&statement, &Secret::elements(&[16.into()]), &options).is_err());
/// # Ok::<(), tacit::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    rows: Arc<gates::Table<Fr>>,
    columns: usize,
}

impl Table {
    /// The table with these rows. It needs at least one, and from one to four columns.
    pub fn new<const COLUMNS: usize>(
        rows: impl IntoIterator<Item = [Element; COLUMNS]>,
    ) -> Result<Self> {
        let padded = |row: [Element; COLUMNS]| {
            std::array::from_fn(|cell| row.get(cell).copied().unwrap_or_default().0)
        };
        let rows = Vec::from_iter(rows.into_iter().take(tacit_honk::MAX_ROWS + 1).map(padded));
        if !(1..=CELLS).contains(&COLUMNS) || !(1..=tacit_honk::MAX_ROWS).contains(&rows.len()) {
            return Err(Error::input(format!(
                "a table has from 1 to {CELLS} columns, and from 1 to {} rows",
                tacit_honk::MAX_ROWS
            ))
            .into());
        }
        Ok(Self { rows: gates::Table::new(rows).into(), columns: COLUMNS })
    }
}

/// The costs are Honk's. In `whir` a gate takes a row for each column, `look_up` four, and a table one for each of its own.
/// In the other systems a lookup takes a row for each row of its table, and a range one for each bit.
impl Builder {
    /// Requires `values` to be a row of `table`: one gate.
    pub fn require_row(&mut self, table: &Table, values: &[&Value]) {
        self.expect(
            values.len() == table.columns,
            "a lookup needs one value for each column of its table",
        );
        self.inner.require_row(
            &table.rows,
            &Vec::from_iter(values.iter().take(CELLS).map(|value| &value.0)),
        );
    }

    /// The rest of the row that starts with `key`, which is required to exist: one gate. No two rows of
    /// the table may start alike.
    pub fn look_up(&mut self, table: &Table, key: &Value) -> Vec<Value> {
        self.expect(
            table.rows.has_unique_keys(),
            "two rows of a table start alike, so `look_up` could read either",
        );
        self.inner
            .look_up::<{ CELLS - 1 }>(&table.rows, &key.0)
            .into_iter()
            .take(table.columns - 1)
            .map(Value)
            .collect()
    }

    /// Requires `value` to be below 2^count, for a count from 1 to 253: a gate for every 11 bits. All
    /// such checks share tables of at most 4,094 rows.
    pub fn require_bits(&mut self, value: &Value, count: usize) {
        self.expect((1..=MAX_BITS).contains(&count), "a range has from 1 to 253 bits");
        self.inner.range_by_lookups(&value.0, count.clamp(1, MAX_BITS));
    }

    /// From here on, [`Self::hash_bytes`] uses lookups, and Poseidon2 takes one gate a round. Under Honk
    /// that is several times cheaper.
    pub fn prefer_gates(&mut self) {
        self.inner.prefers_gates = true;
    }
}
