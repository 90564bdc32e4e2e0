//! The random weights that turn all constraints into one.
//!
//! Constraint j has weight β[j mod 512]·α[j div 512], with every α and β drawn independently. The
//! weighted sum of any nonzero errors is a nonzero polynomial of degree 2 in them, so it vanishes
//! with probability at most 2/2^128, however many constraints there are.

use tacit_core::transcript::Transcript;
use tacit_kernels::{Block, Kernels, SecretBuffer};

const GROUP: usize = 512;
/// With no carry-less products, one long inner product costs a fraction of many short ones.
const GATHERS: bool = cfg!(target_family = "wasm");

pub struct Weights {
    beta: Vec<Block>,
    /// All β, then all α.
    stream: blake3::OutputReader,
}

impl Weights {
    pub fn draw(transcript: &mut Transcript) -> Self {
        let mut stream =
            blake3::Hasher::new_keyed(&transcript.challenge("constraint weights")).finalize_xof();
        let mut beta = vec![Block::ZERO; GROUP];
        stream.fill(bytemuck::cast_slice_mut(&mut beta));
        Self { beta, stream }
    }

    /// Starts a sum with `planes` coefficients, at constraint `first`.
    pub fn sum_from(&self, kernels: Kernels, planes: usize, first: usize) -> WeightedSum<'_> {
        let mut alphas = self.stream.clone();
        alphas.set_position(16 * (GROUP + first / GROUP) as u64);
        let (group, total) = (SecretBuffer::zeroed(planes), SecretBuffer::zeroed(planes));
        let gathered = SecretBuffer::zeroed(if GATHERS { planes * GROUP } else { 0 });
        WeightedSum {
            gathered,
            kernels,
            beta: &self.beta,
            alphas,
            place: first % GROUP,
            group,
            total,
        }
    }
}

pub struct WeightedSum<'a> {
    kernels: Kernels,
    beta: &'a [Block],
    alphas: blake3::OutputReader,
    place: usize,
    /// The current group's sum, without its α.
    group: SecretBuffer<Block>,
    total: SecretBuffer<Block>,
    /// The current group's constraints, plane by plane, if they are gathered.
    gathered: SecretBuffer<Block>,
}

impl WeightedSum<'_> {
    /// Adds the next `width` constraints, given as planes from the lowest. The width divides 512,
    /// and is the same throughout a relation.
    pub fn add(&mut self, planes: &[Block], width: usize) {
        let parts = planes.chunks_exact(width);
        if GATHERS {
            for (group, plane) in self.gathered.chunks_mut(GROUP).zip(parts) {
                group[self.place..][..width].copy_from_slice(plane);
            }
        } else {
            for (sum, plane) in self.group[..parts.len()].iter_mut().zip(parts) {
                *sum ^= self.kernels.dot(plane, &self.beta[self.place..][..width]);
            }
        }
        self.place = (self.place + width) % GROUP;
        if self.place == 0 {
            self.end_group();
        }
    }

    pub fn finish(mut self) -> SecretBuffer<Block> {
        self.end_group();
        self.total
    }

    fn end_group(&mut self) {
        for (sum, plane) in self.group.iter_mut().zip(self.gathered.chunks_mut(GROUP)) {
            *sum = self.kernels.dot(plane, self.beta);
            plane.fill(Block::ZERO);
        }
        let mut alpha = Block::ZERO;
        self.alphas.fill(bytemuck::bytes_of_mut(&mut alpha));
        for (total, sum) in self.total.iter_mut().zip(self.group.iter_mut()) {
            *total ^= self.kernels.mul(std::mem::take(sum), alpha);
        }
    }
}
