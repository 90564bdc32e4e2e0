use serde_json::{Value, json};
use tacit::ring::Ring;
use tacit::{Cost, LooseWire, Origin, Proof, Scope, Setup, Statement, Subject, VerifyingKey};
use tacit_circuit::r1cs::{MAX_WIRES, circom};
use tacit_core::Error;
use tacit_core::format::Format;
use tacit_core::header::Kind;
use tacit_lab::format::{count, counted, table};
use tacit_lab::page::{Block, Flame, Page};
use tacit_lab::timed;

use super::ring;
use crate::args::Inspect;
use crate::input::{self, Input};
use crate::outcome::Outcome;
use crate::output::{Content, Outputs};
use crate::proving::method;
use crate::session::Session;
use crate::subject::Named;
use tacit_lab::format::rounded;

/// The text lists this many loose wires; the JSON has all.
const WIRES_SHOWN: usize = 20;
const MAX_WITNESS_BYTES: u64 = 32 * MAX_WIRES as u64 + input::SMALL_BYTES;
const RING: Format = Format::Ours(Kind::Ring);

pub fn run(session: &Session, args: &Inspect) -> tacit::Result<Outcome> {
    let outputs = session.outputs(
        &[("--html", args.html.as_deref(), Content::Of(Format::Report))],
        &[
            ("the statement", args.statement.file()),
            ("the secret", args.secret.as_deref()),
            args.program.input(),
        ],
    )?;
    let (subject, load_ms) = timed(|| args.statement.load());
    let subject = subject?;
    let file = input::name(&args.statement.statement);
    if args.secret.is_some() && !matches!(subject, Named::Subject(Subject::Statement(_))) {
        return Err(args.statement.blame(subject.refusal("statement, which --secret needs")));
    }
    if args.html.is_some()
        && !matches!(
            subject,
            Named::Subject(Subject::Statement(_))
                | Named::Subject(Subject::ProvingKey(_))
                | Named::Other(RING, _)
        )
    {
        return Err(args
            .statement
            .blame(subject.refusal("statement, proving key or ring, which --html needs")));
    }
    let mut outcome = match subject {
        Named::Subject(Subject::Statement(statement)) => {
            let mut outcome = priced(
                args,
                &outputs,
                "statement",
                &statement,
                &statement.cost(&args.system.options())?,
            )?;
            if let Some(path) = &args.secret {
                let loose = statement.loose_wires(&args.program.read_secret(&statement, path)?);
                add_loose_wires(
                    &mut outcome,
                    &loose.map_err(|error| error.in_file(input::name(path)))?,
                );
            }
            outcome
        }
        Named::Subject(Subject::ProvingKey(key)) => {
            key.check().map_err(|error| args.statement.blame(error))?;
            let mut outcome = priced(args, &outputs, "proving key", key.statement(), &key.cost())?;
            let size = count(key.as_bytes().len());
            let mut heading = Outcome::text(format!(
                "{file}: a {} proving key of {size} bytes; every point is valid\n",
                key.system()
            ));
            add_trust(&mut heading, &key.verifying_key());
            outcome.text.insert_str(0, &heading.text);
            outcome.add_proving_key(&key);
            outcome
        }
        Named::Subject(Subject::VerifyingKey(key)) => {
            let (name, publics) = (key.statement().to_string(), key.element_count());
            let mut outcome = Outcome::text(format!(
                "{file}: a {} verifying key for {name}, with {}; every point is valid\n",
                key.system(),
                counted(publics, "public value")
            ));
            outcome.add(json!({ "kind": "verifying key", "statement": args.statement.name(key.statement()), "public_values": publics }));
            add_trust(&mut outcome, &key);
            outcome.add_verifying_key(&key);
            outcome
        }
        Named::Other(RING, bytes) => {
            let described = describe_ring(&file, bytes, &outputs);
            described.map_err(|error| args.statement.blame(error))?
        }
        Named::Other(format, bytes) => {
            describe_file(&file, format, bytes).map_err(|error| args.statement.blame(error))?
        }
    };
    outcome.add(json!({ "load_ms": rounded(load_ms) }));
    Ok(outcome)
}

