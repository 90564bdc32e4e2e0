use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;
use tacit::ring::{Curve, Linker, Member, Options, Ring, SecretKey, Sighting, System, Validators};
use tacit::{Ceremony, ErrorKind};
use tacit_core::format::{self, Format};
use tacit_core::header::Kind;
use tacit_core::text::Text;
use tacit_core::{Error, progress};
use tacit_lab::format::{count, counted, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use crate::args::ring::{self as args, Build, Elect, Key, Sign, Update, Verify};
use crate::claims::read_proof;
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::{Content, Force, Outputs};
use crate::place;
use crate::session::Session;
use tacit_lab::format::rounded;

/// Above the largest ring, with its tree and its key.
pub const MAX_RING_BYTES: u64 = 1 << 29;
const MAX_LIST_BYTES: u64 = 1 << 31;
const SLOTS_PER_STEP: u64 = 1 << 10;
const RING: Content = Content::ours(Kind::Ring);

pub fn run(session: &Session, command: &args::Ring) -> tacit::Result<Outcome> {
    session.finish(match command {
        args::Ring::Build(args) => build(session, args)?,
        args::Ring::Update(args) => update(session, args)?,
        args::Ring::Key { key, curve } => {
            input::check_one_stream(key.paths())?;
            let public_key =
                format!("0x{}", hex::encode(key.blame(key.read()?.public_key(*curve))?));
            let mut outcome = Outcome::text(format!("{public_key}\n"));
            outcome.add(json!({ "public_key": public_key }));
            outcome
        }
        args::Ring::Elect(args) => elect(args)?,
        args::Ring::Sign(args) => sign(session, args)?,
        args::Ring::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
    })
}

fn build(session: &Session, args: &Build) -> tacit::Result<Outcome> {
    let inputs = args.validators.files.iter().map(|path| ("the validators", Some(&**path)));
    let inputs = Vec::from_iter(inputs.chain([("--ptau", args.ptau.as_deref())]));
    let outputs = session.outputs(&[("--out", Some(&args.out), RING)], &inputs)?;
    let ceremony = args.ptau.as_ref().map(Ceremony::open).transpose()?;
    let options = ceremony.iter().fold(Options::new().system(args.system), Options::ceremony);
    let (ring, outcome) = make_ring(session, &args.validators.files, args.curve, |validators| {
        Ring::build(validators, &options)
    })?;
    write_ring(&ring, &outputs, &args.out, outcome)
}

fn update(session: &Session, args: &Update) -> tacit::Result<Outcome> {
    let inputs =
        Vec::from_iter(args.validators.files.iter().map(|path| ("the validators", Some(&**path))));
    let old = open_checked(&args.ring)?;
    let outputs = session.outputs(&[("--ring", Some(&args.ring), RING)], &inputs)?;
    let (ring, mut outcome) =
        make_ring(session, &args.validators.files, old.curve(), |validators| {
            old.updated_regardless(validators)
        })?;
    let changes = old.changes_to(&ring)?;
    if let Some(error) = changes.check().err().filter(|_| !session.force) {
        let help = "check that the list is whole, and then pass --force";
        return Err(Error::input(error).with_help(help).in_file(input::name(&args.ring)).into());
    }
    outcome.text +=
        &format!("{} came, and {} went\n", counted(changes.added, "key"), count(changes.removed));
    outcome.add(json!({ "keys_added": changes.added, "keys_removed": changes.removed }));
    write_ring(&ring, &outputs, &args.ring, outcome)
}

fn make_ring(
    session: &Session,
    paths: &[PathBuf],
    curve: Curve,
    make: impl FnOnce(&Validators) -> tacit::Result<Ring>,
) -> tacit::Result<(Ring, Outcome)> {
    let mut validators = Validators::new(curve);
    let phase = tracing::info_span!("validators");
    if session.force {
        validators.allow_partial_responses();
    }
    let read = |path: &PathBuf| {
        validators
            .extend_from_reader(Input::open(path)?.stream())
            .map_err(|error| error.in_file(input::name(path)))
    };
    let (loaded, load_ms) = timed(|| phase.in_scope(|| paths.iter().try_for_each(read)));
    loaded?;
    let (ring, setup_ms) = timed(|| make(&validators));
    let ring = ring.map_err(|error| error.in_file(input::name(&paths[0])))?;

    let duplicates = validators.duplicates();
    let mut outcome = described(
        &ring,
        format!("{}, with digest {}\n", summary(&ring), hex::encode(ring.digest())),
    );
    outcome.add(json!({ "duplicates": duplicates, "load_ms": rounded(load_ms), "setup_ms": rounded(setup_ms) }));
    let warnings = [
        (duplicates > 0).then(|| format!("duplicate keys: {}; each shares its key image and its ticket with the key that it repeats", count(duplicates))),
        ring.is_from_one_party().then(|| super::setup::ONE_PARTY_POWERS.to_owned()),
        timing_warning(&ring),
    ];
    outcome.warnings.extend(warnings.into_iter().flatten());
    Ok((ring, outcome))
}

fn write_ring(
    ring: &Ring,
    outputs: &Outputs,
    path: &Path,
    mut outcome: Outcome,
) -> tacit::Result<Outcome> {
    outputs.write(&[ring.as_bytes()])?;
    outcome.text += &format!("wrote {}\n", input::name(path));
    Ok(outcome)
}

fn elect(Elect { round, key, count: slots }: &Elect) -> tacit::Result<Outcome> {
    input::check_one_stream(key.paths().into_iter().chain([&*round.ring]))?;
    let last = round
        .slot
        .checked_add(slots - 1)
        .ok_or_else(|| Error::input("the slots go past 2^64 − 1"))?;
    let ring = open(&round.ring)?;
    let member = key.member(&ring, &round.ring)?;
    let _phase = tracing::info_span!("lottery").entered();
    progress::expect(slots.div_ceil(SLOTS_PER_STEP) as usize);
    let mut won = Vec::new();
    for first in (round.slot..=last).step_by(SLOTS_PER_STEP as usize) {
        let numbers = (first..=last.min(first.saturating_add(SLOTS_PER_STEP - 1))).into_par_iter();
        won.par_extend(numbers.filter(|&number| member.wins(&round.slot_numbered(number))));
        progress::advance(1);
    }
    let lines = String::from_iter(won.iter().map(|number| format!("{number}\n")));
    let mut outcome = described(
        &ring,
        format!(
            "the key wins {} of the slots from {} to {last}\n{lines}",
            count(won.len()),
            round.slot
        ),
    );
    outcome.add(json!({ "slots": won }));
    Ok(outcome)
}

fn sign(
    session: &Session,
    Sign { round, key, message, out, history }: &Sign,
) -> tacit::Result<Outcome> {
    let history = history.clone().map_or_else(|| key.history(), Ok)?;
    if place::is_dash(&history) {
        return Err(Error::input("--history needs a file").into());
    }
    let inputs = key.paths().into_iter().chain([&*round.ring, message, &history]);
    let outputs = session.outputs_under(
        Force::Withheld,
        &[("--out", Some(out), Content::Of(Format::RingSignature))],
        &Vec::from_iter(inputs.map(|path| ("an input", Some(path)))),
    )?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let ring = open(&round.ring)?;
        let list = Input::open(message)?.not_empty_stream("list")?.read(MAX_LIST_BYTES, "list")?;
        Ok((key.member(&ring, &round.ring)?.with_history(&history), ring, list))
    });
    let (member, ring, list) = loaded?;
    let (signed, prove_ms) = timed(|| -> tacit::Result<_> {
        let ticket = member.ticket(&round.slot_numbered(round.slot))?;
        let signature = if session.force { ticket.equivocate(&list) } else { ticket.sign(&list) };
        Ok((signature?, hex::encode(ticket.key_image())))
    });
    let (signature, image) = signed?;
    outputs.write(&[&signature])?;

    let text = format!(
        "signed in {} ms, with key image {image}\nwrote {} ({} bytes)\n",
        figure(prove_ms),
        input::name(out),
        count(signature.len())
    );
    let mut outcome = described(&ring, text);
    outcome.add(json!({ "key_images": [image], "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    outcome.warnings.extend(timing_warning(&ring));
    Ok(outcome)
}

fn timing_warning(ring: &Ring) -> Option<String> {
    (ring.system() != System::Qesa).then(|| {
        format!(
            "{} signs in a time that depends on the key; use qesa for a validator's real key",
            ring.system()
        )
    })
}

fn verify(
    Verify { round, message, signature }: &Verify,
    outcome: &mut Outcome,
) -> tacit::Result<()> {
    if message.len() != signature.len() {
        return Err(Error::input("give one --signature for each --message").into());
    }
    input::check_one_stream(
        message.iter().chain(signature).chain([&round.ring]).map(PathBuf::as_path),
    )?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let read = |(list, signature): (&PathBuf, &PathBuf)| {
            Ok((input::read(list, MAX_LIST_BYTES, "list")?, read_proof(signature)?))
        };
        Ok((
            open(&round.ring)?,
            message.iter().zip(signature).map(read).collect::<tacit::Result<Vec<_>>>()?,
        ))
    });
    let (ring, pairs) = loaded?;
    let batch = Vec::from_iter(pairs.iter().map(|(list, signature)| (&list[..], &signature[..])));
    let (verdicts, verify_ms) =
        timed(|| ring.verify_each(&round.slot_numbered(round.slot), &batch));

    let (mut linker, mut text) = (Linker::new(), String::new());
    let (mut images, mut equivocations, mut rejected, mut causes) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (verdict, path) in verdicts?.into_iter().zip(signature) {
        let name = input::name(path);
        images.push(verdict.as_ref().ok().map(|verified| hex::encode(verified.key_image())));
        match verdict {
            Ok(verified) => {
                let image = hex::encode(verified.key_image());
                text += &format!("accepted: {name}, with key image {image}\n");
                if linker.record(&verified) == Sighting::Equivocation
                    && !equivocations.contains(&image)
                {
                    causes.push(format!(
                        "equivocation: key image {image} has signed two different lists"
                    ));
                    equivocations.push(image);
                }
            }
            Err(error) => {
                causes.push(error.in_file(&name).to_string());
                rejected.push(path.to_string_lossy());
            }
        }
    }
    *outcome = described(&ring, text);
    outcome.add(
        json!({ "key_images": images, "equivocations": equivocations, "rejected_files": rejected }),
    );
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    causes.is_empty().then_some(()).ok_or_else(|| Error::rejected(causes.join("; ")).into())
}

