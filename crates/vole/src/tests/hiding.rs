use std::collections::HashSet;

use super::*;
use crate::tree::Tree;

#[test]
fn two_proofs_of_one_witness_share_no_eight_bytes() {
    for profile in Profile::ALL {
        let case = Case::hash(HashFunction::Sha256, 55, profile);
        let [first, second] = [(); 2]
            .map(|()| crate::prove(Kernels::fastest(), &case.claim(), &case.witness).unwrap());
        assert_eq!((case.verify(&first), case.verify(&second)), (Ok(()), Ok(())));
        // Past the header, only the zeros of the padding and the counter may repeat.
        let is_random = |window: &&[u8]| window.iter().filter(|&&byte| byte == 0).count() < 2;
        let seen: HashSet<_> = first[7..]
            .windows(8)
            .chain(case.witness.as_bytes().windows(8))
            .filter(is_random)
            .collect();
        assert!(!second[7..].windows(8).any(|window| seen.contains(window)));
    }
}

#[test]
fn an_opening_gives_every_leaf_but_the_hidden_ones() {
    for profile in Profile::ALL {
        let case = Case::and_chain(10, 31, profile);
        let answered = case.answer(case.correlation());
        let iv = tacit_kernels::Block::from_prefix(&answered.proof[7..23]);
        for (counter, delta) in answered.admitted().take(10) {
            let opening = Opening::at(profile, &answered.tree, counter, delta);
            let rebuilt = Tree::grow(Kernels::fastest(), profile, iv, &opening.nodes);
            let differs = |leaf: &usize| {
                [&rebuilt, &answered.tree]
                    .map(|tree| tree.node(profile.leaves() - 1 + leaf))
                    .windows(2)
                    .any(|pair| pair[0] != pair[1])
            };
            let unknown: HashSet<_> = (0..profile.leaves()).filter(differs).collect();
            assert_eq!(unknown, opening::hidden_leaves(profile, delta).collect());
            assert_eq!(unknown.len(), profile.repetition_count());
        }
    }
}

#[test]
fn the_hash_of_u_and_each_coefficient_have_their_own_mask() {
    // With nothing committed, whatever is not zero in these messages is mask.
    let case = Case::hash(HashFunction::Sha256, 0, Profile::Fast);
    let correlation = case.correlation();
    let u = correlation.u[0];
    let proof = case.answer(correlation).proof;
    assert_eq!(proof[case.hash_of_u_offset() + 18..], u.to_bytes());

    // The consistency mask shifts the hash of u bit for bit, and leaves its key alone.
    let hash_of_u = |flip: u128| {
        let mut correlation = case.correlation();
        correlation.u[1] ^= tacit_kernels::Block::new(flip);
        u128::from_le_bytes(
            case.answer(correlation).proof[case.hash_of_u_offset()..][..16].try_into().unwrap(),
        )
    };
    assert_eq!(hash_of_u(0) ^ hash_of_u(0xabcd << 99), 0xabcd << 99);

    // At degree 16, mask h reaches coefficient h + 1 and no other.
    let case = Case::hash(HashFunction::Keccak256, 1, Profile::Small);
    let (claim, blocks) = (case.claim(), case.claim().layout().witness_blocks);
    let coefficients = |mask: Option<usize>| {
        let mut consistent = case.correlation().send();
        mask.into_iter().for_each(|h| consistent.0.u[blocks + h] ^= tacit_kernels::Block::ONE);
        consistent.commit(&case.witness).answer(&claim, &case.witness).proof
            [case.opening_offset() - 15 * 16..]
            .to_vec()
    };
    for h in 0..15 {
        let mut expected = coefficients(None);
        expected[16 * h] ^= 1;
        assert_eq!(coefficients(Some(h)), expected);
    }
}
