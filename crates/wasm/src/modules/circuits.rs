//! Every system and every language. A new one of either needs nothing here.

use tacit::program::Calculator;
use tacit::{
    Ceremony, Options, Proof, ProvingKey, Result, Statement, Subject, Verifier, VerifyingKey,
};
use tacit_wasm::arguments::{self, named};
use tacit_wasm::circuits::{self, Opener};
use tacit_wasm::give;

tacit_wasm::module!(|call| match call {
    "setup" => setup(),
    _ => circuits::answer(call, &OPENER),
});

const OPENER: Opener = Opener {
    prover: |options| {
        let options = with_system(options)?;
        let subject = match arguments::optional("key") {
            Some(key) => Subject::ProvingKey(named("key", ProvingKey::from_bytes(key, &options))?),
            None => Subject::Statement(statement()?),
        };
        let module = arguments::optional("program");
        let calculator = module.map(|module| Calculator::new(&module, &subject, &circuits::run()));
        let calculator = named("program", calculator.transpose())?
            .map(|calculator| Box::new(move |inputs: &[u8]| calculator.witness(inputs)) as _);
        Ok((subject.prover(&options)?, calculator))
    },
    verifier: |options| match (arguments::optional("key"), with_system(options)?) {
        (Some(key), options) => Verifier::with_key(
            &named("key", VerifyingKey::from_either_key(key, &options))?,
            &options,
        ),
        (None, options) => Verifier::new(&statement()?, &options),
    },
    verify_each: Verifier::verify_each,
    key_id: VerifyingKey::id,
    to_json: Proof::to_json,
};

fn statement() -> Result<Statement> {
    circuits::statement(Statement::from_bytes)
}

fn with_system(options: Options) -> Result<Options> {
    Ok(arguments::choice("system")?.into_iter().fold(options, Options::system))
}

/// Gives the proving key and the verifying key.
fn setup() -> Result<()> {
    let ceremony =
        named("ptau", arguments::optional("ptau").map(Ceremony::from_bytes).transpose())?;
    let options = ceremony.iter().fold(with_system(Options::new())?, Options::ceremony);
    let key = tacit::setup(&statement()?, &options)?;
    give(key.as_bytes());
    give(key.verifying_key().to_bytes());
    Ok(())
}
