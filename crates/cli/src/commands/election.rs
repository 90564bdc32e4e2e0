use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::Result;
use tacit::election::{self, Digest, Election, Manifest, Step};
use tacit_core::file::unreadable;
use tacit_core::header::Kind;
use tacit_core::text::Text;
use tacit_core::{Error, memory, printable};
use tacit_lab::format::count;

use crate::args::election::{AsTrustee, Audit, Election as Command, OnBox};
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;

const MAX_VOTERS_BYTES: u64 = 1 << 30;

pub fn run(session: &Session, command: &Command) -> Result<Outcome> {
    let (folder, mut election) = match command {
        Command::New { folder, title, trustee, threshold, max_bytes } => {
            let manifest = Manifest {
                title: title.clone(),
                trustees: trustee.clone(),
                threshold: *threshold,
                max_bytes: *max_bytes,
            };
            (folder, Election::create(folder, &manifest)?)
        }
        Command::Join { folder, .. }
        | Command::Deal(AsTrustee { folder, .. })
        | Command::Confirm(AsTrustee { folder, .. })
        | Command::Vote { folder, .. }
        | Command::Close { folder, .. }
        | Command::Mix(OnBox { trustee: AsTrustee { folder, .. }, .. })
        | Command::Decrypt(OnBox { trustee: AsTrustee { folder, .. }, .. })
        | Command::Audit(Audit { folder, .. }) => (folder, Election::open(folder)?),
    };
    let (faults, mut own) = (Vec::from_iter(election.faults().iter().cloned()), Outcome::default());
    let done = match command {
        Command::New { .. } => Ok(()),
        Command::Join { trustee, secret_key, .. } => election.join(trustee, secret_key).map(|()| {
            own.text = format!("Keep {} secret, and with it the records that later steps write beside it.\n", input::name(secret_key));
        }),
        Command::Deal(trustee) => election.deal(&trustee.secret_key),
        Command::Confirm(trustee) => election.confirm(&trustee.secret_key).map(|()| {
            own.text = "Announce the election's digest to the voters yourself, and not through the folder.\n".to_owned();
        }),
        Command::Vote { election: announced, voter, message, out, .. } => vote(session, &election, announced, voter, [message, out], &mut own),
        Command::Close { ballot, voters, .. } => close(&mut election, ballot, voters.as_deref(), &mut own),
        Command::Mix(OnBox { trustee, announced }) => election.mix(&trustee.secret_key, announced),
        Command::Decrypt(OnBox { trustee, announced }) => election.decrypt(&trustee.secret_key, announced),
        Command::Audit(args) => audit(&election, args, &mut own),
    };

    let is_audit = matches!(command, Command::Audit(_));
    let mut outcome = Outcome::text(changes(&election, folder));
    if outcome.text.is_empty()
        && done.is_ok()
        && !is_audit
        && !matches!(command, Command::Vote { .. })
    {
        outcome.text += "nothing changed: this step is done, or has had enough trustees\n";
    }
    // Whoever is refused must not find here a digest to pass in place of the announced one.
    if done.is_ok()
        || matches!(command, Command::Audit(args) if election.expect(args.election.as_ref(), args.ballot_box.as_ref()).is_ok())
    {
        describe(&election, &mut outcome);
    }
    outcome.text += &(own.text + &what_comes_next(&election, folder));
    outcome.fields.extend(own.fields);
    let later = election
        .faults()
        .iter()
        .filter(|later| faults.iter().all(|fault| fault.file != later.file));
    let faults = Vec::from_iter(faults.iter().chain(later));
    outcome.warnings = faults.iter().map(ToString::to_string).chain(own.warnings).collect();
    let faults = faults.iter().map(|fault| json!({ "file": fault.file, "cause": fault.cause, "trustee": fault.trustee, "signed": fault.is_signed }));
    let next = election.next();
    let trustees = Vec::from_iter(next.trustees.iter().map(|(name, _)| name));
    outcome.add(json!({ "false_files": Vec::from_iter(faults), "next": { "step": next.step.to_string(), "trustees": trustees, "needed": next.needed } }));
    outcome.failure = done.err();
    session.finish(outcome)
}

