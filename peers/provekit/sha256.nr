// SHA-256 of LENGTH bytes, a multiple of 64, so that the padding is a block of its own. `prepare` sets it.

fn word(message: [u8; LENGTH], start: u32) -> u32 {
    let mut sum: Field = 0;
    for place in start..start + 4 {
        sum = 256 * sum + message[place] as Field;
    }
    sum as u32
}

fn main(message: [u8; LENGTH]) -> pub [u32; 8] {
    let mut chaining: [u32; 8] =
        [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
    for start in 0..LENGTH / 64 {
        let mut block = [0; 16];
        for place in 0..16 {
            block[place] = word(message, 64 * start + 4 * place);
        }
        chaining = std::hash::sha256_compression(block, chaining);
    }
    let mut padding = [0; 16];
    padding[0] = 0x80000000;
    padding[15] = 8 * LENGTH;
    std::hash::sha256_compression(padding, chaining)
}