fn open(path: &Path) -> tacit::Result<Ring> {
    Ring::from_bytes(input::read_kind(path, Kind::Ring, MAX_RING_BYTES)?)
        .map_err(|error| error.in_file(input::name(path)))
}

fn open_checked(path: &Path) -> tacit::Result<Ring> {
    let ring = open(path)?;
    ring.check().and(Ok(ring)).map_err(|error| error.in_file(input::name(path)))
}

pub fn summary(ring: &Ring) -> String {
    format!("a {} ring of {} {} keys", ring.system(), count(ring.key_count()), ring.curve())
}

pub fn described(ring: &Ring, text: String) -> Outcome {
    let mut outcome = Outcome::text(text);
    outcome.add_argument(
        &ring.system().to_string(),
        &summary(ring),
        ring.signature_bytes(),
        ring.security_bits(),
    );
    outcome.add(json!({ "curve": ring.curve().to_string(), "keys": ring.key_count(), "trusted_setup": ring.system() == System::HonkKzg, "ring_digest": hex::encode(ring.digest()) }));
    outcome
}

impl Key {
    /// The key's own file comes first.
    fn paths(&self) -> Vec<&Path> {
        [&self.secret_key, &self.keystore, &self.password_file]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
            .collect()
    }

    fn blame<T>(&self, result: tacit::Result<T>) -> tacit::Result<T> {
        result.map_err(|error| error.in_file(input::name(self.paths()[0])))
    }

