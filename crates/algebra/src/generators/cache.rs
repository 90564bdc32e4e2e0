//! Long vectors of generators on disk. Whoever chose them could forge, so a file counts only if it
//! has the digest that is compiled in here. Any other is made again.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Zeroable;
use tacit_kernels::{Kernels, Point};

use super::derivation;
use crate::group::Group;

/// The first file holds this many of each vector, and each later file doubles that.
const FIRST_FILE: usize = 512;
const FILES: usize = 10;

/// The first half of each file's BLAKE3 hash, which is enough against a second preimage.
const DIGESTS: [(&str, [u128; FILES]); 3] =
    [("ristretto255", [0; 10]), ("secp256k1", [0; 10]), ("bn254", [0; 10])];

/// G_0, H_0, G_1, … for vectors of `length`.
pub fn vectors<G: Group>(kernels: Kernels, length: usize) -> Vec<Point<G>> {
    let chosen =
        std::env::var_os("TACIT_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    vectors_in::<G>(
        chosen.or_else(|| Some(dirs::cache_dir()?.join("tacit"))).as_deref(),
        kernels,
        length,
    )
}

fn vectors_in<G: Group>(folder: Option<&Path>, kernels: Kernels, length: usize) -> Vec<Point<G>> {
    let mut points = Vec::new();
    let digests =
        DIGESTS.iter().find(|(name, _)| *name == G::NAME).filter(|_| length > FIRST_FILE / 4);
    if let Some((folder, (_, digests))) = folder.zip(digests) {
        for (indices, &digest) in (0..FILES)
            .map(indices_of)
            .zip(digests)
            .take_while(|(indices, _)| indices.start < length)
        {
            let path = folder.join(format!("generators-1-{}-{}", G::NAME, indices.end));
            points.extend(read::<G>(&path, 2 * indices.len(), digest).unwrap_or_else(|| {
                let made = derivation::vectors::<G>(kernels, indices);
                // Without a cache, the next run only takes longer.
                write(folder, &path, bytemuck::cast_slice(&made)).ok();
                made
            }));
        }
    }
    points.truncate(2 * length);
    points.extend(derivation::vectors::<G>(kernels, points.len() / 2..length));
    points
}

fn indices_of(file: usize) -> Range<usize> {
    let end = FIRST_FILE << file;
    if file == 0 { 0..end } else { end / 2..end }
}

fn digest_of(bytes: &[u8]) -> u128 {
    u128::from_be_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

fn read<G: Group>(path: &Path, count: usize, digest: u128) -> Option<Vec<Point<G>>> {
    // Opening a pipe would wait for ever.
    let (mut file, mut points) =
        (path.is_file().then(|| File::open(path))?.ok()?, vec![Point::<G>::zeroed(); count]);
    file.read_exact(bytemuck::cast_slice_mut(&mut points)).ok()?;
    (digest_of(bytemuck::cast_slice(&points)) == digest).then_some(points)
}

fn write(folder: &Path, path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::{Bn254, Ristretto, Secp256k1};

    fn check_digests(files: usize) {
        fn digests<G: Group>(files: usize) -> (&'static str, Vec<u128>) {
            let digest = |file| {
                digest_of(bytemuck::cast_slice(&derivation::vectors::<G>(
                    Kernels::fastest(),
                    indices_of(file),
                )))
            };
            (G::NAME, (0..files).map(digest).collect())
        }
        let found =
            [digests::<Ristretto>(files), digests::<Secp256k1>(files), digests::<Bn254>(files)];
        assert!(
            found == DIGESTS.map(|(name, digests)| (name, digests[..files].to_vec())),
            "{found:#034x?}"
        );
    }

    #[test]
    fn the_first_digests_are_those_of_the_generators() {
        check_digests(3);
    }

    #[test]
    #[ignore = "conformance: slow"]
    fn every_digest_is_that_of_the_generators() {
        check_digests(FILES);
    }

    #[test]
    fn no_file_changes_the_generators() {
        let (folder, kernels) = (tempfile::tempdir().unwrap(), Kernels::fastest());
        let load = |folder: &Path| vectors_in::<Ristretto>(Some(folder), kernels, 600);
        let expected = vectors_in::<Ristretto>(None, kernels, 600);
        assert!(load(folder.path()) == expected);

        let path = folder.path().join("generators-1-ristretto255-512");
        let stored = std::fs::read(&path).unwrap();
        let first_repeated = [&stored[..64], &stored[..64], &stored[128..]].concat();
        for damaged in [&first_repeated[..], &stored[..100], &[]] {
            std::fs::write(&path, damaged).unwrap();
            assert!(load(folder.path()) == expected && std::fs::read(&path).unwrap() == stored);
        }
        assert!(load(&path.join("not a folder")) == expected);
    }
}
