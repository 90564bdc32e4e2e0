"""The command gives each vector of the specifications its verdict."""

import subprocess

import pytest

import vectors

# crates/tacit/tests/library/vectors.rs checks these.
WITHOUT_A_COMMAND = ("balance", "quadratic")
CASES = [
    pytest.param(vector, id=f"{file.stem}: {vector['name']}")
    for file in sorted(vectors.FOLDER.glob("*.json"))
    if file.stem not in WITHOUT_A_COMMAND
    for vector in vectors.read(file.stem)
]


@pytest.mark.parametrize("vector", CASES)
def test_the_verdict_is_the_one_that_is_listed(vector, tmp_path):
    vectors.lay_out(vector, tmp_path)
    run = subprocess.run([vectors.COMMAND, *vector["command"].split()], cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == (0 if vector["accept"] else 1), run.stderr
