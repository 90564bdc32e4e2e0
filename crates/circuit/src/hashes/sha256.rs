//! The SHA-256 compression function, in the names of FIPS 180-4.

use crate::words::Words;

/// The first 32 bits of the fractions of the square roots of the first 8 primes.
pub const IV: [u64; 8] = root_fractions(2);
/// The first 32 bits of the fractions of the cube roots of the first 64 primes.
const K: [u64; 64] = root_fractions(3);

const fn root_fractions<const N: usize>(degree: u32) -> [u64; N] {
    let (mut fractions, mut found, mut candidate) = ([0; N], 0, 2u128);
    while found < N {
        let mut divisor = 2;
        while candidate % divisor != 0 {
            divisor += 1;
        }
        if divisor == candidate {
            let (mut root, mut bit) = (0u128, 1 << 36);
            while bit > 0 {
                if (root | bit).pow(degree) <= candidate << (32 * degree) {
                    root |= bit;
                }
                bit >>= 1;
            }
            fractions[found] = root as u32 as u64;
            found += 1;
        }
        candidate += 1;
    }
    fractions
}

/// The bytes that follow a message of `length` bytes.
pub fn padding(length: usize) -> Vec<u8> {
    let mut padding = vec![0; (length + 9).next_multiple_of(64) - length - 8];
    padding[0] = 0x80;
    padding.extend((8 * length as u64).to_be_bytes());
    padding
}

/// The next chaining value, from 8 words of state and 16 of message.
pub fn compress<W: Words>(ops: &mut W, state: &[W::Word], block: &[W::Word]) -> Vec<W::Word> {
    let mut w = block.to_vec();
    let mut working: [W::Word; 8] = std::array::from_fn(|index| state[index].clone());
    for (t, &k) in K.iter().enumerate() {
        if t >= 16 {
            let sigma0 = small_sigma(ops, &w[t - 15], [7, 18, 3]);
            let sigma1 = small_sigma(ops, &w[t - 2], [17, 19, 10]);
            let next = ops.add(&[&sigma1, &w[t - 7], &sigma0, &w[t - 16]]);
            w.push(next);
        }
        let [a, b, c, d, e, f, g, h] = working;
        let k = ops.constant(k, 32);
        let sigma1 = big_sigma(ops, &e, [6, 11, 25]);
        let ch = ops.choose(&e, &f, &g);
        let sigma0 = big_sigma(ops, &a, [2, 13, 22]);
        let maj = ops.majority(&a, &b, &c);
        let [new_e, new_a] = ops.add_twice(&[&h, &k, &sigma1, &w[t], &ch], &d, &[&sigma0, &maj]);
        working = [new_a, a, b, c, new_e, e, f, g];
    }
    state.iter().zip(&working).map(|(before, after)| ops.add(&[before, after])).collect()
}

fn big_sigma<W: Words>(ops: &mut W, x: &W::Word, rotations: [usize; 3]) -> W::Word {
    let [a, b, c] = rotations.map(|bits| ops.rotate_right(x, bits));
    ops.xor3(&a, &b, &c)
}

fn small_sigma<W: Words>(ops: &mut W, x: &W::Word, [first, second, shift]: [usize; 3]) -> W::Word {
    let (a, b, c) =
        (ops.rotate_right(x, first), ops.rotate_right(x, second), ops.shift_right(x, shift));
    ops.xor3(&a, &b, &c)
}
