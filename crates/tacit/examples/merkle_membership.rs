//! A member of a group votes once, without saying which member it is.
//!
//!     cargo run --release --example merkle_membership

use std::collections::HashSet;
use std::error::Error;

use tacit::r1cs::{self, Element, ElementHash};
use tacit::{Options, Public, Secret, Statement};

const DEPTH: usize = 8;
const HASH: ElementHash = ElementHash::Poseidon;

/// "The hash of my key is in the tree with this root, and this nullifier is the hash of my key
/// and the poll." The public values are the poll, the vote, the root and the nullifier.
fn statement() -> tacit::Result<Statement> {
    r1cs::statement(|builder| {
        let poll = builder.public_input();
        // No row reads the vote, but the proof is bound to it all the same.
        builder.public_input();
        let (key, index) = (builder.secret_input(), builder.secret_input());
        let siblings: Vec<_> = (0..DEPTH).map(|_| builder.secret_input()).collect();

        builder.scope("membership", |builder| {
            let leaf = builder.hash(HASH, &[&key]);
            let index = builder.to_bits(&index, DEPTH);
            let root = builder.merkle_root(HASH, &leaf, &index, &siblings);
            builder.output(&root);
        });
        builder.scope("nullifier", |builder| {
            let nullifier = builder.hash(HASH, &[&key, &poll]);
            builder.output(&nullifier);
        });
    })
}

fn hash(inputs: &[Element]) -> Element {
    HASH.digest(inputs).expect("there are inputs")
}

fn random_key() -> Result<Element, Box<dyn Error>> {
    let mut bytes = [0; 31];
    getrandom::fill(&mut bytes)?;
    Ok(Element::from_be_bytes(&bytes).expect("31 bytes are below the modulus"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let keys = (0..1 << DEPTH).map(|_| random_key()).collect::<Result<Vec<_>, _>>()?;
    let mut levels = vec![Vec::from_iter(keys.iter().map(|&key| hash(&[key])))];
    for level in 0..DEPTH {
        levels.push(levels[level].chunks(2).map(hash).collect());
    }
    let (root, poll) = (levels[DEPTH][0], Element::from(2026));

    // The organiser verifies the votes, so it can trust a setup of its own.
    let statement = statement()?;
    let options = Options::new();
    for scope in statement.cost(&options)?.scopes.iter().filter(|scope| scope.constraints > 0) {
        println!("{:>5} rows in {}", scope.constraints, scope.name);
    }
    let proving_key = tacit::setup(&statement, &options)?;
    let (verifying_key, mut spent) = (proving_key.verifying_key(), HashSet::new());

    for (member, vote) in [(5, 1), (200, 0), (5, 0)] {
        let mut inputs = vec![poll, vote.into(), keys[member], (member as u64).into()];
        inputs.extend((0..DEPTH).map(|level| levels[level][member >> level ^ 1]));
        let secret = Secret::elements(&inputs);
        assert!(statement.loose_wires(&secret)?.is_empty(), "the rows pin every wire");
        let (proof, public) = proving_key.prove(&secret, &options)?;
        let nullifier = public.element(3).expect("the circuit has four public values");

        // The organiser brings its own poll and root. Proofs can be re-randomised, so it is the
        // nullifier, never the proof, that shows a second vote.
        verifying_key.verify(
            &Public::from_elements(&[poll, vote.into(), root, nullifier]),
            &proof,
            &options,
        )?;
        let verdict =
            if spent.insert(nullifier) { "counted" } else { "refused: this member has voted" };
        println!(
            "a vote for {vote}, with a proof of {} bytes, is {verdict}",
            proof.as_bytes().len()
        );
    }
    Ok(())
}
