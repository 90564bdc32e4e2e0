use super::*;

/// A digest of each fixture's rows and gates, for each of the targets in turn.
const DIGESTS: &str = include_str!("digests.txt");

/// Stored keys and proofs would stop working.
#[test]
#[ignore = "conformance: needs TACIT_DATA"]
fn the_rows_of_a_program_never_change() {
    let data = std::path::PathBuf::from(std::env::var_os("TACIT_DATA").unwrap());
    let line = |name: &str| {
        let program = Program::read(
            &std::fs::read(data.join("noir").join(name).join("program.json")).unwrap(),
        )
        .unwrap();
        let digests = TARGETS.map(|target| {
            let (Rows(_, _, Built { system, gates, .. }), mut bytes) =
                (program.rows(target), Vec::new());
            let limbs = |element: Fr| element.0.0.map(u64::to_le_bytes);
            let rows = (0..system.rows.len()).flat_map(|row| system.rows.row(row));
            for terms in rows.chain((0..gates.list.len()).flat_map(|gate| gates.cells(gate))) {
                bytes.extend_from_slice(&(terms.len() as u32).to_le_bytes());
                for term in terms {
                    bytes.extend_from_slice(&term.wire.to_le_bytes());
                    bytes.extend_from_slice(limbs(system.rows.coefficient(term)).as_flattened());
                }
            }
            gates.list.iter().for_each(|gate| {
                bytes.extend(format!("{} {:?}", gate.row, gate.rule).into_bytes())
            });
            let cells = gates.tables.iter().flat_map(|table| table.rows.as_flattened());
            cells.for_each(|&cell| bytes.extend_from_slice(limbs(cell).as_flattened()));
            blake3::hash(&bytes).to_hex()[..16].to_owned()
        });
        format!("{name} {}\n", digests.join(" "))
    };
    let found =
        String::from_iter(DIGESTS.lines().filter_map(|line| line.split(' ').next()).map(line));
    assert!(found == DIGESTS, "{found}");
}
