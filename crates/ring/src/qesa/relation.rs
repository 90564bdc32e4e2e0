//! "I know an odd v below r such that x(v·G) hashes up to an entry of the cap, and K is k·G for the k
//! that F(v, τ, D, 0) reduces to."

use ark_ff::PrimeField;
use tacit_algebra::group::{Scalar, ScalarField};
use tacit_algebra::scalars::{Secrets, dot};
use tacit_core::secrecy::disclosed;
use tacit_dlog::qesa::{Equations, Product};
use tacit_kernels::ConstantTime;

use super::Host;
use super::cap::{Cap, SIDE};
use super::hash::Hash;
use super::multiple::Windows;
use super::program::{Expression, Label, Program, Purpose, Recorder, by_powers_of_two, total};
use super::reduction::Reduction;
use crate::groups::GROUP;

/// τ, and the key image's x and y.
pub type Publics<F> = [ConstantTime<F>; 3];

/// The constants of the gadgets.
pub struct Gadgets<F: ScalarField> {
    pub hash: Hash<F>,
    windows: Windows<F>,
    reduction: Reduction<F>,
    /// D.
    pub domain: ConstantTime<F>,
}

/// What the prover knows.
#[derive(Clone, Copy, Default)]
pub struct Secret<F> {
    pub v: ConstantTime<F>,
    pub position: usize,
    /// The leaves that share its entry.
    pub leaves: [[ConstantTime<F>; 4]; 4],
}

impl<F: Copy + Default> zeroize::DefaultIsZeroes for Secret<F> {}

/// The equations. Each of the last C also has the term Σ T\[c\]\[i\]\[j\]·row_i·column_j.
pub struct Relation<F> {
    pub program: Program<F>,
    /// The variable of the first row's selector. The columns' follow the rows'.
    pub first_row: usize,
    planes: usize,
}

/// The equations for one claim. Without a cap they lack its terms.
pub struct Instance<'a, F: ScalarField> {
    pub relation: &'a Relation<F>,
    pub publics: Publics<F>,
    pub cap: Option<&'a Cap<F>>,
}

fn choose<F: ScalarField>(values: [ConstantTime<F>; 4], wanted: usize) -> ConstantTime<F> {
    (0..4)
        .fold(ConstantTime::ZERO, |found, place| found.replaced_if(place == wanted, values[place]))
}

impl<F: ScalarField> Gadgets<F> {
    pub fn new<G: Host<ScalarField = F>>() -> Self {
        Self {
            hash: Hash::new(G::DIAGONAL),
            windows: Windows::new::<G::Keys>(),
            reduction: Reduction::new(
                <G::Keys as ark_ec::CurveConfig>::ScalarField::MODULUS.as_ref(),
            ),
            domain: Scalar::<G>::from(F::from_be_bytes_mod_order(b"tacit/ring/v1/prf")),
        }
    }

    /// k.
    pub fn image_multiplier(&self, v: ConstantTime<F>, slot: ConstantTime<F>) -> F::BigInt {
        self.reduction.apply(self.hash.of([v, slot, self.domain, ConstantTime::ZERO]), |_| ())
    }

    /// The relation, and its variables if they are the `purpose`.
    pub fn record(
        &self,
        cap: &Cap<F>,
        publics: Publics<F>,
        secret: &Secret<F>,
        purpose: Purpose<'_, F>,
    ) -> (Relation<F>, Secrets<F>) {
        let recorder = &Recorder::new(purpose);
        let [slot, image_x, image_y] =
            [0, 1, 2].map(|index| recorder.public(index, publics[index]));
        recorder.enter("public key");
        let key = self.windows.record(recorder, secret.v);

        recorder.enter("image's hash");
        let (inputs, h) = self
            .hash
            .record(recorder, [key.n.value(), slot.value(), self.domain, ConstantTime::ZERO]);
        [inputs[0] - key.n, inputs[1] - slot, inputs[2] - self.domain, inputs[3]]
            .into_iter()
            .for_each(|form| recorder.require("input", form));

        recorder.enter("reduction");
        let (reduced, k) = self.reduction.record(recorder, h);

        recorder.enter("key image");
        let image = self.windows.record(recorder, k);
        recorder.require("k", reduced - image.n);
        recorder.require("x", image.x - image_x);
        recorder.require("y", image.y - image_y);

        recorder.enter("first level");
        let quarter = secret.position / 4 % 4;
        let parent = self.level(
            recorder,
            key.x,
            [0, 1, 2, 3].map(|place| choose(secret.leaves.map(|four| four[place]), quarter)),
        );
        recorder.enter("second level");
        let nodes = [0, 1, 2, 3].map(|place| {
            self.hash.of(secret.leaves[place]).replaced_if(place == quarter, parent.value())
        });
        let entry = self.level(recorder, parent, nodes);

        recorder.enter("cap");
        let first_row = recorder.variables();
        open(recorder, cap, entry, secret.position / GROUP, recorder.wants_values());
        let (program, variables) = recorder.finish();
        (Relation { program, first_row, planes: cap.planes() }, variables)
    }

