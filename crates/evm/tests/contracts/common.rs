//! Keys, and calls with the verdict that each must get.

use ark_bn254::{Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, Field, PrimeField};
use tacit_circuit::r1cs::{Builder, Keep};
use tacit_evm::abi::{self, Entry, Form};
use tacit_evm::{Context, Contract, DigestForm};
use tacit_groth16::{Proof, VerifyingKey};
use tacit_kernels::Kernels;

pub struct Case {
    pub key: VerifyingKey,
    pub digest: Option<DigestForm>,
    pub claims: Vec<(Vec<Fr>, Proof)>,
    /// Whether the key's last public value is a context, and whether the claims have one.
    pub context: Option<bool>,
}

/// Each way to have a context, with each number of public values.
pub fn cases(counts: &[usize], proofs: u64) -> Vec<Case> {
    let each = |&publics: &usize| {
        [None, Some(false), Some(true)].map(|context| case_in(context, publics, proofs))
    };
    counts.iter().flat_map(each).collect()
}

/// `proofs` proofs, each with its own `publics` values below 2^128.
pub fn case(publics: usize, proofs: u64) -> Case {
    case_in(None, publics, proofs)
}

pub fn case_in(context: Option<bool>, publics: usize, proofs: u64) -> Case {
    let run = |keep, seed: u64| {
        let mut builder = Builder::<Fr>::new(keep);
        let root = builder.private(Fr::from(u64::MAX - seed));
        let square = builder.product(&root, &root);
        (0..publics as u64).for_each(|index| builder.reveal(&(square.clone() + Fr::from(index))));
        if let Some(is_given) = context {
            builder.public(if is_given { -Fr::from(seed + 2) } else { Fr::from(0) });
        }
        builder.finish().unwrap()
    };
    let values = publics + usize::from(context == Some(true));
    let key =
        tacit_groth16::setup(Kernels::fastest(), &run(Keep::Rows, 0).system, Vec::new()).unwrap();
    let claims = (0..proofs).map(|seed| run(Keep::Witness(0), seed).witness);
    Case {
        claims: claims
            .map(|witness| {
                (witness[1..=values].to_vec(), key.prove(Kernels::fastest(), &witness).unwrap())
            })
            .collect(),
        digest: [None, Some(DigestForm::Element), Some(DigestForm::Halves)]
            .get(publics)
            .copied()
            .flatten(),
        key: key.verifying_key().clone(),
        context,
    }
}

/// `calldata` with `addend` added to the word at `offset`.
fn plus(calldata: &[u8], offset: usize, addend: ark_ff::BigInt<4>) -> Vec<u8> {
    let (mut calldata, mut carry) = (calldata.to_vec(), false);
    for (byte, addend) in calldata[offset..][..32].iter_mut().rev().zip(addend.to_bytes_le()) {
        (*byte, carry) = byte.carrying_add(addend, carry);
    }
    calldata
}

