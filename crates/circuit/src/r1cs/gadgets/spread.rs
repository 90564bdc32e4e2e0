//! Word operations by lookups. A word's *spread* has its bits as digits in base 4, so the sum of up to
//! three spreads has their XOR in its digits' low bits and their majority in the high bits.
//!
//! A word is cut into chunks only when it is read, because only then is it known where its rotations
//! need cuts. Until then it is a plain sum, and has no hint that could go unchecked.

use std::cell::RefCell;
use std::rc::Rc;

use ark_bn254::Fr;
use ark_ff::PrimeField;

use super::power_of_two;
use crate::hashes::{Framing, HashFunction, WordFunction, constants};
use crate::r1cs::gates::{CHUNK_BITS, TableName, spread};
use crate::r1cs::{Builder, Linear};
use crate::words::Words;

/// A longer sum gets a wire before it goes into others.
const MOST_SHARED_TERMS: usize = 2;

/// A word, moved towards its low end.
#[derive(Clone)]
pub struct Word<F> {
    source: Rc<RefCell<Source<F>>>,
    bits: usize,
    distance: usize,
    is_rotation: bool,
}

#[derive(Clone)]
enum Source<F> {
    /// The low bits of a sum, with its largest value and its number of terms.
    Sum(Linear<F>, u128, usize),
    /// The low (0) or high (1) bits of the digits of a sum of spreads.
    Plane(Linear<F>, usize),
    Cut(Vec<Cut<F>>),
}

/// A word shifted down by `place`, and the spread of that.
#[derive(Clone)]
struct Cut<F> {
    place: usize,
    forms: [Linear<F>; 2],
}

const DENSE: usize = 0;
const SPREAD: usize = 1;

struct Lookups<'a, F: PrimeField>(&'a mut Builder<F>);

fn low_bits<F: PrimeField>(value: &Linear<F>) -> u128 {
    let integer = value.value.into_bigint();
    u128::from(integer.as_ref()[0]) | u128::from(integer.as_ref()[1]) << 64
}

fn plane_of(digits: u128, plane: usize) -> u64 {
    (0..64).fold(0, |word, place| word | ((digits >> (2 * place + plane)) as u64 & 1) << place)
}

fn mask(bits: usize) -> u64 {
    u64::MAX >> (64 - bits)
}

impl<F: PrimeField> Word<F> {
    fn new(source: Source<F>, bits: usize) -> Self {
        Self { source: Rc::new(source.into()), bits, distance: 0, is_rotation: true }
    }

    fn as_constant(&self) -> Option<u64> {
        let value = match &*self.source.borrow() {
            Source::Sum(sum, ..) if sum.is_constant => low_bits(sum) as u64 & mask(self.bits),
            Source::Plane(digits, plane) if digits.is_constant => {
                plane_of(low_bits(digits), *plane)
            }
            _ => return None,
        };
        let wrapped = if self.is_rotation {
            value.unbounded_shl((self.bits - self.distance) as u32)
        } else {
            0
        };
        Some((value >> self.distance | wrapped) & mask(self.bits))
    }
}

