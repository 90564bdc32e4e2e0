//! The verifier as EVM bytecode, with the checks on a call that Solidity adds.

use revm::bytecode::opcode::{self, OpCode};

use crate::Contract;
use crate::abi::{Entry, Form, PROOF_WORDS};
use crate::yul::Statement::{self, Block, Comment, Do, For, If, Let, Set};
use crate::yul::{Expression, at, call};

/// Where Solidity's allocations start.
const KEY_POINTER: usize = 128;

impl Contract<'_> {
    /// Code that answers every call as the compiled [`Self::solidity`] does, for nearly its gas.
    pub fn bytecode(&self) -> Vec<u8> {
        let key: Vec<u8> = self.key_pieces().into_iter().flat_map(|(_, bytes)| bytes).collect();
        let mut program = vec![
            revert_if(call!(callvalue())),
            Let("selector", call!(shr(224, call!(calldataload(0))))),
        ];
        for entry in self.entries() {
            let mut function = Self::arguments(entry);
            function.extend([
                Let("ok", 0.into()),
                Let("key", KEY_POINTER.into()),
                Do(call!(codecopy(
                    KEY_POINTER + 32,
                    call!(sub(call!(codesize()), key.len())),
                    key.len()
                ))),
            ]);
            function.extend(self.body(entry));
            function.extend([
                Do(call!(mstore(0, "ok"))),
                Do(Expression::Call("return", vec![0.into(), 32.into()])),
            ]);
            let selector = u32::from_be_bytes(entry.selector()) as usize;
            program.push(If(call!(eq("selector", selector)), function));
        }
        program.push(Do(call!(revert(0, 0))));

        let mut assembler = Assembler::default();
        assembler.block(&program);
        [assembler.code, key].concat()
    }

    fn arguments(entry: Entry) -> Vec<Statement> {
        let require_bytes = |end: Expression| revert_if(call!(gt(end, call!(calldatasize()))));
        let require_small = |value: &'static str| revert_if(call!(shr(64, value)));
        let points =
            [("a", 4), ("b", 68), ("c", 196)].map(|(name, offset)| Let(name, offset.into()));
        let proof_end = 4 + 32 * PROOF_WORDS;
        let single = |words: usize, values: Statement| {
            let end = proof_end + 32 * (words + usize::from(entry.has_context));
            let context = entry.has_context.then(|| Let("context", call!(calldataload(end - 32))));
            [require_bytes(end.into()), values]
                .into_iter()
                .chain(points.clone())
                .chain(context)
                .collect()
        };
        match entry.form {
            Form::Single => single(entry.publics, Let("publics", proof_end.into())),
            Form::Digest => single(1, Let("digest", call!(calldataload(proof_end)))),
            Form::Batch => vec![
                require_bytes(36.into()),
                Let("rows.offset", call!(calldataload(4))),
                require_small("rows.offset"),
                Let("rows.length", call!(calldataload(at("rows.offset", 4)))),
                require_small("rows.length"),
                Set("rows.offset", at("rows.offset", 36)),
                require_bytes(call!(add(
                    "rows.offset",
                    call!(mul("rows.length", 32 * (PROOF_WORDS + entry.values())))
                ))),
            ],
        }
    }
}

fn revert_if(condition: Expression) -> Statement {
    If(condition, vec![Do(call!(revert(0, 0)))])
}

/// Compiles without optimising, and keeps variables on the stack.
#[derive(Default)]
struct Assembler {
    code: Vec<u8>,
    /// The name of each variable on the stack, or none for an operand.
    stack: Vec<Option<&'static str>>,
}

impl Assembler {
    fn block(&mut self, statements: &[Statement]) {
        let height = self.stack.len();
        statements.iter().for_each(|statement| self.statement(statement));
        while self.stack.len() > height {
            self.operation(opcode::POP);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Comment(_) => {}
            Block(body) => self.block(body),
            Do(call) => self.expression(call),
            Let(name, value) => {
                self.expression(value);
                *self.stack.last_mut().expect("a value was pushed") = Some(name);
            }
            Set(name, value) => {
                self.expression(value);
                self.code.push(opcode::SWAP1 + self.depth_of(name, 1) - 1);
                self.operation(opcode::POP);
            }
            If(condition, body) => self.skip_unless(condition, |assembler| assembler.block(body)),
            For { variable, condition, step, body } => {
                self.statement(&Let(variable, 0.into()));
                let start = self.code.len();
                self.operation(opcode::JUMPDEST);
                self.skip_unless(condition, |assembler| {
                    assembler.block(body);
                    assembler.statement(&Set(variable, at(*variable, *step)));
                    assembler.push(&start.to_be_bytes());
                    assembler.operation(opcode::JUMP);
                });
                self.operation(opcode::POP);
            }
        }
    }

    fn skip_unless(&mut self, condition: &Expression, body: impl FnOnce(&mut Self)) {
        self.expression(condition);
        self.operation(opcode::ISZERO);
        self.push(&[0xff; 2]);
        let target = self.code.len() - 2;
        self.operation(opcode::JUMPI);
        body(self);
        let end = u16::try_from(self.code.len()).expect("the code is short");
        self.code[target..target + 2].copy_from_slice(&end.to_be_bytes());
        self.operation(opcode::JUMPDEST);
    }

    fn expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Number(number) => self.push(&number.to_be_bytes()),
            Expression::Name(name) => {
                match Contract::constants().iter().find(|(constant, _)| constant == name) {
                    Some((_, bytes)) => self.push(bytes),
                    None => {
                        self.code.push(opcode::DUP1 + self.depth_of(name, 0));
                        self.stack.push(None);
                    }
                }
            }
            Expression::Call(function, arguments) => {
                arguments.iter().rev().for_each(|argument| self.expression(argument));
                let named = (0..=u8::MAX)
                    .filter_map(OpCode::new)
                    .find(|operation| operation.as_str().eq_ignore_ascii_case(function));
                self.operation(named.expect("the verifier calls only opcodes").get());
            }
        }
    }

    /// How far below the top a variable is. DUP reaches 15 places, and SWAP one `further`.
    fn depth_of(&self, name: &'static str, further: usize) -> u8 {
        let depth = self
            .stack
            .iter()
            .rev()
            .position(|&slot| slot == Some(name))
            .expect("variables are declared before use");
        assert!(depth <= 15 + further, "{name} is too deep in the stack");
        depth as u8
    }

    fn push(&mut self, big_endian: &[u8]) {
        let bytes = &big_endian[big_endian.iter().take_while(|&&byte| byte == 0).count()..];
        self.code.push(opcode::PUSH0 + bytes.len() as u8);
        self.code.extend(bytes);
        self.stack.push(None);
    }

    fn operation(&mut self, code: u8) {
        let operation = OpCode::new(code).expect("it is an opcode");
        self.code.push(code);
        self.stack.truncate(self.stack.len() - usize::from(operation.inputs()));
        self.stack.extend(std::iter::repeat_n(None, operation.outputs().into()));
    }
}
