//! What must be zero on every row. Prover and verifier read the same formulas.

use std::ops::{Add, Mul};

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_algebra::argument::Coins;
use tacit_algebra::{Native, poseidon2};
use tacit_circuit::r1cs::gates::{CELLS, LIMBS, limb_pairs};
use tacit_kernels::{Expression, Expressions, Formula};

use crate::column::{self, CONSTANT_SELECTOR, PRODUCT_SELECTOR, next};
use crate::{Scalar, Shape};

type Term<'a> = Expression<'a, Fr>;

/// A weighted formula that is zero wherever its guard is.
pub struct Relation {
    pub guard: usize,
    pub formula: Formula<Fr>,
    pub weight: Scalar,
}

/// The challenges that follow the wires.
#[derive(Clone, Copy)]
pub struct Fingerprints {
    cell_scale: Scalar,
    cell_offset: Scalar,
    column_scales: [Scalar; CELLS],
    row_offset: Scalar,
}

fn sum<'a>(terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
    terms.into_iter().reduce(Add::add).expect("there are terms")
}

fn selector(all: &Expressions<Fr>, index: usize) -> Term<'_> {
    all.column(column::SELECTORS.start + index)
}

impl Fingerprints {
    pub fn draw(coins: &mut impl Coins<Fr>) -> Self {
        let drawn = coins.draw_many("fingerprints", 3 + CELLS);
        Self {
            cell_scale: drawn[0],
            cell_offset: drawn[1],
            row_offset: drawn[2],
            column_scales: std::array::from_fn(|cell| drawn[3 + cell]),
        }
    }

    /// The numerator (0) or the denominator (1) of a row's step in a running column.
    pub fn step<'a>(&self, all: &'a Expressions<Fr>, running: usize, part: usize) -> Term<'a> {
        if running == column::PRODUCT {
            let name = |wire: usize| match part {
                0 => {
                    all.column(column::FIRST_CELL) * self.cell_scale
                        + (self.cell_scale * Scalar::from_u64(wire as u64) + self.cell_offset)
                }
                _ => all.column(column::COPIES.start + wire) * self.cell_scale + self.cell_offset,
            };
            return column::WIRES
                .map(|wire| all.column(wire) + name(wire))
                .reduce(Mul::mul)
                .expect("there are wires");
        }
        let fingerprint = |number: usize, cell: &dyn Fn(usize) -> Term<'a>| {
            sum((0..CELLS).map(|index| cell(index) * self.column_scales[index]))
                + all.column(number)
                + self.row_offset
        };
        let read = fingerprint(column::LOOKUP, &|wire| {
            let own = selector(all, wire) * all.column(wire);
            if wire < 2 { own + selector(all, CELLS + wire) * all.column(next(wire)) } else { own }
        });
        let row = fingerprint(column::TABLE_NUMBER, &|cell| all.column(column::TABLE.start + cell));
        // A lookup counts as its table's number, which is not zero, over its fingerprint.
        if part == 0 {
            all.column(column::LOOKUP) * row - all.column(column::MULTIPLICITY) * read
        } else {
            read * row
        }
    }
}

/// The relations that a circuit of this shape uses, under fresh weights.
pub fn draw(
    coins: &mut impl Coins<Fr>,
    shape: &Shape,
    fingerprints: &Fingerprints,
) -> Vec<Relation> {
    let mut relations = Vec::new();
    let drawn = coins.draw_many("relations' weights", 8 + CELLS);
    let state_weights = &drawn[..CELLS];
    let mut weights = drawn[CELLS..].iter();
    let mut add = |is_used: bool, guard: usize, build: &dyn Fn(&Expressions<Fr>) -> Term<'_>| {
        let weight = *weights.next().expect("each has a weight");
        relations.extend(is_used.then(|| Relation { guard, formula: Formula::new(build), weight }));
    };
    let has_lookups = shape.has(column::LOOKUP);
    add(shape.has(column::ARITHMETIC), column::ARITHMETIC, &arithmetic);
    add(shape.has(column::LIMBS), column::LIMBS, &limb_product);
    for guard in [column::FULL_ROUND, column::PARTIAL_ROUND] {
        add(shape.has(guard), guard, &|all| poseidon2_round(all, guard, state_weights));
    }
    add(true, column::ACTIVE, &|all| {
        let [numerator, denominator] =
            [0, 1].map(|part| fingerprints.step(all, column::PRODUCT, part));
        all.column(column::ACTIVE)
            * (all.column(next(column::PRODUCT)) * denominator
                - all.column(column::PRODUCT) * numerator)
    });
    add(true, column::ENDS, &|all| {
        all.column(column::ENDS) * (all.column(column::PRODUCT) - Scalar::ONE)
    });
    add(has_lookups, column::ACTIVE, &|all| {
        let [numerator, denominator] = [0, 1].map(|part| fingerprints.step(all, column::SUM, part));
        all.column(column::ACTIVE)
            * ((all.column(next(column::SUM)) - all.column(column::SUM)) * denominator - numerator)
    });
    add(has_lookups, column::ENDS, &|all| all.column(column::ENDS) * all.column(column::SUM));
    relations
}

fn arithmetic(all: &Expressions<Fr>) -> Term<'_> {
    let wire = |wire| all.column(wire);
    let kind = all.column(column::ARITHMETIC);
    let first = (selector(all, PRODUCT_SELECTOR) * wire(1) + selector(all, 0)) * wire(0)
        + selector(all, CONSTANT_SELECTOR);
    let handed_on = (kind - Scalar::ONE) * all.column(next(CELLS - 1));
    kind * (first + sum((1..CELLS).map(|index| selector(all, index) * wire(index))) - handed_on)
        - all.column(column::PUBLIC)
}

fn limb_product(all: &Expressions<Fr>) -> Term<'_> {
    let a = |wire| all.column(wire);
    let b = |wire| all.column(next(wire));
    let columns = (0..2 * LIMBS - 1)
        .map(|place| selector(all, place) * sum(limb_pairs(place).map(|(i, j)| a(i) * b(j))));
    all.column(column::LIMBS) * (sum(columns) - a(LIMBS))
}

/// The four equations are added under `weights`, which the linear layer is folded into.
fn poseidon2_round<'a>(all: &'a Expressions<Fr>, guard: usize, weights: &[Scalar]) -> Term<'a> {
    let is_full = guard == column::FULL_ROUND;
    let terms = (0..CELLS).map(|cell| {
        let image = poseidon2::NARROW.mix::<Native>(
            std::array::from_fn(|place| if place == cell { Fr::ONE } else { Fr::ZERO }),
            is_full,
        );
        let mut value = all.column(cell);
        if is_full || cell == 0 {
            let input = value + selector(all, cell);
            value = (input * input) * (input * input) * input;
        }
        value * weights.iter().zip(image).map(|(&weight, entry)| weight * entry).sum::<Scalar>()
            - all.column(next(cell)) * weights[cell]
    });
    all.column(guard) * sum(terms)
}
