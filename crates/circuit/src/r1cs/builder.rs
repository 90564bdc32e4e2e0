use std::borrow::Cow;

use ark_ff::PrimeField;
use tacit_algebra::Arithmetic;
use tacit_core::{Error, Result};
use tacit_kernels::{reserved_vec, tasks};
use zeroize::Zeroizing;

use super::gates::Gates;
use super::linear::Terms;
use super::scopes::ScopeRecorder;
use super::{ConstraintSystem, Linear, MAX_ROWS, RowWriter, Witness, check_limits};

/// Public values may come at any time, so they are numbered apart until the end.
const PUBLIC: u32 = 1 << 31;

/// What a run of a gadget is for. The gadget itself cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Only the cost of each scope.
    Counts,
    /// The rows, for a setup.
    Rows,
    /// The wires' values, for a proof, with room for this many at first.
    Witness(usize),
}

/// Runs gadgets. Each allocates wires with their values, and adds rows about them.
pub struct Builder<F: PrimeField> {
    /// Whether the built-in statements use gates where those are cheaper under Honk.
    pub prefers_gates: bool,
    pub(super) writer: Option<RowWriter<F>>,
    pub(super) gates: Gates<F>,
    private_values: Option<Witness<F>>,
    public_values: Vec<F>,
    scopes: Option<ScopeRecorder>,
    pub(super) rows: usize,
    private_wires: usize,
    /// Private wires that get another value than their gadget's.
    #[cfg(feature = "testing")]
    lies: Vec<(usize, F)>,
}

/// The result of a run.
pub struct Built<F: PrimeField> {
    /// The system, with no rows unless they were kept.
    pub system: ConstraintSystem<'static, F>,
    /// Its gates, if its rows were kept. **The rows alone do not state them.**
    pub gates: Gates<F>,
    /// The number of rows.
    pub rows: usize,
    /// The wires' values: all if they were kept, and else the constant and the public ones.
    pub witness: Witness<F>,
}

impl<F: PrimeField> Builder<F> {
    /// An empty system.
    pub fn new(keep: Keep) -> Self {
        let private_values = match keep {
            Keep::Witness(wires) => Some(Zeroizing::new(reserved_vec(wires))),
            _ => None,
        };
        Self {
            prefers_gates: false,
            gates: Gates::default(),
            writer: (keep == Keep::Rows).then(RowWriter::default),
            scopes: private_values.is_none().then(ScopeRecorder::new),
            private_values,
            public_values: Vec::new(),
            rows: 0,
            private_wires: 0,
            #[cfg(feature = "testing")]
            lies: Vec::new(),
        }
    }

    /// An empty system that keeps its rows, with room for so many and for their terms.
    pub fn with_room(rows: usize, terms: usize) -> Self {
        Self { writer: Some(RowWriter::with_room(rows, terms)), ..Self::new(Keep::Rows) }
    }

    /// For tests: gives private wire `index`, counted among those, this value whatever its gadget
    /// says. Gadgets that read the wire as a field element go on from the lie.
    #[cfg(feature = "testing")]
    pub fn lie(&mut self, index: usize, value: F) {
        self.lies.push((index, value));
    }

    /// Puts the rows and wires of `gadget` in a scope called `name`, inside the current one.
    pub fn scope<T>(&mut self, name: &str, gadget: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.open_scope(name);
        let result = gadget(self);
        self.close_scope(outer);
        result
    }

    /// Opens a scope, and returns what [`Self::close_scope`] needs.
    pub fn open_scope(&mut self, name: &str) -> u32 {
        self.scopes.as_mut().map_or(0, |scopes| {
            let outer = scopes.current;
            let inner = if scopes.is_steered { outer } else { scopes.child(name) };
            scopes.switch(inner, self.rows, self.private_wires);
            outer
        })
    }

    /// Returns to the scope that was current before [`Self::open_scope`].
    pub fn close_scope(&mut self, outer: u32) {
        if let Some(scopes) = &mut self.scopes {
            scopes.switch(outer, self.rows, self.private_wires);
        }
    }

    /// Puts what follows in the scope with this whole path. From then on, gadgets' own scopes are left out.
    pub fn move_to_scope(&mut self, path: impl FnOnce() -> String) {
        if let Some(scopes) = &mut self.scopes {
            let scope = scopes.with_path(path());
            scopes.is_steered = true;
            scopes.switch(scope, self.rows, self.private_wires);
        }
    }

    /// The rows and gates so far.
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// A new private wire. Nothing constrains it yet.
    pub fn private(&mut self, value: F) -> Linear<F> {
        let (wire, value) = self.allocate(value);
        self.wire(wire, value)
    }

    /// A new public value. Nothing constrains it yet.
    pub fn public(&mut self, value: F) -> Linear<F> {
        self.public_values.push(value);
        self.wire(PUBLIC | self.public_values.len() as u32, value)
    }

