//! Small random programs, with constants, repeated witnesses and predicates.

use acir::native_types::WitnessMap;
use acvm::compiler::validator::validate_witness;
use bn254_blackbox_solver::Bn254BlackBoxSolver;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const PARAMETERS: u32 = 3;

/// A function that may call `callee`, and the number of its witnesses. It returns the last.
fn random_function(random: &mut StdRng, callee: Option<u32>) -> (Function, u32) {
    let (mut count, mut opcodes) = (PARAMETERS, vec![block(0, &[0, 1, 2])]);
    for _ in 0..random.random_range(1..7) {
        let [a, b, c] = [(); 3].map(|()| random.random_range(0..count));
        let [p, q, r] = [(); 3].map(|()| random.random_range(-1..3));
        let [lhs, rhs] = [a, b]
            .map(|index| if random.random_bool(0.2) { constant(index) } else { operand(index) });
        let num_bits = [0, 1, 2, 3, 12, 70, 254][random.random_range(0..7)];
        let out = if random.random_bool(0.1) { c } else { count };
        let (opcode, has_output) = match (random.random_range(0..10), callee) {
            (0, _) => (zero(&[(p, a, b), (q, b, c)], &[(r, a), (-1, out)], 0), true),
            (1, _) => (zero(&[], &[(p, a), (q, b), (-1, out)], r), true),
            (2, _) => (zero(&[], &[(-1, out)], r), true),
            (3, _) => (range(lhs, num_bits), false),
            (4, _) => (
                Opcode::BlackBoxFuncCall(BlackBox::AND { lhs, rhs, num_bits, output: w(out) }),
                true,
            ),
            (5, _) => (
                Opcode::BlackBoxFuncCall(BlackBox::XOR { lhs, rhs, num_bits, output: w(out) }),
                true,
            ),
            (6, _) => (write(0, a, b), false),
            (7 | 8, Some(callee)) => {
                (call(callee, &[a, b, c], &[out], expression(&[], &[(p, b)], q.min(1))), true)
            }
            _ => (read(0, a, out), true),
        };
        opcodes.push(opcode);
        count += u32::from(has_output && out == count);
    }
    opcodes.push(zero(&[], &[(1, count - 1), (-1, count)], 1));
    (function(PARAMETERS, opcodes, [count]), count + 1)
}

fn random_inputs(random: &mut StdRng) -> Vec<Fr> {
    (0..PARAMETERS).map(|_| [0, 0, 1, 1, 2, 3, -1][random.random_range(0..7)].into()).collect()
}

#[test]
fn the_rows_hold_just_when_the_solver_passes() {
    let mut verdicts = [0; 2];
    for seed in 0..600 {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut functions =
            [Some(1), Some(2), None].map(|callee| random_function(random, callee).0);
        // With no result to get wrong, only the opcode that the solver stops at can fail.
        if seed % 2 == 0 {
            functions[0].return_values.0.clear();
        }
        let program = program(functions.into());
        let rows = program.rows(TARGETS[seed as usize / 2 % 3]);
        for _ in 0..4 {
            verdicts[usize::from(rows.agree_with_the_solver(&random_inputs(random)).is_some())] +=
                1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn the_rows_judge_a_changed_witness_as_the_validator_does() {
    let mut verdicts = [0; 2];
    for seed in 0..600 {
        let random = &mut StdRng::seed_from_u64(seed);
        let (main, count) = random_function(random, None);
        let program = program(vec![function(PARAMETERS, main.opcodes, 0..count)]);
        let Some(mut values) = program.results(&random_inputs(random)) else { continue };
        values[random.random_range(0..count) as usize] += Fr::from(1);
        let mut witnesses = WitnessMap::new();
        for (index, &value) in (0..).zip(&values) {
            witnesses.insert(w(index), FieldElement::from_repr(value));
        }
        let is_valid =
            validate_witness(&Bn254BlackBoxSolver, &witnesses, &program.bytecode.functions[0])
                .is_ok();
        assert_eq!(
            program.rows(TARGETS[seed as usize % 3]).accept(&[], &values),
            is_valid,
            "{seed}"
        );
        verdicts[usize::from(is_valid)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}
