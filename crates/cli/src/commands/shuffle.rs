use std::path::{Path, PathBuf};

use serde_json::json;
use tacit::ErrorKind;
use tacit::shuffle::{Ciphertexts, Options, PublicKey, SecretKey};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::header::Kind;
use tacit_core::text::Text;
use tacit_dlog::shuffle::{MAX_CIPHERTEXTS, MAX_MESSAGE_BYTES, width_for};
use tacit_lab::format::{count, figure};
use tacit_lab::timed;
use zeroize::Zeroizing;

use crate::args::{Mix, Shuffle};
use crate::claims::{blame_rejection, read_proof, rejected_if_malformed};
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::session::Session;
use tacit_lab::format::rounded;

/// The header, the key, the counts and the points.
const MAX_LIST_BYTES: u64 = 46 + 64 * MAX_CIPHERTEXTS as u64;
/// A ciphertext's 30 bytes and a line's end, in UTF-16.
const MAX_MESSAGES_BYTES: u64 = 64 * MAX_CIPHERTEXTS as u64 + 2;
const LIST: Content = Content::ours(Kind::Ciphertexts);
/// What stands for a row that holds no line of text.
const SPOILED: &str = "\u{fffd}";
/// A warning lists this many such rows.
const ROWS_SHOWN: usize = 10;

pub fn run(session: &Session, command: &Shuffle) -> tacit::Result<Outcome> {
    session.finish(match command {
        Shuffle::Keygen { secret_key, public_key } => session
            .write_keys([secret_key, public_key], || {
                SecretKey::generate().map(|key| [key.to_bytes(), key.public_key().to_bytes()])
            })?,
        Shuffle::Encrypt { public_key, messages, max_bytes, out } => {
            encrypt(session, public_key, messages, *max_bytes, out)?
        }
        Shuffle::Mix(args) => mix(session, args)?,
        Shuffle::Verify(args) => return session.verdict(|outcome| verify(args, outcome)),
        Shuffle::Decrypt { secret_key, input, out } => decrypt(session, secret_key, input, out)?,
    })
}

fn encrypt(
    session: &Session,
    key_path: &Path,
    messages: &Path,
    max_bytes: Option<u32>,
    out: &Path,
) -> tacit::Result<Outcome> {
    let inputs = [("the key", Some(key_path)), ("the messages", Some(messages))];
    let outputs = session.outputs(&[("--out", Some(out), LIST)], &inputs)?;
    let key = read_key(key_path)?;
    let file = read_messages(messages, max_bytes.unwrap_or(0) as usize)?;
    let text = Text::decode(&file).map_err(|error| error.in_file(input::name(messages)))?;
    let lines = lines(&text);
    let list = match max_bytes {
        Some(max_bytes) => key.encrypt_padded(&lines, max_bytes as usize),
        None => key.encrypt(&lines),
    };
    let list = list.map_err(|error| error.in_file(input::name(messages)))?;
    outputs.write(&[list.as_bytes()])?;
    let mut outcome =
        described(&list, format!("encrypted {}\nwrote {}\n", shape(&list), input::name(out)));
    let blank = lines.iter().filter(|line| line.trim().is_empty()).count();
    outcome.warnings.extend(
        (blank > 0).then(|| format!("blank lines: {}; each is a message too", count(blank))),
    );
    Ok(outcome)
}

/// Reads no further than the messages, each padded to `least_bytes`, can fit a list.
fn read_messages(path: &Path, least_bytes: usize) -> tacit::Result<Zeroizing<Vec<u8>>> {
    let file = Input::open_secret(path, "list of messages")?;
    // Any line can be a message, a line of JSON or markup too.
    let is_no_list = |format: &Format| {
        matches!(
            format,
            Format::Ours(_) | Format::Archive(_) | Format::LfsPointer | Format::RingSignature
        )
    };
    if let Some(format) = file.format().filter(is_no_list) {
        return Err(format.refusal("a list of messages").in_file(input::name(path)).into());
    }
    let unit = if matches!(file.start(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) { 2 } else { 1 };
    let (mut feeds, mut returns, mut length, mut longest) = (0, 0, 0usize, least_bytes);
    let check = |piece: &[u8]| {
        for part in piece.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            length += part.len();
            // Its end and a byte order mark are no part of a message.
            longest = longest.max((length / unit).saturating_sub(4));
            if longest > MAX_MESSAGE_BYTES {
                let cause =
                    format!("a message must be one line of at most {MAX_MESSAGE_BYTES} bytes");
                return Err(Error::input(cause).at_line(feeds.max(returns) + 1));
            }
            match part.last() {
                Some(b'\n') => (feeds, length) = (feeds + 1, 0),
                Some(b'\r') => (returns, length) = (returns + 1, 0),
                _ => (),
            }
        }
        if feeds.max(returns) * width_for(longest) > MAX_CIPHERTEXTS {
            return Err(Error::input(format!(
                "the messages are over the limit of {MAX_CIPHERTEXTS} ciphertexts in a list"
            )));
        }
        Ok(())
    };
    Ok(file.read_checked(MAX_MESSAGES_BYTES, "list of messages", check)?)
}

