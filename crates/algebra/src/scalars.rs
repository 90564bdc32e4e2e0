//! Vectors of scalars.

use tacit_kernels::{ConstantTime, filled_vec, tasks};
use zeroize::Zeroizing;

use crate::group::ScalarField;

/// Fewer products than this are not worth another thread.
pub const SCALARS_PER_TASK: usize = 1024;

/// Scalars that are wiped when dropped.
pub type Secrets<F> = Zeroizing<Vec<ConstantTime<F>>>;

/// The vector with `entry(i)` at each place i, made on all threads.
pub fn tabulate<F: ScalarField>(
    length: usize,
    entry: impl Fn(usize) -> ConstantTime<F> + Sync,
) -> Secrets<F> {
    let mut vector = zeros(length);
    update(&mut vector, |place, _| entry(place));
    vector
}

/// Replaces each entry, given its place.
pub fn update<F: ScalarField>(
    vector: &mut [ConstantTime<F>],
    entry: impl Fn(usize, ConstantTime<F>) -> ConstantTime<F> + Sync,
) {
    in_tasks(vector, &|first, part| {
        (first..).zip(part).for_each(|(place, value)| *value = entry(place, *value))
    });
}

/// `work` gets the place of each part's first entry.
fn in_tasks<T: Send>(vector: &mut [T], work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let parts = (0..).step_by(SCALARS_PER_TASK).zip(vector.chunks_mut(SCALARS_PER_TASK));
    tasks::each(parts, |(first, part)| work(first, part));
}

/// `length` zeros.
pub fn zeros<F: ScalarField>(length: usize) -> Secrets<F> {
    Zeroizing::new(filled_vec(length, ConstantTime::ZERO))
}

/// The inner product, as far as the shorter goes.
pub fn dot<F: ScalarField>(a: &[ConstantTime<F>], b: &[ConstantTime<F>]) -> ConstantTime<F> {
    let parts = a.chunks(SCALARS_PER_TASK).zip(b.chunks(SCALARS_PER_TASK));
    let mut sums = zeros(parts.len());
    tasks::each(sums.iter_mut().zip(parts), |(sum, (a, b))| {
        *sum = a.iter().zip(b).map(|(&a, b)| a * b).sum();
    });
    sums.iter().copied().sum()
}

/// `first`, `first`·`ratio`, and so on.
pub fn geometric<F: ScalarField>(
    first: ConstantTime<F>,
    ratio: ConstantTime<F>,
    length: usize,
) -> Vec<ConstantTime<F>> {
    let mut vector = filled_vec(length, first);
    in_tasks(&mut vector, &|start, part| {
        let mut next = first * ratio.0.pow([start as u64]);
        part.iter_mut().for_each(|value| (*value, next) = (next, next * ratio));
    });
    vector
}

/// The inverse of a public scalar, or zero for zero.
pub fn invert_vartime<F: ScalarField>(scalar: ConstantTime<F>) -> ConstantTime<F> {
    scalar.0.invert_vartime().into()
}

/// Inverts public scalars, none of them zero.
pub fn invert_each_vartime<F: ScalarField>(vector: &mut [ConstantTime<F>]) {
    in_tasks(vector, &|_, part| {
        let mut product = ConstantTime::ONE;
        let prefixes = Vec::from_iter(part.iter().map(|&value| {
            let prefix = product;
            product *= value;
            prefix
        }));
        part.iter_mut().zip(prefixes).rfold(invert_vartime(product), |inverse, (value, prefix)| {
            inverse * std::mem::replace(value, inverse * prefix)
        });
    });
}

/// The bytes of a scalar in a proof.
pub fn byte_length<F: ScalarField>() -> usize {
    size_of::<F::BigInt>()
}

/// The scalars as little-endian integers, end to end.
pub fn to_bytes<F: ScalarField>(scalars: &[ConstantTime<F>]) -> Zeroizing<Vec<u8>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(scalars.len() * byte_length::<F>()));
    scalars.iter().for_each(|scalar| {
        bytes.extend_from_slice(bytemuck::cast_slice(scalar.to_integer().as_ref()))
    });
    bytes
}

/// A little-endian integer of any length, reduced.
pub fn reduce<F: ScalarField>(bytes: &[u8]) -> ConstantTime<F> {
    bytes.chunks(byte_length::<F>()).rfold(ConstantTime::ZERO, |high, bytes| {
        let mut low = F::BigInt::default();
        bytemuck::cast_slice_mut(low.as_mut())[..bytes.len()].copy_from_slice(bytes);
        high * F::radix() + ConstantTime::from_integer(&low)
    })
}

/// The polynomial with these coefficients, lowest first, at `point`.
pub fn horner<F: ScalarField>(
    coefficients: &[ConstantTime<F>],
    point: ConstantTime<F>,
) -> ConstantTime<F> {
    coefficients
        .iter()
        .rfold(ConstantTime::ZERO, |higher, coefficient| higher * point + coefficient)
}
