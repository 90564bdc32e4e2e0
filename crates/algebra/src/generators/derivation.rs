//! Generators are the encodings that turn up in the output of BLAKE3.
//!
//! Stream i is the output for the context below and the input `name/i`. It is cut into strings of
//! an encoding's length, and each is shaped. Those that decode, in order, are the stream's points.
//! Stream 0 gives the single generators, and stream i the i-th 256 of G_0, H_0, G_1, ….

use tacit_kernels::{Kernels, Point, tasks};

use crate::group::Group;

pub const SINGLES: usize = 4;

/// A generator outside the two vectors.
#[derive(Clone, Copy)]
pub enum Single {
    /// Q, for an inner product.
    Product,
    /// F, for blinding.
    Blinding,
    /// K, for a value in a Pedersen commitment.
    Value,
    /// K′, for that commitment's blinding.
    ValueBlinding,
}

const CONTEXT: &str = "tacit generators 1";
const POINTS_PER_STREAM: usize = 256;

pub fn singles<G: Group>(kernels: Kernels) -> Vec<Point<G>> {
    let mut points = stream::<G>(kernels, 0, SINGLES);
    if let Some(bases) = G::standard_bases(kernels) {
        points[Single::Value as usize..].copy_from_slice(&bases);
    }
    points
}

/// Fills `points` with G_i and H_i, for each i from `first` on. That is where a stream starts.
pub fn fill_vectors<G: Group>(kernels: Kernels, first: usize, points: &mut [Point<G>]) {
    let streams = (1 + 2 * first / POINTS_PER_STREAM..).zip(points.chunks_mut(POINTS_PER_STREAM));
    tasks::each(streams, |(index, points)| {
        points.copy_from_slice(&stream::<G>(kernels, index, points.len()))
    });
}

fn stream<G: Group>(kernels: Kernels, index: usize, count: usize) -> Vec<Point<G>> {
    let mut output = blake3::Hasher::new_derive_key(CONTEXT)
        .update(format!("{}/{index}", G::NAME).as_bytes())
        .finalize_xof();
    let mut points = Vec::with_capacity(count);
    while points.len() < count {
        let missing = count - points.len();
        let mut candidates = vec![0; (2 * missing).next_multiple_of(8) * G::POINT_BYTES];
        output.fill(&mut candidates);
        candidates.chunks_mut(G::POINT_BYTES).for_each(G::shape_candidate);
        points.extend(G::decode_each(kernels, &candidates).into_iter().flatten().take(missing));
    }
    points
}
