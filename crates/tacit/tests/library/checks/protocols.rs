//! Elections, shuffles, ranges and balances.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Barrier;

use tacit::balance::{self, Balance};
use tacit::election::{Election, Manifest, Polling};
use tacit::range::{self, Claim, Integer, Interval, Opening};
use tacit::shuffle::{Ciphertexts, PublicKey, SecretKey};
use tacit::{ErrorKind, Options, Secret, Statement, System, r1cs};
use tacit_core::file;
use tacit_core::header::{self, Kind};

#[track_caller]
fn refused<T>(result: tacit::Result<T>, kind: ErrorKind, cause: &str) {
    let Err(error) = result else { panic!("accepted, in spite of: {cause}") };
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

fn openings(values: impl IntoIterator<Item = u8>) -> Vec<Opening> {
    values.into_iter().map(|value| Opening::with_blinding(value, &[7; 32]).unwrap()).collect()
}

#[test]
fn a_range_verifier_with_a_context_rejects_a_claim_with_another() {
    let (byte, under) = (Interval::bits(8).unwrap(), |name| range::Options::new().context(name));
    let (proof, commitments) = range::prove(&byte, &openings([5]), &under(b"old")).unwrap();
    let claim = Claim::new(&commitments, &proof).context(b"old");
    let verdict = |options| range::verify_each(&byte, &[claim], &options).remove(0);
    verdict(range::Options::new()).unwrap();
    verdict(under(b"old")).unwrap();
    refused(verdict(under(b"new")), ErrorKind::Rejected, "context is not the verifier's");
}

#[test]
fn a_batch_of_ranges_is_not_empty_and_a_long_one_does_not_forget_its_start() {
    let interval = Interval::bits(128).unwrap();
    let options = range::Options::new().system(range::System::Bulletproofs);
    refused(range::verify_batch(&interval, &[], &options), ErrorKind::Input, "no proofs");

    // Each has over 2^13 terms, and a batch works out what it holds at 2^21. The last is left for a second sum.
    let (proof, mut others) = range::prove(&interval, &openings(0..32), &options).unwrap();
    let commitments = others.clone();
    others.reverse();
    let mut batch = vec![(&commitments[..], &proof[..]); 257];
    batch[0].0 = &others;
    refused(range::verify_batch(&interval, &batch, &options), ErrorKind::Rejected, "does not hold");
}

#[test]
fn an_integer_or_an_interval_does_not_wrap_around() {
    // 2^256 is reached by the last addition in decimal, and by the last product in hex.
    let decimal = "115792089237316195423570985008687907853269984665640564039457584007913129639936";
    let power = |bits: usize| format!("0x1{}", "0".repeat(bits / 4));
    for text in [decimal, &power(256)] {
        refused(text.parse::<Integer>(), ErrorKind::Input, "too large");
    }
    let maximum: Integer = power(252).parse().unwrap();
    assert!(Interval::new(1, maximum).is_ok());
    refused(Interval::new(0, maximum), ErrorKind::Input, "less than 2^252 apart");
}

#[test]
fn a_balance_keeps_its_sums_far_below_the_groups_order() {
    let (coins, options) = (openings([3, 4]), balance::Options::new());
    let many = vec![coins[0].commitment(); 1025];
    for (bits, inputs, outputs, kind, cause) in [
        (129, 1, 1, ErrorKind::Input, "1 to 128 bits, not 129"),
        (8, 0, 1, ErrorKind::Rejected, "not 0 and 1"),
        (8, 1025, 1, ErrorKind::Rejected, "not 1025 and 1"),
        (8, 1, 1025, ErrorKind::Rejected, "not 1 and 1025"),
    ] {
        let balance = Balance::new().bits(bits);
        refused(balance.verify(&many[..inputs], &many[..outputs], &[], &options), kind, cause);
    }
    let unbalanced = Balance::new().prove(&coins[..1], &coins[1..], &options);
    refused(unbalanced, ErrorKind::Unsatisfied, "the inputs do not add up");
}

#[test]
fn qesa_names_the_row_that_a_witness_file_breaks() {
    let square = r1cs::statement(|builder| {
        let (square, root) = (builder.public_input(), builder.secret_input());
        builder.require_product(&root, &root, &square);
    });
    let square = square.unwrap();
    let (witness, _) = square.witness(&Secret::elements(&[9.into(), 3.into()])).unwrap();
    let mut wtns = witness.to_wtns_for_r1cs().unwrap();
    wtns.last_chunk_mut::<32>().unwrap()[0] += 1;
    let rows = Statement::from_r1cs(&square.to_r1cs(&Options::new()).unwrap()).unwrap();
    let (secret, options) =
        (Secret::read(&rows, &wtns).unwrap(), Options::new().system(System::Qesa));
    refused(tacit::prove(&rows, &secret, &options), ErrorKind::Unsatisfied, "row 0");
}

fn key_file(kind: Kind, key: [u8; 32]) -> Vec<u8> {
    let mut bytes = [&file::start(kind)[..], &key].concat();
    file::seal(&mut bytes);
    bytes
}

#[test]
fn no_shuffle_key_leaves_the_messages_in_the_clear() {
    for key in [[0; 32], [0xff; 32]] {
        let secret = SecretKey::from_bytes(&key_file(Kind::ShuffleSecretKey, key));
        refused(secret, ErrorKind::Input, "zero, or not below the group's order");
        let public = PublicKey::from_bytes(&key_file(Kind::ShufflePublicKey, key));
        refused(public, ErrorKind::Input, "the identity, or not in the group");
    }
}

#[test]
fn a_list_of_ciphertexts_has_a_size_that_its_file_and_the_limits_allow() {
    let key = SecretKey::from_bytes(&key_file(Kind::ShuffleSecretKey, [7; 32])).unwrap();
    let key = key.public_key();
    refused(key.encrypt_padded(&["yes"], 65_537), ErrorKind::Input, "65536 bytes, not 65537");
    let list = key.encrypt(&["yes"]).unwrap();
    for (rows, width, bytes, cause) in [
        (0u32, 1u32, 0, "not 0 rows of 1"),
        (1, 0, 0, "not 1 rows of 0"),
        (1, 2186, 64 * 2186, "at most 2185 ciphertexts"),
        (1, 1, 65, "1 unexpected bytes follow the last row"),
    ] {
        let start = &list.as_bytes()[..header::BYTES + 32];
        let file = [start, &rows.to_le_bytes(), &width.to_le_bytes(), &vec![0; bytes]].concat();
        refused(Ciphertexts::from_bytes(file), ErrorKind::Input, cause);
    }
}

/// An election in `home`/e whose one trustee has dealt, and her secret key.
fn dealt(home: &Path) -> (Election, PathBuf) {
    let trustees = vec!["Ann".to_owned()];
    let terms = Manifest { title: "Lunch".to_owned(), trustees, threshold: 1, max_bytes: 300 };
    let (mut election, key) = (Election::create(home.join("e"), &terms).unwrap(), home.join("key"));
    election.join("Ann", &key).and_then(|()| election.deal(&key)).unwrap();
    (election, key)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_refused_confirmation_is_an_error_and_leaves_no_record() {
    let home = tempfile::tempdir().unwrap();
    let ((mut election, key), large) = (dealt(home.path()), home.path().join("large"));
    fs::File::create(&large).unwrap().set_len((1 << 20) + 1).unwrap();
    for path in [home.path(), &large] {
        refused(election.confirm(path), ErrorKind::Input, "a small ordinary file");
    }

    // A record of this election would bar the key from the one that it has dealt in.
    let files = files_in(home.path());
    let roster = files.iter().find(|path| path.extension() == Some("roster".as_ref())).unwrap();
    fs::write(roster, "00".repeat(32)).unwrap();
    refused(election.confirm(&key), ErrorKind::Input, "has worked on another roster");
    assert_eq!(files_in(home.path()).len(), files.len());
}

#[test]
fn a_voter_is_told_of_a_file_that_is_too_long() {
    let home = tempfile::tempdir().unwrap();
    let (election, _) = dealt(home.path());
    let polling = Polling::new(|name| match name {
        "confirm.1" => Some(vec![0; 40_000]),
        _ => fs::read(home.path().join("e").join(name)).ok(),
    });
    let ballot = polling.unwrap().vote(&election.digest().unwrap(), "Vi", "soup");
    refused(ballot, ErrorKind::Rejected, "confirm.1: it has 40000 bytes");
}

/// Both find no record when they start, so only the one that each writes after its work can stop the other.
#[test]
fn of_two_boxes_that_a_trustee_mixes_at_once_only_one_is_published() {
    let home = tempfile::tempdir().unwrap();
    let ((mut election, key), copy) = (dealt(home.path()), home.path().join("copy"));
    election.confirm(&key).unwrap();
    fs::create_dir(&copy).unwrap();
    for path in files_in(&home.path().join("e")) {
        fs::copy(&path, copy.join(path.file_name().unwrap())).unwrap();
    }
    let (start, key) = (&Barrier::new(2), &key);
    let closed = [election, Election::open(&copy).unwrap()].map(|mut election| {
        let ballot = election.vote(&election.digest().unwrap(), "Vi", "soup").unwrap();
        election.close(&[ballot], None).0.unwrap();
        election
    });
    let mixes = std::thread::scope(|scope| {
        let runs = closed.map(|mut election| {
            scope.spawn(move || {
                start.wait();
                election.mix(key, &election.box_digest().unwrap())
            })
        });
        runs.map(|run| run.join().unwrap())
    });
    let published = [home.path().join("e"), copy].map(|folder| folder.join("mix.1").exists());
    assert_ne!(published[0], published[1]);
    refused(mixes[usize::from(published[0])].clone(), ErrorKind::Input, "another box");
}
