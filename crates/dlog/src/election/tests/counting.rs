//! Mixers and decrypters who cheat, and every quorum that does not.

use curve25519_dalek::ristretto::RistrettoPoint;

use super::*;
use crate::shuffle;

#[test]
fn any_quorum_counts_alike_and_one_fewer_cannot() {
    for (threshold, trustees) in [(1, 1), (1, 3), (3, 3)] {
        Poll::before(Step::Audit, threshold, trustees).expect_the_votes(0);
    }
    let mut poll = Poll::before(Step::Decrypt, 3, 5);
    let (state, undecrypted) = (poll.state(), poll.files.clone());
    let parts = Vec::from_iter(
        poll.trustees.iter().map(|trustee| state.decrypt(trustee, &state.digests()[2].unwrap())),
    );
    for chosen in 0..32u32 {
        poll.files = undecrypted.clone();
        (0..5)
            .filter(|place| chosen >> place & 1 == 1)
            .for_each(|place| poll.post(parts[place].clone()));
        match chosen.count_ones() {
            3.. => poll.expect_the_votes(0),
            _ => assert!(poll.state().tally().is_err()),
        }
    }
    poll.put(Slot::Part(1), b"junk".to_vec());
    poll.put(
        Slot::Mix(4),
        state.chain.as_ref().unwrap().mix(state.kernels, &poll.trustees[4]).unwrap(),
    );
    poll.expect_the_votes(0);
}

#[test]
fn only_a_chain_by_a_quorum_on_the_announced_box_is_decrypted() {
    let mut poll = Poll::before(Step::Mix, 2, 3);
    let announced = poll.state().digests()[2].unwrap();
    let refusal =
        |poll: &Poll| poll.state().decrypt(&poll.trustees[2], &announced).unwrap_err().to_string();
    assert!(refusal(&poll).contains("2 of these to mix"));
    poll.post(poll.state().mix(&poll.trustees[0], &announced));
    assert!(refusal(&poll).contains("1 of these to mix: Bob (mix.2), Cy (mix.2)"));

    let state = poll.state();
    let (chain, kernels) = (state.chain.as_ref().unwrap(), state.kernels);
    let mixed =
        |context: &[u8]| shuffle::mix(kernels, chain.list.key(), &chain.list, context).unwrap();
    let ((output, proof), stranger) =
        (mixed(&chain.context(2)), Trustee::generate(state.manifest_digest, 2).unwrap());
    let replaced = shuffle::encrypt(kernels, chain.list.key(), &["no"; 4], Some(40)).unwrap();
    let (of_cy, proof_of_cy) = mixed(&chain.context(3));
    poll.refuses(Slot::Mix(2), chain.sign(&stranger, &output, &proof).unwrap(), "signature", None);
    poll.refuses(
        Slot::Mix(2),
        chain.mix(kernels, &poll.trustees[0]).unwrap(),
        "has mixed already",
        Some("Ann"),
    );
    poll.refuses(
        Slot::Mix(2),
        chain.sign(&poll.trustees[1], &replaced, &proof).unwrap(),
        "does not hold",
        Some("Bob"),
    );
    poll.refuses(
        Slot::Mix(2),
        chain.sign(&poll.trustees[1], &of_cy, &proof_of_cy).unwrap(),
        "does not hold",
        Some("Bob"),
    );
    poll.go_on_to(Step::Decrypt);
    poll.refuses(Slot::Mix(1), poll.file(Slot::Mix(2)), "signature", None);

    // The keeper makes a box of one victim, and a quorum mixes that.
    let first = poll.files.remove("mix.1").unwrap();
    poll.files.remove("box");
    poll.post(poll.close(&[poll.ballot("Vi", "yes")]).0);
    poll.refuses(Slot::Mix(1), first, "", None);
    assert!(
        poll.state()
            .mix(&poll.trustees[2], &announced)
            .unwrap_err()
            .to_string()
            .contains("another box")
    );
    poll.go_on_to(Step::Decrypt);
    assert!(refusal(&poll).contains("another box"));
}

#[test]
fn a_false_part_is_named_and_the_others_still_count() {
    let mut poll = Poll::before(Step::Decrypt, 2, 3);
    let state = poll.state();
    let (chain, share) = (
        state.chain.as_ref().unwrap(),
        state.key().share(state.roster(), &poll.trustees[0]).unwrap(),
    );
    let honest = part::multiples(chain, &share);
    let with_errors = |errors: [Scalar; 2]| {
        let mut multiples = honest.clone();
        for (multiple, error) in multiples.iter_mut().zip(errors) {
            *multiple =
                (proofs::point(multiple).unwrap() + RistrettoPoint::mul_base(&error)).compress().0;
        }
        multiples
    };
    let [ann, stranger] = [
        Trustee::from_bytes(&poll.trustees[0].to_bytes()),
        Trustee::generate(state.manifest_digest, 1),
    ]
    .map(Result::unwrap);
    let write = |multiples: &[[u8; 32]]| {
        part::write(state.kernels, chain, &ann, &share, multiples).unwrap()
    };

    // Under weights that were drawn before them, these two errors cancel.
    let true_part = write(&honest);
    let (_, weights) =
        part::weighed(chain, 1, proofs::public(&share), &true_part[..true_part.len() - 160]);
    let [first, second] =
        [0, 1].map(|place| Scalar::from_bytes_mod_order(bytemuck::cast(weights[place].0)));
    let cancelling = with_errors([second, -first]);
    let sum = |multiples: &[[u8; 32]]| {
        proofs::point(&multiples[0]).unwrap() * first
            + proofs::point(&multiples[1]).unwrap() * second
    };
    assert_eq!(sum(&cancelling), sum(&honest));

    let wrong = with_errors([Scalar::ONE, Scalar::ZERO]);
    for multiples in [&wrong, &cancelling, &vec![[1; 32]; honest.len()]] {
        poll.refuses(Slot::Part(1), write(multiples), "not that trustee's share", Some("Ann"));
    }
    poll.refuses(
        Slot::Part(1),
        part::write(state.kernels, chain, &ann, &number(7), &part::multiples(chain, &number(7)))
            .unwrap(),
        "not that trustee's share",
        Some("Ann"),
    );
    // A quorum has worked out Ann's share, and would have her blamed.
    poll.refuses(
        Slot::Part(1),
        part::write(state.kernels, chain, &stranger, &share, &wrong).unwrap(),
        "signature",
        None,
    );
    poll.refuses(Slot::Part(2), true_part.clone(), "it names trustee 1", None);
    poll.refuses(
        Slot::Part(2),
        [&true_part[..6], &[2], &true_part[7..]].concat(),
        "signature",
        None,
    );

    poll.put(Slot::Part(1), write(&wrong));
    for trustee in [1, 2] {
        poll.post(state.decrypt(&poll.trustees[trustee], &chain.ballot_box.digest));
    }
    poll.expect_the_votes(0);
    poll.files.remove("mix.2");
    poll.go_on_to(Step::Decrypt);
    poll.refuses(Slot::Part(1), true_part, "signature", None);
}
