//! Rows that read challenges. **Whoever chooses the challenges can satisfy them**, so they are never
//! exported, and have a type that only a system with two rounds of wires takes.

use std::sync::Arc;

use ark_bn254::Fr;
use tacit_algebra::scalars;
use tacit_kernels::ConstantTime;

use crate::r1cs::{ConstraintSystem, Rows, ScopeCost, Term};

/// Rows on these wires in turn: the constant, the public values, the first wires, the challenges and the
/// second wires. The challenges must be drawn after the first wires are fixed.
pub struct ChallengedSystem {
    pub(super) system: Arc<ConstraintSystem<'static, Fr>>,
    pub(super) challenges: usize,
    pub(super) second: Vec<SecondWire>,
}

/// The row that defines a second wire.
#[derive(Clone, Copy)]
pub(super) enum SecondWire {
    /// The wire is C, and neither factor reads a second wire.
    Product(u32),
    /// The wire is B, and the other sides read no fraction.
    Fraction(u32),
}

impl From<Arc<ConstraintSystem<'static, Fr>>> for ChallengedSystem {
    fn from(system: Arc<ConstraintSystem<'static, Fr>>) -> Self {
        Self { system, challenges: 0, second: Vec::new() }
    }
}

impl ChallengedSystem {
    /// The rows.
    pub fn rows(&self) -> &Rows<'static, Fr> {
        &self.system.rows
    }

    /// The numbers of public values, first wires, challenges and second wires.
    pub fn counts(&self) -> [usize; 4] {
        let ConstraintSystem { wires, publics, .. } = *self.system;
        let first = wires - 1 - publics - self.challenges - self.second.len();
        [publics, first, self.challenges, self.second.len()]
    }

    /// What each scope holds.
    pub fn costs(&self) -> Vec<ScopeCost> {
        let ConstraintSystem { rows, wires, publics, scopes } = &*self.system;
        scopes.costs(rows.len(), wires - 1 - publics)
    }

    /// Names the first row that all these `wires` do not satisfy.
    pub fn check(&self, wires: &[Fr]) -> tacit_core::Result<()> {
        self.system.check(wires).map(drop)
    }

    /// Works out the second wires, which end `wires`, from all the others. A denominator of zero, which
    /// has a negligible chance, leaves some row false.
    pub fn solve(&self, wires: &mut [ConstantTime<Fr>]) {
        let start = wires.len() - self.second.len();
        let side = |wires: &[ConstantTime<Fr>], row: u32, side: usize| {
            let terms: &[Term] = self.rows().row(row as usize)[side];
            ConstantTime(self.rows().sum(terms, |wire| wires[wire].0))
        };
        let mut second = scalars::tabulate(self.second.len(), |place| match self.second[place] {
            SecondWire::Product(row) => side(wires, row, 0) * side(wires, row, 1),
            SecondWire::Fraction(_) => ConstantTime::ZERO,
        });
        wires[start..].copy_from_slice(&second);
        let mut inverses = scalars::tabulate(self.second.len(), |place| match self.second[place] {
            SecondWire::Product(_) => ConstantTime::ONE,
            SecondWire::Fraction(row) => side(wires, row, 0),
        });
        scalars::invert_each_vartime(&mut inverses);
        scalars::update(&mut second, |place, product| match self.second[place] {
            SecondWire::Product(_) => product,
            SecondWire::Fraction(row) => side(wires, row, 2) * inverses[place],
        });
        wires[start..].copy_from_slice(&second);
    }
}
