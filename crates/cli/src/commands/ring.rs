use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;
use tacit::Ceremony;
use tacit::ring::{Curve, Linker, Options, Ring, SecretKey, Sighting, System, Validators};
use tacit_core::text::Text;
use tacit_core::{Error, progress};
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use super::claims::read_proof;
use super::{MAX_VALUES_BYTES, Session, rounded};
use crate::args::ring::{self as args, Elect, Key, Sign, Verify};
use crate::files::{self, Output};
use crate::outcome::Outcome;

const MAX_KEY_BYTES: u64 = 1 << 20;
const SLOTS_PER_STEP: u64 = 1 << 10;

pub fn run(session: &Session, command: &args::Ring) -> tacit::Result<Outcome> {
    session.finish(match command {
        args::Ring::Build(args) => {
            files::check_outputs(
                &[("--out", &args.out)],
                &files::present([("--ptau", args.ptau.as_ref())]),
            )?;
            let ceremony = args.ptau.as_ref().map(Ceremony::open).transpose()?;
            let options =
                ceremony.iter().fold(Options::new().system(args.system), Options::ceremony);
            write_ring(&args.validators.files, args.curve, ("--out", &args.out), |validators| {
                Ring::build(validators, &options)
            })?
        }
        args::Ring::Update(args) => {
            let old = open(&args.ring)?;
            write_ring(&args.validators.files, old.curve(), ("--ring", &args.ring), |validators| {
                old.updated(validators)
            })?
        }
        args::Ring::Key { key, curve } => {
            files::check_inputs(&key.paths())?;
            let public_key =
                format!("0x{}", hex::encode(key.blame(key.read()?.public_key(*curve))?));
            let mut outcome = Outcome::text(format!("{public_key}\n"));
            outcome.add(json!({ "public_key": public_key }));
            outcome
        }
        args::Ring::Elect(args) => elect(args)?,
        args::Ring::Sign(args) => sign(args)?,
        args::Ring::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
    })
}

fn write_ring(
    paths: &[PathBuf],
    curve: Curve,
    out: (&str, &Path),
    make: impl FnOnce(&Validators) -> tacit::Result<Ring>,
) -> tacit::Result<Outcome> {
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    files::check_inputs(&paths)?;
    files::check_outputs(
        &[out],
        &Vec::from_iter(paths.iter().map(|&path| ("the validators", path))),
    )?;
    let (mut validators, phase) = (Validators::new(curve), tracing::info_span!("validators"));
    let read = |&path: &&Path| {
        validators
            .extend_from_reader(files::open(path)?.0)
            .map_err(|error| error.in_file(files::name(path)))
    };
    let (loaded, load_ms) = timed(|| phase.in_scope(|| paths.iter().try_for_each(read)));
    loaded?;
    let (duplicates, (ring, setup_ms)) = (validators.duplicates(), timed(|| make(&validators)));
    let ring = ring.map_err(|error| error.in_file(files::name(paths[0])))?;
    files::write_all(&[Output::public(out.1, ring.as_bytes())])?;

    let mut outcome = described(
        &ring,
        format!(
            "{}, with digest {}\nwrote {}\n",
            summary(&ring),
            hex::encode(ring.digest()),
            out.1.display()
        ),
    );
    outcome.add(json!({ "duplicates": duplicates, "load_ms": rounded(load_ms), "setup_ms": rounded(setup_ms) }));
    let warnings = [
        (duplicates > 0).then(|| format!("duplicate keys: {}; each shares its key image and its ticket with the key that it repeats", count(duplicates))),
        ring.is_from_one_party().then(|| super::setup::ONE_PARTY_POWERS.to_owned()),
        timing_warning(&ring),
    ];
    outcome.warnings.extend(warnings.into_iter().flatten());
    Ok(outcome)
}

fn elect(Elect { round, key, count: slots }: &Elect) -> tacit::Result<Outcome> {
    files::check_inputs(&[key.paths(), vec![&round.ring]].concat())?;
    let last = round
        .slot
        .checked_add(slots - 1)
        .ok_or_else(|| Error::input("the slots go past 2^64 − 1"))?;
    let ring = open(&round.ring)?;
    let (member, _phase) =
        (key.blame(ring.member(&key.read()?))?, tracing::info_span!("lottery").entered());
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
    Ok(Outcome { warnings: Vec::from_iter(round.warning()), ..outcome })
}

