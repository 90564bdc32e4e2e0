"""A verifier written from docs/spec/wrap.md alone checks clients' proofs, for each kind of relation."""

import hashlib
import json
import subprocess

import pytest

import vectors
from verifiers import wrap
from verifiers.basics import Rejected
from verifiers.whir_circuit import read_r1cs
from verifiers.wrap_circuit import bristol, chain, public_bits
from verifiers.wrap_hashes import relation_of_hash
from verifiers.wrap_relation import relation_of_rows

VECTORS = vectors.read("wrap")


def verify(vector, folder):
    vectors.lay_out(vector, folder)
    statement = vector["command"].split()[1]
    if statement in vector["files"]:
        listed = vectors.option(vector, "--public-inputs")
        circuit = bristol((folder / statement).read_text(), [int(i) for i in listed.split(",")] if listed else [])
    else:
        circuit = chain(statement)
    bits = public_bits(circuit, (folder / vectors.option(vector, "--public")).read_text())
    context = bytes.fromhex(vectors.option(vector, "--context") or "")
    proof = (folder / vectors.option(vector, "--proof")).read_bytes()
    wrap.verify(wrap.cheapest_relation(circuit), bits, context, proof)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_verdict_is_the_one_that_is_listed(vector, tmp_path):
    if "key" in vector["files"]:
        pytest.skip("a relayer's proof needs the page on Groth16")
    if vector["accept"]:
        verify(vector, tmp_path)
    else:
        with pytest.raises(Rejected):
            verify(vector, tmp_path)


def test_the_false_witness_passes_every_check_but_the_last(tmp_path):
    [vector] = [each for each in VECTORS if each["files"]["proof"].get("sample") == "vectors/wrap-1-adder-false.proof"]
    with pytest.raises(Rejected, match="the relation's check"):
        verify(vector, tmp_path)


def run(command, folder):
    subprocess.run([vectors.COMMAND, *command.split()], cwd=folder, capture_output=True, check=True)


def prove(name, message, folder):
    """A fresh proof with its digest, since a hash's proof is too large to keep as a sample."""
    (folder / "secret").write_bytes(message)
    run(f"prove {name} --system wrap --secret secret --proof proof --public public", folder)
    return (folder / "proof").read_bytes(), json.loads((folder / "public").read_text())["digest"]


def test_a_proof_of_rows_holds_only_for_its_public_value(tmp_path):
    proof, digest = prove("poseidon", b"abc", tmp_path)
    run("export poseidon:3 --no-context --r1cs rows.r1cs", tmp_path)
    relation = relation_of_rows(read_r1cs((tmp_path / "rows.r1cs").read_bytes()))
    wrap.verify(relation, [int(digest, 16)], b"", proof)
    with pytest.raises(Rejected):
        wrap.verify(relation, [int(digest, 16) ^ 1], b"", proof)


def test_a_proof_of_sha256_is_accepted(tmp_path):
    proof, _ = prove("sha256", b"abc", tmp_path)
    digest = int(hashlib.sha256(b"abc").hexdigest(), 16)
    wrap.verify(relation_of_hash("sha256", 3), [digest >> i & 1 for i in range(256)], b"", proof)


@pytest.mark.parametrize(("name", "length"), [("sha256", 55), ("blake2s", 64), ("keccak256", 64)])
def test_a_hash_has_the_identifier_that_the_page_lists(name, length):
    relation = relation_of_hash(name, length)
    rows, m, _ = wrap.layout_of(relation)
    page = (vectors.ROOT / "docs/spec/wrap-relation.md").read_text(encoding="utf-8")
    assert f"| {m} | {rows:,} | `{relation.identifier(m):064x}` |" in page
