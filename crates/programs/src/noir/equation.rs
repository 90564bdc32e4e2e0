//! `AssertZero`: Σ q·a·b + Σ q·w + c = 0.
//!
//! An equation that is the first to mention some w, and only in its linear part, defines it. That takes no
//! row if the rest is short and linear, and no predicate, since w could have been anything.

use std::collections::BTreeMap;

use acir::native_types::Witness;
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, Zero};
use tacit_algebra::{Arithmetic, element};
use tacit_circuit::r1cs::Linear;
use tacit_circuit::r1cs::gates::Target;

use super::frame::Frame;
use super::opcodes::Expression;
use super::slots::{ANY, Slot, Slots};

/// The longest sum that stands in for a wire. Honk pays a gate for every three terms at each use.
const MOST_TERMS: usize = 16;
const MOST_TERMS_IN_GATES: usize = 1;

/// An expression on slots, with constants folded in and like terms gathered.
#[derive(Default)]
struct Polynomial {
    products: BTreeMap<[Slot; 2], Fr>,
    terms: BTreeMap<Slot, Fr>,
    constant: Fr,
}

pub fn require_zero(slots: &mut Slots, frame: &mut Frame<'_>, expression: &Expression) {
    let mut polynomial = Polynomial::of_products(slots, frame, expression);
    let mut terms = gathered(expression);
    let defined = terms.iter().rposition(|&(witness, _)| frame.known(witness).is_none());
    let defined = defined.map(|place| terms.remove(place));
    terms.into_iter().for_each(|(witness, weight)| {
        polynomial.add_term(frame.slot(slots, witness), weight, slots)
    });
    match defined {
        Some((witness, weight)) => {
            // The weight is nearly always 1 or −1, which are their own inverses.
            let inverse = if weight.square() == Fr::ONE {
                weight
            } else {
                weight.inverse().expect("it is not zero")
            };
            let slot = polynomial.scaled(-inverse).into_slot(slots);
            frame.set(slots, witness, slot);
        }
        None => match (polynomial.one_product(slots), frame.is_enabled.as_constant()) {
            ((Some([a, b]), rest), Some(true)) => slots.builder.enforce(&a, &b, &-rest),
            ((Some([a, b]), rest), _) => {
                let value = slots.builder.mul_add(&a, &b, &rest);
                slots.require_zero(frame.is_enabled, &value);
            }
            ((None, rest), _) => slots.require_zero(frame.is_enabled, &rest),
        },
    }
}

/// The value of an expression.
pub fn evaluate(slots: &mut Slots, frame: &mut Frame<'_>, expression: &Expression) -> Slot {
    let mut polynomial = Polynomial::of_products(slots, frame, expression);
    for (witness, weight) in gathered(expression) {
        polynomial.add_term(frame.slot(slots, witness), weight, slots);
    }
    polynomial.into_slot(slots)
}

/// Each witness of the linear part once, with its weight, unless that is zero.
fn gathered(expression: &Expression) -> Vec<(Witness, Fr)> {
    let mut weights = BTreeMap::<Witness, Fr>::new();
    for &(weight, witness) in &expression.linear_combinations {
        *weights.entry(witness).or_default() += weight.into_repr();
    }
    weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect()
}

impl Polynomial {
    /// All of an expression but its linear part.
    fn of_products(slots: &mut Slots, frame: &mut Frame<'_>, expression: &Expression) -> Self {
        let mut polynomial = Self { constant: expression.q_c.into_repr(), ..Self::default() };
        for &(weight, a, b) in &expression.mul_terms {
            let ([a, b], weight) =
                ([a, b].map(|witness| frame.slot(slots, witness)), weight.into_repr());
            match [a, b].map(|slot| slots.value(slot).as_constant()) {
                [Some(factor), _] => polynomial.add_term(b, weight * factor, slots),
                [_, Some(factor)] => polynomial.add_term(a, weight * factor, slots),
                _ => *polynomial.products.entry([a.min(b), a.max(b)]).or_default() += weight,
            }
        }
        polynomial
    }

