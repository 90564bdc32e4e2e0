use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tacit_circuit::boolean::{Bit, Builder, Input};
use tacit_core::transcript::Transcript;
use tacit_kernels::Block;

use super::*;
use crate::consistency::ColumnHash;
use crate::verifier::replay;

#[test]
fn every_hash_proves_around_its_block_boundaries() {
    for (function, profile) in
        HashFunction::ALL.into_iter().flat_map(|f| Profile::ALL.map(|p| (f, p)))
    {
        let block = function.block_bytes();
        let lengths = match function {
            HashFunction::KeccakF => vec![200],
            _ => vec![0, 1, 55, 56, block - 1, block, block + 1, 2 * block, 5 * block + 57],
        };
        for length in lengths {
            let case = Case::hash(function, length, profile);
            assert_eq!(case.verify(&case.prove()), Ok(()), "{function:?} {length} {profile:?}");
        }
    }
}

#[test]
fn chains_prove_around_every_internal_boundary() {
    // Words, batches, tiles, windows and chunks, less the five input bits.
    for edge in [64, 128, 256, 512, 4096, 16_000, 16_128, 16_256, 16_384, 32_768] {
        for gates in [edge - 6, edge - 5, edge - 4, edge - 1, edge, edge + 1] {
            let case = Case::and_chain(gates, 31, Profile::Fast);
            assert_eq!(case.verify(&case.prove()), Ok(()), "{gates}");
        }
    }
}

#[test]
fn random_circuits_prove_their_outputs_and_no_others() {
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..60 {
        let (mut builder, mut pool, mut inputs) = (Builder::default(), vec![Bit::ZERO], Vec::new());
        for _ in 0..rng.random_range(0..4) {
            let input = Input { bits: rng.random_range(1..400), is_public: rng.random() };
            pool.extend(builder.input(input));
            inputs.push(Bits::from_bytes(&rng.random::<[u8; 50]>()).slice(0, input.bits));
        }
        let pick = |rng: &mut StdRng, pool: &[Bit]| {
            pool[rng.random_range(0..pool.len())].inverted_if(rng.random())
        };
        for _ in 0..rng.random_range(0..6000) {
            let (a, b) = (pick(&mut rng, &pool), pick(&mut rng, &pool));
            pool.push(if rng.random() { builder.and_bits(a, b) } else { builder.xor_bits(a, b) });
        }
        let outputs: Vec<_> =
            (0..rng.random_range(1..300)).map(|_| pick(&mut rng, &pool)).collect();
        builder.output(&outputs);

        let mut case = Case::circuit(builder.finish().unwrap(), &inputs, Profile::Fast);
        assert_eq!(case.verify(&case.prove()), Ok(()));
        case.public.xor_at(case.public.len() - 1 - rng.random_range(0..outputs.len()), 1, 1);
        assert_eq!(case.verify(&case.prove()), Err(Rejection::Challenge));
    }
}

#[test]
fn every_kernel_makes_the_same_proof_and_accepts_it() {
    for profile in Profile::ALL {
        for case in [
            Case::and_chain(700, 31, profile),
            Case::hash(HashFunction::Sha256, 55, profile),
            Case::hash(HashFunction::Keccak256, 20, profile),
        ] {
            let expected = case.prove();
            for kernels in Kernels::available() {
                let correlation = Correlation::new(
                    kernels,
                    &case.claim(),
                    b"a root of 16 b. an iv of 16 byte",
                    usize::MAX,
                );
                assert!(case.answer(correlation).open() == expected, "{}", kernels.name());
                assert_eq!(crate::verify(kernels, &case.claim(), &expected), Ok(()));
            }
        }
    }
}

