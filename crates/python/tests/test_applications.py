import shutil

import pytest

import tacit

ELECTION = "17be1712220a67fb4ae385a1e4280de739d2f162536b412d954f9eb18f73248f"
BOX = "ed6c7fae06e40b01b23918f45ddd1942e0250795d3a33c686c279afd9d518ce6"


def test_lattice_ciphertexts_decrypt_only_with_their_proof():
    keys = tacit.lattice.keygen()
    sent = tacit.lattice.encrypt(keys.public_key, [b"yes", b"no"], context=b"Ann")
    tacit.lattice.verify(keys.public_key, sent.ciphertexts, sent.proof, context=b"Ann")
    assert tacit.lattice.decrypt(keys.secret_key, sent.ciphertexts, sent.proof, context=b"Ann") == [b"yes", b"no"]
    for check, key in [(tacit.lattice.verify, keys.public_key), (tacit.lattice.decrypt, keys.secret_key)]:
        with pytest.raises(tacit.Rejected):
            check(key, sent.ciphertexts[::-1], sent.proof, context=b"Ann")


def test_a_bfv_ciphertext_is_proven_to_be_in_range(samples):
    files = samples / "bfv-1.parameters", samples / "bfv-1.key"
    narrow, wide = (tacit.bfv.PublicKey(*files, min=-end, max=end, length=4) for end in (3, 7))
    honest, cheat = narrow.encrypt([[1, -3]]), wide.encrypt([[7]])
    narrow.verify([samples / "bfv-1.ciphertext"], samples / "bfv-1.proof", context=b"\x01")
    verdicts = narrow.verify_each(tacit.bfv.Claim(one.ciphertexts, one.proof) for one in (honest, cheat))
    assert [bool(verdict) for verdict in verdicts] == [True, False]
    assert not verdicts
    assert narrow.verify_each([tacit.bfv.Claim(honest.ciphertexts, honest.proof)])
    with pytest.raises(tacit.Unsatisfied):
        narrow.encrypt([[4]])


def test_a_member_signs_one_list_for_a_slot(samples, tmp_path):
    ring, slot = tacit.ring.Ring(samples / "ring-1-bls12-381.ring"), tacit.ring.Slot(7, "11" * 32)
    key_image = ring.verify(slot, b"abc", samples / "ring-1-bls12-381.signature")
    member = ring.member((2).to_bytes(32, "big"), history=tmp_path / "history")
    assert member.wins(slot)
    signature = member.sign(slot, b"list")
    verdicts = ring.verify_each(slot, [(b"list", signature), (b"other", signature)])
    assert [(bool(verdict), verdict.key_image) for verdict in verdicts] == [(True, key_image), (False, None)]
    assert not verdicts
    assert ring.verify_each(slot, [(b"list", signature)])
    with pytest.raises(tacit.TacitError, match="has signed another list"):
        member.sign(slot, b"other")


def test_a_ring_is_built_as_the_command_builds_it(tmp_path, command):
    generator = "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
    (tmp_path / "keys").write_text(generator)
    command("ring build --validators keys --out ring")
    built = tacit.ring.Ring.build(keys=[bytes.fromhex(generator)])
    assert (built.key_count, built.digest) == (1, tacit.ring.Ring(tmp_path / "ring").digest)


def test_an_audit_counts_only_the_election_that_was_announced(samples, tmp_path):
    folder = shutil.copytree(samples / "election-1", tmp_path / "public")
    audit = tacit.election.audit(folder, election=ELECTION, box=BOX)
    assert (audit.title, audit.tally, audit.spoiled, len(audit.receipts)) == ("Lunch", {"yes": 2, "no": 1}, 0, 3)
    for election, box in [(BOX, BOX), (ELECTION, ELECTION)]:
        with pytest.raises(tacit.TacitError):
            tacit.election.audit(folder, election=election, box=box)
    (folder / "mix.2").write_bytes((folder / "mix.1").read_bytes())
    with pytest.raises(tacit.TacitError):
        tacit.election.audit(folder, election=ELECTION, box=BOX)


def test_a_ballot_counts(samples, tmp_path, command):
    done = shutil.ignore_patterns("box", "mix.*", "part.*")
    folder = shutil.copytree(samples / "election-1", tmp_path / "public", ignore=done)
    (tmp_path / "ballot").write_bytes(tacit.election.vote(folder, election=ELECTION, voter="Di", message="yes").ballot)
    assert b'"ballots": 1' in command("election close public --ballot ballot --json").stdout
    with pytest.raises(tacit.TacitError):
        tacit.election.vote(folder, election=BOX, voter="Di", message="yes")
