//! The assembled verifier on the embedded EVM.

use crate::common::{case, case_in, cases};
use tacit_evm::{Context, Contract, MAX_PUBLICS, machine};

#[test]
fn every_call_gets_its_verdict() {
    for case in cases(&[0, 1, 2, 5], 3) {
        let code = case.contract().bytecode();
        for (name, calldata, verdict) in case.calls() {
            assert_eq!(
                machine::call(&code, &calldata).unwrap().verdict,
                verdict,
                "{} values: {name}",
                case.key.publics()
            );
        }
    }
}

#[test]
fn a_value_out_of_range_does_not_use_up_the_callers_gas() {
    let case = case(1, 2);
    let code = case.contract().bytecode();
    for (name, calldata, _) in
        case.calls().into_iter().filter(|(name, ..)| name.ends_with("modulus"))
    {
        assert!(machine::call(&code, &calldata).unwrap().gas < 100_000, "{name}");
    }
}

#[test]
fn a_batch_of_16_costs_under_80_000_gas_a_proof() {
    let case = case(1, 16);
    let call = machine::call(&case.contract().bytecode(), &case.batch(&case.claims)).unwrap();
    assert_eq!(call.verdict, Some(true));
    assert!((machine::least_gas(16, 1)..=16 * 80_000).contains(&call.gas), "{call:?}");
}

#[test]
fn a_context_costs_at_most_7_500_gas() {
    let [without, with] = [false, true].map(|is_given| {
        let case = case_in(Some(is_given), 2, 1);
        machine::call(&case.contract().bytecode(), &case.single()).unwrap().gas
    });
    assert!((6_150..=7_500).contains(&(with - without)), "{with} and {without}");
}

#[test]
fn the_floor_on_calldata_is_not_counted_as_execution() {
    let (stop, calldata) = ([0], [1; 1000]);
    let call = machine::call(&stop, &calldata).unwrap();
    assert_eq!((call.gas, call.execution_gas), (61_000, 0));
    assert_eq!(machine::floor_gas(&calldata), call.gas);
}

#[test]
fn the_limit_on_public_values_from_both_sides() {
    let largest = case(MAX_PUBLICS, 1);
    assert_eq!(
        machine::call(&largest.contract().bytecode(), &largest.single()).unwrap().verdict,
        Some(true)
    );
    assert!(Contract::new(&case(MAX_PUBLICS + 1, 0).key, None, Context::None).is_err());
}

#[test]
fn a_hostile_name_stays_inside_its_comment() {
    let case = case(0, 0);
    let source = |text: &str| {
        let source = case.contract().solidity(text, &[text.to_owned()]);
        source.trim_end().rsplit_once('\n').expect("a checksum ends it").0.to_owned()
    };
    let hostile = source("x\n} */ contract Evil { @custom \u{2028}\r\u{202e}");
    assert_eq!(hostile.replace("x  contract Evil  custom ", "x"), source("x"));
}

/// No call can show this: a forgery needs the weights of whatever other seed there might be.
#[test]
fn a_batchs_seed_is_the_hash_of_all_its_rows() {
    let source = case(1, 0).source();
    let lines = Vec::from_iter(source.lines().map(str::trim));
    assert!(
        lines.windows(2).any(|pair| pair
            == [
                "calldatacopy(scratch, rows.offset, mul(rows.length, 288))",
                "let seed := keccak256(scratch, mul(rows.length, 288))",
            ]),
        "{source}"
    );
}
