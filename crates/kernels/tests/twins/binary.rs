//! Every instruction set of this processor, the portable one included, against definitions
//! that work a bit at a time or call another library.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tacit_kernels::{Block, Kernels, SecretBuffer, TILE_ROWS, TaggedBits};

/// Random blocks, mixed with the dense and sparse values that provoke carries.
fn blocks(rng: &mut StdRng, count: usize) -> Vec<Block> {
    let mut draw = || match rng.random_range(0..8) {
        0 => u128::MAX,
        1 => 1 << rng.random_range(0..128),
        2 => u128::MAX << rng.random_range(0..128),
        _ => rng.random(),
    };
    (0..count).map(|_| Block::new(draw())).collect()
}

fn on_every_backend(test: impl Fn(Kernels, &mut StdRng)) {
    for kernels in Kernels::available() {
        println!("kernels: {}", kernels.name());
        test(kernels, &mut StdRng::seed_from_u64(1));
    }
}

fn shift_and_add(mut a: u128, b: u128, bits: u32, overflow: u128) -> u128 {
    let mut product = 0;
    for place in 0..bits {
        product ^= a * (b >> place & 1);
        a = (a << 1 & u128::MAX >> (128 - bits)) ^ (overflow * (a >> (bits - 1)));
    }
    product
}

fn mul(a: Block, b: Block) -> Block {
    Block::new(shift_and_add(a.bits(), b.bits(), 128, 0x87))
}

fn aes(key: Block, input: Block) -> Block {
    let mut block = input.to_bytes().into();
    aes::Aes128::new(&key.to_bytes().into()).encrypt_block(&mut block);
    Block::from_bytes(block.into())
}

/// The other tests run what is available, so they would pass if detection lost a kernel. Linux knows better.
#[test]
#[cfg(target_os = "linux")]
fn every_kernel_that_the_processor_has_is_tested() {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap();
    let has =
        |flags: &str| flags.split(' ').all(|flag| info.split_whitespace().any(|word| word == flag));
    let needs = [
        ("aesni", "aes pclmulqdq sse4_1"),
        ("avx2", "aes pclmulqdq avx2"),
        ("avx512", "aes pclmulqdq vaes vpclmulqdq avx512f avx512bw avx512vl avx512ifma"),
    ];
    let x86 = needs.into_iter().filter(|(_, flags)| cfg!(target_arch = "x86_64") && has(flags));
    let other = std::env::var("TACIT_EXPECT_KERNELS").ok();
    let available = Vec::from_iter(Kernels::available().into_iter().map(Kernels::name));
    for name in ["portable"].into_iter().chain(x86.map(|(name, _)| name)).chain(other.as_deref()) {
        assert!(available.contains(&name), "{name} is not among {available:?}");
    }
    assert_eq!(Kernels::fastest().name(), available[available.len() - 1]);
}

#[test]
fn products_and_inverses() {
    on_every_backend(|kernels, rng| {
        let (a, b) = (blocks(rng, 200), blocks(rng, 200));
        let (mut products, mut scaled) = (a.clone(), a.clone());
        kernels.mul_each(&mut products, &a, &b);
        kernels.scale(&mut scaled, b[0]);
        for i in 0..200 {
            assert_eq!(kernels.mul(a[i], b[i]), mul(a[i], b[i]));
            assert_eq!(products[i], mul(a[i], b[i]));
            assert_eq!(scaled[i], mul(a[i], b[0]));
            assert_eq!(mul(kernels.invert(a[i]), a[i]), Block::ONE);
        }
    });
}

#[test]
fn dot_products_of_every_short_length() {
    on_every_backend(|kernels, rng| {
        for length in 0..70 {
            let (a, b) = (blocks(rng, length), blocks(rng, length));
            let (mut wide, mut narrow) = (Block::ZERO, 0);
            for (&a, &b) in a.iter().zip(&b) {
                wide ^= mul(a, b);
                narrow ^= shift_and_add(a.low().into(), b.low().into(), 64, 0x1b);
                narrow ^= shift_and_add(a.high().into(), b.high().into(), 64, 0x1b);
            }
            assert_eq!(kernels.dot(&a, &b), wide);
            assert_eq!(u128::from(kernels.dot_64(&a, &b)), narrow);
        }
    });
}

#[test]
fn polynomial_products_of_every_small_degree() {
    on_every_backend(|kernels, rng| {
        for (width, a_degree, b_degree) in (0..81).map(|n| ([4, 32, 64][n % 7 % 3], n / 9, n % 9)) {
            let (a_tags, b_tags) = (blocks(rng, a_degree * width), blocks(rng, b_degree * width));
            let a = TaggedBits { bits: rng.random(), tags: &a_tags };
            let b = TaggedBits { bits: rng.random(), tags: &b_tags };
            let mut out = blocks(rng, (a_degree + b_degree) * width);
            kernels.mul_tagged(&mut out, a, b, width);

            let point = Block::new(rng.random());
            for lane in 0..width {
                let at_point = |TaggedBits { bits, tags }| {
                    let planes = tags.chunks(width).rev();
                    planes.fold(Block::ZERO, |sum, plane| mul(sum ^ plane[lane], point))
                        ^ Block::from_halves(bits >> lane & 1, 0)
                };
                let product = TaggedBits { bits: a.bits & b.bits, tags: &out };
                assert_eq!(at_point(product), mul(at_point(a), at_point(b)));
            }
        }
    });
}