    fn add_term(&mut self, slot: Slot, weight: Fr, slots: &Slots) {
        match slots.value(slot).as_constant() {
            Some(constant) => self.constant += weight * constant,
            None if weight.is_zero() => (),
            None => *self.terms.entry(slot).or_default() += weight,
        }
    }

    fn scaled(mut self, factor: Fr) -> Self {
        let weights = self.products.values_mut().chain(self.terms.values_mut());
        weights.chain([&mut self.constant]).for_each(|weight| *weight *= factor);
        self
    }

    fn into_slot(self, slots: &mut Slots) -> Slot {
        if let Some((&only, weight)) = self.terms.first_key_value()
            && (self.terms.len(), self.products.len(), *weight, self.constant)
                == (1, 0, Fr::ONE, Fr::ZERO)
        {
            return only;
        }
        let width =
            self.most(slots).map_or(ANY, |most| (u128::BITS - most.leading_zeros()) as usize);
        let terms = self.terms.keys().map(|&slot| slots.terms(slot)).sum();
        let most_terms =
            if slots.target == Target::Plonkish { MOST_TERMS_IN_GATES } else { MOST_TERMS };
        let wire = match self.one_product(slots) {
            (None, sum) if terms <= most_terms => return slots.add(sum, terms, width),
            (None, sum) => {
                let wire = slots.builder.private(sum.value());
                slots.builder.enforce_equal(&sum, &wire);
                wire
            }
            (Some([a, b]), rest) => slots.builder.mul_add(&a, &b, &rest),
        };
        slots.add(wire, 1, width)
    }

    /// Its largest value, where the ranges of its slots keep that small.
    fn most(&self, slots: &Slots) -> Option<u128> {
        let small = |weight: Fr| {
            let bytes = element::to_be_bytes(weight);
            let (high, low) = bytes.split_last_chunk()?;
            high.iter().all(|&byte| byte == 0).then(|| u128::from_be_bytes(*low))
        };
        let most = |slot: Slot| Some(1u128.checked_shl(slots.width(slot) as u32)? - 1);
        let products = self.products.iter().map(|(&[a, b], &weight)| {
            (most(a)?.checked_mul(most(b)?))?.checked_mul(small(weight)?)
        });
        let terms =
            self.terms.iter().map(|(&slot, &weight)| most(slot)?.checked_mul(small(weight)?));
        products
            .chain(terms)
            .try_fold(0, |sum: u128, part| sum.checked_add(part?))?
            .checked_add(small(self.constant)?)
    }

    /// It as a·b + rest. Products that share a factor become one, and all but the last take a row.
    fn one_product(self, slots: &mut Slots) -> (Option<[Linear<Fr>; 2]>, Linear<Fr>) {
        let mut uses = BTreeMap::<Slot, usize>::new();
        self.products.keys().flatten().for_each(|&factor| *uses.entry(factor).or_default() += 1);
        let mut groups = BTreeMap::<Slot, Vec<Linear<Fr>>>::new();
        for ([a, b], weight) in self.products {
            let (shared, other) = if uses[&a] >= uses[&b] { (a, b) } else { (b, a) };
            groups.entry(shared).or_default().push(slots.value(other).clone() * weight);
        }
        let pairs =
            groups.into_iter().map(|(shared, terms)| [slots.value(shared).clone(), sum(terms)]);
        let mut pairs = Vec::from_iter(pairs);
        let last = pairs.pop();
        let mut terms = Vec::from_iter(
            self.terms.into_iter().map(|(slot, weight)| slots.value(slot).clone() * weight),
        );
        terms.extend(pairs.iter().map(|[a, b]| slots.builder.product(a, b)));
        (last, sum(terms) + self.constant)
    }
}

/// By halves, since adding one term at a time may copy all the earlier ones.
fn sum(mut terms: Vec<Linear<Fr>>) -> Linear<Fr> {
    if terms.len() < 2 {
        return terms.pop().unwrap_or(Fr::ZERO.into());
    }
    let later = terms.split_off(terms.len() / 2);
    sum(terms) + &sum(later)
}