fn vote(
    session: &Session,
    election: &Election,
    announced: &Digest,
    voter: &str,
    [message, out]: [&Path; 2],
    outcome: &mut Outcome,
) -> Result<()> {
    let file = Input::open_secret(message, "vote")?
        .not_empty_stream("vote")?
        .read(input::SMALL_BYTES, "vote")?;
    // A ballot that has been sent is its voter's only receipt.
    let outputs =
        session.outputs(&[("--out", Some(out), Content::Key)], &[("the vote", Some(message))])?;
    let text = Text::decode(&file).map_err(|error| error.in_file(input::name(message)))?;
    let ballot = election.vote(announced, voter, &text)?;
    outputs.write(&[&ballot])?;
    let receipt = hex::encode(election::receipt(&ballot));
    outcome.add_fact("receipt", &receipt);
    outcome.add(json!({ "receipt": receipt }));
    outcome.text += &format!(
        "wrote {}\nSend it to the keeper of the box, and keep a copy for `tacit election audit --ballot`.\n",
        input::name(out)
    );
    let warnings = [
        (election.box_digest().is_some(), "the box is closed, so this ballot will not count"),
        (text.trim().is_empty(), "the vote is blank"),
    ];
    outcome.warnings.extend(
        warnings.into_iter().filter(|&(applies, _)| applies).map(|(_, warning)| warning.to_owned()),
    );
    Ok(())
}

fn close(
    election: &mut Election,
    places: &[PathBuf],
    voters: Option<&Path>,
    outcome: &mut Outcome,
) -> Result<()> {
    input::check_one_stream(places.iter().map(PathBuf::as_path).chain(voters))?;
    let list = voters
        .map(|path| input::read(path, MAX_VOTERS_BYTES, "list of voters").map(|file| (path, file)))
        .transpose()?;
    let list = list
        .as_ref()
        .map(|(path, file)| Text::decode(file).map_err(|error| error.in_file(input::name(path))))
        .transpose()?;
    let paths =
        places.iter().map(|place| ballot_files(place)).collect::<Result<Vec<_>>>()?.concat();
    // One byte too many is enough to leave a file out, and one that cannot be read must not be.
    let limit = election.max_ballot_bytes() as u64 + 1;
    let sizes = paths.iter().map(|path| path.metadata().map_or(0, |file| file.len().min(limit)));
    memory::require(3 * sizes.sum::<u64>(), "these ballots")?;
    let read = |path: &PathBuf| {
        let mut ballot = Vec::new();
        let read = std::io::Read::read_to_end(
            &mut std::io::Read::take(Input::open_stream(path)?.stream(), limit),
            &mut ballot,
        );
        Ok(read.map_err(|cause| unreadable(cause).in_file(input::name(path))).and(Ok(ballot))?)
    };
    let ballots = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
    let (closed, left_out) = election.close(
        &ballots,
        list.as_ref().map(|list| Vec::from_iter(list.split(['\n', '\r']))).as_deref(),
    );
    let left_out = Vec::from_iter(
        left_out.iter().map(|(place, error)| (input::name(&paths[*place]), error.to_string())),
    );
    outcome
        .warnings
        .extend(left_out.iter().map(|(name, cause)| format!("{name} is left out: {cause}")));
    outcome.add(json!({ "left_out": Vec::from_iter(left_out.iter().map(|(name, cause)| json!({ "file": name, "cause": cause }))) }));
    closed.map(|()| {
        outcome.text =
            "Announce the box's digest, and give voters time to look for their ballots in it.\n"
                .to_owned()
    })
}

