//! Kernels on prime fields and their curves, generic over the modulus.
//!
//! **Those on curves take variable time**, unless their name says otherwise: their branches and
//! addresses depend on scalars and points. Transforms, Poseidon2 and [`ConstantTime`] have none that depend on the data.
//!
//! The large ones are never inlined. The compiler then makes one copy for each field, in the first crate that
//! names it, and later crates call that.

/// Evaluates `$work` with `$lanes` bound to the [`field::Lanes`] of `$field` that `$kernels` names.
macro_rules! with_named_lanes {
    ($kernels:expr, $field:ty, |$lanes:ident| $work:expr) => {
        with_named_lanes!($kernels, $field, $lanes, $work, Short any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"), Ifma target_arch = "x86_64")
    };
    ($kernels:expr, $field:ty, $lanes:ident, $work:expr, $($wide:ident $condition:meta),*) => {
        match $kernels.packing {
            $(#[cfg($condition)]
            $crate::backend::Packing::$wide(isa) => {
                let $lanes = $crate::prime::field::Lanes::<<$field as $crate::KernelField>::$wide>::new(isa);
                $work
            })*
            $crate::backend::Packing::Narrow => {
                let $lanes = $crate::prime::field::Lanes::<<$field as $crate::KernelField>::Narrow>::new(());
                $work
            }
        }
    };
}

/// Evaluates `$work` on lanes, where any packing will do.
#[cfg(not(target_feature = "simd128"))]
macro_rules! with_lanes {
    ($($arguments:tt)*) => { with_named_lanes!($($arguments)*) };
}

/// A module has SIMD or does not load, so it carries no second copy of the work.
#[cfg(target_feature = "simd128")]
macro_rules! with_lanes {
    ($kernels:expr, $field:ty, |$lanes:ident| $work:expr) => {{
        use $crate::prime::field::vector::{Short, Vector};
        let (_, isa) = (&$kernels, Short::detect().expect("the module has SIMD"));
        let $lanes =
            $crate::prime::field::Lanes::<<$field as $crate::KernelField>::Short>::new(isa);
        $work
    }};
}

mod columns;
mod constant_time;
mod curve;
pub mod field;
mod formula;
mod ntt;
pub mod pairing;
mod poseidon2;
mod power;
mod registers;

pub use columns::Columns;
pub use constant_time::ConstantTime;
pub use curve::{
    Curve, FixedBase, Integer, MsmTable, Multiples, Point, from_affine, normalize, to_affine,
};
pub use field::KernelField;
pub use formula::{Expression, Expressions, Formula};
pub use ntt::{Domain, bit_reverse};
pub use poseidon2::WidePoseidon2;
pub use registers::{Instruction, Listing, RegisterProgram};
