//! Files that earlier versions wrote. They are never regenerated: a failure here means that
//! users' stored files would stop working.

use tacit::{Options, Proof, Public, Statement};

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
