use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::ErrorKind;
use tacit::shuffle::{Ciphertexts, Options, PublicKey, SecretKey};
use tacit_core::text::Text;
use tacit_lab::format::{count, figure};
use tacit_lab::timed;

use super::claims::{blame_rejection, read_proof, rejected_if_malformed};
use super::{MAX_VALUES_BYTES, Session, rounded, write_keys};
use crate::args::{Mix, Shuffle};
use crate::files::{self, Output};
use crate::outcome::Outcome;

const MAX_KEY_BYTES: u64 = 1 << 20;
/// What stands for a row that holds no line of text.
const SPOILED: &str = "\u{fffd}";
/// A warning lists this many such rows.
const ROWS_SHOWN: usize = 10;

pub fn run(session: &Session, command: &Shuffle) -> tacit::Result<Outcome> {
    session.finish(match command {
        Shuffle::Keygen { secret_key, public_key } => keygen(secret_key, public_key)?,
        Shuffle::Encrypt { public_key, messages, max_bytes, out } => {
            encrypt(public_key, messages, *max_bytes, out)?
        }
        Shuffle::Mix(args) => mix(args)?,
        Shuffle::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
        Shuffle::Decrypt { secret_key, input, out } => decrypt(secret_key, input, out)?,
    })
}

fn keygen(secret_path: &Path, public_path: &Path) -> tacit::Result<Outcome> {
    let key = SecretKey::generate()?;
    write_keys([secret_path, public_path], key.to_bytes(), &key.public_key().to_bytes())
}

fn encrypt(
    key_path: &Path,
    messages: &Path,
    max_bytes: Option<u32>,
    out: &Path,
) -> tacit::Result<Outcome> {
    files::check_inputs(&[key_path, messages])?;
    files::check_outputs(&[("--out", out)], &[("the key", key_path), ("the messages", messages)])?;
    let (key, file) =
        (read_key(key_path)?, files::read_secret(messages, MAX_VALUES_BYTES, "list of messages")?);
    let text = Text::decode(&file).map_err(|error| error.in_file(files::name(messages)))?;
    let lines = lines(&text);
    let list = match max_bytes {
        Some(max_bytes) => key.encrypt_padded(&lines, max_bytes as usize),
        None => key.encrypt(&lines),
    };
    let list = list.map_err(|error| error.in_file(files::name(messages)))?;
    files::write_all(&[Output::public(out, list.as_bytes())])?;
    let mut outcome =
        described(&list, format!("encrypted {}\nwrote {}\n", shape(&list), out.display()));
    let blank = lines.iter().filter(|line| line.trim().is_empty()).count();
    outcome.warnings.extend(
        (blank > 0).then(|| format!("blank lines: {}; each is a message too", count(blank))),
    );
    Ok(outcome)
}

/// A line ends at LF, CRLF or a lone CR. An empty line is a message.
fn lines(text: &str) -> Vec<&str> {
    text.split_terminator('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .collect()
}

fn mix(args: &Mix) -> tacit::Result<Outcome> {
    let inputs = Vec::from_iter(args.inputs.iter().map(PathBuf::as_path));
    files::check_inputs(&[&inputs[..], &[&args.public_key]].concat())?;
    let mut named = vec![("the key", &*args.public_key)];
    named.extend(inputs.iter().map(|&path| ("the input", path)));
    files::check_outputs(&[("--out", &args.out), ("--proof", &args.proof)], &named)?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        Ok((read_key(&args.public_key)?, read_lists(&args.inputs)?))
    });
    let (key, input) = loaded?;
    let (mixed, prove_ms) =
        timed(|| key.mix(&input, &Options::new().context(args.context.bytes())));
    let (output, proof) = mixed.map_err(|error| error.in_file(files::name(&args.inputs[0])))?;
    files::write_all(&[
        Output::public(&args.out, output.as_bytes()),
        Output::public(&args.proof, &proof),
    ])?;

    let (out, proof_path) = (args.out.display(), args.proof.display());
    let mut outcome = described(
        &input,
        format!(
            "mixed {} in {} ms\nwrote {out} and {proof_path} ({} bytes)\n",
            shape(&input),
            figure(prove_ms),
            count(proof.len())
        ),
    );
    add_proof(&mut outcome, &input, &proof);
    outcome.add(json!({ "load_ms": rounded(load_ms), "prove_ms": rounded(prove_ms) }));
    Ok(outcome)
}

