//! One transaction on an embedded EVM, under the rules of the Osaka fork.

use revm::bytecode::Bytecode;
use revm::context::TxEnv;
use revm::context::result::ExecutionResult;
use revm::database::{CacheDB, EmptyDB};
use revm::primitives::hardfork::SpecId;
use revm::primitives::{Address, TxKind};
use revm::state::AccountInfo;
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};
use tacit_core::{Error, Result};

/// The most gas that one transaction may have.
pub const GAS_LIMIT: u64 = 1 << 24;

const TRANSACTION_GAS: u64 = 21_000;
const CONTRACT: Address = Address::repeat_byte(0xc0);

/// How a call of a verifier ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// What it returned, or none if it reverted or ran out of gas.
    pub verdict: Option<bool>,
    /// The gas of the whole transaction.
    pub gas: u64,
    /// The gas without the transaction's own cost and its calldata's.
    pub execution_gas: u64,
    /// Whether it used all that a precompile may be given, as one that fails does.
    pub is_exhausted: bool,
}

/// Sends `calldata` to a contract with this `code`.
pub fn call(code: &[u8], calldata: &[u8]) -> Result<Call> {
    let mut database = CacheDB::<EmptyDB>::default();
    database.insert_account_info(
        CONTRACT,
        AccountInfo::from_bytecode(Bytecode::new_legacy(code.to_vec().into())),
    );
    let context = Context::mainnet()
        .modify_cfg_chained(|rules| rules.set_spec_and_mainnet_gas_params(SpecId::OSAKA));
    let transaction = TxEnv::builder()
        .kind(TxKind::Call(CONTRACT))
        .data(calldata.to_vec().into())
        .gas_limit(GAS_LIMIT)
        .build_fill();
    let outcome = context.with_db(database).build_mainnet().transact(transaction);
    let result = outcome
        .map_err(|cause| Error::input(format!("the EVM refuses the transaction: {cause}")))?
        .result;

    let verdict = match &result {
        ExecutionResult::Success { output, .. } if output.data().len() == 32 => {
            Some(output.data()[31] == 1)
        }
        _ => None,
    };
    let spent = result.gas().total_gas_spent();
    Ok(Call {
        verdict,
        gas: result.tx_gas_used(),
        execution_gas: spent.saturating_sub(TRANSACTION_GAS + 4 * tokens(calldata)),
        is_exhausted: spent > GAS_LIMIT / 64 * 63,
    })
}

/// What EIP-7623 charges for this calldata, however little the call does.
pub fn floor_gas(calldata: &[u8]) -> u64 {
    TRANSACTION_GAS + 10 * tokens(calldata)
}

fn tokens(calldata: &[u8]) -> u64 {
    calldata.iter().map(|&byte| if byte == 0 { 1 } else { 4 }).sum()
}

/// The gas of the precompiles and calldata for this many proofs, which a transaction must exceed.
pub fn least_gas(proofs: usize, publics: usize) -> u64 {
    const PAIR: u64 = 34_000;
    const MULTIPLE: u64 = 6_150;
    let (proofs, publics) = (proofs as u64, publics as u64);
    TRANSACTION_GAS
        + 45_000
        + PAIR * (proofs + 3)
        + MULTIPLE * (2 * proofs.saturating_sub(1) + publics)
        + 4 * 32 * proofs * (8 + publics)
}
