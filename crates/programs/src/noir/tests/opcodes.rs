use ark_ff::Field;

use super::*;

/// Each case is the inputs, the claimed results, and whether that is true.
#[track_caller]
fn check(functions: Vec<Function>, cases: &[(&[i64], &[i64], bool)]) {
    let program = program(functions);
    for rows in TARGETS.map(|target| program.rows(target)) {
        for &(inputs, results, is_true) in cases {
            let (inputs, results) = (elements(inputs), elements(results));
            assert_eq!(program.results(&inputs).as_ref() == Some(&results), is_true, "{inputs:?}");
            assert_eq!(rows.accept(&inputs, &results), is_true, "{inputs:?} for {:?}", rows.1);
        }
    }
}

#[test]
fn an_index_is_below_the_length_and_not_the_next_power() {
    let main = function(4, vec![block(0, &[0, 1, 2]), read(0, 3, 4)], [4]);
    let cases: [(&[i64], &[i64], _); 4] = [
        (&[7, 8, 9, 2], &[9], true),
        (&[7, 8, 9, 3], &[0], false),
        (&[7, 8, 9, 3], &[9], false),
        (&[7, 8, 9, -1], &[0], false),
    ];
    check(vec![main], &cases);
    let constant_index = vec![block(0, &[0]), zero(&[], &[(1, 1)], -1), read(0, 1, 2)];
    check(vec![function(1, constant_index, [2])], &[(&[0], &[0], false)]);
    check(vec![function(1, vec![block(0, &[]), read(0, 0, 1)], [1])], &[(&[0], &[0], false)]);
}

#[test]
fn a_read_is_never_stale_even_at_a_constant_index() {
    let opcodes = vec![
        zero(&[], &[(1, 4)], 0),
        block(0, &[0, 1]),
        read(0, 4, 5),
        write(0, 2, 3),
        read(0, 4, 6),
    ];
    let cases: [(&[i64], &[i64], _); 3] = [
        (&[7, 8, 0, 9], &[7, 9], true),
        (&[7, 8, 0, 9], &[7, 7], false),
        (&[7, 8, 1, 9], &[7, 7], true),
    ];
    check(vec![function(4, opcodes, [5, 6])], &cases);
}

#[test]
fn logic_bounds_its_operands_with_no_range() {
    let and = BlackBox::AND { lhs: operand(0), rhs: operand(1), num_bits: 8, output: w(2) };
    let xor = BlackBox::XOR { lhs: operand(0), rhs: constant(3), num_bits: 8, output: w(2) };
    let cases: [(&[i64], &[i64], _); 3] =
        [(&[255, 6], &[6], true), (&[256, 6], &[0], false), (&[6, 262], &[6], false)];
    check(vec![function(2, vec![Opcode::BlackBoxFuncCall(and)], [2])], &cases);
    let cases: [(&[i64], &[i64], _); 3] =
        [(&[6], &[5], true), (&[256], &[3], false), (&[256], &[259], false)];
    check(vec![function(1, vec![Opcode::BlackBoxFuncCall(xor)], [2])], &cases);
}

#[test]
fn the_narrowest_and_widest_ranges() {
    let ranged =
        |input, bits| vec![function(1, vec![range(operand(0), 254), range(input, bits)], [])];
    check(ranged(operand(0), 0), &[(&[0], &[], true), (&[1], &[], false)]);
    check(ranged(operand(0), 253), &[(&[1], &[], true), (&[-1], &[], false)]);
    check(ranged(operand(0), 254), &[(&[-1], &[], true)]);
    check(ranged(constant(256), 8), &[(&[0], &[], false)]);
    check(ranged(constant(255), 8), &[(&[0], &[], true)]);
}

#[test]
fn a_split_of_the_whole_field_has_one_answer() {
    let and = BlackBox::AND { lhs: operand(0), rhs: constant(1), num_bits: 254, output: w(1) };
    let program = program(vec![function(1, vec![Opcode::BlackBoxFuncCall(and)], [1])]);
    let Rows(_, target, Built { system, gates, .. }) = program.rows(Target::R1cs);
    assert_eq!(program.rows(target).agree_with_the_solver(&[-Fr::ONE]), Some(elements(&[0])));

    // The bits of the modulus also add up to zero, and the lowest is set.
    let mut builder = Builder::new(Keep::Witness(0));
    let modulus: num_bigint::BigUint = <Fr as ark_ff::PrimeField>::MODULUS.into();
    (0..254).for_each(|place| builder.lie(1 + place, modulus.bit(place as u64).into()));
    let wires = program.lower(target, builder, &elements(&[0, 1])).unwrap().witness;
    assert_eq!(gates.false_rows(&system, &wires).len(), 1);
}

