//! The black boxes. The compiler drops the range checks that they imply, so each bounds its own operands.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use foldhash::HashMap;
use tacit_circuit::hashes::WordFunction;
use tacit_circuit::r1cs::ecdsa::{self, Curve, Signed};
use tacit_circuit::r1cs::gates::Target;
use tacit_circuit::r1cs::{Bit, GRUMPKIN_SCALAR_BITS, GrumpkinPoint, Linear};

use super::frame::Frame;
use super::opcodes::{BlackBox, Operand};
use super::slots::{ANY, Slot, Slots};

/// The widths of a scalar's halves.
const HALVES: [usize; 2] = [128, GRUMPKIN_SCALAR_BITS - 128];

/// The pairs of slots that the rows already hold on the curve.
pub type Points = HashMap<[Slot; 2], GrumpkinPoint>;

struct Call<'a, 'f> {
    slots: &'a mut Slots,
    frame: &'a mut Frame<'f>,
    points: &'a mut Points,
    /// The frame's predicate, and the call's own if it has one.
    is_enabled: Bit,
}

pub fn lower(slots: &mut Slots, frame: &mut Frame<'_>, points: &mut Points, black_box: &BlackBox) {
    let results = Call { is_enabled: frame.is_enabled, slots, frame, points }.results(black_box);
    let outputs = black_box.get_outputs_vec();
    assert_eq!(outputs.len(), results.len());
    outputs.into_iter().zip(results).for_each(|(witness, slot)| frame.set(slots, witness, slot));
}

impl Call<'_, '_> {
    fn results(mut self, black_box: &BlackBox) -> Vec<Slot> {
        match black_box {
            &BlackBox::RANGE { input, num_bits } => {
                self.within(input, num_bits as usize);
                Vec::new()
            }
            &BlackBox::AND { lhs, rhs, num_bits, .. } => {
                self.of_words(WordFunction::And(ANY.min(num_bits as usize)), &[lhs, rhs])
            }
            &BlackBox::XOR { lhs, rhs, num_bits, .. } => {
                self.of_words(WordFunction::Xor(ANY.min(num_bits as usize)), &[lhs, rhs])
            }
            BlackBox::Sha256Compression { inputs, hash_values, .. } => self.of_words(
                WordFunction::Sha256Compression,
                &[&inputs[..], &hash_values[..]].concat(),
            ),
            BlackBox::Keccakf1600 { inputs, .. } => {
                self.of_words(WordFunction::KeccakF, &inputs[..])
            }
            BlackBox::Blake2s { inputs, .. } => {
                self.of_words(WordFunction::Blake2s(inputs.len()), inputs)
            }
            BlackBox::Blake3 { inputs, .. } => {
                self.of_words(WordFunction::Blake3(inputs.len()), inputs)
            }
            BlackBox::Poseidon2Permutation { inputs, .. } => self.poseidon2(inputs),
            BlackBox::AES128Encrypt { inputs, iv, key, .. } => {
                self.aes(&[&key[..], &iv[..], inputs].concat())
            }
            BlackBox::EmbeddedCurveAdd { input1, input2, predicate, .. } => {
                self.narrow(*predicate);
                let [p, q] = [input1, input2].map(|point| self.point(**point));
                let sum = self.slots.builder.grumpkin_add(&p, &q);
                self.coordinates(sum)
            }
            BlackBox::MultiScalarMul { points, scalars, predicate, .. } => {
                self.narrow(*predicate);
                let terms = points.as_chunks().0.iter().zip(scalars.as_chunks().0);
                let sum = terms.fold(GrumpkinPoint::infinity(), |sum, (&point, &scalar)| {
                    let multiple = self.multiple(point, scalar);
                    self.slots.builder.grumpkin_add(&sum, &multiple)
                });
                self.coordinates(sum)
            }
            BlackBox::EcdsaSecp256k1 { .. } => {
                self.ecdsa(&ecdsa::SECP256K1, &black_box.get_inputs_vec())
            }
            BlackBox::EcdsaSecp256r1 { .. } => {
                self.ecdsa(&ecdsa::P256, &black_box.get_inputs_vec())
            }
            BlackBox::RecursiveAggregation { .. } => unreachable!("such a program is refused"),
        }
    }

    fn narrow(&mut self, predicate: Operand) {
        let predicate = self.frame.operand(self.slots, predicate);
        self.is_enabled = self.frame.narrowed(self.slots, predicate);
    }

    /// The operand, or zero where the call is disabled.
    fn gated(&mut self, operand: Operand) -> Slot {
        let slot = self.frame.operand(self.slots, operand);
        self.slots.gate(self.is_enabled, slot)
    }

    fn within(&mut self, operand: Operand, width: usize) -> Slot {
        let slot = self.frame.operand(self.slots, operand);
        self.slots.within(self.is_enabled, slot, width)
    }

    fn value_within(&mut self, operand: Operand, width: usize) -> Linear<Fr> {
        let slot = self.within(operand, width);
        self.slots.value(slot).clone()
    }

    fn bits(&mut self, operand: Operand, width: usize) -> Vec<Bit> {
        let slot = self.within(operand, width);
        self.slots.bits(slot, width)
    }

