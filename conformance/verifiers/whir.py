"""The verifier of docs/spec/whir.md. The comments give its step numbers."""

from blake3 import blake3

from .basics import Transcript, body, integers, require
from .whir_circuit import MODULUS, Circuit
from .whir_tree import Tree

KIND = 23
HALF = pow(2, -1, MODULUS)
RESERVED = 192  # The slots of a column that hold no wires
QUERIES = [114, 57, 38, 29, 23, 19]


def eq(p: list[int]) -> list[int]:
    """eq(p, i) for every index i."""
    table = [1]
    for p_j in p:
        table = [entry * factor % MODULUS for factor in (1 - p_j, p_j) for entry in table]
    return table


def inner(a: list[int], b: list[int]) -> int:
    """⟨a, b⟩, where the shorter list goes on with zeros."""
    return sum(x * y for x, y in zip(a, b, strict=False)) % MODULUS


def evaluate(column: list[int], x: int) -> int:
    value = 0
    for coefficient in reversed(column):
        value = (value * x + coefficient) % MODULUS
    return value


def ceil_log2(count: int) -> int:
    return (count - 1).bit_length()


def point(t: int, leaves: int) -> int:
    """The point that position t stands for, in a level with so many leaves."""
    rev = int(f"{t:0{ceil_log2(leaves)}b}"[::-1], 2)
    return pow(5, (MODULUS - 1) // leaves * rev, MODULUS)


def sizes(circuit: Circuit) -> tuple[int, int, int]:
    """h, K₁ and K₂."""
    h = 512
    while True:
        k1, k2 = (-(-wires // (h - RESERVED)) for wires in (circuit.first + 2, circuit.second))
        if k1 + k2 <= 20:
            return h, k1, k2
        h *= 2


def wire_weights(circuit: Circuit, r: list[int], lam: int) -> tuple[list[int], list[int]]:
    """Step 4's W, for the numbered wires and for x₁ and x₂."""
    rows, factors = eq(r), [lam, lam * lam, 1]
    w = [0] * (1 + circuit.public + circuit.first + circuit.challenges + circuit.second)
    for index, side in enumerate(circuit.sides):
        weight = rows[index // 3] * factors[index % 3] % MODULUS
        for wire, coefficient in side:
            w[wire] += weight * circuit.coefficients[coefficient]
    return w, [rows[circuit.rows] * factors[0], rows[circuit.rows + 1] * factors[1]]


class Verifier:
    def __init__(self, proof: bytes) -> None:
        self.transcript = Transcript("tacit whir 1", body(proof, KIND))
        self.sigma = 0
        self.u: list[int] = []

    def receive(self, label: str, count: int) -> list[int]:
        return self.transcript.receive_scalars(label, count, MODULUS)

    def draw(self, label: str) -> int:
        return self.transcript.draw_scalar(label, MODULUS)

    def receive_tree(self, leaves: int, columns: int, salted: bool) -> Tree:
        return Tree(self.transcript.receive("root", 32), leaves, columns, salted)

    def round(self, kappa: int, t: int, padded: bool) -> int:
        c1, c2 = self.receive("round", 2)
        x = self.draw("point")
        self.sigma = (kappa * self.sigma + c1 * (x - t) + c2 * (x * x - t)) % MODULUS
        if padded:
            self.u = [kappa * entry % MODULUS for entry in self.u] + [x - t, x * x - t]
        return x

    def spartan(self, circuit: Circuit, public: list[int], context: bytes) -> tuple[list[Tree], list[int], list[int]]:
        """Steps 1 to 7. Gives level 0's trees, the factor in F of each of their columns, and V."""
        h, k1, k2 = sizes(circuit)
        room = h - RESERVED
        # 1
        self.transcript.absorb("circuit", circuit.digest())
        self.transcript.absorb("public values", b"".join(value.to_bytes(32, "little") for value in public))
        self.transcript.absorb("context", context)
        # 2
        trees, challenges = [self.receive_tree(4 * h, k1 + 2, salted=True)], []
        if circuit.second:
            challenges = self.transcript.draw_scalars("challenges", circuit.challenges, MODULUS)
            trees.append(self.receive_tree(4 * h, k2, salted=True))
        # 3
        tau = self.transcript.draw_scalars("test point", ceil_log2(circuit.rows + 2), MODULUS)
        r = [self.round(1, tau_j, padded=True) for tau_j in tau]
        # 4
        a, b = self.receive("sides", 2)
        lam = self.draw("sides' weight")
        w, w_x = wire_weights(circuit, r, lam)
        first_at = 1 + circuit.public
        challenges_at = first_at + circuit.first
        known = inner(w, [1, *public]) + inner(w[challenges_at:], challenges)
        self.sigma = (a * b - self.sigma + lam * a + lam * lam * b - known) % MODULUS
        self.u = [-entry for entry in self.u]
        laid_out = w[first_at:challenges_at] + w_x
        laid_out += [0] * (k1 * room - len(laid_out)) + w[challenges_at + circuit.challenges :]
        # 5
        eq_alpha = eq([self.round(HALF, HALF, padded=True) for _ in range(ceil_log2(k1 + k2))])
        # 6
        beta = self.draw("pads' weight")
        v = [beta * inner(eq_alpha, laid_out[slot::room]) for slot in range(room)] + self.u
        v += [0] * (h - len(v))
        # 7
        (mu,) = self.receive("mask", 1)
        gamma = self.draw("mask's weight")
        self.sigma = (mu + gamma * beta * self.sigma) % MODULUS
        f = [gamma * entry for entry in eq_alpha[: k1 + k2]]
        return trees, [*f[:k1], gamma * beta, 1, *f[k1:]], v

    def query(self, q: int, trees: list[Tree], factors: list[int]) -> list[tuple[int, int]]:
        """Steps 9 and 10. Gives the pair (x, y) of each position."""
        # 9
        key = self.transcript.draw("work", 32)
        work = blake3(bytes(16) + self.transcript.receive("nonce", 4), key=key).digest()
        require(int.from_bytes(work[:4], "little") % 2**17 == 0, "the nonce shows too little work")
        # 10
        leaves = trees[0].leaves
        positions = sorted({t % leaves for t in integers(self.transcript.draw("positions", 4 * q), 4)})
        opened = [tree.open(self.transcript, positions) for tree in trees]
        return [
            (point(t, leaves), inner(factors, [value for tree in opened for value in tree[index]]))
            for index, t in enumerate(positions)
        ]

    def whir(self, trees: list[Tree], factors: list[int], v: list[int]) -> None:
        """Steps 8 to 13."""
        level = 0
        while len(v) > 512:
            # 8
            following = self.receive_tree(trees[0].leaves // 2, 8, salted=False)
            zeta = self.draw("sample point")
            (sample,) = self.receive("sample", 1)
            pairs = [(zeta, sample), *self.query(QUERIES[level], trees, factors)]
            # 12
            weights = self.transcript.draw_powers("points' weight", len(pairs), MODULUS)
            for (x, y), s in zip(pairs, weights, strict=True):
                self.sigma += s * y
                for slot in range(len(v)):
                    v[slot] += s
                    s = s * x % MODULUS
            # 13
            factors = eq([self.round(HALF, HALF, padded=False) for _ in range(3)])
            run = len(v) // 8
            v = [inner(factors, v[slot::run]) for slot in range(run)]
            trees, level = [following], level + 1
        # 8
        f = self.receive("last", len(v))
        pairs = self.query(QUERIES[level], trees, factors)
        # 11
        require(all(evaluate(f, x) == y for x, y in pairs), "the last polynomial does not match the leaves")
        require(inner(v, f) == self.sigma, "the last inner product is wrong")
        self.transcript.finish()


def verify(circuit: Circuit, public: list[int], context: bytes, proof: bytes) -> None:
    require(len(public) == circuit.public, "the circuit has another number of public values")
    require(all(0 <= value < MODULUS for value in public), "a public value is not a scalar")
    verifier = Verifier(proof)
    verifier.whir(*verifier.spartan(circuit, public, context))
