//! An election, as its trustees, its voters and a stranger hold it.

use serde_json::json;

use crate::common::{Folder, Run};

const NEW: &str =
    "election new e --title Lunch --trustee Ann Bob --trustee Cy --threshold 2 --max-bytes 12";
const TRUSTEES: [&str; 3] = ["Ann", "Bob", "Cy"];

fn step(folder: &Folder, step: &str, trustee: &str) -> Run {
    let name =
        if step.starts_with("join") { format!("--trustee {trustee}") } else { String::new() };
    folder.tacit(&format!("election {step} {name} --secret-key {trustee}.key --json"))
}

/// With a key, and its digest.
fn ready() -> (Folder, String) {
    let folder = Folder::new();
    assert!(
        folder
            .tacit(NEW)
            .succeeds()
            .stdout
            .contains("Ann (join.1), Bob (join.2), Cy (join.3) to join")
    );
    let steps = ["join e", "deal e", "confirm e"]
        .into_iter()
        .flat_map(|name| TRUSTEES.map(|trustee| (name, trustee)));
    let reports =
        Vec::from_iter(steps.map(|(name, trustee)| step(&folder, name, trustee).succeeds().json()));
    std::fs::create_dir(folder.path("ballots")).unwrap();
    (folder, reports[8]["election"].as_str().unwrap().to_owned())
}

fn vote(folder: &Folder, election: &str, voter: &str, message: &[u8]) -> Run {
    folder.write("vote", message);
    let number = folder.path("ballots").read_dir().unwrap().count();
    folder.tacit(&format!("election vote e --election {election} --voter {voter} --message vote --out ballots/{number}"))
}

