//! Keeps a stranger from choosing what a check costs.

use tacit_circuit::hashes::HashFunction;
use tacit_core::Error;

use crate::Result;
use crate::statement::{Function, Instance, PublicShape, Statement};

/// Whole blocks of every hash on bytes. With its padding, a sample has at most twice its share of rows.
pub const SAMPLE_BYTES: usize = 1088;

/// Refuses a proof of `found` bytes in `system` that is under the `least` for `instance`, or for which
/// only the public values, and not `statement`, have asked for so much work.
pub fn check(
    statement: &Statement,
    instance: &Instance,
    system: &str,
    [found, least]: [usize; 2],
) -> Result<()> {
    let name = &instance.name;
    if found < least {
        let cause =
            format!("the proof has {found} bytes, and a {system} proof of {name} has over {least}");
        return Err(Error::rejected(cause).into());
    }
    // Each is a message of under 2^18 rows.
    let longest = match statement.public_shape() {
        PublicShape::Digest(Function::Bits(HashFunction::Sha256 | HashFunction::Blake2s)) => 512,
        PublicShape::Digest(Function::Bits(_)) => 256,
        _ => 4096,
    };
    if let Some(length) =
        instance.length().filter(|&length| length > longest && statement.is_open())
    {
        let cause = format!(
            "the public values name a length of {length} bytes, and for a {system} proof they may name up to {longest}"
        );
        let help = format!("if you expect that length, name it yourself, as in {name}");
        return Err(Error::input(cause).with_help(help).into());
    }
    Ok(())
}
