use bytemuck::{Pod, Zeroable};

/// A wire or its inverse. Wire 0 is the constant zero; inputs follow, then one wire a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bit(u32);

impl Bit {
    /// The constant 0.
    pub const ZERO: Self = Self(0);
    /// The constant 1.
    pub const ONE: Self = Self(1);

    /// A constant.
    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    /// Wire `index`, as it is.
    #[inline]
    pub fn on_wire(index: usize) -> Self {
        Self((index as u32) << 1)
    }

    /// The wire's index.
    #[inline]
    pub fn wire(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether this is the wire's inverse.
    #[inline]
    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    /// This bit, inverted if `invert` is set.
    #[inline]
    pub fn inverted_if(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// What a gate computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum GateKind {
    Xor,
    And,
}

/// A gate in eight bytes. The operands of an XOR are never inverted: its readers are instead.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Gate {
    /// The top bit, which no wire's index reaches, marks an AND.
    first: u32,
    second: Bit,
}

impl Gate {
    /// The gate for `a` and `b`, and whether the result is the inverse of its wire.
    #[inline]
    pub(super) fn new(kind: GateKind, a: Bit, b: Bit) -> (Self, bool) {
        match kind {
            GateKind::And => (Self { first: a.0 | 1 << 31, second: b }, false),
            GateKind::Xor => (
                Self { first: a.0 & !1, second: Bit(b.0 & !1) },
                a.is_inverted() != b.is_inverted(),
            ),
        }
    }

    /// Whether this is an AND, and not an XOR.
    #[inline]
    pub fn is_and(self) -> bool {
        self.first >> 31 == 1
    }

    /// What it computes.
    #[inline]
    pub fn kind(self) -> GateKind {
        if self.is_and() { GateKind::And } else { GateKind::Xor }
    }

    /// What it reads.
    #[inline]
    pub fn operands(self) -> [Bit; 2] {
        [Bit(self.first & !(1 << 31)), self.second]
    }
}

/// Gates as they are written, after the wires kept for inputs.
pub(super) struct GateList {
    pub first_wire: usize,
    pub gates: Vec<Gate>,
}

impl GateList {
    pub fn new(input_bits: usize, capacity: usize) -> Self {
        Self { first_wire: 1 + input_bits, gates: Vec::with_capacity(capacity) }
    }

    #[inline]
    pub fn push(&mut self, kind: GateKind, a: Bit, b: Bit) -> Bit {
        let (gate, inverted) = Gate::new(kind, a, b);
        self.gates.push(gate);
        Bit::on_wire(self.first_wire + self.gates.len() - 1).inverted_if(inverted)
    }
}
