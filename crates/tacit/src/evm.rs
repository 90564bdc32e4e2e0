//! Groth16 proofs on Ethereum: a contract for a key, the call for a proof, and its gas.
//!
//! ```
//! use tacit::{Options, Secret, Statement, evm};
//!
//! let options = Options::new();
//! let key = tacit::setup(&Statement::built_in("poseidon:3")?, &options)?;
//! let ((proof, public), key) = (key.prove(&Secret::message(b"abc"), &options)?, key.verifying_key());
//!
//! assert!(evm::contract(&key)?.contains("function verifyDigest"));
//! assert_eq!(evm::calldata(&key, &[(&public, &proof)], &options)?.len(), 4 + 256 + 32);
//! assert!(evm::verify(&key, &[(&public, &proof)], &options)?.execution < 190_000);
//! # Ok::<(), tacit::Error>(())
//! ```

use ark_ff::Zero;
use tacit_core::Error;
use tacit_evm::{Context, Contract, DigestForm, abi, machine};

use crate::backend::adapter::ContextPlace;
use crate::statement::{Function, PublicShape};
use crate::{Claim, Options, Proof, Public, Result, VerifyingKey};

/// What a call that accepts its proofs costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gas {
    /// The whole transaction.
    pub transaction: u64,
    /// The contract's own part, without the transaction's base cost and calldata.
    pub execution: u64,
}

/// The Solidity source of `Groth16Verifier` for `key`. It has snarkjs's `verifyProof`,
/// `verifyBatch`, and for a Groth16 key of a hash statement `verifyDigest`. If a Groth16 key binds a
/// context, each has a twin whose name ends in `InContext`.
pub fn contract(key: &VerifyingKey) -> Result<String> {
    let mut origin = key.origin().lines();
    origin[0] = format!("The key's origin: {}.", origin[0]);
    Ok(contract_for(key)?.solidity(&key.statement().name, &origin))
}

/// The call of `verifyProof` for one proof, or of `verifyBatch` for several, or of its twin if one has a context.
/// It does not verify them.
pub fn calldata(
    key: &VerifyingKey,
    claims: &[(&Public, &Proof)],
    options: &Options,
) -> Result<Vec<u8>> {
    calldata_of(key, &Claim::all(claims), options)
}

/// [`calldata`] for claims that may each have a context of their own.
pub fn calldata_of(key: &VerifyingKey, claims: &[Claim<'_>], options: &Options) -> Result<Vec<u8>> {
    groth16(key)?;
    tacit_core::batch::check_not_empty(claims)?;
    options.check_for(key.system())?;
    let mut rows = Vec::new();
    for claim in claims {
        let check = key.admit(claim.public, claim.proof, key.context(options, claim.context)?)?;
        let points = check.proof.points.as_deref().expect("it is a groth16 proof");
        rows.push((key.key.elements(key.statement(), check.public, check.context)?, points));
    }
    let has_context = key.ends_with_context()
        && rows.iter().any(|(values, _)| !values[key.element_count()].is_zero());
    let count = key.element_count() + usize::from(has_context);
    let rows = Vec::from_iter(rows.iter().map(|(values, proof)| (&values[..count], *proof)));
    Ok(match rows[..] {
        [(values, proof)] => abi::single(values, has_context, proof),
        _ => abi::batch(count, has_context, &rows),
    })
}

/// One claim's row for [`batch_call`]. It does not verify it.
pub fn batch_row(key: &VerifyingKey, claim: Claim<'_>) -> Result<Vec<u8>> {
    groth16(key)?;
    let options = Options::new();
    let check = key.admit(claim.public, claim.proof, key.context(&options, claim.context)?)?;
    let points = check.proof.points.as_deref().expect("it is a groth16 proof");
    Ok(abi::row(&key.key.elements(key.statement(), check.public, check.context)?, points))
}

/// A call on any number of rows. Its function depends only on the key: `verifyBatchInContext` if the contract has
/// that, and else `verifyBatch`.
pub fn batch_call(key: &VerifyingKey, rows: &[&[u8]]) -> Result<Vec<u8>> {
    let values = groth16(key)?.publics();
    if let Some(place) = rows.iter().position(|row| row.len() != 32 * (abi::PROOF_WORDS + values)) {
        return Err(Error::input(format!("row {place} is not one of this key's")).into());
    }
    Ok([abi::batch_head(values, key.ends_with_context(), rows.len()), rows.concat()].concat())
}

/// So many proofs under `key` fit one transaction with room to spare.
pub fn batch_size(key: &VerifyingKey) -> Result<usize> {
    let publics = groth16(key)?.publics() as u64;
    let spare = machine::GAS_LIMIT.saturating_sub(200_000 + 8_000 * publics);
    Ok((spare / (80_000 + 2_000 * publics)).max(1) as usize)
}

/// Sends [`calldata`] to the verifier on an embedded EVM. The gas is within 1% of what the
/// compiled [`contract`] takes. A false proof gives an error of kind
/// [`Rejected`](crate::ErrorKind::Rejected).
pub fn verify(key: &VerifyingKey, claims: &[(&Public, &Proof)], options: &Options) -> Result<Gas> {
    verify_all(key, &Claim::all(claims), options)
}

/// [`verify`] for claims that may each have a context of their own.
pub fn verify_all(key: &VerifyingKey, claims: &[Claim<'_>], options: &Options) -> Result<Gas> {
    let code = contract_for(key)?.bytecode();
    let calldata = calldata_of(key, claims, options)?;
    let too_costly = || {
        let cause = format!(
            "{} proofs need more than the {} gas that a transaction may have",
            claims.len(),
            machine::GAS_LIMIT
        );
        Err(Error::input(cause).with_help("split the batch").into())
    };
    let least = machine::least_gas(claims.len(), key.element_count());
    if least.max(machine::floor_gas(&calldata)) > machine::GAS_LIMIT {
        return too_costly();
    }
    match machine::call(&code, &calldata)? {
        machine::Call { verdict: Some(true), gas, execution_gas, .. } => {
            Ok(Gas { transaction: gas, execution: execution_gas })
        }
        // Every point is valid, so only a lack of gas can make a precompile fail and use up its share.
        call if call.is_exhausted => too_costly(),
        _ => Err(Error::rejected(
            "the contract returns false: a proof does not hold for this key and its public values",
        )
        .into()),
    }
}

fn contract_for(key: &VerifyingKey) -> Result<Contract<'_>> {
    let wraps = key.system().wraps();
    let digest = match key.statement().public_shape() {
        _ if wraps => None,
        PublicShape::Digest(Function::Field(_)) => Some(DigestForm::Element),
        PublicShape::Digest(function) if function.digest_bytes() == 32 => Some(DigestForm::Halves),
        _ => None,
    };
    let context = match key.key.context() {
        ContextPlace::FirstPublic => Context::First,
        ContextPlace::LastPublic => Context::Last,
        ContextPlace::Nowhere | ContextPlace::Transcript => Context::None,
    };
    Ok(Contract::new(groth16(key)?, digest, context)?.with_names(key.statement().public_names()))
}

fn groth16(key: &VerifyingKey) -> Result<&tacit_groth16::Verifier> {
    let system = key.system();
    let lacks =
        || format!("the key is for {system}; the systems with a contract are groth16 and wrap");
    Ok(key.key.as_groth16().ok_or_else(|| Error::input(lacks()))?)
}
