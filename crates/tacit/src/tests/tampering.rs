//! No system accepts a proof that was changed, cut or extended, or that is for a neighbouring claim.

use rayon::prelude::*;
use tacit::{ErrorKind, Result};

const CONTEXT: &[u8] = b"\x01";

pub type Verifier<'a> = &'a (dyn Fn(&[u8]) -> Result<()> + Sync);

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn check(name: &str, stride: usize, verify: Verifier<'_>, neighbours: &[Verifier<'_>]) {
    check_proof(name, &sample(name), stride, verify, neighbours);
}

/// Changes every `stride`th byte of `proof`. Each bit of a byte has its turn, whatever the length of the
/// proof's elements.
pub fn check_proof(
    name: &str,
    proof: &[u8],
    stride: usize,
    verify: Verifier<'_>,
    neighbours: &[Verifier<'_>],
) {
    verify(proof).unwrap();
    let rejects = |verify: Verifier<'_>, bytes: &[u8], what: String| {
        assert_eq!(
            verify(bytes).map_err(|error| error.kind()),
            Err(ErrorKind::Rejected),
            "{name}: {what}"
        );
    };
    (0..proof.len()).into_par_iter().filter(|place| *place < 16 || place % stride == 0).for_each(
        |place| {
            let mut changed = proof.to_vec();
            changed[place] ^= 1 << ((place + place / 32) % 8);
            rejects(verify, &changed, format!("byte {place} changed"));
            if place < 16 || place % 29 == 0 {
                rejects(verify, &proof[..place], format!("cut to {place} bytes"));
            }
        },
    );
    for count in [1, 16, 32, 33, 48, 64] {
        rejects(verify, &proof[..proof.len() - count], format!("{count} bytes short"));
        rejects(verify, &[proof, &vec![0; count]].concat(), format!("{count} zeros more"));
        rejects(
            verify,
            &[proof, &proof[proof.len() - count..]].concat(),
            format!("{count} bytes twice"),
        );
    }
    for (index, &neighbour) in neighbours.iter().enumerate() {
        rejects(neighbour, proof, format!("neighbour {index}"));
    }
}

#[test]
fn ranges_and_equations() {
    use tacit::range::{self, Commitment, Interval};
    let commitments = Commitment::read_all(&sample("range-1-commitments.json")).unwrap();
    let swapped = [commitments[1], commitments[0], commitments[2]];
    let [interval, lower, higher] =
        [(-5, 1000), (-6, 1000), (-5, 1001)].map(|(from, to)| Interval::new(from, to).unwrap());
    let range = |commitments, interval, context| {
        move |proof: &[u8]| {
            range::verify(interval, commitments, proof, &range::Options::new().context(context))
        }
    };
    for system in ["digits", "qesa", "qesa-short", "bulletproofs"] {
        check(
            &format!("range-1-{system}.proof"),
            1,
            &range(&commitments[..], &interval, CONTEXT),
            &[
                &range(&swapped, &interval, CONTEXT),
                &range(&commitments[..2], &interval, CONTEXT),
                &range(&commitments, &lower, CONTEXT),
                &range(&commitments, &higher, CONTEXT),
                &range(&commitments, &interval, b"\x02"),
            ],
        );
    }

    let equations = |commitments, interval, context| {
        move |proof: &[u8]| {
            let mut equations = tacit::quadratic::Equations::new();
            let [x, y, product] = [(); 3].map(|()| equations.committed());
            equations.require_in(&x, interval);
            equations.require_products(&[(&x, &y)], &product);
            equations.verify(commitments, proof, &tacit::quadratic::Options::new().context(context))
        }
    };
    check(
        "quadratic-1.proof",
        1,
        &equations(&commitments[..], &interval, CONTEXT),
        &[
            &equations(&swapped, &interval, CONTEXT),
            &equations(&commitments, &higher, CONTEXT),
            &equations(&commitments, &interval, b"\x02"),
        ],
    );
}

#[test]
fn a_shuffle() {
    use tacit::shuffle::{Ciphertexts, Options, PublicKey, SecretKey};
    let [input, output] = ["shuffle-1-input.list", "shuffle-1-output.list"]
        .map(|name| Ciphertexts::from_bytes(sample(name)).unwrap());
    let key = PublicKey::from_bytes(&sample("shuffle-1-public.key")).unwrap();
    let remixed = key.mix(&output, &Options::new()).unwrap().0;
    let mix = |key: &PublicKey, input, output, context| {
        let (key, options) = (key.clone(), Options::new().context(context));
        move |proof: &[u8]| key.verify(input, output, proof, &options)
    };
    check(
        "shuffle-1.proof",
        1,
        &mix(&key, &input, &output, CONTEXT),
        &[
            &mix(&key, &output, &input, CONTEXT),
            &mix(&key, &input, &remixed, CONTEXT),
            &mix(&key, &remixed, &output, CONTEXT),
            &mix(&key, &input, &output, b"\x02"),
        ],
    );
    let stranger = SecretKey::generate().unwrap().public_key();
    assert!(mix(&stranger, &input, &output, CONTEXT)(&sample("shuffle-1.proof")).is_err());
}

#[test]
fn lattice_ciphertexts() {
    use tacit::lattice::{self, Ciphertext, PublicKey};
    let key = &PublicKey::from_bytes(&sample("lattice-1-public.key")).unwrap();
    let other = key.encrypt(&[b"abc"], &lattice::Options::new().insecure_parameters()).unwrap().0;
    for method in ["fast-ristretto", "fast-secp256k1", "paper-ristretto", "paper-secp256k1"] {
        let stored =
            [Ciphertext::from_bytes(&sample(&format!("lattice-1-{method}.ciphertext")), key)
                .unwrap()];
        let of = |ciphertexts, context| {
            move |proof: &[u8]| {
                key.verify(ciphertexts, proof, &lattice::Options::new().context(context))
            }
        };
        check(
            &format!("lattice-1-{method}.proof"),
            1,
            &of(&stored[..], CONTEXT),
            &[&of(&other, CONTEXT), &of(&stored, b"\x02")],
        );
    }
}

/// Honk's verifier has had all its bytes changed above.
#[test]
fn ring_signatures() {
    use tacit::ring::{Ring, Slot};
    for (name, stride) in [("bls12-381", 1), ("bn254", 1), ("honk-ipa", 31)] {
        let ring = &Ring::from_bytes(sample(&format!("ring-1-{name}.ring"))).unwrap();
        let of = |slot: Slot, list: &'static [u8]| {
            move |signature: &[u8]| ring.verify(&slot, list, signature).map(drop)
        };
        let slot = || Slot::new(7, [0x11; 32]);
        check(
            &format!("ring-1-{name}.signature"),
            stride,
            &of(slot(), b"abc"),
            &[
                &of(slot(), b"abd"),
                &of(Slot::new(8, [0x11; 32]), b"abc"),
                &of(Slot::new(7, [0x12; 32]), b"abc"),
                &of(slot().genesis([0; 32]), b"abc"),
            ],
        );
    }
}
