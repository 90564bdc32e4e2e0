//! AES-128 in CBC mode, by lookups. A byte's *sparse* form has its bits as digits in base 6, so the sum of up to
//! five such forms has their XOR in the parities of its digits.

use std::sync::{Arc, LazyLock};

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, PrimeField};

use super::aes::{ROUNDS, S_BOX, below, times_x};
use crate::r1cs::gates::{Table, TableName};
use crate::r1cs::{Builder, Linear};

const BASE: u64 = 6;
/// A lookup takes the parities of so many digits, and so many lookups cover a byte.
const DIGITS: u32 = 3;
const CHUNKS: usize = 3;

type Block = [Linear<Fr>; 16];
type Lookup = LazyLock<Arc<Table<Fr>>>;

static SPARSE: Lookup = LazyLock::new(|| table(256, |byte| [sparse(byte as u8), 0, 0]));
/// A byte's substitute times 1, 2 and 3, as sparse forms.
static SUBSTITUTES: Lookup = LazyLock::new(|| {
    table(256, |byte| {
        let substitute = S_BOX[byte as usize];
        [substitute, times_x(substitute), times_x(substitute) ^ substitute].map(sparse)
    })
});
static PARITIES: Lookup =
    LazyLock::new(|| table(BASE.pow(DIGITS), |digits| [parities(digits), 0, 0]));

fn table(rows: u64, columns: impl Fn(u64) -> [u64; 3]) -> Arc<Table<Fr>> {
    let row = |key: u64| {
        let [a, b, c] = columns(key);
        [key, a, b, c].map(Fr::from)
    };
    Arc::new(Table::new((0..rows).map(row).collect()))
}

fn sparse(byte: u8) -> u64 {
    (0..8).map(|place| u64::from(byte >> place & 1) * BASE.pow(place)).sum()
}

fn parities(digits: u64) -> u64 {
    (0..8).map(|place| (digits / BASE.pow(place) % 2) << place).sum()
}

impl Builder<Fr> {
    /// The encryption of whole blocks. Each value that it reads is required to be a byte.
    pub fn aes128_cbc_by_lookups(
        &mut self,
        key: &Block,
        iv: &Block,
        blocks: &[Block],
    ) -> Vec<Block> {
        let keys = self.sparse_round_keys(key);
        let mut encrypted = vec![iv.clone()];
        for (index, block) in blocks.iter().enumerate() {
            let start = std::array::from_fn(|place| {
                let sum = self.sparse(&block[place]) + &self.sparse(&encrypted[index][place]);
                self.xor_of_sparse(sum + &keys[0][place])
            });
            encrypted.push(
                (1..=ROUNDS).fold(start, |state, round| {
                    self.aes_round(&state, &keys[round], round < ROUNDS)
                }),
            );
        }
        encrypted.split_off(1)
    }

    fn sparse_round_keys(&mut self, key: &Block) -> Vec<Block> {
        let (mut key, mut constant) = (key.clone(), 1);
        let mut keys = vec![key.each_ref().map(|byte| self.sparse(byte))];
        for round in 0..ROUNDS {
            let mut word = [13, 14, 15, 12].map(|place| {
                let [substitute, ..] = self.look_up::<3>(&SUBSTITUTES, &key[place]);
                substitute
            });
            word[0] = word[0].clone() + Fr::from(sparse(constant));
            keys.push(std::array::from_fn(|place| {
                key[place] = self.xor_of_sparse(keys[round][place].clone() + &word[place % 4]);
                word[place % 4] = self.sparse(&key[place]);
                word[place % 4].clone()
            }));
            constant = times_x(constant);
        }
        keys
    }

    fn aes_round(&mut self, state: &Block, key: &Block, mixes: bool) -> Block {
        let shifted: [[_; 3]; 16] =
            std::array::from_fn(|place| self.look_up(&SUBSTITUTES, &state[place * 5 % 16]));
        let factors: &[usize] = if mixes { &[2, 3, 1, 1] } else { &[1] };
        std::array::from_fn(|place| {
            let terms = factors
                .iter()
                .enumerate()
                .map(|(rows, factor)| &shifted[below(place, rows)][factor - 1]);
            self.xor_of_sparse(terms.fold(key[place].clone(), |sum, term| sum + term))
        })
    }

    fn sparse(&mut self, byte: &Linear<Fr>) -> Linear<Fr> {
        let [sparse] = self.look_up(&SPARSE, byte);
        sparse
    }

    /// The wires are the sum and its parities, each shifted down to a cut. The chunks of a sum are unique.
    fn xor_of_sparse(&mut self, sum: Linear<Fr>) -> Linear<Fr> {
        let digits = sum.value.into_bigint().0[0];
        let cuts: [_; CHUNKS] = std::array::from_fn(|chunk| {
            let rest = digits / BASE.pow(DIGITS * chunk as u32);
            let shifted = if chunk == 0 { sum.clone() } else { self.private(rest.into()) };
            [shifted, self.private(parities(rest).into())]
        });
        for (chunk, cut) in cuts.iter().enumerate() {
            let steps = if chunk + 1 < CHUNKS {
                [BASE.pow(DIGITS), 1 << DIGITS].map(Fr::from)
            } else {
                [Fr::ZERO; 2]
            };
            self.lookup(&TableName::Given(PARITIES.clone()), &cut.each_ref(), steps);
        }
        cuts[0][1].clone()
    }
}