/// A line ends at LF, CRLF or a lone CR. An empty line is a message. Files that were joined leave a
/// byte order mark or a Ctrl-Z at the start of a line.
fn lines(text: &str) -> Vec<&str> {
    const SEAMS: [char; 2] = ['\u{feff}', '\x1a'];
    text.trim_end_matches(SEAMS)
        .split_terminator('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(|line| line.trim_start_matches(SEAMS))
        .collect()
}

fn mix(session: &Session, args: &Mix) -> tacit::Result<Outcome> {
    let [list] = &args.inputs[..] else {
        let cause = "mix takes one --in: among joined lists, one sender could copy another's message and learn it";
        return Err(Error::input(cause)
            .with_help("for several senders, use `tacit election`")
            .into());
    };
    let inputs = [("the key", Some(&*args.public_key)), ("the input", Some(list))];
    let wanted =
        [("--out", Some(&*args.out), LIST), ("--proof", Some(&args.proof), Content::Proof)];
    let outputs = session.outputs(&wanted, &inputs)?;
    let (loaded, load_ms) =
        timed(|| -> tacit::Result<_> { Ok((read_key(&args.public_key)?, read_list(list)?)) });
    let (key, input) = loaded?;
    let (mixed, prove_ms) =
        timed(|| key.mix(&input, &args.context.added_to(Options::new(), Options::context)));
    let (output, proof) = mixed.map_err(|error| error.in_file(input::name(&args.inputs[0])))?;
    outputs.write(&[output.as_bytes(), &proof])?;

    let (out, proof_path) = (input::name(&args.out), input::name(&args.proof));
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
    input::check_one_stream(paths.map(PathBuf::as_path))?;
    let (loaded, load_ms) = timed(|| -> tacit::Result<_> {
        let key = read_key(&args.public_key)?;
        let input = read_lists(&args.inputs)?;
        let proof = read_proof(&args.proof)?;
        let output = Ciphertexts::from_bytes(input::read_kind(
            &args.out,
            Kind::Ciphertexts,
            MAX_LIST_BYTES,
        )?);
        Ok((key, input, rejected_if_malformed(&args.out, output)?, proof))
    });
    let (key, input, output, proof) = loaded?;
    let (verdict, verify_ms) = timed(|| {
        key.verify(
            &input,
            &output,
            &proof,
            &args.context.added_to(Options::new(), Options::context),
        )
    });
    *outcome = described(&input, String::new());
    add_proof(outcome, &input, &proof);
    outcome.add(json!({ "load_ms": rounded(load_ms), "verify_ms": rounded(verify_ms) }));
    blame_rejection(&args.proof, verdict).map_err(|error| match error.kind() {
        ErrorKind::Input => error.in_file(input::name(&args.inputs[0])),
        _ => error,
    })?;
    outcome.text = format!(
        "accepted: a mix of {}, checked in {} ms after {} ms of loading\n",
        shape(&input),
        figure(verify_ms),
        figure(load_ms)
    );
    outcome.add_context(args.context.bytes());
    Ok(())
}

fn decrypt(
    session: &Session,
    key_path: &Path,
    list_path: &Path,
    out: &Path,
) -> tacit::Result<Outcome> {
    let inputs = [("the key", Some(key_path)), ("the input", Some(list_path))];
    let outputs = session.outputs(&[("--out", Some(out), Content::Secret)], &inputs)?;
    let key = input::parse_secret(key_path, "key", SecretKey::from_bytes)?;
    let list = read_list(list_path)?;
    let messages = key.decrypt(&list).map_err(|error| error.in_file(input::name(list_path)))?;
    let text = String::from_iter(
        messages.iter().flat_map(|message| [message.as_deref().unwrap_or(SPOILED), "\n"]),
    );
    outputs.write(&[text.as_bytes()])?;

    let mut outcome =
        described(&list, format!("decrypted {}\nwrote {}\n", shape(&list), input::name(out)));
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
    input::parse(path, "key", PublicKey::from_bytes)
}

fn read_list(path: &Path) -> tacit::Result<Ciphertexts> {
    Ciphertexts::from_bytes(input::read_kind(path, Kind::Ciphertexts, MAX_LIST_BYTES)?)
        .map_err(|error| error.in_file(input::name(path)))
}

fn read_lists(paths: &[PathBuf]) -> tacit::Result<Ciphertexts> {
    if let [path] = paths {
        return read_list(path);
    }
    let lists = paths.iter().map(|path| read_list(path)).collect::<Result<Vec<_>, _>>()?;
    Ciphertexts::join(&lists).map_err(|error| {
        let joins = |&last: &usize| Ciphertexts::join(&lists[..=last]).is_ok();
        let culprit = Vec::from_iter(0..lists.len() - 1).partition_point(joins);
        error.in_file(input::name(&paths[culprit]))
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
