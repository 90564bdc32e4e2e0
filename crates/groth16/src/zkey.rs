//! snarkjs's `.zkey`: reading one, and giving it the rows of its statement.

use ark_bn254::{Fq, Fr};
use ark_ff::{Field, PrimeField};
use tacit_circuit::r1cs::circom::{Coefficients, Container, expect_modulus};
use tacit_circuit::r1cs::{ConstraintSystem, RowWriter, Rows, Scopes, Term};
use tacit_core::bytes::Reader;
use tacit_core::file::Bytes;
use tacit_core::transcript::Transcript;
use tacit_core::{Error, Result, memory, random};

use crate::proving_key::{Head, StoredRows, check_counts, query_bytes};
use crate::{Origin, ProvingKey, VerifyingKey, points};

/// A matrix (0 for A, 1 for B), a row and a wire, then the coefficient.
type Entry = [[u8; 4]; 11];

impl ProvingKey {
    /// Reads a `.zkey`. It checks the sections' sizes, every index, and the points of the
    /// verifying key. The format has no checksum.
    pub fn read_zkey(bytes: Bytes) -> Result<Self> {
        let container = Container::read(&bytes, "zkey", 1)?;
        match container.section(1, "the protocol")?.count("the protocol")? {
            1 => {}
            other => {
                let name = [(2, "PLONK"), (10, "FFLONK")]
                    .into_iter()
                    .find(|&(id, _)| id == other)
                    .map_or("an unknown protocol", |(_, name)| name);
                return Err(Error::input(format!(
                    "this .zkey is for {name}, and only Groth16 is supported"
                ))
                .with_help("make it with `snarkjs groth16 setup`"));
            }
        }

        let mut header = container.section(2, "the header")?;
        expect_modulus::<Fq>(&mut header, "key")?;
        expect_modulus::<Fr>(&mut header, "key")?;
        let [wires, publics, domain] =
            header.value::<[u32; 3]>("the header")?.map(|count| count as usize);
        check_counts(&header, wires, publics, 0, domain, false)?;
        let alpha = points::read(&mut header, "α")?;
        let beta_g1 = points::read(&mut header, "β in G1")?;
        let beta = points::read(&mut header, "β")?;
        let gamma = points::read(&mut header, "γ")?;
        let delta_g1 = points::read_blinding_base(&mut header)?;
        let delta = points::read(&mut header, "δ")?;
        let mut section = container.section(3, "IC")?;
        let ic = (0..=publics)
            .map(|_| points::read(&mut section, "a point of IC"))
            .collect::<Result<_>>()?;
        section.finish("IC")?;
        let verifying_key = VerifyingKey { alpha, beta, gamma, delta, ic }.checked()?;

        // The points come first: their presence is what bounds the counts by the file's size.
        let mut queries = [const { 0..0 }; 5];
        for ((query, length), id) in
            queries.iter_mut().zip(query_bytes(wires, publics, domain)).zip(5..)
        {
            let mut section = container.section(id, "a list of points")?;
            *query = section.range(length, 1, "the points that the header declares")?;
            section.finish("the points that the header declares")?;
        }
        let matrices = container.section(4, "the matrices")?;
        let rows = read_rows(matrices.clone(), wires, publics, domain)?;
        bytes.release(&bytes[matrices.offset()..][..matrices.remaining()]);

        let head = Head {
            description: Vec::new(),
            origin: Origin::Zkey,
            verifying_key,
            beta_g1,
            delta_g1,
            wires,
            scopes: Scopes::default(),
        };
        Ok(Self { file: bytes, head, rows: StoredRows::Decoded(rows), queries })
    }

