use std::path::Path;

use serde_json::json;
use tacit::ceremony::{self, Records, Zkey};
use tacit::{ErrorKind, Options, Statement};
use tacit_lab::format::count;

use crate::args::ceremony::{Ceremony, Held, Step};
use crate::input;
use crate::outcome::Outcome;
use crate::output::{Content, Outputs};
use crate::session::Session;

const TRUST: &str = "Names and kinds are not signed, and a beacon can pose as a person. The key is safe only if each phase lists\n\
                     the hash of an honest contributor who checked their input. Compare with what they published, or pass --expect.\n";

pub fn run(session: &Session, command: &Ceremony) -> tacit::Result<Outcome> {
    match command {
        Ceremony::New { held, out } => start(session, held, out),
        Ceremony::Contribute(step) => next(session, step, |key, statement, options| key.contribute(statement, &step.name, options)),
        Ceremony::Beacon { step, value, exponent } => {
            next(session, step, |key, statement, options| key.beacon(statement, &step.name, value, *exponent, options))
        }
        Ceremony::Verify { held, input, expect, unfinished } => session.verdict(|outcome| {
            let ((statement, options), key) = (held.load()?, Zkey::open(input)?);
            let verify = if *unfinished { Zkey::verify_unfinished } else { Zkey::verify };
            let records = verify(&key, &statement, expect, &options).map_err(|error| blame(input, error))?;
            outcome.text = format!("accepted: {} is a key for {} under {}\n", input::name(input), held.statement.name(&statement), input::name(&held.ptau));
            describe(outcome, &records);
            outcome.text += if expect.is_empty() { TRUST } else { "It has every hash that was expected, and is safe if each phase had an honest contributor who checked their input.\n" };
            Ok(())
        }),
    }
}

fn start(session: &Session, held: &Held, out: &Path) -> tacit::Result<Outcome> {
    let outputs = held.outputs(session, None, out)?;
    let (statement, options) = held.load()?;
    let (file, records) = ceremony::start(&statement, &options)?;
    let mut outcome = written(&outputs, out, &file, &records)?;
    outcome.text += "Anyone can forge proofs under this key. Next, each contributor in turn runs `tacit ceremony contribute`.\n";
    session.finish(outcome)
}

fn next(
    session: &Session,
    Step { held, input, out, .. }: &Step,
    step: impl FnOnce(&Zkey, &Statement, &Options) -> tacit::Result<(Vec<u8>, Records)>,
) -> tacit::Result<Outcome> {
    let outputs = held.outputs(session, Some(input), out)?;
    let (statement, options) = held.load()?;
    let (file, records) =
        step(&Zkey::open(input)?, &statement, &options).map_err(|error| blame(input, error))?;
    let mut outcome = written(&outputs, out, &file, &records)?;
    let own = records.contributions.last().expect("this step made one");
    outcome.add(json!({ "hash": hex::encode(own.hash) }));
    outcome.text += match own.is_beacon {
        true => {
            "Next, check the key with `tacit ceremony verify`, and import it with `tacit setup --zkey`.\n"
        }
        false => {
            "The last hash is yours. Publish it, pass the key on, and look for the hash in the final key.\n"
        }
    };
    session.finish(outcome)
}

fn written(
    outputs: &Outputs,
    out: &Path,
    file: &[u8],
    records: &Records,
) -> tacit::Result<Outcome> {
    outputs.write(&[file])?;
    let mut outcome =
        Outcome::text(format!("wrote {} ({} bytes)\n", input::name(out), count(file.len())));
    describe(&mut outcome, records);
    Ok(outcome)
}

fn describe(
    outcome: &mut Outcome,
    Records { circuit_hash, powers, contributions, unchecked_beacons, .. }: &Records,
) {
    outcome.add_fact("circuit", &hex::encode(circuit_hash));
    for (phase, steps) in [(1, powers), (2, contributions)] {
        for (number, step) in (1..).zip(steps) {
            outcome.add_fact(&format!("phase {phase}, step {number}"), &step.to_string());
        }
    }
    let numbers = Vec::from_iter(unchecked_beacons.iter().map(|place| place + 1));
    let warning = |number| {
        format!(
            "contribution {number} is a beacon that takes too long to work out again, so its value was not checked"
        )
    };
    outcome.warnings.extend(numbers.iter().map(warning));
    outcome.add(json!({ "circuit_hash": hex::encode(circuit_hash), "unchecked_beacons": numbers }));
    outcome.add_contributions(powers, contributions);
}

fn blame(key: &Path, error: tacit::Error) -> tacit::Error {
    if error.kind() == ErrorKind::Resources { error } else { error.in_file(input::name(key)) }
}

impl Held {
    fn outputs(
        &self,
        session: &Session,
        input: Option<&Path>,
        out: &Path,
    ) -> tacit::Result<Outputs> {
        let inputs = [
            ("the statement", self.statement.file()),
            ("--ptau", Some(&*self.ptau)),
            ("--in", input),
        ];
        session.outputs(&[("--out", Some(out), Content::Key)], &inputs)
    }

    fn load(&self) -> tacit::Result<(Statement, Options)> {
        let options =
            Options::new().system(self.system).ceremony(&tacit::Ceremony::open(&self.ptau)?);
        Ok((self.statement.load_statement()?, options))
    }
}
