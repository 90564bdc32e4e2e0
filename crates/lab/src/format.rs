//! Figures and tables for people to read.

/// A count with commas between its thousands.
pub fn count(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count of things whose plural ends in an s.
pub fn counted(number: usize, thing: &str) -> String {
    format!("{} {thing}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A figure to three significant digits, or to all of its whole ones.
pub fn figure(value: f64) -> String {
    match value {
        99.95.. => count(value.round() as usize),
        9.995.. => format!("{value:.1}"),
        0.9995.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}

/// Milliseconds, in the unit that suits them.
pub fn time(milliseconds: f64) -> String {
    if milliseconds < 999.5 {
        format!("{} ms", figure(milliseconds))
    } else {
        format!("{} s", figure(milliseconds / 1e3))
    }
}

/// A size, in the unit that suits it.
pub fn bytes(size: f64) -> String {
    let unit = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")]
        .into_iter()
        .find(|&(unit, _)| size >= unit && size >= 1e4);
    unit.map_or(format!("{} B", count(size as usize)), |(unit, name)| {
        format!("{} {name}", figure(size / unit))
    })
}

/// Text with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Rows as CSV. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
pub fn csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let is_formula = |cell: &str| {
            cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@'])
        };
        writer
            .write_record(
                row.iter()
                    .map(|cell| if is_formula(cell) { format!("'{cell}") } else { cell.clone() }),
            )
            .expect("the rows are of one length");
    }
    writer.into_inner().expect("a vector takes any bytes")
}

/// Rows as aligned columns: the first to the left, the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                0 => format!("{cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            });
        printable(cells.collect::<String>().trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}

/// Milliseconds to the microsecond.
pub fn rounded(milliseconds: f64) -> f64 {
    (milliseconds * 1e3).round() / 1e3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_and_tables() {
        assert_eq!([0, 999, 1_234_567].map(count), ["0", "999", "1,234,567"]);
        assert_eq!([0.1234, 1.236, 9.999, 1234.5].map(figure), ["0.123", "1.24", "10.0", "1,235"]);
        assert_eq!(
            [bytes(9999.0), bytes(47_659.0), time(1500.0)],
            ["9,999 B", "47.7 kB", "1.50 s"]
        );
        assert_eq!(
            csv(&[["=1+1", " @a", "a,\"b"].map(String::from).to_vec()]),
            b"'=1+1,' @a,\"a,\"\"b\"\n"
        );
        let rows = [["a", "b"], ["ccc", "10"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(table(&rows), "a     b\nccc  10\n");
    }
}
