"""A verifier that follows docs/spec/whir.md gives each vector its verdict."""

import json
import subprocess
from contextlib import nullcontext

import pytest

import vectors
from verifiers.basics import Rejected, Transcript
from verifiers.whir import verify
from verifiers.whir_circuit import read_r1cs, read_rows


@pytest.fixture(scope="module")
def sha256(tmp_path_factory):
    """The page defines this circuit as what the command exports."""
    file = tmp_path_factory.mktemp("whir") / "sha256.r1cs"
    subprocess.run([vectors.COMMAND, "export", "sha256:3", "--no-context", "--r1cs", file], check=True)
    return read_r1cs(file.read_bytes())


@pytest.mark.parametrize("vector", vectors.read("whir"), ids=lambda vector: vector["name"])
def test_the_verdict_is_the_one_that_is_listed(vector, tmp_path, request):
    vectors.lay_out(vector, tmp_path)
    name = vectors.option(vector, "verify")
    values = json.loads((tmp_path / "public").read_text())
    if name == "sha256:3":
        circuit = request.getfixturevalue("sha256")
        public = [int(values["digest"][:32], 16), int(values["digest"][32:], 16)]
    else:
        circuit = read_r1cs((tmp_path / name).read_bytes())
        public = [int(value) for value in values]
    context = bytes.fromhex(vectors.option(vector, "--context") or "")
    with nullcontext() if vector["accept"] else pytest.raises(Rejected):
        verify(circuit, public, context, (tmp_path / "proof").read_bytes())


def test_a_proof_with_two_trees_is_accepted():
    circuit = read_rows((vectors.SAMPLES / "whir-1-memory.rows").read_bytes())
    public = [int(value) for value in json.loads((vectors.SAMPLES / "whir-1-memory.json").read_text())]
    verify(circuit, public, b"\x01", (vectors.SAMPLES / "whir-1-memory.proof").read_bytes())


def test_the_transcript_gives_the_example_of_the_basics():
    transcript = Transcript("example")
    transcript.absorb("a", b"hi")
    assert transcript.draw("b", 16).hex() == "20cdb22bc03ea2ef88ecb52fae71c2be"
