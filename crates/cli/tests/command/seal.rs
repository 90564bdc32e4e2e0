//! SEAL's files, as it wrote them for the stored samples.

use std::path::Path;

use crate::common::Folder;

const KEYS: &str = "--seal-parameters parameters --public-key key";
/// Where the residues start, and how many each polynomial has modulo one prime.
const RESIDUES: usize = 113;
const DEGREE: usize = 2048;

fn with_keys() -> Folder {
    let (folder, samples) =
        (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tacit/tests/samples"));
    for name in ["parameters", "key", "ciphertext", "proof"] {
        folder.copy_in(&samples.join(format!("bfv-1.{name}")), name);
    }
    folder.write("vote", "[0, 1]");
    folder
}

fn verify(folder: &Folder, rest: &str) -> crate::common::Run {
    folder.tacit(&format!("lattice verify {KEYS} --min -3 --max 3 --length 4 {rest}"))
}

/// The file with a zstd frame of these blocks for its body.
fn compressed(file: &[u8], blocks: &[u8]) -> Vec<u8> {
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x58][..], blocks].concat();
    [&file[..5], &[2, 0, 0], &(16 + frame.len() as u64).to_le_bytes(), &frame].concat()
}

#[test]
fn a_proof_is_bound_to_its_range_length_and_context() {
    let folder = with_keys();
    let encrypt = |rest: &str| {
        folder.tacit(&format!("lattice encrypt {KEYS} --min -3 --max 3 --length 4 {rest}"))
    };
    encrypt("--message vote --out x --message vote --out y --proof both").succeeds();
    let report = verify(&folder, "--in x --in y --proof both --json").succeeds().json();
    assert!(report["messages"] == 2 && report["min"] == -3 && report["length"] == 4);
    assert!(
        report["noise_budget_bits"] == 9 && report["parameters"] == "within the standard's table"
    );
    verify(&folder, "--in y --in x --proof both").fails(1, "both: the proof does not hold");
    for range in ["--min -3 --max 4 --length 4", "--min -3 --max 3 --length 5", ""] {
        folder
            .tacit(&format!("lattice verify {KEYS} {range} --in x --in y --proof both"))
            .fails(1, "both: ");
    }

    encrypt("--message vote --out x --proof px --context 02").succeeds();
    let batch = "--in ciphertext --proof proof --in x --proof px";
    verify(&folder, &format!("{batch} --context 01 --context 02")).succeeds();
    verify(&folder, &format!("{batch} --context 01")).fails(1, "px: the proof does not hold");
    verify(&folder, "--in x --proof px --context 01 --context 02").fails(2, "one for each");
    encrypt("--message vote --out x --proof px --context 01 --context 02")
        .fails(2, "one --context");
    encrypt("--message vote --out x --proof px --protocol paper").fails(2, "takes one modulus");
    folder.write("secret", folder.read("key"));
    encrypt("--message vote --out secret --proof px").fails(2, "secret: ");
}

#[test]
fn a_ciphertext_has_one_form() {
    let folder = with_keys();
    let honest = folder.read("ciphertext");
    let with = |place: usize, bytes: &[u8]| {
        let mut file = honest.clone();
        file[place..][..bytes.len()].copy_from_slice(bytes);
        file
    };
    let mut other_version = with(4, &[0]);
    other_version[93] = 0;
    let longer = [&with(8, &(honest.len() as u64 + 1).to_le_bytes())[..], &[0]].concat();
    let stored =
        [&((honest.len() as u32 - 16) << 3 | 1).to_le_bytes()[..3], &honest[16..]].concat();
    for (file, cause) in [
        (with(RESIDUES + 8 * DEGREE, &188_417_u64.to_le_bytes()), "is not below its prime"),
        (with(RESIDUES + 16 * DEGREE, &[0; 16 * DEGREE]), "c1 is zero"),
        (with(48, &[1]), "NTT form"),
        (with(16, &[!honest[16]]), "another parameter set"),
        (other_version, "marked as from SEAL 4.0"),
        (with(93, &[0]), "another version"),
        (with(3, &[3]), "saved by SEAL 3."),
        (with(79, &[0]), "the scale"),
        (with(105, &(2 * DEGREE as u64).to_le_bytes()), "as a seed"),
        ([&honest[..], &[0]].concat(), "1 unexpected bytes"),
        (longer, "unexpected bytes"),
        (honest[..5000].to_vec(), "too few bytes"),
        (compressed(&honest, &stored), "it is compressed"),
    ] {
        folder.write("changed", file);
        verify(&folder, "--in changed --proof proof --context 01").fails(1, cause);
    }
}

#[test]
fn a_key_is_unpacked_no_further_than_its_size() {
    let folder = with_keys();
    let key = folder.read("key");
    // Each block of four bytes stands for 128 kB of zeros.
    let bomb = [[0x02, 0x00, 0x10, 0x00]; 1 << 18];
    let longer = [&key[..8], &(key.len() as u64 + 1).to_le_bytes(), &key[16..], &[0]].concat();
    for (file, cause) in [
        (compressed(&key, bomb.as_flattened()), "another of SEAL's objects"),
        (compressed(&key, &[0x07, 0, 0]), "its zstd stream is damaged"),
        (longer, "1 bytes follow it"),
        ([&key[..5], &[1], &key[6..]].concat(), "zlib"),
    ] {
        folder.write("key", file);
        verify(&folder, "--in ciphertext --proof proof").fails(2, cause);
    }
}

#[test]
fn bad_input_names_its_cause() {
    let folder = with_keys();
    let encrypt = |rest: &str| {
        folder.tacit(&format!("lattice encrypt --message vote --out x --proof p {rest}"))
    };
    for (rest, cause) in [
        ("--public-key key", "--seal-parameters"),
        ("--public-key key --length 3", "--seal-parameters"),
        ("--seal-parameters key --public-key key", "key: this is a SEAL public key, not a file of"),
        (
            "--seal-parameters parameters --public-key parameters",
            "parameters: this is a file of SEAL's parameters",
        ),
        ("--seal-parameters parameters --public-key ciphertext", "this is a SEAL ciphertext, not"),
        ("--seal-parameters parameters --public-key proof", "this is a lattice proof, not"),
        ("--seal-parameters vote --public-key key", "does not start with SEAL's header"),
    ] {
        encrypt(rest).fails(2, cause);
    }
    for (message, range, cause) in [
        ("[0, 1000]", "--min 0 --max 1", "vote:1:5: value 1 is outside the range from 0 to 1"),
        ("[129]", "", "outside the range from -128 to 128"),
        ("[99999999999999999999]", "", "outside the range"),
        ("[0.5]", "", "value 0 must be a whole number"),
        ("[1, 2]", "--length 1", "too many values"),
        ("[1]", "--min 1 --max 2 --length 2", "zeros to pad it are outside"),
        ("7", "", "must be an array"),
        ("[]", "--min 0", "--max"),
        ("[]", "--min 0 --max 257", "more values than the plaintext modulus"),
    ] {
        folder.write("vote", message);
        let run = encrypt(&format!("{KEYS} {range}")).fails(2, cause);
        assert!(!run.stderr.contains("1000"));
    }
    folder.write("vote", "\u{feff}[ -1.0,\r\n \"2\" ]\r\n");
    encrypt(&format!("{KEYS} --length 2")).succeeds();
    folder
        .tacit("lattice decrypt --secret-key key --in x --proof p --out plain")
        .fails(2, "SEAL decrypts its own");
}
