use tacit_core::{Error, Result};

/// A line that is not blank: numbers, then perhaps a name. A comment runs from `#` to its end.
pub struct Line<'a> {
    pub number: usize,
    pub numbers: &'a [usize],
    pub name: &'a str,
}

impl Line<'_> {
    /// The name padded with zeros, or no gate's name if it is longer than all of them.
    #[inline]
    pub fn name_in_capitals(&self) -> [u8; 4] {
        let name = match *self.name.as_bytes() {
            [a, b] => [a, b, 0, 0],
            [a, b, c] if c != 0 => [a, b, c, 0],
            [a, b, c, d] if d != 0 => [a, b, c, d],
            _ => [0; 4],
        };
        name.map(|letter| letter.to_ascii_uppercase())
    }
}

/// Splits text into lines, in one pass over its bytes.
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    offset: usize,
    number: usize,
    last_number: usize,
    numbers: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, number: 1, last_number: 0, numbers: Vec::new() }
    }

    /// The number of the last line returned.
    pub fn last_number(&self) -> usize {
        self.last_number
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        let bytes = self.text.as_bytes();
        let (mut at, mut name) = (self.offset, "");
        self.numbers.clear();
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'0'..=b'9' if name.is_empty() => at = self.number_at(at)?,
                b' ' | b'\t' => at += 1,
                b'#' => at += self.text[at..].find(['\n', '\r']).unwrap_or(bytes.len() - at),
                b'\n' | b'\r' if !(self.numbers.is_empty() && name.is_empty()) => break,
                b'\n' | b'\r' => {
                    at += 1;
                    self.number += usize::from(byte == b'\n' || bytes.get(at) != Some(&b'\n'));
                }
                b'A'..=b'Z' | b'a'..=b'z' if name.is_empty() => {
                    let is_in_name = |byte: &&u8| byte.is_ascii_graphic() && **byte != b'#';
                    let length = bytes[at..].iter().take_while(is_in_name).count();
                    name = &self.text[at..at + length];
                    at += length;
                }
                _ => at = self.unusual_space_at(at, name)?,
            }
        }
        self.offset = at;
        if self.numbers.is_empty() && name.is_empty() {
            return Ok(None);
        }
        self.last_number = self.number;
        Ok(Some(Line { number: self.number, numbers: &self.numbers, name }))
    }

    /// Reads the number that starts at `at` and one space after it, and returns where they end.
    #[inline]
    fn number_at(&mut self, mut at: usize) -> Result<usize> {
        let bytes = self.text.as_bytes();
        let mut value = 0usize;
        while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            if value >= usize::MAX / 10 {
                return Err(Error::input("a number is too large").at_line(self.number));
            }
            value = 10 * value + usize::from(digit);
            at += 1;
        }
        self.numbers.push(value);
        match bytes.get(at) {
            Some(b' ') => Ok(at + 1),
            Some(b'#') => Ok(at),
            Some(byte) if byte.is_ascii_graphic() => self.unusual_space_at(at, ""),
            _ => Ok(at),
        }
    }

    /// Skips the no-break spaces and the like that editors leave; anything else is an error.
    #[cold]
    fn unusual_space_at(&self, at: usize, name: &str) -> Result<usize> {
        let character = self.text[at..].chars().next().unwrap_or_default();
        if character.is_whitespace() {
            return Ok(at + character.len_utf8());
        }
        let place =
            if name.is_empty() { "where a whole number belongs" } else { "after the gate's name" };
        Err(Error::input(format!("unexpected {character:?} {place}")).at_line(self.number))
    }
}
