//! Each prover goes on honestly from its one lie.

use ark_ff::Field;
use tacit_algebra::argument::Verifier;
use tacit_algebra::scalars::invert_vartime;

use super::*;
use crate::column::CONSTANT_SELECTOR;
use crate::column::{self, MULTIPLICITY};
use crate::polynomial::zeros;
use crate::trace::kind;
use crate::verifier::{Fixed, evaluate};

impl Game {
    #[track_caller]
    fn rejects(&self, polynomials: impl Fn(&str, &mut [Values]) + Sync) {
        for scheme in SCHEMES {
            assert_eq!(
                self.verify(scheme, &self.claim(), &self.cheat(scheme, &polynomials, |_, _| ())),
                Err(Rejection::Equation)
            );
        }
    }

    /// The first row with a gate of this kind.
    fn row_of(&self, kind: u32) -> usize {
        1 + self.circuit.trace.gates.iter().position(|gate| gate.kind == kind).unwrap()
    }
}

fn at<'a>(
    wanted: &'a str,
    change: impl Fn(&mut [Values]) + Sync + 'a,
) -> impl Fn(&str, &mut [Values]) + Sync + 'a {
    move |label, polynomials| {
        if label == wanted {
            change(polynomials)
        }
    }
}

/// A public value, and the same again as one factor of a product that nothing else reads.
fn copied(builder: &mut Builder<Fr>) {
    let (value, other) = (builder.public(Fr::from(3)), builder.private(Fr::from(0)));
    builder.product(&value, &other);
}

#[test]
fn a_broken_copy_constraint() {
    let game = Game::new(&copied);
    let broken = at("wires", |wires| wires[0][2] += Scalar::ONE);
    game.rejects(&broken);
    // The running product then fails to close. Scaling it moves the fault to its start, and zeros to both.
    let end = game.circuit.shape.rows + 1;
    for factor in [|last| invert_vartime(last), |_| Scalar::ZERO] {
        game.rejects(|label, polynomials| {
            broken(label, polynomials);
            if label == "running columns" {
                let factor = factor(polynomials[0][end]);
                polynomials[0].iter_mut().for_each(|value| *value *= factor);
            }
        });
    }
    game.rejects(|label, polynomials| {
        broken(label, polynomials);
        at("running columns", |running| running[0][end] = Scalar::ONE)(label, polynomials);
    });
}

#[test]
fn a_false_gate_of_each_kind() {
    let honest = Game::new(&every_gate);
    let mut game = Game::new(&every_gate);
    for kind in
        [kind::ARITHMETIC, kind::CHAINED, kind::LIMBS, kind::FULL_ROUND, kind::PARTIAL_ROUND]
    {
        // The witness stays, so its copies and lookups hold, and one selector of the circuit changes.
        let mut file = Vec::new();
        let gate = honest.circuit.trace.gates.iter().rposition(|gate| gate.kind == kind).unwrap();
        honest.circuit.trace.write(&mut file);
        let mut trace = Trace::read(&mut tacit_core::bytes::Reader::new(&file)).unwrap();
        trace.gates[gate].selectors[if kind > kind::CHAINED { 0 } else { CONSTANT_SELECTOR }] =
            trace.coefficients.len() as u32;
        trace.coefficients.push(Fr::from(1234));
        game.circuit = Circuit::new(trace).unwrap();
        game.key = kzg::ProvingKey::new(game.kernels, &game.circuit, None).unwrap();
        let columns = honest.circuit.assign(&honest.witness).unwrap().columns;
        game.rejects(at("wires", |wires| {
            wires.iter_mut().zip(&columns).for_each(|(wire, honest)| wire.copy_from_slice(honest))
        }));
        assert!(kind <= kind::CHAINED || game.prove(Scheme::Ipa, &game.claim(), None).is_err());
    }
}

#[test]
fn a_lookup_outside_its_table_and_forged_multiplicities() {
    let mut game = Game::new(&every_gate);
    // Rows 1 to 9 have the squares, and the cubes follow.
    game.rejects(at("wires", |wires| wires[MULTIPLICITY][5] += Scalar::ONE));
    // 27 is beside 3 in the other table.
    game.witness = witness_of(&every_gate, &[(1, Fr::from(27))]);
    assert!(
        game.prove(Scheme::Kzg, &game.claim(), None)
            .unwrap_err()
            .to_string()
            .contains("not a row of the table")
    );
    let (end, lookup) = (game.circuit.shape.rows + 1, game.row_of(kind::LOOKUP));
    for row in [0, 4, 13, lookup, end, end + 1] {
        game.rejects(at("wires", |wires| wires[MULTIPLICITY][row] += Scalar::ONE));
    }
    // The running sum fails to close, unless it starts elsewhere or jumps.
    game.rejects(at("running columns", |running| {
        let excess = running[1][end];
        running[1][1..].iter_mut().for_each(|value| *value -= excess);
    }));
    game.rejects(at("running columns", |running| running[1][end] = Scalar::ZERO));
}

