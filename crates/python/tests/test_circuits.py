import hashlib
import json
import pickle
import re
from pathlib import Path

import pytest

import tacit

SQUARE = {"root": 5, "offset": -3, "digits": [7, 8, 9]}


def test_a_proof_holds_only_for_its_digest_and_context():
    made = tacit.prove("sha256:9", b"my secret", context=b"order 7")
    tacit.verify("sha256:9", made.proof, made.public, context=b"order 7")
    assert made.values["digest"] == hashlib.sha256(b"my secret").hexdigest()
    for public, context in [(made.values, None), (made.values, b"order 8"), ({"digest": "0" * 64}, b"order 7")]:
        with pytest.raises(tacit.Rejected):
            tacit.verify("sha256:9", made.proof, public, context=context)


def test_files_pass_to_and_from_the_command(tmp_path, command):
    secret, proof, public = (tmp_path / name for name in ("secret", "proof", "public"))
    secret.write_bytes(b"abc")
    made = tacit.prove("keccak256", secret, profile="small", context=b"\x07")
    proof.write_bytes(made.proof)
    public.write_text(made.public)
    command("verify keccak256 --proof proof --public public --context 07")
    command("prove keccak256 --secret secret --proof proof --public public --system whir")
    tacit.verify("keccak256", proof, public)
    with pytest.raises(tacit.Rejected):
        tacit.verify("keccak256", proof, public, system="vole")


@pytest.mark.parametrize("system", tacit.SYSTEMS, ids=lambda system: system.name)
def test_every_system_proves(system, samples):
    statement, secret = ("and:9", [7]) if system.name == "vole" else (samples / "noir-square.json", SQUARE)
    if system.proves_without_key:
        prover, verifier = tacit.Prover(statement, system=system.name), tacit.Verifier(statement)
    else:
        keys = tacit.setup(statement, system=system.name)
        prover, verifier = tacit.Prover(keys.proving_key), tacit.Verifier(keys.verifying_key)
    made = prover.prove(secret, context=b"use")
    assert prover.system == system.name
    verifier.verify(made.proof, made.values, context=b"use")
    with pytest.raises(tacit.Rejected):
        verifier.verify(made.proof, made.values)


def test_a_clients_proof_is_wrapped():
    made, keys = tacit.prove("and:9", [7], system="wrap"), tacit.setup("and:9", system="wrap")
    wrapped = tacit.Prover(keys.proving_key).wrap(made.proof, made.public)
    tacit.verify(keys.verifying_key, wrapped.proof, made.public)
    with pytest.raises(tacit.Rejected, match=r"Prover\.wrap"):
        tacit.verify(keys.verifying_key, made.proof, made.public)


def test_a_noir_program_takes_a_dict(data):
    folder = data / "noir/basics"
    items = [{"price": 1999, "count": 3}, {"price": 2**32 - 1, "count": 255}, {"price": 0, "count": 1}]
    order = {"buyer": "alice", "adjustment": -1234, "rush": True, "items": items}
    salt = (0x2C76CDF86A02E5DAF04EBD44346CB7BEAAA924C73903B685D8CAA5953BD743DC, -1)
    inputs = {"order": order, "limit": 2 * 10**12, "salt": salt, "shop": "acme", "unused": 7}
    prover = tacit.Prover(str(folder / "program.json"))
    for secret in (inputs, folder / "Prover.toml"):
        assert prover.prove(secret).values == [int(value) for value in json.loads((folder / "public.json").read_text())]
    assert prover.public_names[0] == "limit"
    with pytest.raises(tacit.Unsatisfied, match="over the limit"):
        prover.prove({**inputs, "limit": 1})
    for change, cause in [({"limit": 0.5}, r"^secret\.limit: expected an integer"), ({"more": 1}, "^secret: .*more")]:
        with pytest.raises(tacit.InputError, match=cause):
            prover.prove({**inputs, **change})


