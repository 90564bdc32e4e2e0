//! A confidential transfer: two coins are spent into two new ones and a public fee. The ledger sees
//! only commitments, and still knows that no money was made.

use tacit::quadratic::{Equations, Linear, Options};
use tacit::range::{Interval, Opening};

const FEE: u64 = 3;

/// The inputs equal the outputs and the fee. The inputs were bounded when they were made. Without a
/// bound on the outputs, one could be negative and the other as large as the payer liked.
fn transfer() -> tacit::Result<Equations> {
    let mut equations = Equations::new();
    let [first, second, payment, change] = [(); 4].map(|()| equations.committed());
    for output in [&payment, &change] {
        equations.require_in(output, &Interval::bits(64)?);
    }
    equations.require_equal(&(first + &second), &(payment + &change + &Linear::from(FEE)));
    Ok(equations)
}

fn main() -> tacit::Result<()> {
    let equations = transfer()?;
    let options = Options::new().context(b"ledger 1, transaction 42");
    let coins = [Opening::new(70)?, Opening::new(50)?];
    let spend = |payment: i64, change: i64| {
        let outputs = [Opening::new(payment)?, Opening::new(change)?];
        equations.prove(&[&coins[..], &outputs].concat(), &[], &options)
    };

    let (proof, commitments) = spend(100, 17)?;
    assert_eq!(commitments[..2], coins.each_ref().map(Opening::commitment));
    equations.verify(&commitments, &proof, &options)?;
    println!("accepted: a transfer with a fee of {FEE}, in a proof of {} bytes", proof.len());

    for (what, attempt) in
        [("spending too much", spend(100, 18)), ("negative change", spend(200, -83))]
    {
        println!("{what}: {}", attempt.expect_err("no proof exists"));
    }
    Ok(())
}
