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

use tacit_core::Error;
use tacit_evm::{Contract, DigestForm, abi, machine};

use crate::statement::{Function, Shape};
use crate::{Options, Proof, Public, Result, System, VerifyingKey};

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
/// `verifyBatch`, and for a Groth16 key of a hash statement `verifyDigest`.
pub fn contract(key: &VerifyingKey) -> Result<String> {
    Ok(contract_for(key)?.solidity(&key.statement.name))
}

/// The call of `verifyProof` for one proof, or of `verifyBatch` for several. It does not verify them.
pub fn calldata(
    key: &VerifyingKey,
    claims: &[(&Public, &Proof)],
    options: &Options,
) -> Result<Vec<u8>> {
    let (expected, prepared) = (key.groth16()?.publics(), key.prepare_all(claims, options)?);
    let claims: Vec<_> = prepared.iter().map(|(publics, proof)| (&publics[..], *proof)).collect();
    Ok(match claims[..] {
        [(publics, proof)] => abi::single(publics, proof),
        _ => abi::batch(expected, &claims),
    })
}

/// Sends [`calldata`] to the verifier on an embedded EVM. The gas is within 1% of what the
/// compiled [`contract`] takes. A false proof gives an error of kind
/// [`Rejected`](crate::ErrorKind::Rejected).
pub fn verify(key: &VerifyingKey, claims: &[(&Public, &Proof)], options: &Options) -> Result<Gas> {
    let (code, calldata) = (contract_for(key)?.bytecode(), calldata(key, claims, options)?);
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
    let digest = match key.statement.shape() {
        _ if key.system == System::Wrap => None,
        Shape::Digest(Function::Field(_)) => Some(DigestForm::Element),
        Shape::Digest(function) if function.digest_bytes() == 32 => Some(DigestForm::Halves),
        _ => None,
    };
    Ok(Contract::new(key.groth16()?, digest)?.with_context(key.system == System::Wrap))
}