impl Case {
    pub fn contract(&self) -> Contract<'_> {
        Contract::new(&self.key, self.digest, self.context.map_or(Context::None, |_| Context::Last))
            .unwrap()
    }

    pub fn source(&self) -> String {
        self.contract().solidity("*/ a test\n", &["an origin\n} @x".to_owned()])
    }

    pub fn single(&self) -> Vec<u8> {
        self.single_with(&self.claims[0].1)
    }

    fn single_with(&self, proof: &Proof) -> Vec<u8> {
        abi::single(&self.claims[0].0, self.context == Some(true), proof)
    }

    pub fn batch(&self, claims: &[(Vec<Fr>, Proof)]) -> Vec<u8> {
        let rows = Vec::from_iter(claims.iter().map(|(publics, proof)| (&publics[..], proof)));
        abi::batch(self.claims[0].0.len(), self.context == Some(true), &rows)
    }

    /// Each call with its name and what the contract must return, or none for a revert.
    pub fn calls(&self) -> Vec<(String, Vec<u8>, Option<bool>)> {
        let (publics, proof) = (self.claims[0].0.len(), self.claims[0].1);
        let (single, batch) = (self.single(), self.batch(&self.claims));
        let mut calls = Vec::new();
        let mut expect = |name: &str, calldata: Vec<u8>, verdict| {
            calls.push((name.to_owned(), calldata, verdict))
        };

        // The last row of a batch is laid out as a single call is.
        for (entry, honest) in [("single", &single), ("batch", &batch)] {
            let row = honest.len() - 32 * (8 + publics);
            expect(entry, honest.clone(), Some(true));
            expect(&format!("{entry}, cut short"), honest[..honest.len() - 1].to_vec(), None);
            expect(
                &format!("{entry}, all zeros"),
                [&honest[..row], &[0; 256], &honest[row + 256..]].concat(),
                Some(false),
            );
            for word in (0..8 + publics).filter(|&word| word < 10 || word == 7 + publics) {
                let modulus = if word < 8 { Fq::MODULUS } else { Fr::MODULUS };
                for (change, addend) in [("plus one", 1u64.into()), ("plus its modulus", modulus)] {
                    let calldata = plus(honest, row + 32 * word, addend);
                    expect(&format!("{entry}, word {word} {change}"), calldata, Some(false));
                }
            }
        }

        let outside =
            (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false)).unwrap();
        let shifted = |point: G1Affine, by: Fr| (point + G1Affine::generator() * by).into_affine();
        let wrong_c = Proof { c: shifted(proof.c, Fr::ONE), ..proof };
        expect("another C", self.single_with(&wrong_c), Some(false));
        expect(
            "B outside the subgroup",
            self.single_with(&Proof { b: outside, ..proof }),
            Some(false),
        );

        let mut cheats = self.claims.clone();
        cheats[0].1 = wrong_c;
        expect("one bad proof", self.batch(&cheats), Some(false));
        cheats[1].1.c = shifted(cheats[1].1.c, -Fr::ONE);
        expect("two bad proofs that cancel", self.batch(&cheats), Some(false));
        if publics > 0 {
            let mut cheats = self.claims.clone();
            (cheats[0].0[0], cheats[1].0[0]) = (cheats[0].0[0] + Fr::ONE, cheats[1].0[0] - Fr::ONE);
            expect(
                "the first row's value plus its modulus",
                plus(&batch, 68 + 256, Fr::MODULUS),
                Some(false),
            );
            expect("two bad values that cancel", self.batch(&cheats), Some(false));
        }
        expect("a batch of one", self.batch(&self.claims[..1]), Some(true));
        expect("an empty batch", self.batch(&[]), Some(false));
        expect("a batch of 2^255 rows", [&batch[..36], &[0x80], &batch[37..]].concat(), None);
        expect("no function", vec![1, 2, 3, 4], None);

        let has_context = self.context == Some(true);
        let (publics, context) = (
            publics - usize::from(has_context),
            &single[single.len() - 32 * usize::from(has_context)..],
        );
        if has_context {
            expect(
                "the context left out",
                abi::single(&self.claims[0].0[..publics], false, &proof),
                Some(false),
            );
        }
        if let Some(form) = self.digest {
            let values = single[260..]
                .chunks(32)
                .take(publics)
                .map(|word| &word[if form == DigestForm::Halves { 16 } else { 0 }..]);
            let selector = Entry { form: Form::Digest, publics, has_context }.selector();
            let typed = Vec::from_iter(
                [&selector, &single[4..260]].into_iter().chain(values).chain([context]),
            )
            .concat();
            if has_context {
                expect("digest, another context", plus(&typed, 292, 1u64.into()), Some(false));
                expect(
                    "digest, context plus its modulus",
                    plus(&typed, 292, Fr::MODULUS),
                    Some(false),
                );
            }
            for byte in [260, 275, 276, 291] {
                expect(
                    &format!("digest, byte {byte}"),
                    [&typed[..byte], &[typed[byte] ^ 0x80], &typed[byte + 1..]].concat(),
                    Some(false),
                );
            }
            if form == DigestForm::Element {
                expect("a digest that wraps around", plus(&typed, 260, Fr::MODULUS), Some(false));
            }
            expect("digest, cut short", typed[..typed.len() - 1].to_vec(), None);
            expect("digest", typed, Some(true));
        }
        calls
    }
}