fn sign(Sign { round, key, message, out }: &Sign) -> tacit::Result<Outcome> {
    let inputs = [key.paths(), vec![&round.ring, message]].concat();
    files::check_inputs(&inputs)?;
    files::check_outputs(
        &[("--out", out)],
        &Vec::from_iter(inputs.iter().map(|&path| ("an input", path))),
    )?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        Ok((open(&round.ring)?, files::read(message, MAX_VALUES_BYTES, "list")?, key.read()?))
    });
    let (ring, list, secret) = loaded?;
    let (signed, prove_ms) = timed(|| -> tacit::Result<_> {
        let ticket = key.blame(ring.member(&secret))?.ticket(&round.slot_numbered(round.slot))?;
        Ok((ticket.sign(&list)?, hex::encode(ticket.key_image())))
    });
    let (signature, image) = signed?;
    files::write_all(&[Output::public(out, &signature)])?;

    let text = format!(
        "signed in {} ms, with key image {image}\nwrote {} ({} bytes)\n",
        figure(prove_ms),
        out.display(),
        count(signature.len())
    );
    let mut outcome = described(&ring, text);
    outcome.add(json!({ "key_images": [image], "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    outcome.warnings.extend(round.warning().into_iter().chain(timing_warning(&ring)));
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
    files::check_inputs(&Vec::from_iter(
        message.iter().chain(signature).chain([&round.ring]).map(PathBuf::as_path),
    ))?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let read = |(list, signature): (&PathBuf, &PathBuf)| {
            Ok((files::read(list, MAX_VALUES_BYTES, "list")?, read_proof(signature)?))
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
    for (verdict, name) in verdicts?.into_iter().zip(signature.iter().map(|path| files::name(path)))
    {
        images.push(verdict.as_ref().ok().map(|verified| hex::encode(verified.key_image())));
        match verdict {
            Ok(verified) => {
                let image = hex::encode(verified.key_image());
                text += &format!("accepted: {name}, with key image {image}\n");
                if linker.record(&verified) == Sighting::Equivocation
                    && !equivocations.contains(&image)
                {
                    text += &format!(
                        "equivocation: key image {image} has signed two different lists\n"
                    );
                    equivocations.push(image);
                }
            }
            Err(error) => {
                causes.push(error.in_file(&name).to_string());
                rejected.push(name);
            }
        }
    }
    *outcome = Outcome { warnings: Vec::from_iter(round.warning()), ..described(&ring, text) };
    outcome.add(
        json!({ "key_images": images, "equivocations": equivocations, "rejected_files": rejected }),
    );
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    causes.is_empty().then_some(()).ok_or_else(|| Error::rejected(causes.join("; ")).into())
}

pub fn open(path: &Path) -> tacit::Result<Ring> {
    if path.is_file() {
        return Ring::open(path);
    }
    Ring::from_bytes(files::read(path, MAX_VALUES_BYTES, "ring")?)
        .map_err(|error| error.in_file(files::name(path)))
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
        result.map_err(|error| error.in_file(files::name(self.paths()[0])))
    }

    fn read(&self) -> tacit::Result<SecretKey> {
        let file = files::read_secret(self.paths()[0], MAX_KEY_BYTES, "key")?;
        let Some(path) = &self.password_file else {
            let bytes = Text::decode(&file).and_then(|text| {
                tacit_core::hex::bytes(&text)
                    .map_err(|fault| Error::input(format!("the key {fault}")))
            });
            return self
                .blame(bytes.map_err(Into::into).and_then(|bytes| SecretKey::from_bytes(&bytes)));
        };
        let password = files::read_secret(path, MAX_KEY_BYTES, "password")?;
        let password = Text::decode(&password).map_err(|error| error.in_file(files::name(path)))?;
        self.blame(SecretKey::from_keystore(&file, &password))
    }
}
