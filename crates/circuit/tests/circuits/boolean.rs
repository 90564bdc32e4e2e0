//! The builder, the chains and the Bristol readers.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tacit_circuit::Bits;
use tacit_circuit::boolean::{Bit, Builder, Circuit, GateKind, Input, bristol, chain};

/// Outputs (a0·b0, ¬(a1·b1), a0 ⊕ 1, b1).
const EVERY_GATE: &str = "7 12\n2 2 2\n1 4\n\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n2 1 4 6 8 AND\n\
                          1 1 5 9 INV\n2 1 0 6 10 XOR\n1 1 3 7 EQW\n1 1 7 11 EQW\n";
const OLD_HALF_ADDER: &str = "2 4\n1 1   2\n\n2 1 0 1 2 XOR\n2 1 0 1 3 AND\n";

fn run(circuit: &Circuit, input: u8) -> u8 {
    circuit
        .evaluate(&Bits::from_integer(&[input], circuit.input_bits()).unwrap())
        .outputs
        .as_bytes()[0]
}

fn error(text: &str) -> String {
    bristol::read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn every_gate_of_both_formats_computes_its_function() {
    let circuit = bristol::read(EVERY_GATE.as_bytes()).unwrap();
    for input in 0..16 {
        let [a0, a1, b0, b1] = [0, 1, 2, 3].map(|place| input >> place & 1);
        assert_eq!(run(&circuit, input), a0 & b0 | (a1 & b1 ^ 1) << 1 | (a0 ^ 1) << 2 | b1 << 3);
    }
    let adder = bristol::read(OLD_HALF_ADDER.as_bytes()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|input| run(&adder, input)), [0, 1, 1, 2]);
    let one_party = bristol::read(b"1 3\n2 0 1\n2 1 0 1 2 AND").unwrap();
    assert_eq!(one_party.inputs(), [Input { bits: 2, is_public: false }]);
}

#[test]
fn spelling_does_not_change_the_circuit() {
    for text in [EVERY_GATE, OLD_HALF_ADDER] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let spellings: [Vec<u8>; 10] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \t\n\n  \n ").into(),
            text.replace(' ', "\t").into(),
            text.replace(' ', "\u{a0}").into(),
            text.replace("\n\n", "\n").into(),
            format!("\u{feff}\n{text}").into(),
            text.trim_end().into(),
            text.to_lowercase().into(),
            utf16,
        ];
        let digest = bristol::read(text.as_bytes()).unwrap().digest();
        for spelling in spellings {
            assert_eq!(bristol::read(&spelling).unwrap().digest(), digest);
        }
    }
}

#[test]
fn the_digest_covers_gates_outputs_widths_and_visibility() {
    let read = |text: &str| bristol::read(text.as_bytes()).unwrap();
    let digests = [
        read(EVERY_GATE),
        read(EVERY_GATE).with_public_inputs(&[1]).unwrap(),
        read(&EVERY_GATE.replace("8 AND", "8 XOR")),
        read(&EVERY_GATE.replace("INV", "EQW")),
        read(&EVERY_GATE.replace("2 2 2", "2 1 3")),
        read(&EVERY_GATE.replace("\n1 4\n", "\n2 1 3\n")),
    ]
    .map(|circuit| circuit.digest());
    assert_eq!(digests.iter().collect::<std::collections::HashSet<_>>().len(), digests.len());
}

#[test]
fn each_fault_is_reported_with_its_line() {
    for (from, to, message) in [
        (
            "7 12",
            "8 12",
            "line 1: the header declares 8 gates, but the file ends on line 11 after 7",
        ),
        ("7 12", "6 12", "line 11: the header declares 6 gates, and this is one more"),
        ("7 12", "7 13", "line 1: output wire 12 is never set"),
        ("7 12", "7", "line 1: a Bristol circuit starts with two numbers"),
        ("7 12", "1099511627776 12", "line 1: the header declares 1099511627776 gates; the limit"),
        ("7 12", "7 1099511627776", "line 1: the header declares 1099511627776 wires; the limit"),
        ("7 12", "7 200000000", "line 1: the header declares 200000000 wires, more than"),
        ("2 2 2", "3 2 2", "line 2: the line declares 3 input values, but gives 2 widths"),
        ("2 2 2", "2 2 20", "line 2: the inputs have 22 bits, but the header declares 12 wires"),
        ("2 2 2", "2 2 1099511627776", "line 2: the inputs have 1099511627778 bits; the limit"),
        ("\n1 4\n", "\n1 0\n", "line 3: an output value has no bits"),
        ("4 6 8 AND", "4 12 8 AND", "line 7: wire 12 is out of range"),
        ("4 6 8 AND", "4 6 12 AND", "line 7: wire 12 is out of range"),
        ("4 6 8 AND", "4 9 8 AND", "line 7: wire 9 is read before it is set"),
        ("4 6 8 AND", "4 8 8 AND", "line 7: wire 8 is read before it is set"),
        ("0 1 2 3 4 5 MAND", "0 4 2 3 4 5 MAND", "line 5: wire 4 is read before it is set"),
        ("4 6 8 AND", "4 6 5 AND", "line 7: wire 5 is set twice"),
        ("4 6 8 AND", "4 6 0 AND", "line 7: wire 0 is set twice: it is an input"),
        ("2 1 4 6 8 AND", "1 1 4 8 AND", "line 7: wrong arity"),
        ("2 1 4 6 8 AND", "2 1 4 8 AND", "line 7: wrong arity"),
        ("4 2 0", "3 2 0", "line 5: wrong arity"),
        ("1 1 1 6 EQ", "1 1 2 6 EQ", "line 6: wrong arity or operands"),
        ("8 AND", "8 MUX", "line 7: unknown gate `MUX`"),
        ("8 AND", "8 AND 3", "line 7: unexpected '3' after the gate's name"),
        ("4 6 8 AND", "4 -6 8 AND", "line 7: unexpected '-'"),
        ("4 6 8 AND", "4 6.0 8 AND", "line 7: unexpected '.'"),
        ("4 6 8 AND", "4 99999999999999999999999 8 AND", "line 7: a number is too large"),
        ("7 11 EQW\n", "7 1", "line 11: the line ends before its gate's name"),
        ("7 11 EQW\n", "7 11 E", "line 11: unknown gate `E`"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let actual = error(&EVERY_GATE.replace(from, to).replace('\n', ending));
            assert!(actual.starts_with(message), "{to:?} gave: {actual}");
        }
    }
}

