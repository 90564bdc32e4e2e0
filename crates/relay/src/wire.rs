//! The JSON of the API, which `openapi.json` describes field by field.

#![allow(missing_docs, reason = "openapi.json has them")]

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tacit::{Options, Proof, Public, Result, VerifyingKey};
use tacit_core::Error;

pub const MAX_CONTEXT_BYTES: usize = 1024;

#[derive(Serialize, Deserialize)]
pub struct Keys {
    pub keys: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
pub struct Key {
    pub id: String,
    pub statement: String,
    pub system: String,
    pub verifying_key: String,
}

/// An unknown field is refused, since it may be a misspelt context.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    pub key: String,
    pub context: Option<String>,
    pub public: Box<RawValue>,
    pub proof: Box<RawValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Queued,
    Proving,
    Failed,
    Done,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: String,
    pub state: State,
    pub ahead: Option<i64>,
    pub cause: Option<String>,
    pub proof: Option<String>,
    pub batch: Option<i64>,
    pub place: Option<i64>,
}

#[derive(Serialize)]
pub struct BatchSummary {
    pub id: i64,
    pub key: String,
    pub size: i64,
}

#[derive(Serialize)]
pub struct Batch {
    #[serde(flatten)]
    pub summary: BatchSummary,
    pub claims: Vec<BatchClaim>,
    pub calldata: String,
}

#[derive(Serialize)]
pub struct BatchClaim {
    pub job: String,
    pub context: Option<String>,
    pub public: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub error: String,
}

impl Submission {
    /// The `context` is empty if there is none.
    pub fn new(key: &VerifyingKey, context: &[u8], public: &Public, proof: &Proof) -> Self {
        let raw = |json: String| RawValue::from_string(json).expect("it is JSON");
        Self {
            key: hex::encode(key.id()),
            context: context_text(context),
            public: raw(public.to_json()),
            proof: raw(format!("\"{}\"", encode(proof.as_bytes()))),
        }
    }

    pub(crate) fn context(&self) -> Result<Vec<u8>> {
        let Some(text) = &self.context else { return Ok(Vec::new()) };
        let context = tacit_core::hex::bytes(text)
            .map_err(|fault| Error::input(format!("the context {fault}")))?;
        if !(1..=MAX_CONTEXT_BYTES).contains(&context.len()) {
            return Err(Error::input(format!(
                "a context has 1 to {MAX_CONTEXT_BYTES} bytes, not {}",
                context.len()
            ))
            .into());
        }
        Ok(context.to_vec())
    }

    /// Our proof's file, or snarkjs's.
    pub(crate) fn proof(&self) -> Result<Vec<u8>> {
        match self.proof.get() {
            object if object.starts_with('{') => Ok(object.into()),
            text => {
                let text = serde_json::from_str::<String>(text);
                decode(
                    &text
                        .map_err(|_| Error::input("the proof is neither a string nor an object"))?,
                    "the proof",
                )
            }
        }
    }
}

/// It depends on no proof, and on no spelling of the public values.
pub fn job_id(key: &VerifyingKey, context: &[u8], public: &Public) -> Result<String> {
    let mut hasher = blake3::Hasher::new_derive_key("tacit relay job 1");
    hasher.update(&key.id());
    for element in key.elements(public, &under(context))? {
        hasher.update(format!("{element},").as_bytes());
    }
    Ok(hasher.update(b";").update(context).finalize().to_string())
}

/// Options with `context`, unless it is empty.
pub fn under(context: &[u8]) -> Options {
    if context.is_empty() { Options::new() } else { Options::new().context(context) }
}

pub(crate) fn context_text(context: &[u8]) -> Option<String> {
    (!context.is_empty()).then(|| format!("0x{}", hex::encode(context)))
}

pub fn encode(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

pub fn decode(text: &str, what: &str) -> Result<Vec<u8>> {
    Ok(BASE64
        .decode(text)
        .map_err(|fault| Error::input(format!("{what} is not base64: {fault}")))?)
}
