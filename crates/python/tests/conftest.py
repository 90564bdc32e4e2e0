import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def samples():
    return ROOT / "crates/tacit/tests/samples"


@pytest.fixture
def data():
    return Path(os.environ["TACIT_DATA"])


@pytest.fixture
def command(tmp_path):
    """Runs the command in the test's folder."""
    program = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/tacit"
    return lambda line: subprocess.run([program, *line.split()], cwd=tmp_path, check=True, capture_output=True)
