"""Real SEAL makes the keys, computes and decrypts; the command encrypts, proves and verifies."""

import json
import os
import random
import struct
import subprocess
import sys

import pytest
from tenseal import sealapi as seal

from vectors import BUILT, ROOT

ENVIRONMENT = {**os.environ, "PATH": f"{BUILT}{os.pathsep}{os.environ['PATH']}"}
LEVEL = seal.SEC_LEVEL_TYPE.TC128
RESIDUES = 113


class Owner:
    def __init__(self, folder, degree, plain, bits=None, scheme=seal.SCHEME_TYPE.BFV, level=LEVEL):
        self.folder, self.degree, self.plain = folder, degree, plain
        moduli = seal.CoeffModulus.Create(degree, bits) if bits else seal.CoeffModulus.BFVDefault(degree, LEVEL)
        self.primes = [modulus.value() for modulus in moduli]
        parameters = seal.EncryptionParameters(scheme)
        parameters.set_poly_modulus_degree(degree)
        parameters.set_coeff_modulus(moduli)
        if plain:
            parameters.set_plain_modulus(plain)
        self.context = seal.SEALContext(parameters, True, level)
        self.keys, self.public_key = seal.KeyGenerator(self.context), seal.PublicKey()
        self.keys.create_public_key(self.public_key)
        self.decryptor = seal.Decryptor(self.context, self.keys.secret_key())
        folder.mkdir(exist_ok=True)
        parameters.save(str(folder / "parameters"))
        self.public_key.save(str(folder / "key"))
        self.keys.secret_key().save(str(folder / "secret"))

    def lattice(self, line, parameters="parameters", key="key"):
        words = ["tacit", "lattice", *line.split(), "--seal-parameters", parameters, "--public-key", key, "--json"]
        run = subprocess.run(words, cwd=self.folder, env=ENVIRONMENT, capture_output=True, check=False)
        return json.loads(run.stdout)

    def proven(self, message, options=""):
        (self.folder / "message").write_text(json.dumps(message))
        assert "error" not in self.lattice(f"encrypt --message message --out out --proof proof {options}")
        report = self.lattice(f"verify --in out --proof proof {options}")
        assert report["accepted"]
        return self.load("out"), report

    def load(self, name):
        ciphertext = seal.Ciphertext()
        ciphertext.load(self.context, str(self.folder / name))
        return ciphertext

    def decrypt(self, ciphertext):
        plain = seal.Plaintext()
        self.decryptor.decrypt(ciphertext, plain)
        return [plain[power] if power < plain.coeff_count() else 0 for power in range(self.degree)]


