//! Voters who would learn another's vote from the tally, or vote twice.

use curve25519_dalek::ristretto::RistrettoPoint;
use tacit_core::transcript::Transcript;

use super::*;
use crate::election::ballot::Ballot;
use crate::shuffle::{self, Ciphertext};

fn moved(encoding: [u8; 32], by: RistrettoPoint) -> [u8; 32] {
    (proofs::point(&encoding).unwrap() + by).compress().0
}

#[test]
fn no_ballot_that_is_made_from_anothers_counts() {
    let (mut poll, other) = (Poll::before(Step::Close, 1, 1), Poll::before(Step::Close, 1, 1));
    let (state, victim) = (poll.state(), poll.ballot("Vi", "yes"));
    let (election, key) = (&state.key().digest, &state.key().public);
    let (theirs, their_proof) =
        (Ballot::read(&victim, election, 2).unwrap().ciphertexts, &victim[victim.len() - 64..]);
    let own = shuffle::seal(state.kernels, key, &["no"], Some(40)).unwrap();
    let under_their_proof = |voter: &[u8], ciphertexts: &[Ciphertext]| {
        [&ballot::unsigned(election, voter, ciphertexts)[..], their_proof].concat()
    };
    let signed = |ciphertexts: &[Ciphertext], randomness: &[Scalar]| {
        ballot::write(election, b"Zed", ciphertexts, randomness).unwrap()
    };
    let (base, public) = (RistrettoPoint::mul_base(&Scalar::ONE), proofs::point(&key.0).unwrap());
    let reencrypted = Vec::from_iter(
        theirs.iter().map(|&[first, second]| [moved(first, base), moved(second, public)]),
    );
    let second_half_changed = [[theirs[0][0], moved(theirs[0][1], base)], theirs[1]];

    // T takes the victim's first point away, which would do if that had the weight 1.
    let spliced = [theirs[0], own.ciphertexts[1]];
    let start = ballot::unsigned(election, b"Zed", &spliced);
    let commitment = moved(proofs::public(&number(5)), -proofs::point(&spliced[0][0]).unwrap());
    let e = proofs::challenge(ballot::statement(election, b"Zed", &spliced, &start), &[commitment]);
    let z = number(5) + e * own.randomness[1];
    assert_eq!(
        proofs::public(&z),
        moved(
            commitment,
            proofs::point(&spliced[0][0]).unwrap() + proofs::point(&spliced[1][0]).unwrap() * e
        )
    );

    // A proof that took only the first halves would not notice the second change.
    let weak = |ciphertexts: &[Ciphertext]| -> Transcript {
        ballot::statement(election, b"Zed", ciphertexts, &[])
    };
    let changed = [own.ciphertexts[0], [own.ciphertexts[1][0], theirs[1][1]]];
    let weak_proof =
        proofs::know(weak(&own.ciphertexts), &Vec::from_iter(&*own.randomness), &number(5));
    proofs::check_know(weak(&changed), &changed.map(|[first, _]| first), &weak_proof).unwrap();

    let honest = signed(&own.ciphertexts, &own.randomness);
    let false_proof = "proof does not hold";
    for (forged, cause) in [
        (victim.clone(), "Vi has an earlier ballot"),
        (poll.ballot("Vi", "no"), "Vi has an earlier ballot"),
        (under_their_proof(b"Zed", theirs), false_proof),
        (signed(&spliced, &own.randomness), false_proof),
        (signed(&reencrypted, &[Scalar::ONE; 2]), false_proof),
        ([start, commitment.to_vec(), z.to_bytes().to_vec()].concat(), false_proof),
        (
            [&ballot::unsigned(election, b"Zed", &changed)[..], &honest[honest.len() - 64..]]
                .concat(),
            false_proof,
        ),
        (ballot::unsigned(election, b"Zed", theirs), "too few bytes are left for the proof"),
        (other.ballot("Zed", "no"), "another election"),
        ([&victim[..38], &other.ballot("Zed", "no")[38..]].concat(), false_proof),
        (signed(&own.ciphertexts.repeat(2), &own.randomness.repeat(2)), "unexpected bytes"),
        (signed(&[own.ciphertexts[0]; 2], &[own.randomness[0]; 2]), "repeats"),
        (
            signed(&[[[0; 32]; 2], own.ciphertexts[1]], &[Scalar::ZERO, own.randomness[1]]),
            "identity",
        ),
    ] {
        let (post, left_out) = poll.close(&[victim.clone(), forged.clone(), honest.clone()]);
        assert!(
            matches!(&left_out[..], [(1, error)] if error.to_string().contains(cause)),
            "{cause}: {left_out:?}"
        );
        assert_eq!(post.unwrap().unwrap().1, ballot_box::write(&[&victim, &honest]));
        poll.refuses(Slot::Box, ballot_box::write(&[&victim, &forged]), "ballot 2: ", None);
    }
    poll.refuses(
        Slot::Box,
        ballot_box::write(&[&under_their_proof(b"Vi", &second_half_changed)]),
        false_proof,
        None,
    );
    poll.refuses(
        Slot::Box,
        ballot_box::write(&[
            &honest,
            &ballot::write(election, b"Zoe", &own.ciphertexts, &own.randomness).unwrap(),
        ]),
        "repeats",
        None,
    );
    poll.refuses(Slot::Box, ballot_box::write(&[&honest, &victim]), "not in the order", None);
    poll.refuses(Slot::Box, ballot_box::write(&[]), "from 1 to", None);
}

