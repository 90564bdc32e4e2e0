//! Which cases the manual shows.

use super::Job;

const ROWS: (&str, &str) = ("Rows", "constraints");
const PROVE: (&str, &str) = ("Prove", "prove_ms");
const VERIFY: (&str, &str) = ("Verify", "verify_ms");
const TIME: (&str, &str) = ("Time", "run_ms");
const PROOF: (&str, &str) = ("Proof", "proof_bytes");
const KEY: (&str, &str) = ("Proving key", "proving_key_bytes");
const MEMORY: (&str, &str) = ("Memory", "peak_rss_bytes");

pub const JOBS: &[Job] = &[
    Job {
        heading: "One statement in every system",
        text: "The statement is SHA-256 of 55 bytes. Without a key, proving and verifying include building the circuit.",
        cases: &[
            ("`vole`, `fast`", "systems", "vole fast"),
            ("`vole`, `small`", "systems", "vole small"),
            ("`whir`", "systems", "whir"),
            ("`groth16`", "systems", "groth16"),
            ("`honk-kzg`", "systems", "honk-kzg"),
            ("`honk-ipa`", "systems", "honk-ipa"),
            ("`qesa`", "systems", "qesa"),
        ],
        columns: &[PROVE, VERIFY, PROOF, KEY, MEMORY],
        suites: &["systems"],
        plots: &["Proving time against proof size"],
    },
    Job {
        heading: "VOLE-in-the-head",
        text: "The study used an Apple M1. FAEST is a signature of the same construction, from the crate faest 0.3, and proves only AES.",
        cases: &[
            ("SHA-256", "vole", "sha256:55, fast"),
            ("SHA-256, whole command", "vole", "sha256:55, whole command"),
            ("SHA-256, in the study", "vole", "sha256:55 (paper, other hardware)"),
            ("Keccak-f", "vole", "keccak-f, fast"),
            ("Keccak-f, in the study", "vole", "keccak-f (paper, other hardware)"),
            ("FAEST-128f", "vole", "FAEST-128f (faest crate)"),
        ],
        columns: &[PROVE, VERIFY, PROOF],
        suites: &["vole"],
        plots: &[],
    },
    Job {
        heading: "A relayer",
        text: "A client proves, and a relayer wraps that proof in Groth16. Gas is from the embedded EVM. The study used an Apple M1, and its gas is for no public values.",
        cases: &[
            ("SHA-256, client", "wrap", "sha256:55, client"),
            ("SHA-256, relayer", "wrap", "sha256:55, relayer"),
            ("1,000 AND gates, relayer", "wrap", "and:1000, relayer"),
            ("1,000 AND gates, in the study", "wrap", "and:1000, relayer (paper, other hardware)"),
        ],
        columns: &[PROVE, PROOF, ("Gas", "gas"), MEMORY],
        suites: &["wrap", "relay"],
        plots: &[],
    },
    Job {
        heading: "Hashes in Groth16",
        text: "Each proof is of a preimage of 2,048 bytes. The study used ZoKrates on six cores, and took over 600 s for SHA-256, 60 s for SHA3-256 and 20 s for BLAKE2s.",
        cases: &[
            ("`sha256`", "hashes", "sha256:2048"),
            ("`sha3-256`", "hashes", "sha3-256:2048"),
            ("`blake2s`", "hashes", "blake2s:2048"),
            ("`poseidon`", "hashes", "poseidon:2048"),
            ("`mimc`", "hashes", "mimc:2048"),
        ],
        columns: &[ROWS, PROVE, KEY, MEMORY],
        suites: &["hashes"],
        plots: &["Proving time by input size"],
    },
    Job {
        heading: "Groth16",
        text: "The peers are gnark 0.14, ark-groth16 0.6 and snarkjs 0.7.6. Tacit's proving includes the witness, a check of every row and verifying the proof.\n\
               The keys of gnark and arkworks are in memory beforehand. The lines for circom are whole commands, from the same key and witness of circomlib's SHA-256.",
        cases: &[
            ("2^16 squarings", "groth16", "chain of 2^16"),
            ("2^16 squarings, gnark", "groth16", "chain of 2^16 (gnark)"),
            ("2^16 squarings, arkworks", "groth16", "chain of 2^16 (ark-groth16)"),
            ("circom", "groth16", "circom key, whole command"),
            ("circom, snarkjs", "groth16", "circom key, whole command (snarkjs)"),
        ],
        columns: &[ROWS, PROVE, VERIFY],
        suites: &["groth16"],
        plots: &[],
    },
    Job {
        heading: "A ceremony",
        text: "These are single runs of whole commands, for 2^18 rows. Tacit's times include building the rows, and checking the powers and the input.",
        cases: &[
            ("Contribute", "ceremony", "2^18, contribute"),
            ("Contribute, snarkjs", "ceremony", "2^18, contribute (snarkjs)"),
            ("Verify", "ceremony", "2^18, verify"),
            ("Verify, snarkjs", "ceremony", "2^18, verify (snarkjs)"),
        ],
        columns: &[TIME, MEMORY],
        suites: &["ceremony"],
        plots: &[],
    },
    Job {
        heading: "Programs",
        text: "Every time is a whole command. The passport is a Noir program that checks an ECDSA signature, and the membership circuit is in circom.\n\
               ProveKit 1.0.3 and snarkjs start from the inputs, as Tacit does. Barretenberg 5.0.0 starts from nargo's witness, under a local reference string, and its proofs are not verified.",
        cases: &[
            ("Passport, `whir`", "programs", "passport, whir"),
            ("Passport, `honk-kzg`", "programs", "passport, honk-kzg"),
            ("Passport, Barretenberg", "programs", "passport (Barretenberg)"),
            ("SHA-256 in Noir, `whir`", "programs", "sha256, whir"),
            ("SHA-256 in Noir, ProveKit", "programs", "sha256 (ProveKit)"),
            ("Membership, `groth16`", "programs", "membership, groth16"),
            ("Membership, snarkjs", "programs", "membership (snarkjs)"),
        ],
        columns: &[PROVE, VERIFY, PROOF, MEMORY],
        suites: &["programs", "whir"],
        plots: &[],
    },
    Job {
        heading: "Ranges",
        text: "Each value has 64 bits. The peers are the crates bulletproofs 5.0 and tari_bulletproofs_plus 0.5.",
        cases: &[
            ("1 value", "range", "64 bits × 1, digits"),
            ("1 value, Bulletproofs", "range", "64 bits × 1 (bulletproofs crate)"),
            ("1 value, Bulletproofs+", "range", "64 bits × 1 (tari_bulletproofs_plus crate)"),
            ("32 values", "range", "64 bits × 32, digits"),
            ("32 values, Bulletproofs", "range", "64 bits × 32 (bulletproofs crate)"),
            ("32 values, Bulletproofs+", "range", "64 bits × 32 (tari_bulletproofs_plus crate)"),
        ],
        columns: &[PROVE, VERIFY, PROOF],
        suites: &["range"],
        plots: &[],
    },
    Job {
        heading: "Shuffles",
        text: "The study used one core of a Core i7-6600U.",
        cases: &[
            ("1,000 ciphertexts", "shuffle", "1,000 ciphertexts"),
            (
                "1,000 ciphertexts, in the study",
                "shuffle",
                "1,000 ciphertexts (paper, other hardware)",
            ),
            ("100,000 ciphertexts", "shuffle", "100,000 ciphertexts"),
            (
                "100,000 ciphertexts, in the study",
                "shuffle",
                "100,000 ciphertexts (paper, other hardware)",
            ),
        ],
        columns: &[PROVE, VERIFY, PROOF],
        suites: &["shuffle"],
        plots: &[],
    },
    Job {
        heading: "An election",
        text: "These are single runs of whole commands, with an empty cache, for 3 of 5 trustees and a million votes of 30 bytes. Each checks all earlier steps.",
        cases: &[
            ("The last mix", "election", "1,000,000 ballots, mix 3"),
            ("The last decryption", "election", "1,000,000 ballots, decrypt 3"),
            ("The audit", "election", "1,000,000 ballots, audit"),
        ],
        columns: &[TIME, MEMORY],
        suites: &["election"],
        plots: &[],
    },
    Job {
        heading: "Ciphertexts",
        text: "Proving includes encrypting. The Ring-LWE study ran its protocol interactively on a Core i7 at 2.6 GHz. BFV has SEAL's default primes and a full message.\n\
               Greco's published figures are for encryption under the secret key, on a 12-core M2 and after a trusted setup.",
        cases: &[
            ("Ring-LWE, `fast`", "lattice", "fast, ristretto"),
            ("Ring-LWE, `paper`", "lattice", "paper, ristretto"),
            ("Ring-LWE, in the study", "lattice", "Curve25519, 1 thread (paper, other hardware)"),
            ("BFV of degree 8,192", "bfv", "degree 8,192, all threads"),
            ("BFV of degree 8,192, Greco", "bfv", "Greco, degree 8,192 (paper, other hardware)"),
        ],
        columns: &[PROVE, VERIFY, PROOF],
        suites: &["lattice", "bfv"],
        plots: &[],
    },
    Job {
        heading: "Anonymous validators",
        text: "The ring has 2^20 keys. The study used an eight-core Xeon at 2.2 GHz and no zero knowledge. We add its time for the witness to its time for the proof, since ours includes both.",
        cases: &[
            ("BLS12-381, `qesa`", "ring", "qesa, bls12-381, 2^20, one"),
            ("BLS12-381, `honk-kzg`", "honk", "honk-kzg, bls12-381, 2^20, one"),
            (
                "BLS12-381, the study's ProveKit",
                "honk",
                "Noir with Provekit, bls12-381 (paper, other hardware)",
            ),
            ("BN254, `honk-kzg`", "honk", "honk-kzg, bn254, 2^20, one"),
            (
                "BN254, the study's UltraHonk",
                "honk",
                "UltraHonk with KZG, bn254 (paper, other hardware)",
            ),
        ],
        columns: &[("Sign", "prove_ms"), VERIFY, ("Signature", "proof_bytes")],
        suites: &["ring", "honk"],
        plots: &[],
    },
    Job {
        heading: "Arithmetic",
        text: "The curve is BN254, and the peer is gnark-crypto 0.22. Times include converting from and to the form that files hold.",
        cases: &[
            ("MSM of 2^20 points", "kernels", "G1 MSM, 2^20"),
            ("MSM of 2^20 points, gnark-crypto", "kernels", "G1 MSM, 2^20 (gnark-crypto)"),
            ("NTT of 2^20 values", "kernels", "NTT, 2^20"),
            ("NTT of 2^20 values, gnark-crypto", "kernels", "NTT, 2^20 (gnark-crypto)"),
        ],
        columns: &[TIME],
        suites: &["kernels", "processors"],
        plots: &[],
    },
    Job {
        heading: "Browser",
        text: "Times are whole calls from a page in Chromium, with the files in memory. Downloads are the code alone, under gzip. Memory is the tab's whole process in its first proof.\n\
               Each proof reads its key or program anew, and snarkjs is given its witness. bb.js 5.0.0 is not timed, since it takes only the reference string that it downloads.",
        cases: &[
            ("SHA-256, `vole`", "browser", "sha256:55, vole fast"),
            ("circomlib's SHA-256, `groth16`", "browser", "circomlib's SHA-256, groth16"),
            ("circomlib's SHA-256, snarkjs", "browser", "circomlib's SHA-256 (snarkjs)"),
            ("Passport, `whir`", "browser", "passport, whir"),
        ],
        columns: &[PROVE, VERIFY, ("Download", "download_bytes"), MEMORY],
        suites: &["browser"],
        plots: &[],
    },
    Job {
        heading: "Python",
        text: "The statement is SHA-256 of 55 bytes, in `vole`. Each side keeps its prover and its verifier, and goes from the secret's bytes to the proof's and back.",
        cases: &[
            ("From Python", "python", "sha256:55, vole, from Python"),
            ("From Rust", "python", "sha256:55, vole, from Rust"),
        ],
        columns: &[PROVE, VERIFY],
        suites: &["python"],
        plots: &[],
    },
];