def test_a_circom_program_takes_a_dict(data):
    folder = data / "circom/programs/checks"
    for subject, basis in [("circuit.r1cs", "circuit.r1cs"), ("circuit.zkey", "verification_key.json")]:
        made = tacit.prove(folder / subject, {"a": 1000003, "b": 97}, program=folder / "circuit.wasm")
        assert made.values == [10309, 30, 97]
        tacit.verify(folder / basis, made.proof_json or made.proof, [10309, 30, 97])
    with pytest.raises(tacit.InputError, match="`program`"):
        tacit.prove(folder / "circuit.r1cs", {"a": 1000003, "b": 97})
    with pytest.raises(tacit.Unsatisfied):
        tacit.prove(folder / "circuit.r1cs", {"a": 13, "b": 97}, program=folder / "circuit.wasm")


def test_one_bad_job_or_claim_spoils_no_other():
    keys = tacit.setup("poseidon:3")
    jobs = [b"abc", b"long", Path("missing"), 7, tacit.Job(b"xyz", b"use")]
    first, *bad, bound = tacit.Prover(keys.proving_key).prove_each(jobs)
    assert [type(error) for error in bad] == [tacit.InputError] * 3
    claims = [first, bound, tacit.Claim(bound.proof, bound.public, b"use"), tacit.Claim(b"junk", first.public)]
    verdicts = tacit.Verifier(keys.verifying_key).verify_each(claims)
    assert [bool(verdict) for verdict in verdicts] == [True, False, True, False]
    assert isinstance(verdicts[1].error, tacit.Rejected)
    mistyped = [bad[0], tacit.Claim(first.proof, [1.5]), tacit.Claim(first.proof, {"digest": b"raw"}), first]
    errors = [type(verdict.error) for verdict in tacit.Verifier(keys.verifying_key).verify_each(mistyped)]
    assert errors == [tacit.InputError] * 3 + [type(None)]


def test_a_batch_is_true_only_if_it_has_claims_and_all_are_accepted():
    verifier, good = tacit.Verifier("and:9"), tacit.prove("and:9", [7])
    bad = tacit.Claim(good.proof, good.public, b"use")
    batches = [verifier.verify_each(claims) for claims in ([good, good], [good, bad], [bad], [])]
    assert [bool(verdicts) for verdicts in batches] == [True, False, False, False]
    assert all(isinstance(verdicts, list) for verdicts in batches)
    assert not pickle.loads(pickle.dumps(batches[1]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tacit.prove("sha256", "text"), "^secret: expected bytes or a pathlib.Path, not str"),
        (lambda: tacit.prove("sha256", Path("missing")), "^secret: cannot read missing"),
        (lambda: tacit.prove("sha256:4", b"abc"), "4"),
        (lambda: tacit.prove("sha256", b"abc", context="07"), "^context: expected bytes"),
        (lambda: tacit.prove("sha256", b"abc", context=b""), "empty"),
        (lambda: tacit.prove("sha256", b"abc", system="plonk"), "^system: "),
        (lambda: tacit.prove("sha256:3", b"abc", system="groth16"), "`tacit.setup`"),
        (lambda: tacit.prove(b"\x00junk", b"abc"), "^subject"),
        (lambda: tacit.Prover("sha256").prove_each(b"abc"), "^jobs: expected a list"),
        (lambda: tacit.lattice.decrypt("c0de", [], b""), "^secret_key: expected bytes or a pathlib.Path, not str$"),
        (lambda: tacit.range.prove([1], bits=8, min=0), "either bits"),
        (lambda: tacit.range.prove({1: 300}, bits=8), "^values: expected a list, not dict"),
        (lambda: tacit.prove("and:9", {1: 2, "1": 3}), "^secret: two keys"),
        (lambda: tacit.prove("and:9", [7], budget=0), "^budget: "),
        (lambda: tacit.prove("and:9", [7], public_inputs=0), "^public_inputs: expected a list"),
        (lambda: tacit.verify("and:9", b"", "", public_inputs=0), "^public_inputs: expected a list"),
    ],
)
def test_an_error_names_the_argument_and_no_flag(call, cause):
    with pytest.raises(tacit.InputError, match=cause) as caught:
        call()
    assert not re.search(r"--[a-z]", str(caught.value))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_strangers_string_is_never_a_path(samples):
    proof, public = samples / "vole-1-sha256.proof", samples / "vole-1-sha256.json"
    tacit.verify("sha256", proof, public, context=b"\x01")
    with pytest.raises(tacit.TacitError):
        tacit.verify("sha256", proof, str(public), context=b"\x01")
