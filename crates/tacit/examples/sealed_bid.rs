//! A bidder publishes a commitment to a bid, and proves that the bid reaches the reserve price
//! without showing it.
//!
//!     cargo run --release --example sealed_bid

use tacit::boolean::{Builder, Hash};
use tacit::{Options, Proof, Public, Secret, Statement};

/// "I know a bid and a salt with this SHA-256 commitment, and this says whether the bid reaches
/// the reserve." Bidder and auctioneer each build it for themselves.
fn statement() -> tacit::Result<Statement> {
    let mut builder = Builder::new();
    let bid = builder.secret_input(64);
    let salt = builder.secret_input(128);
    let reserve = builder.public_input(64);

    let commitment = builder.hash_bytes(Hash::Sha256, &[&bid, &salt]);
    let is_too_low = builder.less_than(&bid, &reserve);
    builder.output(&commitment);
    builder.output(&[!is_too_low]);
    builder.finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let statement = statement()?;
    let options = Options::new().context(b"auction of lot 7");
    let reserve = 5_000u64.to_be_bytes();

    // The bidder. Without a random salt, anyone could try every bid against the commitment.
    let mut salt = [0; 16];
    getrandom::fill(&mut salt)?;
    let secret = Secret::inputs([&7_250u64.to_be_bytes()[..], &salt, &reserve]);
    let (proof, public) = tacit::prove(&statement, &secret, &options)?;
    let commitment = public.output(0).expect("the circuit has two outputs");
    let sent = proof.as_bytes().to_vec();
    println!("the bidder sends a commitment and a proof of {} bytes", sent.len());

    // The auctioneer states the reserve and the wanted answer, and takes only the commitment.
    let proof = Proof::from_bytes(sent)?;
    let wanted = |reserve: &[u8]| Public::from_values(&statement, [reserve, &commitment, &[1]]);
    tacit::verify(&statement, &wanted(&reserve)?, &proof, &options)?;
    println!("accepted: the sealed bid is at least 5,000");

    match tacit::verify(&statement, &wanted(&6_000u64.to_be_bytes())?, &proof, &options) {
        Err(error) => println!("rejected for another reserve: {error}"),
        Ok(()) => return Err("the proof verified for a reserve that it was not made for".into()),
    }
    Ok(())
}
