"""Bristol files, chains and public files, as docs/spec/wrap-relation.md reads them.

A statement is the verifier's own, so a fault in it raises ValueError and not Rejected.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass

Gate = tuple[str, list[int], int]  # Its name, its operands and the wire that it sets.


@dataclass(frozen=True)
class Circuit:
    wires: int
    inputs: list[int]  # The width of each value.
    outputs: list[int]
    gates: list[Gate]
    public_inputs: Collection[int] = ()


def bristol(text: str, public_inputs: Collection[int] = ()) -> Circuit:
    lines = [words for line in text.splitlines() if (words := line.partition("#")[0].split())]
    count, wires = map(int, lines[0])
    second = [int(word) for word in lines[1]]
    if len(lines) > 2 and lines[2][-1].isdigit():
        inputs, outputs, rest = second[1:], [int(word) for word in lines[2][1:]], lines[3:]
    else:
        inputs, outputs, rest = [w for w in second[:2] if w], [w for w in second[2:] if w], lines[2:]
    if len(rest) != count:
        raise ValueError("the number of gate lines is wrong")
    gates: list[Gate] = []
    for *words, name in rest:
        reads, sets, *numbers = map(int, words)
        if name.upper() == "MAND":
            gates += [("AND", [numbers[i], numbers[sets + i]], numbers[reads + i]) for i in range(sets)]
        else:
            gates.append((name.upper(), numbers[:reads], numbers[reads]))
    return Circuit(wires, inputs, outputs, gates, public_inputs)


def chain(statement: str) -> Circuit:
    """The circuit of `and:G` or `xor:G`."""
    kind, count = statement.split(":")
    name = {"and": "AND", "xor": "XOR"}[kind]
    return Circuit(int(count) + 5, [5], [1], [(name, [0, i], i + 5) for i in range(int(count))])


def public_bits(circuit: Circuit, file: str) -> list[int]:
    public = json.loads(file)
    inputs = public.get("inputs", [None] * len(circuit.inputs))
    if {i for i, value in enumerate(inputs) if value is not None} != set(circuit.public_inputs):
        raise ValueError("the file's public inputs are not the statement's")
    values = [pair for pair in zip(inputs, circuit.inputs, strict=True) if pair[0] is not None]
    bits = []
    for digits, width in [*values, *zip(public["outputs"], circuit.outputs, strict=True)]:
        value = int(digits, 16)
        if value >> width:
            raise ValueError("a value does not fit its width")
        bits += [value >> i & 1 for i in range(width)]
    return bits
