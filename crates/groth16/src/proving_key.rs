//! A proving key, and our file for it. The file's large parts are used where they lie.

use std::borrow::Cow;
use std::ops::Range;

use ark_bn254::{Fr, G1Affine};
use bytemuck::Pod;
use tacit_circuit::r1cs::{ConstraintSystem, Rows, Scopes, Term, check_limits};
use tacit_core::bytes::{Reader, Writer};
use tacit_core::file::{self, Bytes};
use tacit_core::header::Kind;
use tacit_core::{Error, Result};
use tacit_kernels::{Domain, KernelField, Point, from_affine};

use crate::points::{self, G1, G2};
use crate::{VerifyingKey, qap_rows};

/// Rows and points start on a cache line.
const ALIGNMENT: usize = 64;
/// From this version of the file on, a domain may be 3 or 9 times a power of two.
const FIRST_WITH_THIRDS: u8 = 2;

/// Who knew a key's secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One run of our setup.
    OneParty = 0,
    /// A ceremony, whose `.zkey` was imported for a statement.
    Imported = 1,
    /// A `.zkey` itself. It has no C matrix.
    Zkey = 2,
}

/// Everything that a prover needs.
pub struct ProvingKey {
    pub(crate) file: Bytes,
    pub(crate) head: Head,
    pub(crate) rows: StoredRows,
    /// Where the five lists of points lie in the file.
    pub(crate) queries: [Range<usize>; 5],
}

/// The small parts of a key.
#[derive(Clone)]
pub(crate) struct Head {
    pub description: Vec<u8>,
    pub origin: Origin,
    pub verifying_key: VerifyingKey,
    pub beta_g1: G1Affine,
    pub delta_g1: G1Affine,
    pub wires: usize,
    pub scopes: Scopes,
}

pub(crate) enum StoredRows {
    InFile { ends: Range<usize>, terms: Range<usize>, coefficients: Vec<Fr> },
    Decoded(Rows<'static, Fr>),
}

/// The key's lists of points. They are not checked on loading.
pub(crate) struct Queries<'a> {
    /// A point for each wire.
    pub a: &'a [Point<G1>],
    pub b_g1: &'a [Point<G1>],
    pub b_g2: &'a [Point<G2>],
    /// A point for each private wire.
    pub private: &'a [Point<G1>],
    /// A point for each point of the domain.
    pub quotient: &'a [Point<G1>],
}

/// The bytes of each of the five lists.
pub(crate) fn query_bytes(wires: usize, publics: usize, domain: usize) -> [usize; 5] {
    [wires, wires, 2 * wires, wires - publics - 1, domain]
        .map(|g1_points| g1_points.saturating_mul(size_of::<Point<G1>>()))
}

impl ProvingKey {
    /// Reads our file. It checks the length, the checksum, every index, and the points of the
    /// verifying key; [`Self::check_fully`] checks the others.
    pub fn read(bytes: Bytes) -> Result<Self> {
        let (version, mut reader) = bytes.unseal(Kind::Groth16ProvingKey)?;
        let description = reader.list("the statement")?;
        let origin = match reader.count("the origin")? {
            0 => Origin::OneParty,
            1 => Origin::Imported,
            other => return Err(reader.error(format!("origin {other} is unknown"))),
        };
        let verifying_key = VerifyingKey::read(&mut reader)?;
        let beta_g1 = points::read(&mut reader, "β in G1")?;
        let delta_g1 = points::read_blinding_base(&mut reader)?;
        let scopes = Scopes::read(&mut reader)?;
        let coefficients =
            reader.list("the coefficients")?.iter().map(Fr::from_raw).collect::<Option<_>>();
        let coefficients =
            coefficients.ok_or_else(|| reader.error("a coefficient is not below the modulus"))?;
        let [wires, rows, terms, domain] =
            reader.value::<[u32; 4]>("the counts")?.map(|count| count as usize);
        check_counts(
            &reader,
            wires,
            verifying_key.publics(),
            rows,
            domain,
            version >= FIRST_WITH_THIRDS,
        )?;

        reader.align(ALIGNMENT)?;
        let ends = reader.range(rows, 12, "the rows")?;
        let terms = reader.range(terms, size_of::<Term>(), "the rows")?;
        reader.align(ALIGNMENT)?;
        let queries = query_bytes(wires, verifying_key.publics(), domain)
            .map(|bytes| reader.range(bytes, 1, "the points"));
        let [a, b_g1, b_g2, private, quotient] = queries;
        let queries = [a?, b_g1?, b_g2?, private?, quotient?];
        reader.finish("the points")?;

        let head = Head { description, origin, verifying_key, beta_g1, delta_g1, wires, scopes };
        let key = Self {
            file: bytes,
            head,
            rows: StoredRows::InFile { ends, terms, coefficients },
            queries,
        };
        if !key.system().rows.is_well_formed(wires) {
            return Err(Error::input(
                "the key is corrupt: a row reads a wire or coefficient that does not exist",
            ));
        }
        Ok(key)
    }

