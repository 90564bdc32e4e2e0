"""The Merkle trees of docs/spec/whir.md, under "Trees"."""

from dataclasses import dataclass

from blake3 import blake3

from .basics import Transcript, pieces, require, scalars
from .whir_circuit import MODULUS

LEAF_KEY = blake3(derive_key_context="tacit whir leaf 1").digest()
NODE_KEY = blake3(derive_key_context="tacit whir node 1").digest()


@dataclass
class Tree:
    root: bytes
    leaves: int
    columns: int
    salted: bool

    def open(self, transcript: Transcript, positions: list[int]) -> list[list[int]]:
        """The columns' values at each of the sorted, distinct positions."""
        salt = 32 if self.salted else 0
        size = salt + 32 * self.columns
        leaves = pieces(transcript.receive("leaves", size * len(positions)), size)
        known = {t: blake3(leaf, key=LEAF_KEY).digest() for t, leaf in zip(positions, leaves, strict=True)}
        paths = b""
        for _ in range(self.leaves.bit_length() - 1):
            for m in sorted(known):
                if m ^ 1 not in known:
                    known[m ^ 1] = transcript.take(32)
                    paths += known[m ^ 1]
            known = {m // 2: blake3(known[m] + known[m + 1], key=NODE_KEY).digest() for m in known if m % 2 == 0}
        transcript.absorb("paths", paths)
        require(known[0] == self.root, "the leaves are not in the tree")
        return [scalars(leaf[salt:], MODULUS) for leaf in leaves]
