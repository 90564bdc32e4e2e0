//! Three slots of anonymous inclusion lists: validators draw the lottery, the winners sign, and a node
//! verifies. In the last slot one winner signs two lists, and is caught without being named.

use tacit::ring::{Curve, Linker, Options, Ring, SecretKey, Sighting, Slot, Validators};

const VALIDATORS: usize = 500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut keys, mut validators) = (Vec::new(), Validators::new(Curve::Bls12_381));
    for _ in 0..VALIDATORS {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes[1..])?;
        let key = SecretKey::from_bytes(&bytes)?;
        validators.push(&key.public_key(Curve::Bls12_381)?)?;
        keys.push(key);
    }
    let ring = Ring::build(&validators, &Options::new())?;
    ring.prepare();
    let members = keys.iter().map(|key| ring.member(key)).collect::<tacit::Result<Vec<_>>>()?;

    for number in 1..=3 {
        // The ring is fixed before the slot's randomness is known.
        let mut randao = [0; 32];
        getrandom::fill(&mut randao)?;
        let (slot, mut gossip) = (Slot::new(number, randao), Vec::new());
        for member in members.iter().filter(|member| member.wins(&slot)) {
            let ticket = member.ticket(&slot)?;
            let list = format!("transaction {}", gossip.len()).into_bytes();
            gossip.push((ticket.sign(&list)?, list));
            if number == 3 && gossip.len() == 1 {
                let second = b"another transaction".to_vec();
                gossip.push((ticket.equivocate(&second)?, second));
            }
        }

        let batch =
            Vec::from_iter(gossip.iter().map(|(signature, list)| (&list[..], &signature[..])));
        let mut linker = Linker::new();
        println!("slot {number}: {} signatures of {} bytes", batch.len(), ring.signature_bytes());
        for verdict in ring.verify_each(&slot, &batch)? {
            let signature = verdict?;
            if linker.record(&signature) == Sighting::Equivocation {
                println!(
                    "  key image {}… signed two lists",
                    hex::encode(&signature.key_image()[..8])
                );
            }
        }
    }
    Ok(())
}
