"""The relations of Boolean circuits and of circuits of rows, from docs/spec/wrap-relation.md."""

from collections.abc import Iterable
from typing import NamedTuple

from blake3 import blake3

from .poseidon2 import BN254_SCALARS as p
from .whir_circuit import Circuit as Rows
from .wrap_circuit import Circuit

COMMIT, PUBLIC, SUM, MUL_ADD, XOR = range(5)
Terms = list[tuple[int, int]]  # Pairs of a coefficient and a node.


class Step(NamedTuple):
    encoding: tuple[int, int, int, int]
    terms: Terms


class Bit(NamedTuple):
    node: int
    flag: int

    def __invert__(self) -> "Bit":
        return Bit(self.node, self.flag ^ 1)


FALSE, TRUE = Bit(0, 0), Bit(0, 1)


def encode(numbers: Iterable[int], size: int) -> bytes:
    return b"".join(number.to_bytes(size, "little") for number in numbers)


class Relation:
    """Steps and nodes. The public values are bits, or else elements."""

    def __init__(self, on_bits: bool = True) -> None:
        self.on_bits = on_bits
        self.steps: list[Step] = []
        self.checks: list[int] = []
        self.degrees = [0, 0]

    def step(self, degree: int, kind: int, x: int = 0, y: int = 0, z: int = 0, terms: Terms | None = None) -> int:
        self.steps.append(Step((kind, x, y, z), terms or []))
        self.degrees.append(degree)
        return len(self.degrees) - 1

    def commit(self) -> int:
        return self.step(1, COMMIT)

    def public(self) -> int:
        return self.step(0, PUBLIC)

    def sum(self, terms: Terms) -> int:
        return self.step(max((self.degrees[x] for _, x in terms), default=0), SUM, len(terms), terms=terms)

    def mul_add(self, x: int, y: int, z: int) -> int:
        return self.step(max(self.degrees[x] + self.degrees[y], self.degrees[z]), MUL_ADD, x, y, z)

    def xor(self, x: int, y: int) -> int:
        return self.step(self.degrees[x] + self.degrees[y], XOR, x, y)

    def sizes(self) -> tuple[int, int, int, int, int]:
        """ℓ, C, D, M and N."""
        count = [step.encoding[0] for step in self.steps].count
        D = max([2, *(self.degrees[x] for x in self.checks)])
        return count(COMMIT), len(self.checks), D, count(MUL_ADD) + count(XOR), count(PUBLIC) if self.on_bits else 0

    def public_elements(self) -> int:
        """The number of public values that are elements."""
        return 0 if self.on_bits else sum(step.encoding[0] == PUBLIC for step in self.steps)

    def identifier(self, m: int) -> int:
        table = {1: 0, p - 1: 1}
        terms = [(x, table.setdefault(c % p, len(table))) for step in self.steps for c, x in step.terms]
        ell, _, D, _, N = self.sizes()
        parts = [
            b"".join(encode(step.encoding, 4) for step in self.steps),
            b"".join(encode(term, 4) for term in terms),
            encode((c * 2**256 % p for c in table), 32),
            encode(self.checks, 4),
            encode([N, self.public_elements(), ell, D, m, 254], 8),
        ]
        summary = b"".join(encode([len(part)], 8) + blake3(part).digest() for part in parts)
        return int.from_bytes(blake3(summary, derive_key_context="tacit wrap relation 1").digest(31), "little")

    def evaluate(self, committed: list[int], public: list[int]) -> list[int]:
        """The value of each check."""
        sources = {COMMIT: iter(committed), PUBLIC: iter(public)}
        v = [0, 1]
        for (kind, x, y, z), terms in self.steps:
            if kind == SUM:
                v.append(sum(c * v[node] for c, node in terms) % p)
            elif kind == MUL_ADD:
                v.append((v[x] * v[y] + v[z]) % p)
            elif kind == XOR:
                v.append((v[x] + v[y] - 2 * v[x] * v[y]) % p)
            else:
                v.append(next(sources[kind]))
        return [v[x] for x in self.checks]


