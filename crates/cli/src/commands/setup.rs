use serde_json::json;
use tacit::ceremony::Zkey;
use tacit::{Ceremony, Options, Origin};
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use crate::args::Setup;
use crate::outcome::Outcome;
use crate::output::{Content, Folder};
use crate::session::Session;
use crate::{input, keys};
use tacit_lab::format::rounded;

const ONE_PARTY: &str = "whoever runs a setup could forge proofs under its keys. If others must trust them, hold a \
                         ceremony: `tacit ceremony --help`";
const UNVERIFIED: &str = "the key was not shown to come from a sound ceremony on these rows, so false claims may verify under it";
const NO_CONTEXT: &str = "the key binds no context, so anyone can reuse a proof unless its own public values say who it is for";
pub const ONE_PARTY_POWERS: &str = "whoever makes the powers for honk-kzg could forge proofs under them. If others must trust them, pass a ceremony's as --ptau";

pub fn run(session: &Session, args: &Setup) -> tacit::Result<Outcome> {
    let paths = [keys::PROVING, keys::VERIFYING, keys::JSON].map(|name| args.out.join(name));
    let json =
        if args.system.setup() == tacit::Setup::Universal { Content::NoKey } else { Content::Key };
    let wanted = Vec::from_iter(
        paths
            .iter()
            .zip([Content::Key, Content::Key, json])
            .map(|(path, content)| ("--out", Some(&**path), content)),
    );
    let inputs = [
        ("the statement", args.statement.file()),
        ("--zkey", args.zkey.as_deref()),
        ("--ptau", args.ptau.as_deref()),
        ("the secret", args.secret.as_deref()),
        args.program.input(),
    ];
    // The folder is made again later, so that none stays behind if the work is interrupted.
    let outputs = Folder::create(&args.out)
        .map_err(Into::into)
        .and_then(|_made| session.outputs(&wanted, &inputs))?;

    let (statement, load_ms) = timed(|| args.statement.load_statement());
    let statement = statement?;
    let options = args.statement.key_options().system(args.system);
    let options =
        if args.insecure_unverified_key { options.insecure_unverified_key() } else { options };
    let options =
        args.ptau.as_ref().map(Ceremony::open).transpose()?.iter().fold(options, Options::ceremony);
    let trial =
        args.secret.as_ref().map(|path| args.program.read_secret(&statement, path)).transpose()?;

    let (key, setup_ms) = timed(|| match &args.zkey {
        Some(path) => {
            let imported = Zkey::open(path)?.import(&statement, trial.as_ref(), &options);
            imported.map_err(|error| error.in_file(input::name(path)))
        }
        None => tacit::setup(&statement, &options),
    });
    let key = key?;
    let verifying_key = key.verifying_key();
    let (verifying_bytes, json) = (verifying_key.to_bytes(), verifying_key.to_json());
    let contents =
        [key.as_bytes(), &verifying_bytes, json.as_deref().unwrap_or_default().as_bytes()];
    let _made = Folder::create(&args.out)?;
    outputs.write(&contents)?;

    let name = args.statement.name(&statement);
    let verb = if args.zkey.is_some() { "imported" } else { "made" };
    let mut text = format!(
        "{verb} {} keys for {name}, of {} rows, in {} ms\n",
        key.system(),
        count(key.cost().constraints),
        figure(setup_ms)
    );
    text.extend(paths.iter().zip(contents).filter(|(_, bytes)| !bytes.is_empty()).map(
        |(path, bytes)| format!("wrote {} ({} bytes)\n", input::name(path), count(bytes.len())),
    ));
    let mut outcome = Outcome::text(text);
    let warning = match verifying_key.origin() {
        Origin::OneParty if key.system().setup() == tacit::Setup::Universal => {
            Some(ONE_PARTY_POWERS)
        }
        Origin::OneParty => Some(ONE_PARTY),
        Origin::Unknown => Some(UNVERIFIED),
        _ => None,
    };
    if warning.is_none() {
        outcome.add_origin(&verifying_key);
    }
    outcome.warnings.extend(warning.map(str::to_owned));
    if args.zkey.is_some() && !verifying_key.binds_context() {
        outcome.warnings.push(NO_CONTEXT.to_owned());
    }
    if session.json {
        outcome.add(json!({ "statement": name, "load_ms": rounded(load_ms), "setup_ms": rounded(setup_ms) }));
        outcome.add_proving_key(&key);
        session.add_usage(&mut outcome)?;
    }
    Ok(outcome)
}
