//! Tables of 16 bytes for AES's S-box.
//!
//! A byte is k + i·u, for k and i in the subfield GF(2^4) and u² = a·u + a. With j = i + k and N its norm,
//! 1/(1/i + a/k) + j is N/(k + a·i), and likewise with i and j swapped. The byte's inverse is linear in
//! the inverses P and Q of those two: P·(1 + u/a + u/a²) + Q·u/a². A lookup takes infinity to zero.

pub type Nibbles = [u8; 16];

/// What the S-box adds after its linear map.
pub const CONSTANT: u8 = 0x63;
const INFINITY: u8 = 0x80;

/// The array with `$entry` at each place.
macro_rules! table {
    ($length:literal, |$place:ident| $entry:expr) => {{
        let (mut entries, mut $place) = ([0; $length], 0);
        while $place < $length {
            entries[$place] = $entry;
            $place += 1;
        }
        entries
    }};
}

const fn product(a: u8, b: u8) -> u8 {
    if b == 0 { 0 } else { (a * (b & 1)) ^ product((a << 1) ^ ((a >> 7) * 0x1b), b >> 1) }
}

const fn power(base: u8, exponent: u8) -> u8 {
    if exponent == 0 {
        1
    } else {
        product(power(product(base, base), exponent / 2), [1, base][exponent as usize % 2])
    }
}

const fn inverse(value: u8) -> u8 {
    power(value, 254)
}

/// The subfield, over the basis of the first four powers of 3^17.
const SUBFIELD: Nibbles = table!(16, |nibble| {
    let terms = table!(4, |bit| power(3, 17 * bit as u8) * (nibble >> bit & 1) as u8);
    terms[0] ^ terms[1] ^ terms[2] ^ terms[3]
});

/// The first element outside the subfield whose trace is its norm, and that norm.
const U: u8 = {
    let mut u = 2;
    while u ^ power(u, 16) != power(u, 17) {
        u += 1;
    }
    u
};
const A: u8 = power(U, 17);

/// Each byte as k + 16·i.
const COORDINATES: [u8; 256] = {
    let (mut coordinates, mut pair) = ([0; 256], 0);
    while pair < 256 {
        coordinates[(SUBFIELD[pair % 16] ^ product(SUBFIELD[pair / 16], U)) as usize] = pair as u8;
        pair += 1;
    }
    coordinates
};

const fn over(numerator: u8) -> Nibbles {
    table!(16, |nibble| if nibble == 0 {
        INFINITY
    } else {
        COORDINATES[product(numerator, inverse(SUBFIELD[nibble])) as usize]
    })
}

/// The S-box's linear map of `factor` over each nibble, times `scale`.
const fn substituted(factor: u8, scale: u8, is_in_tower: bool) -> Nibbles {
    table!(16, |nibble| {
        let x = product(factor, inverse(SUBFIELD[nibble]));
        let mapped = product(
            x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4),
            scale,
        );
        if is_in_tower { COORDINATES[mapped as usize] } else { mapped }
    })
}

const fn both(scale: u8, is_in_tower: bool) -> [Nibbles; 2] {
    let of_q = product(U, inverse(product(A, A)));
    [
        substituted(1 ^ product(U, inverse(A)) ^ of_q, scale, is_in_tower),
        substituted(of_q, scale, is_in_tower),
    ]
}

/// The coordinates of a byte's low nibble and of its high one.
pub const INTO: [Nibbles; 2] =
    [table!(16, |low| COORDINATES[low]), table!(16, |high| COORDINATES[16 * high])];
pub const INVERSE: Nibbles = over(1);
pub const SCALED_INVERSE: Nibbles = over(A);
/// The S-box without its constant: in coordinates, twice that, and as a plain byte.
pub const SUBSTITUTED: [[Nibbles; 2]; 3] = [both(1, true), both(2, true), both(1, false)];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lookups_give_the_s_box() {
        let at = |table: Nibbles, place: u8| table.get(usize::from(place)).copied().unwrap_or(0);
        let s_box = |byte: u8, tables: [Nibbles; 2]| {
            let coordinates = at(INTO[0], byte & 15) ^ at(INTO[1], byte >> 4);
            let (k, i) = (coordinates & 15, coordinates >> 4);
            let half = |own, other| at(INVERSE, at(INVERSE, own) ^ at(SCALED_INVERSE, k)) ^ other;
            at(tables[0], half(i, i ^ k)) ^ at(tables[1], half(i ^ k, i))
        };
        assert_eq!(
            [0, 1, 0x53, 0xff].map(|byte| s_box(byte, SUBSTITUTED[2]) ^ CONSTANT),
            [0x63, 0x7c, 0xed, 0x16]
        );
        for byte in 0..=255 {
            let linear = (0..5).fold(0, |sum, turn| sum ^ inverse(byte).rotate_left(turn));
            assert_eq!(
                SUBSTITUTED.map(|tables| s_box(byte, tables)),
                [
                    COORDINATES[usize::from(linear)],
                    COORDINATES[usize::from(product(linear, 2))],
                    linear
                ]
            );
        }
    }
}
