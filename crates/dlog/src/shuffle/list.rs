//! Lists of ciphertexts, and their files: the header, the public key, the numbers of rows and of
//! ciphertexts in a row, and then each ciphertext (r·B, M + r·key), row by row.

use std::collections::HashSet;

use ark_ec::AffineRepr;
use ark_ff::BigInt;
use tacit_algebra::group::{Group, Ristretto, Sums};
use tacit_core::bytes::Writer;
use tacit_core::header::{self, Kind};
use tacit_core::{Error, Result, memory};
use tacit_kernels::{FixedBase, Kernels, Point, SecretBuffer, to_affine};

use super::PublicKey;
use crate::RistrettoScalar as Scalar;

/// The longest message.
pub const MAX_MESSAGE_BYTES: usize = 1 << 16;

/// The ciphertexts in the row of the longest.
pub(super) const MAX_WIDTH: usize = MAX_MESSAGE_BYTES.div_ceil(PIECE_BYTES);

pub(super) const PIECE_BYTES: usize = 30;

/// The most ciphertexts in a list.
pub const MAX_CIPHERTEXTS: usize = 1 << 22;
const FIRST_POINT: usize = header::BYTES + 32 + 8;

/// One or more rows of equally many ciphertexts, under one key.
#[derive(Clone)]
pub struct List {
    pub(crate) key: PublicKey,
    pub(crate) width: usize,
    /// Two for each ciphertext.
    pub(crate) points: Vec<Point<Ristretto>>,
    file: Vec<u8>,
}

impl List {
    /// Reads a file, and checks every point.
    pub fn from_bytes(kernels: Kernels, file: Vec<u8>) -> Result<Self> {
        let mut reader = tacit_core::file::open(&file, Kind::Ciphertexts)?;
        let key = PublicKey::from_encoding(reader.value("the public key")?)?;
        let rows = reader.count("the number of rows")?;
        let width = reader.count("the width")?;
        Self::check_size(rows, width)?;
        let encodings =
            reader.items::<[u8; 64]>(rows * width, &format!("{rows} rows"))?.as_flattened();
        reader.finish("the last row")?;
        let points = Ristretto::decode(kernels, encodings).map_err(|point| {
            Error::input(format!(
                "row {}, at byte {}: a point is not in the group",
                point / (2 * width) + 1,
                FIRST_POINT + 32 * point
            ))
        })?;
        Ok(Self { key, width, points, file })
    }

    /// A file whose `points` have been read already.
    pub(crate) fn decoded(
        key: PublicKey,
        width: usize,
        points: Vec<Point<Ristretto>>,
        file: Vec<u8>,
    ) -> Self {
        Self { key, width, points, file }
    }

    /// The rows of `lists` in order. They must be equally wide, since a width would mark its rows.
    pub fn join(lists: &[&Self]) -> Result<Self> {
        let first = lists.first().ok_or_else(|| Error::input("there is no list to join"))?;
        let (key, width, mut seen) = (first.key, first.width, HashSet::new());
        for (place, list) in (1..).zip(lists) {
            let fault = |cause: &str| Error::input(format!("list {place} {cause}"));
            if list.key != key {
                return Err(fault("is under another key than the first"));
            } else if list.width != width {
                return Err(fault(&format!("is {} wide, and the first {width}", list.width))
                    .with_help("encrypt every list with the same limit on a message's bytes"));
            } else if !seen.insert(list.encodings()) {
                return Err(fault("repeats an earlier one"));
            }
        }
        let rows = lists.iter().map(|list| list.rows()).sum();
        Self::check_size(rows, width)?;
        let mut points = Vec::new();
        let mut file = Self::start_file(&key, rows, width);
        for list in lists {
            points.extend_from_slice(&list.points);
            file.extend_from_slice(list.encodings());
        }
        Ok(Self { key, width, points, file })
    }

    pub(crate) fn start_file(key: &PublicKey, rows: usize, width: usize) -> Vec<u8> {
        let mut file = [&Kind::Ciphertexts.header()[..], &key.0].concat();
        [rows, width].into_iter().for_each(|count| file.put_count(count));
        file
    }

    /// The file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// The key that it is under.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.points.len() / (2 * self.width)
    }

    /// The ciphertexts in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn check_size(rows: usize, width: usize) -> Result<()> {
        if width > MAX_WIDTH {
            return Err(Error::input(format!(
                "a row has at most {MAX_WIDTH} ciphertexts, not {width}"
            )));
        }
        match rows.checked_mul(width) {
            Some(count @ 1..=MAX_CIPHERTEXTS) => memory::require(700 * count as u64, "this list"),
            _ => Err(Error::input(format!(
                "a list has from 1 to {MAX_CIPHERTEXTS} ciphertexts, not {rows} rows of {width}"
            ))),
        }
    }

    pub(crate) fn encodings(&self) -> &[u8] {
        &self.file[FIRST_POINT..]
    }

    /// B and the key.
    pub(crate) fn bases(kernels: Kernels, key: &PublicKey) -> [Point<Ristretto>; 2] {
        let bases =
            Ristretto::decode(kernels, [Ristretto::standard_encodings()[0], key.0].as_flattened());
        bases
            .ok()
            .and_then(|bases| bases.try_into().ok())
            .expect("keys are checked when they are read")
    }

    /// The list whose point i is `point(i)` plus its half of an encryption of nothing, with one of
    /// `randomness` for each ciphertext.
    pub(crate) fn rerandomised<'a>(
        kernels: Kernels,
        key: PublicKey,
        width: usize,
        randomness: &[Scalar],
        point: impl Fn(usize) -> &'a Point<Ristretto> + Sync,
    ) -> Self {
        let masks = Self::bases(kernels, &key).map(|base| {
            // The same element, as the point of prime order that a table needs.
            let base =
                to_affine::<Ristretto>(&base).expect("decoded points are reduced").clear_cofactor()
                    * <Ristretto as ark_ec::CurveConfig>::COFACTOR_INV;
            let mut masks = SecretBuffer::zeroed(randomness.len());
            FixedBase::new(kernels, base, randomness.len())
                .mul_vartime(&mut masks, bytemuck::TransparentWrapper::peel_slice(randomness));
            masks
        });
        let term = |sum: usize, term: usize| {
            (if term == 0 { point(sum) } else { &masks[sum % 2][sum / 2] }, BigInt::one())
        };
        let points = Ristretto::short_sums_vartime(kernels, 2 * randomness.len(), 2, &term);

        let mut file = Self::start_file(&key, randomness.len() / width, width);
        file.extend(Ristretto::encode(kernels, &points));
        Self { key, width, points, file }
    }
}
