//! Sums of multiples, gathered first and worked out once.

use ark_ec::short_weierstrass::Projective;
use ark_ff::BigInteger;
use tacit_kernels::{ConstantTime, Integer, Point, SecretBuffer, normalize, tasks};
use zeroize::Zeroizing;

use super::{Generators, Side, Single, place};
use crate::group::{Group, Scalar};
use crate::scalars::{self, SCALARS_PER_TASK, Secrets};

const MANY_GENERATORS: usize = 2048;

/// Multiples of the generators and of other points.
pub struct Sum<G: Group> {
    /// A scalar for each generator, up to the last that has one.
    shared: Secrets<G::ScalarField>,
    /// How far into each vector that goes, whatever the scalars are.
    reach: [usize; 2],
    points: Vec<Point<G>>,
    scalars: Secrets<G::ScalarField>,
}

impl<G: Group> Default for Sum<G> {
    fn default() -> Self {
        Self {
            shared: Secrets::default(),
            reach: [0; 2],
            points: Vec::new(),
            scalars: Secrets::default(),
        }
    }
}

/// Makes room for `length` scalars, leaving no copy of the old ones behind.
fn grow<G: Group>(scalars: &mut Secrets<G::ScalarField>, length: usize) {
    if length > scalars.capacity() {
        let mut larger = Zeroizing::new(Vec::with_capacity(length.max(2 * scalars.len()) + 8));
        larger.extend_from_slice(scalars);
        *scalars = larger;
    }
    let length = length.max(scalars.len());
    scalars.resize(length, ConstantTime::ZERO);
}

impl<G: Group> Sum<G> {
    /// The inner product of `scalars` with the start of a vector of generators.
    pub fn over(side: Side, scalars: &[Scalar<G>]) -> Self {
        let mut sum = Self::default();
        sum.add_run(side, scalars.len(), |index| scalars[index]);
        sum
    }

    /// The Pedersen commitment to a value.
    pub fn commitment(value: Scalar<G>, blinding: Scalar<G>) -> Self {
        Self::default().plus(Single::Value, value).plus(Single::ValueBlinding, blinding)
    }

    /// This sum, with a multiple of a single generator.
    pub fn plus(mut self, single: Single, scalar: Scalar<G>) -> Self {
        self.add_single(single, scalar);
        self
    }

    /// Adds a multiple of a single generator.
    pub fn add_single(&mut self, single: Single, scalar: Scalar<G>) {
        grow::<G>(&mut self.shared, single as usize + 1);
        self.shared[single as usize] += scalar;
    }

    /// Adds a multiple of one generator of a vector.
    pub fn add_at(&mut self, side: Side, index: usize, scalar: Scalar<G>) {
        self.extend_to(side, index + 1);
        self.shared[place(side, index)] += scalar;
    }

    /// Adds `scalar(i)` times generator i of a vector, for each i below `count`.
    pub fn add_run(
        &mut self,
        side: Side,
        count: usize,
        scalar: impl Fn(usize) -> Scalar<G> + Sync,
    ) {
        let (start, end) = (place(Side::G, 0), place(Side::G, count));
        self.extend_to(side, count);
        scalars::update(&mut self.shared[start..end], |at, sum| {
            if at % 2 == side as usize { sum + scalar(at / 2) } else { sum }
        });
    }

    /// Adds `scalar(i)` times `points[i]`, for each i.
    pub fn add_points(&mut self, points: &[Point<G>], scalar: impl Fn(usize) -> Scalar<G> + Sync) {
        let start = self.points.len();
        self.points.extend_from_slice(points);
        grow::<G>(&mut self.scalars, self.points.len());
        scalars::update(&mut self.scalars[start..], |index, _| scalar(index));
    }

    /// Adds `weight` times another sum.
    pub fn add_sum(&mut self, other: &Self, weight: Scalar<G>) {
        self.reach = [0, 1].map(|side| self.reach[side].max(other.reach[side]));
        grow::<G>(&mut self.shared, other.shared.len());
        scalars::update(&mut self.shared[..other.shared.len()], |at, sum| {
            sum + other.shared[at] * weight
        });
        self.add_points(&other.points, |index| other.scalars[index] * weight);
    }

