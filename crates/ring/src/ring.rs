//! A ring, and its file: a byte for the system, one for the curve, the number of keys, their leaves,
//! what the system has hashed them into, and its key if it has one.

use std::ops::Range;

use tacit_algebra::group::{Curve381, Grumpkin};
use tacit_core::bytes::Writer;
use tacit_core::file::{self, Bytes};
use tacit_core::header::Kind;
use tacit_core::{Error, Result};
use tacit_honk::Ptau;
use tacit_kernels::Kernels;
use tracing::info_span;

use crate::groups::Hashed;
use crate::honk::tree::{self, Tree};
use crate::honk::{self, Honk};
use crate::keys::KeyCurve;
use crate::membership::{Membership, Part};
use crate::qesa::{self, Qesa};
use crate::validators::{MAX_KEYS, Validators};

/// How membership is proven. The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// QESA, on a curve whose scalars are the keys' coordinates.
    Qesa = 0,
    /// Honk on the study's statement, with no setup.
    HonkIpa = 1,
    /// The same under a KZG key.
    HonkKzg = 2,
}

/// The keys that may sign, ready for signing and verifying.
pub struct Ring {
    pub(crate) kernels: Kernels,
    /// Its proof system.
    pub system: System,
    /// The curve of its keys.
    pub curve: KeyCurve,
    file: Bytes,
    leaves: Range<usize>,
    key_start: usize,
    pub(crate) membership: Box<dyn Membership>,
}

impl Ring {
    /// The ring of these keys. A KZG key comes from `ceremony`, or else from a new secret.
    pub fn build(
        kernels: Kernels,
        system: System,
        validators: &Validators,
        ceremony: Option<&Ptau>,
    ) -> Result<Self> {
        let key = match system {
            System::HonkKzg => honk::new_key(kernels, validators.curve, ceremony)?,
            _ if ceremony.is_some() => return Err(Error::input("only honk-kzg takes a ceremony")),
            _ => Vec::new(),
        };
        Self::rebuild(kernels, system, validators, [&[]; 2], &key)
    }

    /// The ring that now has these keys. Only what changed is hashed again.
    pub fn updated(&self, validators: &Validators) -> Result<Self> {
        if validators.curve != self.curve {
            return Err(Error::input("the keys are on another curve than the ring's"));
        }
        Self::rebuild(
            self.kernels,
            self.system,
            validators,
            [self.leaves(), &self.file[self.leaves.end..]],
            &self.file[self.key_start..],
        )
    }

    fn rebuild(
        kernels: Kernels,
        system: System,
        validators: &Validators,
        old: Hashed<'_>,
        key: &[u8],
    ) -> Result<Self> {
        if validators.count() == 0 {
            return Err(Error::input("the ring is empty: there is no key of an active validator"));
        }
        let mut bytes = file::start(Kind::Ring);
        bytes.put(&[system as u8, validators.curve as u8]);
        bytes.put_count(validators.count());
        let hashed = info_span!("hashing").in_scope(|| match validators.curve {
            curve if system != System::Qesa => {
                tree::hash_leaves(kernels, &validators.leaves, curve.point_bytes(), old)
            }
            KeyCurve::Bls12_381 => qesa::hash_leaves::<Curve381>(kernels, &validators.leaves, old),
            KeyCurve::Bn254 => qesa::hash_leaves::<Grumpkin>(kernels, &validators.leaves, old),
        });
        bytes.reserve_exact(validators.leaves.len() + hashed.len() + key.len());
        bytes.put(&validators.leaves);
        bytes.put(&hashed);
        bytes.put(key);
        file::seal(&mut bytes);
        Self::read(kernels, Bytes::Owned(bytes))
    }

    /// Reads a file.
    pub fn read(kernels: Kernels, file: Bytes) -> Result<Self> {
        let (_phase, mut reader) = (info_span!("ring").entered(), file::unseal(&file, Kind::Ring)?);
        let unknown =
            reader.error("the ring's system or curve is unknown to this version of Tacit");
        let [system, curve] = reader.value::<[u8; 2]>("the system and curve")?;
        let system = [System::Qesa, System::HonkIpa, System::HonkKzg]
            .into_iter()
            .find(|&known| known as u8 == system);
        let (system, curve) = system
            .zip(
                [KeyCurve::Bls12_381, KeyCurve::Bn254]
                    .into_iter()
                    .find(|&known| known as u8 == curve),
            )
            .ok_or(unknown)?;
        let count = reader.count("the number of keys")?;
        if !(1..=MAX_KEYS).contains(&count) {
            return Err(reader.error(format!("a ring has from 1 to {MAX_KEYS} keys, not {count}")));
        }
        let leaves = reader.range(count, curve.point_bytes(), "the leaves")?;
        let mut key_start = file.len();
        let membership: Box<dyn Membership> = match curve {
            _ if system != System::Qesa => {
                let tree = Tree::read(count, &mut reader)?;
                key_start = reader.offset();
                Box::new(Honk::new(
                    kernels,
                    curve,
                    count,
                    tree,
                    (system == System::HonkKzg).then_some(&mut reader),
                )?)
            }
            KeyCurve::Bls12_381 => Box::new(Qesa::<Curve381>::read(kernels, count, &mut reader)?),
            KeyCurve::Bn254 => Box::new(Qesa::<Grumpkin>::read(kernels, count, &mut reader)?),
        };
        reader.finish("the ring")?;
        Ok(Self { kernels, system, curve, file, leaves, key_start, membership })
    }

    /// The file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// The number of keys.
    pub fn count(&self) -> usize {
        self.leaves.len() / self.curve.point_bytes()
    }

    /// What signatures are bound to.
    pub fn digest(&self) -> [u8; 32] {
        self.membership.digest()
    }

    /// The size of the statement, gadget by gadget.
    pub fn parts(&self) -> Vec<Part> {
        self.membership.parts()
    }

    /// Makes the tables that speed up verifying.
    pub fn prepare(&self) {
        self.membership.prepare();
    }

    /// Whether it has a key that says that one party made it.
    pub fn is_from_one_party(&self) -> bool {
        self.membership.is_from_one_party()
    }

    pub(crate) fn leaves(&self) -> &[u8] {
        &self.file[self.leaves.clone()]
    }
}
