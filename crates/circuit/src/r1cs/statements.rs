//! The built-in statements and Boolean circuits as constraint systems.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use tacit_algebra::FieldHash;

use super::{Bit, Builder};
use crate::Bits;
use crate::boolean::{self, Circuit};
use crate::hashes::HashFunction;

/// The bits of a longer message take more gates than a table of ranges has rows.
const MOST_BYTES_BY_BITS: usize = 186;

/// "I know a message of this length with this digest." Returns the digest.
pub fn hash<F: PrimeField>(
    builder: &mut Builder<F>,
    function: HashFunction,
    message: &[u8],
) -> Vec<u8> {
    if builder.prefers_gates {
        return hash_by_lookups(builder, function, message);
    }
    let bits = message.iter().flat_map(|byte| (0..8).map(move |place| byte >> place & 1 == 1));
    let message: Vec<Bit> =
        builder.scope("message bits", |builder| bits.map(|bit| builder.private_bit(bit)).collect());
    let digest = builder.scope(function.name(), |builder| function.digest_bits(builder, &message));
    builder.scope("digest", |builder| {
        for part in digest.chunks(8 * bytes_per_element::<F>(function.digest_bytes())) {
            builder.reveal(&builder.pack(&Vec::from_iter(part.chunks(8).rev().flatten().copied())));
        }
    });
    digest
        .chunks(8)
        .map(|byte| byte.iter().rfold(0, |byte, bit| byte << 1 | u8::from(bit.value())))
        .collect()
}

fn hash_by_lookups<F: PrimeField>(
    builder: &mut Builder<F>,
    function: HashFunction,
    message: &[u8],
) -> Vec<u8> {
    let message: Vec<_> = builder.scope("message bytes", |builder| {
        let checked = message.iter().map(|&byte| {
            let byte = builder.private(byte.into());
            builder.range_by_lookups(&byte, 8);
            byte
        });
        checked.collect()
    });
    let digest =
        builder.scope(function.name(), |builder| builder.digest_by_lookups(function, &message));
    builder.scope("digest", |builder| {
        digest
            .chunks(bytes_per_element::<F>(digest.len()))
            .for_each(|part| builder.reveal(&builder.join_bytes(part)))
    });
    digest.iter().map(|byte| byte.value().into_bigint().as_ref()[0] as u8).collect()
}

/// The public values of [`hash`]: the digest in equal big-endian parts, as few as fit.
pub fn digest_elements<F: PrimeField>(digest: &[u8]) -> Vec<F> {
    digest.chunks(bytes_per_element::<F>(digest.len())).map(F::from_be_bytes_mod_order).collect()
}

fn bytes_per_element<F: PrimeField>(digest_bytes: usize) -> usize {
    digest_bytes.div_ceil(digest_bytes.div_ceil(bits_per_element::<F>() / 8))
}

/// The most bits that always fit an element.
pub fn bits_per_element<F: PrimeField>() -> usize {
    F::MODULUS_BIT_SIZE as usize - 1
}

/// "I know a message of this length with this digest", for a hash on field elements. Its digest is the one public value.
pub fn field_hash(builder: &mut Builder<Fr>, function: FieldHash, message: &[u8]) {
    // Unchecked, the elements could be any at all, and stand for no bytes.
    let elements: Vec<_> = builder.scope("message bits", |builder| {
        let checked = message.chunks(FieldHash::ELEMENT_BYTES).map(|bytes| {
            let element = builder.private(Fr::from_be_bytes_mod_order(bytes));
            if builder.prefers_gates && message.len() > MOST_BYTES_BY_BITS {
                builder.range_by_lookups(&element, 8 * bytes.len());
            } else {
                builder.range_check(&element, 8 * bytes.len());
            }
            element
        });
        checked.collect()
    });
    let digest = builder.scope(function.name(), |builder| match function {
        FieldHash::Poseidon2 if builder.prefers_gates => builder.poseidon2_by_gates(&elements),
        _ => function.digest(builder, &elements),
    });
    builder.scope("digest", |builder| builder.reveal(&digest));
}

