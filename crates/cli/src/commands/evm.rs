use serde_json::json;
use tacit::{Options, VerifyingKey, evm};
use tacit_core::format::Format;
use tacit_lab::format::count;
use tacit_lab::timed;

use super::claims::{self, Claim};
use super::{Session, rounded};
use crate::args::{Evm, EvmCall, StatementArgs};
use crate::outcome::Outcome;
use crate::output::Content;
use crate::statement::Subject;
use crate::{input, keys};

pub fn run(session: &Session, command: &Evm) -> tacit::Result<Outcome> {
    match command {
        Evm::Contract { key, out } => {
            let contract = ("--out", Some(&**out), Content::Of(Format::Contract));
            let outputs = session.outputs(&[contract], &[("the key", key.file())])?;
            let loaded = load_key(key)?;
            keys::check_partner(&key.statement, &loaded)?;
            let source = evm::contract(&loaded).map_err(|error| key.blame(error))?;
            outputs.write(&[source.as_bytes()])?;
            let mut outcome = Outcome::text(format!(
                "wrote {}, with the contract Groth16Verifier\n",
                input::name(out)
            ));
            outcome.add(json!({ "system": loaded.system().to_string() }));
            Ok(outcome)
        }
        Evm::Calldata(args) => {
            let (key, claims, options) = load(args)?;
            let calldata = format!(
                "0x{}",
                hex::encode(evm::calldata(&key, &claims::pairs(&claims), &options)?)
            );
            let mut outcome = Outcome::text(format!("{calldata}\n"));
            outcome.add(json!({ "system": key.system().to_string(), "calldata": calldata }));
            Ok(outcome)
        }
        Evm::Verify(args) => session.verdict(|outcome| verify(args, outcome)),
    }
}

fn verify(args: &EvmCall, outcome: &mut Outcome) -> tacit::Result<()> {
    let (key, claims, options) = load(args)?;
    let (gas, verify_ms) = timed(|| evm::verify(&key, &claims::pairs(&claims), &options));
    if gas.is_err() {
        keys::check_partner(&args.key.statement, &key)?;
    }
    // The contract says only that some proof is bad; the native verifier can say which.
    let gas = gas.map_err(|error| {
        claims
            .iter()
            .find_map(|claim| claim.blame(key.verify(&claim.public, &claim.proof, &options)).err())
            .unwrap_or(error)
    })?;

    let [whole, execution, each] =
        [gas.transaction, gas.execution, gas.transaction / claims.len() as u64]
            .map(|gas| count(gas as usize));
    let each = if claims.len() > 1 { format!(", or {each} a proof") } else { String::new() };
    outcome.text = format!(
        "accepted on the EVM: {whole} gas for the transaction{each}; {execution} of it is execution\n"
    );
    outcome.add(
        json!({ "statement": args.key.name(key.statement()), "verify_ms": rounded(verify_ms) }),
    );
    outcome.add(json!({ "gas": gas.transaction, "execution_gas": gas.execution }));
    outcome.add_verifying_key(&key);
    outcome.add_context(args.context.bytes());
    claims::describe(outcome, key.statement(), &claims)
}

fn load(args: &EvmCall) -> tacit::Result<(VerifyingKey, Vec<Claim<'_>>, Options)> {
    args.claims.check(&[&args.key.statement])?;
    let key = load_key(&args.key)?;
    let claims = args.claims.read(key.statement(), true)?;
    Ok((key, claims, args.context.added_to(Options::new(), Options::context)))
}

fn load_key(args: &StatementArgs) -> tacit::Result<VerifyingKey> {
    match args.load()? {
        Subject::VerifyingKey(key) => Ok(*key),
        Subject::ProvingKey(key) => Ok(key.verifying_key()),
        other => Err(args.blame(other.refusal("groth16 key").with_help("`tacit setup` makes one"))),
    }
}