impl<F: PrimeField> Lookups<'_, F> {
    /// New wires for a word of this value, with cuts at `places` and wherever else the tables need.
    /// `first` has the wires for the whole word, if there are any yet.
    fn chain(
        &mut self,
        value: u64,
        bits: usize,
        places: &[usize],
        first: Option<[Linear<F>; 2]>,
    ) -> Vec<Cut<F>> {
        let mut ends = [places, &[0, bits]].concat();
        ends.sort_unstable();
        let starts = ends.windows(2).flat_map(|pair| (pair[0]..pair[1]).step_by(CHUNK_BITS));
        let mut first = first;
        let cuts = Vec::from_iter(starts.map(|place| {
            let fresh = || {
                [u128::from(value >> place), spread(value >> place)]
                    .map(|form| self.0.private(form.into()))
            };
            Cut { place, forms: first.take().unwrap_or_else(fresh) }
        }));
        for (index, cut) in cuts.iter().enumerate() {
            let next = cuts.get(index + 1).map(|next| next.place);
            let width = next.unwrap_or(bits) - cut.place;
            let steps = next.map_or([F::ZERO; 2], |_| [width, 2 * width].map(power_of_two));
            self.0.lookup(&TableName::Spread(width), &cut.forms.each_ref(), steps);
        }
        cuts
    }

    /// Makes sure that the word's source has cuts at `places`.
    fn cut(&mut self, word: &Word<F>, places: &[usize]) {
        let (source, bits) = (&mut *word.source.borrow_mut(), word.bits);
        let cuts = match &*source {
            Source::Cut(cuts)
                if places.iter().all(|place| cuts.iter().any(|cut| cut.place == *place)) =>
            {
                return;
            }
            Source::Cut(cuts) => {
                let more = self.chain(
                    low_bits(&cuts[0].forms[DENSE]) as u64,
                    bits,
                    places,
                    Some(cuts[0].forms.clone()),
                );
                [&cuts[..], &more].concat()
            }
            Source::Sum(sum, largest, _) => {
                let cuts = self.chain(low_bits(sum) as u64 & mask(bits), bits, places, None);
                let mut whole = cuts[0].forms[DENSE].clone();
                if let Some(top) = (largest >> bits).checked_ilog2() {
                    let carry =
                        self.chain((low_bits(sum) >> bits) as u64, top as usize + 1, &[], None);
                    whole = whole + &(carry[0].forms[DENSE].clone() * power_of_two(bits));
                }
                self.0.enforce_equal(sum, &whole);
                cuts
            }
            Source::Plane(digits, wanted) => {
                let [low, high] = [0, 1].map(|plane| {
                    self.chain(
                        plane_of(low_bits(digits), plane),
                        bits,
                        if plane == *wanted { places } else { &[] },
                        None,
                    )
                });
                self.0.enforce_equal(
                    digits,
                    &(high[0].forms[SPREAD].clone() * F::from(2u64) + &low[0].forms[SPREAD]),
                );
                if *wanted == 0 { low } else { high }
            }
        };
        *source = Source::Cut(cuts);
    }

    /// The word shifted down by `place` before it was moved, in one form. It must have that cut.
    fn at(word: &Word<F>, place: usize, form: usize) -> Linear<F> {
        let Source::Cut(cuts) = &*word.source.borrow() else { unreachable!("the word was cut") };
        cuts.iter().find(|cut| cut.place == place).expect("the word was cut there").forms[form]
            .clone()
    }

    /// Each word in one form. Those with one source share one chain.
    fn read<const N: usize>(&mut self, words: [&Word<F>; N], form: usize) -> [Linear<F>; N] {
        words.map(|word| {
            if let Some(value) = word.as_constant() {
                return F::from([value.into(), spread(value)][form]).into();
            }
            let alike = words.iter().filter(|other| Rc::ptr_eq(&other.source, &word.source));
            self.cut(word, &Vec::from_iter(alike.map(|other| other.distance)));
            let high = Self::at(word, word.distance, form);
            let weight = |bits: usize| power_of_two::<F>(bits << form);
            if !word.is_rotation || word.distance == 0 {
                return high;
            }
            let low = Self::at(word, 0, form) - &(high.clone() * weight(word.distance));
            low * weight(word.bits - word.distance) + &high
        })
    }

    /// The word as the source of one that has not been moved.
    fn as_sum(&mut self, word: &Word<F>) -> (Linear<F>, u128, usize) {
        if let (0, Source::Sum(sum, largest, terms)) =
            (word.distance, &mut *word.source.borrow_mut())
            && *largest >> word.bits < 1 << CHUNK_BITS
        {
            if *terms > MOST_SHARED_TERMS {
                let wire = self.0.private(sum.value);
                self.0.enforce_equal(sum, &wire);
                (*sum, *terms) = (wire, 1);
            }
            return (sum.clone(), *largest, *terms);
        }
        let [dense] = self.read([word], DENSE);
        let terms = usize::from(!dense.is_constant) << usize::from(word.distance > 0);
        (dense, mask(word.bits).into(), terms)
    }

    fn plane<const N: usize>(&mut self, words: [&Word<F>; N], plane: usize) -> Word<F> {
        let digits = self
            .read(words, SPREAD)
            .iter()
            .fold(F::ZERO.into(), |sum: Linear<F>, spread| sum + spread);
        Word::new(Source::Plane(digits, plane), words[0].bits)
    }

    /// ¬a ∧ b.
    fn and_not(&mut self, a: &Word<F>, b: &Word<F>) -> Word<F> {
        let [first, second] = self.read([a, b], SPREAD);
        Word::new(Source::Plane(second - &first + F::from(spread(mask(a.bits))), 1), a.bits)
    }

    fn moved(&mut self, word: &Word<F>, distance: usize, is_rotation: bool) -> Word<F> {
        if word.distance == 0 {
            return Word { distance, is_rotation, ..word.clone() };
        }
        let (sum, largest, terms) = self.as_sum(word);
        Word { distance, is_rotation, ..Word::new(Source::Sum(sum, largest, terms), word.bits) }
    }

    /// The word's bytes, lowest first.
    fn bytes(&mut self, word: &Word<F>) -> Vec<Linear<F>> {
        let word = self.moved(word, 0, true);
        let places = Vec::from_iter((0..word.bits).step_by(8));
        self.cut(&word, &places);
        let from =
            |place| if place < word.bits { Self::at(&word, place, DENSE) } else { F::ZERO.into() };
        places.iter().map(|&place| from(place) - &(from(place + 8) * F::from(256u64))).collect()
    }
}

