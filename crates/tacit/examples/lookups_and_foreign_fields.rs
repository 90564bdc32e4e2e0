//! "The commitment holds a point of secp256k1 and an age of at least 18, and this is the fee of that
//! age's band." secp256k1's field is emulated, and the fee is read from a table.

use tacit::r1cs::{self, Element, ElementHash, Modulus, Table};
use tacit::{Options, Secret, System};

const PRIME: &str = "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f";
const GENERATOR: [&str; 2] = [
    "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
    "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
];

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len())
        .step_by(2)
        .filter_map(|place| u8::from_str_radix(&hex[place..place + 2], 16).ok())
        .collect()
}

fn main() -> tacit::Result<()> {
    let field = Modulus::new(&bytes(PRIME))?;
    let point = GENERATOR.map(|coordinate| field.limbs(&bytes(coordinate))).concat();
    let fees =
        Table::new((18..120).map(|age| [age, if age < 65 { 30 } else { 10 }].map(Element::from)))?;

    let statement = r1cs::statement(move |builder| {
        builder.prefer_gates();
        let inputs =
            Vec::from_iter((0..2 * field.limb_count() + 2).map(|_| builder.secret_input()));
        let commitment = builder.scope("commitment", |builder| {
            builder.hash(ElementHash::Poseidon2, &Vec::from_iter(&inputs))
        });
        builder.output(&commitment);

        let fee = builder.scope("fee", |builder| builder.look_up(&fees, &inputs[0]).remove(0));
        builder.output(&fee);

        builder.scope("y² = x³ + 7", |builder| {
            let (x, y) = inputs[2..].split_at(field.limb_count());
            let [x, y] = [x, y].map(|limbs| builder.residue(&field, limbs));
            let [x_squared, y_squared] = [&x, &y].map(|value| builder.mul_residues(value, value));
            let x_cubed = builder.mul_residues(&x_squared, &x);
            let right = builder.add_residues(&x_cubed, &field.constant(&[7]));
            builder.require_congruent(&y_squared, &right);
        });
    })?;

    // A real commitment needs a salt that nobody can guess.
    let secret = |age: u64, point: &[Element]| {
        Secret::elements(&[&[age.into(), 0x5a17.into()], point].concat())
    };
    for system in [System::HonkIpa, System::HonkKzg] {
        let options = Options::new().system(system);
        let proof = if system == System::HonkIpa {
            let (proof, public) = tacit::prove(&statement, &secret(70, &point), &options)?;
            tacit::verify(&statement, &public, &proof, &options).map(|()| proof)?
        } else {
            let key = tacit::setup(&statement, &options)?;
            let (proof, public) = key.prove(&secret(70, &point), &options)?;
            key.verifying_key().verify(&public, &proof, &options).map(|()| proof)?
        };
        println!(
            "{system}: accepted a proof of {} bytes, for {} rows",
            proof.as_bytes().len(),
            statement.cost(&options)?.constraints
        );
    }

    let options = Options::new().system(System::HonkIpa);
    let off_curve = [&point[..5], &[Element::ONE]].concat();
    for (who, secret) in
        [("a minor", secret(17, &point)), ("a point off the curve", secret(70, &off_curve))]
    {
        let refusal =
            tacit::prove(&statement, &secret, &options).expect_err("the statement is false");
        println!("{who}: {refusal}");
    }
    Ok(())
}
