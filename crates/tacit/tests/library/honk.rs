//! Circuits with gates that only Honk has.

use tacit::boolean::Hash;
use tacit::r1cs::{self, Builder, Element, ElementHash, Modulus, Table};
use tacit::{ErrorKind, Options, Public, Secret, Statement, System};

fn outputs(statement: &Statement, inputs: &[Element]) -> tacit::Result<Public> {
    let options = Options::new().system(System::HonkIpa);
    let (proof, public) = tacit::prove(statement, &Secret::elements(inputs), &options)?;
    tacit::verify(statement, &public, &proof, &options).map(|()| public)
}

#[test]
fn hashes_give_the_same_with_gates() {
    let [plain, cheap] = [false, true].map(|has_gates| {
        r1cs::statement(move |builder| {
            has_gates.then(|| builder.prefer_gates());
            let value = builder.secret_input();
            let bits = builder.to_bits(&value, 24);
            let digest = builder.hash_bytes(Hash::Sha256, &[&bits[..16], &bits[16..]]);
            let both =
                builder.hash(ElementHash::Poseidon2, &[&builder.from_bits(&digest[..200]), &value]);
            builder.output(&both);
        })
        .unwrap()
    });
    let (inputs, options) = ([0x123456.into()], Options::new().system(System::HonkIpa));
    assert_eq!(
        outputs(&cheap, &inputs).unwrap().to_json(),
        plain.witness(&Secret::elements(&inputs)).unwrap().1.to_json()
    );
    assert!(
        4 * cheap.cost(&options).unwrap().constraints < plain.cost(&options).unwrap().constraints
    );
}

#[test]
fn residues_add_subtract_multiply_and_invert() {
    let modulus = Modulus::new(&[0xff; 20]).unwrap();
    let expected = modulus.limbs(&[&[0xff; 19][..], &[0xfb]].concat());
    let statement = r1cs::statement(move |builder| {
        let limbs = [builder.secret_input(), builder.secret_input()];
        let a = builder.residue(&modulus, &limbs);
        let inverse = builder.invert_residue(&a);
        let one = builder.mul_residues(&a, &inverse);
        let sum = builder.add_residues(&a, &modulus.constant(&[3]));
        let difference = builder.sub_residues(&one, &sum);
        builder.to_limbs(&difference).iter().for_each(|limb| builder.output(limb));
    })
    .unwrap();
    let two = [2.into(), Element::ZERO];
    assert_eq!(
        outputs(&statement, &two).unwrap().to_json(),
        Public::from_elements(&expected).to_json()
    );
    assert_eq!(statement.loose_wires(&Secret::elements(&two)).unwrap(), []);
    // 3 divides the modulus, and the top limb has 72 bits.
    for inputs in [
        [3.into(), Element::ZERO],
        [2.into(), "4722366482869645213696".parse().unwrap()],
        [-Element::ONE; 2],
    ] {
        assert_eq!(outputs(&statement, &inputs).unwrap_err().kind(), ErrorKind::Unsatisfied);
    }
}

#[test]
fn residues_cost_what_their_documentation_says() {
    type Step = fn(&mut Builder, &r1cs::Residue, &r1cs::Residue);
    let gates = |times: usize, step: Step| {
        let statement = r1cs::statement(move |builder| {
            let modulus = Modulus::new(&[&[0xff; 31][..], &[0x43]].concat()).unwrap();
            for _ in 0..times {
                let [a, b] = [(); 2].map(|()| {
                    let limbs = [(); 3].map(|()| builder.secret_input());
                    builder.unreduced_residue(&modulus, &limbs)
                });
                step(builder, &a, &b);
            }
        });
        statement.unwrap().cost(&Options::new().system(System::HonkIpa)).unwrap().constraints
    };
    // With fewer, the range table would have more rows than the gates.
    let each = |step: Step| (gates(1500, step) - gates(1000, step) + 250) / 500;
    let inputs = each(|_, _, _| ());
    let steps: [Step; 5] = [
        |builder, _, _| {
            let limbs = [(); 3].map(|()| builder.secret_input());
            builder.residue(&Modulus::new(&[&[0xff; 31][..], &[0x43]].concat()).unwrap(), &limbs);
        },
        |builder, a, _| drop(builder.to_limbs(a)),
        |builder, a, b| drop(builder.mul_residues(a, b)),
        |builder, a, _| drop(builder.invert_residue(a)),
        |builder, a, b| builder.require_congruent(a, b),
    ];
    assert_eq!((inputs / 2, steps.map(|step| each(step) - inputs)), (24, [54, 59, 89, 88, 5]));
}

#[test]
fn misuse_is_an_error() {
    fn twice() -> Table {
        Table::new([[1, 2], [1, 3]].map(|row| row.map(Element::from))).unwrap()
    }
    let misuses: [fn(&mut Builder); 5] = [
        |builder| drop(builder.look_up(&twice(), &Element::ONE.into())),
        |builder| builder.require_row(&twice(), &[]),
        |builder| builder.require_bits(&Element::ONE.into(), 254),
        |builder| drop(builder.residue(&Modulus::new(&[7]).unwrap(), &[])),
        |builder| {
            builder.require_congruent(
                &Modulus::new(&[7]).unwrap().constant(&[1]),
                &Modulus::new(&[9]).unwrap().constant(&[1]),
            )
        },
    ];
    assert!(misuses.into_iter().all(|misuse| r1cs::statement(misuse).is_err()));
    assert!(Table::new::<1>([]).is_err() && Table::new([[Element::ONE; 5]]).is_err());
    assert!(Modulus::new(&[1]).is_err() && Modulus::new(&[1; 67]).is_err());
}

#[test]
fn a_residue_from_another_circuit_is_refused() {
    static KEPT: std::sync::OnceLock<r1cs::Residue> = std::sync::OnceLock::new();
    let circuit = |builder: &mut Builder| {
        let limb = builder.secret_input();
        let own = builder.residue(&Modulus::new(&[7]).unwrap(), &[limb]);
        builder.require_congruent(KEPT.get_or_init(|| own.clone()), &own);
    };
    assert!(r1cs::statement(circuit).is_ok() && r1cs::statement(circuit).is_err());
}

#[test]
fn a_key_must_hold_the_trace_of_the_statement_that_it_names() {
    let options = Options::new().system(System::HonkKzg);
    let key = tacit::setup(&Statement::built_in("mimc:3").unwrap(), &options).unwrap();
    let edited = |place: usize, byte: u8| {
        let mut bytes = key.as_bytes().to_vec();
        bytes[place] = byte;
        tacit_core::file::seal(&mut bytes);
        tacit::ProvingKey::from_bytes(bytes, &options)?.check()
    };
    let find = |wanted: &[u8]| {
        key.as_bytes().windows(wanted.len()).position(|window| window == wanted).unwrap()
    };
    let length = find(b"mimc\x03\0\0\0") + 4;
    edited(length, 3).unwrap();
    assert!(edited(length, 2).unwrap_err().to_string().contains("not that of mimc:2"));
    // The trace starts with its wires, its public values and its variables.
    let wires =
        find(&[(key.cost().witness_values as u32 + 2).to_le_bytes(), 1u32.to_le_bytes()].concat());
    let mut bytes = key.as_bytes().to_vec();
    [bytes[wires + 3], bytes[wires + 11]] = [3; 2];
    tacit_core::file::seal(&mut bytes);
    assert!(
        tacit::ProvingKey::from_bytes(bytes, &options)
            .unwrap_err()
            .to_string()
            .contains("does not fit")
    );
}