#[test]
fn no_cut_is_accepted_and_no_mutation_panics() {
    for text in [EVERY_GATE, OLD_HALF_ADDER] {
        for cut in 0..text.trim_end().len() {
            assert!(bristol::read(&text.as_bytes()[..cut]).is_err(), "{:?}", &text[..cut]);
        }
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..20_000 {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..rng.random_range(1..4) {
                bytes[rng.random_range(0..text.len())] =
                    b"0123456789 \nA\0\xc3"[rng.random_range(0..15)];
            }
            if let Ok(circuit) = bristol::read(&bytes) {
                let outputs = circuit.evaluate(&Bits::zeros(circuit.input_bits())).outputs;
                assert_eq!(outputs.len(), circuit.output_widths().iter().sum::<usize>());
            }
        }
    }
}

#[test]
fn chains_follow_their_definition() {
    for (kind, gates, input) in
        (0..32 * 24).map(|n| ([GateKind::And, GateKind::Xor][n % 2], 1 + n / 2 % 12, n / 24))
    {
        let mut wires: Vec<_> = (0..5).map(|place| input as u8 >> place & 1).collect();
        for i in 0..gates {
            wires.push(if kind == GateKind::And {
                wires[0] & wires[i]
            } else {
                wires[0] ^ wires[i]
            });
        }
        let circuit = chain(kind, gates).unwrap();
        assert_eq!((circuit.gates().len(), run(&circuit, input as u8)), (gates, wires[gates + 4]));
    }
    assert!(chain(GateKind::And, 0).is_err() && chain(GateKind::And, (1 << 28) + 1).is_err());
}

#[test]
fn folding_keeps_the_function_of_random_circuits() {
    let mut rng = StdRng::seed_from_u64(2);
    for _ in 0..500 {
        let mut builder = Builder::default();
        let inputs = builder.input(Input { bits: 3, is_public: false });
        // Each bit with its truth table over the eight inputs.
        let mut pool = vec![(Bit::ZERO, 0u8), (Bit::ONE, 0xff)];
        pool.extend(inputs.into_iter().zip([0xaa, 0xcc, 0xf0]));
        for _ in 0..20 {
            let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| pool[rng.random_range(0..pool.len())]);
            pool.push(match rng.random_range(0..5) {
                0 => (!a, !x),
                1 => (builder.xor_bits(a, b), x ^ y),
                2 => (builder.and_bits(a, b), x & y),
                3 => (builder.choose_bit(a, b, c), x & y | !x & z),
                _ => (builder.majority_bit(a, b, c), x & y | x & z | y & z),
            });
        }
        let (bit, table) = pool[pool.len() - 1];
        builder.output(&[bit]);
        let circuit = builder.finish().unwrap();
        assert_eq!((0..8).fold(0, |found, input| found | run(&circuit, input) << input), table);
    }
}

#[test]
fn constants_and_unused_gates_cost_nothing() {
    let mut builder = Builder::default();
    let x = builder.input(Input { bits: 2, is_public: false });
    builder.and_bits(x[0], x[1]);
    let folded = [
        builder.and_bits(x[0], Bit::ONE),
        builder.xor_bits(x[0], !x[0]),
        builder.and_bits(x[1], !x[1]),
    ];
    assert_eq!(folded, [x[0], Bit::ONE, Bit::ZERO]);
    builder.output(&folded);
    assert!(builder.finish().unwrap().gates().is_empty());
}