    /// Makes our file, with `fill` writing the five lists of points in place.
    pub(crate) fn assemble(
        head: &Head,
        rows: &Rows<'_, Fr>,
        domain: usize,
        fill: impl FnOnce([&mut [u8]; 5]),
    ) -> Result<Self> {
        let mut start = file::start(Kind::Groth16ProvingKey);
        start.put_list(&head.description);
        start.put_count(head.origin as usize);
        head.verifying_key.write(&mut start);
        start.put(&[from_affine(&head.beta_g1), from_affine(&head.delta_g1)]);
        head.scopes.write(&mut start);
        start.put_list(&Vec::from_iter(rows.coefficients.iter().map(Fr::to_raw)));
        [head.wires, rows.len(), rows.terms.len(), domain]
            .into_iter()
            .for_each(|count| start.put_count(count));
        start.resize(start.len().next_multiple_of(ALIGNMENT), 0);

        let parts: [&[u8]; 3] =
            [&start, bytemuck::cast_slice(&rows.ends), bytemuck::cast_slice(&rows.terms)];
        let points_start =
            parts.iter().map(|part| part.len()).sum::<usize>().next_multiple_of(ALIGNMENT);
        let lengths = query_bytes(head.wires, head.verifying_key.publics(), domain);
        let mut bytes = vec![0; points_start + lengths.iter().sum::<usize>()];
        let (mut front, mut back) = bytes.split_at_mut(points_start);
        for part in parts {
            front
                .split_off_mut(..part.len())
                .expect("the file was sized for it")
                .copy_from_slice(part);
        }
        fill(
            lengths.map(|length| back.split_off_mut(..length).expect("the file was sized for it")),
        );
        file::seal(&mut bytes);
        Self::read(Bytes::Owned(bytes))
    }

    /// The file that the key is, ours or a `.zkey`.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// The same, for keeps.
    pub fn into_bytes(self) -> Bytes {
        self.file
    }

    /// What the key's maker recorded about its statement. It is empty for a `.zkey`.
    pub fn description(&self) -> &[u8] {
        &self.head.description
    }

    /// Who knew the key's secrets.
    pub fn origin(&self) -> Origin {
        self.head.origin
    }

    /// The verifier's part.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.head.verifying_key
    }

    /// The rows. For a `.zkey`, each C is empty.
    pub fn system(&self) -> ConstraintSystem<'_, Fr> {
        let rows = match &self.rows {
            StoredRows::Decoded(rows) => rows.view(),
            StoredRows::InFile { ends, terms, coefficients } => Rows {
                ends: self.aligned(ends),
                terms: self.aligned(terms),
                coefficients: Cow::Borrowed(coefficients),
            },
        };
        ConstraintSystem {
            rows,
            wires: self.head.wires,
            publics: self.verifying_key().publics(),
            scopes: Cow::Borrowed(&self.head.scopes),
        }
    }

    pub(crate) fn queries(&self) -> Queries<'_> {
        let [a, b_g1, b_g2, private, quotient] =
            self.queries.clone().map(|range| &self.file[range]);
        let g1 = bytemuck::cast_slice;
        Queries {
            a: g1(a),
            b_g1: g1(b_g1),
            b_g2: bytemuck::cast_slice(b_g2),
            private: g1(private),
            quotient: g1(quotient),
        }
    }

    /// Lets the system take back the pages of the rows.
    pub(crate) fn release_rows(&self) {
        if let StoredRows::InFile { ends, terms, .. } = &self.rows {
            self.file.release(&self.file[ends.start..terms.end]);
        }
    }

    /// A part of the file in place, or a copy if an allocator has misaligned it.
    fn aligned<T: Pod>(&self, range: &Range<usize>) -> Cow<'_, [T]> {
        let bytes = &self.file[range.clone()];
        bytemuck::try_cast_slice(bytes).map_or_else(
            |_| bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect(),
            Cow::Borrowed,
        )
    }
}

pub(crate) fn check_counts(
    reader: &Reader<'_>,
    wires: usize,
    publics: usize,
    rows: usize,
    domain: usize,
    may_have_thirds: bool,
) -> Result<()> {
    check_limits(rows, wires)?;
    if publics >= wires
        || !(may_have_thirds || domain.is_power_of_two())
        || domain < qap_rows(rows, publics)
        || Domain::<Fr>::half_step(domain).is_none()
    {
        return Err(reader.error(format!(
            "{wires} wires, {publics} public values and {rows} rows do not fit a domain of {domain}"
        )));
    }
    Ok(())
}
