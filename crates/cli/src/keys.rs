//! The folder of keys that `setup` writes.

use std::path::Path;

use tacit::{Options, ProvingKey, VerifyingKey};
use tacit_core::Error;

use crate::input;

pub const PROVING: &str = "proving.key";
pub const VERIFYING: &str = "verifying.key";
pub const JSON: &str = "verification_key.json";

/// Maps a proving key.
pub fn map(path: &Path, options: &Options) -> tacit::Result<ProvingKey> {
    #[cfg(unix)]
    crate::faults::watch_mapping(&input::name(path));
    ProvingKey::map(path, options)
}

/// Fails if `key`, from the file at `path`, and the key that `setup` wrote beside it are of different setups.
pub fn check_partner(path: &Path, key: &VerifyingKey) -> tacit::Result<()> {
    let options = Options::new().insecure_allow_uncontributed_keys();
    let partner = path.with_file_name(if path.ends_with(PROVING) { VERIFYING } else { PROVING });
    if ![PROVING, VERIFYING, JSON].iter().any(|name| path.ends_with(name)) || !partner.is_file() {
        return Ok(());
    }
    // A partner that cannot be read is for its own reader to report.
    let differs = if path.ends_with(PROVING) {
        let own = key.to_bytes();
        let bytes = input::read(&partner, own.len() as u64 + input::SMALL_BYTES, "key");
        bytes.is_ok_and(|bytes| {
            *bytes != own
                && VerifyingKey::from_bytes(&bytes, &options).is_ok_and(|other| other != *key)
        })
    } else {
        map(&partner, &options).map(|other| other.verifying_key()).is_ok_and(|other| {
            if path.ends_with(JSON) { other.to_json() != key.to_json() } else { other != *key }
        })
    };
    if !differs {
        return Ok(());
    }
    let cause = format!(
        "the key does not match {}: they come from different setups",
        input::name(&partner)
    );
    let help = "run `tacit setup` again with --force, or move the one that does not belong";
    Err(Error::input(cause).with_help(help).in_file(input::name(path)).into())
}
