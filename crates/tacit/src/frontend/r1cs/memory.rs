use ark_bn254::Fr;
use tacit_circuit::r1cs::gates;

use super::{Builder, Element, Value};

/// Cells that a circuit reads and writes at secret indices. Keep none beyond the run that made it.
///
/// For L cells, [`System::Whir`](crate::System::Whir) takes 2 rows for a read, or about 6 for an access if
/// any is a write, and half as many for each cell. The other systems take L rows for a read and 2L for
/// a write, or else about 5·log₂ n for each of n cells and accesses, whichever is less. Honk takes twice that.
///
/// ```
/// use tacit::{Options, Public, Secret, r1cs};
///
/// // After I add 1 to a secret one of three counters, another secret one holds this.
/// let statement = r1cs::statement(|builder| {
///     let mut counters = builder.memory(&[10, 20, 30].map(|start| r1cs::Element::from(start).into()));
///     let (raised, shown) = (builder.secret_input(), builder.secret_input());
///     let old = builder.read(&counters, &raised);
///     builder.write(&mut counters, &raised, &(old + r1cs::Element::ONE));
///     let value = builder.read(&counters, &shown);
///     builder.output(&value);
/// })?;
///
/// let (proof, _) = tacit::prove(&statement, &Secret::elements(&[1.into(), 1.into()]), &Options::new())?;
/// tacit::verify(&statement, &Public::from_elements(&[21.into()]), &proof, &Options::new())?;
/// assert!(tacit::prove(&statement, &Secret::elements(&[1.into(), 3.into()]), &Options::new()).is_err());
/// # Ok::<(), tacit::Error>(())
/// ```
pub struct Memory {
    inner: gates::Memory<Fr>,
    run: u32,
}

impl Builder {
    /// A memory whose cells start with these values. It needs at least one.
    pub fn memory(&mut self, cells: &[Value]) -> Memory {
        self.expect(!cells.is_empty(), "a memory needs at least one cell");
        let mut cells = Vec::from_iter(cells.iter().map(|cell| cell.0.clone()));
        cells.resize(cells.len().max(1), Element::ZERO.0.into());
        Memory { inner: self.inner.memory(&cells), run: self.run }
    }

    /// What the cell at `index` holds. The index is required to be below the number of cells.
    pub fn read(&mut self, memory: &Memory, index: &Value) -> Value {
        self.expect(memory.run == self.run, FOREIGN);
        Value(self.inner.read(&memory.inner, &index.0))
    }

    /// Puts `value` in the cell at `index`, which is required to be below the number of cells.
    pub fn write(&mut self, memory: &mut Memory, index: &Value, value: &Value) {
        self.expect(memory.run == self.run, FOREIGN);
        self.inner.write(&mut memory.inner, &index.0, &value.0);
    }
}

const FOREIGN: &str = "a memory comes from another circuit or run";
