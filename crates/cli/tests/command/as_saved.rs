//! Files as other tools and people really save them.

use std::path::Path;

use crate::common::Folder;
use serde_json::json;

const FILES: &str = "--proof p --public q";
const VERIFY: &str = "verify verification_key.json --proof proof.json --public public.json";

/// A folder with the files of a case.
fn case(name: &str) -> Folder {
    let folder = Folder::new();
    for entry in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name).read_dir().unwrap()
    {
        let entry = entry.unwrap();
        folder.copy_in(&entry.path(), entry.file_name().to_str().unwrap());
    }
    folder
}

fn encrypt(folder: &Folder, ballots: &str) -> crate::common::Run {
    folder.tacit("shuffle keygen --secret-key s --public-key k --force").succeeds();
    folder.tacit(&format!("shuffle encrypt --public-key k --messages {ballots} --out list"))
}

#[test]
fn ballots_are_counted_right_or_refused() {
    let folder = case("ballots-joined");
    folder.write("thrice", "yes\r\n\x1a\u{feff}yes\r\n\x1ano\r\n\x1a\u{feff}");
    for ballots in ["joined.txt", "copied.txt", "thrice"] {
        encrypt(&folder, ballots).succeeds();
        folder.tacit("shuffle decrypt --secret-key s --in list --out result --force").succeeds();
        assert_eq!(folder.read("result"), b"yes\nyes\nno\n");
    }
    let folder = case("ballots-utf16");
    encrypt(&folder, "ballots.txt").fails(2, "line 1: the text has a NUL byte, as UTF-16");
    encrypt(&folder, "appended.txt").fails(2, "line 2: the text has a NUL byte");
    folder.write("glued", "no\nyes\u{feff}no\n");
    encrypt(&folder, "glued").fails(2, "line 2: the message has a stray byte order mark");
    folder.write("erased", "no\x08\x08yes\n");
    encrypt(&folder, "erased")
        .fails(2, "line 1: the message has a stray control character, U+0008");
}

#[test]
fn bristol_circuits_have_comments_and_more_gates() {
    let prove = format!("prove circuit.txt --secret inputs.json {FILES}");
    for name in ["bristol-comments", "bristol-or-gate"] {
        let folder = case(name);
        folder.tacit(&prove).succeeds();
        assert_eq!(folder.json("q")["outputs"], json!(["1"]));
    }
    let folder = case("bristol-binary-input");
    folder.tacit(&prove).fails(2, "could be binary or hex");
    folder.write("inputs.json", r#"["0b101000", "0x0b1"]"#);
    folder.tacit(&prove).succeeds();
    assert_eq!(folder.json("q")["outputs"], json!(["0b1010b1"]));

    folder.write("circuit.txt", "# All four\n4 6#\n2 1 1\n1 4\n2 1 0 1 2 OR#\n2 1 0 1 3 NOR\n2 1 0 1 4 NAND\n2 1 0 1 5 XNOR");
    for (inputs, outputs) in [("[0, 0]", "e"), ("[0, 1]", "5"), ("[1, 0]", "5"), ("[1, 1]", "9")] {
        folder.write("inputs.json", inputs);
        folder.tacit(&prove).succeeds();
        folder.tacit(&format!("verify circuit.txt {FILES}")).succeeds();
        assert_eq!(folder.json("q")["outputs"], json!([outputs]));
    }
}

#[test]
fn other_provers_files_verify() {
    for name in ["old-snarkjs-labels", "rapidsnark-nul-padding", "rapidsnark-null-public"] {
        case(name).tacit(VERIFY).succeeds();
    }
    let folder = case("proof-bundle");
    let verify = "verify verification_key.json --proof result.json --public";
    for public in ["public.json", "result.json"] {
        let report = folder.tacit(&format!("{verify} {public} --json")).succeeds().json();
        assert_eq!(report["public"], json!(["42", "6", "7"]));
    }
    folder.write("public.json", "[42, 7, 6]");
    folder.tacit(&format!("{verify} public.json")).fails(1, "does not hold");
    folder.write("public.json", "null");
    folder.tacit(&format!("{verify} public.json")).fails(1, "there are 0 public values");
}

#[test]
fn a_field_hashs_digest_may_be_a_number() {
    let folder = case("poseidon-decimal-digest");
    folder
        .tacit(&format!("prove poseidon:62 --system qesa --secret secret.bin {FILES}"))
        .succeeds();
    let [decimal, hex] =
        ["public.json", "q"].map(|name| folder.json(name)["digest"].as_str().unwrap().to_owned());
    for digest in [format!("\"{decimal}\""), decimal.clone(), format!("\"0x00{hex}\"")] {
        folder.write("q", format!("{{\"digest\": {digest}}}"));
        assert!(
            folder.tacit(&format!("verify poseidon:62 {FILES}")).succeeds().stdout.contains(&hex)
        );
    }
    folder.write("q", format!("{{\"digest\": \"{}\"}}", &decimal[1..]));
    folder.tacit(&format!("verify poseidon:62 {FILES}")).fails(1, "does not hold");
}

#[test]
fn a_bad_key_is_blamed_on_what_went_wrong() {
    let folder = case("failed-download");
    for (name, cause) in
        [("pointer", "Git LFS pointer"), ("denied", "HTML or XML"), ("packed", "gzip")]
    {
        folder.tacit(&format!("inspect {name}.zkey")).fails(2, cause);
    }
    let prove = format!("prove circuit.zkey --secret witness.wtns {FILES}");
    case("phase-one-missing").tacit(&prove).fails(2, ".ptau").fails(2, "powersoftau contribute");
}

#[test]
fn a_keystore_that_dropped_its_passwords_accents_opens() {
    let folder = case("keystore-accents");
    folder.write("hex", format!("{:064x}", 12345));
    let line = "ring key --keystore keystore.json --password-file password.txt";
    assert_eq!(
        folder.tacit(line).succeeds().stdout,
        folder.tacit("ring key --secret-key hex").stdout
    );
    folder.write("password.txt", "mañana-2027");
    folder.tacit(line).fails(2, "wrong password");
}
