use ark_bn254::Fr;
use ark_ff::{BigInteger, Field, PrimeField};
use wasm_encoder::Instruction::{
    self, Br, Call, Drop, End, I32Const, Loop, MemoryGrow, Unreachable,
};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, ImportSection, MemorySection, MemoryType, Module, TypeSection,
    ValType,
};

use super::Calculator;
use super::arithmetic::{self, NATIVES};
use super::patch::Outline;
use crate::Run;

/// A calculator of no wires and no inputs, whose `init` and `getMessageChar` have this code.
fn module(import: (&str, &str), pages: u64, code: &[Instruction<'_>]) -> Vec<u8> {
    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    types.ty().function([], []);
    types.ty().function([], [ValType::I32]);
    types.ty().function([ValType::I32], []);
    imports.import(import.0, import.1, EntityType::Function(0));
    let (mut functions, mut exports, mut bodies) =
        (FunctionSection::new(), ExportSection::new(), CodeSection::new());
    for (index, (name, kind, code)) in (1..).zip([
        ("getVersion", 1, &[I32Const(2)][..]),
        ("getSharedRWMemoryStart", 1, &[I32Const(0)]),
        ("getWitnessSize", 1, &[I32Const(0)]),
        ("getInputSize", 1, &[I32Const(0)]),
        ("getRawPrime", 0, &[]),
        ("getMessageChar", 1, &[code, &[I32Const(0)]].concat()),
        ("init", 2, code),
    ]) {
        let mut body = Function::new([]);
        for instruction in code.iter().chain([&End]) {
            body.instruction(instruction);
        }
        functions.function(kind);
        exports.export(name, ExportKind::Func, index);
        bodies.function(&body);
    }
    let (mut memories, mut data, mut module) =
        (MemorySection::new(), DataSection::new(), Module::new());
    memories.memory(MemoryType {
        minimum: pages,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    exports.export("memory", ExportKind::Memory, 0);
    data.active(0, &ConstExpr::i32_const(0), Fr::MODULUS.to_bytes_le());
    module.section(&types).section(&imports).section(&functions).section(&memories);
    module.section(&exports).section(&bodies).section(&data);
    module.finish()
}

#[test]
fn a_hostile_module_meets_a_limit_and_reaches_nothing() {
    const PRINT: (&str, &str) = ("runtime", "printErrorMessage");
    for (import, pages, code, cause) in [
        (PRINT, 1, &[Loop(BlockType::Empty), Br(0), End][..], "over its limit of 100000 steps"),
        (PRINT, 60_000, &[], "over its limit of 268435456 bytes of memory"),
        (PRINT, 1, &[I32Const(60_000), MemoryGrow(0), Drop, Unreachable], "bytes of memory"),
        (PRINT, 1, &[Call(0)], "stops with a fault"),
        (PRINT, 1, &[I32Const(0), Call(7)], "nest too deeply"),
        (("wasi_snapshot_preview1", "sock_accept"), 1, &[], "not a witness calculator"),
        (("env", "memory"), 1, &[], "circom 1"),
    ] {
        let run = Run::default();
        let outcome =
            Calculator::new(&module(import, pages, code), 0, &run).and_then(|mut calculator| {
                calculator.most_fuel = 100_000;
                calculator.witness(b"{}", &run)
            });
        let error = outcome.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn native_and_interpreted_arithmetic_agree() {
    let data = std::path::PathBuf::from(std::env::var_os("TACIT_DATA").unwrap());
    let file = std::fs::read(data.join("circom/programs/checks/circuit.wasm")).unwrap();
    let (mut outline, run) = (Outline::read(&file).unwrap(), Run::default());
    let exports =
        Vec::from_iter(outline.natives.iter().map(|(&index, &place)| (NATIVES[place].name, index)));
    assert_eq!(exports.len(), NATIVES.len());
    let native = outline.patch(&file, &exports).unwrap();
    outline.natives.clear();
    let mut machines = [native, outline.patch(&file, &exports).unwrap()]
        .map(|module| Calculator::unpatched(&module, 70, &run).unwrap().start(&run).unwrap());

    // Each value in each form that holds it: short, long, and long in Montgomery form.
    let small = [0, 1, 2, 31, 32, 64, 253, 254, 256, i32::MAX, -1, -33, -254, i32::MIN + 1];
    let large = [31, 32, 128, 253]
        .map(|bits| Fr::from(2).pow([bits]))
        .into_iter()
        .chain([-Fr::from(2).inverse().unwrap(), Fr::from(7).pow([99])]);
    let long = small
        .into_iter()
        .map(Fr::from)
        .chain(large)
        .flat_map(|value| [(0x80, value.into_bigint()), (0xc0, value.0)]);
    let short = small.map(|value| [&value.to_le_bytes()[..], &[0; 36]].concat());
    let elements = Vec::from_iter(
        long.map(|(flags, integer)| [&[0; 7][..], &[flags], &integer.to_bytes_le()].concat())
            .chain(short),
    );

    const START: usize = 600_000;
    for ((name, _), (a, b)) in exports.iter().flat_map(|export| {
        elements
            .iter()
            .flat_map(|a| elements.iter().map(move |b| (a, b)))
            .map(move |pair| (export, pair))
    }) {
        let is_on_integers = name.starts_with("Fr_F1m") || name.starts_with("Fr_int");
        let is_unary =
            ["Fr_F1m_square", "Fr_F1m_fromMontgomery", "Fr_int_inverseMod"].contains(name);
        if is_unary && a != b {
            continue;
        }
        let [native, interpreted] = machines.each_mut().map(|machine| {
            let prime = Fr::MODULUS.to_bytes_le();
            machine.memory()[START..START + 152]
                .copy_from_slice(&[a, b, &vec![0; 40], &prime].map(|part| &part[..]).concat());
            let [a, b, out, prime] = [0, 40, 80, 120].map(|offset| START as u32 + offset);
            match *name {
                "Fr_int_inverseMod" => machine.call::<_, ()>(name, (a + 8, prime, out + 8)),
                _ if is_unary => machine.call(name, (a + 8, out + 8)),
                _ if is_on_integers => machine.call(name, (a + 8, b + 8, out + 8)),
                _ => machine.call(name, (out, a, b)),
            }
            .unwrap();
            let memory = machine.memory();
            if is_on_integers {
                arithmetic::integer(memory, START + 88)
            } else {
                arithmetic::value(memory, START + 80)
            }
        });
        assert_eq!(native, interpreted, "{name} of {a:x?} and {b:x?}");
    }
}
