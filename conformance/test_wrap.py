"""A verifier written from docs/spec/wrap.md alone gives each vector of a client's proof its verdict."""

import pytest

import vectors
from verifiers import wrap
from verifiers.basics import Rejected
from verifiers.wrap_circuit import bristol, chain, public_bits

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
    wrap.verify(circuit, bits, context, (folder / vectors.option(vector, "--proof")).read_bytes())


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
