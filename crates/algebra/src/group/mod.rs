//! Groups of prime order, each on a short Weierstrass curve that the kernels can add on.

mod curve381;
mod ristretto;
mod sums;
mod weierstrass;

use ark_ec::CurveConfig;
use ark_ec::short_weierstrass::Projective;
use ark_ff::{PrimeField, Zero};
pub use curve381::Curve381;
pub use ristretto::Ristretto;
use tacit_kernels::{
    ConstantTime, Curve, Integer, KernelField, Kernels, MsmTable, Point, filled_vec, tasks,
};

/// secp256k1.
pub type Secp256k1 = ark_secp256k1::Config;
/// BN254's G1, whose scalars are those of circom's circuits.
pub type Bn254 = ark_bn254::g1::Config;
/// The curve whose scalars are BN254's coordinates.
pub type Grumpkin = ark_grumpkin::GrumpkinConfig;

/// The field of a group's scalars.
pub trait ScalarField: KernelField + PrimeField {}

impl<F: KernelField + PrimeField> ScalarField for F {}

/// A scalar of the group `G`.
pub type Scalar<G> = ConstantTime<<G as CurveConfig>::ScalarField>;

/// A term, given its sum and its place there.
pub type Terms<'a, 'b, C> = &'b (dyn Fn(usize, usize) -> (&'a Point<C>, Integer<C>) + Sync);

/// Each is the kernel of the same name.
#[allow(missing_docs, reason = "the kernels describe them")]
pub trait Sums: Curve {
    fn sum_vartime(
        kernels: Kernels,
        points: &[Point<Self>],
        scalars: &[Integer<Self>],
    ) -> Projective<Self>;
    fn short_sums_vartime(
        kernels: Kernels,
        sums: usize,
        terms: usize,
        term: Terms<'_, '_, Self>,
    ) -> Vec<Point<Self>>;
    fn like_sums_vartime(
        kernels: Kernels,
        sums: usize,
        terms: usize,
        term: Terms<'_, '_, Self>,
    ) -> Vec<Point<Self>>;
    fn table(kernels: Kernels, points: &[Point<Self>]) -> MsmTable<Self>;
    fn table_sums_vartime(
        table: &MsmTable<Self>,
        lists: &[&[Integer<Self>]],
    ) -> Vec<Projective<Self>>;
}

/// A group with one encoding for each element.
pub trait Group: Curve<ScalarField: ScalarField, BaseField: PrimeField> + Sums {
    /// Its name in transcripts and in the cache.
    const NAME: &'static str;
    /// The length of an encoding.
    const POINT_BYTES: usize;
    /// The order of a scalar's bytes in a proof.
    const HAS_BIG_ENDIAN_SCALARS: bool = false;
    /// For each table of its generators that is kept on disk: the length of the vectors, the bits of a
    /// window, and the file's digest.
    const STORED_TABLES: &'static [(usize, usize, u128)] = &[];

    /// The encodings, end to end.
    fn encode(kernels: Kernels, points: &[Point<Self>]) -> Vec<u8>;

    /// For each `POINT_BYTES` bytes, the element that they encode.
    fn decode_each(kernels: Kernels, bytes: &[u8]) -> Vec<Option<Point<Self>>>;

    /// Fixes the bits of random bytes that no encoding could have.
    fn shape_candidate(bytes: &mut [u8]);

    /// The bases of a value and of its blinding in commitments that others make, if there are such.
    fn standard_bases(_: Kernels) -> Option<[Point<Self>; 2]> {
        None
    }

    /// Whether `point` stands for the neutral element.
    fn is_identity(point: &Projective<Self>) -> bool {
        point.is_zero()
    }

    /// All the elements, or the place of the first encoding that is none.
    fn decode(kernels: Kernels, bytes: &[u8]) -> Result<Vec<Point<Self>>, usize> {
        let count = bytes.len().div_ceil(Self::POINT_BYTES);
        let mut points = filled_vec(count, bytemuck::Zeroable::zeroed());
        let parts = points.chunks_mut(POINTS_PER_TASK);
        let parts = parts.zip(bytes.chunks(POINTS_PER_TASK * Self::POINT_BYTES)).enumerate();
        let decoded = tasks::map(parts, |(part, (points, bytes))| {
            let places = (part * POINTS_PER_TASK..).zip(points);
            places
                .zip(Self::decode_each(kernels, bytes))
                .try_for_each(|((place, to), point)| point.map(|point| *to = point).ok_or(place))
        });
        decoded.into_iter().collect::<Result<(), _>>().and(Ok(points))
    }
}

/// The points that one task encodes or decodes.
const POINTS_PER_TASK: usize = 256;
