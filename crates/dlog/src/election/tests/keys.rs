//! Trustees who cheat while the key is made.

use curve25519_dalek::ristretto::RistrettoPoint;
use tacit_core::bytes::Writer;
use tacit_core::header::Kind;

use super::*;

/// Cy's deal with these points, signed with whichever of their logarithms Cy has.
fn forged_deal(
    poll: &Poll,
    sending: ([u8; 32], Scalar),
    commitments: &[[u8; 32]],
    logarithms: &[Scalar],
) -> Vec<u8> {
    let mut file = slot::start(Kind::Deal, 3);
    file.put(&sending.0);
    file.put_list(commitments);
    file.put(&[[0u8; 32]; 3]);
    let (statement, _) = deal::claim(poll.state().roster(), 3, sending.0, commitments, &file);
    let secrets = [&[*poll.trustees[2].signing_key(), sending.1], logarithms].concat();
    file.put(&proofs::know(statement, &Vec::from_iter(&secrets), &number(9)));
    file
}

#[test]
fn the_last_dealer_cannot_choose_the_key() {
    let mut poll = Poll::before(Step::Confirm, 2, 3);
    let others: RistrettoPoint =
        poll.state().deals[..2].iter().flatten().map(|deal| deal.commitments[0]).sum();
    let rogue =
        [(RistrettoPoint::mul_base(&number(7)) - others).compress().0, proofs::public(&number(2))];
    // With no hash and no proof, the key would be 7.
    assert_eq!(
        (proofs::point(&rogue[0]).unwrap() + others).compress().0,
        proofs::public(&number(7))
    );
    let sending = (proofs::public(&number(5)), number(5));
    poll.refuses(
        Slot::Deal(3),
        forged_deal(&poll, sending, &rogue, &[number(7), number(2)]),
        "signature does not hold",
        None,
    );
    let steered = [number(3), number(2)];
    poll.refuses(
        Slot::Deal(3),
        forged_deal(&poll, sending, &deal::commitments(&steered), &steered),
        "not those that its join promised",
        Some("Cy"),
    );
    let nothing = [Scalar::ZERO, number(2)];
    poll.refuses(
        Slot::Deal(3),
        forged_deal(&poll, sending, &deal::commitments(&nothing), &nothing),
        "identity",
        None,
    );

    let (own, anns) = (
        poll.trustees[2].polynomial(2),
        poll.state().deals[0].as_ref().unwrap().sending_key.compress().0,
    );
    poll.refuses(
        Slot::Deal(3),
        forged_deal(&poll, (anns, number(5)), &deal::commitments(&own), &own),
        "signature does not hold",
        None,
    );
    poll.refuses(Slot::Deal(3), poll.file(Slot::Deal(1)), "it names trustee 1", None);
}

#[test]
fn a_polynomial_of_a_higher_degree_is_refused_even_if_it_was_promised() {
    let mut poll = Poll::before(Step::Deal, 2, 3);
    let polynomial = poll.trustees[2].polynomial(3);
    poll.put(
        Slot::Join(3),
        join::write(&poll.trustees[2], &join::promise(&deal::commitments(&polynomial))),
    );
    let file = deal::write(
        &poll.trustees[2],
        poll.state().roster(),
        &polynomial,
        &deal::shares(&polynomial, 3),
    );
    poll.refuses(Slot::Deal(3), file, "it has 3 commitments", Some("Cy"));
    assert!(
        poll.state()
            .deal(&poll.trustees[2])
            .unwrap_err()
            .to_string()
            .contains("another secret key")
    );
}

#[test]
fn a_complaint_shows_who_lied() {
    let mut poll = Poll::before(Step::Confirm, 2, 3);
    let (state, honest) = (poll.state(), poll.files.clone());
    let unjust = state.key().complain(state.roster(), &poll.trustees[0], 3).unwrap();
    poll.put(Slot::Complaint(1), unjust.clone());
    assert!(
        poll.state()
            .confirm(&poll.trustees[1])
            .unwrap_err()
            .to_string()
            .ends_with("a lie by Ann (complaint.1)")
    );

    // Ann opens the share with a point of her own choice, so that it looks false.
    poll.files = honest.clone();
    poll.refuses(Slot::Complaint(1), unjust[..unjust.len() - 1].to_vec(), "too few bytes", None);
    poll.refuses(
        Slot::Complaint(2),
        [&unjust[..6], &[2], &unjust[7..]].concat(),
        "signature",
        None,
    );
    let (base, mut file) =
        (state.deals[2].as_ref().unwrap().sending_key, slot::start(Kind::Complaint, 1));
    file.put_count(3);
    file.put(&proofs::public(&number(4)));
    let statement = state.key().complained(
        1,
        [state.roster().receiving_key(1), base, RistrettoPoint::mul_base(&number(4))],
        &file,
    );
    file.put(&proofs::same(statement, &poll.trustees[0].receiving_key(), &base).unwrap());
    poll.refuses(Slot::Complaint(1), file, "does not open the share", Some("Ann"));

    let polynomial = poll.trustees[2].polynomial(2);
    let mut shares = deal::shares(&polynomial, 3);
    shares[1] += Scalar::ONE;
    poll.put(Slot::Deal(3), deal::write(&poll.trustees[2], state.roster(), &polynomial, &shares));
    poll.go_on_to(Step::Restart);
    assert!(
        poll.files.contains_key("complaint.2")
            && poll.state().next().to_string().ends_with("a lie by Cy (deal.3)")
    );

    poll.files = honest;
    poll.go_on_to(Step::Audit);
    poll.put(Slot::Complaint(1), unjust);
    poll.expect_the_votes(0);
}

#[test]
fn nobody_votes_until_all_have_confirmed_this_roster() {
    let mut poll = Poll::before(Step::Close, 1, 2);
    let (election, confirmation) =
        (poll.state().key().digest, poll.files.remove("confirm.2").unwrap());
    assert!(
        poll.state()
            .vote(&election, "Vi", "yes")
            .unwrap_err()
            .to_string()
            .ends_with("Bob (confirm.2) to confirm")
    );
    let state = poll.state();
    poll.refuses(
        Slot::Confirm(2),
        state.key().confirm(state.roster(), &poll.trustees[1], &number(1)).unwrap(),
        "signature",
        None,
    );

    // Someone takes Bob's place.
    poll.files.remove("join.2");
    poll.trustees[1] = poll.state().new_trustee(2).unwrap();
    poll.go_on_to(Step::Deal);
    assert!(poll.state().faults().iter().map(|fault| &fault.file).eq(["deal.1", "deal.2"]));
    poll.go_on_to(Step::Close);
    poll.refuses(Slot::Confirm(2), confirmation, "signature", None);
    assert!(
        poll.state()
            .vote(&election, "Vi", "yes")
            .unwrap_err()
            .to_string()
            .contains("another election than the one")
    );
}