    /// Where the key's history is unless the user says: beside the file itself, however that is named.
    fn history(&self) -> tacit::Result<PathBuf> {
        let path = self.paths()[0];
        if place::is_dash(path) || place::is_descriptor(path) || path.exists() && !path.is_file() {
            let error = Error::input(
                "a key that comes from a stream has no place for its history beside it",
            );
            return Err(error
                .with_help("name one with --history FILE, and always the same")
                .into());
        }
        Ok(place::resolve(path).with_added_extension("history"))
    }

    /// The key's place in `ring`, which is the file at `ring_path`.
    fn member(&self, ring: &Ring, ring_path: &Path) -> tacit::Result<Member> {
        if self.keystore.is_some() {
            self.blame(ring.check_fit_for_keystores())?;
        }
        let key = self.read()?;
        self.blame(key.public_key(ring.curve()))?;
        ring.member(&key).map_err(|error| match error.kind() {
            ErrorKind::Unsatisfied => error.in_file(input::name(self.paths()[0])),
            _ => error.in_file(input::name(ring_path)),
        })
    }

    fn read(&self) -> tacit::Result<SecretKey> {
        input::parse_secret(self.paths()[0], "key", |file| match &self.password_file {
            Some(path) => {
                let password = input::parse_secret(path, "password", |file| {
                    Ok(Zeroizing::new(Text::decode(file)?.to_string()))
                })?;
                SecretKey::from_keystore(file, &password)
            }
            None => {
                let bytes = Text::decode(file).and_then(|text| {
                    tacit_core::hex::bytes(&text)
                        .map_err(|fault| Error::input(format!("the key {fault}")))
                });
                SecretKey::from_bytes(
                    &bytes.map_err(|error| format::explain(error, file, "a key in hex", &[]))?,
                )
            }
        })
    }
}
