//! The kernels' sums, for each group. They are large, so they are compiled here once and not again in
//! every crate that is generic over the group.

use ark_ec::short_weierstrass::Projective;
use tacit_kernels::{Curve, Integer, Kernels, MsmTable, Point};

use super::{Bn254, Curve381, Grumpkin, Ristretto, Secp256k1};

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
    fn table(kernels: Kernels, points: &[Point<Self>]) -> MsmTable<Self>;
    fn table_sums_vartime(
        table: &MsmTable<Self>,
        lists: &[&[Integer<Self>]],
    ) -> Vec<Projective<Self>>;
}

macro_rules! sums {
    ($($group:ty),*) => {$(
        impl Sums for $group {
            #[inline(never)]
            fn sum_vartime(kernels: Kernels, points: &[Point<Self>], scalars: &[Integer<Self>]) -> Projective<Self> {
                kernels.sum_vartime(points, scalars)
            }

            #[inline(never)]
            fn short_sums_vartime(kernels: Kernels, sums: usize, terms: usize, term: Terms<'_, '_, Self>) -> Vec<Point<Self>> {
                kernels.short_sums_vartime::<Self>(sums, terms, term)
            }

            #[inline(never)]
            fn table(kernels: Kernels, points: &[Point<Self>]) -> MsmTable<Self> {
                MsmTable::new(kernels, points)
            }

            #[inline(never)]
            fn table_sums_vartime(table: &MsmTable<Self>, lists: &[&[Integer<Self>]]) -> Vec<Projective<Self>> {
                table.sums_vartime(lists)
            }
        }
    )*};
}
sums!(Ristretto, Secp256k1, Bn254, Grumpkin, Curve381);