    /// A function that gives bytes takes them too, four to a word.
    fn of_words(&mut self, function: WordFunction, operands: &[Operand]) -> Vec<Slot> {
        let word_bits = function.word_bits();
        let (width, per_word) = if function.gives_bytes() { (8, 4) } else { (word_bits, 1) };
        let by_lookups = match function {
            WordFunction::And(_) | WordFunction::Xor(_) => self.slots.has_logic_tables,
            _ => self.slots.target == Target::Plonkish,
        };
        if by_lookups && (2..=64).contains(&word_bits) {
            let parts =
                Vec::from_iter(operands.iter().map(|&operand| self.value_within(operand, width)));
            let words = parts
                .chunks(per_word)
                .map(|bytes| self.slots.builder.join_bytes(bytes.iter().rev()));
            let words = Vec::from_iter(words);
            let results = self.slots.builder.apply_by_lookups(function, &words);
            return results.into_iter().map(|result| self.slots.add(result, 1, width)).collect();
        }
        let words = Vec::from_iter(operands.chunks(per_word).map(|parts| {
            let mut word =
                Vec::from_iter(parts.iter().flat_map(|&operand| self.bits(operand, width)));
            word.resize(word_bits, Bit::constant(false));
            word
        }));
        let results = self.slots.builder.apply_by_bits(function, &words);
        results.into_iter().map(|result| self.slots.of_bits(result)).collect()
    }

    fn poseidon2(&mut self, operands: &[Operand]) -> Vec<Slot> {
        let state = std::array::from_fn(|place| self.value_within(operands[place], ANY));
        let (state, terms) = match self.slots.target {
            Target::Plonkish => (self.slots.builder.permute_by_gates(state), 1),
            _ => (self.slots.builder.permute_by_rows(state), 4),
        };
        state.into_iter().map(|value| self.slots.add(value, terms, ANY)).collect()
    }

    /// The key, the first vector and the blocks, end to end.
    fn aes(&mut self, operands: &[Operand]) -> Vec<Slot> {
        if self.slots.target != Target::R1cs {
            let bytes =
                Vec::from_iter(operands.iter().map(|&operand| self.value_within(operand, 8)));
            let blocks = bytes.as_chunks().0;
            let encrypted =
                self.slots.builder.aes128_cbc_by_lookups(&blocks[0], &blocks[1], &blocks[2..]);
            return encrypted
                .into_iter()
                .flatten()
                .map(|byte| self.slots.add(byte, 1, 8))
                .collect();
        }
        let bits = Vec::from_iter(operands.iter().flat_map(|&operand| self.bits(operand, 8)));
        let blocks = bits.as_chunks().0.as_chunks().0;
        let encrypted = self.slots.builder.aes128_cbc(&blocks[0], &blocks[1], &blocks[2..]);
        encrypted.as_flattened().iter().map(|byte| self.slots.of_bits(byte.to_vec())).collect()
    }

    /// The point, or infinity where the call is disabled.
    fn point(&mut self, operands: [Operand; 2]) -> GrumpkinPoint {
        let pair = operands.map(|operand| self.gated(operand));
        let checked = self.points.entry(pair).or_insert_with(|| {
            let [x, y] = pair.map(|slot| self.slots.value(slot).clone());
            if [x.as_constant(), y.as_constant()] == [Some(Fr::ZERO); 2] {
                return GrumpkinPoint::infinity();
            }
            self.slots.builder.grumpkin_point([&x, &y])
        });
        checked.clone()
    }

    /// Where the call is disabled the scalar is zero, so a constant point can stay one.
    fn multiple(&mut self, point: [Operand; 2], scalar: [Operand; 2]) -> GrumpkinPoint {
        let [x, y] = point.map(|operand| self.value_within(operand, ANY));
        let point = GrumpkinPoint::constant([&x, &y]).unwrap_or_else(|| self.point(point));
        let bits = Vec::from_iter(scalar.into_iter().zip(HALVES).flat_map(|(half, width)| {
            let half = self.gated(half);
            let half = self.slots.within(Bit::constant(true), half, width);
            self.slots.bits(half, width)
        }));
        self.slots.builder.grumpkin_multiply(&point, &bits)
    }

    fn coordinates(&mut self, point: GrumpkinPoint) -> Vec<Slot> {
        let pair = point.coordinates().clone().map(|value| self.slots.add(value, 1, ANY));
        self.points.insert(pair, point);
        pair.into()
    }

    /// x, y, r, s, the digest and the predicate, end to end. A disabled check gives 1.
    fn ecdsa(&mut self, curve: &Curve, operands: &[Operand]) -> Vec<Slot> {
        let (&predicate, operands) = operands.split_last().expect("it has a predicate");
        self.narrow(predicate);
        let bytes = Vec::from_iter(operands.iter().map(|&operand| self.value_within(operand, 8)));
        let builder = &mut self.slots.builder;
        let [x, y, r, s, digest] =
            std::array::from_fn(|part| builder.emulated_from_bytes(&bytes[32 * part..][..32]));
        let is_valid = curve.verify(
            builder,
            &Signed { key: [x, y], signature: [r, s], digest },
            true,
            self.is_enabled,
        );
        let verdict = !builder.and_bits(self.is_enabled, !is_valid);
        vec![self.slots.of_bits(vec![verdict])]
    }
}