#[test]
fn sums_of_planes() {
    on_every_backend(|kernels, rng| {
        for length in (0..=64).step_by(4) {
            let [a, b, c] = [(); 3].map(|()| blocks(rng, length));
            let (mut out, bits) = (blocks(rng, length), rng.random());
            kernels.xor(&mut out, &a, &b);
            kernels.xor_assign(&mut out, &c);
            kernels.xor_bits(&mut out, bits, Block::new(5 << 62));
            for i in 0..length {
                assert_eq!(
                    out[i],
                    a[i] ^ b[i] ^ c[i] ^ Block::new(u128::from(bits >> i & 1) * (5 << 62))
                );
            }
        }
    });
}

#[test]
fn tree_levels_of_every_length_around_a_batch() {
    on_every_backend(|kernels, rng| {
        for length in (0..10).chain(60..70).chain([129]) {
            let (parents, iv) = (blocks(rng, length), Block::new(rng.random()));
            let mut children = blocks(rng, 2 * length);
            kernels.expand_nodes(&mut children, &parents, 253, iv);
            for (n, &child) in (0..).zip(&children) {
                assert_eq!(
                    child,
                    aes(parents[n as usize / 2], iv ^ Block::from_halves(n % 2, 253 + n / 2))
                );
            }
        }
    });
}

#[test]
fn folded_streams_of_every_length_around_a_span() {
    on_every_backend(|kernels, rng| {
        for (depth, length) in (1..18).map(|n| ([2, 5, 6, 7, 8][n % 5], 4 * n)) {
            let (seeds, base) = (blocks(rng, 1 << depth), Block::new(rng.random()));
            let stride = length + 4;
            let (mut sum, mut columns) = (blocks(rng, length), blocks(rng, depth * stride));
            kernels.fold_streams(&mut sum, &mut columns, stride, &seeds, base, 250);
            for n in 0..length {
                let counter = base ^ Block::from_halves(250 + n as u64, 0);
                let stream: Vec<_> = seeds.iter().map(|&seed| aes(seed, counter)).collect();
                let total = |required: usize| {
                    let chosen = (0..seeds.len()).filter(|index| index & required == required);
                    chosen.fold(Block::ZERO, |sum, index| sum ^ stream[index])
                };
                assert_eq!(sum[n], total(0));
                for t in 0..depth {
                    assert_eq!(columns[t * stride + n], total(1 << t));
                }
            }
        }
    });
}

#[test]
fn transposes() {
    on_every_backend(|kernels, rng| {
        for stride in [4, 5, 12] {
            let columns = blocks(rng, 128 * stride);
            let mut rows = [Block::ONE; TILE_ROWS];
            kernels.transpose(&mut rows, &columns, stride);
            for (r, c) in (0..128 * TILE_ROWS).map(|n| (n / 128, n % 128)) {
                assert_eq!(
                    rows[r].bits() >> c & 1,
                    columns[c * stride + r / 128].bits() >> (r % 128) & 1
                );
            }
        }
    });
}

#[test]
fn seed_hashes_are_keyed_blake3() {
    on_every_backend(|kernels, rng| {
        for (length, first) in [(16, 0), (48, 65_530), (32, u32::MAX - 31)] {
            let (seeds, key) = (blocks(rng, length), rng.random());
            let mut out = vec![[Block::ZERO; 3]; length];
            kernels.hash_seeds(&mut out, &seeds, &key, first);
            for i in 0..length {
                let mut expected = [0; 48];
                let mut hasher = blake3::Hasher::new_keyed(&key);
                hasher.update(&seeds[i].to_bytes()).update(&(first + i as u32).to_le_bytes());
                hasher.finalize_xof().fill(&mut expected);
                assert_eq!(bytemuck::bytes_of(&out[i]), expected);
            }
        }
    });
}

#[test]
fn row_hashes_are_keyed_blake3() {
    on_every_backend(|kernels, rng| {
        for (rows, count, stride) in
            [(0, 1, 1), (1, 2, 2), (15, 1, 1), (16, 8, 1), (35, 23, 3), (5, 32, 1)]
        {
            let entries = |_| Vec::from_iter((0..rows * stride).map(|_| rng.random::<[u8; 32]>()));
            let columns = Vec::from_iter((0..count).map(entries));
            let (mut out, key) = (vec![[0; 32]; rows], rng.random());
            kernels.hash_rows(
                &mut out,
                &Vec::from_iter(columns.iter().map(Vec::as_slice)),
                stride,
                &key,
            );
            for (row, digest) in out.iter().enumerate() {
                let bytes = Vec::from_iter(columns.iter().flat_map(|column| column[row * stride]));
                assert_eq!(digest, blake3::keyed_hash(&key, &bytes).as_bytes());
            }
        }
    });
}

#[test]
fn buffers_start_zeroed_and_aligned() {
    for length in [0, 1, 5, 1 << 17, (1 << 20) + 1] {
        let mut buffer = SecretBuffer::<Block>::zeroed(length);
        assert_eq!((buffer.len(), buffer.as_ptr().addr() % 64), (length, 0));
        assert!(buffer.iter().all(|&block| block == Block::ZERO));
        buffer.fill(Block::ONE);
        tacit_kernels::wipe(&mut buffer);
        assert!(buffer.iter().all(|&block| block == Block::ZERO));
    }
}
