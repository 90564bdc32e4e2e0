//! Turns rows and their gates into a trace. A linear combination that must fit one cell becomes a
//! variable of its own, once.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, Zero};
use foldhash::HashMap;
use tacit_algebra::poseidon2;
use tacit_circuit::r1cs::gates::{CELLS, Gates, Rule};
use tacit_circuit::r1cs::{ConstraintSystem, Rows, Term};
use tacit_core::{Result, memory};
use tracing::info_span;

use crate::column::{CONSTANT_SELECTOR, PRODUCT_SELECTOR};
use crate::trace::{Gate, Trace, check_limit, kind, running_totals};

/// A variable and its coefficient. Variable 0 is the constant 1.
type Scaled = (u32, Fr);
const NOTHING: Scaled = (0, Fr::ZERO);

struct Lowering<'a> {
    rows: &'a Rows<'a, Fr>,
    trace: Trace,
    places: HashMap<Fr, u32>,
    /// The variable that equals each list of terms.
    sums: HashMap<&'a [u8], u32>,
    /// The row that is being lowered.
    origin: u32,
}

impl Trace {
    /// The trace of a constraint system with these gates, whose memory has been lowered.
    pub fn new(system: &ConstraintSystem<'_, Fr>, gates: &Gates<Fr>) -> Result<Self> {
        let _phase = info_span!("trace").entered();
        check_limit(system.rows.len())?;
        memory::require(
            100 * (system.rows.len() + system.rows.terms.len() / 3) as u64,
            "this trace",
        )?;
        let trace = Self {
            wires: system.wires,
            publics: system.publics,
            variables: system.wires,
            gates: Vec::with_capacity(system.rows.len() + system.publics),
            coefficients: vec![Fr::ZERO],
            tables: gates.tables.iter().map(|table| table.rows.clone()).collect(),
            table_ends: running_totals(gates.tables.iter().map(|table| table.rows.len())),
            origins: Vec::new(),
            scopes: system.scopes.clone().into_owned(),
        };
        let rows = system.rows.view();
        let places = HashMap::from_iter([(Fr::ZERO, 0)]);
        let mut lowering =
            Lowering { rows: &rows, trace, places, sums: HashMap::default(), origin: 0 };
        (1..=system.publics as u32)
            .for_each(|wire| lowering.equation(None, [(wire, Fr::ONE)], false));
        lowering.trace.origins.clear();
        for row in 0..rows.len() {
            lowering.row(row);
            check_limit(lowering.trace.gates())?;
        }
        lowering.add_gates(gates);
        check_limit(lowering.trace.gates().max(lowering.trace.table_rows())).and(Ok(lowering.trace))
    }
}