fn add_trust(outcome: &mut Outcome, key: &VerifyingKey) {
    outcome.add_fact("binds a context", if key.binds_context() { "yes" } else { "no" });
    outcome.add_origin(key);
    if *key.origin() == Origin::Unknown && key.system().setup() == Setup::PerStatement {
        outcome.add_fact("", "nothing here shows that it encodes its rows, or had a contribution: `tacit ceremony verify` does");
    }
}

fn describe_ring(name: &str, file: Input, outputs: &Outputs) -> tacit::Result<Outcome> {
    let ring = Ring::from_bytes(std::mem::take(&mut *file.read(ring::MAX_RING_BYTES, "ring")?))?;
    ring.check()?;
    let (summary, scopes) = (ring::summary(&ring), ring.scopes());
    let digest = hex::encode(ring.digest());
    let text =
        format!("{name}: {summary}, with digest {digest}\n\n{}", table(&scope_rows(&scopes)));
    write_page(outputs, name, summary, &scopes)?;
    let mut outcome = ring::described(&ring, text);
    outcome.add(json!({ "kind": "ring", "scopes": scope_fields(&scopes) }));
    Ok(outcome)
}

/// Describes a file that states nothing. One that no command takes is an error.
fn describe_file(name: &str, format: Format, file: Input) -> tacit::Result<Outcome> {
    let (kind, rest) = match format {
        _ if tacit::Content::of(file.start())? == tacit::Content::Proof => {
            // Nothing is being verified, so a damaged proof is bad input and no rejection.
            let proof = Proof::from_bytes(file.start()).map_err(Error::input)?;
            let size = if file.is_small() { proof.as_bytes().len() as u64 } else { file.length()? };
            return Ok(describe_proof(name, &proof, size as usize));
        }
        Format::Wtns => {
            let values = circom::read_wtns(&file.read(MAX_WITNESS_BYTES, "witness")?)?.len();
            let mut outcome = Outcome::text(format!(
                "{name}: a witness of {} over BN254\n",
                counted(values, "value")
            ));
            outcome.add(json!({ "kind": "witness", "witness_values": values }));
            return Ok(outcome);
        }
        Format::Ours(kind) => (kind.to_string(), ", by its header"),
        Format::RingSignature => ("ring signature".to_owned(), ", not verified"),
        Format::SealCiphertext => ("SEAL ciphertext".to_owned(), ", not verified"),
        Format::Public => ("public file".to_owned(), ""),
        _ => return Err(format.refusal("a statement, a key or a proof").into()),
    };
    let size = count(file.length()? as usize);
    let mut outcome = Outcome::text(format!("{name}: a {kind} of {size} bytes{rest}\n"));
    outcome.add(json!({ "kind": kind }));
    Ok(outcome)
}

fn write_page(
    outputs: &Outputs,
    name: &str,
    summary: String,
    scopes: &[Scope],
) -> tacit::Result<()> {
    if outputs.is_empty() {
        return Ok(());
    }
    let blocks = vec![
        Block::Text(summary),
        Block::Flame(Flame::new("Constraints by scope".to_owned(), scopes)),
        Block::Table(scope_rows(scopes)),
    ];
    Ok(outputs.write(&[Page { title: name.to_owned(), blocks }.html().as_bytes()])?)
}

