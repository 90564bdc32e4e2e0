//! A ring, and its file: a byte for the system, one for the curve, the number of keys, their leaves,
//! what the system has hashed them into, and its key if it has one.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use tacit_algebra::group::{Curve381, Grumpkin};
use tacit_core::bytes::Writer;
use tacit_core::file::{self, Bytes};
use tacit_core::header::Kind;
use tacit_core::{Error, Result, memory};
use tacit_kernels::Kernels;
use tacit_ptau::Ptau;
use tracing::info_span;
use zeroize::Zeroizing;

use crate::groups::Hashed;
use crate::honk::tree::{self, Tree};
use crate::honk::{self, Honk};
use crate::keys::{KeyCurve, Multiplier};
use crate::membership::{Membership, Part, mismatch};
use crate::qesa::{self, Qesa};
use crate::validators::{MAX_KEYS, Validators, distinct};

/// Hashing so many leaves takes less than the rest of loading a ring.
const CHECKED_ON_LOADING: usize = 1 << 12;

/// How membership is proven. The numbers are stored, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// QESA, on a curve whose scalars are the keys' coordinates.
    Qesa = 0,
    /// Honk on the study's statement, with no setup.
    HonkIpa = 1,
    /// The study's circuit in Honk, under a KZG key.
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
    /// Set once the leaves are known to be those that the digest stands for.
    is_checked: AtomicBool,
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

    /// The ring that now has these keys.
    pub fn updated(&self, validators: &Validators) -> Result<Self> {
        if validators.curve != self.curve {
            return Err(Error::input("the keys are on another curve than the ring's"));
        }
        self.check()?;
        let old = [self.leaves(), self.hashed()];
        Self::rebuild(self.kernels, self.system, validators, old, &self.file[self.key_start..])
    }

    /// How many distinct keys `other` has that this ring lacks, and how many it lacks itself.
    pub fn changes(&self, other: &Self) -> Result<[usize; 2]> {
        let old = distinct(self.leaves(), self.curve)?;
        let new = distinct(other.leaves(), other.curve)?;
        let kept = new.intersection(&old).count();
        Ok([new.len() - kept, old.len() - kept])
    }

    fn rebuild(
        kernels: Kernels,
        system: System,
        validators: &Validators,
        old: Hashed<'_>,
        key: &[u8],
    ) -> Result<Self> {
        let curve = validators.curve;
        let count = validators.count();
        if count == 0 {
            return Err(Error::input("the ring is empty: there is no key of an active validator"));
        }
        // The leaves, and a sixteenth as much for each of four copies of what they hash to.
        let needed = count * curve.point_bytes() / 4 * 5 + key.len();
        memory::require(needed as u64, "this ring")?;
        let mut bytes = file::start(Kind::Ring);
        bytes.put(&[system as u8, curve as u8]);
        bytes.put_count(count);
        let start = bytes.len();
        bytes.reserve_exact(count * curve.point_bytes() / 8 * 9 + key.len() + 1024);
        validators.append_leaves(&mut bytes)?;
        bytes.extend(hash_leaves(kernels, system, curve, &bytes[start..], old));
        bytes.put(key);
        file::seal(&mut bytes);
        let ring = Self::read_unchecked(kernels, Bytes::Owned(bytes))?;
        ring.is_checked.store(true, Ordering::Relaxed);
        Ok(ring)
    }

    /// Reads a file. A verifier uses no leaf, so those of a large ring wait for [`Self::check`].
    pub fn read(kernels: Kernels, file: Bytes) -> Result<Self> {
        let ring = Self::read_unchecked(kernels, file)?;
        if ring.count() <= CHECKED_ON_LOADING {
            ring.check()?;
        }
        Ok(ring)
    }

    /// Fails unless the leaves are those that the digest stands for.
    pub fn check(&self) -> Result<()> {
        if self.is_checked.load(Ordering::Relaxed) {
            return Ok(());
        }
        // With the modulus added, a leaf would hash alike and no longer be found.
        let mut leaves = self.leaves().chunks(self.curve.point_bytes());
        if !leaves.all(|leaf| self.curve.is_leaf(leaf))
            || hash_leaves(self.kernels, self.system, self.curve, self.leaves(), [&[]; 2])
                != self.hashed()
        {
            return Err(mismatch());
        }
        self.is_checked.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// [`Self::check`] for a signer, who has no seconds to spare in its slot. The cache remembers the last
    /// file that passed, under the signer's key so that nobody else can vouch for one.
    pub(crate) fn check_for(&self, secret: &Multiplier) -> Result<()> {
        let is_checked = self.is_checked.load(Ordering::Relaxed);
        let Some(folder) = file::cache_folder().filter(|_| !is_checked) else {
            return self.check();
        };
        let key = Zeroizing::new(blake3::derive_key(
            "tacit ring checked 1",
            bytemuck::bytes_of(&secret.0),
        ));
        let contents = blake3::Hasher::new().update_rayon(&self.file).finalize();
        let [name, voucher] =
            [&[][..], contents.as_bytes()].map(|input| blake3::keyed_hash(&key, input));
        let path = folder.join(format!("ring-1-{}", &name.to_hex()[..16]));
        let mut stored = [0; 32];
        if file::read_from_cache(&path, &mut stored).is_none() || voucher != stored {
            self.check()?;
            file::write_to_cache(&path, voucher.as_bytes());
        }
        Ok(())
    }

    fn read_unchecked(kernels: Kernels, file: Bytes) -> Result<Self> {
        let _phase = info_span!("ring").entered();
        let mut reader = file::unseal(&file, Kind::Ring)?;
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
        Ok(Self {
            kernels,
            system,
            curve,
            file,
            leaves,
            key_start,
            membership,
            is_checked: false.into(),
        })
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

    fn hashed(&self) -> &[u8] {
        &self.file[self.leaves.end..self.key_start]
    }
}

fn hash_leaves(
    kernels: Kernels,
    system: System,
    curve: KeyCurve,
    leaves: &[u8],
    old: Hashed<'_>,
) -> Vec<u8> {
    let _phase = info_span!("hashing").entered();
    match curve {
        _ if system != System::Qesa => tree::hash_leaves(kernels, leaves, curve.point_bytes(), old),
        KeyCurve::Bls12_381 => qesa::hash_leaves::<Curve381>(kernels, leaves, old),
        KeyCurve::Bn254 => qesa::hash_leaves::<Grumpkin>(kernels, leaves, old),
    }
}