impl<F: PrimeField> Words for Lookups<'_, F> {
    type Word = Word<F>;

    fn constant(&mut self, value: u64, bits: usize) -> Word<F> {
        let value = value & mask(bits);
        Word::new(Source::Sum(F::from(value).into(), value.into(), 0), bits)
    }

    fn xor(&mut self, a: &Word<F>, b: &Word<F>) -> Word<F> {
        match (a.as_constant(), b.as_constant()) {
            (Some(0), _) => b.clone(),
            (_, Some(0)) => a.clone(),
            _ => self.plane([a, b], 0),
        }
    }

    fn xor3(&mut self, a: &Word<F>, b: &Word<F>, c: &Word<F>) -> Word<F> {
        self.plane([a, b, c], 0)
    }

    fn xor3_each<const N: usize>(
        &mut self,
        a: [&Word<F>; N],
        b: &Word<F>,
        c: &Word<F>,
    ) -> [Word<F>; N] {
        a.map(|a| self.xor3(a, b, c))
    }

    /// The two halves have no bit in common, so their sum has no carry.
    fn choose(&mut self, condition: &Word<F>, if_set: &Word<F>, if_clear: &Word<F>) -> Word<F> {
        let halves = [self.plane([condition, if_set], 1), self.and_not(condition, if_clear)];
        let [set, clear] = self.read(halves.each_ref(), DENSE);
        Word::new(Source::Sum(set + &clear, mask(condition.bits).into(), 2), condition.bits)
    }

    fn majority(&mut self, a: &Word<F>, b: &Word<F>, c: &Word<F>) -> Word<F> {
        self.plane([a, b, c], 1)
    }

    fn chi(&mut self, a: &Word<F>, b: &Word<F>, c: &Word<F>) -> Word<F> {
        let product = self.and_not(b, c);
        self.xor(a, &product)
    }

    fn add(&mut self, operands: &[&Word<F>]) -> Word<F> {
        let (sum, largest, terms) =
            operands.iter().fold((Linear::from(F::ZERO), 0, 0), |so_far, word| {
                let (sum, largest, terms) = self.as_sum(word);
                (so_far.0 + &sum, so_far.1 + largest, so_far.2 + terms)
            });
        Word::new(Source::Sum(sum, largest, terms), operands[0].bits)
    }

    fn rotate_right(&mut self, a: &Word<F>, bits: usize) -> Word<F> {
        self.moved(a, bits, true)
    }

    fn shift_right(&mut self, a: &Word<F>, bits: usize) -> Word<F> {
        self.moved(a, bits, false)
    }
}

impl<F: PrimeField> Builder<F> {
    /// The bytes of the digest of `message`, whose values the caller must hold below 256.
    pub fn digest_by_lookups(
        &mut self,
        function: HashFunction,
        message: &[Linear<F>],
    ) -> Vec<Linear<F>> {
        let framing = Framing::new(function, message.len());
        let bits = function.word_bits();
        let ops = &mut Lookups(self);
        let mut state = constants(ops, &framing.initial_state, bits);
        for block in (0..framing.block_count()).map(|index| framing.block(index)) {
            let mut sums =
                Vec::from_iter(block.padding.iter().map(|&word| (Linear::from(F::from(word)), 0)));
            for (index, byte) in message[block.message].iter().enumerate() {
                let (word, shift) = function.byte_place(index);
                sums[word] = (byte.clone() * power_of_two(shift) + &sums[word].0, sums[word].1 + 1);
            }
            let word = |(sum, terms)| Word::new(Source::Sum(sum, mask(bits).into(), terms), bits);
            let words = Vec::from_iter(sums.into_iter().map(word));
            let parameters = constants(ops, &block.parameters, bits);
            state = function.compress(ops, &state, &words, &parameters, block.is_last);
        }
        let bytes = Vec::from_iter(state.iter().map(|word| ops.bytes(word)));
        let places = (0..function.digest_bytes()).map(|index| function.byte_place(index));
        places.map(|(word, shift)| bytes[word][shift / 8].clone()).collect()
    }
}

impl Builder<Fr> {
    /// The words or bytes that `function` gives. The caller must hold `words` within their width, from 1 to 64 bits.
    pub fn apply_by_lookups(
        &mut self,
        function: WordFunction,
        words: &[Linear<Fr>],
    ) -> Vec<Linear<Fr>> {
        let (ops, bits) = (&mut Lookups(self), function.word_bits());
        let word = |value: &Linear<Fr>| {
            Word::new(
                Source::Sum(value.clone(), mask(bits).into(), usize::from(!value.is_constant)),
                bits,
            )
        };
        let results = function.apply(ops, &Vec::from_iter(words.iter().map(word)));
        let parts = |word| {
            if function.gives_bytes() { ops.bytes(word) } else { ops.read([word], DENSE).into() }
        };
        results.iter().flat_map(parts).collect()
    }
}
