//! Long vectors of generators on disk. Whoever chose them could forge, so a file counts only if it
//! has the digest that is compiled in here. Any other is made again.

use std::ops::Range;
use std::path::Path;

use bytemuck::Zeroable;
use tacit_core::file::{read_from_cache, write_to_cache};
use tacit_kernels::{Kernels, Point, filled_vec};

use super::derivation::{self, SINGLES};
use crate::group::Group;

/// The first file holds this many of each vector, and each later file doubles that.
const FIRST_FILE: usize = 512;

/// The first half of each file's BLAKE3 hash, which is enough against a second preimage.
const DIGESTS: [(&str, &[u128]); 5] = [
    (
        "curve381",
        &[
            0x39f7243a302e8eaa7274c79787c9a9b4,
            0xa500dfc7d1538242efa6dd38bb0f1651,
            0xf7d02a935bb81d1fa90d0b3490982bf7,
        ],
    ),
    (
        "grumpkin",
        &[
            0x990b86bdd84462c12e5878708bd1ec15,
            0xc921a328f7435a72b9f76ead1685e9ec,
            0x8457419fbccc3482aa72fd71413bd828,
        ],
    ),
    (
        "ristretto255",
        &[
            0xff688fccd75d330b82031cfd740c9f87,
            0xe8e06c7f3ffbd1da810edd34aa63a11c,
            0x78ce3efc48e6a0e47876fa98ac650937,
            0x5055f000821d55372e6e9ef885eb718a,
            0x0c72da9f8471c74a879da4b25e02d474,
            0x21380db578de6f6cf2395e146a347fb4,
            0x72860800582c9b0b8c0605c5f13036a9,
            0x8fe9c1581b6137ec4e81ba6f06fb2e5b,
            0x4ce42059d550de7f9dae6ecae5314b30,
            0x9147c6c8d5e3f9b5cce1a50c9be7f096,
        ],
    ),
    (
        "secp256k1",
        &[
            0xc9a8c7f101fb4c9c69d5992e1c7343e5,
            0x322281fe4cccff81fd4f986dfe9eacbd,
            0x6814850c9e4d9652598ad1a6ed7f3673,
            0x91980d45de7421c86c6bc560c2ef92dc,
            0x4c3507292d922a45000dbce06684dfe8,
            0x0e79b923513a581825f572c7f7b1bc84,
            0x431243647320d72793a0e7b33254b043,
            0x90a9870cbe15d7c8ff135a9b739cf07b,
            0xa0c75351a9aa4fa46db895693c1ec150,
            0x35e8e3a1f762dca48e8d5b09dc090242,
        ],
    ),
    (
        "bn254",
        &[
            0xa3757b600d49b9290612960e0ff23e8e,
            0x1264174dbcf6816d42098a7bb8edce4c,
            0x88ad3b3ec34c8218ea6b3b1ee260cc4b,
            0xab3adda8210224c5463f8ebedd7d2f5f,
            0x4142c147731296f5970f8dc98e3ae340,
            0x06acf5c22ea0adc88adebec8316d4fb1,
            0x9c5167915a13dd16465e4f4518d6ca53,
            0x97250eb17370acb113f9cb8e7c1093f7,
            0x9eb20c5bc8e6b6d030cf72fc46b89a7c,
            0xf1781b1b03ceae47b62833511f5e373e,
        ],
    ),
];

/// One range takes less time than deriving its few generators, so the singles and this many have a file too.
const SHORT: usize = 64;
const SHORT_DIGEST: (&str, u128) = ("ristretto255", 0x2a20a6f9dc725517a815bb8f60efb78b);

/// The singles, and then G_0, H_0, G_1, … for vectors of `length`.
pub fn points<G: Group>(kernels: Kernels, length: usize) -> Vec<Point<G>> {
    points_from::<G>(tacit_core::file::cache_folder().as_deref(), kernels, length)
}

fn points_from<G: Group>(folder: Option<&Path>, kernels: Kernels, length: usize) -> Vec<Point<G>> {
    let derived =
        |length| with_vectors_from::<G>(folder, derivation::singles::<G>(kernels), kernels, length);
    let Some(folder) = folder.filter(|_| G::NAME == SHORT_DIGEST.0 && length <= SHORT) else {
        return derived(length);
    };
    let path = folder.join(format!("generators-1-{}-short", G::NAME));
    let mut points = vec![Point::<G>::zeroed(); SINGLES + 2 * SHORT];
    if read(&path, bytemuck::cast_slice_mut(&mut points), SHORT_DIGEST.1).is_none() {
        points = derived(SHORT);
        write_to_cache(&path, bytemuck::cast_slice(&points));
    }
    points.truncate(SINGLES + 2 * length);
    points
}