    /// Refuses a key whose counts, or whose A and B matrices, are not those of `system`.
    pub fn check_rows(&self, system: &ConstraintSystem<'_, Fr>) -> Result<()> {
        let mismatch = |cause: String| {
            Error::input(format!("the key is for another circuit: {cause}"))
                .because(tacit_core::Cause::ForeignCeremony)
        };
        let own = self.system();
        for (what, found, expected) in [
            ("wires", own.wires, system.wires),
            ("public values", own.publics, system.publics),
            ("rows", own.rows.len(), system.rows.len()),
        ] {
            if found != expected {
                return Err(mismatch(format!(
                    "it has {found} {what}, and the statement has {expected}"
                )));
            }
        }
        // Rows that differ give different values on the powers of a random element.
        let point = Fr::from_le_bytes_mod_order(&*random::hedged::<64>(
            &Transcript::new("tacit groth16 import 1"),
            &[],
        )?);
        let powers: Vec<Fr> = std::iter::successors(Some(Fr::ONE), |power| Some(point * power))
            .take(own.wires)
            .collect();
        let (ours, theirs) = (own.rows.evaluate(&powers), system.rows.evaluate(&powers));
        if let Some(row) = (0..own.rows.len())
            .find(|&row| ours[0][row] != theirs[0][row] || ours[1][row] != theirs[1][row])
        {
            return Err(mismatch(format!("its row {row} differs from the statement's")));
        }
        Ok(())
    }

    /// This key's points with the rows of `system`. It checks nothing.
    pub(crate) fn with_rows(
        &self,
        system: &ConstraintSystem<'_, Fr>,
        description: Vec<u8>,
    ) -> Result<Self> {
        let points: usize = self.queries.iter().map(|query| query.len()).sum();
        memory::require((points + 8 * system.rows.terms.len()) as u64, "this import")?;
        let head = Head {
            description,
            origin: Origin::Imported,
            scopes: (*system.scopes).clone(),
            ..self.head.clone()
        };
        Self::assemble(&head, &system.rows, self.queries().quotient.len(), |lists| {
            lists
                .into_iter()
                .zip(&self.queries)
                .for_each(|(list, range)| list.copy_from_slice(&self.file[range.clone()]));
        })
    }
}

/// The circuit's rows, without those that snarkjs adds for the public values.
fn read_rows(
    mut section: Reader<'_>,
    wires: usize,
    publics: usize,
    domain: usize,
) -> Result<Rows<'static, Fr>> {
    let count = section.count("the matrices")?;
    let start = section.offset();
    let entries = section.items::<Entry>(count, "the matrices")?;
    section.finish("the matrices")?;
    memory::require(12 * (count + domain) as u64, "this key")?;
    let number = |entry: &Entry, field: usize| u32::from_le_bytes(entry[field]) as usize;
    let fault = |index: u32, cause: &str| {
        Error::input(format!(
            "byte {}: matrix entry {index} {cause}",
            start + size_of::<Entry>() * index as usize
        ))
    };

    let place =
        |&index: &u32| (number(&entries[index as usize], 1), number(&entries[index as usize], 0));
    let mut order: Vec<u32> = (0..count as u32).collect();
    if !order.is_sorted_by_key(place) {
        order.sort_by_key(place);
    }

    // Each coefficient is in Montgomery form twice over.
    let from_montgomery = Fr::from(2).pow([512]).inverse().expect("two is not zero");
    let (mut writer, mut coefficients, mut sides) =
        (RowWriter::default(), Coefficients::default(), 0);
    for index in order {
        let entry = &entries[index as usize];
        let (row, matrix) = place(&index);
        if matrix > 1 || row >= domain || number(entry, 2) >= wires {
            return Err(fault(index, "is out of range"));
        }
        while sides < 3 * row + matrix {
            writer.end_side();
            sides += 1;
        }
        let coefficient = coefficients.intern(
            &mut writer,
            bytemuck::pod_read_unaligned(entry[3..].as_flattened()),
            |value| value * from_montgomery,
        );
        writer.push(Term {
            wire: number(entry, 2) as u32,
            coefficient: coefficient.ok_or_else(|| fault(index, "is not below the modulus"))?,
        });
    }
    (sides % 3..3).for_each(|_| writer.end_side());

    let mut rows = writer.finish();
    let is_extra = |row: usize, wire: usize| matches!(rows.row(row), [[term], [], []] if term.wire as usize == wire && rows.coefficient(term) == Fr::ONE);
    match rows.len().checked_sub(publics + 1) {
        Some(own_rows) if (0..=publics).all(|wire| is_extra(own_rows + wire, wire)) => {
            tacit_circuit::r1cs::check_limits(own_rows, wires)?;
            rows.ends.to_mut().truncate(own_rows);
            rows.terms.to_mut().truncate(count - publics - 1);
            Ok(rows)
        }
        _ => Err(Error::input(
            "the key lacks the rows that bind its public values, which snarkjs always adds",
        )),
    }
}