    /// The length that the vectors of generators must have.
    pub fn length(&self) -> usize {
        self.shared.len().saturating_sub(place(Side::G, 0)) / 2
    }

    fn extend_to(&mut self, side: Side, count: usize) {
        self.reach[side as usize] = self.reach[side as usize].max(count);
        grow::<G>(&mut self.shared, place(Side::G, count));
    }
}

fn integers<G: Group>(scalars: &[Scalar<G>]) -> SecretBuffer<Integer<G>> {
    let mut integers = SecretBuffer::filled(scalars.len(), Integer::<G>::default());
    let parts = integers.chunks_mut(SCALARS_PER_TASK).zip(scalars.chunks(SCALARS_PER_TASK));
    tasks::each(parts, |(integers, scalars)| {
        integers
            .iter_mut()
            .zip(scalars)
            .for_each(|(integer, scalar)| *integer = scalar.to_integer())
    });
    integers
}

impl<G: Group> Generators<G> {
    /// The value of each sum, in constant time if these generators are [for secrets](Self::for_secrets).
    pub fn evaluate(&self, sums: &[Sum<G>]) -> Vec<Point<G>> {
        let Some(secret_sum) = self.secret_sum else {
            return normalize(&self.evaluate_vartime(sums));
        };
        tasks::map(sums, |sum| {
            let runs = [Side::G, Side::H].into_iter().flat_map(|side| {
                (0..sum.reach[side as usize]).map(move |index| place(side, index))
            });
            let places = Vec::from_iter((0..sum.shared.len().min(place(Side::G, 0))).chain(runs));
            let points = Vec::from_iter(
                places.iter().map(|&place| self.points[place]).chain(sum.points.iter().copied()),
            );
            let scalars = Secrets::new(
                places
                    .iter()
                    .map(|&place| sum.shared[place])
                    .chain(sum.scalars.iter().copied())
                    .collect(),
            );
            secret_sum(self.kernels, &points, &integers::<G>(&scalars))
        })
    }

    /// The value of each sum. Which scalars are zero or small, and their digits, steer its addresses.
    pub fn evaluate_vartime(&self, sums: &[Sum<G>]) -> Vec<Projective<G>> {
        let shared = Vec::from_iter(sums.iter().map(|sum| integers::<G>(&sum.shared)));
        let used =
            |integers: &[Integer<G>]| integers.iter().filter(|integer| !integer.is_zero()).count();
        // A few generators are cheaper among the other points than through the table's buckets.
        let is_mostly_shared =
            sums.iter().zip(&shared).any(|(sum, shared)| used(shared) > sum.points.len() / 2 + 4);
        let table = self.table.get().filter(|_| is_mostly_shared);

        let others = |(sum, shared): (&Sum<G>, &SecretBuffer<Integer<G>>)| {
            let shared = if table.is_some() { &[] } else { &shared[..] };
            // Copying many generators would cost more than a second sum does.
            if used(shared) > MANY_GENERATORS + 8 * sum.points.len() {
                let (shared, own) = tasks::join(
                    || G::sum_vartime(self.kernels, &self.points[..shared.len()], shared),
                    || G::sum_vartime(self.kernels, &sum.points, &integers::<G>(&sum.scalars)),
                );
                return shared + own;
            }
            let count = used(shared) + sum.points.len();
            let mut points = Vec::with_capacity(count);
            let mut scalars = Zeroizing::new(Vec::with_capacity(count));
            for (point, integer) in self.points[..shared.len()]
                .iter()
                .zip(shared)
                .filter(|(_, integer)| !integer.is_zero())
            {
                points.push(*point);
                scalars.push(*integer);
            }
            points.extend_from_slice(&sum.points);
            scalars.extend_from_slice(&integers::<G>(&sum.scalars));
            G::sum_vartime(self.kernels, &points, &scalars)
        };
        let (mut values, by_table) = tasks::join(
            || tasks::map(sums.iter().zip(&shared), others),
            || {
                table.map(|table| {
                    G::table_sums_vartime(
                        table,
                        &Vec::from_iter(shared.iter().map(|shared| &shared[..])),
                    )
                })
            },
        );
        values
            .iter_mut()
            .zip(by_table.into_iter().flatten())
            .for_each(|(value, shared)| *value += shared);
        values
    }
}
