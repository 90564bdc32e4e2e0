"""The verifiers written from election.md and shuffle.md give each vector its verdict."""

from contextlib import nullcontext

import pytest

import vectors
from verifiers import shuffle
from verifiers.basics import Rejected
from verifiers.election import Audit, Complaint
from verifiers.election_tally import message


def cases(protocol):
    return pytest.mark.parametrize("vector", vectors.read(protocol), ids=lambda vector: vector["name"])


def verdict(vector):
    return nullcontext() if vector["accept"] else pytest.raises(Rejected)


def digits(vector, flag):
    value = vectors.option(vector, flag)
    return None if value is None else bytes.fromhex(value)


def read_folder(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@cases("shuffle")
def test_a_mix_has_the_listed_verdict(vector, tmp_path):
    vectors.lay_out(vector, tmp_path)
    files = read_folder(tmp_path)
    context = digits(vector, "--context") or b""
    with verdict(vector):
        shuffle.verify(files["key"][-32:], files["input"], files["output"], context, files["proof"])


@cases("election")
def test_an_election_has_the_listed_verdict(vector, tmp_path):
    vectors.lay_out(vector, tmp_path)
    name = vectors.option(vector, "--ballot")
    ballot = None if name is None else (tmp_path / name).read_bytes()
    with verdict(vector):
        Audit(read_folder(tmp_path / "folder")).expect(digits(vector, "--election"), digits(vector, "--box"), ballot)


def test_the_stored_election_has_the_values_on_the_page():
    audit = Audit(read_folder(vectors.SAMPLES / "election-1"))
    assert audit.tally == {"yes": 2, "no": 1}
    assert audit.roster.hex() == "db10026e7f3c585345101af36a259c98f3c95bbcd411c60d7d74f861d8a2fded"
    assert bytes(audit.Y).hex() == "4ed0b5f492d5cf174158bba8d6ba895a08a03e4296f22bc0e15ccd2c7fc20b72"


def test_the_stored_complaint_shows_that_its_author_lied():
    folder = read_folder(vectors.SAMPLES / "election-1")
    del folder["confirm.2"]
    with pytest.raises(Complaint) as raised:
        Audit(folder)
    assert raised.value.liar == 2


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(b"", 0), (b"", 0)], ""),
        ([(b"a", 0x61), (b"", 0x20)], "a"),
        ([(b"a" * 29 + b"\xc3", 30), (b"\xa9", 1)], "a" * 29 + "é"),
        ([(b"a" * 30, 31), (b"", 0)], None),
        ([(b"ab", 1), (b"", 0)], None),
        ([(b"a", 1), (b"b", 1)], None),
        ([(b"a" * 30, 30), (b"a" * 11, 11)], None),
        ([(b"\xff", 1), (b"", 0)], None),
        ([("\u2028".encode(), 3), (b"", 0)], None),
    ],
)
def test_a_vote_is_read_or_spoiled(points, expected):
    assert message([b"\2" + data.ljust(30, b"\0") + bytes([last]) for data, last in points], 40) == expected
