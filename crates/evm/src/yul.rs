//! As much of Yul as the verifier needs.

use std::fmt;

/// A value of one word, or a call that may give none.
#[derive(Clone)]
pub enum Expression {
    Number(usize),
    /// A variable, or one of the contract's constants.
    Name(&'static str),
    Call(&'static str, Vec<Expression>),
}

#[derive(Clone)]
pub enum Statement {
    Comment(&'static str),
    Let(&'static str, Expression),
    Set(&'static str, Expression),
    /// A call that gives no value.
    Do(Expression),
    /// Statements whose variables end with them.
    Block(Vec<Statement>),
    If(Expression, Vec<Statement>),
    /// Runs a body with a variable at 0, then at each multiple of a step, while a condition holds.
    For {
        variable: &'static str,
        condition: Expression,
        step: usize,
        body: Vec<Statement>,
    },
}

impl From<usize> for Expression {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<&'static str> for Expression {
    fn from(name: &'static str) -> Self {
        Self::Name(name)
    }
}

/// `call!(add("a", 32))` is the expression `add(a, 32)`.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        $crate::yul::Expression::Call(stringify!($function), vec![$($crate::yul::Expression::from($argument)),*])
    };
}
pub(crate) use call;

/// `base` plus `offset`.
pub fn at(base: impl Into<Expression>, offset: usize) -> Expression {
    match base.into() {
        base if offset == 0 => base,
        Expression::Call("add", operands) => match &operands[..] {
            [base, Expression::Number(first)] => at(base.clone(), first + offset),
            _ => call!(add(Expression::Call("add", operands), offset)),
        },
        base => call!(add(base, offset)),
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => f.write_str(name),
            Self::Call(function, arguments) => {
                write!(
                    f,
                    "{function}({})",
                    Vec::from_iter(arguments.iter().map(Self::to_string)).join(", ")
                )
            }
        }
    }
}

/// Source text, with each line indented by `depth` levels.
pub fn print(statements: &[Statement], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let block = |body: &[Statement]| format!("{{\n{}{indent}}}", print(body, depth + 1));
    let line = |statement: &Statement| match statement {
        Statement::Comment(text) => format!("// {text}"),
        Statement::Let(name, value) => format!("let {name} := {value}"),
        Statement::Set(name, value) => format!("{name} := {value}"),
        Statement::Do(call) => call.to_string(),
        Statement::Block(body) => block(body),
        Statement::If(condition, body) => format!("if {condition} {}", block(body)),
        Statement::For { variable, condition, step, body } => {
            format!(
                "for {{ let {variable} := 0 }} {condition} {{ {variable} := add({variable}, {step}) }} {}",
                block(body)
            )
        }
    };
    statements.iter().map(|statement| format!("{indent}{}\n", line(statement))).collect()
}
