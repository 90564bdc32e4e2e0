//! The kernels' sums, for each group. They are large, so they are compiled here once and not again in
//! every crate that is generic over the group.

use ark_ec::short_weierstrass::Projective;
use tacit_kernels::{Integer, Kernels, MsmTable, Point};

use super::{Bn254, Curve381, Grumpkin, Ristretto, Secp256k1, Sums, Terms};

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
            fn like_sums_vartime(kernels: Kernels, sums: usize, terms: usize, term: Terms<'_, '_, Self>) -> Vec<Point<Self>> {
                kernels.like_sums_vartime::<Self>(sums, terms, term, &|rest| {
                    Self::short_sums_vartime(kernels, rest.len(), terms, &|sum, index| term(rest.start + sum, index))
                })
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
