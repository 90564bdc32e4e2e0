//! A long straight-line program on the points of a line, one in each lane. Its time depends on no value.

use ark_ff::PrimeField;
use bytemuck::TransparentWrapper;

use super::ConstantTime;
use super::field::{KernelField, Lanes, MAX_LANES, Packed};
use crate::{Kernels, SecretBuffer, tasks};

/// The first number is the register that is written. At the start register 1 is one, and the others are zero.
#[derive(Clone, Copy)]
pub enum Instruction {
    /// A coordinate of the point.
    Input([u32; 2]),
    /// Of two registers.
    Add([u32; 3]),
    /// Of two registers.
    Sub([u32; 3]),
    /// a·b + c, of three registers.
    MulAdd([u32; 4]),
    /// A register plus a constant.
    AddConstant([u32; 3]),
    /// A register plus the product of another and a constant.
    AddMultiple([u32; 4]),
    /// Here the first number is that of an output, and the second of its register.
    Output([u32; 2]),
}

/// Gives all a program's instructions in pieces, so that they need never be in memory together.
pub type Listing<'a> = &'a (dyn Fn(&mut dyn FnMut(&[Instruction])) + Sync);

/// A polynomial map.
#[allow(missing_docs, reason = "the instructions name them")]
pub struct RegisterProgram<'a, F> {
    pub registers: usize,
    pub outputs: usize,
    pub constants: &'a [ConstantTime<F>],
    pub listing: Listing<'a>,
}

type Column<F> = SecretBuffer<ConstantTime<F>>;

impl<F: KernelField + PrimeField> RegisterProgram<'_, F> {
    /// Its outputs at `start + X·direction`, for each X below `points`.
    #[inline(never)]
    pub fn on_line(
        &self,
        kernels: Kernels,
        line: [&[ConstantTime<F>]; 2],
        points: usize,
    ) -> Vec<Column<F>> {
        let points = Vec::from_iter((0..points as u64).map(F::from));
        with_lanes!(kernels, F, |lanes| self.on_all(&lanes, line, &points))
    }

    fn on_all<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        line: [&[ConstantTime<F>]; 2],
        points: &[F],
    ) -> Vec<Column<F>> {
        let ratio = lanes.radix_ratio();
        let constants =
            Vec::from_iter(self.constants.iter().map(|constant| constant.0.times(&ratio).to_raw()));
        let passes = tasks::map(points.chunks(P::LANES), |points| {
            self.pass(lanes, &constants, line, points)
        });
        passes.into_iter().flatten().collect()
    }

    fn pass<P: Packed<Scalar = F>>(
        &self,
        lanes: &Lanes<P>,
        constants: &[F::Raw],
        line: [&[ConstantTime<F>]; 2],
        points: &[F],
    ) -> Vec<Column<F>> {
        let [start, direction] = line.map(ConstantTime::peel_slice);
        let mut outputs = Vec::from_iter(
            points.iter().map(|_| SecretBuffer::filled(self.outputs, ConstantTime::ZERO)),
        );
        let (mut registers, mut stored) = (lanes.zeros(self.registers), [F::ZERO; MAX_LANES]);
        let registers = &mut registers[..];
        registers[1] = lanes.one;
        (self.listing)(&mut |instructions| {
            lanes.enter(
                #[inline(always)]
                || {
                    let x = lanes.load(points);
                    for &instruction in instructions {
                        let at = |register: u32| &registers[register as usize];
                        let (to, value) = match instruction {
                            Instruction::Input([to, index]) => {
                                let start = lanes
                                    .import(P::splat(lanes.isa, &start[index as usize].to_raw()));
                                let direction = lanes.import(P::splat(
                                    lanes.isa,
                                    &direction[index as usize].to_raw(),
                                ));
                                (to, start.add(direction.mul(x)))
                            }
                            Instruction::Add([to, a, b]) => (to, at(a).add(*at(b))),
                            Instruction::Sub([to, a, b]) => (to, at(a).sub(*at(b))),
                            Instruction::MulAdd([to, a, b, c]) => {
                                (to, at(a).mul(*at(b)).add(*at(c)))
                            }
                            Instruction::AddConstant([to, a, constant]) => {
                                (to, at(a).add(P::splat(lanes.isa, &constants[constant as usize])))
                            }
                            Instruction::AddMultiple([to, a, b, constant]) => (
                                to,
                                at(b)
                                    .mul(P::splat(lanes.isa, &constants[constant as usize]))
                                    .add(*at(a)),
                            ),
                            Instruction::Output([index, from]) => {
                                lanes.store(*at(from), &mut stored);
                                for (column, &value) in outputs.iter_mut().zip(&stored) {
                                    column[index as usize] = ConstantTime(value);
                                }
                                continue;
                            }
                        };
                        registers[to as usize] = value;
                    }
                },
            );
        });
        outputs
    }
}
