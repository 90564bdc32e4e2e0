"""Reads the files of docs/spec/vectors."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
COMMAND = os.environ.get("TACIT") or BUILT / "tacit"
FOLDER = ROOT / "docs/spec/vectors"
SAMPLES = ROOT / "crates/tacit/tests/samples"

Vector = dict[str, Any]


def read(protocol: str) -> list[Vector]:
    vectors: list[Vector] = json.loads((FOLDER / f"{protocol}.json").read_text())
    return vectors


def lay_out(vector: Vector, folder: Path) -> None:
    """Writes the files that the vector's command names."""
    for name, recipe in vector["files"].items():
        if "sample" not in recipe:
            contents = bytearray.fromhex(recipe["hex"]) if "hex" in recipe else bytearray(recipe["text"].encode())
        elif (SAMPLES / recipe["sample"]).is_dir():
            shutil.copytree(SAMPLES / recipe["sample"], folder / name)
            continue
        else:
            contents = bytearray((SAMPLES / recipe["sample"]).read_bytes())
        length = recipe.get("length", len(contents))
        contents = contents[:length].ljust(length, b"\0")
        for offset, digits in recipe.get("patch", []):
            contents[offset : offset + len(digits) // 2] = bytes.fromhex(digits)
        (folder / name).write_bytes(contents)


def option(vector: Vector, flag: str) -> str | None:
    """The value of a flag in the vector's command."""
    words: list[str] = vector["command"].split()
    return words[words.index(flag) + 1] if flag in words else None