fn verify(args: &Mix, outcome: &mut Outcome) -> tacit::Result<()> {
    let paths = args.inputs.iter().chain([&args.public_key, &args.out, &args.proof]);
    files::check_inputs(&Vec::from_iter(paths.map(PathBuf::as_path)))?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let (key, input, proof) =
            (read_key(&args.public_key)?, read_lists(&args.inputs)?, read_proof(&args.proof)?);
        let output = Ciphertexts::from_bytes(files::read(&args.out, MAX_VALUES_BYTES, "list")?);
        Ok((key, input, rejected_if_malformed(&args.out, output)?, proof))
    });
    let (key, input, output, proof) = loaded?;
    let (verdict, verify_ms) = timed(|| {
        key.verify(&input, &output, &proof, &Options::new().context(args.context.bytes()))
    });
    *outcome = described(&input, String::new());
    add_proof(outcome, &input, &proof);
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    blame_rejection(&args.proof, verdict).map_err(|error| match error.kind() {
        ErrorKind::Input => error.in_file(files::name(&args.inputs[0])),
        _ => error,
    })?;
    outcome.text = format!(
        "accepted: a mix of {}, checked in {} ms after {} ms of loading\n",
        shape(&input),
        figure(verify_ms),
        figure(load_ms)
    );
    Ok(())
}

fn decrypt(key_path: &Path, input: &Path, out: &Path) -> tacit::Result<Outcome> {
    files::check_inputs(&[key_path, input])?;
    files::check_outputs(&[("--out", out)], &[("the key", key_path), ("the input", input)])?;
    let key = SecretKey::from_bytes(&files::read_secret(key_path, MAX_KEY_BYTES, "key")?)
        .map_err(|error| error.in_file(files::name(key_path)))?;
    let list = read_list(input)?;
    let messages = key.decrypt(&list).map_err(|error| error.in_file(files::name(input)))?;
    let text = String::from_iter(
        messages.iter().flat_map(|message| [message.as_deref().unwrap_or(SPOILED), "\n"]),
    );
    files::write_all(&[Output::public(out, text.as_bytes())])?;

    let mut outcome =
        described(&list, format!("decrypted {}\nwrote {}\n", shape(&list), out.display()));
    let spoiled = Vec::from_iter(
        (1..)
            .zip(&messages)
            .filter(|(_, message)| message.is_none())
            .map(|(row, _): (usize, _)| row),
    );
    outcome.warnings.extend((!spoiled.is_empty()).then(|| {
        let shown =
            Vec::from_iter(spoiled.iter().take(ROWS_SHOWN).map(usize::to_string)).join(", ");
        format!(
            "{} rows hold no line of text, and are written as {SPOILED}; the first are {shown}",
            count(spoiled.len())
        )
    }));
    outcome.add(json!({ "spoiled_rows": spoiled }));
    Ok(outcome)
}

fn read_key(path: &Path) -> tacit::Result<PublicKey> {
    PublicKey::from_bytes(&files::read(path, MAX_KEY_BYTES, "key")?)
        .map_err(|error| error.in_file(files::name(path)))
}

fn read_list(path: &Path) -> tacit::Result<Ciphertexts> {
    Ciphertexts::from_bytes(files::read(path, MAX_VALUES_BYTES, "list")?)
        .map_err(|error| error.in_file(files::name(path)))
}

fn read_lists(paths: &[PathBuf]) -> tacit::Result<Ciphertexts> {
    if let [path] = paths {
        return read_list(path);
    }
    let lists = paths.iter().map(|path| read_list(path)).collect::<Result<Vec<_>, _>>()?;
    Ciphertexts::join(&lists).map_err(|error| {
        let joins = |&last: &usize| Ciphertexts::join(&lists[..=last]).is_ok();
        let culprit = Vec::from_iter(0..lists.len() - 1).partition_point(joins);
        error.in_file(files::name(&paths[culprit]))
    })
}

fn shape(list: &Ciphertexts) -> String {
    format!("{} × {} ciphertexts", count(list.rows()), count(list.width()))
}

fn described(list: &Ciphertexts, text: String) -> Outcome {
    let mut outcome = Outcome::text(text);
    outcome.add(json!({ "messages": list.rows(), "width": list.width() }));
    outcome
}

fn add_proof(outcome: &mut Outcome, list: &Ciphertexts, proof: &[u8]) {
    outcome.add_argument(
        "qesa",
        &format!("a mix of {}", shape(list)),
        proof.len(),
        tacit_dlog::RISTRETTO_SECURITY_BITS,
    );
}
