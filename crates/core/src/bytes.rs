//! Little-endian binary data, read within bounds. A length is checked against the bytes that
//! remain, so nothing is ever reserved on a file's say-so.

use std::fmt;
use std::ops::Range;

use bytemuck::Pod;

use crate::{Error, Result};

/// A part of a file, read from front to back.
#[derive(Clone)]
pub struct Reader<'a> {
    file: &'a [u8],
    unread: Range<usize>,
}

impl<'a> Reader<'a> {
    /// Reads all of `file`.
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, unread: 0..file.len() }
    }

    /// The place of the next byte in the file.
    pub fn offset(&self) -> usize {
        self.unread.start
    }

    /// The number of unread bytes.
    pub fn remaining(&self) -> usize {
        self.unread.len()
    }

    /// An error at the next byte.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::input(format!("byte {}: {cause}", self.offset()))
    }

    /// The place in the file of the next `count` items of `size` bytes, called `what`.
    #[inline]
    pub fn range(&mut self, count: usize, size: usize, what: &str) -> Result<Range<usize>> {
        match count.checked_mul(size) {
            Some(length) if length <= self.remaining() => {
                self.unread.start += length;
                Ok(self.unread.start - length..self.unread.start)
            }
            _ => Err(self
                .error(format!("too few bytes are left for {what}"))
                .with_help("the file is cut off or damaged")),
        }
    }

    /// The next `count` items, whose type must need no alignment.
    #[inline]
    pub fn items<T: Pod>(&mut self, count: usize, what: &str) -> Result<&'a [T]> {
        const { assert!(align_of::<T>() == 1) };
        Ok(bytemuck::cast_slice(&self.file[self.range(count, size_of::<T>(), what)?]))
    }

    /// The next value.
    #[inline]
    pub fn value<T: Pod>(&mut self, what: &str) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(&self.file[self.range(1, size_of::<T>(), what)?]))
    }

    /// A count of four bytes.
    #[inline]
    pub fn count(&mut self, what: &str) -> Result<usize> {
        Ok(self.value::<u32>(what)? as usize)
    }

    /// A list that starts with its count.
    pub fn list<T: Pod>(&mut self, what: &str) -> Result<Vec<T>> {
        let count = self.count(what)?;
        Ok(self.file[self.range(count, size_of::<T>(), what)?]
            .chunks_exact(size_of::<T>())
            .map(bytemuck::pod_read_unaligned)
            .collect())
    }

    /// Text that starts with its length.
    pub fn text(&mut self, what: &str) -> Result<String> {
        let start = self.clone();
        String::from_utf8(self.list(what)?).map_err(|_| start.error(format!("{what} is not text")))
    }

    /// A reader of the next `length` bytes.
    pub fn part(&mut self, length: usize, what: &str) -> Result<Self> {
        Ok(Self { file: self.file, unread: self.range(length, 1, what)? })
    }

    /// Skips the padding up to a multiple of `alignment`.
    pub fn align(&mut self, alignment: usize) -> Result<()> {
        self.range(self.offset().next_multiple_of(alignment) - self.offset(), 1, "padding")
            .map(drop)
    }

    /// Checks that nothing follows `what`.
    pub fn finish(self, what: &str) -> Result<()> {
        match self.remaining() {
            0 => Ok(()),
            spare => Err(self.error(format!("{spare} unexpected bytes follow {what}"))),
        }
    }
}

/// Writes what [`Reader`] reads.
pub trait Writer {
    /// Appends items as they are.
    fn put<T: Pod>(&mut self, items: &[T]);

    /// Appends a count of four bytes.
    fn put_count(&mut self, count: usize) {
        self.put(&[u32::try_from(count).expect("the limits keep counts within 32 bits")]);
    }

    /// Appends a list, after its count.
    fn put_list<T: Pod>(&mut self, items: &[T]) {
        self.put_count(items.len());
        self.put(items);
    }
}

impl Writer for Vec<u8> {
    fn put<T: Pod>(&mut self, items: &[T]) {
        self.extend_from_slice(bytemuck::cast_slice(items));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_round_trip_and_lying_counts_are_errors() {
        let mut file = vec![7];
        file.put_list(&[1u32, 2]);
        let mut reader = Reader::new(&file);
        assert_eq!(reader.value::<u8>("a").unwrap(), 7);
        assert_eq!(
            reader.clone().finish("a").unwrap_err().to_string(),
            "byte 1: 12 unexpected bytes follow a"
        );
        assert_eq!(reader.list::<u32>("b").unwrap(), [1, 2]);
        assert_eq!(
            Reader::new(&[0xff; 9]).list::<u64>("b").unwrap_err().to_string(),
            "byte 4: too few bytes are left for b"
        );
    }
}
