"""The file header and the transcript of docs/spec/basics.md."""

from blake3 import blake3

MAGIC = bytes.fromhex("89544354")


class Rejected(Exception):
    """A proof is false or malformed."""


def require(holds: bool, cause: str) -> None:
    if not holds:
        raise Rejected(cause)


def header(kind: int, version: int = 1) -> bytes:
    return MAGIC + bytes([kind, version])


def body(file: bytes, kind: int, version: int = 1) -> bytes:
    """What follows the header of a file that is not sealed."""
    require(file[:6] == header(kind, version), "the header is wrong")
    return file[6:]


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def integers(data: bytes, size: int) -> list[int]:
    return [int.from_bytes(piece, "little") for piece in pieces(data, size)]


def scalars(data: bytes, modulus: int) -> list[int]:
    """Decodes scalars of 32 little-endian bytes, which every group but `curve381` has."""
    values = integers(data, 32)
    require(all(value < modulus for value in values), "a scalar is not below the modulus")
    return values


class Transcript:
    """A protocol's transcript, which also reads `messages`: a proof without its header."""

    def __init__(self, name: str, messages: bytes = b"") -> None:
        self._hasher = blake3(derive_key_context=name)
        self._messages = messages
        self._offset = 0

    def _event(self, kind: int, label: str, data: bytes) -> None:
        self._hasher.update(bytes([kind, len(label)]) + label.encode("ascii") + len(data).to_bytes(8, "little"))
        self._hasher.update(data if len(data) < 1024 else blake3(data).digest())

    def absorb(self, label: str, data: bytes) -> None:
        self._event(0, label, data)

    def absorb_number(self, label: str, number: int) -> None:
        self.absorb(label, number.to_bytes(8, "little"))

    def standard_start(self, group: str, context: bytes) -> None:
        self.absorb("group", group.encode("ascii"))
        self.absorb("generators", b"tacit generators 1")
        self.absorb("context", context)

    def take(self, length: int) -> bytes:
        """The proof's next bytes, which the caller must absorb."""
        start, self._offset = self._offset, self._offset + length
        require(self._offset <= len(self._messages), "the proof is too short")
        return self._messages[start : self._offset]

    def receive(self, label: str, length: int) -> bytes:
        data = self.take(length)
        self.absorb(label, data)
        return data

    def receive_scalars(self, label: str, count: int, modulus: int) -> list[int]:
        return scalars(self.receive(label, 32 * count), modulus)

    def finish(self) -> None:
        require(self._offset >= len(self._messages), "the proof is too long")

    def draw(self, label: str, length: int) -> bytes:
        self._event(1, label, b"")
        return self._hasher.digest(length)

    def draw_scalars(self, label: str, count: int, modulus: int, size: int = 64) -> list[int]:
        """`size` is 16 for short scalars, and 96 on `curve381`."""
        return [value % modulus or 1 for value in integers(self.draw(label, count * size), size)]

    def draw_scalar(self, label: str, modulus: int, size: int = 64) -> int:
        return self.draw_scalars(label, 1, modulus, size)[0]

    def draw_powers(self, label: str, count: int, modulus: int, size: int = 64) -> list[int]:
        x = self.draw_scalar(label, modulus, size)
        return [pow(x, exponent, modulus) for exponent in range(1, count + 1)]