#[test]
fn a_wrong_public_value_context_or_circuit() {
    let game = Game::new(&every_gate);
    for scheme in SCHEMES {
        let (claim, proof) = (game.claim(), game.prove(scheme, &game.claim(), None).unwrap());
        for place in 0..2 {
            let mut publics = claim.publics.to_vec();
            publics[place] += Fr::ONE;
            let other = Claim { publics: &publics, ..claim };
            let own = game
                .prove(
                    scheme,
                    &other,
                    Some(&Cheats { seed: [0; 32], polynomials: &|_, _| (), scalars: &|_, _| () }),
                )
                .unwrap();
            assert!(
                [&proof, &own]
                    .iter()
                    .all(|proof| game.verify(scheme, &other, proof) == Err(Rejection::Equation))
            );
        }
        // A further zero changes no column, so only the count shows it.
        let longer = Claim { publics: &[claim.publics, &[Fr::from(0)]].concat(), ..claim };
        assert_eq!(
            game.verify(scheme, &longer, &game.prove(scheme, &longer, None).unwrap()),
            Err(Rejection::PublicCount { found: 3, expected: 2 })
        );
        assert_eq!(
            game.verify(scheme, &Claim { context: b"other", ..claim }, &proof),
            Err(Rejection::Equation)
        );
    }
    // Only the transcript tells these apart: a wire that no gate has.
    let [plain, wider] = [0, 1].map(|spare| {
        Game::new(&|builder| {
            (copied(builder), (0..spare).for_each(|_| drop(builder.private(Fr::ONE)))).0
        })
    });
    assert!(
        wider
            .verify(
                Scheme::Ipa,
                &plain.claim(),
                &plain.prove(Scheme::Ipa, &plain.claim(), None).unwrap()
            )
            .is_err()
    );
}

#[test]
fn a_round_polynomial_of_too_high_a_degree() {
    let game = Game::new(&copied);
    for scheme in SCHEMES {
        let proof = game.cheat(
            scheme,
            |_, _| (),
            |label, scalars| scalars.extend((label == "round polynomial").then_some(Scalar::ONE)),
        );
        assert!(game.verify(scheme, &game.claim(), &proof).is_err());
    }
}

#[test]
fn a_wrong_shifted_evaluation_that_the_sumcheck_accepts() {
    let game = Game::new(&copied);
    for scheme in SCHEMES {
        // The last two evaluations are the shifts of the last wire and of the product.
        let proof = |changes: [Scalar; 2]| {
            game.cheat(
                scheme,
                |_, _| (),
                |label, scalars| {
                    scalars
                        .iter_mut()
                        .rev()
                        .zip(changes)
                        .filter(|_| label == "evaluations")
                        .for_each(|(value, change)| *value += change)
                },
            )
        };
        let mask_value = |changes: [Scalar; 2]| {
            let (statement, fixed) = match scheme {
                Scheme::Kzg => (
                    game.key.verifying.transcript(&game.claim()),
                    Fixed::Committed(&game.key.verifying.fixed),
                ),
                Scheme::Ipa => {
                    (ipa::transcript(&game.circuit, &game.claim()), Fixed::Plain(&game.circuit))
                }
            };
            evaluate(
                game.kernels,
                &mut Verifier::new(statement, &proof(changes)),
                &game.circuit.shape,
                fixed,
                game.claim().scalars(),
            )
            .unwrap()
            .mask
            .1
        };
        let [honest, first, second] =
            [[0, 0], [1, 0], [0, 1]].map(|changes| mask_value(changes.map(Scalar::from_u64)));
        let cancelling = [second - honest, honest - first];
        assert!(first != honest && mask_value(cancelling) == honest);
        assert_eq!(
            game.verify(scheme, &game.claim(), &proof(cancelling)),
            Err(Rejection::Equation)
        );
    }
}

#[test]
fn a_shifted_column_whose_first_row_is_not_zero() {
    let game = Game::new(&copied);
    game.rejects(at("wires", |wires| wires[3][0] = Scalar::ONE));
    let unshifted =
        game.cheat(Scheme::Kzg, at("wires", |wires| wires[0][0] = Scalar::ONE), |_, _| ());
    assert!(
        !game.circuit.shape.shifted().contains(&column::WIRES.start)
            && game.verify(Scheme::Kzg, &game.claim(), &unshifted).is_ok()
    );
}

#[test]
fn a_fold_of_another_polynomial_and_other_false_openings() {
    let game = Game::new(&every_gate);
    for fold in 0..game.circuit.shape.rounds() - 1 {
        game.rejects(at("folds", |folds| folds[fold][1] += Scalar::ONE));
    }
    game.rejects(at("masks", |masks| masks[0][1] += Scalar::ONE));
    game.rejects(at("masks", |masks| masks[1][0] += Scalar::ONE));
    game.rejects(at("quotient", |quotient| quotient[0] = zeros(1)));
    for (scheme, wanted) in SCHEMES.into_iter().flat_map(|scheme| {
        [(scheme, "mask's sum"), (scheme, "round polynomial"), (scheme, "folds' values")]
    }) {
        let proof = game.cheat(
            scheme,
            |_, _| (),
            |label, scalars| scalars[0] += Scalar::from_u64((label == wanted).into()),
        );
        assert_eq!(game.verify(scheme, &game.claim(), &proof), Err(Rejection::Equation));
    }
}