fn close(folder: &Folder, rest: &str) -> String {
    folder.tacit(&format!("election close {rest} --json")).succeeds().json()["box"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_vote_counts_alike_however_it_was_saved_and_no_step_changes_anything_twice() {
    let (folder, election) = ready();
    let utf16 = Vec::from_iter("\u{feff}café\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    let votes = [
        "café".as_bytes(),
        "cafe\u{301}\n".as_bytes(),
        "\u{feff}café\r\n".as_bytes(),
        &utf16,
        b"\"tea\"",
        b"again",
        b"stranger",
    ];
    for (voter, message) in ["Zoe\u{308}", "b", "c", "d", "e", "Zoë", "f"].into_iter().zip(votes) {
        vote(&folder, &election, voter, message).succeeds();
    }
    for (message, cause) in [
        ("two\nlines", "one line"),
        ("tea\n\n", "one line"),
        ("thirteen bytes", "at most 12 bytes"),
        ("\u{1b}", "control character"),
    ] {
        vote(&folder, &election, "g", message.as_bytes()).fails(2, cause);
    }
    assert!(
        !vote(&folder, &"00".repeat(32), "g", b"tea")
            .fails(1, "another election")
            .stdout
            .contains(&election)
    );
    folder.write("ballots/junk", [7; 5000]);
    folder.write("voters", "\u{feff}Zoë\r\nb\r\nc \r\n\r\nd\r\ne");
    let closing = "e --ballot ballots --voters voters";
    let closed = folder
        .tacit(&format!("election close {closing}"))
        .fails(0, "ballots/5 is left out: Zoë has an earlier ballot");
    closed.fails(0, "ballots/6 is left out: f is not among").fails(0, "ballots/junk is left out");
    let announced = close(&folder, closing);
    folder.tacit("election close e --ballot ballots").fails(2, "closed already");

    let audit =
        format!("election audit e --election {election} --box {announced} --ballot ballots/0");
    assert!(
        folder
            .tacit(&audit)
            .fails(2, "2 of these to mix")
            .stdout
            .contains("ballots/0 is in the box")
    );
    assert!(
        folder
            .tacit("election audit e --ballot ballots/0")
            .stdout
            .contains("only that the folder agrees with itself")
    );
    let [mix, decrypt] = ["mix", "decrypt"].map(|name| format!("{name} e --box {announced}"));
    let steps = [(&*mix, "Cy"), (&mix, "Ann"), (&decrypt, "Bob"), (&decrypt, "Cy")];
    for (name, trustee) in steps {
        assert_eq!(step(&folder, name, trustee).succeeds().json()["ballots"], 5);
    }
    let report = folder.tacit(&format!("{audit} --json")).succeeds().json();
    assert_eq!(
        report["tally"],
        json!([{ "message": "café", "count": 4 }, { "message": "\"tea\"", "count": 1 }])
    );
    assert_eq!(
        [&report["spoiled"], &report["mixed_by"], &report["election"]],
        [&json!(0), &json!(["Cy", "Ann"]), &json!(election)]
    );
    folder
        .tacit("election audit e --ballot ballots/5")
        .fails(1, "ballots/5: this ballot is not in the box");
    assert!(
        !folder
            .tacit(&format!("election audit e --box {election}"))
            .fails(1, "another box")
            .stdout
            .contains(&announced)
    );

    let before = folder.contents();
    assert!(folder.tacit(NEW).succeeds().stdout.starts_with("nothing changed"));
    for (name, trustee) in
        [("join e", "Ann"), ("deal e", "Ann"), ("confirm e", "Ann")].into_iter().chain(steps)
    {
        step(&folder, name, trustee).succeeds();
    }
    folder.tacit(&NEW.replace("Lunch", "Tea")).fails(2, "holds another election");
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_trustee_works_on_one_box_and_one_roster() {
    let (folder, election) = ready();
    for voter in ["a", "b"] {
        vote(&folder, &election, voter, b"yes").succeeds();
    }
    folder
        .shell("cp -r e other && cp -r e forged && rm forged/{join.3,deal.*,confirm.*}")
        .succeeds();
    let [whole, short] = ["e --ballot ballots/0 ballots/1", "other --ballot ballots/0"]
        .map(|rest| close(&folder, rest));
    step(&folder, &format!("mix other --box {whole}"), "Ann").fails(1, "another box");
    step(&folder, &format!("decrypt e --box {whole}"), "Ann").fails(2, "to mix");
    step(&folder, &format!("mix e --box {whole}"), "Ann").succeeds();
    for trustee in ["Bob", "Cy"] {
        step(&folder, &format!("mix other --box {short}"), trustee).succeeds();
    }
    for name in ["mix", "decrypt"] {
        step(&folder, &format!("{name} other --box {short}"), "Ann")
            .fails(2, "has worked on another box");
    }
    folder
        .shell("for box in Ann.key.*.box; do mv $box kept && ln -s nowhere $box; done")
        .succeeds();
    step(&folder, &format!("decrypt other --box {short}"), "Ann").fails(2, ".box: cannot read");
    folder.shell("cp Ann.key moved.key").succeeds();
    step(&folder, "confirm other", "moved").succeeds();
    for name in ["mix", "decrypt"] {
        step(&folder, &format!("{name} other --box {short}"), "moved")
            .fails(2, "the record is missing");
    }
    folder.tacit("election join forged --trustee Cy --secret-key eve.key").succeeds();
    step(&folder, "deal forged", "Ann").fails(2, "has worked on another roster");
    step(&folder, "deal forged", "Cy").fails(2, "join.3 was made with another secret key");
}

#[cfg(unix)]
#[test]
fn a_false_file_is_named_and_moved_aside_by_its_step() {
    let (folder, election) = ready();
    let deal = folder.read("e/deal.2");
    for junk in [
        "printf junk > e/deal.2",
        "mkfifo e/deal.2",
        "mkdir e/deal.2",
        "ln -s nowhere e/deal.2",
        "truncate -s 9G e/deal.2",
        "cp e/deal.1 e/deal.2",
    ] {
        folder.shell(&format!("rm e/deal.2 && {junk}")).succeeds();
        folder.tacit("election audit e").fails(1, "deal.2, in Bob's place, is false");
        step(&folder, "confirm e", "Ann").fails(2, "waits for Bob (deal.2) to deal");
        assert_eq!(step(&folder, "deal e", "Bob").succeeds().json()["election"], election);
        assert_eq!(folder.read("e/deal.2"), deal);
    }
    assert_eq!(folder.read("e/deal.2.false.1"), b"junk");
    folder.tacit("election audit e").fails(2, "to close the box");
    folder.write("plain", "");
    assert_eq!(
        ["Ann.key", "e/deal.2"].map(|name| folder.mode(name)),
        [0o600, folder.mode("plain")]
    );
}

#[test]
fn a_mistake_costs_no_key() {
    let folder = Folder::new();
    for (change, cause) in [
        (["--threshold 2", "--threshold 4"], "from 1 to the 3 trustees"),
        (["Cy", "Ann"], "two trustees are called Ann"),
        (["12", "0"], "1 to 65536 bytes"),
    ] {
        folder.tacit(&NEW.replace(change[0], change[1])).fails(2, cause);
    }
    folder.tacit("election audit e").fails(2, "e: there is no election here");
    folder.tacit(NEW).succeeds();
    folder.tacit(&NEW.replace("new e", "new other")).succeeds();
    folder.write("notes", "keep me");
    step(&folder, "join e", "Ann").succeeds();
    let before = folder.contents();
    for (rest, cause) in [
        ("e --trustee Eve --secret-key new", "Eve is no trustee"),
        ("e --trustee Ann --secret-key new", "made with another secret key"),
        ("e --trustee Bob --secret-key Ann.key", "Ann.key: the file is another trustee's"),
        (
            "other --trustee Ann --secret-key Ann.key",
            "Ann.key: the secret key is for another election",
        ),
        ("e --trustee Bob --secret-key notes", "notes: "),
        ("e --trustee Bob --secret-key e/bob.key", "which is public"),
    ] {
        folder.tacit(&format!("election join {rest}")).fails(2, cause);
    }
    step(&folder, "deal e", "Ann").fails(2, "Bob (join.2), Cy (join.3) to join");
    assert_eq!(folder.contents(), before);
    folder.write("e/manifest", "junk");
    folder.tacit("election audit e").fails(1, "e/manifest: ");
    folder.tacit(NEW).fails(2, "its manifest is missing or damaged");
}

#[test]
fn a_mix_that_came_meanwhile_is_not_moved_aside() {
    let (folder, election) = ready();
    vote(&folder, &election, "a", b"yes").succeeds();
    let announced = close(&folder, "e --ballot ballots");
    folder.write("e/mix.1", "junk");
    let mut slow = tacit::election::Election::open(folder.path("e")).unwrap();
    step(&folder, &format!("mix e --box {announced}"), "Ann").succeeds();
    let mut mix =
        || slow.mix(folder.path("Bob.key"), &hex::decode(&announced).unwrap().try_into().unwrap());
    assert!(mix().unwrap_err().to_string().contains("someone else has just written"));
    mix().unwrap();
    assert_eq!(folder.tacit("election audit e --json").json()["mixed_by"], json!(["Ann", "Bob"]));
}
