//! The verifier on plain elements.

use bytemuck::TransparentWrapper;
use tacit_kernels::Kernels;

use crate::message::Message;
use crate::plain::Plain;
use crate::{Claim, Rejection, Scalar, verifier};

/// Checks a client's proof.
pub fn verify(kernels: Kernels, claim: &Claim<'_>, proof: &[u8]) -> Result<(), Rejection> {
    accepted_message(kernels, claim, proof).map(drop)
}

/// The message in `proof`, if it is accepted.
pub fn accepted_message(
    kernels: Kernels,
    claim: &Claim<'_>,
    proof: &[u8],
) -> Result<Message<Scalar>, Rejection> {
    let layout = claim.relation.layout();
    let message = Message::from_bytes(layout, proof)?;
    let expected = layout.size.publics.elements();
    if claim.publics.len() != expected {
        return Err(Rejection::PublicCount { found: claim.publics.len(), expected });
    }
    verifier::check(
        &mut &Plain::new(kernels),
        claim.relation,
        Scalar::wrap_slice(claim.publics),
        &message,
    )?;
    Ok(message)
}