@pytest.mark.parametrize(
    ("degree", "plain", "bits", "proof_bytes"),
    [
        (1024, 257, None, None),
        (2048, 65537, None, None),
        (4096, 65537, None, 1416),
        (8192, 65537, None, 1480),
        (16384, 65537, None, 1544),
        (32768, 65537, None, 1608),
        (4096, 1024, [25, 30, 27, 20], None),
    ],
)
def test_seal_decrypts_what_was_proven(tmp_path, degree, plain, bits, proof_bytes):
    owner, ends = Owner(tmp_path, degree, plain, bits), (-(plain // 2), (plain - 1) // 2)
    draws = random.Random(degree)
    message = [*ends, *(draws.randint(*ends) for _ in range(degree - 2))]
    ciphertext, report = owner.proven(message)
    assert owner.decrypt(ciphertext) == [value % plain for value in message]
    assert owner.decryptor.invariant_noise_budget(ciphertext) >= report["noise_budget_bits"] >= 1
    assert proof_bytes in (None, report["proof_bytes"])


def test_seal_adds_and_multiplies(tmp_path):
    owner = Owner(tmp_path, 4096, 65537)
    a, b = (owner.proven(message, "--min -5 --max 9 --length 2")[0] for message in ([3, -5], [9, 2]))
    evaluator, total, product = seal.Evaluator(owner.context), seal.Ciphertext(), seal.Ciphertext()
    evaluator.add(a, b, total)
    evaluator.multiply(a, b, product)
    assert owner.decrypt(total)[:3] == [12, 65537 - 3, 0]
    assert owner.decrypt(product)[:4] == [27, 65537 - 39, 65537 - 10, 0]


def test_the_worst_noise_leaves_the_guaranteed_budget(tmp_path):
    """At the largest plaintext modulus that is allowed, and under the worst key that SEAL could make."""
    owner = Owner(tmp_path, 1024, 764)
    (prime,), degree, plain = owner.primes, owner.degree, owner.plain
    _, report = owner.proven([])
    head = (tmp_path / "out").read_bytes()[:RESIDUES]
    # With c1 = 1, c0 + s is the message and the noise. Every witness gives noise within this much.
    worst, scale = 42 * degree + 21, (prime + plain // 2) // plain
    message = [(report["min"], report["max"])[power % 2] for power in range(degree)]
    noise = [(worst, -worst)[power // 2 % 2] for power in range(degree)]
    c0 = [(scale * value + error) % prime for value, error in zip(message, noise, strict=True)]
    (tmp_path / "worst").write_bytes(head + struct.pack(f"<{2 * degree}Q", *c0, 1, *[0] * (degree - 1)))
    assert owner.decrypt(owner.load("worst")) == [value % plain for value in message]
    assert report["noise_budget_bits"] == 1


def test_a_witness_that_is_aligned_with_the_key_decrypts(tmp_path):
    owner = Owner(tmp_path, 1024, 764)
    (prime,), degree = owner.primes, owner.degree
    _, report = owner.proven([])
    head = (tmp_path / "out").read_bytes()[:RESIDUES]
    roots = (pow(base, (prime - 1) // (2 * degree), prime) for base in range(2, 99))
    root = next(root for root in roots if pow(root, degree, prime) == prime - 1)
    root = min(pow(root, odd, prime) for odd in range(1, 2 * degree, 2))
    powers = [pow(root, exponent, prime) for exponent in range(2 * degree)]
    exponents = [2 * int(f"{place:010b}"[::-1], 2) + 1 for place in range(degree)]

    def evaluate(polynomial):
        return [sum(c * powers[e * i % (2 * degree)] for i, c in enumerate(polynomial)) for e in exponents]

    def interpolate(values):
        pairs, scale = list(zip(values, exponents, strict=True)), pow(degree, -1, prime)
        sums = (sum(value * powers[-e * i % (2 * degree)] for value, e in pairs) * scale for i in range(degree))
        return [(total + prime // 2) % prime - prime // 2 for total in sums]

    def aligned(polynomial, size):
        """Makes the first coefficient of its product with `polynomial` as large as can be."""
        mirror = [polynomial[0], *(-value for value in polynomial[:0:-1])]
        return [size if value >= 0 else -size for value in mirror]

    pair, secret = owner.public_key.data().dyn_array(), owner.keys.secret_key()
    p0, p1 = ([pair.at(first + place) for place in range(degree)] for first in (0, degree))
    s = [secret.data().dyn_array().at(place) for place in range(degree)]
    e = interpolate([a + b * c for a, b, c in zip(p0, p1, s, strict=True)])
    assert max(map(abs, e)) <= 21
    u, e1 = evaluate(aligned(e, 1)), aligned(interpolate(s), 21)
    masks = [interpolate([a * b for a, b in zip(half, u, strict=True)]) for half in (p0, p1)]
    c0 = [mask + 21 + (prime + 382) // 764 * report["max"] for mask in masks[0]]
    c1 = [mask + error for mask, error in zip(masks[1], e1, strict=True)]
    (tmp_path / "worst").write_bytes(head + struct.pack(f"<{2 * degree}Q", *(value % prime for value in c0 + c1)))
    ciphertext = owner.load("worst")
    assert owner.decrypt(ciphertext) == [report["max"]] * degree
    assert owner.decryptor.invariant_noise_budget(ciphertext) >= report["noise_budget_bits"]


def test_other_files_are_named(tmp_path):
    owner = Owner(tmp_path, 4096, 65537)
    Owner(tmp_path / "ckks", 4096, 0, scheme=seal.SCHEME_TYPE.CKKS)
    Owner(tmp_path / "bgv", 4096, 65537, scheme=seal.SCHEME_TYPE(3))
    Owner(tmp_path / "large", 8192, 65537)
    Owner(tmp_path / "weak", 4096, 65537, [40, 40, 40], level=seal.SEC_LEVEL_TYPE.NONE)
    Owner(tmp_path / "noisy", 1024, 65537)
    ciphertext, _ = owner.proven([1], "--length 1")
    for parameters, key, cause in [
        ("ckks/parameters", "ckks/key", "this is for CKKS"),
        ("parameters", "ckks/key", "this is for CKKS"),
        ("bgv/parameters", "bgv/key", "this is for BGV"),
        ("parameters", "bgv/key", "this is for BGV"),
        ("parameters", "large/key", "another parameter set, of degree 8192 and 5 primes"),
        ("parameters", "secret", "secret key"),
        ("weak/parameters", "weak/key", "outside the homomorphic encryption standard's table"),
        ("noisy/parameters", "noisy/key", "could decrypt wrongly"),
    ]:
        assert cause in owner.lattice("verify --in out --proof proof --length 1", parameters, key)["error"]
    ciphertext.save(str(tmp_path / "again"))
    assert "it is compressed" in owner.lattice("verify --in again --proof proof --length 1")["error"]


def test_the_private_sum_catches_its_cheat():
    command = [sys.executable, ROOT / "examples/private_sum.py"]
    printed = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True).stdout
    assert printed == "alice: added\nbob: added\ncarol: added\nmallory: rejected\nsum: 2\n"
