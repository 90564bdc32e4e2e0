//! Hashes as relations. The result of an addition is committed as base-4 digits, whose bits are
//! polynomials of degree 3, so that a three-way XOR of such words has degree 9.

use ark_bn254::Fr;
use ark_ff::Field;
use tacit_circuit::hashes::{self, Framing};
use tacit_circuit::words::Words;
use tacit_core::Result;

use super::bits::{Bit, BitRecorder};
use super::{Hint, Node, ONE, Relation, ZERO};

const DEGREE: u8 = 9;
/// Only words of this width are ever added.
const SUM_BITS: usize = 32;

type Word = Vec<Bit>;

struct WordRecorder {
    bits: BitRecorder,
    sixth: Fr,
}

/// An integer that is the sum of so many words.
#[derive(Clone, Copy)]
struct Total {
    node: Node,
    words: usize,
}

impl Relation {
    /// "I know a message of this length with this digest." The public bits are the digest as a
    /// big-endian integer, low bit first.
    pub fn hash(framing: &Framing) -> Result<Self> {
        let function = framing.function;
        let width = framing.function.word_bits();
        let mut words = WordRecorder::new(8 * function.digest_bytes());
        let mut state = hashes::constants(&mut words, &framing.initial_state, width);
        for index in 0..framing.block_count() {
            let block = framing.block(index);
            let mut message = hashes::constants(&mut words, &block.padding, width);
            for (place, byte) in block.message.enumerate() {
                let (word, shift) = function.byte_place(place);
                message[word][shift..shift + 8]
                    .copy_from_slice(&words.message_byte(byte, width == SUM_BITS));
            }
            let parameters = hashes::constants(&mut words, &block.parameters, width);
            state = function.compress(&mut words, &state, &message, &parameters, block.is_last);
            words
                .bits
                .recorder
                .check_room(index + 1, framing.block_count())
                .map_err(|layout| layout.over_the_limit())?;
        }
        for (word, shift) in
            (0..function.digest_bytes()).rev().map(|byte| function.byte_place(byte))
        {
            state[word][shift..shift + 8].iter().for_each(|&bit| words.bits.output(bit));
        }
        words.bits.recorder.finish()
    }

    /// The sum of two secret words, which nothing reads.
    #[cfg(test)]
    pub(crate) fn addition() -> Self {
        let mut words = WordRecorder::new(0);
        let [a, b] = [0..4, 4..8]
            .map(|bytes| Word::from_iter(bytes.flat_map(|byte| words.message_byte(byte, true))));
        words.add(&[&a, &b]);
        words.bits.recorder.finish().unwrap()
    }
}

impl WordRecorder {
    fn new(public_bits: usize) -> Self {
        let sixth = Fr::from(6).inverse().expect("6 is not zero");
        Self { bits: BitRecorder::new(public_bits, DEGREE), sixth }
    }

    fn message_byte(&mut self, index: usize, as_digits: bool) -> Word {
        let places = 8 * index..8 * index + 8;
        if !as_digits {
            return places.map(|place| self.bits.input(place, false)).collect();
        }
        places
            .step_by(2)
            .flat_map(|start| self.digit(Hint::Input { start: start as u32, bits: 2 }).1)
            .collect()
    }

    /// A committed x from 0 to 3, and its two bits. With q = x(x − 1), the constraint is
    /// q(x − 2)(x − 3), and the high bit is q(7 − 2x)/6.
    fn digit(&mut self, hint: Hint) -> (Node, [Bit; 2]) {
        let recorder = &mut self.bits.recorder;
        let digit = recorder.commit(Some(hint));
        let less_one = recorder.sum([(1, digit), (-1, ONE)]);
        let quadratic = recorder.mul_add(digit, less_one, ZERO);
        let other_roots = recorder.sum([(1, quadratic), (-4, digit), (6, ONE)]);
        let vanishing = recorder.mul_add(quadratic, other_roots, ZERO);
        recorder.require_zero(vanishing);

        let third = self.sixth + self.sixth;
        let slope = recorder.weighted_sum([(Fr::ONE + self.sixth, ONE), (-third, digit)]);
        let high = recorder.mul_add(quadratic, slope, ZERO);
        (digit, [recorder.sum([(1, digit), (-1, high), (-1, high)]), high].map(Bit::of))
    }

