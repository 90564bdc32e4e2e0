//! The slots of a witness: which hold its variables, and which are random.

use tacit_algebra::argument::Prover;
use tacit_algebra::group::{Group, Scalar, ScalarField};
use tacit_algebra::scalars::{self, Secrets};
use tacit_core::transcript::Transcript;
use tacit_kernels::ConstantTime;
use zeroize::Zeroizing;

use crate::inner_product::{self, Opening, Width};

/// Up to this length, a power of two costs little time and gives the smallest proof.
const SHORT: usize = 128;
/// From this length on, an eighth of the time is worth eight more elements.
const LONG: usize = 1 << 16;

/// How the inner-product argument hides the witness. The numbers go into transcripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The paper's: two random slots, and sparse masks in a commitment of their own.
    Masked = 0,
    /// The masks are slots of the witness, which saves their commitment.
    Compact = 1,
    /// Two random slots, and blinded rounds, which allow lengths other than powers of two.
    Blinded = 2,
}

/// The shape of one proof.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the types describe the fields")]
pub struct Layout {
    /// The number of slots.
    pub length: usize,
    pub mode: Mode,
    pub width: Width,
}

impl Layout {
    /// The shortest layout for so many variables, the constant included, in which variable i is slot i.
    pub fn in_order(variables: usize) -> Self {
        let slots = (variables + 2).max(8);
        let factors: &[usize] = match slots {
            ..=SHORT => &[1],
            LONG.. => &[1, 3, 5, 7],
            _ => &[1, 3, 5],
        };
        let length = crate::padded_length(slots, factors);
        Self {
            length,
            mode: if length.is_power_of_two() { Mode::Masked } else { Mode::Blinded },
            width: Width::Full,
        }
    }

    /// The shortest layout for so many variables, which is compact if that fits the same length.
    pub fn smallest(variables: usize) -> Self {
        let layout = Self::in_order(variables);
        let compact = Self { mode: Mode::Compact, ..layout };
        if layout.mode == Mode::Masked && layout.length >= 16 && compact.capacity() >= variables {
            compact
        } else {
            layout
        }
    }

    /// Binds the layout into a statement.
    pub fn absorb_into(&self, transcript: &mut Transcript) {
        transcript.absorb_number("length", self.length);
        transcript.absorb("mode and width", &[self.mode as u8, self.width as u8]);
    }

    /// The points and the scalars of a proof.
    pub fn size(&self) -> [usize; 2] {
        let [points, scalars] = match self.mode {
            Mode::Blinded => inner_product::blinded_size(self.length),
            _ => inner_product::plain_size(self.length),
        };
        [2 + usize::from(self.mode == Mode::Masked) + points, scalars]
    }

    /// The slots for `variables`, with fresh random ones.
    pub fn fill<G: Group>(
        &self,
        prover: &mut Prover<'_, G>,
        variables: &[Scalar<G>],
    ) -> Secrets<G::ScalarField> {
        let mut slots = self.scatter(variables);
        for first in self.random_pairs() {
            slots[first..first + 2].fill_with(|| prover.sample());
        }
        slots
    }

    /// The inner-product argument of this mode.
    pub fn prove_product<G: Group>(&self, prover: &mut Prover<'_, G>, opening: Opening<'_, G>) {
        match self.mode {
            Mode::Masked => opening.prove_masked(prover, self.width),
            Mode::Compact => opening.prove_plain(prover, self.width),
            Mode::Blinded => opening.prove_blinded(prover, ConstantTime::ZERO, self.width),
        }
    }

    /// The first slot of each pair that J acts on.
    pub(super) fn antisymmetric_pairs(&self) -> Vec<usize> {
        if self.mode == Mode::Compact { vec![2, 4] } else { vec![self.length - 2] }
    }

    /// Ascending. In compact mode, each round folds two of the later pairs into one.
    fn random_pairs(&self) -> Vec<usize> {
        let mut pairs = self.antisymmetric_pairs();
        if self.mode == Mode::Compact {
            pairs.extend(
                (1..self.length.ilog2())
                    .rev()
                    .map(|bit| self.length - (1 << bit) - 2)
                    .chain([self.length - 2]),
            );
        }
        pairs
    }

    fn capacity(&self) -> usize {
        self.length - 2 * self.random_pairs().len()
    }

    fn variable_slots(&self) -> impl Iterator<Item = usize> {
        let pairs = self.random_pairs();
        let starts = Vec::from_iter([0].into_iter().chain(pairs.iter().map(|first| first + 2)));
        starts.into_iter().zip(pairs).flat_map(|(start, end)| start..end)
    }

    pub(super) fn scatter<F: ScalarField>(&self, variables: &[ConstantTime<F>]) -> Secrets<F> {
        assert!(variables.len() <= self.capacity());
        let mut slots = scalars::zeros(self.length);
        self.variable_slots().zip(variables).for_each(|(slot, &variable)| slots[slot] = variable);
        slots
    }

    pub(super) fn gather<F: ScalarField>(&self, slots: &[ConstantTime<F>]) -> Secrets<F> {
        let mut variables = Zeroizing::new(Vec::with_capacity(self.length));
        variables.extend(self.variable_slots().map(|slot| slots[slot]));
        variables
    }
}
