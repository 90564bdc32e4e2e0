use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use tacit_kernels::ConstantTime;

use super::source::Source;
use super::*;
use crate::hashes::HashFunction;
use crate::r1cs::{Builder, Built, Keep, Linear, Witness, statements};

fn built(gadget: &dyn Fn(&mut Builder<Fr>)) -> (Built<Fr>, Witness<Fr>) {
    let [rows, values] = [Keep::Rows, Keep::Witness(0)].map(|keep| {
        let mut builder = Builder::new(keep);
        builder.prefers_gates = true;
        gadget(&mut builder);
        builder.finish().unwrap()
    });
    (rows, values.witness)
}

#[test]
fn no_choice_of_bits_passes_a_row_that_the_table_lacks() {
    let given =
        Table::new([[1, 2, 0, 0], [2, 5, 0, 0], [3, 7, 0, 0]].map(|row| row.map(Fr::from)).into());
    for name in [TableName::Range(2), TableName::Spread(2), TableName::Given(Arc::new(given))] {
        let (Built { system, gates, .. }, _) = built(&|builder| {
            let cells = [(); 2].map(|()| builder.private(Fr::ZERO));
            builder.lookup(&name, &cells.each_ref(), [Fr::ZERO; 2]);
        });
        let lowered = gates.lower(&system).unwrap();
        for cells in (0..128).map(|pair| [1, pair / 16, pair % 16].map(Fr::from)) {
            // A cheat may also give a bit the value −1 or 2.
            let bits = |choice: i32| {
                (0..lowered.wires - 3).map(move |bit| Fr::from((choice >> (2 * bit) & 3) - 1))
            };
            let passes = |choice| {
                lowered.check(&Vec::from_iter(cells.into_iter().chain(bits(choice)))).is_ok()
            };
            assert_eq!((0..64).any(passes), gates.check(&system, &cells).is_ok());
        }
    }
}

#[test]
fn the_rows_notice_every_lie_that_the_gates_do() {
    let algebra = |builder: &mut Builder<Fr>| {
        let limbs = [3, 5, 7].map(|limb| builder.private(limb.into()));
        let products = builder.limb_products(&limbs, &limbs[1..], 5);
        builder.poseidon2_by_gates(&products[..2]);
    };
    let hash =
        |builder: &mut Builder<Fr>| drop(statements::hash(builder, HashFunction::Blake2s, b"abc"));
    for (gadget, stride) in [(&algebra as &dyn Fn(&mut Builder<Fr>), 1), (&hash, 401)] {
        let (Built { system, gates, .. }, honest) = built(gadget);
        let lowered = gates.lower(&system).unwrap();
        lowered.check(&gates.lower_witness(Target::R1cs, &system, &honest).unwrap()).unwrap();
        assert_eq!(
            lowered
                .loose_wires(&gates.lower_witness(Target::R1cs, &system, &honest).unwrap())
                .unwrap(),
            [0; 0]
        );
        for wire in (1..system.wires).step_by(stride) {
            let mut lie = honest.clone();
            lie[wire] += Fr::ONE;
            let followed = gates
                .run(Target::R1cs, &system, &lie, Builder::new(Keep::Witness(0)))
                .unwrap()
                .0
                .witness;
            assert!(
                gates.check(&system, &lie).is_err() && lowered.check(&followed).is_err(),
                "{wire}"
            );
        }
    }
}

/// Each access is an index, with a value if it writes. The wires are the cells, and then each access's two.
fn program(length: u64, accesses: &[(Fr, Option<u64>)]) -> (Built<Fr>, Witness<Fr>) {
    built(&|builder| {
        let cells = Vec::from_iter((0..length).map(|cell| builder.private((100 + cell).into())));
        let mut memory = builder.memory(&cells);
        for &(index, value) in accesses {
            let index = builder.private(index);
            match value.map(|value| builder.private(value.into())) {
                Some(value) => builder.write(&mut memory, &index, &value),
                None => drop(builder.read(&memory, &index)),
            }
        }
    })
}

fn pattern(length: u64, count: u64, writes: bool) -> Vec<(Fr, Option<u64>)> {
    let access = |step: u64| ((step * step * 7 + step / 3) % length, step % 3 == 1 && writes);
    (0..count).map(|step| (access(step).0.into(), access(step).1.then_some(step))).collect()
}