    /// Adds the words to `earlier`, place by place, which takes one product for each place.
    fn total(&mut self, operands: &[&Word], earlier: Option<Total>) -> Total {
        assert!(operands.iter().all(|word| word.len() == SUM_BITS));
        let mut terms = Vec::from_iter(earlier.map(|total| (1, total.node)));
        let constant = |word: &Word| {
            word.iter().rev().try_fold(0, |sum, bit| Some(2 * sum + i64::from(bit.as_constant()?)))
        };
        terms.extend(operands.iter().filter_map(|word| Some((constant(word)?, ONE))));
        let variable = Vec::from_iter(operands.iter().filter(|word| constant(word).is_none()));
        for place in 0..SUM_BITS {
            terms.push((1 << place, self.bits.sum(variable.iter().map(|word| (1, word[place])))));
        }
        Total {
            node: self.bits.recorder.sum(terms),
            words: operands.len() + earlier.map_or(0, |total| total.words),
        }
    }

    /// The low word of a total. The digits bound it to 32 bits, and the carry is below the number
    /// of words, so the equation cannot wrap around the modulus.
    fn reduce(&mut self, Total { node, words }: Total) -> Word {
        let mut terms = vec![(-1, node)];
        let mut word = Word::new();
        for shift in (0..SUM_BITS as u8).step_by(2) {
            let (digit, bits) = self.digit(Hint::PartOf { node, shift, bits: 2 });
            terms.push((1 << shift, digit));
            word.extend(bits);
        }
        let carry =
            self.bits.recorder.commit(Some(Hint::PartOf { node, shift: SUM_BITS as u8, bits: 8 }));
        self.bits.require_below(carry, words);
        let difference = self.bits.recorder.sum(terms.into_iter().chain([(1 << SUM_BITS, carry)]));
        self.bits.recorder.require_zero(difference);
        word
    }

    fn each_bit(
        &mut self,
        [a, b, c]: [&Word; 3],
        gate: impl Fn(&mut BitRecorder, Bit, Bit, Bit) -> Bit,
    ) -> Word {
        (0..a.len()).map(|place| gate(&mut self.bits, a[place], b[place], c[place])).collect()
    }
}

impl Words for WordRecorder {
    type Word = Word;

    fn constant(&mut self, value: u64, bits: usize) -> Word {
        (0..bits).map(|place| Bit::constant(value >> place & 1 == 1)).collect()
    }

    fn xor(&mut self, a: &Word, b: &Word) -> Word {
        a.iter().zip(b).map(|(&a, &b)| self.bits.xor(a, b)).collect()
    }

    fn choose(&mut self, condition: &Word, if_set: &Word, if_clear: &Word) -> Word {
        self.each_bit([condition, if_set, if_clear], BitRecorder::choose)
    }

    fn majority(&mut self, a: &Word, b: &Word, c: &Word) -> Word {
        self.each_bit([a, b, c], |bits, a, b, c| {
            let differ = bits.xor(b, c);
            bits.choose(differ, a, b)
        })
    }

    fn chi(&mut self, a: &Word, b: &Word, c: &Word) -> Word {
        self.each_bit([a, b, c], |bits, a, b, c| {
            let product = bits.and(b.inverted_if(true), c);
            bits.xor(a, product)
        })
    }

    fn add(&mut self, operands: &[&Word]) -> Word {
        let total = self.total(operands, None);
        self.reduce(total)
    }

    fn add_twice(&mut self, shared: &[&Word], first: &Word, second: &[&Word]) -> [Word; 2] {
        let shared = self.total(shared, None);
        [&[first], second].map(|operands| {
            let total = self.total(operands, Some(shared));
            self.reduce(total)
        })
    }

    fn rotate_right(&mut self, a: &Word, bits: usize) -> Word {
        [&a[bits..], &a[..bits]].concat()
    }

    fn shift_right(&mut self, a: &Word, bits: usize) -> Word {
        [&a[bits..], &vec![Bit::constant(false); bits]].concat()
    }
}