fn priced(
    args: &Inspect,
    outputs: &Outputs,
    kind: &str,
    statement: &Statement,
    cost: &Cost,
) -> tacit::Result<Outcome> {
    let name = args.statement.name(statement);
    let summary = format!(
        "{} constraints in {}, for a proof of {}",
        count(cost.constraints),
        cost.system,
        proof_size(cost)
    );
    write_page(outputs, &name, summary, &cost.scopes)?;
    let mut outcome = Outcome::text(format!(
        "{name}\n{}\n{}",
        facts(statement, cost),
        table(&scope_rows(&cost.scopes))
    ));
    outcome.add(json!({ "kind": kind, "statement": name }));
    outcome.add_cost(cost);
    outcome.add(json!({
        "input_bits": statement.input_bits(),
        "output_bits": statement.output_bits(),
        "degree": cost.degree,
        "witness_values": cost.witness_values,
        "scopes": scope_fields(&cost.scopes),
    }));
    Ok(outcome)
}

fn add_loose_wires(outcome: &mut Outcome, loose: &[LooseWire]) {
    let own = if loose.len() == 1 { "its own" } else { "their own" };
    outcome.text += &format!("\n{} could change on {own}\n", counted(loose.len(), "private wire"));
    outcome.text.extend(loose.iter().take(WIRES_SHOWN).map(|LooseWire { wire, scope, .. }| {
        format!("  wire {wire} {scope}").trim_end().to_owned() + "\n"
    }));
    outcome.add(json!({ "loose_wires": Vec::from_iter(loose.iter().map(|loose| json!({ "wire": loose.wire, "scope": loose.scope }))) }));
}

fn describe_proof(file: &str, proof: &Proof, size: usize) -> Outcome {
    let mut outcome = Outcome::text(format!(
        "{file}: a {} proof of {} bytes, not verified\n",
        method(proof),
        count(size)
    ));
    outcome.add(json!({
        "kind": "proof",
        "system": proof.system().to_string(),
        "profile": proof.profile().map(|profile| profile.to_string()),
        "proof_bytes": size,
        "security_bits": proof.security_bits(),
    }));
    outcome
}

fn proof_size(cost: &Cost) -> String {
    let bound = if cost.system.has_fixed_length() { "" } else { "at most " };
    format!("{bound}{} bytes", count(cost.proof_bytes))
}

fn facts(statement: &Statement, cost: &Cost) -> String {
    let widths = |bits: Vec<usize>| {
        let listed = || Vec::from_iter(bits.iter().map(|&bits| count(bits))).join(", ");
        match bits.len() {
            0 => None,
            1..=8 => Some(format!("{} bits", listed())),
            many => Some(format!("{} values, {} bits", count(many), count(bits.iter().sum()))),
        }
    };
    let yes_or_no = |holds| Some(if holds { "yes" } else { "no" }.to_owned());
    let facts = [
        ("inputs", widths(statement.input_bits())),
        ("outputs", widths(statement.output_bits())),
        ("AND gates", cost.and_gates.map(count)),
        ("system", Some(cost.system.to_string())),
        ("profile", cost.profile.map(|profile| profile.to_string())),
        ("constraints", Some(format!("{} of degree {}", count(cost.constraints), cost.degree))),
        ("proof", Some(proof_size(cost))),
        ("security", Some(format!("{} bits", cost.security_bits))),
        ("zero knowledge", yes_or_no(cost.zero_knowledge)),
        ("trusted setup", yes_or_no(cost.trusted_setup)),
        ("post-quantum", yes_or_no(cost.system.is_post_quantum())),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some(format!("  {label:16}{}\n", value?)))
        .collect()
}

fn scope_fields(scopes: &[Scope]) -> Vec<Value> {
    let fields = |scope: &Scope| json!({ "name": scope.name, "constraints": scope.constraints, "witness_values": scope.witness_values });
    scopes.iter().map(fields).collect()
}

fn scope_rows(scopes: &[Scope]) -> Vec<Vec<String>> {
    let mut rows = vec![["scope", "constraints", "witness values"].map(String::from).to_vec()];
    rows.extend(scopes.iter().map(|scope| {
        vec![scope.name.clone(), count(scope.constraints), count(scope.witness_values)]
    }));
    rows
}
