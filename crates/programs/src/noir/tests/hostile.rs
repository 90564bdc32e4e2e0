use std::io::Write;

use acir::SerializationFormat;
use acir::brillig::{BitSize, BlackBoxOp, IntegerBitSize, MemoryAddress};
use acir::circuit::brillig::{BrilligBytecode, BrilligFunctionId, BrilligInputs};
use acir::circuit::{AssertionPayload, ExpressionOrMemory, OpcodeLocation};
use base64::Engine;
use flate2::write::GzEncoder;
use tacit_circuit::r1cs::MAX_ROWS;
use tacit_core::Cause;

use super::*;
use crate::noir::brillig::Meter;

type Code = acir::brillig::Opcode<FieldElement>;

fn stopped(bytecode: Vec<Code>) -> tacit_core::Error {
    let (inputs, outputs, predicate) = (Vec::new(), Vec::new(), expression(&[], &[], 1));
    let main = function(
        0,
        vec![Opcode::BrilligCall { id: BrilligFunctionId::new(0), inputs, outputs, predicate }],
        [],
    );
    let unconstrained_functions =
        vec![BrilligBytecode { function_name: "hint".to_owned(), bytecode }];
    let (program, run) = (
        checked(Bytecode { functions: vec![main], unconstrained_functions }).unwrap(),
        Run::default(),
    );
    let mut meter = Meter::new(&run);
    meter.most_steps = 1 << 16;
    program.run_main(&[], meter).map(drop).unwrap_err()
}

fn set(destination: MemoryAddress, value: u32) -> Code {
    Code::Const {
        destination,
        bit_size: BitSize::Integer(IntegerBitSize::U32),
        value: value.into(),
    }
}

#[test]
fn a_hint_meets_its_limits() {
    let (far, [stack, cell]) = (1 << 30, [0, 1].map(MemoryAddress::Direct));
    let radix = BlackBoxOp::ToRadix {
        input: cell,
        radix: cell,
        output_pointer: stack,
        num_limbs: cell,
        output_bits: cell,
    };
    let forget = Code::Const { destination: stack, bit_size: BitSize::Field, value: 0u32.into() };
    for (bytecode, limit) in [
        (vec![Code::Jump { location: 0 }], "65536 steps"),
        (vec![Code::Call { location: 0 }], "65536 steps"),
        (vec![set(MemoryAddress::Direct(far), 0)], "cells"),
        (vec![set(stack, far), forget, set(MemoryAddress::Relative(0), 0)], "cells"),
        (vec![set(cell, far), Code::Store { destination_pointer: cell, source: cell }], "cells"),
        (
            vec![
                set(MemoryAddress::Relative(0), 100),
                set(cell, far),
                Code::Store { destination_pointer: MemoryAddress::Relative(1), source: cell },
            ],
            "cells",
        ),
        (vec![set(cell, far), Code::BlackBox(radix)], "cells"),
    ] {
        let error = stopped(bytecode);
        assert!(
            error.to_string().contains(limit) && error.known_cause() == Some(&Cause::SpentBudget),
            "{error}"
        );
    }
    let panics = vec![Code::Load { destination: cell, source_pointer: cell }];
    assert_eq!(stopped(panics).to_string(), "an unconstrained function fails, at opcode 0 of f");
}

