//! The vectors of the specifications that no command checks.

use serde_json::Value;
use tacit::ErrorKind;
use tacit::balance::Balance;
use tacit::quadratic::{Equations, Options};
use tacit::range::{Commitment, Interval};

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn bytes(digits: &Value) -> Vec<u8> {
    hex::decode(digits.as_str().unwrap()).unwrap()
}

fn number<T: TryFrom<i64>>(value: &Value) -> T {
    T::try_from(value.as_i64().unwrap()).unwrap_or_else(|_| panic!("{value} does not fit"))
}

fn commitments(list: &Value) -> Vec<Commitment> {
    let commitment = |digits: &Value| Commitment::from_bytes(bytes(digits).try_into().unwrap());
    list.as_array().unwrap().iter().map(commitment).collect()
}

fn proof(recipe: &Value) -> Vec<u8> {
    let mut proof = read(&format!("tests/samples/{}", recipe["sample"].as_str().unwrap()));
    if let Some(length) = recipe.get("length") {
        proof.resize(number(length), 0);
    }
    for patch in recipe["patch"].as_array().into_iter().flatten() {
        let (offset, new) = (number::<usize>(&patch[0]), bytes(&patch[1]));
        proof[offset..][..new.len()].copy_from_slice(&new);
    }
    proof
}

fn check(name: &str, verify: impl Fn(&Value, &[u8], &Options) -> tacit::Result<()>) {
    let file = read(&format!("../../docs/spec/vectors/{name}.json"));
    for vector in serde_json::from_slice::<Vec<Value>>(&file).unwrap() {
        let context = bytes(&vector["context"]);
        let options =
            if context.is_empty() { Options::new() } else { Options::new().context(&context) };
        let verdict = verify(&vector, &proof(&vector["proof"]), &options);
        let listed = (!vector["accept"].as_bool().unwrap()).then_some(ErrorKind::Rejected);
        assert_eq!(verdict.err().map(|error| error.kind()), listed, "{}", vector["name"]);
    }
}

#[test]
fn balances() {
    check("balance", |vector, proof, options| {
        let balance = Balance::new().bits(number(&vector["bits"])).fee(number(&vector["fee"]));
        let [inputs, outputs] = ["inputs", "outputs"].map(|side| commitments(&vector[side]));
        balance.verify(&inputs, &outputs, proof, options)
    });
}

#[test]
fn quadratic_equations() {
    check("quadratic", |vector, proof, options| {
        let [min, max] = ["min", "max"].map(|end| number::<i128>(&vector[end]));
        let mut equations = Equations::new();
        let [x, y, z] = [(); 3].map(|()| equations.committed());
        equations.require_in(&x, &Interval::new(min, max).unwrap());
        equations.require_products(&[(&x, &y)], &z);
        equations.verify(&commitments(&vector["commitments"]), proof, options)
    });
}
