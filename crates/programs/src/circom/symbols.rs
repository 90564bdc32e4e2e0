//! The `.sym` file: on each line a signal's label, its wire or −1, its component and its name.

use tacit_core::text::Text;
use tacit_core::{Error, Result};

/// The first name of each of these wires that has one.
pub fn names(file: &[u8], wires: &[usize]) -> Result<Vec<String>> {
    let (text, mut names) = (Text::decode(file)?, vec![None; wires.len()]);
    let lines = (1..).zip(text.split_terminator(if text.contains('\n') { '\n' } else { '\r' }));
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let mut fields = line.splitn(4, ',').map(str::trim);
        let (Some(Ok(wire)), Some(name)) = (fields.nth(1).map(str::parse::<i64>), fields.nth(1))
        else {
            return Err(
                Error::input("expected a label, a wire, a component and a name").at_line(number)
            );
        };
        if let Some(place) = wires.iter().position(|&wanted| wanted as i64 == wire) {
            names[place].get_or_insert_with(|| name.to_owned());
        }
    }
    Ok(names.into_iter().flatten().collect())
}