#[test]
fn malformed_and_endless_bytecode_is_refused() {
    let calls = |callee: u32, times: usize| {
        function(0, vec![call(callee, &[], &[], expression(&[], &[], 1)); times], [])
    };
    let doubling = Vec::from_iter((1..40).map(|callee| calls(callee, 2)).chain([calls(0, 0)]));
    let mut wordy = function(1, vec![block(0, &[0; 3000])], []);
    let payload = vec![ExpressionOrMemory::Memory(BlockId::new(0)); 3000];
    wordy.assert_messages =
        vec![(OpcodeLocation::Acir(0), AssertionPayload { error_selector: 0, payload })];
    let short = BlackBox::Poseidon2Permutation { inputs: vec![constant(0)], outputs: vec![w(0)] };
    for (functions, cause) in [
        (vec![], "no functions"),
        (vec![calls(1, 1), calls(2, 1), calls(1, 1)], "cycle"),
        (vec![calls(0, 1)], "opcode 0 of function f is malformed"),
        (vec![calls(1, 1), function(1, vec![], [])], "malformed"),
        (vec![function(1, vec![read(0, 0, 1)], [])], "malformed"),
        (vec![function(1, vec![block(0, &[0]), block(0, &[0])], [])], "opcode 1"),
        (vec![function(0, vec![Opcode::BlackBoxFuncCall(short)], [])], "malformed"),
        (doubling, "the limit is"),
        (vec![wordy], "an assertion's message has over"),
    ] {
        let error = checked(Bytecode { functions, unconstrained_functions: Vec::new() })
            .map(drop)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// A program's weight is only an estimate of its rows.
#[test]
fn lowering_stops_at_the_first_opcode_over_the_limit() {
    let program = program(vec![function(1, vec![zero(&[(1, 0, 0)], &[], -1); 2], [])]);
    let (mut builder, one) = (Builder::new(Keep::Counts), Fr::from(1).into());
    (0..MAX_ROWS).for_each(|_| builder.enforce(&one, &one, &one));
    let error = program.lower(Target::R1cs, builder, &[]).map(drop).unwrap_err();
    assert!(error.to_string().contains(&format!("has {} constraints", MAX_ROWS + 1)), "{error}");
}

#[test]
fn a_gzip_bomb_is_refused() {
    // A flush ends a block on a whole byte, so one megabyte's blocks can be repeated.
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::best());
    let [first, second] = [(); 2].map(|()| {
        encoder.write_all(&[0; 1 << 20]).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().len()
    });
    let bomb = [&encoder.get_ref()[..], &encoder.get_ref()[first..second].repeat(1000)].concat();
    assert_eq!(refusal(&bomb), "the bytecode inflates to over the limit of 268435456 bytes");
}

fn refusal(packed: &[u8]) -> String {
    let bytecode = base64::prelude::BASE64_STANDARD.encode(packed);
    let artifact = format!(
        r#"{{"noir_version": "1.0.0", "abi": {{"parameters": []}}, "bytecode": "{bytecode}"}}"#
    );
    Program::read(artifact.as_bytes()).map(drop).unwrap_err().to_string()
}

#[test]
fn deep_nesting_and_endless_copies_are_refused() {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&[&[4], &[0x81, 1, 0x92, 0x91].repeat(100_000)[..]].concat()).unwrap();
    assert!(refusal(&encoder.finish().unwrap()).ends_with("nests over 128 deep"));

    let (inputs, predicate) =
        (vec![BrilligInputs::MemoryArray(BlockId::new(0)); 10_000], expression(&[], &[], 1));
    let hint = Opcode::BrilligCall {
        id: BrilligFunctionId::new(0),
        inputs,
        outputs: Vec::new(),
        predicate,
    };
    let unconstrained_functions =
        vec![BrilligBytecode { function_name: String::new(), bytecode: vec![Code::Return] }];
    let functions = vec![function(1, vec![block(0, &[0; 10_000]), hint], [])];
    assert!(checked(Bytecode { functions, unconstrained_functions }).is_err());
}

#[test]
fn every_format_of_bytecode_is_read() {
    for format in [
        SerializationFormat::Msgpack,
        SerializationFormat::MsgpackCompact,
        SerializationFormat::MsgpackTagged,
    ] {
        let bytecode = Bytecode {
            functions: vec![function(1, vec![range(operand(0), 8)], [])],
            unconstrained_functions: Vec::new(),
        };
        let cause = refusal(&Bytecode::serialize_program_with_format(&bytecode, format));
        assert_eq!(cause, "the program's ABI does not describe its bytecode");
    }
}
