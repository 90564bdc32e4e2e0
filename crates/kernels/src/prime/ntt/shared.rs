//! Several transforms, of which the [helpers](crate::helpers) take some.

use ark_ff::PrimeField;
use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::Domain;
use crate::{KernelField, Kernels, SecretBuffer, helpers};

/// A smaller transform does not pay for its messages.
const SMALLEST: usize = 1 << 11;
/// An answer is copied several times on its way, so a job gives no more than this, or else one codeword.
const VALUES_PER_JOB: usize = 1 << 17;

/// The size of the team, if transforms of this size are worth sharing.
#[inline(always)]
pub fn team_for(size: usize) -> Option<usize> {
    helpers::team_size().filter(|_| size >= SMALLEST)
}

fn to_raw<F: KernelField>(columns: &[&[F]]) -> SecretBuffer<F::Raw> {
    let mut raw = SecretBuffer::zeroed(columns.iter().map(|column| column.len()).sum());
    raw.iter_mut()
        .zip(columns.iter().copied().flatten())
        .for_each(|(raw, value)| *raw = value.to_raw());
    raw
}

fn from_raw<F: KernelField>(bytes: &[u8]) -> SecretBuffer<F> {
    let raw = cast_slice::<_, F::Raw>(bytes);
    let mut values = SecretBuffer::filled(raw.len(), F::ZERO);
    values.iter_mut().zip(raw).for_each(|(value, raw)| *value = F::from_reduced(raw));
    values
}

fn domain<F: KernelField + PrimeField>(size: usize) -> Domain<F> {
    Domain::new(Kernels::fastest(), size).expect("the sender has one of this size")
}

/// [`Domain::encode`], for as many columns as there are members of the `team`, or more.
pub fn encode<F: KernelField + PrimeField>(
    team: usize,
    columns: &[&[F]],
    length: usize,
) -> SecretBuffer<F::Raw> {
    let task: helpers::Task = |job| {
        let [height, length] = pod_read_unaligned::<[usize; 2]>(job[1]);
        let values = from_raw::<F>(job[0]);
        helpers::result(&domain::<F>(length).encode(&Vec::from_iter(values.chunks(height)), length))
    };
    let shape = [columns[0].len(), length];
    let each = (VALUES_PER_JOB / length).clamp(1, columns.len().div_ceil(team));
    let raw = to_raw(columns);
    let jobs = raw.chunks(each * shape[0]).map(|part| vec![cast_slice(part), bytes_of(&shape)]);
    let mut codewords = SecretBuffer::<F::Raw>::zeroed(columns.len() * length);
    helpers::share(task, &Vec::from_iter(jobs), &mut |part, encoded| {
        cast_slice_mut(&mut codewords[part * each * length..])[..encoded.len()]
            .copy_from_slice(encoded)
    });
    codewords
}

/// The values of each of the three polynomials on the odd coset, as the packing has them.
pub fn odd_cosets<F: KernelField + PrimeField>(
    size: usize,
    sides: [&[F]; 3],
    accept: &mut dyn FnMut(usize, &[u8]),
) {
    let task: helpers::Task =
        |job| domain::<F>(pod_read_unaligned(job[1])).packed_odd_coset(&from_raw::<F>(job[0]));
    let raw = sides.map(|side| to_raw(&[side]));
    helpers::share(task, &raw.each_ref().map(|raw| vec![cast_slice(raw), bytes_of(&size)]), accept);
}