#[test]
fn a_range_after_a_wider_split_still_binds() {
    let xor = BlackBox::XOR { lhs: operand(0), rhs: operand(0), num_bits: 16, output: w(1) };
    let main = function(1, vec![Opcode::BlackBoxFuncCall(xor), range(operand(0), 4)], [1]);
    check(vec![main], &[(&[15], &[0], true), (&[16], &[0], false)]);
}

#[test]
fn a_disabled_call_gives_zeros_and_an_enabled_one_asserts() {
    let main = function(2, vec![call(1, &[1], &[2], expression(&[], &[(1, 0)], 0))], [2]);
    let opcodes =
        vec![range(operand(0), 4), zero(&[(1, 0, 0)], &[], -9), zero(&[], &[(1, 0), (-1, 1)], 1)];
    let cases: [(&[i64], &[i64], _); 7] = [
        (&[1, 3], &[4], true),
        (&[0, 99], &[0], true),
        (&[0, 3], &[4], false),
        (&[1, 3], &[0], false),
        (&[1, 4], &[5], false),
        (&[1, -3], &[-2], false),
        (&[2, 3], &[8], false),
    ];
    check(vec![main, function(1, opcodes, [1])], &cases);
}

#[test]
fn a_short_equation_takes_no_row_and_a_shared_factor_one() {
    let opcodes = vec![
        zero(&[], &[(2, 0), (1, 1), (-1, 3)], 5),
        zero(&[(1, 3, 0), (4, 1, 3), (1, 3, 2)], &[(-1, 4)], 0),
    ];
    let program = program(vec![function(3, opcodes, [4])]);
    let rows = program.rows(Target::R1cs);
    assert_eq!(
        (rows.2.rows, rows.agree_with_the_solver(&elements(&[1, 2, 3]))),
        (1, Some(elements(&[108])))
    );
}

#[test]
fn a_sum_that_gets_a_wire_is_bound_to_it() {
    let opcodes = vec![zero(&[], &[(1, 0), (1, 1), (-1, 2)], 0), zero(&[(1, 2, 2)], &[(-1, 3)], 0)];
    let program = program(vec![function(2, opcodes, [3])]);
    let Rows(_, target, Built { system, gates, .. }) = program.rows(Target::Plonkish);
    for (sum, false_rows) in [(3, 0), (4, 1)] {
        let mut builder = Builder::new(Keep::Witness(0));
        builder.lie(2, sum.into());
        let wires = program.lower(target, builder, &elements(&[1, 2, sum * sum])).unwrap().witness;
        assert_eq!(gates.false_rows(&system, &wires).len(), false_rows);
    }
}

#[test]
fn much_logic_takes_about_a_row_a_bit_under_challenges() {
    const COUNT: u32 = 400;
    let logic = |index: u32| {
        let (lhs, rhs, output) = (operand(2 * index), operand(2 * index + 1), w(2 * COUNT + index));
        Opcode::BlackBoxFuncCall(match index % 2 {
            0 => BlackBox::AND { lhs, rhs, num_bits: 64, output },
            _ => BlackBox::XOR { lhs, rhs, num_bits: 64, output },
        })
    };
    let program = program(vec![function(
        2 * COUNT,
        (0..COUNT).map(logic).collect(),
        3 * COUNT - 2..3 * COUNT,
    )]);
    let rows = program.rows(Target::Challenged);
    let mut inputs = Vec::from_iter(
        (0..2 * u64::from(COUNT)).map(|index| Fr::from(index.wrapping_mul(u64::MAX / 7))),
    );
    let results = rows.agree_with_the_solver(&inputs).unwrap();
    inputs[0] = (1u128 << 64).into();
    assert!(!rows.accept(&inputs, &results));
    let lowered = rows.2.gates.lower_with_challenges(&rows.2.system).unwrap().rows().len();
    assert!(lowered < 80 * COUNT as usize + 5000, "{lowered}");
}
