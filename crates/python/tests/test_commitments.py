import pytest

import tacit
from tacit.range import Claim, commit, prove, prove_balance, verify, verify_balance, verify_each


@pytest.mark.parametrize("system", ["digits", "qesa", "qesa-short", "bulletproofs"])
def test_a_range_proof_holds_only_for_its_interval(system):
    made = prove([18, commit(2**60)], min=-5, max=2**60, system=system)
    assert [opening.value for opening in made.openings] == [18, 2**60]
    verify(made.proof, [commitment.hex() for commitment in made.commitments], min=-5, max=2**60)
    with pytest.raises(tacit.Rejected):
        verify(made.proof, made.commitments, min=-4, max=2**60)


def test_a_batch_has_a_verdict_for_each_claim():
    one, other = prove([1], bits=8), prove([2], bits=8, context=b"use")
    claims = [Claim(one.proof, one.commitments), Claim(one.proof, other.commitments)]
    claims.append(Claim(other.proof, other.commitments, b"use"))
    assert [bool(verdict) for verdict in verify_each(claims, bits=8)] == [True, False, True]
    assert not verify_each(claims, bits=8)
    assert verify_each(claims[::2], bits=8)
    with pytest.raises(tacit.Unsatisfied):
        prove([256], bits=8)


def test_commitments_follow_their_openings():
    a, b = commit(70), commit(100)
    mixed = 3 * a - b * 4 + a
    assert mixed.value == -120
    assert mixed.commitment == 3 * a.commitment - b.commitment * 4 + a.commitment
    assert commit(mixed.value, mixed.blinding) == mixed
    assert commit(70) != a
    assert str(a.blinding) not in repr(a)


def test_hidden_amounts_balance():
    inputs, outputs = [commit(70), commit(50)], [commit(100), commit(17)]
    spent, made = ([coin.commitment for coin in side] for side in (inputs, outputs))
    proof = prove_balance(inputs, outputs, fee=3, context=b"tx")
    verify_balance(proof, spent, made, fee=3, context=b"tx")
    for terms in ({"fee": 2, "context": b"tx"}, {"fee": 3}):
        with pytest.raises(tacit.Rejected):
            verify_balance(proof, spent, made, **terms)
    for amounts in ([200, -83], [100, 18]):
        with pytest.raises(tacit.Unsatisfied):
            prove_balance(inputs, map(commit, amounts), fee=3)
