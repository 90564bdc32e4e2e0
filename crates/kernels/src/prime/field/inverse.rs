//! Modular inversion by Bernstein and Yang's division steps, 62 at a time, in variable time.
//!
//! The steps take (f, g) from (p, x) to (±1, 0), while f = d·x and g = e·x modulo p.

const BITS: u32 = 62;
const MASK: i64 = (1 << BITS) - 1;

/// Limbs of 62 bits, of which the last in use carries the sign and any excess.
type Signed = [i64; 7];

/// The inverse of `value` modulo an odd prime, or zero for zero. `negated_inverse` is −1/p mod 2^64.
pub fn modular<const N: usize>(
    value: [u64; N],
    modulus: [u64; N],
    negated_inverse: u64,
) -> [u64; N] {
    let p = widen(modulus);
    let mut f = p;
    let mut g = widen(value);
    let mut d = [0; 7];
    let mut e = widen([1]);
    let mut eta = -1;
    while g != [0; 7] {
        let [top, bottom] = divide_steps(&mut eta, f[0], g[0]);
        // A small multiple of p makes each combination of d and e divisible by 2^62 too.
        let modulo_p = |[u, v]: [i64; 2]| {
            let low = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0]));
            let multiple = low.wrapping_mul(negated_inverse as i64) << 2 >> 2;
            combine::<N, 3>([(u, &d), (v, &e), (multiple, &p)])
        };
        (d, e) = (modulo_p(top), modulo_p(bottom));
        [f, g] = [top, bottom].map(|[u, v]| combine::<N, 2>([(u, &f), (v, &g)]));
    }

    let add =
        |a: &Signed, sign: i64, b: &Signed| combine::<N, 2>([(1 << BITS, a), (sign << BITS, b)]);
    d = add(&[0; 7], f[N].signum() | 1, &d);
    while d[N] >= 0 {
        d = add(&d, -1, &p);
    }
    while d[N] < 0 {
        d = add(&d, 1, &p);
    }
    std::array::from_fn(|word| {
        (d[word] as u64) >> (2 * word) | (d[word + 1] as u64) << (62 - 2 * word)
    })
}

fn widen<const N: usize>(words: [u64; N]) -> Signed {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    std::array::from_fn(|limb| {
        let (index, shift) = (62 * limb / 64, 62 * limb % 64);
        ((word(index) | word(index + 1) << 64) >> shift) as i64 & MASK
    })
}

/// The sum of the products, divided by 2^62, in N + 1 limbs.
#[inline(always)]
fn combine<const N: usize, const TERMS: usize>(terms: [(i64, &Signed); TERMS]) -> Signed {
    let column = |limb: usize| {
        terms
            .iter()
            .map(|&(factor, value)| i128::from(factor) * i128::from(value[limb]))
            .sum::<i128>()
    };
    let (mut result, mut carry) = ([0; 7], column(0) >> BITS);
    for limb in 1..=N {
        carry += column(limb);
        result[limb - 1] = carry as i64 & MASK;
        carry >>= BITS;
    }
    result[N] = carry as i64;
    result
}

/// The matrix that takes (f, g) to 2^62 times their values after 62 steps.
fn divide_steps(eta: &mut i64, mut f: i64, mut g: i64) -> [[i64; 2]; 2] {
    let (mut top, mut bottom, mut left) = ([1i64, 0], [0i64, 1], BITS);
    loop {
        let halvings = g.trailing_zeros().min(left);
        (g, top) = (g >> halvings, top.map(|entry| entry << halvings));
        (*eta, left) = (*eta - i64::from(halvings), left - halvings);
        if left == 0 {
            return [top, bottom];
        }
        if *eta < 0 {
            (*eta, f, g) = (-*eta, g, f.wrapping_neg());
            (top, bottom) = (bottom, top.map(|entry| -entry));
        }
        // f·(f² − 2) is −1/f modulo 64, so one multiple of f clears up to six bits of g.
        let cleared = (*eta + 1).min(left.min(6).into());
        let multiple = g.wrapping_mul(f).wrapping_mul(f.wrapping_mul(f).wrapping_sub(2))
            & ((1 << cleared) - 1);
        g = g.wrapping_add(f.wrapping_mul(multiple));
        bottom = [0, 1].map(|column| bottom[column] + top[column] * multiple);
    }
}
