//! The little that a database must offer. A statement is a constant, so a request's text can only be a parameter.

use tacit_core::{Error, Result};

/// Parameters are `$1`, `$2` and so on. `{now}` is the database's clock in milliseconds, and `{skip locked}` ends
/// a query whose rows are about to change.
pub type Sql = &'static str;

#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    Integer(i64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

pub enum Value {
    Null,
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// Its columns are taken in order.
pub struct Row(std::vec::IntoIter<Value>);

pub trait Connection: Send {
    fn query(&mut self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<Vec<Row>>;

    /// Statements with no parameters and no results.
    fn run(&mut self, sql: Sql) -> Result<()>;

    /// Starts a transaction that will write.
    fn begin(&mut self) -> Result<()>;

    /// Keeps any other process from changing the schema until this transaction ends.
    fn lock_schema(&mut self) -> Result<()>;

    fn first(&mut self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<Option<Row>> {
        Ok(self.query(sql, parameters)?.into_iter().next())
    }

    /// The one value of a query that always has one.
    fn number(&mut self, sql: Sql, parameters: &[Parameter<'_>]) -> Result<i64> {
        self.first(sql, parameters)?.ok_or_else(corrupt)?.integer()
    }
}

macro_rules! columns {
    ($($name:ident, $optional:ident: $variant:ident $type:ty;)*) => {
        impl Row {$(
            pub fn $optional(&mut self) -> Result<Option<$type>> {
                match self.0.next() {
                    Some(Value::$variant(value)) => Ok(Some(value)),
                    Some(Value::Null) => Ok(None),
                    _ => Err(corrupt()),
                }
            }

            pub fn $name(&mut self) -> Result<$type> {
                self.$optional()?.ok_or_else(corrupt)
            }
        )*}
    };
}

columns! {
    integer, integer_or_null: Integer i64;
    text, text_or_null: Text String;
    bytes, bytes_or_null: Bytes Vec<u8>;
}

impl From<Vec<Value>> for Row {
    fn from(values: Vec<Value>) -> Self {
        Self(values.into_iter())
    }
}

pub fn milliseconds(time: std::time::Duration) -> Parameter<'static> {
    Parameter::Integer(time.as_millis() as i64)
}

pub fn corrupt() -> Error {
    Error::input("the store is corrupt: a row is not as the service wrote it")
}

pub fn failed(cause: impl std::fmt::Display) -> Error {
    Error::resources(format!("the store failed: {cause}"))
}
