//! The values of a program that is being lowered, with what is known of each: its tightest range, whose
//! rows wait until the end, and its bits, which all its readers share.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use foldhash::HashMap;
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Bit, Builder, Linear};

/// Every element is below 2 to this power.
pub const ANY: usize = Fr::MODULUS_BIT_SIZE as usize;
/// Lookups save about two rows for each bit of `AND` and `XOR`, and their tables have up to 4,094.
const BITS_WORTH_TABLES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(usize);

/// A function, and an opcode of it.
pub type Origin = (usize, usize);

struct Known {
    value: Linear<Fr>,
    /// At least its terms. A builder that keeps no rows has none to count.
    terms: usize,
    /// It is below 2 to this power, once all that is owed has its rows.
    width: usize,
    /// The opcode that asked for that range, while nothing proves it.
    owed: Option<Origin>,
    bits: Option<Vec<Bit>>,
}

pub struct Slots {
    pub builder: Builder<Fr>,
    pub target: Target,
    /// Whether `AND` and `XOR` take lookups.
    pub has_logic_tables: bool,
    pub origin: Origin,
    known: Vec<Known>,
    gated: HashMap<(Bit, Slot), Slot>,
}

impl Slots {
    pub fn new(builder: Builder<Fr>, target: Target, logic_bits: usize) -> Self {
        let has_logic_tables = target == Target::Plonkish
            || target == Target::Challenged && logic_bits >= BITS_WORTH_TABLES;
        Self {
            builder,
            target,
            has_logic_tables,
            origin: (0, 0),
            known: Vec::new(),
            gated: HashMap::default(),
        }
    }

    /// A slot for a `value` of so many `terms`, which the rows already hold below 2^`width`.
    pub fn add(&mut self, value: Linear<Fr>, terms: usize, width: usize) -> Slot {
        let (terms, width) = match value.as_constant() {
            Some(constant) => (0, constant.into_bigint().num_bits() as usize),
            None => (terms, width),
        };
        self.known.push(Known { value, terms, width, owed: None, bits: None });
        Slot(self.known.len() - 1)
    }

    pub fn constant(&mut self, value: Fr) -> Slot {
        self.add(value.into(), 0, ANY)
    }

    /// The integer with these bits. From the field's width on it may wrap around, and has other bits.
    pub fn of_bits(&mut self, bits: Vec<Bit>) -> Slot {
        let slot = self.add(self.builder.pack(&bits), bits.len(), bits.len().min(ANY));
        self.known[slot.0].bits = (bits.len() < ANY).then_some(bits);
        slot
    }

    pub fn value(&self, slot: Slot) -> &Linear<Fr> {
        &self.known[slot.0].value
    }

    pub fn terms(&self, slot: Slot) -> usize {
        self.known[slot.0].terms
    }

    pub fn width(&self, slot: Slot) -> usize {
        self.known[slot.0].width
    }

    /// The slot where `is_enabled`, and else zero.
    pub fn gate(&mut self, is_enabled: Bit, slot: Slot) -> Slot {
        match (is_enabled.as_constant(), self.gated.get(&(is_enabled, slot))) {
            (Some(true), _) => slot,
            (Some(false), _) => self.constant(Fr::ZERO),
            (_, Some(&gated)) => gated,
            _ => {
                let product = self
                    .builder
                    .product(&self.builder.pack(&[is_enabled]), &self.known[slot.0].value);
                let gated = self.add(product, 1, self.width(slot));
                self.gated.insert((is_enabled, slot), gated);
                gated
            }
        }
    }

    /// A slot that is required to be below 2^`width`, and that equals `slot` where `is_enabled`.
    pub fn within(&mut self, is_enabled: Bit, slot: Slot, width: usize) -> Slot {
        if self.width(slot) <= width {
            return slot;
        }
        let slot = self.gate(is_enabled, slot);
        let known = &mut self.known[slot.0];
        if known.width > width {
            (known.width, known.owed) = (width, Some(self.origin));
        }
        slot
    }

    /// The `count` bits of a slot that is no wider.
    pub fn bits(&mut self, slot: Slot, count: usize) -> Vec<Bit> {
        let Known { value, width, owed, bits, .. } = &mut self.known[slot.0];
        assert!(*width <= count);
        let bits = bits.get_or_insert_with(|| match value.as_constant().map(Fr::into_bigint) {
            Some(constant) => {
                (0..*width).map(|place| Bit::constant(constant.get_bit(place))).collect()
            }
            None if *width == ANY => self.builder.to_canonical_bits(value),
            None => {
                *owed = None;
                self.builder.to_bits(value, *width)
            }
        });
        let zeros = std::iter::repeat(Bit::constant(false));
        bits.iter().copied().take(*width).chain(zeros).take(count).collect()
    }

    /// Requires `value` to be zero where `is_enabled`.
    pub fn require_zero(&mut self, is_enabled: Bit, value: &Linear<Fr>) {
        if value.as_constant() != Some(Fr::ZERO) {
            self.builder.enforce(value, &self.builder.pack(&[is_enabled]), &Fr::ZERO.into());
        }
    }

    /// Adds the rows of each range that is still owed, in the scope of its opcode.
    pub fn settle(&mut self, scope: impl Fn(Origin) -> String) {
        let (builder, zero) = (&mut self.builder, Linear::from(Fr::ZERO));
        for Known { value, width, owed, bits, .. } in &self.known {
            let Some(origin) = *owed else { continue };
            builder.move_to_scope(|| scope(origin));
            match (bits, *width) {
                _ if value.as_constant().is_some() => builder.enforce_equal(&Fr::ONE.into(), &zero),
                (Some(bits), width) if width > 0 => {
                    builder.enforce_equal(&builder.pack(&bits[width..]), &zero)
                }
                (_, 0) => builder.enforce_equal(value, &zero),
                (_, width) if width == 1 || self.target == Target::R1cs => {
                    builder.range_check(value, width)
                }
                (_, width) => builder.range_by_lookups(value, width),
            }
        }
    }
}
