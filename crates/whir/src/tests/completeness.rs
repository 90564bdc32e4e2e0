use tacit_circuit::r1cs::Linear;

use super::*;

fn chain(rows: usize) -> (Circuit, Vec<Fr>) {
    build(Parameters { work_bits: 4, ..Parameters::STANDARD }, &|builder| {
        let start = builder.private(3.into());
        let end =
            (1..rows).fold(start, |value, _| builder.product(&value, &(value.clone() + Fr::ONE)));
        builder.reveal(&end);
    })
}

fn round_trip(kernels: Kernels, (circuit, witness): &(Circuit, Vec<Fr>)) {
    let proof = crate::prove(kernels, circuit, witness, b"a").unwrap();
    let publics = &witness[1..circuit.wires()[0].start];
    crate::verify(kernels, circuit, publics, b"a", &proof).unwrap();
    assert!(crate::verify(kernels, circuit, publics, b"b", &proof).is_err());
    let most = circuit.shape.most_proof_bytes();
    assert!((most * 3 / 4..=most).contains(&proof.len()), "{} of {most}", proof.len());
}

#[test]
fn every_size_at_the_edge_of_a_column_a_block_or_a_level_proves() {
    for rows in
        [1, 2, 317, 318, 319, 320, 510, 511, 512, 2046, 2047, 2048, 6398, 6399, 16_639, 80_000]
    {
        round_trip(Kernels::fastest(), &chain(rows));
    }
    round_trip(Kernels::fastest(), &build(Parameters::STANDARD, &|_| ()));
}

#[test]
fn long_sums_and_every_size_of_coefficient_prove_on_every_kernel_to_the_same_bytes() {
    for is_bit in [true, false] {
        let case = build(Parameters { work_bits: 4, ..Parameters::STANDARD }, &|builder| {
            let values = (0..9000u64).map(|place| {
                if is_bit { Fr::from(place % 3 % 2) } else { -Fr::from(place).pow([40]) }
            });
            let wires = Vec::from_iter(values.map(|value| builder.private(value)));
            let edge = (1i64 << 48) - 1;
            for (length, factor) in [1, 3, 128, 129, 9000]
                .into_iter()
                .flat_map(|length| [1, -1, edge, -edge, edge + 1].map(|factor| (length, factor)))
            {
                let sum =
                    wires[..length].iter().fold(Linear::from(Fr::ONE), |sum, wire| sum + wire)
                        * Fr::from(factor);
                builder.product(&sum, &wires[length - 1]);
            }
        });
        let proofs = Vec::from_iter(Kernels::available().into_iter().map(|kernels| {
            round_trip(kernels, &case);
            Attempt::new(&case.0, &case.1).behave(&|_, _| (), |conduct| {
                prover::prove_as(conduct, kernels, &case.0, &case.1, b"").unwrap()
            })
        }));
        assert!(proofs.iter().all(|proof| *proof == proofs[0]));
    }
}