    /// Makes `value` the next public value: one row.
    pub fn reveal(&mut self, value: &Linear<F>) {
        let public = self.public(value.value);
        self.enforce_equal(value, &public);
    }

    /// Adds the row a·b = c.
    pub fn enforce(&mut self, a: &Linear<F>, b: &Linear<F>, c: &Linear<F>) {
        if let Some(writer) = self.next_row() {
            [a, b, c].into_iter().for_each(|side| writer.side(side.all_terms()));
        }
    }

    /// Adds the row a·1 = b.
    pub fn enforce_equal(&mut self, a: &Linear<F>, b: &Linear<F>) {
        self.enforce(a, &F::ONE.into(), b);
    }

    /// a·b: one row, or none if either is a constant.
    pub fn product(&mut self, a: &Linear<F>, b: &Linear<F>) -> Linear<F> {
        match (a.is_constant, b.is_constant) {
            (true, _) => b.clone() * a.value,
            (_, true) => a.clone() * b.value,
            _ => {
                let product = self.private(a.value * b.value);
                self.enforce(a, b, &product);
                product
            }
        }
    }

    /// `dividend`/`divisor`: one row. The caller must hold the divisor away from zero, or the result may be free.
    pub fn quotient(&mut self, dividend: &Linear<F>, divisor: &Linear<F>) -> Linear<F> {
        let quotient = self.private(dividend.value * divisor.value.inverse().unwrap_or_default());
        self.enforce(&quotient, divisor, dividend);
        quotient
    }

    /// What was kept.
    pub fn finish(self) -> Result<Built<F>> {
        let publics = self.public_values.len();
        let wires = 1 + publics + self.private_wires;
        check_limits(self.rows, wires)?;
        tacit_core::threads::start()?;

        let (mut writer, mut gates) = (self.writer.unwrap_or_default(), self.gates);
        tasks::each(
            writer.terms.chunks_mut(1 << 16).chain(gates.terms.chunks_mut(1 << 16)),
            |terms| {
                for term in terms {
                    let is_private = term.wire & PUBLIC == 0 && term.wire != 0;
                    term.wire = (term.wire & !PUBLIC) + publics as u32 * u32::from(is_private);
                }
            },
        );
        let rows = writer.finish();
        if !rows.is_well_formed(wires)
            || gates.terms.len() > u32::MAX as usize
            || gates.terms.iter().any(|term| term.wire as usize >= wires)
        {
            return Err(Error::input(
                "the rows have too many terms, or use a value from another circuit",
            ));
        }
        let mut witness = self.private_values.unwrap_or_default();
        make_room(&mut witness, 1 + publics);
        witness.splice(0..0, [F::ONE].into_iter().chain(self.public_values));
        let scopes = Cow::Owned(self.scopes.map(|recorder| recorder.scopes).unwrap_or_default());
        Ok(Built {
            system: ConstraintSystem { rows, wires, publics, scopes },
            gates,
            rows: self.rows,
            witness,
        })
    }

    /// Counts a row, and returns where to write it if rows are kept.
    #[inline]
    pub(super) fn next_row(&mut self) -> Option<&mut RowWriter<F>> {
        self.rows += 1;
        self.writer.as_mut().filter(|_| self.rows <= MAX_ROWS)
    }

    /// A private wire's number, and the value that it got.
    #[inline]
    pub(super) fn allocate(&mut self, value: F) -> (u32, F) {
        #[cfg(feature = "testing")]
        let value = self
            .lies
            .iter()
            .find(|&&(index, _)| index == self.private_wires)
            .map_or(value, |&(_, lie)| lie);
        self.private_wires += 1;
        if let Some(values) = &mut self.private_values {
            make_room(values, 1);
            values.push(value);
        }
        (self.private_wires as u32, value)
    }

    pub(super) fn wire(&self, wire: u32, value: F) -> Linear<F> {
        let terms = Terms::from_buf_and_len([(wire, F::ONE)], self.writer.is_some().into());
        Linear { terms, constant: F::ZERO, value, is_constant: false }
    }
}

/// A vector that grew by itself would leave its old values in freed memory.
#[inline]
fn make_room<F: PrimeField>(values: &mut Witness<F>, more: usize) {
    if values.capacity() - values.len() < more {
        let mut larger = reserved_vec(2 * values.len() + more);
        larger.extend_from_slice(values);
        *values = Zeroizing::new(larger);
    }
}

impl<F: PrimeField> Arithmetic<F> for Builder<F> {
    type Value = Linear<F>;

    fn mul(&mut self, a: &Linear<F>, b: &Linear<F>) -> Linear<F> {
        self.product(a, b)
    }

    fn mul_add(&mut self, a: &Linear<F>, b: &Linear<F>, c: &Linear<F>) -> Linear<F> {
        let result = self.private(a.value * b.value + c.value);
        self.enforce(a, b, &(result.clone() - c));
        result
    }
}
