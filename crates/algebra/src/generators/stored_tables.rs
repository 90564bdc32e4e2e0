//! Tables of a group's first generators on disk. Making one takes about as long as the range proof
//! that uses it. Like the generators, a file counts only if it has the digest that is compiled in.

use std::path::Path;

use tacit_kernels::{Kernels, MsmTable, Point, SecretBuffer};

use super::cache;
use super::derivation::SINGLES;
use crate::group::Group;

/// A table for vectors up to this long takes less to make than to read.
const LONGEST_MADE: usize = 16;

/// A table that starts with `points`, if they are the generators of a length that is stored.
pub fn table<G: Group>(
    folder: &Path,
    kernels: Kernels,
    points: &[Point<G>],
) -> Option<MsmTable<G>> {
    let wanted = Some((points.len() - SINGLES) / 2).filter(|&length| length > LONGEST_MADE)?;
    let (length, width, digest) =
        G::STORED_TABLES.iter().copied().find(|&(length, ..)| length >= wanted)?;
    let path = folder.join(format!("table-1-{}-{length}", G::NAME));
    let windows = MsmTable::<G>::windows(width);
    let mut multiples = SecretBuffer::zeroed((SINGLES + 2 * length) * windows);
    if cache::read(&path, bytemuck::cast_slice_mut(&mut multiples), digest).is_none() {
        multiples = make::<G>(kernels, length, width);
        tacit_core::file::write_to_cache(&path, bytemuck::cast_slice(&multiples));
    }
    let is_theirs = multiples.iter().step_by(windows).take(points.len()).eq(points);
    is_theirs.then(|| MsmTable::from_multiples(kernels, multiples, width))
}

fn make<G: Group>(kernels: Kernels, length: usize, width: usize) -> SecretBuffer<Point<G>> {
    let points = cache::points::<G>(kernels, length);
    MsmTable::<G>::with_width(kernels, &points, width).into_multiples()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generators::Generators;
    use crate::group::{Ristretto, Sums};

    #[test]
    fn the_digests_are_those_of_the_tables_on_every_kernel() {
        for kernels in Kernels::available() {
            for &(length, width, digest) in Ristretto::STORED_TABLES {
                let table = make::<Ristretto>(kernels, length, width);
                assert_eq!(cache::digest_of(bytemuck::cast_slice(&table)), digest, "{kernels:?}");
            }
        }
    }

    #[test]
    fn no_file_changes_a_sum() {
        let (folder, kernels) = (tempfile::tempdir().unwrap(), Kernels::fastest());
        let generators = Generators::<Ristretto>::get(kernels, 40);
        let scalars = Vec::from_iter((0..84).map(|index| ark_ff::BigInt([index * 0x9e37_79b9; 4])));
        let expected = Ristretto::sum_vartime(kernels, &generators.points, &scalars);
        let sum = |folder: &Path| {
            let table = table::<Ristretto>(folder, kernels, &generators.points).unwrap();
            Ristretto::table_sums_vartime(&table, &[&scalars])[0]
        };
        assert_eq!([sum(folder.path()), sum(folder.path())], [expected; 2]);

        let path = folder.path().join("table-1-ristretto255-64");
        let stored = std::fs::read(&path).unwrap();
        let second_as_first = [&stored[..64], &stored[..64], &stored[128..]].concat();
        for damaged in [&second_as_first[..], &stored[..100]] {
            std::fs::write(&path, damaged).unwrap();
            assert!(sum(folder.path()) == expected && std::fs::read(&path).unwrap() == stored);
        }
        assert_eq!(sum(&path.join("not a folder")), expected);
        assert!(
            table::<Ristretto>(folder.path(), kernels, &generators.with_identity_at(3).points)
                .is_none()
        );
    }
}
