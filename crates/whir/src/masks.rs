//! Level 0's columns, with all the randomness that hides them.

use ark_bn254::Fr;
use tacit_algebra::transcript::Writer;
use tacit_kernels::{KernelField, SecretBuffer, tasks};
use zeroize::Zeroizing;

use crate::Scalar;
use crate::shape::Shape;

pub struct Columns {
    /// f_0 to f_(K−1), end to end.
    pub wires: SecretBuffer<Scalar>,
    /// P.
    pub pads: SecretBuffer<Scalar>,
    /// G.
    pub mask: SecretBuffer<Scalar>,
    /// x₁ and x₂.
    pub blinders: Zeroizing<[Scalar; 2]>,
}

impl Columns {
    /// The columns with no wires in them yet.
    pub fn new(shape: &Shape, writer: &mut Writer<'_, Fr>) -> Self {
        let [mut wires, mut pads, mut mask] =
            [shape.wire_columns(), 1, 1].map(|count| SecretBuffer::zeroed(count * shape.height));
        let mut blinders = Zeroizing::new([Scalar::ZERO; 2]);
        let pad_count = 2 * (shape.row_bits + shape.column_bits());
        assert!(pad_count <= shape.parameters.pad_slots, "the limits on circuits bound the rounds");
        sample(writer, &mut *blinders);
        sample(writer, &mut pads[shape.wire_slots()..][..pad_count]);
        sample(writer, &mut mask);
        for column in wires.chunks_mut(shape.height).chain([&mut *pads]) {
            sample(writer, &mut column[shape.height - shape.parameters.random_slots..]);
        }
        Self { wires, pads, mask, blinders }
    }

    /// Lays out `wires` from `column` on. After the first wires come x₁ and x₂.
    pub fn place(&mut self, shape: &Shape, column: usize, wires: &[Scalar]) {
        let (columns, slots) = (&mut self.wires[column * shape.height..], shape.wire_slots());
        tasks::each(
            columns.chunks_mut(shape.height).zip(wires.chunks(slots)),
            |(column, wires)| {
                column[..wires.len()].copy_from_slice(wires);
            },
        );
        for (wire, &blinder) in (wires.len()..).zip(&*self.blinders).filter(|_| column == 0) {
            columns[wire / slots * shape.height + wire % slots] = blinder;
        }
    }
}

/// Draws integers of 254 bits until enough are below the modulus.
fn sample(writer: &mut Writer<'_, Fr>, mut out: &mut [Scalar]) {
    let mut drawn = [[[0; 8]; 4]; 64];
    while !out.is_empty() {
        writer.fill(bytemuck::cast_slice_mut(&mut drawn));
        drawn.iter_mut().for_each(|raw| raw[3][7] >>= 2);
        for scalar in drawn.iter().filter_map(Fr::from_raw) {
            let Some(slot) = out.split_off_first_mut() else { break };
            *slot = scalar.into();
        }
    }
    tacit_kernels::wipe(&mut drawn);
}