type Form = fn(&mut Builder<Fr>, &Source<'_>, &memory::Usage);

/// The rows of one form of memory, and the wires that follow from `own` and these lies.
fn in_form(
    form: Form,
    circuit: &Built<Fr>,
    own: &[Fr],
    lies: &[(usize, Fr)],
) -> (Built<Fr>, Witness<Fr>) {
    built(&|builder| {
        lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
        let source = Source::new(builder, &circuit.gates, &circuit.system, own);
        form(builder, &source, &circuit.gates.usages()[0]);
    })
}

/// All wires, for fixed challenges that no first wire here depends on.
fn solved(system: &ChallengedSystem, first: &[Fr]) -> Vec<Fr> {
    let [.., challenges, second] = system.counts();
    let challenges = (0..challenges as u64).map(|challenge| Fr::from(challenge + 3).pow([1000]));
    let wires = first.iter().copied().chain(challenges).chain(vec![Fr::ZERO; second]);
    let mut wires = Vec::from_iter(wires.map(ConstantTime));
    system.solve(&mut wires);
    wires.into_iter().map(|wire| wire.0).collect()
}

/// Whether the rows with challenges hold, for a prover that checks nothing.
fn passes_with_challenges(
    circuit: &Built<Fr>,
    own: &[Fr],
    lies: &[(usize, Fr)],
) -> Result<(), String> {
    let system = circuit.gates.lower_with_challenges(&circuit.system).unwrap();
    assert!(system.counts()[3] > 0);
    let mut builder = Builder::new(Keep::Witness(0));
    lies.iter().for_each(|&(wire, value)| builder.lie(wire, value));
    let (first, _) = circuit.gates.run(Target::Challenged, &circuit.system, own, builder).unwrap();
    system.check(&solved(&system, &first.witness)).map_err(|error| error.to_string())
}

#[test]
fn the_network_takes_every_permutation_of_a_few_records_and_some_of_more() {
    let few =
        (1..=6usize).flat_map(|count| (0..(1..=count).product()).map(move |rank| (count, rank)));
    for (count, mut rank) in few.chain((7..20).map(|count| (count, usize::MAX / count))) {
        let mut free = Vec::from_iter(0..count);
        let destinations = Vec::from_iter((1..=count).rev().map(|left| {
            let chosen = free.remove(rank % left);
            rank /= left;
            chosen
        }));
        let (rows, wires) = built(&|builder| {
            let record = |&place: &usize| {
                [place, 2 * place].map(|field| builder.private((field as u64).into()))
            };
            let records = destinations.iter().map(record).collect();
            let sorted = waksman::permute(builder, records, &destinations);
            let expected = (0..count as u64).flat_map(|place| [place, 2 * place].map(Fr::from));
            assert!(sorted.as_flattened().iter().map(Linear::value).eq(expected));
        });
        rows.system.check(&wires).unwrap();
    }
}

#[test]
fn both_forms_of_memory_hold_just_for_true_reads_within_the_cells() {
    for (length, count) in [(1, 4), (2, 1), (3, 7), (5, 8), (8, 15), (11, 33)] {
        for (form, writes) in [memory_rows::scan, memory_rows::sort]
            .into_iter()
            .flat_map(|form| [(form as Form, false), (form, true)])
        {
            let accesses = pattern(length, count, writes);
            let (circuit, own) = program(length, &accesses);
            let holds = |own: &[Fr], lies: &[(usize, Fr)]| {
                let (rows, wires) = in_form(form, &circuit, own, lies);
                rows.system.check(&wires).is_ok()
            };
            assert!(circuit.gates.check(&circuit.system, &own).is_ok() && holds(&own, &[]));
            assert!(
                circuit.gates.lower(&circuit.system).unwrap().rows.len()
                    <= memory_rows::most_rows(&circuit.gates.usages()[0])
            );

            // The rows agree with the definition on every value that some cell has held, and on odd indices.
            let odd =
                [length, length.next_power_of_two()].map(Fr::from).into_iter().chain([-Fr::ONE]);
            let fractions = (1..7).map(|bits| Fr::from(1u64 << bits).inverse().unwrap());
            let values = Vec::from_iter(
                [0, 1, 4, 100, 101].map(Fr::from).into_iter().chain(odd).chain(fractions),
            );
            for (wire, &value) in (1..own.len())
                .step_by(1 + own.len() / 24 * 2)
                .flat_map(|wire| values.iter().map(move |value| (wire, value)))
            {
                let mut lie = own.clone();
                lie[wire] = value;
                assert_eq!(
                    holds(&lie, &[]),
                    circuit.gates.check(&circuit.system, &lie).is_ok(),
                    "{length}, {wire}"
                );
            }

            // No one further wire rescues a false read.
            let mut lie = own.clone();
            lie[length as usize + 2] += Fr::ONE;
            let further = own.len() - 1..in_form(form, &circuit, &own, &[]).1.len() - 1;
            for wire in further.take(150) {
                assert!(![Fr::ZERO, Fr::ONE].iter().any(|&value| holds(&lie, &[(wire, value)])));
            }
        }
    }
}

#[test]
fn a_scan_cannot_write_to_another_cell() {
    let (circuit, mut own) = program(2, &[(Fr::ZERO, Some(7)), (Fr::ONE, None)]);
    own[6] = 7.into();
    // After the circuit's own come a selector and a new value for each cell.
    let (rows, wires) = in_form(memory_rows::scan, &circuit, &own, &[(6, Fr::ZERO), (8, Fr::ONE)]);
    assert_eq!(rows.gates.false_rows(&rows.system, &wires).len(), 1);
}

#[test]
fn long_programs_are_sorted_and_challenges_make_them_short() {
    let (circuit, own) = program(300, &pattern(300, 3000, true));
    let Built { system, gates, .. } = &circuit;
    let plain = gates.lower(system).unwrap();
    plain.check(&gates.lower_witness(Target::R1cs, system, &own).unwrap()).unwrap();
    let honk = gates.lower_memory(system).unwrap();
    honk.gates
        .check(&honk.system, &gates.lower_witness(Target::Plonkish, system, &own).unwrap())
        .unwrap();
    passes_with_challenges(&circuit, &own, &[]).unwrap();
    let short = gates.lower_with_challenges(system).unwrap().rows().len();
    assert!(plain.rows.len() < 60 * 3300 && short < 7 * 3300, "{}, {short}", plain.rows.len());
}

#[test]
fn with_challenges_a_false_read_breaks_the_sum_or_the_range_of_its_time() {
    const LENGTH: u64 = 40;
    let cell = |index: u64| Fr::from(index);
    for writes in [false, true] {
        let mut accesses = vec![(cell(0), writes.then_some(7)), (cell(0), None)];
        accesses.extend(
            pattern(LENGTH - 1, 62, writes)
                .into_iter()
                .map(|(index, value)| (index + Fr::ONE, value)),
        );
        let (circuit, own) = program(LENGTH, &accesses);
        passes_with_challenges(&circuit, &own, &[]).unwrap();
        let [index, value] = [3, 4].map(|offset| LENGTH as usize + offset);
        for (wire, lie) in [(value, 100 + u64::from(!writes)), (index, 1), (index, LENGTH)] {
            let mut own = own.clone();
            own[wire] = lie.into();
            assert!(passes_with_challenges(&circuit, &own, &[]).is_err());
        }
        if !writes {
            continue;
        }

        // After the circuit's own come the write's old value and age, and then the read's age.
        let (age, system) =
            (own.len() + 1, circuit.gates.lower_with_challenges(&circuit.system).unwrap());
        let last_cell = system.counts()[1] - 64 - 2 * LENGTH as usize;
        let [sum_of_memory, sum_of_ages] =
            [system.rows().len() - 66, system.rows().len() - 1].map(|row| format!("row {row}"));
        let verdict = |address: u64, read: u64, lies: [Fr; 3]| {
            let mut own = own.clone();
            [own[index], own[value]] = [address, read].map(Fr::from);
            let lies = Vec::from_iter([age, last_cell, last_cell + 1].into_iter().zip(lies));
            passes_with_challenges(&circuit, &own, &lies).unwrap_err()
        };
        // A read that takes the tuple that it puts back balances the memory, at any address.
        for address in [0, LENGTH] {
            assert!(verdict(address, 666, [-Fr::ONE, 7.into(), Fr::ONE]).contains(&sum_of_ages));
        }
        // A stale read takes the first tuple again, which a numerator of 2 would pay for.
        assert!(verdict(0, 100, [Fr::ONE, 100.into(), 2.into()]).ends_with(&sum_of_memory));
    }
}

#[test]
fn with_challenges_the_rows_notice_every_lie_that_the_gates_do() {
    let (circuit, honest) =
        built(&|builder| drop(statements::hash(builder, HashFunction::Blake2s, b"abc")));
    passes_with_challenges(&circuit, &honest, &[]).unwrap();
    for wire in (1..honest.len()).step_by(397) {
        let mut lie = honest.clone();
        lie[wire] += Fr::ONE;
        assert!(passes_with_challenges(&circuit, &lie, &[]).is_err(), "{wire}");
    }
}

#[test]
fn lowering_memory_keeps_the_other_gates() {
    let (Built { system, gates, .. }, honest) = built(&|builder| {
        let [digit, cell] = [3, 0].map(|value| builder.private(value.into()));
        builder.lookup(&TableName::Range(2), &[&digit], [Fr::ZERO; 2]);
        let mut memory = builder.memory(std::slice::from_ref(&cell));
        builder.write(&mut memory, &cell, &cell);
    });
    let lowered = gates.lower_memory(&system).unwrap();
    let mut wires = gates.lower_witness(Target::Plonkish, &system, &honest).unwrap();
    lowered.gates.check(&lowered.system, &wires).unwrap();
    wires[1] += Fr::ONE;
    assert!(lowered.gates.check(&lowered.system, &wires).is_err());
}
