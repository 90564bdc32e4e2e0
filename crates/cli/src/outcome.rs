use std::io::{self, BufWriter, ErrorKind, Seek, Write};

use serde_json::{Map, Value, json};
use tacit::ceremony::Contribution;
use tacit::{Cost, Error, Origin, ProvingKey, Setup, VerifyingKey};
use tacit_core::printable;
use tempfile::SpooledTempFile;

/// What a command has to say, in both forms.
#[derive(Default)]
pub struct Outcome {
    pub text: String,
    pub fields: Map<String, Value>,
    /// Lists that may be too long to hold: lines that come before the text, or a field's elements.
    pub lists: Vec<(&'static str, SpooledTempFile)>,
    /// These go to standard error.
    pub warnings: Vec<String>,
    /// Goes to standard error, and sets the exit status.
    pub failure: Option<Error>,
}

impl Outcome {
    pub fn text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn failed(error: Error) -> Self {
        Self { failure: Some(error), ..Self::default() }
    }

    /// Adds the fields of a JSON object, leaving out those that are null.
    pub fn add(&mut self, object: Value) {
        if let Value::Object(fields) = object {
            self.fields.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
    }

    pub fn add_cost(&mut self, cost: &Cost) {
        self.add(json!({
            "system": cost.system.to_string(),
            "profile": cost.profile.map(|profile| profile.to_string()),
            "proof_bytes": cost.proof_bytes,
            "constraints": cost.constraints,
            "and_gates": cost.and_gates,
            "zero_knowledge": cost.zero_knowledge,
            "security_bits": cost.security_bits,
            "trusted_setup": cost.trusted_setup,
            "post_quantum": cost.system.is_post_quantum(),
        }));
    }

    /// What is known of a proof that needs no setup, and is not about a circuit.
    pub fn add_argument(
        &mut self,
        system: &str,
        statement: &str,
        proof_bytes: usize,
        security_bits: u32,
    ) {
        self.add(json!({ "system": system, "statement": statement, "proof_bytes": proof_bytes }));
        self.add(json!({ "security_bits": security_bits, "zero_knowledge": true, "trusted_setup": false }));
    }

    /// What a verifying key tells of its system, having no rows to count.
    pub fn add_verifying_key(&mut self, key: &VerifyingKey) {
        self.add(json!({
            "system": key.system().to_string(),
            "verifying_key_bytes": key.to_bytes().len(),
            "zero_knowledge": true,
            "security_bits": key.system().security_bits(),
            "trusted_setup": key.system().setup() != Setup::None,
            "post_quantum": key.system().is_post_quantum(),
            "binds_context": key.binds_context(),
        }));
        let origin = match key.origin() {
            Origin::OneParty => "one party",
            Origin::Ceremony { powers, key } => {
                self.add_contributions(powers, key);
                "ceremony"
            }
            _ => "unknown",
        };
        self.add(json!({ "origin": origin }));
    }

    /// Adds the lines that say where a key came from.
    pub fn add_origin(&mut self, key: &VerifyingKey) {
        for (place, line) in key.origin().lines().iter().enumerate() {
            self.add_fact(if place == 0 { "key's origin" } else { "" }, line);
        }
    }

    pub fn add_contributions(&mut self, powers: &[Contribution], key: &[Contribution]) {
        let fields = |step: &Contribution| json!({ "hash": hex::encode(step.hash), "name": step.name, "beacon": step.is_beacon });
        let [powers, key] = [powers, key].map(|steps| Vec::from_iter(steps.iter().map(fields)));
        self.add(json!({ "ptau_contributions": powers, "contributions": key }));
    }

    pub fn add_proving_key(&mut self, key: &ProvingKey) {
        self.add_cost(&key.cost());
        self.add_verifying_key(&key.verifying_key());
        self.add(json!({ "proving_key_bytes": key.as_bytes().len() }));
    }

    /// Says what a proof was accepted under.
    pub fn add_context(&mut self, context: Option<&[u8]>) {
        let context = context.map(hex::encode);
        self.add_fact("context", context.as_deref().unwrap_or("none"));
        self.add(json!({ "context": context }));
    }

    /// Adds a line under a verdict.
    pub fn add_fact(&mut self, label: &str, value: &str) {
        self.text += &format!("  {label:15} {value}\n");
    }

    /// Prints it on standard output or, if an output has gone there, on standard error.
    pub fn print(&mut self, as_json: bool, is_displaced: bool) -> tacit::Result<()> {
        for warning in &self.warnings {
            writeln!(std::io::stderr(), "warning: {}", printable(warning)).ok();
        }
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(if is_displaced {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        });
        let written = if as_json { self.write_json(&mut out) } else { self.write_text(&mut out) };
        match written.and_then(|()| out.flush()) {
            // A reader that has seen enough is no failure of ours.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(tacit_core::Error::input(format!("cannot write to standard output: {cause}"))
                    .into())
            }
            _ => Ok(()),
        }
    }

    fn write_text(&mut self, out: &mut impl Write) -> io::Result<()> {
        for (_, lines) in &mut self.lists {
            lines.rewind().and_then(|()| io::copy(lines, out))?;
        }
        // Names that a key or a circuit gives its parts end up here.
        let steers = |character: char| character.is_control() && character != '\n';
        out.write_all(self.text.replace(steers, "\u{fffd}").as_bytes())
    }

    fn write_json(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.add(json!({ "error": self.failure.as_ref().map(Error::to_string) }));
        let object = format!("{:#}", json!(self.fields));
        write!(out, "{}", object[..object.len() - 1].trim_end())?;
        for (name, elements) in &mut self.lists {
            write!(out, ",\n  \"{name}\": [")?;
            elements.rewind().and_then(|()| io::copy(elements, out))?;
            write!(out, "\n  ]")?;
        }
        writeln!(out, "\n}}")
    }
}