fn with_vectors_from<G: Group>(
    folder: Option<&Path>,
    singles: Vec<Point<G>>,
    kernels: Kernels,
    length: usize,
) -> Vec<Point<G>> {
    let digests =
        DIGESTS.iter().find(|(name, _)| *name == G::NAME).filter(|_| length > FIRST_FILE / 4);
    let files = folder.zip(digests).into_iter().flat_map(|(folder, (_, digests))| {
        let files = (0..).map(indices_of).zip(*digests);
        files.take_while(|(indices, _)| indices.start < length).map(move |(indices, digest)| {
            (folder.join(format!("generators-1-{}-{}", G::NAME, indices.end)), indices, *digest)
        })
    });
    let files = Vec::from_iter(files);
    let stored = files.last().map_or(0, |(_, indices, _)| indices.end);
    let mut points = filled_vec(SINGLES + 2 * stored.max(length), Point::<G>::zeroed());
    points[..SINGLES].copy_from_slice(&singles);
    let vectors = &mut points[SINGLES..];
    for (path, indices, digest) in files {
        let part = &mut vectors[2 * indices.start..2 * indices.end];
        if read(&path, bytemuck::cast_slice_mut(part), digest).is_none() {
            derivation::fill_vectors::<G>(kernels, indices.start, part);
            write_to_cache(&path, bytemuck::cast_slice(part));
        }
    }
    derivation::fill_vectors::<G>(kernels, stored, &mut vectors[2 * stored..]);
    points.truncate(SINGLES + 2 * length);
    points
}

fn indices_of(file: usize) -> Range<usize> {
    let end = FIRST_FILE << file;
    if file == 0 { 0..end } else { end / 2..end }
}

pub(super) fn digest_of(bytes: &[u8]) -> u128 {
    u128::from_be_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

pub(super) fn read(path: &Path, bytes: &mut [u8], digest: u128) -> Option<()> {
    read_from_cache(path, bytes).filter(|()| digest_of(bytes) == digest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::{Bn254, Curve381, Grumpkin, Ristretto, Secp256k1};

    fn check_digests(most_files: usize) {
        fn check<G: Group>(most_files: usize) {
            let (_, digests) = DIGESTS.iter().find(|(name, _)| *name == G::NAME).unwrap();
            for (file, &digest) in digests.iter().enumerate().take(most_files) {
                let mut points = vec![Point::<G>::zeroed(); 2 * indices_of(file).len()];
                derivation::fill_vectors::<G>(
                    Kernels::fastest(),
                    indices_of(file).start,
                    &mut points,
                );
                let found = digest_of(bytemuck::cast_slice(&points));
                assert_eq!(found, digest, "file {file} of {}", G::NAME);
            }
        }
        let checks = [
            check::<Ristretto>,
            check::<Secp256k1>,
            check::<Bn254>,
            check::<Grumpkin>,
            check::<Curve381>,
        ];
        checks.into_iter().for_each(|check| check(most_files));
    }

    #[test]
    fn the_first_digests_are_those_of_the_generators() {
        check_digests(3);
        let short = points_from::<Ristretto>(None, Kernels::fastest(), SHORT);
        assert_eq!(digest_of(bytemuck::cast_slice(&short)), SHORT_DIGEST.1);
    }

    #[test]
    #[ignore = "conformance: slow"]
    fn every_digest_is_that_of_the_generators() {
        check_digests(usize::MAX);
    }

    #[test]
    fn no_file_changes_the_generators() {
        let (folder, kernels) = (tempfile::tempdir().unwrap(), Kernels::fastest());
        for (length, name) in [(20, "short"), (600, "512")] {
            let load = |folder: &Path| points_from::<Ristretto>(Some(folder), kernels, length);
            let expected = points_from::<Ristretto>(None, kernels, length);
            assert!(load(folder.path()) == expected);

            let path = folder.path().join(format!("generators-1-ristretto255-{name}"));
            let stored = std::fs::read(&path).unwrap();
            let first_repeated = [&stored[..64], &stored[..64], &stored[128..]].concat();
            for damaged in [&first_repeated[..], &stored[..100], &[]] {
                std::fs::write(&path, damaged).unwrap();
                assert!(load(folder.path()) == expected && std::fs::read(&path).unwrap() == stored);
            }
            assert!(load(&path.join("not a folder")) == expected);
        }
    }
}