    /// The hash of four inputs, one of which is `child`.
    fn level<'a>(
        &self,
        recorder: &'a Recorder<'a, F>,
        child: Expression<'a, F>,
        inputs: [ConstantTime<F>; 4],
    ) -> Expression<'a, F> {
        let (inputs, output) = self.hash.record(recorder, inputs);
        let name = |name, form: Expression<'a, F>| {
            let variable = recorder.variable(name, form.value());
            recorder.require(name, form - variable);
            variable
        };
        let [first, second] =
            [0, 2].map(|place| name("pair", (inputs[place] - child) * (inputs[place + 1] - child)));
        recorder.require("child", first * second);
        name("parent", output)
    }
}

/// Requires `entry` to be in the cap. The bits of c* name a plane, where the selected entry must be
/// it. In every other plane c, a slack times c* − c takes up the difference.
fn open<'a, F: ScalarField>(
    recorder: &'a Recorder<'a, F>,
    cap: &Cap<F>,
    entry: Expression<'a, F>,
    place: usize,
    has_values: bool,
) {
    let [rows, columns] =
        [("row", place / SIDE % SIDE), ("column", place % SIDE)].map(|(name, wanted)| {
            let selector =
                Vec::from_iter((0..SIDE).map(|index| recorder.bit(name, index == wanted)));
            recorder.require("one selected", total(selector.iter().copied()) - recorder.one());
            Secrets::new(selector.iter().map(|bit| bit.value()).collect())
        });
    let bits = Vec::from_iter(
        (0..cap.planes().ilog2())
            .map(|bit| recorder.bit("plane", (place / (SIDE * SIDE)) >> bit & 1 == 1)),
    );
    let plane = by_powers_of_two(&bits, 1).expect("there are planes");

    let gaps =
        Vec::from_iter((0..cap.planes() as u64).map(|index| plane - ConstantTime::from_u64(index)));
    let selected = if has_values {
        cap.times_columns(&columns)
    } else {
        tacit_algebra::scalars::zeros(cap.planes() * SIDE)
    };
    let inverses = Secrets::new(gaps.iter().map(|gap| recorder.inverse(gap.value())).collect());
    let slacks = Secrets::new(
        selected
            .chunks(SIDE)
            .zip(inverses.iter())
            .map(|(selected, inverse)| (dot(selected, &rows) - entry.value()) * inverse)
            .collect(),
    );
    // The named plane's slack would be free, so the slacks are made to add up to zero.
    let excess = slacks.iter().copied().sum::<ConstantTime<F>>();
    let slacks = gaps.iter().zip(slacks.iter().zip(inverses.iter()));
    let slacks = Vec::from_iter(slacks.map(|(gap, (&slack, inverse))| {
        recorder.variable("slack", slack + (gap.value() * inverse - ConstantTime::ONE) * excess)
    }));
    recorder.require("slacks", total(slacks.iter().copied()));
    let minus_entry = entry * -ConstantTime::ONE;
    slacks
        .into_iter()
        .zip(gaps)
        .for_each(|(slack, gap)| recorder.require("entry", minus_entry - slack * gap));
}

impl<F: ScalarField> Relation<F> {
    /// The part of a value for each equation that belongs to the planes.
    pub fn of_planes<'a>(&self, weights: &'a [ConstantTime<F>]) -> &'a [ConstantTime<F>] {
        &weights[weights.len() - self.planes..]
    }

    /// Each plane's weight times each row's entry of `vector`.
    pub fn row_weights(
        &self,
        weights: &[ConstantTime<F>],
        vector: &[ConstantTime<F>],
    ) -> Vec<ConstantTime<F>> {
        let rows = &vector[self.first_row..][..SIDE];
        self.of_planes(weights)
            .iter()
            .flat_map(|&weight| rows.iter().map(move |row| weight * row))
            .collect()
    }

    /// The equations that `variables` do not solve.
    pub fn failures(
        &self,
        cap: &Cap<F>,
        publics: Publics<F>,
        variables: &[ConstantTime<F>],
    ) -> Vec<Label> {
        let mut residues = self.program.residues(&publics, variables);
        let rows = &variables[self.first_row..];
        let planes = residues.iter_mut().skip(self.program.equations.len() - self.planes);
        planes
            .zip(cap.times_columns(&rows[SIDE..]).chunks(SIDE))
            .for_each(|(residue, selected)| *residue += dot(selected, rows));
        self.program
            .equations
            .iter()
            .zip(residues.iter())
            .filter(|(_, residue)| {
                disclosed(residue.to_integer().as_ref().iter().fold(0, |any, limb| any | limb) != 0)
            })
            .map(|(&(label, _), _)| label)
            .collect()
    }
}

impl<F: ScalarField> Equations<F> for Instance<'_, F> {
    fn count(&self) -> usize {
        self.relation.program.equations.len()
    }

    fn visit(&self, product: &mut Product<'_, F>) {
        let mut operands = product.equations(self.count());
        let relation = self.relation;
        relation.program.multiply(&self.publics, &mut operands);
        let Some(cap) = self.cap else { return };
        let (rows, columns) = operands.result[relation.first_row..].split_at_mut(SIDE);
        if operands.is_transposed {
            let sums = cap.times_rows(&relation.row_weights(operands.weights, operands.vector));
            columns.iter_mut().zip(sums).for_each(|(column, sum)| *column += sum);
        } else {
            let selected = cap.times_columns(&operands.vector[relation.first_row + SIDE..]);
            for (plane, &weight) in selected.chunks(SIDE).zip(relation.of_planes(operands.weights))
            {
                rows.iter_mut().zip(plane).for_each(|(row, sum)| *row += weight * sum);
            }
        }
    }
}
