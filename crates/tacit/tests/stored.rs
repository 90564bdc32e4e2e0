//! Files that earlier versions wrote. They are never regenerated: a failure here means that
//! users' stored files would stop working.

use sha2::Digest;
use tacit::{Options, Proof, ProvingKey, Public, Secret, Statement, VerifyingKey};

#[test]
fn vole_proofs_of_format_1() {
    let adder = Statement::from_bristol(include_bytes!("samples/full-adder.txt"), &[1]).unwrap();
    let samples: [(Statement, &[u8], &[u8]); 2] = [
        (
            adder,
            include_bytes!("samples/vole-1-adder.json"),
            include_bytes!("samples/vole-1-adder.proof"),
        ),
        (
            Statement::built_in("sha256").unwrap(),
            include_bytes!("samples/vole-1-sha256.json"),
            include_bytes!("samples/vole-1-sha256.proof"),
        ),
    ];
    for (statement, public, proof) in samples {
        let (public, proof) =
            (Public::read(&statement, public).unwrap(), Proof::from_bytes(proof).unwrap());
        tacit::verify(&statement, &public, &proof, &Options::new().context(b"\x01")).unwrap();
    }
}

#[test]
fn groth16_keys_and_proofs_of_format_1() {
    let options = Options::new();
    let proving_key =
        ProvingKey::from_bytes(&include_bytes!("samples/groth16-1-proving.key")[..], &options)
            .unwrap();
    let verifying_key =
        VerifyingKey::from_bytes(include_bytes!("samples/groth16-1-verifying.key"), &options)
            .unwrap();
    let public =
        Public::read(verifying_key.statement(), include_bytes!("samples/vole-1-adder.json"))
            .unwrap();
    let stored = Proof::from_bytes(&include_bytes!("samples/groth16-1-adder.proof")[..]).unwrap();
    let (fresh, _) = proving_key.prove(&Secret::inputs([[2], [1]]), &options).unwrap();
    verifying_key.verify_batch(&[(&public, &stored), (&public, &fresh)], &options).unwrap();
}

/// The client's proof also pins the relation's identifier, and so its program.
#[test]
fn wrap_proofs_and_keys_of_format_1() {
    let (adder, options) = (
        Statement::from_bristol(include_bytes!("samples/full-adder.txt"), &[1]).unwrap(),
        Options::new().context(b"\x01"),
    );
    let public = Public::read(&adder, include_bytes!("samples/vole-1-adder.json")).unwrap();
    let [client, wrapped] = [
        &include_bytes!("samples/wrap-1-adder.proof")[..],
        include_bytes!("samples/wrap-1-wrapped.proof"),
    ]
    .map(|bytes| Proof::from_bytes(bytes).unwrap());
    tacit::verify(&adder, &public, &client, &options).unwrap();
    let key =
        VerifyingKey::from_bytes(include_bytes!("samples/wrap-1-verifying.key"), &options).unwrap();
    key.verify(&public, &wrapped, &options).unwrap();
}

/// A key stores its rows, but its witness comes from today's gadgets, which must still match them.
#[test]
fn the_rows_of_built_in_statements_never_change() {
    let mut hasher = sha2::Sha256::new();
    for name in [
        "sha256:65",
        "sha3-256:3",
        "keccak256:137",
        "blake2s:65",
        "poseidon:500",
        "poseidon2:94",
        "mimc:32",
        "keccak-f",
        "and:9",
        "xor:9",
    ] {
        hasher.update(Statement::built_in(name).unwrap().to_r1cs(&Options::new()).unwrap());
    }
    assert_eq!(
        hex::encode(hasher.finalize()),
        "327b2e17e7dbff6689d24d7189da4432bfc699b48745b9486b1189fe76155411"
    );
}