#[test]
fn neither_threads_nor_the_memory_budget_change_a_proof() {
    for case in [
        Case::hash(HashFunction::Sha256, 400, Profile::Fast),
        Case::and_chain(70_000, 31, Profile::Fast),
    ] {
        let (expected, kernels) = (case.prove(), Kernels::fastest());
        let key = case.answer(case.correlation()).key;
        for (threads, budget) in [(1, 0), (3, 600_000), (16, usize::MAX)] {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let correlation = Correlation::new(
                    kernels,
                    &case.claim(),
                    b"a root of 16 b. an iv of 16 byte",
                    budget,
                );
                assert!(case.answer(correlation).open() == expected);
                assert_eq!(replay(kernels, &case.claim(), &expected, budget).unwrap().key, key);
            });
        }
    }
}

#[test]
fn the_column_hash_follows_its_definition() {
    let (kernels, mut rng) = (Kernels::fastest(), StdRng::seed_from_u64(2));
    for gates in [1, 16_100, 16_200, 16_300, 40_000] {
        let layout = Case::and_chain(gates, 0, Profile::Fast).claim().layout();
        let column: Vec<_> =
            (0..layout.column_blocks()).map(|_| Block::new(rng.random())).collect();
        let key: [u8; 88] = Transcript::new("t").challenge("consistency key");
        let [r0, r1, r2, r3, s] = [0, 1, 2, 3, 4].map(|i| Block::from_prefix(&key[16 * i..][..16]));
        let t = Block::from_prefix(&key[80..]).low();

        let (body, mask) = column.split_at(layout.hashed_blocks());
        let y0 = body.iter().fold(Block::ZERO, |sum, &block| kernels.mul(sum, s) ^ block);
        let halves = body.iter().flat_map(|block| [block.low(), block.high()]);
        let y1 = Block::from_halves(halves.fold(0, |sum, half| kernels.mul_64(sum, t) ^ half), 0);
        let expected = [
            kernels.mul(r0, y0) ^ kernels.mul(r1, y1) ^ mask[0],
            kernels.mul(r2, y0) ^ kernels.mul(r3, y1) ^ mask[1],
        ];

        let hash = ColumnHash::draw(&mut Transcript::new("t"), kernels, layout).of_column(&column);
        assert_eq!(hash, bytemuck::bytes_of(&expected)[..18]);
    }
}

#[test]
fn each_seed_has_its_own_leaf_and_delta_has_128_bits() {
    for (profile, leaves, grinding) in [(Profile::Fast, 3072, 8), (Profile::Small, 22_528, 7)] {
        let seeds = profile
            .repetitions()
            .flat_map(|r| (0..1 << r.depth).map(move |seed| profile.leaf(r.index, seed)));
        let mut seeds: Vec<_> = seeds.collect();
        seeds.sort_unstable();
        assert_eq!(seeds, (0..leaves).collect::<Vec<_>>());
        assert_eq!(profile.index_bits() + grinding, 128);
    }
}

/// Stored proofs verify only while rows, constraints and the transcript stay as they are.
#[test]
fn proofs_on_fixed_randomness_never_change() {
    let mut hasher = blake3::Hasher::new();
    for profile in Profile::ALL {
        hasher.update(&Case::and_chain(700, 31, profile).prove());
        for function in HashFunction::ALL {
            let block = function.block_bytes();
            let lengths = if function == HashFunction::KeccakF {
                vec![200]
            } else {
                vec![0, 5, block, 4 * block + 57]
            };
            for length in lengths {
                hasher.update(&Case::hash(function, length, profile).prove());
            }
        }
    }
    assert_eq!(
        hasher.finalize().to_hex().as_str(),
        "7bc89112e779484fceaea49f0597b3b5379d4b02a490eb97b07d462f256dce1d"
    );
}

#[test]
fn a_relation_over_the_limit_is_refused_whatever_the_memory() {
    let hash = HashRelation::new(Framing::new(HashFunction::Sha256, 1 << 22), Degree::Quadratic);
    let refusal = Relation::Hash(&hash).check_size(Profile::Fast).unwrap_err();
    assert!(refusal.to_string().contains("and the limit is 1073741824"), "{refusal}");
}