#[test]
fn errors_in_two_proofs_do_not_cancel() {
    let poll = Poll::before(Step::Close, 1, 1);
    // The second pair cancels under weights that do not depend on the ballots.
    let mut weights = [0u128; 2];
    Transcript::new("tacit election ballots 1")
        .fill_challenge("weights", bytemuck::cast_slice_mut(&mut weights));
    for [first, second] in [[Scalar::ONE; 2], weights.map(Scalar::from)] {
        let ballots = [("Vi", second), ("Zed", -first)].map(|(voter, error)| {
            let mut ballot = poll.ballot(voter, "yes");
            let z = ballot.last_chunk_mut().unwrap();
            *z = (proofs::scalar(z).unwrap() + error).to_bytes();
            ballot
        });
        let (post, left_out) = poll.close(&ballots);
        assert_eq!(left_out.len(), 2);
        assert!(post.unwrap_err().to_string().contains("no ballot counts"));
    }
}

#[test]
fn no_ballot_is_made_under_a_name_that_the_box_would_refuse() {
    let state = Poll::before(Step::Close, 1, 1).state();
    for length in [0, MAX_NAME_BYTES + 1] {
        let error = state.vote(&state.key().digest, &"x".repeat(length), "yes").unwrap_err();
        assert!(error.to_string().ends_with(&format!("bytes, not {length}")));
    }
}

#[test]
fn a_spoiled_row_stops_nothing_and_a_ballots_size_shows_nothing() {
    let mut poll = Poll::before(Step::Close, 1, 1);
    let (state, mut ballots) = (
        poll.state(),
        Vec::from_iter((0..).zip(VOTES).map(|(voter, vote)| poll.ballot(&voter.to_string(), vote))),
    );
    assert!(ballots.iter().all(|ballot| ballot.len() == ballots[0].len()));
    let too_long =
        shuffle::seal(state.kernels, &state.key().public, &[&"x".repeat(41)], None).unwrap();
    let mut no_text = shuffle::seal(state.kernels, &state.key().public, &["no"], Some(40)).unwrap();
    no_text.ciphertexts[0][1] = no_text.ciphertexts[0][0];
    for (voter, sealed) in [(b"x", too_long), (b"y", no_text)] {
        ballots.push(
            ballot::write(&state.key().digest, voter, &sealed.ciphertexts, &sealed.randomness)
                .unwrap(),
        );
    }
    poll.post(poll.close(&ballots).0);
    poll.go_on_to(Step::Audit);
    poll.expect_the_votes(2);
}