impl<'a> Lowering<'a> {
    fn row(&mut self, row: usize) {
        self.origin = row as u32;
        let rows = self.rows;
        let [a, b, c] = self.rows.row(row);
        let times = move |terms: &'a [Term], factor: Fr| {
            terms.iter().map(move |term| (term.wire, rows.coefficient(term) * factor))
        };
        if let Some((constant, other)) =
            [(a, b), (b, a)].into_iter().find(|(side, _)| side.iter().all(|term| term.wire == 0))
        {
            let factor = constant.iter().map(|term| rows.coefficient(term)).sum();
            return self.equation(None, times(other, factor).chain(times(c, -Fr::ONE)), false);
        }
        let (a_constant, (x, a_scale)) = self.affine(a);
        // circom writes a square as (−s)·s.
        let is_opposite = a.len() == b.len()
            && a.iter()
                .zip(b)
                .all(|(a, b)| a.wire == b.wire && rows.coefficient(a) == -rows.coefficient(b));
        let (b_constant, (y, b_scale)) =
            if is_opposite { (-a_constant, (x, -a_scale)) } else { self.affine(b) };
        let expanded =
            [(x, a_scale * b_constant), (y, b_scale * a_constant), (0, a_constant * b_constant)];
        let known = self.sums.get(bytemuck::cast_slice(c)).map(|&sum| (sum, -Fr::ONE));
        let rest = times(if known.is_some() { &[] } else { c }, -Fr::ONE).chain(known);
        self.equation(Some(([x, y], a_scale * b_scale)), expanded.into_iter().chain(rest), false);
    }

    /// The lookups come first and the other gates after them, so that most rounds of the sumcheck
    /// skip most relations on most rows.
    fn add_gates(&mut self, gates: &'a Gates<Fr>) {
        let (mut lookups, mut others) = (Vec::new(), Vec::new());
        for (index, gate) in gates.list.iter().enumerate() {
            self.origin = gate.row as u32;
            let cells = gates.cells(index);
            let mut selectors = [Fr::ZERO; 6];
            let (kind, variables) = match gate.rule {
                Rule::Lookup { table, steps } => {
                    let scaled = cells.map(|terms| self.scaled(terms));
                    selectors[..CELLS].copy_from_slice(&scaled.map(|(_, scale)| scale));
                    for (cell, step) in
                        steps.into_iter().enumerate().filter(|(_, step)| !step.is_zero())
                    {
                        selectors[CELLS + cell] =
                            -step * self.scaled(gates.cells(index + 1)[cell]).1;
                    }
                    (kind::LOOKUP + table as u32, scaled.map(|(variable, _)| variable))
                }
                Rule::LimbProduct(column) => {
                    selectors[column] = Fr::ONE;
                    (kind::LIMBS, cells.map(|terms| self.variable(terms)))
                }
                Rule::Poseidon2(round) => {
                    let constants = &poseidon2::NARROW.rounds()[round];
                    selectors[..constants.len()].copy_from_slice(constants);
                    (
                        if constants.len() == CELLS {
                            kind::FULL_ROUND
                        } else {
                            kind::PARTIAL_ROUND
                        },
                        cells.map(|terms| self.variable(terms)),
                    )
                }
                Rule::Operand => (kind::OPERAND, cells.map(|terms| self.variable(terms))),
                Rule::Memory(..) => unreachable!("memory is lowered first"),
            };
            if kind >= kind::LOOKUP { &mut lookups } else { &mut others }
                .push((self.gate(kind, variables, selectors), self.origin));
        }
        for (gate, origin) in lookups.into_iter().chain(others) {
            self.trace.gates.push(gate);
            self.trace.origins.push(origin);
        }
    }

    /// A constant and a multiple of a variable that add up to `terms`.
    fn affine(&mut self, terms: &'a [Term]) -> (Fr, Scaled) {
        match terms {
            [first, rest @ ..] if first.wire == 0 => {
                (self.rows.coefficient(first), self.scaled(rest))
            }
            _ => (Fr::ZERO, self.scaled(terms)),
        }
    }

    fn scaled(&mut self, terms: &'a [Term]) -> Scaled {
        match terms {
            [] => NOTHING,
            [term] if term.wire != 0 => (term.wire, self.rows.coefficient(term)),
            _ => (self.variable(terms), Fr::ONE),
        }
    }

    /// A variable that equals `terms`, even if there are none.
    fn variable(&mut self, terms: &'a [Term]) -> u32 {
        let rows = self.rows;
        if let [term] = terms
            && term.wire != 0
            && rows.coefficient(term) == Fr::ONE
        {
            return term.wire;
        }
        if let Some(&known) = self.sums.get(bytemuck::cast_slice(terms)) {
            return known;
        }
        // A running sum is an earlier one and a term.
        let earlier = terms.split_last().and_then(|(_, earlier)| {
            Some((*self.sums.get(bytemuck::cast_slice(earlier))?, earlier.len()))
        });
        let earlier = earlier.filter(|&(_, length)| length > 1);
        let rest = terms[earlier.map_or(0, |(_, length)| length)..]
            .iter()
            .map(|term| (term.wire, rows.coefficient(term)));
        self.equation(None, rest.chain(earlier.map(|(sum, _)| (sum, Fr::ONE))), true);
        let variable = self.trace.variables as u32 - 1;
        self.sums.insert(bytemuck::cast_slice(terms), variable);
        variable
    }

    /// Requires a product and some terms to add up to zero, or else to a new variable. The first gate
    /// takes four terms, and each further one three and the sum so far.
    fn equation(
        &mut self,
        product: Option<([u32; 2], Fr)>,
        terms: impl IntoIterator<Item = Scaled>,
        defines: bool,
    ) {
        let mut cells = [0; CELLS];
        let mut selectors = [Fr::ZERO; 6];
        let mut rest = Vec::new();
        if let Some((factors, scale)) = product {
            cells[..2].copy_from_slice(&factors);
            selectors[PRODUCT_SELECTOR] = scale;
        }
        for (variable, coefficient) in
            terms.into_iter().filter(|(_, coefficient)| !coefficient.is_zero())
        {
            match cells.iter().position(|&cell| cell == variable) {
                _ if variable == 0 => selectors[CONSTANT_SELECTOR] += coefficient,
                Some(cell) => selectors[cell] += coefficient,
                None => rest.push((variable, coefficient)),
            }
        }
        if !defines && rest.is_empty() && selectors.iter().all(Fr::is_zero) {
            return;
        }
        let mut free = if product.is_some() { 2..CELLS } else { 0..CELLS };
        let mut rest = rest.into_iter();
        loop {
            for cell in free.by_ref().take(rest.len()) {
                (cells[cell], selectors[cell]) = rest.next().expect("so many are left");
            }
            let is_last = rest.len() == 0 && !(defines && free.is_empty());
            if is_last && defines {
                (cells[free.start], selectors[free.start]) = (self.new_variable(), -Fr::ONE);
            }
            let gate =
                self.gate(if is_last { kind::ARITHMETIC } else { kind::CHAINED }, cells, selectors);
            self.trace.gates.push(gate);
            self.trace.origins.push(self.origin);
            if is_last {
                return;
            }
            (cells, selectors, free) = ([0; CELLS], [Fr::ZERO; 6], 0..CELLS - 1);
            (cells[CELLS - 1], selectors[CELLS - 1]) = (self.new_variable(), Fr::ONE);
        }
    }

    fn new_variable(&mut self) -> u32 {
        self.trace.variables += 1;
        self.trace.variables as u32 - 1
    }

    fn gate(&mut self, kind: u32, cells: [u32; CELLS], selectors: [Fr; 6]) -> Gate {
        let coefficients = &mut self.trace.coefficients;
        let place = |selector: Fr| {
            *self.places.entry(selector).or_insert_with(|| {
                coefficients.push(selector);
                coefficients.len() as u32 - 1
            })
        };
        Gate { kind, cells, selectors: selectors.map(place) }
    }
}