class Operations:
    """The operations on bits, which append to a relation."""

    def __init__(self, relation: Relation, L: int) -> None:
        self.relation, self.L = relation, L
        self.stand_in: dict[int, int] = {}

    def current(self, bit: Bit) -> Bit:
        return Bit(self.stand_in.get(bit.node, bit.node), bit.flag)

    def commit_below(self, bound: int) -> int:
        r = self.relation
        x = y = r.commit()
        for root in range(1, bound):
            y = r.mul_add(y, r.sum([(1, x), (-root, 1)]), 0)
        r.checks.append(y)
        return x

    def secret_bit(self) -> Bit:
        return Bit(self.commit_below(2), 0)

    def public_bit(self) -> Bit:
        return Bit(self.relation.public(), 0)

    def linear(self, *pairs: tuple[int, Bit]) -> int:
        terms = [(-weight if bit.flag else weight, self.current(bit).node) for weight, bit in pairs if bit.node]
        if constant := sum(weight for weight, bit in pairs if bit.flag):
            terms.append((constant, 1))
        return terms[0][1] if len(terms) == 1 and terms[0][0] == 1 else self.relation.sum(terms)

    def fit(self, a: Bit, b: Bit) -> tuple[Bit, Bit]:
        r = self.relation
        while True:
            a, b = self.current(a), self.current(b)
            if r.degrees[a.node] + r.degrees[b.node] <= self.L:
                return a, b
            x = a.node if r.degrees[a.node] >= r.degrees[b.node] else b.node
            self.stand_in[x] = s = r.commit()
            r.checks.append(r.sum([(1, x), (-1, s)]))

    def xor(self, a: Bit, b: Bit) -> Bit:
        if not a.node or not b.node:
            return Bit(a.node or b.node, a.flag ^ b.flag)
        a, b = self.fit(a, b)
        return Bit(self.relation.xor(a.node, b.node), a.flag ^ b.flag)

    def choose(self, c: Bit, a: Bit, b: Bit) -> Bit:
        if not c.node:
            return a if c == TRUE else b
        if not a.node and not b.node:
            return a if a == b else Bit(c.node, c.flag ^ b.flag)
        c, a = self.fit(c, a)
        c, b = self.fit(c, b)
        x = self.linear((1, c))
        y = self.linear((1, a), (-1, b))
        z = 0 if b == FALSE else self.linear((1, b))
        return Bit(self.relation.mul_add(x, y, z), 0)

    def and_(self, a: Bit, b: Bit) -> Bit:
        return self.choose(a, b, FALSE) if b.node else self.choose(b, a, FALSE)

    def output(self, a: Bit) -> None:
        r = self.relation
        x = self.linear((1, a))
        y = r.public()
        r.checks.append(r.sum([(1, x), (-1, y)]))

    def gate(self, name: str, operands: list[Bit]) -> Bit:
        match name, operands:
            case "XOR", [a, b]:
                return self.xor(a, b)
            case "AND", [a, b]:
                return self.and_(a, b)
            case "XNOR", [a, b]:
                return ~self.xor(a, b)
            case "NAND", [a, b]:
                return ~self.and_(a, b)
            case "NOR", [a, b]:
                return self.and_(~a, ~b)
            case "OR", [a, b]:
                return ~self.and_(~a, ~b)
            case "INV" | "NOT", [a]:
                return ~a
            case "EQW", [a]:
                return a
        raise ValueError(f"there is no gate {name} with {len(operands)} operands")


def relation_of(circuit: Circuit, L: int) -> Relation:
    ops = Operations(Relation(), L)
    # Step 1
    wires: dict[int, Bit] = {}
    for index, width in enumerate(circuit.inputs):
        for _ in range(width):
            wires[len(wires)] = ops.public_bit() if index in circuit.public_inputs else ops.secret_bit()
    # Step 2
    for name, operands, o in circuit.gates:
        wires[o] = Bit(0, operands[0]) if name == "EQ" else ops.gate(name, [wires[a] for a in operands])
    # Step 3
    for o in range(circuit.wires - sum(circuit.outputs), circuit.wires):
        ops.output(wires[o])
    return ops.relation


def relation_of_rows(circuit: Rows) -> Relation:
    r = Relation(on_bits=False)
    nodes = [1, *(r.public() for _ in range(circuit.public)), *(r.commit() for _ in range(circuit.first))]

    def side(index: int, sign: int) -> int:
        merged: dict[int, int] = {}
        for wire, place in circuit.sides[index]:
            merged[wire] = (merged.get(wire, 0) + sign * circuit.coefficients[place]) % p
        return r.sum([(c, nodes[wire]) for wire, c in sorted(merged.items()) if c])

    for row in range(circuit.rows):
        r.checks.append(r.mul_add(side(3 * row, 1), side(3 * row + 1, 1), side(3 * row + 2, -1)))
    return r
