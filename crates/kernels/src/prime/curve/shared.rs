//! Long sums, cut into parts for the [helpers](crate::helpers).

use ark_ec::short_weierstrass::Projective;
use bytemuck::{cast_slice, pod_read_unaligned};

use super::msm::split;
use super::{Curve, Integer, Point, normalize, to_affine};
use crate::{Kernels, SecretBuffer, helpers};

/// Fewer terms than this for each helper do not pay for a message.
const FEWEST_TERMS: usize = 256;

/// How many parts so many terms are worth, if more than one.
#[inline(always)]
pub fn parts_for(terms: usize) -> Option<usize> {
    helpers::team_size().map(|size| size.min(terms / FEWEST_TERMS)).filter(|&parts| parts > 1)
}

fn to_words<C: Curve>(count: usize, scalar: impl Fn(usize) -> Integer<C>) -> SecretBuffer<u64> {
    let limbs = size_of::<Integer<C>>() / 8;
    let mut words = SecretBuffer::zeroed(count * limbs);
    for (place, words) in words.chunks_mut(limbs).enumerate() {
        words.copy_from_slice(scalar(place).as_ref());
    }
    words
}

fn from_words<C: Curve>(bytes: &[u8]) -> SecretBuffer<Integer<C>> {
    let size = size_of::<Integer<C>>();
    let mut scalars = SecretBuffer::filled(bytes.len() / size, Integer::<C>::default());
    for (scalar, bytes) in scalars.iter_mut().zip(bytes.chunks(size)) {
        scalar.as_mut().copy_from_slice(cast_slice(bytes));
    }
    scalars
}

/// One job for each part of `rows`, each of `terms` terms.
fn jobs<'a, C: Curve>(
    parts: usize,
    terms: &'a usize,
    points: &'a [Point<C>],
    words: &'a [u64],
) -> Vec<Vec<&'a [u8]>> {
    let limbs = words.len() / points.len();
    let job = |rows: std::ops::Range<usize>| {
        let (start, end) = (rows.start * terms, rows.end * terms);
        let scalars = cast_slice(&words[start * limbs..end * limbs]);
        vec![cast_slice(&points[start..end]), scalars, bytemuck::bytes_of(terms)]
    };
    split(points.len() / terms, parts).into_iter().map(job).collect()
}

pub fn msm<C: Curve>(parts: usize, points: &[Point<C>], scalars: &[Integer<C>]) -> Projective<C> {
    let task: helpers::Task = |job| {
        let sum = Kernels::fastest().msm_vartime::<C>(cast_slice(job[0]), &from_words::<C>(job[1]));
        helpers::result(&normalize(&[sum]))
    };
    let (words, mut total) =
        (to_words::<C>(scalars.len(), |place| scalars[place]), Projective::default());
    helpers::share(task, &jobs::<C>(parts, &1, points, &words), &mut |_, sum| {
        total += to_affine::<C>(&pod_read_unaligned(sum)).expect("it has been reduced")
    });
    total
}

pub fn like_sums<'a, C: Curve>(
    parts: usize,
    [sums, terms]: [usize; 2],
    term: &dyn Fn(usize, usize) -> (&'a Point<C>, Integer<C>),
) -> Vec<Point<C>> {
    let task: helpers::Task = |job| {
        let (points, scalars) = (cast_slice::<_, Point<C>>(job[0]), from_words::<C>(job[1]));
        let (kernels, terms) = (Kernels::fastest(), pod_read_unaligned::<usize>(job[2]));
        let term =
            |sum: usize, index: usize| (&points[sum * terms + index], scalars[sum * terms + index]);
        helpers::result(&kernels.like_sums_vartime::<C>(
            points.len() / terms,
            terms,
            &term,
            &|rest| {
                kernels.short_sums_vartime::<C>(rest.len(), terms, |sum, index| {
                    term(rest.start + sum, index)
                })
            },
        ))
    };
    let at = |place: usize| term(place / terms, place % terms);
    let points = Vec::from_iter((0..sums * terms).map(|place| *at(place).0));
    let words = to_words::<C>(points.len(), |place| at(place).1);
    let mut results = vec![Vec::new(); parts];
    helpers::share(task, &jobs::<C>(parts, &terms, &points, &words), &mut |part, sums| {
        results[part] = cast_slice(sums).to_vec()
    });
    results.concat()
}