/// The file itself, or all the ordinary ones below a folder, in the order of their names. It follows no link to a folder.
fn ballot_files(place: &Path) -> Result<Vec<PathBuf>> {
    if !place.is_dir() {
        return Ok(vec![place.to_owned()]);
    }
    let entries = place.read_dir().and_then(|entries| {
        entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut paths = entries.map_err(|cause| unreadable(cause).in_file(input::name(place)))?;
    paths.retain(|path| path.is_file() || path.is_dir() && !path.is_symlink());
    paths.sort();
    Ok(paths.iter().map(|path| ballot_files(path)).collect::<Result<Vec<_>>>()?.concat())
}

fn audit(election: &Election, args: &Audit, outcome: &mut Outcome) -> Result<()> {
    election.expect(args.election.as_ref(), args.ballot_box.as_ref())?;
    for path in &args.ballot {
        let ballot = input::read_kind(path, Kind::Ballot, input::SMALL_BYTES)?;
        if !election.receipts().contains(&election::receipt(&ballot)) {
            return Err(Error::rejected("this ballot is not in the box")
                .in_file(input::name(path))
                .into());
        }
        outcome.text += &format!("{} is in the box.\n", input::name(path));
    }
    if args.election.is_none() || args.ballot_box.is_none() {
        outcome.text += "Without both --election and --box, this shows only that the folder agrees with itself.\n";
    }
    let tally = election.tally()?;
    outcome.text += "accepted: the votes are\n";
    // `printable` would shorten a long vote, and two could then look alike.
    outcome.text.extend(
        tally.votes.iter().map(|(message, votes)| format!("{:>11}  {message:?}\n", count(*votes))),
    );
    outcome.text += &format!("{:>11}  spoiled\n", count(tally.spoiled));
    let votes =
        tally.votes.iter().map(|(message, count)| json!({ "message": message, "count": count }));
    outcome.add(json!({ "tally": Vec::from_iter(votes), "spoiled": tally.spoiled }));
    Ok(())
}

fn changes(election: &Election, folder: &Path) -> String {
    let lines = election.written().iter().map(|(name, aside)| {
        let moved = aside
            .as_ref()
            .map_or(String::new(), |aside| format!(", after moving a false one to {aside}"));
        format!("wrote {}{moved}\n", input::name(&folder.join(name)))
    });
    lines.collect()
}

fn describe(election: &Election, outcome: &mut Outcome) {
    let Manifest { title, trustees, threshold, max_bytes } = election.manifest();
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(printable)).join(", ");
    outcome.add_fact("title", &printable(title));
    outcome.add_fact(
        "trustees",
        &format!(
            "any {threshold} of {}",
            names(&Vec::from_iter(trustees.iter().map(String::as_str)))
        ),
    );
    outcome.add(json!({ "title": title, "trustees": trustees, "threshold": threshold, "max_bytes": max_bytes }));
    for (name, digest) in [("election", election.digest()), ("box", election.box_digest())] {
        let Some(digest) = digest.map(hex::encode) else { return };
        outcome.add_fact(name, &digest);
        outcome.add(json!({ name: digest }));
    }
    let (ballots, mixers, decrypters) =
        (election.receipts().len(), election.mixers(), election.decrypters());
    outcome.add_fact("ballots", &count(ballots));
    for (label, trustees) in [("mixed by", &mixers), ("decrypted by", &decrypters)]
        .into_iter()
        .filter(|(_, trustees)| !trustees.is_empty())
    {
        outcome.add_fact(label, &names(trustees));
    }
    outcome.add(json!({ "ballots": ballots, "mixed_by": mixers, "decrypted_by": decrypters }));
}

fn what_comes_next(election: &Election, folder: &Path) -> String {
    let (next, folder) = (election.next(), input::name(folder));
    let commands = match next.step {
        Step::Restart => "new ANOTHER_DIR …\nLeave that trustee out, unless `join` tells them that someone else had taken their place.".to_owned(),
        Step::Join => format!("join {folder} --trustee NAME --secret-key OUT"),
        Step::Deal | Step::Confirm => format!("{} {folder} --secret-key FILE", next.step),
        Step::Close => format!("vote {folder} --election HEX --voter NAME --message FILE --out OUT\n  tacit election close {folder} --ballot FILE…"),
        Step::Mix | Step::Decrypt => format!("{} {folder} --secret-key FILE --box HEX", next.step),
        Step::Audit => format!("audit {folder} --election HEX --box HEX"),
    };
    let lead = if matches!(next.step, Step::Audit) { "Now" } else { "Next," };
    format!("{lead} {next}:\n  tacit election {commands}\n")
}
