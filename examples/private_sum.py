"""A private sum: a server adds up votes that it cannot read, and catches a client who cheats.

Run it after `pip install tenseal`, with `tacit` on the PATH.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from tenseal import sealapi as seal

VOTES = {"alice": 1, "bob": 0, "carol": 1, "mallory": 1000}


def lattice(folder: Path, step: str, sender: str, most: int, *files: str) -> bool:
    """Whether `tacit lattice` succeeds, for one value from 0 to `most` that is bound to its sender."""
    keys = ["--seal-parameters", "parameters.seal", "--public-key", "public.seal"]
    claim = ["--min", "0", "--max", str(most), "--length", "1", "--context", sender.encode().hex()]
    command = ["tacit", "lattice", step, *keys, *claim, "--proof", f"{sender}.proof", *files]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    # Status 1 is a rejection. Any other failure says nothing of the sender.
    if run.returncode > 1:
        raise RuntimeError(run.stderr)
    return run.returncode == 0


def main(folder: Path) -> None:
    # The owner makes the keys, and publishes two files.
    parameters = seal.EncryptionParameters(seal.SCHEME_TYPE.BFV)
    parameters.set_poly_modulus_degree(4096)
    parameters.set_coeff_modulus(seal.CoeffModulus.BFVDefault(4096, seal.SEC_LEVEL_TYPE.TC128))
    parameters.set_plain_modulus(65537)
    context = seal.SEALContext(parameters, True, seal.SEC_LEVEL_TYPE.TC128)
    keys, public_key = seal.KeyGenerator(context), seal.PublicKey()
    keys.create_public_key(public_key)
    parameters.save(str(folder / "parameters.seal"))
    public_key.save(str(folder / "public.seal"))

    # Each client encrypts and proves. Mallory can prove her 1,000 only in a range of her own.
    for sender, vote in VOTES.items():
        (folder / "vote.json").write_text(json.dumps([vote]))
        lattice(folder, "encrypt", sender, max(vote, 1), "--message", "vote.json", "--out", f"{sender}.seal")

    # The server names the range. It starts from a fresh zero, so that no votes can cancel to nothing.
    total, evaluator = seal.Ciphertext(), seal.Evaluator(context)
    seal.Encryptor(context, public_key).encrypt_zero(total)
    for sender in VOTES:
        if not lattice(folder, "verify", sender, 1, "--in", f"{sender}.seal"):
            print(f"{sender}: rejected")
            continue
        ciphertext = seal.Ciphertext()
        ciphertext.load(context, str(folder / f"{sender}.seal"))
        evaluator.add_inplace(total, ciphertext)
        print(f"{sender}: added")

    # The owner learns only the sum.
    plain = seal.Plaintext()
    seal.Decryptor(context, keys.secret_key()).decrypt(total, plain)
    print(f"sum: {plain[0]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
