//! Published Bristol circuits, with vectors that were checked against other implementations.

use crate::common::{Folder, data};
use serde_json::{Value, json};

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn every_vector_proves_and_verifies_with_its_outputs() {
    let vectors: Vec<Value> =
        serde_json::from_slice(&std::fs::read(data("bristol/vectors.json")).unwrap()).unwrap();
    assert!(!vectors.is_empty());
    let folder = Folder::new();
    for vector in vectors {
        folder.copy_in(&data("bristol").join(vector["circuit"].as_str().unwrap()), "circuit");
        folder.write("secret", vector["inputs"].to_string());
        let last = vector["inputs"].as_array().unwrap().len() - 1;
        for (profile, shown) in
            [("fast", String::new()), ("small", format!("--public-inputs {last}"))]
        {
            let claim = format!("circuit {shown} --proof proof --public public");
            folder.tacit(&format!("prove {claim} --secret secret --profile {profile}")).succeeds();
            let mut public = folder.json("public");
            assert_eq!(public["outputs"], vector["outputs"], "{vector}");
            assert_eq!(
                public["inputs"][last],
                if shown.is_empty() { json!(null) } else { vector["inputs"][last].clone() }
            );
            folder.tacit(&format!("verify {claim}")).succeeds();

            let mut output = public["outputs"][0].as_str().unwrap().to_owned();
            let digit = output.pop().unwrap().to_digit(16).unwrap();
            public["outputs"][0] = json!(format!("{output}{:x}", digit ^ 1));
            folder.write("public", public.to_string());
            folder.tacit(&format!("verify {claim}")).fails(1, "does not hold");
        }
    }
}

#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn circuits_keep_their_published_and_counts() {
    let folder = Folder::new();
    for (circuit, ands) in [
        ("fashion/sha256", 22_573),
        ("fashion/udivide64", 4_285),
        ("mand/aes_128", 6_400),
        ("old/adder_32bit", 127),
    ] {
        folder.copy_in(&data(&format!("bristol/{circuit}.txt")), "circuit");
        assert_eq!(folder.tacit("inspect circuit --json").succeeds().json()["and_gates"], ands);
    }
}