/// "I know inputs that give these outputs", for all inputs end to end. Returns the outputs.
///
/// A gate takes one row, or none if its only reader is an XOR that can take it in.
pub fn circuit<F: PrimeField>(builder: &mut Builder<F>, circuit: &Circuit, inputs: &Bits) -> Bits {
    let mut wires = vec![Bit::constant(false)];
    builder.scope("input bits", |builder| {
        wires.extend((0..inputs.len()).map(|index| builder.private_bit(inputs.get(index, 1) == 1)))
    });
    let read = |wires: &[Bit], bit: boolean::Bit| wires[bit.wire()].inverted_if(bit.is_inverted());

    let first_gate = wires.len();
    // In a trace, a merged row takes more gates than the two that it replaces.
    let is_merged = if builder.prefers_gates {
        vec![false; circuit.gates().len()]
    } else {
        merged_gates(circuit)
    };
    let merged = |bit: boolean::Bit| {
        bit.wire()
            .checked_sub(first_gate)
            .filter(|&gate| is_merged[gate])
            .map(|gate| circuit.gates()[gate])
    };
    builder.scope("gates", |builder| {
        for (gate, &is_merged) in circuit.gates().iter().zip(&is_merged) {
            let [a, b] = gate.operands();
            let inner = [(a, b), (b, a)]
                .into_iter()
                .find_map(|(inner, other)| Some((merged(inner)?, read(&wires, other))));
            wires.push(match inner {
                _ if is_merged => Bit::constant(false),
                Some((inner, other)) => {
                    let [x, y] = inner.operands().map(|bit| read(&wires, bit));
                    if inner.is_and() {
                        builder.chi_bit(other, !x, y)
                    } else {
                        builder.xor3_bits(other, x, y)
                    }
                }
                None if gate.is_and() => builder.and_bits(read(&wires, a), read(&wires, b)),
                None => builder.xor_bits(read(&wires, a), read(&wires, b)),
            });
        }
    });

    let (mut public, mut next_input) = (Vec::new(), 1);
    for input in circuit.inputs() {
        public
            .extend(wires[next_input..next_input + input.bits].iter().filter(|_| input.is_public));
        next_input += input.bits;
    }
    let outputs: Vec<Bit> = circuit.outputs().iter().map(|&bit| read(&wires, bit)).collect();
    public.extend(&outputs);
    builder.scope("public values", |builder| {
        public.chunks(bits_per_element::<F>()).for_each(|part| builder.reveal(&builder.pack(part)))
    });
    Bits::pack(&Vec::from_iter(outputs.iter().map(|bit| u8::from(bit.value()))))
}

/// The public values of [`circuit`]: its public inputs and outputs end to end, low bit first.
pub fn bit_elements<F: PrimeField>(public: &Bits) -> Vec<F> {
    let size = bits_per_element::<F>();
    let parts = (0..public.len())
        .step_by(size)
        .map(|start| public.slice(start, size.min(public.len() - start)));
    parts.map(|part| F::from_le_bytes_mod_order(part.as_bytes())).collect()
}

/// The gates that become part of the XOR that alone reads them. No gate takes in more than one, or
/// both takes one in and is taken.
fn merged_gates(circuit: &Circuit) -> Vec<bool> {
    let operands = circuit.gates().iter().flat_map(|gate| gate.operands());
    let (first_gate, mut readers) = (1 + circuit.input_bits(), vec![0u8; circuit.gates().len()]);
    for gate in operands
        .chain(circuit.outputs().iter().copied())
        .filter_map(|bit| bit.wire().checked_sub(first_gate))
    {
        readers[gate] = readers[gate].saturating_add(1);
    }

    let (mut is_merged, mut has_merged) = (vec![false; readers.len()], vec![false; readers.len()]);
    for (index, gate) in circuit.gates().iter().enumerate().filter(|(_, gate)| !gate.is_and()) {
        let mut operands =
            gate.operands().into_iter().filter_map(|bit| bit.wire().checked_sub(first_gate));
        if let Some(inner) = operands.find(|&inner| readers[inner] == 1 && !has_merged[inner]) {
            (is_merged[inner], has_merged[index]) = (true, true);
        }
    }
    is_merged
}
